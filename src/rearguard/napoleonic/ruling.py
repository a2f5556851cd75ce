"""What the referee answers: where the loser of a melee goes, and what it takes to capture it."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

from rearguard.geometry.hexes import Direction, Hex, distance, label
from rearguard.napoleonic.series import Arc, Facing
from rearguard.napoleonic.unit import Unit
from rearguard.reasons import Reason, counted, listed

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


@dataclass(frozen=True, slots=True)
class Placement:
    """One unit of a seal."""

    unit: Unit
    """As it stands in the seal."""
    was: Unit | None
    """As it stands now; None for a further unit."""
    closes: tuple[Hex, ...]
    attacks: bool
    """Whether it can make the melee, where no unit that is already there can."""

    @property
    def at(self) -> Hex:
        return self.unit.at

    @property
    def facing(self) -> Facing | None:
        return self.unit.facing

    def __str__(self) -> str:
        where = label(self.at) + (f" facing {self.facing}" if self.unit.has_front else "")
        if self.was and self.was.at == self.at:
            where = f"{self.unit.name} turns in {label(self.at)} from {self.was.facing} to {self.facing}"
        elif self.was:
            far = counted(distance(self.was.at, self.at), "hex", "hexes")
            where = f"{self.unit.name} moves {far}, from {label(self.was.at)} to {where}"
        does = [f"closes {listed(map(label, self.closes))}"] if self.closes else []
        return f"{where}: {'; '.join(does + ['can make the melee'] * self.attacks)}."


@dataclass(frozen=True, slots=True)
class Seal:
    """The fewest units that capture `unit`. Where none do, `needed` is None and `reasons` says why."""

    unit: str
    weak_zoc: bool
    needed: int | None
    placements: tuple[Placement, ...]
    reasons: tuple[Reason, ...]
    other: "Seal | None" = None
    """The same under the other Weak ZOC setting."""

    @property
    def headline(self) -> str:
        setting = f"With Weak ZOC {'on' if self.weak_zoc else 'off'}"
        if self.needed is None:
            named = " by the units named" if self.reasons[0].code in ("out-of-reach", "too-few") else ""
            return f"{setting}, {self.unit} cannot be sealed{named}."
        if self.needed == 0:
            return f"{setting}, {self.unit} is already sealed."
        if self.placements[0].was:
            return f"{setting}, {counted(self.needed, 'unit')} must move or turn to seal {self.unit}."
        return f"{setting}, it takes {counted(self.needed, 'more unit')} to seal {self.unit}."

    def __str__(self) -> str:
        text = "\n  ".join([self.headline, *map(str, self.placements), *map(str, self.reasons)])
        return f"{text}\n{self.other}" if self.other else text
