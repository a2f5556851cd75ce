"""What withdrawal and checking ask of a battlefield. A table and a hex map each answer in their own way."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple, Protocol

from rearguard.alphastrike.hits import Condition, heated_move, out_of_action, sprint, swimming_move
from rearguard.alphastrike.ruling import LegalEnds, Move, Pace, Verdict, total_cost
from rearguard.alphastrike.scenario import Unit
from rearguard.geometry.places import Place

MINIMUM_MOVE = 2
ROUNDING = 1e-4
"""Inches of Move are worked out to this precision."""
UNSEEN = 0.05
"""A length under this does not show in a figure that is printed to a tenth of an inch."""


class Allowance(NamedTuple):
    """The inches that a unit may spend in one turn, on the ground or in one jump. With none it stands."""

    ground: float
    jump: float
    swim: float | None = None
    """It replaces `ground` in a turn that is spent wholly in water."""

    def on_foot(self, wet: bool) -> float:
        """Returns the inches for a turn with no jump. It is `wet` if it is spent wholly in water."""
        return self.swim if wet and self.swim is not None else self.ground

    @property
    def walk(self) -> float:
        """The most inches that a turn with no jump can cover, counting the minimum move."""
        inches = self.ground if self.swim is None else max(self.ground, self.swim)
        return MINIMUM_MOVE if 0 < inches < MINIMUM_MOVE else inches

    @property
    def reach(self) -> float:
        """The most inches that any turn can cover."""
        return max(self.walk, self.jump) if self.jump else self.walk


class Speed(NamedTuple):
    """A pace in inches. Heat, shutdown and a stunned crew touch only the first turn."""

    pace: Pace
    first: Allowance
    later: Allowance

    @classmethod
    def of(cls, unit: Unit, now: Condition, pace: Pace, heat: int | None = None) -> "Speed":
        """Returns the unit's speed at its own level of heat, unless another `heat` is given."""
        jump, swim = now.jump if pace == "jump" else 0, swimming_move(unit, now)

        def allowance(level: int) -> Allowance:
            move = heated_move(unit, now, level)
            return Allowance(sprint(move) if pace == "sprint" else move, jump, swim)

        heat, cool = unit.heat if heat is None else heat, allowance(0)
        if out_of_action(now, heat):
            return cls(pace, Allowance(0, 0), cool)
        return cls(pace, allowance(heat) if heat else cool, cool)

    @property
    def on_foot(self) -> Pace:
        """The mode of a turn that is not a jump."""
        return "sprint" if self.pace == "sprint" else "ground"

    @property
    def next_turn(self) -> "Speed":
        return Speed(self.pace, self.later, self.later)


class Obstacle(NamedTuple):
    """Something in the way: `what` completes 'blocked by ...', and `unit` is set where it is a unit."""

    what: str
    unit: str | None = None


class Priced(NamedTuple):
    """What a path costs, and what it runs into."""

    cost: float
    minimum: bool
    """Whether it is no longer than the minimum move."""
    obstacles: tuple[Obstacle, ...]
    """These make it illegal whatever it costs. A unit at its end and another edge are among them."""
    exposure: Mapping[str, float]
    """The inches of Move that it spends in each kind of damaging terrain."""
    wet: bool = False
    """Whether it is walked wholly in water."""


Reading = tuple[tuple[Place, ...], Priced]
"""It is one path that a player's move can mean, with its price."""


class Duty(NamedTuple):
    """After its move a withdrawing unit must be as near home as the planned move would leave it."""

    planner: "Planner"
    speed: Speed
    """The speed at which the rest of the way is planned."""
    planned: Place
    """The end of the planned move, which leaves `turns` and `cost` to go."""
    turns: int
    cost: float
    way_from: Callable[[Place], tuple[Move, ...] | None]
    """It plans the rest of the way from the end of a move."""
    may_heat: bool = False
    """Whether the way out of damaging terrain can heat the unit, and so slow it."""

    def is_met(self, turns: Any, cost: Any) -> Any:
        """Whether a unit with these turns and inches to go has lost no time. It takes arrays too."""
        return (turns < self.turns) | ((turns == self.turns) & fits(cost, self.cost + self.planner.slack))

    def is_met_by(self, moves: Sequence[Move] | None) -> bool:
        return moves is not None and bool(self.is_met(len(moves), total_cost(moves)))


def fits(cost: float, inches: float) -> bool:
    """Whether a cost is within so many inches, but for the rounding of sums."""
    return cost <= inches + ROUNDING


class Judge(Protocol):
    """What a planner may ask of the referee while it looks for the legal ends of a move."""

    def verdict(self, end: Place) -> Verdict:
        """Returns the verdict on a move to `end` by the cheapest safe way."""

    def duties(self, exposure: Mapping[str, float]) -> Sequence[Duty]:
        """A move with this exposure must meet one of these, if there are any."""


class Planner(Protocol):
    """One unit's view of the battlefield, with the others standing still.

    Its moves carry a mode, a cost and a path; `withdrawal` adds the facing and the words.
    """

    slack: float
    """The measuring error that a comparison allows, in inches."""

    def opening(self, kinds: frozenset[str]) -> "Planner":
        """Returns the same view with these damaging kinds taken as ordinary ground."""

    def starts_in_harm(self, start: Place) -> bool:
        """Whether a unit at `start` stands in terrain that damages it."""

    def route(self, start: Place, speed: Speed) -> tuple[Move, ...] | None:
        """Returns the safe way home, one move a turn. It is empty at home, and None if there is no way."""

    def last_resort(self, start: Place, speed: Speed) -> tuple[Move, ...] | None:
        """Returns the least damaging way home, through any terrain that does not destroy it outright."""

    def blockers(self, start: Place) -> Sequence[Obstacle]:
        """Returns what closes in a unit that has no safe route on the ground."""

    def detour(self, start: Place, speed: Speed) -> tuple[Sequence[Obstacle], tuple[Move, ...]]:
        """Returns what lies on the straight way home, and the moves that it would make on an empty field."""

    def way_to(self, start: Place, end: Place, mode: Pace) -> tuple[Place, ...] | None:
        """Returns the cheapest safe path on the ground, or for a jump just its two ends."""

    def straight(self, path: Sequence[Place]) -> tuple[Place, ...]:
        """Returns `path` with every hex between its points filled in. On a table it is unchanged."""

    def price(self, path: Sequence[Place], mode: Pace, jump: float = 0) -> Priced:
        """Prices a path that goes straight from each point to the next, with a jump value of `jump`."""

    def readings(self, path: Sequence[Place], mode: Pace, speed: Speed) -> Iterator[Reading]:
        """Yields what a move by these points can mean, the likeliest first. There is always a reading."""

    def legal_ends(self, start: Place, speed: Speed, judge: Judge) -> LegalEnds:
        """Returns every place where this turn may end."""

    def offers(self, start: Place, speed: Speed, judge: Judge, wanted: Place) -> Iterable[Place]:
        """Returns legal ends to offer in place of `wanted`, the nearer of any two equally safe ones first."""
