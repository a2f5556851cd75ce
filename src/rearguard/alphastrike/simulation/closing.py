"""How far each hex is from an enemy, in Move, for a unit that has no shot and must close in."""

from collections.abc import Iterator

import numpy as np

from rearguard.alphastrike.simulation.tables import MapRows, tile_of
from rearguard.geometry.hexfield import Array, Grid

FAR = 1 << 28
_MOST_STOREYS = 2
_HEX_SHORT = 1 << 15
"""Stopping one hex short of an enemy counts for more than any way round."""


class Closing:
    """Keeps a row for each course and each enemy's hex. Units are left out, since they will have moved."""

    def __init__(self, grid: Grid) -> None:
        self._grid = grid
        self._numbers: dict[bytes, int] = {}
        self._steps: list[tuple[Array, Array]] = []
        self.rows = MapRows(_MOST_STOREYS * grid.size, np.int32, FAR)

    def course(self, shifts: Array, costs: Array) -> int:
        """Numbers the steps of a planner's course. Movers that find the map the same share a number."""
        if (key := costs.tobytes()) not in self._numbers:
            self._numbers[key] = len(self._steps)
            self._steps.append(_steps_out(self._grid, shifts, costs))
        return self._numbers[key]

    def prepare(self, courses: Array, cells: Array, present: Array) -> Iterator[None]:
        """Works out the rows that `find` is about to need, and pauses after each part of the map."""
        self.rows.forget_if_full()
        while (missing := present & (self.rows.find(courses, cells) == 0)).any():
            course = int(courses[missing][0])
            goals = self._grid.cell(tile_of(self._grid, int(cells[missing][0])).T)
            self.rows.add(course, goals, self._distances(course, goals))
            yield

    def find(self, courses: Array, cells: Array, present: Array) -> Array:
        return np.asarray(self.rows.find(courses, cells) * present)

    def _distances(self, course: int, goals: Array) -> Array:
        """A goal that cannot be reached draws the unit to the nearest hex that can."""
        grid, (neighbours, costs) = self._grid, self._steps[course]
        best = _HEX_SHORT * _hexes_between(grid, np.arange(costs.shape[1]) % grid.size, goals)
        # Only the cells beside one that has just changed can change next.
        changed = np.zeros(len(best), bool)
        active = np.arange(len(best))
        while len(active):
            by_a_step = (best[neighbours[:, active]] + costs[:, active, None]).min(axis=0)
            before = best[active]
            best[active] = np.minimum(before, by_a_step)
            changed[:] = False
            changed[active] = (by_a_step < before).any(axis=1)
            active = np.flatnonzero(changed[neighbours].any(axis=0))
        return np.pad(best.T, ((0, 0), (0, _MOST_STOREYS * grid.size - len(best))), constant_values=FAR)


def _steps_out(grid: Grid, shifts: Array, costs: Array) -> tuple[Array, Array]:
    """Turns the cost of entering each cell across each side into the steps that leave each cell."""
    sides = len(shifts) // 2
    costs = costs.reshape(-1, sides)
    ends, side = np.nonzero(costs)
    starts = ends % grid.size + shifts.reshape(2, sides)[ends & 1, side]
    # A cell leaves by at most one step in each direction to each storey.
    slot = side % 6 + 6 * (ends // grid.size)
    neighbours = np.tile(np.arange(len(costs)), (sides, 1))
    prices = np.zeros(neighbours.shape, np.int32)
    neighbours[slot, starts], prices[slot, starts] = ends, costs[ends, side]
    return neighbours, prices


def _hexes_between(grid: Grid, cells: Array, goals: Array) -> Array:
    """Returns the distance from each cell, in rows, to each goal, in columns."""

    def slanted(cells: Array) -> tuple[Array, Array]:
        row, column = np.divmod(cells.astype(np.int32), grid.width)
        return column, row - (column + 1) // 2

    across, down = (one[:, None] - other for one, other in zip(slanted(cells), slanted(goals), strict=True))
    return np.asarray(np.maximum(np.maximum(abs(across), abs(down)), abs(across + down)))
