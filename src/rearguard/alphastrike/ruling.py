"""What the referee answers: a ruling on a unit, its routes, and the verdict on a move."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Literal, cast

from rearguard.alphastrike.crippling import Test, TestName
from rearguard.alphastrike.hits import Condition
from rearguard.alphastrike.scenario import Place
from rearguard.errors import InputError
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
    """One turn of a route. `path` starts where the turn starts, and has one point if the unit stands."""

    mode: Pace
    cost: float
    path: tuple[Place, ...]
    facing: int = 0
    may_fire: bool = True
    text: str = ""
    """As a player would measure it: '8 inches south-east, to 30.1, 14.8'."""

    @property
    def end(self) -> Place:
        return self.path[-1]

    @property
    def under_bridge(self) -> bool | None:
        """Whether it ends beneath a deck or on one. It is None where there is no such choice."""
        return isinstance(self.end, Beneath) if isinstance(self.end, Beneath | OnDeck) else None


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
    """Why it bends."""
    toll: Toll | None = None

    @property
    def turns(self) -> int:
        return len(self.moves)

    @property
    def cost(self) -> float:
        return total_cost(self.moves)

    @property
    def fatal(self) -> bool:
        """Only the way out of damaging terrain can be."""
        return bool(self.toll and not self.toll.survives)

    @property
    def may_fire(self) -> bool:
        """Whether the pace allows it. A turn spent shut down, stunned or leaving does not."""
        return self.pace != "sprint"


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
    """For a unit that is cut off: the least damaging route that it survives."""

    @property
    def route(self) -> Route | None:
        """At the recommended pace."""
        return self.routes[self.recommended] if self.routes and self.recommended else None

    @property
    def headline(self) -> str:
        """One sentence with the outcome."""
        crippled = f" (crippled: {', '.join(self.crippled_by)})" if self.crippled_by else ""
        leaves = f" It leaves on turn {self.route.turns} at {self.recommended} pace." if self.route else ""
        if self.route and self.route.fatal:
            leaves = " It does not survive the way out of the terrain that it stands in."
        return f"{self.unit} is {self.status.replace('-', ' ')}{crippled}.{leaves}"

    def __str__(self) -> str:
        lines = [f"[{'x' if test.crippled else ' '}] {test.code}: {test.text}" for test in self.checklist]
        lines += [str(reason) for reason in self.reasons if reason.code not in self.crippled_by]
        if route := self.route or self.last_resort:
            lines += [f"Turn {turn}: {move.text}" for turn, move in enumerate(route.moves, 1)]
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

    def __str__(self) -> str:
        lines = [str(reason) for reason in self.reasons]
        if self.nearest:
            lines.append(f"The nearest legal move: {self.nearest.text}")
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

    def points_near(self, at: Place) -> list[Place]:
        """The point of each outline that is nearest to `at`."""
        if not self.outlines:
            return []
        import shapely

        lines = shapely.shortest_line([shapely.LineString(ring) for ring in self.outlines], shapely.Point(at))
        return [(round(x, 2), round(y, 2)) for x, y in shapely.get_coordinates(lines)[::2].tolist()]
