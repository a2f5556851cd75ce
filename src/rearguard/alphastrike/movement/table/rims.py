"""The ways that take no toll from a base whose rim, but not its centre, starts in damaging terrain."""

from functools import lru_cache

import numpy as np
import shapely

from rearguard.alphastrike.movement.table.course import Course
from rearguard.alphastrike.movement.table.view import View
from rearguard.geometry.mesh_arrays import Flags, Points
from rearguard.geometry.shapes import kept_off


class NoDeeper(Course):
    """A safe course on which a base may reach as deep into damaging terrain as it does at `start`."""

    def __init__(self, course: Course, start: complex) -> None:
        super().__init__(course.terrain, course.radius, (), course.harm, ())
        self.home, self.barriers = course.home, course.barriers
        self.cores, self.closed = course.cores, course.closed
        self.reach, self.grown = course.reach.copy(), course.grown.copy()
        self._safe, self._entered = course, []
        for index, depth in course.overlaps(shapely.points(start.real, start.imag)).items():
            if (barrier := course.barriers[index]).hazard:
                self.reach[index] -= depth
                self.grown[index] = kept_off([barrier.shape], course.radius - depth)[0]
                self._entered.append(index)

    def is_out(self, ends: Points, slack: float) -> Flags:
        """Returns whether a base at each end has left what it started in, but for `slack` inches."""
        away = shapely.distance(self.cores[self._entered, None], shapely.points(ends.real, ends.imag))
        out: Flags = np.all(self._safe.reach[self._entered, None] - away <= slack, axis=0)
        return out


_no_deeper = lru_cache(maxsize=4)(NoDeeper)


def way_off_the_rim(view: View, start: complex) -> NoDeeper | None:
    """Returns the course that takes no toll from a unit in harm, unless its very centre is in it."""
    if not view.in_harm(start) or view.terrain.going_at(start).hazard:
        return None
    return _no_deeper(view.course, start)
