"""What the referee answers: a ruling on a unit, its routes, and the verdict on a move."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Literal, cast

from rearguard.alphastrike.crippling import Test, TestName
from rearguard.alphastrike.hits import Condition
from rearguard.alphastrike.scenario import Place
from rearguard.errors import InputError
from rearguard.geometry.table import compass
from rearguard.model import choose
from rearguard.reasons import Reason

Status = Literal["fighting", "withdrawing", "withdrawn", "immobilized", "cut-off", "destroyed"]
Pace = Literal["ground", "sprint", "jump"]
PACES: tuple[Pace, ...] = ("ground", "sprint", "jump")


def read_pace(value: object) -> Pace:
    try:
        return cast(Pace, choose("a pace", PACES)(value))
    except ValueError as error:
        raise InputError(str(error)) from None


class Beneath(tuple[float, float]):
    """A place on the ground beneath a bridge. It equals the plain place, which does not say which it is."""

    __slots__ = ()


class OnDeck(tuple[float, float]):
    """A place on a bridge that a unit could also pass beneath."""

    __slots__ = ()


@dataclass(frozen=True, slots=True)
class Move:
    """One turn of a route. `path` starts where the turn starts, and has one point if the unit stands.

    With no battlefield there is no path, and `to_edge` counts down instead.
    """

    mode: Pace
    cost: float
    path: tuple[Place, ...]
    facing: int = 0
    may_fire: bool = True
    text: str = ""
    """It reads as a player would measure it: '8 inches south-east, to 30.1, 14.8'."""
    to_edge: float | None = None
    """With no battlefield, these are the inches left after it."""

    @property
    def stands(self) -> bool:
        return len(self.path) == 1 if self.to_edge is None else not self.cost

    @property
    def end(self) -> Place:
        return self.path[-1]

    @property
    def under_bridge(self) -> bool | None:
        """Whether it ends beneath a deck or on one. It is None where there is no such choice."""
        if self.path and isinstance(self.end, Beneath | OnDeck):
            return isinstance(self.end, Beneath)
        return None


def total_cost(moves: Iterable[Move]) -> float:
    return sum(move.cost for move in moves)


@dataclass(frozen=True, slots=True)
class Toll:
    """What damaging terrain takes from a unit on its way."""

    damage: int
    heat: int
    survives: bool
    text: str


@dataclass(frozen=True, slots=True)
class Route:
    """The way home at one pace. The unit leaves on the last of its `moves`."""

    pace: Pace
    moves: tuple[Move, ...]
    reasons: tuple[Reason, ...] = ()
    """They say why it bends."""
    toll: Toll | None = None

    @property
    def turns(self) -> int:
        return len(self.moves)

    @property
    def cost(self) -> float:
        return total_cost(self.moves)

    @property
    def fatal(self) -> bool:
        """Whether the way out of damaging terrain destroys the unit."""
        return bool(self.toll and not self.toll.survives)

    @property
    def may_fire(self) -> bool:
        """Whether the pace allows it. A turn spent shut down, stunned or leaving does not."""
        return self.pace != "sprint"

    def directions(self, first_turn: int) -> list[tuple[str, str]]:
        """Returns each turn's name, and its move in words with the way to face."""
        directions = []
        for index, move in enumerate(self.moves):
            # A unit that stands without firing is shut down or stunned, and cannot turn either.
            turns = move.path and index < self.turns - 1 and (move.may_fire or not move.stands)
            facing = f"; face {compass(move.facing)}" if turns else ""
            directions.append((f"Turn {first_turn + index}", move.text + facing))
        return directions


@dataclass(frozen=True, slots=True)
class Ruling:
    """What becomes of one unit, and why."""

    unit: str
    status: Status
    crippled_by: tuple[TestName, ...]
    checklist: tuple[Test, ...]
    current: Condition
    reasons: tuple[Reason, ...]
    routes: Mapping[Pace, Route | None] | None = None
    recommended: Pace | None = None
    last_resort: Route | None = None
    """For a unit that is cut off, it is the least damaging route that the unit survives."""
    turn: int = 1
    """The battle's turn, on which each route starts."""
    turns_if_firing: int | None = None
    """The turns that `route` becomes if the unit stays hot by firing. It is None if firing costs no time, or
    keeps it from ever leaving."""
    asked_for: bool = field(default=False, compare=False, repr=False)
    """The unit was picked by name, so a report tells it in full."""

    @property
    def leaves_on(self) -> int | None:
        """The battle's turn on which it leaves at the recommended pace."""
        return self.turn + self.route.turns - 1 if self.route else None

    @property
    def route(self) -> Route | None:
        """The route at the recommended pace."""
        return self.routes[self.recommended] if self.routes and self.recommended else None

    @property
    def outcome(self) -> str:
        crippled = f" (crippled: {', '.join(self.crippled_by)})" if self.crippled_by else ""
        return f"{self.unit} is {self.status.replace('-', ' ')}{crippled}."

    @property
    def prospect(self) -> str:
        """A sentence on when it leaves, which is empty if it has no route."""
        if not self.route:
            return ""
        if self.route.fatal:
            return "It does not survive the way out of the terrain that it stands in."
        return f"It leaves on turn {self.leaves_on} at {self.recommended} pace."

    @property
    def headline(self) -> str:
        return f"{self.outcome} {self.prospect}".rstrip()

    def __str__(self) -> str:
        lines = [f"[{'x' if test.crippled else ' '}] {test.code}: {test.text}" for test in self.checklist]
        lines += [str(reason) for reason in self.reasons if reason.code not in self.crippled_by]
        if route := self.route or self.last_resort:
            lines += [f"{turn}: {text}" for turn, text in route.directions(self.turn)]
        return "\n  ".join([self.headline, *lines])


@dataclass(frozen=True, slots=True)
class Verdict:
    """Whether a move is legal. The reasons of an illegal one are `too-far`, `blocked` or `too-slow`."""

    unit: str
    legal: bool
    reasons: tuple[Reason, ...]
    move: Move | None
    """The move as it was judged; None where there is no way to its end."""
    toll: Toll | None = None
    withdrawn: bool = False
    """Whether it takes a withdrawing unit off its home edge."""
    nearest: Move | None = None
    """For an illegal move, the legal one that ends closest to it."""
    nearest_pace: Pace | None = None
    """The pace at which `nearest` is legal."""

    @property
    def headline(self) -> str:
        return f"{self.unit}: the move is {'legal' if self.legal else 'illegal'}."

    @property
    def nearest_text(self) -> str:
        """The words of `nearest`. They name its pace unless that is the ground pace."""
        text = self.nearest.text if self.nearest else ""
        return text if self.nearest_pace in (None, "ground") else f"{text} (at {self.nearest_pace} pace)"

    def __str__(self) -> str:
        lines = [str(reason) for reason in self.reasons]
        if self.nearest:
            lines.append(f"The nearest legal move: {self.nearest_text}")
        return "\n  ".join([self.headline, *lines])


@dataclass(frozen=True, slots=True)
class LegalEnds:
    """Where a unit may end this turn's move at one pace: hexes on a map, or regions on a table."""

    unit: str
    pace: Pace
    hexes: tuple[Place, ...] = ()
    outlines: tuple[tuple[Place, ...], ...] = ()
    """Closed rings around the places where its centre may stop, filled by the even-odd rule."""
    harmful_hexes: tuple[Place, ...] = ()
    """Those of `hexes` where the move takes a toll."""
    harmful_outlines: tuple[tuple[Place, ...], ...] = ()
    """The part of `outlines` where the move takes a toll."""
