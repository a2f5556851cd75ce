"""Where a base stands on a course. One that overlaps something first gets clear by the shortest way.

The end of one move and the start of the next have the same foothold, so that no stop gains a unit anything.
"""

from typing import Any, NamedTuple

import numpy as np
import shapely

from rearguard.alphastrike.movement.planner import MINIMUM_MOVE
from rearguard.alphastrike.movement.table.course import Course
from rearguard.alphastrike.movement.table.measuring import Line
from rearguard.alphastrike.movement.table.trail import Leg
from rearguard.alphastrike.scenario import TAPE
from rearguard.geometry.mesh_arrays import BLUR, Flags, Floats, Ints, Points
from rearguard.geometry.routes import gaps

_MOST_WAYS_CLEAR = 8
# In getting clear of one thing, a base may brush this deep into another.
_BRUSH = 0.05


class Foothold(NamedTuple):
    """The clear place of a base."""

    point: complex
    face: int
    lead: tuple[Leg, ...] = ()
    """The legs that bring it there, if it overlaps something."""

    @property
    def overlap(self) -> float:
        """The length of its lead."""
        return abs(self.point - self.lead[0].start) if self.lead else 0

    @property
    def is_far(self) -> bool:
        """Whether a turn may have to end before the base gets there."""
        return self.overlap > MINIMUM_MOVE


class Footholds(NamedTuple):
    """The clear places of many bases. The face is -1 for one that has none."""

    points: Points
    faces: Ints
    overlaps: Floats

    def only(self, kept: Flags) -> "Footholds":
        return Footholds(self.points[kept], self.faces[kept], self.overlaps[kept])


def settle(course: Course, at: complex) -> Foothold | None:
    """Returns the foothold of a base that is clear, or that a tape's error would leave clear."""
    point, face = course.stand(at)
    if face >= 0:
        return Foothold(point, face)
    points, faces, _ = settle_all(course, np.array([at]))
    point, face = complex(points[0]), int(faces[0])
    return Foothold(point, face, (course.leg(at, point, face)._replace(face=-1),)) if face >= 0 else None


def settle_all(course: Course, places: Points) -> Footholds:
    walls, terrain = course.mesh.walls, course.terrain
    points, faces = walls.stand_all(places, course.ranking)
    overlaps, over = np.zeros(len(places)), np.flatnonzero(faces < 0)
    over = over[shapely.intersects_xy(terrain.layout.top, places[over].real, places[over].imag)]
    if len(over):
        points[over], faces[over] = walls.nearest_all(places[over], np.isfinite(course.faces.rate), TAPE)
        over = over[faces[over] >= 0]
        points[over], faces[over] = walls.stand_all(points[over], course.ranking)
        overlaps[over] = np.abs(points[over] - places[over])
        # A tape's error never lifts a unit to another level.
        for index in over.tolist() if terrain.climb_limit else ():
            going = terrain.going_at(complex(places[index]))
            if going.level != course.faces.level[faces[index]] and not (going.prohibited or going.damaging):
                faces[index] = -1
    return Footholds(points, faces, overlaps)


def get_clear(course: Course, at: complex) -> Foothold | None:
    """Returns the foothold of a base however deep it overlaps, unless other things pin it in."""
    if foothold := settle(course, at):
        return foothold
    for clear in _nearest_clear_places(course, at):
        # It stops at the first clear place on the way.
        on_the_way = [at + (clear - at) * share for share in course.mesh.crossings(at, clear).tolist()]
        clear = next((place for place in on_the_way if course.stand(place)[1] >= 0), clear)
        point, face = course.stand(clear)
        line = shapely.linestrings([(at.real, at.imag), (clear.real, clear.imag)])
        if face < 0 or _goes_deeper(course, line):
            continue
        lead = Line(course.terrain, [at, point])
        if not lead.is_steep:
            return Foothold(point, face, tuple(lead.trail.legs))
    return None


def _nearest_clear_places(course: Course, at: complex) -> list[complex]:
    """Returns the nearest point of a few clear faces. Of ways that are as short, the homeward comes first."""
    mesh = course.mesh
    edges = np.flatnonzero(np.isfinite(course.faces.rate[mesh.face]))
    along = ((at - mesh.tail[edges]) / mesh.heading[edges]).real.clip(0, mesh.length[edges])
    points = mesh.tail[edges] + along * mesh.heading[edges]
    away = np.abs(points - at)
    further = np.maximum(away - away.min(initial=np.inf) - BLUR, 0)
    order = np.lexsort((mesh.leaning(points), gaps(points, course.home).round(4), further))
    firsts = np.sort(np.unique(mesh.face[edges[order]], return_index=True)[1])
    places: list[complex] = points[order[firsts[:_MOST_WAYS_CLEAR]]].tolist()
    return places


def is_getting_clear(course: Course, start: Foothold, end: complex) -> bool:
    """Whether `end` is on the way to the foothold, for a base that needs more than one turn to get clear."""
    if start.overlap <= TAPE or course.stand(end)[1] >= 0:
        return False
    later = get_clear(course, end)
    return bool(later and abs(later.point - start.point) <= TAPE and later.overlap < start.overlap)


def _goes_deeper(course: Course, line: Any) -> bool:
    """Whether a base on `line` does more than get clear of barriers, or walk out from inside them."""
    start = shapely.get_point(line, 0)
    before, along = course.overlaps(start), course.overlaps(line)
    insides = {
        index: course.cores[index].buffer(course.reach[index] - course.radius - BLUR) for index in before
    }
    buried = any(inside.contains(start) for inside in insides.values())

    def is_entered(index: int) -> bool:
        if index not in before:
            return along[index] > _BRUSH or course.radius <= _BRUSH
        if insides[index].contains(start) or (buried and course.barriers[index].kind):
            return False
        return along[index] > before[index] + _BRUSH or bool(insides[index].intersects(line))

    return any(course.closed[index] and is_entered(index) for index in along)
