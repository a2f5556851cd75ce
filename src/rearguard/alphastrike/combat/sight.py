"""What an attacker sees of its target, as a value. `sight_rule` decides it, unless the players do."""

from enum import IntFlag
from typing import Literal, NamedTuple

from rearguard.model import choose
from rearguard.reasons import Reason

THE_PLAYERS = "the players"


class Cover(IntFlag):
    """What lies between two units. Woods and partial cover add up, and `BLOCKED` stands alone."""

    NONE = 0
    WOODS = 1
    PARTIAL = 2
    BLOCKED = 4


CoverName = Literal["clear", "woods", "partial", "woods-and-partial", "blocked"]
COVERS: dict[CoverName, Cover] = {
    "clear": Cover.NONE,
    "woods": Cover.WOODS,
    "partial": Cover.PARTIAL,
    "woods-and-partial": Cover.WOODS | Cover.PARTIAL,
    "blocked": Cover.BLOCKED,
}
COVER_WORDS: dict[CoverName, str] = {
    "clear": "clear",
    "woods": "through woods",
    "partial": "to partial cover",
    "woods-and-partial": "through woods, to partial cover",
    "blocked": "blocked",
}
read_cover = choose("a line of sight", COVERS, {"partial-cover": "partial", "cover": "partial"})


class Sight(NamedTuple):
    """One line of sight, and why it is what it is."""

    cover: Cover
    reason: Reason

    @property
    def blocked(self) -> bool:
        return self.cover == Cover.BLOCKED

    @property
    def name(self) -> CoverName:
        return next(name for name, cover in COVERS.items() if cover == self.cover)

    @classmethod
    def as_seen(cls, name: CoverName) -> "Sight":
        """Takes the players' word for it, since the miniatures have the last word."""
        text = f"The line of sight is {COVER_WORDS[name]}, as you see it."
        return cls(COVERS[name], Reason("sight-overruled", text, THE_PLAYERS))
