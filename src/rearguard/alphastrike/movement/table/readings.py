"""What a move that a player gives on an open table can mean, and what each meaning costs.

A move is read as the cheapest clear way to its end, or with points to go by as the cheapest that stays within
a quarter inch of them. It is found on the same course as a planned route, and priced by the same `Trail`.
"""

import math
from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np

from rearguard.alphastrike.movement.planner import (
    MINIMUM_MOVE,
    ROUNDING,
    Allowance,
    Obstacle,
    Priced,
    Reading,
    fits,
)
from rearguard.alphastrike.movement.table.course import Corridor, Course
from rearguard.alphastrike.movement.table.footholds import Foothold, get_clear, is_getting_clear, settle
from rearguard.alphastrike.movement.table.measuring import Line
from rearguard.alphastrike.movement.table.rims import way_off_the_rim
from rearguard.alphastrike.movement.table.take_off import TakeOff
from rearguard.alphastrike.movement.table.trail import Leg, Trail, corners
from rearguard.alphastrike.movement.table.view import View
from rearguard.alphastrike.scenario import TAPE
from rearguard.geometry.mesh_arrays import BLUR, Points
from rearguard.geometry.places import Place
from rearguard.geometry.routes import Field, Goal, Prices, Router, Scope

# A path of more than this many turns is priced as it is given.
_HOPELESS = 3
_NO_ROOM = Obstacle("a gap too narrow for its base")
_IN_WATER = Obstacle("the water that it stands in (no jump starts there)")


def ends_at_edge(view: View, start: complex, ends: Points) -> Points:
    """A withdrawing unit is removed as it touches its edge, so a line drawn past that ends there."""
    ends = ends.copy()
    for goal in view.home if view.must_withdraw and not view.is_home(start) else ():
        inward = (start - goal.foot(start)) / abs(start - goal.foot(start))
        before, after = abs(start - goal.foot(start)), ((ends - goal.feet(ends)) / inward).real
        rounded, past = (after < 0) & (after >= -TAPE), after < -TAPE
        ends[rounded] = goal.feet(ends[rounded])
        ends[past] = start + (ends[past] - start) * before / (before - after[past])
    return ends


def _on_the_table(view: View, path: Sequence[Place]) -> list[complex]:
    """Returns the path as far as the unit's home edge."""
    points = [complex(*path[0])]
    for place in path[1:]:
        points.append(complex(ends_at_edge(view, points[-1], np.array([complex(*place)]))[0]))
        if view.must_withdraw and view.is_home(points[-1]) and not view.is_home(points[0]):
            break
    return points


def _leaves(view: View, end: complex) -> bool:
    return view.must_withdraw and view.is_home(end)


def _bases_at(view: View, end: complex) -> tuple[Obstacle, ...]:
    bases = [] if _leaves(view, end) else view.crowd.under(end, view.unit.name, TAPE)
    return tuple(Obstacle(base.name, base.name) for base in bases)


def barely_home(view: View, ends: Points) -> Points:
    """Returns the points a quarter inch from the edge at these ends. A unit need not pay to go further."""
    middle, feet = view.top.layout.mesh.middle, ends.copy()
    for goal in view.home:
        inward = (middle - goal.foot(middle)) / (abs(middle - goal.foot(middle)) or 1)
        near = np.abs(goal.feet(ends) - ends) < TAPE
        feet[near] = goal.feet(ends[near]) + inward * (TAPE - ROUNDING / 2)
    return feet


def _paths(view: View, path: Sequence[Place]) -> Iterator[list[complex]]:
    yield (points := _on_the_table(view, path))
    if _leaves(view, points[-1]) and not view.is_home(points[0]):
        end = complex(barely_home(view, np.array(points[-1:]))[0])
        yield [*points[:-1], end]
        # One that leaves along a brink never stands there, so it may take either side.
        for beside in (end + TAPE / 2 * side for side in (1, -1, 1j, -1j)):
            if (
                view.is_home(beside)
                and view.terrain.going_at(beside).level != view.terrain.going_at(end).level
            ):
                yield [*points[:-1], beside]


