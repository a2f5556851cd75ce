"""Puts units on a hex map, and shows it as one of them finds it."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from copy import copy
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self, TypeVar, cast

import numpy as np

from rearguard.alphastrike.hits import Condition
from rearguard.alphastrike.movement.harm import words
from rearguard.alphastrike.movement.hexes.terrain import Going, Relief
from rearguard.alphastrike.movement.planner import Allowance, Obstacle
from rearguard.alphastrike.movement.tape import HEX
from rearguard.alphastrike.movement.terrain import Mover
from rearguard.alphastrike.ruling import Beneath, OnDeck
from rearguard.alphastrike.scenario import Place, Scenario, Unit
from rearguard.geometry.hexes import Hex
from rearguard.geometry.hexfield import Array
from rearguard.geometry.hexmap import HexMap
from rearguard.geometry.hexturn_kernels import NO_SWIM, HexGraph
from rearguard.geometry.hexturns import Stride, within

# Each thing remembered takes up to 20 bytes a cell.
_CELLS_REMEMBERED = 6_000_000
T = TypeVar("T")


def hex_at(at: Place) -> Hex:
    return int(at[0]), int(at[1])


def stride_of(allowance: Allowance) -> Stride:
    def whole(inches: float) -> int:
        # Steps cost whole inches, and any Move at all brings the minimum move.
        return max(int(inches), 1) if inches else 0

    swim = NO_SWIM if allowance.swim is None else whole(allowance.swim)
    return Stride(whole(allowance.ground), int(allowance.jump // HEX), int(allowance.jump // 2), HEX, swim)


class Memo:
    """Keeps the results that were last asked for, as many as memory allows on a map of this size."""

    def __init__(self, cells: int) -> None:
        self._room = _CELLS_REMEMBERED // cells
        self._known: dict[Hashable, Any] = {}

    def get(self, key: Hashable, make: Callable[[], T]) -> T:
        value: T = self._known.pop(key) if key in self._known else make()
        self._known[key] = value
        if len(self._known) > self._room:
            del self._known[next(iter(self._known))]
        return value


class OccupiedMap:
    """This is a scenario's map with units on it. Those that move alike share what is worked out for them."""

    def __init__(self, scenario: Scenario, standing: Sequence[Unit]) -> None:
        self.scenario = scenario
        self.map = cast(HexMap, scenario.map)
        rules = scenario.terrain_rules
        self.relief = Relief(self.map, rules)
        self.grid = self.relief.grid
        self.kinds = frozenset(rules)
        self.terrain_memo = Memo(self.grid.size)
        self._place(standing)

    def cell(self, at: Place) -> int:
        """Returns a hex's own cell, which is the upper one where a bridge gives it two."""
        return int(self.grid.cell(hex_at(at)))

    def among(self, standing: Sequence[Unit]) -> Self:
        """Returns the same map with other units on it. The two share their work on the terrain."""
        other = copy(self)
        other._place(standing)
        return other

    def _place(self, standing: Sequence[Unit]) -> None:
        self.position_memo = Memo(self.grid.size)
        self.units: dict[int, list[Unit]] = {}
        for unit in standing:
            if unit.at is not None:
                self.units.setdefault(self.cell(unit.at), []).append(unit)


