"""What lies along a given line over an open table, whether or not a unit could follow it."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property
from itertools import pairwise
from typing import Any

import shapely

from rearguard.alphastrike.movement.planner import ROUNDING, Obstacle
from rearguard.alphastrike.movement.table.course import CLIFF, Course
from rearguard.alphastrike.movement.table.terrain import Barrier, Going, Terrain
from rearguard.alphastrike.movement.table.trail import Leg, Trail
from rearguard.alphastrike.scenario import TAPE
from rearguard.geometry.mesh_arrays import BLUR


class Line:
    """A path cut at every border of the terrain."""

    def __init__(self, terrain: Terrain, path: Sequence[complex]) -> None:
        self.terrain, self.path = terrain, path
        self._struck: dict[Course, list[Barrier]] = {}

    @cached_property
    def _pieces(self) -> list[tuple[complex, complex]]:
        path, mesh = self.path, self.terrain.layout.mesh
        pieces = [
            (a + (b - a) * begin, a + (b - a) * end)
            for a, b in pairwise(path)
            if a != b
            for begin, end in pairwise([0.0, *mesh.crossings(a, b).tolist(), 1.0])
            if (end - begin) * abs(b - a) > ROUNDING
        ]
        # The two ends have legs of no length, since a unit on a border may stand on its other side.
        return [(path[0], path[0]), *pieces, (path[-1], path[-1])]

    @cached_property
    def faces(self) -> list[int]:
        """This is the face of the layout under each leg of `trail`."""
        return [self.terrain.face_at((a + b) / 2) for a, b in self._pieces]

    @property
    def goings(self) -> list[Going]:
        return [self.terrain.goings[face] for face in self.faces]

    @cached_property
    def trail(self) -> Trail:
        legs = [
            Leg(complex(a), complex(b), -1, going.rate, going.level, going.wet)
            for (a, b), going in zip(self._pieces, self.goings, strict=True)
        ]
        return Trail(legs, self.terrain.climb_cost)

    @property
    def is_steep(self) -> bool:
        """A flat table has a climb limit of 0."""
        return self.terrain.climb_limit > 0 and self.trail.steepest > self.terrain.climb_limit

    def _runs_in(self, kind: str) -> bool:
        return any(kind == (going.prohibited or going.damaging) for going in self.goings)

    @property
    def shape(self) -> Any:
        points = [(at.real, at.imag) for at in self.path]
        return shapely.linestrings(points) if len(set(points)) > 1 else shapely.points(points[0])

    def struck(self, course: Course) -> list[Barrier]:
        """Returns the barriers that a base runs into or stays in, but not those that it only leaves."""
        if course not in self._struck:
            self._struck[course] = self._find_struck(course)
        return self._struck[course]

    def _find_struck(self, course: Course) -> list[Barrier]:
        along = course.overlaps(self.shape)
        deep = [index for index, depth in along.items() if depth > BLUR or course.reach[index] <= BLUR]
        before: dict[int, float] = {}
        after = before
        if deep and course.stand(self.path[0])[1] < 0:
            ends = self.path[0], self.path[-1]
            before, after = (course.overlaps(shapely.points(at.real, at.imag)) for at in ends)
        return [
            course.barriers[index]
            for index in deep
            if along[index] > before.get(index, 0) + BLUR
            or after.get(index, 0) > TAPE
            or ((kind := course.barriers[index].kind) and self._runs_in(kind))
        ]

    def obstacles(self, course: Course) -> list[Obstacle]:
        """Returns what forbids the path. Damaging terrain does not."""
        found = [barrier.obstacle for barrier in self.struck(course) if not barrier.hazard]
        return [*found, CLIFF] if self.is_steep else found

    def hindrances(self, course: Course) -> list[Obstacle]:
        """Returns the terrain and the units that a safe route would have to go around."""
        found = [barrier.obstacle for barrier in self.struck(course) if barrier.kind or barrier.obstacle.unit]
        return [*found, CLIFF] if self.is_steep else found

    def exposure(self, course: Course) -> dict[str, float]:
        """Returns the inches of Move in each damaging kind. They are 0 where only its rim is in it."""
        spent: dict[str, float] = defaultdict(float)
        for going, length in zip(self.goings, self.trail.lengths, strict=True):
            if going.damaging:
                spent[going.damaging] += going.rate * length
        touched = {barrier.kind: 0.0 for barrier in self.struck(course) if barrier.hazard and barrier.kind}
        return touched | spent

    def delays(self) -> list[Obstacle]:
        """Returns what makes the path cost more than its length."""
        terrain = self.terrain
        slow = [
            Obstacle(terrain.name(face, area.kind))
            for face, going in zip(self.faces, self.goings, strict=True)
            for area in terrain.layout.covers[face]
            if going.rate > 1 and area.kind != "clear"
        ]
        return [*slow, Obstacle("a change of level")] if self.trail.steepest else slow
