"""What the referee answers: where the loser of a melee goes, and what closes each hex."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

from rearguard.geometry.hexes import Direction, Hex, label
from rearguard.napoleonic.series import Arc
from rearguard.reasons import Reason

PETERS = "Peters"
ASSUMED = "Assumed"

Status = Literal["retreats", "eliminated"]


class HexRuling(NamedTuple):
    """One of the six hexes around the loser."""

    direction: Direction
    at: Hex
    arc: Arc
    open: bool
    reasons: tuple[Reason, ...]
    """All that close it or, if it is open, the exceptions that opened it."""

    def __str__(self) -> str:
        why = "".join(f" {reason}" for reason in self.reasons)
        return f"{self.direction:<2} {label(self.at)} {self.arc}: {'open' if self.open else 'closed'}.{why}"


@dataclass(frozen=True, slots=True)
class Ruling:
    """What becomes of one unit that lost a melee at `at`, and why."""

    unit: str
    at: Hex
    to: Hex | None
    hexes: tuple[HexRuling, ...]
    """Clockwise from north."""
    reasons: tuple[Reason, ...]
    """First `choice`, `no-open-hex` or `cannot-retreat`; then any `assumption` and `other-weak-zoc`."""

    @property
    def status(self) -> Status:
        return "retreats" if self.to else "eliminated"

    @property
    def open(self) -> tuple[HexRuling, ...]:
        return tuple(one for one in self.hexes if one.open)

    @property
    def chosen(self) -> HexRuling | None:
        return next((one for one in self.hexes if one.at == self.to), None)

    @property
    def headline(self) -> str:
        """One sentence with the outcome."""
        if chosen := self.chosen:
            return f"{self.unit} retreats {chosen.direction} to {label(chosen.at)}."
        return f"{self.unit} is eliminated."

    def __str__(self) -> str:
        return "\n  ".join([self.headline, *map(str, self.hexes), *map(str, self.reasons)])
