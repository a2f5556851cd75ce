"""A hex map's terrain as arrays, and what each step over it is to one kind of unit."""

from collections.abc import Collection, Mapping
from functools import cached_property
from typing import NamedTuple

import numpy as np

from rearguard.alphastrike.movement.tape import HEX
from rearguard.alphastrike.movement.terrain import HAZARD, Footing, Mover, TerrainRule, at_depth
from rearguard.geometry.hexes import Hex
from rearguard.geometry.hexfield import Array, Grid
from rearguard.geometry.hexfield_kernels import Course
from rearguard.geometry.hexmap import HexMap

_SKY = 10_000
_BATCH = 20_000


class Relief:
    """What is on the map, whoever looks at it. Each array has an entry for each of the grid's cells."""

    def __init__(self, board: HexMap, table: Mapping[str, TerrainRule]) -> None:
        self.table = table
        self.grid = grid = Grid(board.columns, board.rows, board.first)
        self.on_map = np.zeros(grid.size, bool)
        grid.inside(self.on_map)[:] = True
        # A map has few different mixes of terrain, so the rules are asked once for each.
        self.mixes: list[tuple[str, ...]] = [()]
        self.mix = np.zeros(grid.size, np.int32)
        for kind, hexes in board.terrain.items():
            self.mixes += [(*mix, kind) for mix in self._renumber(hexes)]
        for depth, hexes in board.depths.items():
            self.mixes += [tuple(at_depth(kind, depth) for kind in mix) for mix in self._renumber(hexes)]

        def most(column: str) -> Array:
            values = [max((getattr(table[kind], column) for kind in mix), default=0) for mix in self.mixes]
            return np.array(values, np.int16)[self.mix]

        def given(values: Array, by_value: Mapping[int, Collection[Hex]]) -> Array:
            for value, hexes in by_value.items():
                values[grid.cells(hexes)] = value
            return values

        water = most("depth") > 0
        height = given(most("height"), board.heights)
        bridge = np.array(["bridge" in mix for mix in self.mixes])[self.mix]
        self.paved = most("paves") > 0
        self.level = given(np.zeros(grid.size, np.int16), board.levels)
        self.depth = np.where(water, given(most("depth"), board.depths).clip(0), 0)
        self.deck = self.level + height * bridge
        self.tops = np.where(self.on_map, self.level + height.clip(0), _SKY).astype(np.int16)
        self.bank = self.depth == 0
        self.roadless = np.zeros(grid.size, bool)
        spans = np.flatnonzero(bridge & self.paved)
        self.roadless[spans] = ~(self.paved & ~bridge)[grid.around(spans)].any(axis=1)

    def _renumber(self, hexes: Collection[Hex]) -> list[tuple[str, ...]]:
        """Gives the mixes on these hexes the next free numbers, and returns them for the caller to append."""
        cells = self.grid.cells(hexes)
        before, index = np.unique(self.mix[cells], return_inverse=True)
        self.mix[cells] = len(self.mixes) + index
        return [self.mixes[old] for old in before]


class Steps(NamedTuple):
    """Arrays with an entry for each step."""

    cost: Array
    footing: Array
    """Its index in `Going.footings`."""
    steep: Array


class Going:
    """The map as one kind of unit finds it, with no units on it.

    A hex has one height to stand at: on its road or bridge if it has one, else on the bottom for a wader.
    """

    def __init__(self, relief: Relief, mover: Mover) -> None:
        self.relief, self.mover = relief, mover
        self.footings: list[Footing] = [
            mover.footing(mix, relief.table, paved) for mix in relief.mixes for paved in (False, True)
        ]
        self.standing = 2 * relief.mix + 1
        """The footing of a unit that is in the hex, or lands there."""
        self._cost = np.array([round(HEX * footing.rate) for footing in self.footings], np.int16)
        self._prohibited = np.array([footing.prohibited is not None for footing in self.footings])
        wades = np.array([footing.wades for footing in self.footings])[self.standing]
        self.height = (relief.level if mover.floats else relief.deck) - relief.depth * wades
        self.in_water = (relief.depth > 0) & (mover.floats | ~relief.paved) & (not mover.flies)

    def steps(self, start: Array, end: Array) -> Steps:
        """Between neighbouring cells."""
        relief = self.relief
        by_road = relief.paved[start] | (relief.roadless[end] & relief.bank[start])
        footing = 2 * relief.mix[end] + by_road
        climb = np.abs(self.height[end] - self.height[start])
        return Steps(
            self._cost[footing] + climb * self.mover.climb_cost, footing, climb > self.mover.climb_limit
        )

    def dearest(self, footing: int) -> str:
        """The kind of terrain that sets a footing's rate."""
        kinds = self.relief.mixes[footing // 2] or ("clear",)
        return max(kinds, key=lambda kind: self.mover.footing([kind], self.relief.table).rate)

    def course(self, opened: frozenset[str], desperate: bool) -> Course:
        """Only a `desperate` unit steps into worse terrain than it stands in, and none goes in to drown."""
        hazards = np.array([0 if f.damaging in opened else f.hazard for f in self.footings], np.int8)
        here = hazards[self.standing]
        drowning = HAZARD["drowning"]
        worst = np.maximum(here, drowning - 1) if desperate else here
        costs, footings = self._entries
        harms = hazards[footings]
        costs = costs.copy()
        hurt = np.flatnonzero(harms.any(axis=1))
        costs[hurt] *= harms[hurt] <= worst[self.relief.grid.around(hurt)]
        can_land = self.relief.on_map & ~self._prohibited[self.standing]
        can_land &= here < (drowning if desperate else 1)
        return Course(
            costs=costs.ravel(),
            harms=harms.ravel(),
            stops=self.relief.on_map,
            landings=np.where(can_land, here * HEX, -1).astype(np.int8),
            floors=np.where(self.in_water | ~self.relief.on_map, -_SKY, self.height).astype(np.int16),
            tops=self.relief.tops,
        )

    @cached_property
    def _entries(self) -> tuple[Array, Array]:
        """The cost and the footing of entering each cell from each side."""
        grid, on_map = self.relief.grid, self.relief.on_map
        costs = np.zeros((grid.size, 6), np.int8)
        footings = np.zeros((grid.size, 6), np.min_scalar_type(len(self.footings)))
        cells = np.flatnonzero(on_map)
        for batch in range(0, len(cells), _BATCH):
            ends = cells[batch : batch + _BATCH]
            starts = grid.around(ends)
            steps = self.steps(starts, ends[:, None])
            costs[ends] = steps.cost * (on_map[starts] & ~steps.steep & ~self._prohibited[steps.footing])
            footings[ends] = steps.footing
        return costs, footings
