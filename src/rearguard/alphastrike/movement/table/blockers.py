"""What closes a unit in on an open table."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import shapely

from rearguard.alphastrike.movement.planner import Obstacle
from rearguard.alphastrike.movement.table.course import CLIFF, SIDES, Course
from rearguard.geometry.routes import Goal


def fence(course: Course, at: complex, faces: Sequence[int], home: Sequence[Goal]) -> list[Obstacle]:
    """What stands between `home` and all the ground that can be reached from these `faces`."""
    if not faces:
        return [course.barriers[index].obstacle for index in course.overlaps(shapely.Point(at.real, at.imag))]
    mesh, reached = course.mesh, np.zeros(len(course.faces.rate), dtype=bool)
    reached[list(faces)] = True
    while (more := np.isfinite(course.climbs) & reached[mesh.face] & ~reached[mesh.beyond]).any():
        reached[mesh.beyond[more]] = True
    rim = _homeward_rim(course, shapely.union_all(mesh.faces[reached[:-1]]), home)
    touching = np.flatnonzero(shapely.dwithin(course.grown, rim, 1e-5))
    found = [course.barriers[index].obstacle for index in touching if index >= len(SIDES)]
    steep = reached[mesh.face] & ~reached[mesh.beyond] & np.isfinite(course.faces.rate[mesh.beyond])
    cliffs = ((mesh.tail + mesh.head) / 2)[steep]
    if shapely.dwithin(shapely.points(cliffs.real, cliffs.imag), rim, 1e-5).any():
        found.append(CLIFF)
    return found


def _homeward_rim(course: Course, ground: Any, home: Sequence[Goal]) -> Any:
    """Barriers that the unit can walk all around, or that lie behind it, keep it from nothing."""
    inside = course.terrain.layout.top.buffer(-course.radius - 0.002)
    corners = np.array([0, complex(course.mesh.width, course.mesh.depth)])
    edges = shapely.MultiLineString(
        [[(end.real, end.imag) for end in goal.nearest(corners)] for goal in home]
    )
    beyond = shapely.get_parts(inside.difference(ground))
    return ground.boundary.intersection(
        shapely.union_all(beyond[shapely.dwithin(beyond, edges, 0.01)]).buffer(1e-4)
    )
