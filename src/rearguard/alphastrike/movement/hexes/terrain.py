"""Holds a hex map's terrain as arrays, and prices each step over it for one kind of unit."""

from collections.abc import Collection, Mapping
from functools import cached_property
from typing import NamedTuple

import numpy as np

from rearguard.alphastrike.movement.spot import Footing, Spot
from rearguard.alphastrike.movement.tape import HEX
from rearguard.alphastrike.movement.terrain import HAZARD, Mover, TerrainRule
from rearguard.geometry.hexes import Hex
from rearguard.geometry.hexfield import Array, Grid
from rearguard.geometry.hexmap import HexMap
from rearguard.geometry.hexturn_kernels import HexGraph

_SKY = 10_000
_CELLS_AT_ONCE = 20_000


class _Mix(NamedTuple):
    kinds: tuple[str, ...] = ()
    depth: int | None = None
    height: int | None = None


class Relief:
    """This is what is on the map, whoever looks at it. Each array has an entry for each cell."""

    def __init__(self, board: HexMap, table: Mapping[str, TerrainRule]) -> None:
        self.table = table
        self.grid = grid = Grid(board.columns, board.rows, board.first)
        self.on_map = np.zeros(grid.size, bool)
        grid.inside(self.on_map)[:] = True
        # A map has few different mixes of terrain, so the rules are asked once for each.
        self.mix = np.zeros(grid.size, np.int32)
        """This is each cell's index in `spots`."""
        self._mixes = [_Mix()]
        for kind, hexes in board.terrain.items():
            self._mixes += [_Mix((*mix.kinds, kind)) for mix in self._renumber(hexes)]
        for depth, hexes in board.depths.items():
            self._mixes += [mix._replace(depth=depth) for mix in self._renumber(hexes)]
        for height, hexes in board.heights.items():
            self._mixes += [mix._replace(height=height) for mix in self._renumber(hexes)]
        self.spots = [Spot.of_hex(*mix, table) for mix in self._mixes]
        self.level = np.zeros(grid.size, np.int16)
        for level, hexes in board.levels.items():
            self.level[grid.cells(hexes)] = level
        self.depth = np.array([spot.depth for spot in self.spots], np.int16)[self.mix]
        heights = np.array([spot.top for spot in self.spots], np.int16)[self.mix]
        self.tops = np.where(self.on_map, self.level + heights, _SKY).astype(np.int16)
        paved = np.array([spot.paved for spot in self.spots])[self.mix]
        bridged = np.array([spot.bridged for spot in self.spots])[self.mix]
        self.roadless = np.zeros(grid.size, bool)
        """This marks each bridge with no road beside it, which is boarded from any dry hex."""
        bridges = np.flatnonzero(bridged)
        self.roadless[bridges] = ~(paved & ~bridged)[grid.around(bridges)].any(axis=1)

    def _renumber(self, hexes: Collection[Hex]) -> list[_Mix]:
        """Gives the mixes on these hexes the next free numbers, and returns them for the caller to append."""
        cells = self.grid.cells(hexes)
        before, index = np.unique(self.mix[cells], return_inverse=True)
        self.mix[cells] = len(self._mixes) + index
        return [self._mixes[old] for old in before]


class Steps(NamedTuple):
    """Each of these arrays has an entry for each step."""

    cost: Array
    footing: Array
    """This is an index in `Going.footings`."""
    steep: Array


