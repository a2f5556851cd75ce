"""The referee's answers say where the loser of a melee goes, and what it takes to capture it."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from rearguard.geometry.hexes import Direction, Hex, Labeller, distance
from rearguard.napoleonic.movement import Move
from rearguard.napoleonic.series import Arc, Facing
from rearguard.napoleonic.unit import Unit
from rearguard.reasons import Reason, counted, listed

Status = Literal["retreats", "eliminated"]


class Losses(NamedTuple):
    """This counts what is captured."""

    men: int = 0
    guns: int = 0
    leaders: int = 0
    wagons: int = 0

    @classmethod
    def of(cls, units: Iterable[Unit]) -> "Losses":
        return cls.total(cls(u.men, u.guns, int(u.kind == "leader"), int(u.kind == "wagon")) for u in units)

    @classmethod
    def total(cls, parts: Iterable["Losses"]) -> "Losses":
        return cls(*map(sum, zip(*parts, strict=True)))

    def __str__(self) -> str:
        words = (("man", "men"), ("gun", "guns"), ("leader", "leaders"), ("wagon", "wagons"))
        parts = [f"{n:,} {one if n == 1 else many}" for n, (one, many) in zip(self, words, strict=True) if n]
        return listed(parts) or "nothing"


class HexRuling(NamedTuple):
    """This is the ruling on one of the six hexes around the loser."""

    direction: Direction
    at: Hex
    arc: Arc
    open: bool
    reasons: tuple[Reason, ...]
    """These are all that close it or, if it is open, the exceptions that opened it."""
    label: str
    ground: tuple[str, ...] = ()
    """This lists the hex's terrain and the features of the hexside to it, whether or not they close it."""

    @property
    def ground_note(self) -> str:
        """Says what lies that way, unless it is clear ground or a reason has said so already."""
        if not self.ground or any(reason.code == "terrain" for reason in self.reasons):
            return ""
        return f"Ground: {', '.join(self.ground)}."

    def __str__(self) -> str:
        why = "".join(f" {words}" for words in (*self.reasons, self.ground_note) if words)
        return f"{self.direction:<2} {self.label} {self.arc}: {'open' if self.open else 'closed'}.{why}"


@dataclass(frozen=True, slots=True)
class Ruling:
    """This says what becomes of one unit that lost a melee at `at`, and why."""

    unit: str
    at: Hex
    to: Hex | None
    hexes: tuple[HexRuling, ...]
    """The hexes are listed clockwise from north."""
    reasons: tuple[Reason, ...]
    """The first is `choice`, `no-open-hex` or `cannot-retreat`."""
    captured: Losses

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
        """Gives the outcome in one sentence."""
        if chosen := self.chosen:
            return f"{self.unit} retreats {chosen.direction} to {chosen.label}."
        return f"{self.unit} is eliminated."

    def __str__(self) -> str:
        return "\n  ".join([self.headline, *map(str, self.hexes), *map(str, self.reasons)])


@dataclass(frozen=True, slots=True)
class Placement:
    """This is one unit of a seal."""

    unit: Unit
    """This is the unit as it stands in the seal."""
    was: Unit | None
    """This is the unit as it stands now, or None for a further unit."""
    closes: tuple[Hex, ...]
    attacks: bool
    """It makes the melee, which no unit that is already there can."""
    move: Move | None
    """A real unit has a move, unless its reach is given as a plain distance."""
    label: Labeller = field(repr=False, compare=False)

    @property
    def at(self) -> Hex:
        return self.unit.at

    @property
    def facing(self) -> Facing | None:
        return self.unit.facing

    def __str__(self) -> str:
        jobs = [f"closes {listed(map(self.label, self.closes))}"] if self.closes else []
        if self.attacks:
            is_new_cavalry = not self.was and self.unit.kind == "cavalry"
            jobs.append("makes the melee, and must be cavalry" if is_new_cavalry else "can make the melee")
        return f"{self._how()}: {'; '.join(jobs) or 'makes room, or turns the retreat'}."

    def _how(self) -> str:
        if self.move:
            return str(self.move).removesuffix(".")
        where = self.label(self.at) + (f" facing {self.facing}" if self.unit.has_front else "")
        if not self.was:
            return where
        if self.was.at == self.at:
            return f"{self.unit.name} turns in {self.label(self.at)} from {self.was.facing} to {self.facing}"
        far = counted(distance(self.was.at, self.at), "hex", "hexes")
        return f"{self.unit.name} moves {far}, from {self.label(self.was.at)} to {where}"


@dataclass(frozen=True, slots=True)
class Seal:
    """These are the fewest units that capture `unit`. If none do, `needed` is None and `reasons` says why."""

    unit: str
    """This is the unit's name, or the hex's if the whole stack is to be captured."""
    at: Hex
    units: tuple[str, ...]
    """These are the units that are to be captured."""
    captured: Losses
    """This counts those units, and any stack-mates that the seal captures with them."""
    weak_zoc: bool
    needed: int | None
    placements: tuple[Placement, ...]
    reasons: tuple[Reason, ...]
    other: "Seal | None" = None
    """This is the same question answered for the other Weak ZOC setting."""

    @property
    def subject(self) -> str:
        return self.unit if self.units == (self.unit,) else f"the stack in {self.unit}"

    @property
    def headline(self) -> str:
        setting = f"With Weak ZOC {'on' if self.weak_zoc else 'off'}"
        if self.needed is None:
            named = " by the units named" if self.reasons[0].code in ("out-of-reach", "too-few") else ""
            return f"{setting}, {self.subject} cannot be sealed{named}."
        if self.needed == 0:
            return f"{setting}, {self.subject} is already sealed."
        if self.placements[0].was:
            return f"{setting}, {counted(self.needed, 'unit')} must move or turn to seal {self.subject}."
        return f"{setting}, it takes {counted(self.needed, 'more unit')} to seal {self.subject}."

    def __str__(self) -> str:
        text = "\n  ".join([self.headline, *map(str, self.placements), *map(str, self.reasons)])
        return f"{text}\n{self.other}" if self.other else text
