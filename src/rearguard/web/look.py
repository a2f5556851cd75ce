"""What one screen is looking at. It lives in the address, so a reload keeps it and no other phone sees it."""

from typing import Literal
from urllib.parse import urlencode

from pydantic import BaseModel, Field

from rearguard.alphastrike.ruling import Pace

_PAIR = r"^-?\d{1,4},-?\d{1,4}$"
_PASSING = {"to": None, "dialog": None, "area": None, "card": None}


class Look(BaseModel):
    tab: Literal["cards", "map", "log", "battle", "history"] | None = None
    dialog: Literal["add", "edit", "end"] | None = None
    unit: str | None = None
    side: str | None = None
    q: str | None = None
    card: str | None = Field(default=None, description="What is being searched for in the card file.")
    joins: str | None = Field(default=None, description="The side that new units join.")
    campaign: int | None = Field(default=None, ge=1)
    profile: Literal["aces", "hot-spots"] = "aces"
    page: int = Field(default=0, ge=0, le=1_000_000)

    tool: Literal["move", "place", "terrain", "hexside"] | None = None
    paint: str | None = None
    shape: Literal["select", "rect", "circle", "polygon", "erase"] | None = None
    area: int | None = Field(default=None, ge=0)
    window: str | None = Field(default=None, pattern=r"^\d{1,4}(,\d{1,4}){3}$")

    pace: Pace | None = None
    to: str | None = Field(default=None, description="The end of a move that is being tried.")
    hex: str | None = Field(default=None, pattern=_PAIR)
    seal: bool = False
    weak_zoc: bool | None = None

    def link(self, **changes: object) -> str:
        """This screen with `changes`. A move being tried, an open dialog and a chosen area are let go."""
        kept = self.model_dump(exclude_defaults=True) | _PASSING | changes
        return "?" + urlencode({key: value for key, value in kept.items() if value is not None})
