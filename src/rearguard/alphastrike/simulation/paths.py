"""Asks the hex planner for moves, and keeps those over the empty map, since most hold among units too."""

from collections.abc import Mapping, Sequence
from functools import cache, lru_cache
from typing import NamedTuple, get_args

import numpy as np

from rearguard.alphastrike.combat.aim import on_foot
from rearguard.alphastrike.combat.fire import Moved
from rearguard.alphastrike.hits import Condition
from rearguard.alphastrike.movement.hexes.planner import HexGround, HexPlanner
from rearguard.alphastrike.movement.hexes.view import hex_at
from rearguard.alphastrike.movement.planner import Speed
from rearguard.alphastrike.movement.tape import HEX
from rearguard.alphastrike.movement.terrain import Mover
from rearguard.alphastrike.ruling import PACES, Beneath, Move, OnDeck, Pace
from rearguard.alphastrike.scenario import Place, Unit
from rearguard.alphastrike.simulation.closing import Closing
from rearguard.alphastrike.simulation.tables import Numbered
from rearguard.geometry.hexes import Hex
from rearguard.geometry.hexfield import Array

MOVES: tuple[Moved, ...] = tuple(sorted(get_args(Moved), key=lambda moved: moved == "sprint"))
"""These are the ways to have moved, with the sprint last."""
STOOD, GROUND, JUMPED, SPRINTED = (MOVES.index(moved) for moved in ("stood", "ground", "jump", "sprint"))

_MOST_KEPT = 20_000
_MOVE_BITS = len(MOVES).bit_length()


class Mobility(NamedTuple):
    """This is all that the planner asks of a unit. Units with equal mobilities make the same moves."""

    mover: Mover
    speeds: tuple[Speed, ...]
    """It has one for each pace that the unit is capable of."""


class Start(NamedTuple):
    mobility: int
    cell: int
    under_bridge: bool


class UnitMove(NamedTuple):
    """This is one unit's move in one turn."""

    path: tuple[int, ...]
    moved: int
    """This is its place in `MOVES`."""
    pace: Pace
    """The referee judges a withdrawal by it. At the pace `jump` a turn may also be on foot."""
    under_bridge: bool | None
    """It is None where the hex leaves no choice."""
    exposure: Mapping[str, float] | None
    """These are the inches that it spends in each kind of damaging terrain."""


class Others(NamedTuple):
    """Holds the cells that the other units of one game stand in."""

    friends: set[int]
    enemies: set[int]


class _Withdrawal(NamedTuple):
    """This is a way home, with the cells that must be free for it to hold among units."""

    speed: Speed
    first: UnitMove
    no_enemy_in: tuple[int, ...]
    no_friend_in: tuple[int, ...]


def footholds(ground: HexGround, unit: Unit) -> set[Hex]:
    """Returns the hexes that a unit can stand in unharmed."""
    landings = ground.planner(unit, unit.condition).graph().landings
    return set(map(ground.grid.hex, np.flatnonzero(landings == 0).tolist()))


def _on_foot(hexes: int) -> int:
    return MOVES.index(on_foot(HEX * hexes))


def _move(planner: HexPlanner, places: Sequence[Place], moved: int, pace: Pace) -> UnitMove:
    grid, exposure = planner.ground.grid, None
    # A safe move meets damaging terrain only on its way out of it.
    if moved != JUMPED and planner.starts_in_harm(places[0]):
        exposure = planner.price(places, "ground").exposure
    path = tuple(grid.cell(hex_at(at)) for at in places)
    return UnitMove(path, moved, pace, Move(pace, 0, tuple(places)).under_bridge, exposure)


def unpacked(ends: Array) -> tuple[Array, Array]:
    """Returns the planner's cells, which count on past the map's beneath a bridge, and the ways of moving."""
    return ends >> _MOVE_BITS, ends & (2**_MOVE_BITS - 1)


class Ends:
    """Lists where one unit may end its move, with its own hex first.

    Each entry of `packed` holds the planner's cell and how the unit would have moved. `unpacked` parts them.
    """

    __slots__ = ("_before", "_cells", "_planner", "_ways", "count", "in_harm", "packed")

    def __init__(self, planner: HexPlanner, start: Place, speed: Speed) -> None:
        reach = planner.reach(start, speed)
        self._planner = planner
        self._cells, self._before = reach.cells.astype(np.int32), reach.before.astype(np.int32)
        self._ways = np.flatnonzero(reach.stops).astype(np.int32)
        before = reach.before[self._ways]
        walked = np.array([_on_foot(hexes) for hexes in range(3)])[np.minimum(before + 1, 2)]
        cells = np.concatenate([reach.cells[self._ways], reach.landings])
        moved = np.concatenate([walked, np.full(len(reach.landings), JUMPED)])
        self.packed = (cells << _MOVE_BITS | moved).astype(np.int32)
        self.count, self.in_harm = len(cells), planner.starts_in_harm(start)

    def move(self, entry: int) -> UnitMove:
        """Traces the move to one of the ends."""
        end, moved = map(int, unpacked(self.packed[entry]))
        cells, way = [end], 0 if moved == JUMPED else self._before[self._ways[entry]]
        while way >= 0:
            cells.append(int(self._cells[way]))
            way = self._before[way]
        places = self._planner.places(cells[::-1])
        return _move(self._planner, places, moved, "jump" if moved == JUMPED else "ground")


