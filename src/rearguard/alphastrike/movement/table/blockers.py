"""What closes a unit in on an open table."""

from typing import Any

import numpy as np
import shapely

from rearguard.alphastrike.movement.planner import MINIMUM_MOVE, Obstacle
from rearguard.alphastrike.movement.table.course import CLIFF, SIDES, Course
from rearguard.alphastrike.movement.table.footholds import get_clear


def closing_in(course: Course, at: complex) -> list[Obstacle]:
    """Returns what stands between home and all the ground that can be reached from `at`."""
    foothold = get_clear(course, at)
    if not foothold or foothold.is_far:
        # It is held by what it stands in, and by any base on its way out.
        around = course.overlaps(shapely.Point(at.real, at.imag), MINIMUM_MOVE if foothold else 0)
        near = [(course.barriers[index].obstacle, depth) for index, depth in around.items()]
        return [obstacle for obstacle, depth in near if depth >= 0 or obstacle.unit]
    mesh, reached = course.mesh, course.joined(foothold.face)
    rim = _homeward_rim(course, shapely.union_all(mesh.faces[reached[:-1]]))
    touching = np.flatnonzero(shapely.dwithin(course.grown, rim, 1e-5))
    found = [course.barriers[index].obstacle for index in touching if index >= len(SIDES)]
    steep = reached[mesh.face] & ~reached[mesh.beyond] & np.isfinite(course.faces.rate[mesh.beyond])
    cliffs = ((mesh.tail + mesh.head) / 2)[steep]
    if shapely.dwithin(shapely.points(cliffs.real, cliffs.imag), rim, 1e-5).any():
        found.append(CLIFF)
    return found


def _homeward_rim(course: Course, ground: Any) -> Any:
    """Barriers that the unit can walk all around, or that lie behind it, keep it from nothing."""
    inside = course.terrain.layout.top.buffer(-course.radius - 0.002)
    corners = np.array([0, complex(course.mesh.width, course.mesh.depth)])
    edges = shapely.MultiLineString(
        [[(end.real, end.imag) for end in goal.feet(corners)] for goal in course.home]
    )
    beyond = shapely.get_parts(inside.difference(ground))
    return ground.boundary.intersection(
        shapely.union_all(beyond[shapely.dwithin(beyond, edges, 0.01)]).buffer(1e-4)
    )
