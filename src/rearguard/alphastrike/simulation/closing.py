"""Finds how far each hex is from an enemy, in Move, for a unit that has no shot and must close in."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from rearguard.alphastrike.simulation.tables import MapRows, hexes_apart, tile_of
from rearguard.geometry.hexfield import Array, Grid

_HEX_SHORT = 2000
"""Stopping one hex short of an enemy counts for this many inches, which is more than a way round."""
_MOST_SHORT = 30
_FAR = _HEX_SHORT * _MOST_SHORT
_MOST_GOALS = 1500


class _Steps(NamedTuple):
    """Each array has a row for each cell, and a column for each side that it can be entered by."""

    shifts: Array
    """Each leads from the cell to the one that the step comes from."""
    costs: Array


class Closing:
    """Keeps a row for each course and each goal. Units are left out, since they will have moved.

    A goal is an enemy's hex or, on a map too large to have a row for each, a block of a few hexes around it.
    """

    def __init__(self, grid: Grid, storeys: int) -> None:
        self._grid, self._cells = grid, storeys * grid.size
        self._block = math.ceil(math.sqrt(grid.columns * grid.rows / _MOST_GOALS))
        self._numbers: dict[bytes, int] = {}
        self._steps: list[_Steps] = []
        self.rows = MapRows(self._cells, np.uint16, _FAR)

    def course(self, shifts: Array, costs: Array) -> int:
        """Numbers the steps of a planner's course. Movers that find the map the same share a number."""
        if (key := costs.tobytes()) not in self._numbers:
            self._numbers[key] = len(self._steps)
            self._steps.append(_steps_into(self._grid, shifts, costs))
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
        """Returns a row for each goal. One that cannot be reached leads to the nearest hex that can."""
        grid, steps = self._grid, self._steps[course]
        cells = np.arange(len(steps.costs), dtype=np.int32) % grid.size
        middles = (goals + self._block // 2 * (grid.width + 1)).astype(np.int32)[:, None]
        short = np.maximum(hexes_apart(grid, cells, middles) - self._block // 2, 0).ravel()
        best = np.full(len(short), _FAR, np.int32)
        # The nearest hexes spread first, and seldom leave anything for the others to improve.
        for most in (0, 1, 2, _MOST_SHORT):
            sources = np.flatnonzero((short <= most) & (_HEX_SHORT * short < best))
            best[sources] = _HEX_SHORT * short[sources]
            _spread(best, sources, steps)
        rows = best.reshape(len(goals), -1)
        return np.pad(rows, ((0, 0), (0, self._cells - len(cells))), constant_values=_FAR)


def _spread(best: Array, changed: Array, steps: _Steps) -> None:
    """Lowers `best`, which has the cells of one goal after another, back along the steps into `changed`."""
    marks = np.empty(len(best), np.int32)
    while len(changed):
        cells = changed % len(steps.costs)
        starts = (changed[:, None] + steps.shifts.take(cells, axis=0)).ravel()
        offers = (best.take(changed)[:, None] + steps.costs.take(cells, axis=0)).ravel()
        better = np.flatnonzero(offers < best.take(starts))
        starts = starts.take(better)
        np.minimum.at(best, starts, offers.take(better))
        # A cell that was lowered from several sides goes on once. This is quicker than `np.unique`.
        marks[starts] = better
        changed = starts[marks.take(starts) == better]


def _steps_into(grid: Grid, shifts: Array, costs: Array) -> _Steps:
    """Takes the shifts and the costs of a planner's graph. A closed step comes from the cell itself."""
    costs = costs.reshape(-1, len(shifts) // 2).astype(np.int32)
    cells = np.arange(len(costs))[:, None]
    starts = cells % grid.size + shifts.reshape(2, -1)[cells[:, 0] & 1]
    return _Steps(np.where(costs > 0, starts - cells, 0).astype(np.intp), costs)
