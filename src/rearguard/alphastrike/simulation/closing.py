"""Finds how far each hex is from an enemy, in Move, for a unit that has no shot and must close in."""

import math
from collections.abc import Iterator

import numpy as np

from rearguard.alphastrike.simulation.tables import MapRows, hexes_apart, tile_of
from rearguard.geometry.hexfield import Array, Grid

_HEX_SHORT = 2000
"""Stopping one hex short of an enemy counts for this many inches, which is more than a way round."""
_MOST_SHORT = 30
_FAR = _HEX_SHORT * _MOST_SHORT
_MOST_GOALS = 1500


class Closing:
    """Keeps a row for each course and each goal. Units are left out, since they will have moved.

    A goal is an enemy's hex or, on a map too large to have a row for each, a block of a few hexes around it.
    """

    def __init__(self, grid: Grid, storeys: int) -> None:
        self._grid, self._cells = grid, storeys * grid.size
        self._block = math.ceil(math.sqrt(grid.columns * grid.rows / _MOST_GOALS))
        self._numbers: dict[bytes, int] = {}
        self._steps: list[tuple[Array, Array]] = []
        self.rows = MapRows(self._cells, np.uint16, _FAR)

    def course(self, shifts: Array, costs: Array) -> int:
        """Numbers the steps of a planner's course. Movers that find the map the same share a number."""
        if (key := costs.tobytes()) not in self._numbers:
            self._numbers[key] = len(self._steps)
            self._steps.append(_steps_out(self._grid, shifts, costs))
        return self._numbers[key]

    def prepare(self, courses: Array, cells: Array, present: Array) -> Iterator[None]:
        """Works out the rows that `find` is about to need, and pauses after each part of the map."""
        self.rows.forget_if_full()
        goals = self._goals(cells)
        while (missing := present & (self.rows.find(courses, goals) == 0)).any():
            course = int(courses[missing][0])
            tile = self._grid.cell(tile_of(self._grid, int(goals[missing][0]), self._block).T)
            self.rows.add(course, tile, self._distances(course, tile))
            yield

    def find(self, courses: Array, cells: Array, present: Array) -> Array:
        return np.asarray(self.rows.find(courses, self._goals(cells)) * present)

    def _goals(self, cells: Array) -> Array:
        """Returns the first cell of the block that each cell is in."""
        grid = self._grid
        rows, columns = np.divmod(cells - grid.cell((grid.first, grid.first)), grid.width)
        return np.asarray(cells - rows % self._block * grid.width - columns % self._block).clip(0)

    def _distances(self, course: int, goals: Array) -> Array:
        """A goal that cannot be reached draws the unit to the nearest hex that can."""
        grid, (neighbours, costs) = self._grid, self._steps[course]
        cells = np.arange(costs.shape[1], dtype=np.int32)[:, None] % grid.size
        middles = (goals + self._block // 2 * (grid.width + 1)).astype(np.int32)
        short = np.clip(hexes_apart(grid, cells, middles) - self._block // 2, 0, _MOST_SHORT)
        best = (_HEX_SHORT * short).astype(np.uint16)
        # Only the cells beside one that has just changed can change next.
        changed = np.zeros(len(best), bool)
        active = np.arange(len(best))
        while len(active):
            by_a_step = (best.take(neighbours[:, active], axis=0) + costs[:, active, None]).min(axis=0)
            before = best[active]
            best[active] = np.minimum(before, by_a_step)
            changed[:] = False
            changed[active] = (by_a_step < before).any(axis=1)
            active = np.flatnonzero(changed[neighbours].any(axis=0))
        return np.pad(best.T, ((0, 0), (0, self._cells - len(best))), constant_values=_FAR)


def _steps_out(grid: Grid, shifts: Array, costs: Array) -> tuple[Array, Array]:
    """Turns the cost of entering each cell across each side into the steps that leave each cell."""
    sides = len(shifts) // 2
    costs = costs.reshape(-1, sides)
    ends, side = np.nonzero(costs)
    starts = ends % grid.size + shifts.reshape(2, sides)[ends & 1, side]
    # A cell leaves by at most one step in each direction to each storey.
    slot = side % 6 + 6 * (ends // grid.size)
    neighbours = np.tile(np.arange(len(costs)), (sides, 1))
    prices = np.zeros(neighbours.shape, np.uint16)
    neighbours[slot, starts], prices[slot, starts] = ends, costs[ends, side]
    return neighbours, prices