class Going:
    """This is the map as one kind of unit finds it, with no units on it.

    In a hex's own cell a unit stands on the road or bridge if there is one, and a wader on the bottom. If the
    unit can pass beneath any deck, each hex has a second cell, `grid.size` further on, for the ground there.
    """

    def __init__(self, relief: Relief, mover: Mover) -> None:
        self.relief, self.mover = relief, mover
        spots, spot_at, self.exists = list(relief.spots), relief.mix, relief.on_map
        underpasses = [spot.underpass(mover) for spot in spots]
        beneath = np.array([spot is not None for spot in underpasses])[relief.mix]
        self.storeys = 2 if beneath.any() else 1
        if self.storeys == 2:
            spot_at = np.concatenate([relief.mix, np.where(beneath, relief.mix + len(spots), 0)])
            self.exists = np.concatenate([relief.on_map, beneath])
            spots += [underpass or spots[0] for underpass in underpasses]
        self.footings: list[Footing] = [
            spot.footing(mover, by_road) for spot in spots for by_road in (False, True)
        ]
        self.standing = 2 * spot_at + 1
        """This is the footing of a unit in each cell. The one before it is for a step in from off a road."""
        self._cost = np.array([round(HEX * footing.rate) for footing in self.footings], np.int16)
        self._prohibited = np.array([footing.prohibited is not None for footing in self.footings])
        feet = np.array([footing.feet for footing in self.footings], np.int16)[self.standing]
        self.height = self.on_each_storey(relief.level) + feet
        self.in_water = np.array([footing.wet for footing in self.footings])[self.standing]
        self._paved = np.array([spot.paved for spot in spots])[spot_at]
        self._dry = self.on_each_storey(relief.depth == 0)
        self._upper = np.arange(len(spot_at)) < relief.grid.size
        self._roadless = self.on_each_storey(relief.roadless) & self._upper
        storeys = [relief.grid.shifts + storey * relief.grid.size for storey in range(self.storeys)]
        self._shifts = np.hstack(storeys)

    def on_each_storey(self, values: Array) -> Array:
        """Returns a value for each cell, given one for each hex."""
        return values if self.storeys == 1 else np.concatenate([values, values])

    def cells_of(self, upper: int) -> list[int]:
        """Returns a hex's own cell, and the one beneath its deck if there is one."""
        return [cell for cell in range(upper, len(self.exists), self.relief.grid.size) if self.exists[cell]]

    def footing(self, cell: int) -> Footing:
        return self.footings[int(self.standing[cell])]

    def steps(self, start: Array, end: Array) -> Steps:
        """Prices the steps between neighbouring cells."""
        by_road = self._paved[start] | (self._roadless[end] & self._dry[start])
        footing = self.standing[end] - 1 + by_road
        climb = np.abs(self.height[end] - self.height[start])
        return Steps(
            self._cost[footing] + climb * self.mover.climb_cost, footing, climb > self.mover.climb_limit
        )

    def graph(self, opened: frozenset[str], desperate: bool) -> HexGraph:
        """Returns the steps that a route may take, with the `opened` kinds of terrain doing no damage.

        Only a `desperate` unit steps into worse terrain than it stands in, and none goes in to drown.
        """
        hazards = np.array([0 if f.damaging in opened else f.hazard for f in self.footings], np.int8)
        here = hazards[self.standing]
        drowning = HAZARD["drowning"]
        worst = np.maximum(here, drowning - 1) if desperate else here
        costs, footings = self._entries
        harms = hazards[footings]
        costs = costs.copy()
        hurt = np.flatnonzero(harms.any(axis=1) & self.exists)
        costs[hurt] *= harms[hurt] <= worst[self._around(hurt)]
        under_the_sky = self.exists & self._upper
        can_land = under_the_sky & ~self._prohibited[self.standing] & (here < (drowning if desperate else 1))
        return HexGraph(
            shifts=self._shifts.ravel(),
            costs=costs.ravel(),
            harms=harms.ravel(),
            stops=self.exists,
            wet=self.in_water,
            landings=np.where(can_land, here * HEX, -1).astype(np.int8),
            floors=np.where(under_the_sky & ~self.in_water, self.height, -_SKY).astype(np.int16),
            tops=self.relief.tops,
        )

    def _around(self, cells: Array) -> Array:
        return np.asarray((cells % self.relief.grid.size)[:, None] + self._shifts[cells & 1])

    @cached_property
    def _entries(self) -> tuple[Array, Array]:
        """Gives the cost and the footing of entering each cell across each side."""
        shape = len(self.exists), 6 * self.storeys
        costs, footings = np.zeros(shape, np.int8), np.zeros(shape, np.min_scalar_type(len(self.footings)))
        cells = np.flatnonzero(self.exists)
        for batch in range(0, len(cells), _CELLS_AT_ONCE):
            ends = cells[batch : batch + _CELLS_AT_ONCE]
            starts = self._around(ends)
            steps = self.steps(starts, ends[:, None])
            costs[ends] = steps.cost * (self.exists[starts] & ~steps.steep & ~self._prohibited[steps.footing])
            footings[ends] = steps.footing
        return costs, footings