def jumps(view: View, path: Sequence[Place], jump: float) -> Iterator[Reading]:
    return (_jump(view, path[0], end, jump) for _, end in _paths(view, (path[0], path[-1])))


def _jump(view: View, start: Place, end: complex, jump: float) -> Reading:
    take_off, there = TakeOff.of(view, complex(*start)), Line(view.terrain, [end])
    landing, exposure = settle(view.course, end), {}
    if not landing and (exposure := there.exposure(view.course)):
        landing = settle(view.opening(frozenset(view.kinds_near(end, 0))).course, end)
    obstacles = [] if landing else there.obstacles(view.course) or [_NO_ROOM]
    point, overlap = (landing.point, landing.overlap) if landing else (end, 0)
    if take_off.wet:
        obstacles.append(_IN_WATER)
    elif not take_off.clears(view, jump, point):
        top = max(going.top for going in Line(view.terrain, [take_off.point, point]).goings)
        obstacles.append(
            Obstacle(f"a height of level {top} (its jump clears level {take_off.ceiling(jump)})")
        )
    cost = take_off.spent + abs(point - take_off.point) + overlap
    blocked = tuple(dict.fromkeys([*obstacles, *_bases_at(view, end)]))
    return (start, *corners([end])), Priced(round(cost, 4), False, blocked, exposure)


def walks(view: View, path: Sequence[Place], allowance: Allowance) -> Iterator[Reading]:
    for points in _paths(view, path):
        yield from _walks(view, path[0], points, allowance)


def _walks(view: View, start: Place, points: Sequence[complex], allowance: Allowance) -> Iterator[Reading]:
    """A safe way comes first. Only where there is none is the move read as going through damaging terrain."""
    if len(points) > 2 and _least_length(points) > _HOPELESS * max(allowance.walk, MINIMUM_MOVE):
        yield (start, *corners(points)[1:]), as_given(view, points)
        return
    yield from _off_the_rim(view, start, points, allowance)
    found, in_harm = False, view.in_harm(points[0])
    for trail in _trails(view.course_from(points[0]), points, allowance):
        found = True
        yield _reading(view, start, trail, exposed=in_harm)
    if found and not in_harm:
        return
    for kinds in view.openings(points[0], allowance.walk):
        paid_for = False
        for trail in _trails(view.opening(kinds).course, points, allowance):
            found, paid_for = True, paid_for or fits(trail.excess(allowance), TAPE)
            yield _reading(view, start, trail, exposed=True)
        if paid_for:
            return
    if not found:
        yield _refused(view, start, points, allowance)


def _off_the_rim(
    view: View, start: Place, points: Sequence[complex], allowance: Allowance
) -> Iterator[Reading]:
    """Yields the ways that one turn pays for and that take no toll from a base with its rim in harm."""
    course = way_off_the_rim(view, points[0])
    if course and course.is_out(np.array(points[-1:]), TAPE + ROUNDING)[0]:
        for trail in _trails(course, points, allowance):
            if fits(trail.excess(allowance), TAPE):
                yield _reading(view, start, trail, exposed=False)


def safe_path(view: View, start: Place, end: Place) -> tuple[Place, ...] | None:
    """Returns the cheapest safe path, however many turns it takes."""
    points = _on_the_table(view, (start, end))
    trail = next(_trails(view.course_from(points[0]), points, Allowance(0, 0)), None)
    return trail.path(start) if trail else None


def _reading(view: View, start: Place, trail: Trail, exposed: bool) -> Reading:
    path = trail.path(start)
    exposure = Line(view.terrain, [complex(*at) for at in path]).exposure(view.course) if exposed else {}
    return path, _priced(trail, _bases_at(view, trail.legs[-1].end), exposure)