@dataclass
class View:
    """This is the map as one unit finds it, for which the `opened` kinds of terrain do no damage.

    Any unit holds its whole hex, on the deck and beneath it.
    """

    ground: OccupiedMap
    unit: Unit
    now: Condition
    mover: Mover
    opened: frozenset[str] = frozenset()

    @cached_property
    def going(self) -> Going:
        return self.ground.terrain_memo.get(self.mover, lambda: Going(self.ground.relief, self.mover))

    @cached_property
    def home(self) -> Array:
        """Marks the cells that are on a home edge."""
        ground, going, edges = self.ground, self.going, self.ground.scenario.home(self.unit)
        return ground.terrain_memo.get(
            (self.mover, edges), lambda: going.on_each_storey(ground.grid.edges(edges)) & going.exists
        )

    def cell(self, at: Place) -> int:
        """Returns the cell of a place, on the right storey.

        A place that does not say is on the deck, unless it is the unit's own and the unit is beneath.
        """
        upper = self.ground.cell(at)
        if self.going.storeys == 1 or isinstance(at, OnDeck):
            return upper
        cells = self.going.cells_of(upper)
        if len(cells) == 2 and (isinstance(at, Beneath) or (at == self.unit.at and self._is_beneath(upper))):
            return cells[1]
        return upper

    def _is_beneath(self, deck: int) -> bool:
        if self.unit.under_bridge is not None:
            return self.unit.under_bridge

        def stranded() -> bool:
            grid, graph = self.ground.grid, self._bare_graph(self.ground.kinds, False)
            high_decks = np.flatnonzero(self.going.exists[grid.size :])
            reached = within(grid, graph, deck)
            reached[high_decks] = 0
            return not reached.any()

        return self.ground.terrain_memo.get((self.mover, deck), stranded)

    def places(self, cells: Sequence[int]) -> tuple[Place, ...]:
        grid, going = self.ground.grid, self.going

        def place(cell: int) -> Place:
            at = grid.hex(cell % grid.size)
            if cell >= grid.size:
                return Beneath(at)
            return OnDeck(at) if going.exists[cell + grid.size] else at

        return tuple(map(grid.hex if going.storeys == 1 else place, cells))

    def _bare_graph(self, opened: frozenset[str], desperate: bool) -> HexGraph:
        key = self.mover, opened, desperate
        return self.ground.terrain_memo.get(key, lambda: self.going.graph(opened, desperate))

    def graph(self, desperate: bool = False, vacated: int | None = None) -> HexGraph:
        """Returns the ground with the units on it. A turn may end in the hex of the cell `vacated`."""

        def among_units() -> HexGraph:
            graph, storeys = self._bare_graph(self.opened, desperate), self.going.storeys
            units, side = self.ground.units, self.unit.side
            enemies = [cell for cell, held in units.items() if any(unit.side != side for unit in held)]
            stops, costs = graph.stops.copy(), graph.costs.copy()
            stops.reshape(storeys, -1)[:, [cell for cell in units if cell != vacated]] = False
            stops |= self.home
            stops.reshape(storeys, -1)[:, enemies] = False
            if not self.mover.flies:
                costs.reshape(storeys, self.ground.grid.size, -1)[:, enemies] = 0
            return graph._replace(stops=stops, costs=costs)

        key = self.mover, self.unit.side, self.opened, desperate, vacated
        return self.ground.position_memo.get(key, among_units)

    def pocket(self, start: int) -> Array:
        """Returns where the unit can get to from `start` in any number of turns, as `within` gives it."""
        key = self.mover, self.unit.side, self.opened, start
        return self.ground.position_memo.get(key, lambda: within(self.ground.grid, self.graph(), start))

    def others(self, cell: int, friends: bool = True) -> Iterator[Obstacle]:
        for other in self.ground.units.get(cell % self.ground.grid.size, ()):
            if other.name != self.unit.name and (friends or other.side != self.unit.side):
                yield Obstacle(other.name, other.name)

    def occupants_at_end(self, start: int, end: int) -> Iterator[Obstacle]:
        """Yields the units that keep a move from ending in the cell `end`."""
        if end != start:
            yield from self.others(end, friends=not self.home[end])

    def hindrances(self, starts: Array, ends: Array, damage: bool = False) -> Iterator[Obstacle]:
        """Yields what closes each step and, if asked, what makes it hurt."""
        steps = self.going.steps(starts, ends)
        for step in zip(ends.tolist(), steps.footing.tolist(), steps.steep.tolist(), strict=True):
            yield from self.in_the_way(*step, damage)

    def in_the_way(self, end: int, footing: int, steep: bool, damage: bool = False) -> Iterator[Obstacle]:
        """Yields the hindrances of one step to the cell `end`, as `Going.steps` has priced it."""
        ground = self.going.footings[footing]
        if not self.mover.flies:
            yield from self.others(end, friends=False)
        if ground.prohibited:
            yield Obstacle(words(ground.prohibited))
        elif damage and ground.damaging and ground.damaging not in self.opened:
            yield Obstacle(words(ground.damaging))
        elif steep:
            yield Obstacle("a slope too steep for it")
