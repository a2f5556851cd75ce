"""A unit is one counter on the map."""

from collections.abc import Iterator
from typing import Annotated, Literal, get_args

from pydantic import Field

from rearguard.errors import Problem
from rearguard.geometry.hexes import Hex, WrittenHex
from rearguard.model import Name, Piece, keyword, trusted
from rearguard.napoleonic.costs import MOST_POINTS
from rearguard.napoleonic.series import STRENGTHS, Facing, Series, WrittenKind

Formation = Literal["line", "column", "square", "unlimbered", "limbered"]

_COMPASS = {"N": "north", "E": "east", "S": "south", "W": "west"}
_IN_WORDS = {
    joiner.join(_COMPASS[letter] for letter in facing): facing
    for facing in get_args(Facing)
    for joiner in ("", "-")
}
WrittenFacing = Annotated[Facing, keyword("a facing", Facing, _IN_WORDS)]


class Unit(Piece):
    side: Name
    at: WrittenHex
    facing: WrittenFacing | None = Field(
        default=None, description="Skirmishers, leaders, wagons and routed units need none."
    )
    kind: WrittenKind = "infantry"
    formation: Annotated[Formation, keyword("a formation", Formation)] | None = Field(
        default=None, description="Unless given: line, or for artillery unlimbered."
    )
    strength: int | None = Field(default=None, ge=0, le=1_000_000, description="Men, or for artillery guns.")
    routed: bool = False
    disordered: bool = Field(default=False, description="It moves less far, and cannot attack.")
    fixed: bool = Field(default=False, description="It cannot move or attack.")
    attacked: bool = Field(default=False, description="It has made its melee this turn.")
    points_left: int | None = Field(
        default=None, ge=0, le=MOST_POINTS, description="Its movement points, in place of its allowance."
    )

    @property
    def men(self) -> int:
        """Artillery, leaders and wagons have no men that count."""
        return self._strength if self.kind in ("infantry", "cavalry", "skirmisher") else 0

    @property
    def guns(self) -> int:
        return self._strength if self.kind == "artillery" else 0

    @property
    def _strength(self) -> int:
        return STRENGTHS[self.kind] if self.strength is None else self.strength

    def load(self, series: Series) -> float:
        """Returns how many men it counts as against the stacking limit."""
        if self.kind == "artillery":
            return self.guns * series.gun
        return self.men * series.cavalryman if self.kind == "cavalry" else self.men

    def refreshed(self) -> "Unit":
        """Returns the same unit as it starts a new turn, with its full movement and its melee to make."""
        return trusted(self, points_left=None, attacked=False)

    def placed(self, at: Hex, facing: Facing | None) -> "Unit":
        """Returns the same unit in another hex or with another facing. None keeps its facing."""
        return trusted(self, at=at, facing=facing or self.facing)

    @property
    def has_front(self) -> bool:
        return not self.routed and self.kind in ("infantry", "cavalry", "artillery")

    @property
    def can_retreat(self) -> bool:
        return self.formation == "limbered" if self.kind == "artillery" else self.kind != "wagon"

    @property
    def holds_open(self) -> bool:
        """Says whether it keeps an enemy ZOC from closing its hex to a retreating friend."""
        return self.kind not in ("leader", "wagon")

    @property
    def description(self) -> str:
        """Says what it is, as in 'limbered artillery', 'routed cavalry' or 'infantry in square'."""
        if self.kind == "artillery":
            what = f"{self.formation or 'unlimbered'} artillery"
        else:
            formed = self.has_front and self.formation in ("column", "square")
            what = f"{self.kind} in {self.formation}" if formed else self.kind
        return f"routed {what}" if self.routed else what

    def faults(self) -> Iterator[Problem]:
        if self.has_front and not self.facing:
            yield Problem(f"{self.name} needs a facing, as in facing: NE.", ("facing",))
        guns = self.kind == "artillery"
        if self.formation and guns != (self.formation in ("unlimbered", "limbered")):
            cause = "Artillery is limbered or unlimbered" if guns else "Only artillery limbers and unlimbers"
            yield Problem(f"{cause}, so {self.name} cannot be '{self.formation}'.", ("formation",))
