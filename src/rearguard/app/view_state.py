"""What one screen is looking at. It lives in the address, so a reload keeps it and no other phone sees it."""

from typing import ClassVar
from urllib.parse import urlencode

from pydantic import BaseModel, ConfigDict, Field


class ViewState(BaseModel):
    """Each game adds what its own pages can look at."""

    model_config = ConfigDict(defer_build=True)
    passing: ClassVar[tuple[str, ...]] = ("dialog",)
    """The keys that a link lets go of, unless it names them."""

    tab: str | None = None
    dialog: str | None = None
    unit: str | None = None
    side: str | None = None
    page: int = Field(default=0, ge=0, le=1_000_000)

    tool: str | None = None
    paint: str | None = None
    shape: str | None = None
    window: str | None = Field(default=None, pattern=r"^\d{1,4}(,\d{1,4}){3}$")

    def link(self, **changes: object) -> str:
        """Returns the address of this screen with `changes`. None removes a key."""
        kept = self.model_dump(exclude_defaults=True, exclude=set(self.passing)) | changes
        return "?" + urlencode({key: value for key, value in kept.items() if value is not None})