class Paths:
    def __init__(self, ground: HexGround, closing: Closing) -> None:
        self._ground, self._closing = ground, closing
        self._sides = list(ground.scenario.sides)
        self.mobilities = Numbered[Mobility](
            {"course": np.intp, "twin": np.intp, "hexes": np.intp}, self._figures
        )
        self._examples: dict[Mobility, tuple[Unit, Condition]] = {}
        self._twins: dict[tuple[object, ...], int] = {}
        self._unit = cache(self._unit_of)
        self._alone = cache(self._planner_alone)
        self._blocker = cache(self._blocker_at)
        self.ends = lru_cache(_MOST_KEPT)(self._ends_on_the_empty_map)
        self._way_home = lru_cache(_MOST_KEPT)(self._way_home_on_the_empty_map)

    def mobility(self, unit: Unit, now: Condition, heat: int) -> int:
        paces = [pace for pace in PACES if pace != "jump" or now.jump]
        mobility = Mobility(Mover.of(unit, now), tuple(Speed.of(unit, now, pace, heat) for pace in paces))
        self._examples.setdefault(mobility, (unit.model_copy(update={"at": None, "heat": heat}), now))
        return self.mobilities.number(mobility)

    def ends_among(self, start: Start, side: int, others: Others) -> Ends:
        return self._ends(self._planner_among(start.mobility, side, others), start)

    def withdrawal(self, start: Start, side: int, others: Others) -> UnitMove | None:
        """Returns this turn's move on the way home, or None for a unit that is cut off.

        Units can only close ways, so the best way over the empty map is still the best if none stands in it.
        """
        way = self._way_home(start, side)
        if way is None:
            return None
        if others.enemies.isdisjoint(way.no_enemy_in) and others.friends.isdisjoint(way.no_friend_in):
            return way.first
        planner, place = self._planner_among(start.mobility, side, others), self._place(start)
        speeds = self.mobilities.keys[start.mobility].speeds
        for speed in sorted(speeds, key=lambda speed: (speed.pace == "sprint", speed != way.speed)):
            if moves := planner.route(place, speed):
                return _planned(planner, moves[0], speed.pace)
        return None

    def _figures(self, mobility: Mobility) -> dict[str, int]:
        """A mobility's twin is the first one with the same moves open to it. No move goes beyond `hexes`."""
        graph = self._ground.planner(*self._examples[mobility]).graph()
        alike = (mobility.mover.flies, _fastest(mobility).first, *(values.tobytes() for values in graph))
        hexes = int(_fastest(mobility).first.reach // HEX)
        twin = self._twins.setdefault(alike, len(self.mobilities.keys))
        return {"course": self._closing.course(graph.shifts, graph.costs), "twin": twin, "hexes": hexes}

    def _unit_of(self, mobility: int, side: int) -> tuple[Unit, Condition]:
        unit, now = self._examples[self.mobilities.keys[mobility]]
        return unit.model_copy(update={"side": self._sides[side]}), now

    def _blocker_at(self, side: str | None, cell: int) -> Unit:
        """The planner asks nothing of another unit but its hex, and whether it is a friend."""
        return Unit.model_construct(name="", side=side, at=self._ground.grid.hex(cell))

    def _planner_alone(self, mobility: int, side: int) -> HexPlanner:
        return self._ground.planner(*self._unit(mobility, side))

    def _planner_among(self, mobility: int, side: int, others: Others) -> HexPlanner:
        friends = [self._blocker(self._sides[side], cell) for cell in others.friends]
        enemies = [self._blocker(None, cell) for cell in others.enemies]
        return self._ground.among([*friends, *enemies]).planner(*self._unit(mobility, side))

    def _place(self, start: Start) -> Place:
        at = self._ground.grid.hex(start.cell)
        return Beneath(at) if start.under_bridge else OnDeck(at)

    def _ends(self, planner: HexPlanner, start: Start) -> Ends:
        return Ends(planner, self._place(start), _fastest(self.mobilities.keys[start.mobility]))

    def _ends_on_the_empty_map(self, mobility: int, cell: int, under_bridge: bool) -> Ends:
        return self._ends(self._alone(mobility, 0), Start(mobility, cell, under_bridge))

    def _way_home_on_the_empty_map(self, start: Start, side: int) -> _Withdrawal | None:
        """Takes the ground pace, or the jump where that is quicker, and sprints only if neither gets home."""
        planner, place = self._alone(start.mobility, side), self._place(start)
        found: list[tuple[Speed, tuple[Move, ...]]] = []
        for speed in sorted(
            self.mobilities.keys[start.mobility].speeds, key=lambda speed: speed.pace == "sprint"
        ):
            if not (found and speed.pace == "sprint") and (route := planner.route(place, speed)):
                found.append((speed, route))
        if not found:
            return None
        speed, moves = min(found, key=lambda way: len(way[1]))
        paths = [[self._ground.grid.cell(hex_at(at)) for at in move.path] for move in moves]
        stops = [path[-1] for path in paths]
        crossed = stops if planner.mover.flies else [cell for path in paths for cell in path]
        return _Withdrawal(speed, _planned(planner, moves[0], speed.pace), tuple(crossed), tuple(stops[:-1]))


def _fastest(mobility: Mobility) -> Speed:
    """Returns the speed with the most moves open to it, short of a sprint."""
    return max(mobility.speeds, key=lambda speed: speed.pace == "jump")


def _planned(planner: HexPlanner, move: Move, pace: Pace) -> UnitMove:
    moved = _on_foot(len(move.path) - 1) if move.mode == "ground" else MOVES.index(move.mode)
    return _move(planner, move.path, moved, pace)
