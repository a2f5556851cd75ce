"""The regions of a table in which a test gives each of its answers, found with as few tests as will do."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
import shapely

from rearguard.geometry.mesh_arrays import Flags, Ints, Points
from rearguard.geometry.mesh_walls import distinct
from rearguard.geometry.table import Point

# The first grid is this many times as coarse as the last.
_COARSEST = 8
# A finer grid is tested all over as well, as long as that takes no more tests than this.
_FEW_TESTS = 1200


class Regions:
    """Grades the points at whole multiples of `step` in a box. Grade 0 is for what belongs to no region.

    A coarse grid is tested first. Each finer one takes over its grades, and is tested only where neighbours
    differ, or around those `hints` that it has wrong. `likely` says cheaply which points are worth a test.
    """

    def __init__(
        self,
        low: complex,
        high: complex,
        step: float,
        test: Callable[[Points], Ints],
        likely: Callable[[Points], Flags],
        hints: Points,
    ) -> None:
        self._low, self._high, self._test, self._step = low, high, test, step * _COARSEST
        # A margin of points outside the box, which are all of grade 0, closes every region.
        first = [math.floor(side / self._step) - 1 for side in (low.real, low.imag)]
        last = [math.ceil(side / self._step) + 1 for side in (high.real, high.imag)]
        self._corner = complex(*first) * self._step
        self._grades = np.zeros((last[0] - first[0] + 1, last[1] - first[1] + 1), dtype=np.int8)
        self._known = np.zeros(self._grades.shape, dtype=bool)
        self._grade(every := np.arange(self._grades.size))
        tests = max(int(likely(self._points(every)).sum()), _FEW_TESTS // 16)
        hints = hints[self._in_the_box(hints)]
        hinted = test(hints)
        while self._step > 1.5 * step:
            self._halve()
            at_hints = self._cells(hints)
            missed = at_hints[self._grades.flat[at_hints] != hinted]
            cells, tests = [self._borders(), self._neighbours(missed).ravel()], 4 * tests
            if tests <= _FEW_TESTS:
                cells.append(np.flatnonzero(likely(self._points(np.arange(self._grades.size)))))
            self._follow(np.concatenate(cells))

    def _points(self, cells: Ints) -> Points:
        column, row = np.divmod(cells, self._grades.shape[1])
        points: Points = np.round(self._corner + self._step * (column + 1j * row), 6)
        return points

    def _cells(self, points: Points) -> Ints:
        """Returns the cell that is nearest to each point."""
        offsets = np.round((points - self._corner) / self._step)
        cells: Ints = (offsets.real * self._grades.shape[1] + offsets.imag).astype(np.int64)
        return cells

    def _in_the_box(self, points: Points) -> Flags:
        low, high = points - self._low, self._high - points
        inside: Flags = np.minimum.reduce([low.real, low.imag, high.real, high.imag]) >= 0
        return inside

    def _grade(self, cells: Ints) -> None:
        points = self._points(cells)
        inside = self._in_the_box(points)
        self._grades.flat[cells], self._known.flat[cells] = 0, True
        self._grades.flat[cells[inside]] = self._test(points[inside])

    def _halve(self) -> None:
        self._step /= 2
        self._grades = self._grades.repeat(2, axis=0).repeat(2, axis=1)
        known, self._known = self._known, np.zeros(self._grades.shape, dtype=bool)
        self._known[::2, ::2] = known

    def _borders(self) -> Ints:
        """Returns the cells that differ from a neighbour."""
        grades, differs = self._grades, np.zeros(self._grades.shape, dtype=bool)
        east, north = grades[1:] != grades[:-1], grades[:, 1:] != grades[:, :-1]
        differs[1:] |= east
        differs[:-1] |= east
        differs[:, 1:] |= north
        differs[:, :-1] |= north
        return np.flatnonzero(differs)

    def _neighbours(self, cells: Ints) -> Ints:
        """Returns a row for each cell, with itself and the eight cells around it."""
        shifts = (np.arange(-1, 2)[:, None] * self._grades.shape[1] + np.arange(-1, 2)).ravel()
        around: Ints = (cells[:, None] + shifts).clip(0, self._grades.size - 1)
        return around

    def _follow(self, cells: Ints) -> None:
        """Tests these cells, and goes on to each neighbour whose guessed grade differs from a tested one."""
        while len(cells := distinct(cells[~self._known.flat[cells]])):
            self._grade(cells)
            around = self._neighbours(cells)
            cells = around[self._grades.flat[around] != self._grades.flat[cells][:, None]]

    def points(self, grade: int) -> Points:
        return self._points(np.flatnonzero(self._grades == grade))

    def outlines(self, *grades: int) -> tuple[tuple[Point, ...], ...]:
        """Returns closed rings around the points of these grades, to be filled by the even-odd rule."""
        inside = np.isin(self._grades, grades)
        column, row = np.nonzero(np.diff(inside, axis=1, prepend=False, append=False))
        strips = shapely.box(column[::2], row[::2], column[::2] + 1, row[1::2])
        shape: Any = shapely.simplify(shapely.union_all(strips), 0.75)
        corner = np.array([self._corner.real, self._corner.imag]) - self._step / 2
        rings = (shapely.get_coordinates(ring) for ring in shapely.get_rings(shapely.get_parts(shape)))
        return tuple(tuple(map(tuple, (corner + ring * self._step).round(3).tolist())) for ring in rings)