def _priced(trail: Trail, obstacles: Sequence[Obstacle], exposure: dict[str, float]) -> Priced:
    minimum = fits(trail.length, MINIMUM_MOVE + TAPE)
    return Priced(round(trail.cost, 4), minimum, tuple(dict.fromkeys(obstacles)), exposure, trail.wet)


def as_given(view: View, points: Sequence[complex]) -> Priced:
    line = Line(view.terrain, points)
    obstacles = [*line.obstacles(view.course), *_bases_at(view, points[-1])]
    return _priced(line.trail, obstacles, line.exposure(view.course))


def _refused(view: View, start: Place, points: Sequence[complex], allowance: Allowance) -> Reading:
    """No way follows the path, so it is blocked even if nothing lies on the very line."""
    priced = as_given(view, points)
    out_of_reach = sum(abs(b - a) for a, b in pairwise(points)) > allowance.walk + TAPE
    if not (priced.obstacles or (priced.exposure and out_of_reach)):
        priced = priced._replace(obstacles=(_NO_ROOM,))
    return (start, *corners(points)[1:]), priced


def _trails(course: Course, points: Sequence[complex], allowance: Allowance) -> Iterator[Trail]:
    """Yields the cheapest trail, and if that is too far the best for a swim and for the minimum move."""
    start = get_clear(course, points[0])
    if start and is_getting_clear(course, start, points[-1]):
        yield Line(course.terrain, [points[0], points[-1]]).trail
    if not (start and (end := settle(course, points[-1]))):
        return
    last = [leg._replace(start=leg.end, end=leg.start) for leg in end.lead]
    via = points[1:-1]
    ground = Corridor(course, [start.point, *via, end.point], TAPE) if via else course
    legs = _cheapest(ground, start, end, ground.preferences(math.inf))
    if legs and Trail(legs, 0).length < _least_length([start.point, *via, end.point]):
        # The path doubles back or loops, and the way has left that part out.
        yield from _in_halves(course, points, allowance)
    elif legs:
        # It ends on the very point given, though it may stand a hair from it.
        last = last or [legs[-1]._replace(start=legs[-1].end, end=points[-1], rate=0)]
        yield (trail := Trail([*start.lead, *legs, *last], course.terrain.climb_cost))
        for gait in ground.gaits(allowance) if trail.excess(allowance) > TAPE else ():
            most = gait.inches(allowance) + TAPE + ROUNDING
            if gait.name != "ground" and (legs := _cheapest(ground, start, end, gait.prices, most)):
                yield Trail([*start.lead, *legs, *last], course.terrain.climb_cost)


def _cheapest(
    course: Course, start: Foothold, end: Foothold, prices: Prices, most: float = math.inf
) -> list[Leg] | None:
    (here, face), (there, end_face) = course.stand(start.point), course.stand(end.point)
    if min(face, end_face) < 0 or abs(there - here) > most or prices.weights[face] == math.inf:
        return None
    if face == end_face and course.is_easy(here, there, face):
        return [course.leg(here, there, face)]
    if not course.joined(face)[end_face]:
        return None
    if most == math.inf:
        stretches = next(iter(Router(course.nodes, prices, [Goal.at(there)]).routes(here, face)), None)
    else:
        stretches = Field(course.nodes, prices, [Goal.at(there)], Scope(most + TAPE, here)).route_from(
            here, face
        )
    return course.legs(stretches) if stretches else None


def _least_length(points: Sequence[complex]) -> float:
    """Returns a length that no way along these points can beat, since a cut corner saves only so much."""
    return sum(abs(b - a) for a, b in pairwise(points)) - 2 * (TAPE + BLUR) * (len(points) - 2) - TAPE


def _in_halves(course: Course, points: Sequence[complex], allowance: Allowance) -> Iterator[Trail]:
    middle = len(points) // 2
    halves = [
        next(_trails(course, half, allowance), None) for half in (points[: middle + 1], points[middle:])
    ]
    if halves[0] and halves[1]:
        yield Trail([*halves[0].legs, *halves[1].legs], course.terrain.climb_cost)
