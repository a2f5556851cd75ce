"""The way home on foot over an open table: the cheapest route, cut into turns."""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from rearguard.alphastrike.movement.planner import UNSEEN, Speed, fits
from rearguard.alphastrike.movement.table.course import Course, Harm
from rearguard.alphastrike.movement.table.crowd import Base
from rearguard.alphastrike.movement.table.footholds import Foothold, get_clear, is_getting_clear
from rearguard.alphastrike.movement.table.journey import Way, printed_moves, quickest
from rearguard.alphastrike.movement.table.trail import START, Leg, Stop, Trail
from rearguard.alphastrike.movement.table.view import View
from rearguard.alphastrike.ruling import Move
from rearguard.alphastrike.scenario import TAPE
from rearguard.geometry.mesh_arrays import BLUR, GRID
from rearguard.geometry.places import Place
from rearguard.geometry.routes import nearest_foot

_MOST_FRIENDS_AVOIDED = 30
_MANY_TURNS = 10
_STEPS_BACK = 0, TAPE, 2 * TAPE, 4 * TAPE
# A planned end is clear, but for the rounding of a point to thousandths of an inch.
PRINTED = 0.15 * BLUR


class Turns(NamedTuple):
    taken: int
    """It is 0 where the unit can never get past a base, because every turn would end on it."""
    first: Stop
    in_the_way: Base | None
    """The first base that it had to stop short of and that is wider than a turn's move."""


def into_turns(view: View, trail: Trail, speed: Speed) -> Turns:
    """Each turn goes as far as it can pay for, and stops short of a base that it would end on."""
    taken, first, in_the_way = 0, START, None
    stop, here, allowance = START, trail.legs[0].start, speed.first
    while True:
        end = trail.furthest(stop, allowance)
        there = furthest = trail.point(end)
        if end == trail.end or view.is_home(there):
            return Turns(taken + 1, first if taken else end, in_the_way)
        blocker = None
        while end > stop and (under := view.under(there)):
            blocker, reach = under[0], view.crowd.radius
            end = min(trail.short_of(end, base.centre, base.radius + reach) for base in under)
            there = trail.point(end)
        stuck = end <= stop or (blocker is not None and abs(there - here) < 2 * UNSEEN)
        if allowance.walk >= speed.later.walk:
            if stuck:
                return Turns(0, first, blocker)
            if blocker and abs(furthest - here) < 2 * (blocker.radius + view.crowd.radius):
                in_the_way = in_the_way or blocker
        if taken and not blocker and end.leg == stop.leg:
            more, end = _repeated(view, trail, end, end.inches - stop.inches)
            taken, there = taken + more, trail.point(end)
        if not stuck:
            stop, here = end, there
        taken, first, allowance = taken + 1, first if taken else stop, speed.later


def _repeated(view: View, trail: Trail, stop: Stop, stride: float) -> tuple[int, Stop]:
    """Counts at once the further turns of one `stride` along a long leg, and says where they end."""
    ahead = trail.lengths[stop.leg] - stop.inches
    if ahead < _MANY_TURNS * stride:
        return 0, stop
    ahead = view.crowd.touches(trail.point(stop), trail.legs[stop.leg].end).min(initial=ahead)
    turns = max(int(ahead / stride) - 1, 0)
    return turns, Stop(stop.leg, stop.inches + turns * stride)


def best_walk(view: View, start: Place, speed: Speed, harm: Harm) -> tuple[Way | None, tuple[Base, ...]]:
    """It goes around the friends that it is too slow to pass over, if that is quicker, and names them."""
    ways: list[Way] = []
    friends: tuple[Base, ...] = ()
    while speed.later.ground and len(friends) <= _MOST_FRIENDS_AVOIDED:
        course, in_the_way = view.course_with(harm, friends), set()
        foothold = get_clear(course, complex(*start))
        # A turn may end before the unit is clear only on its shortest way out, which no friend changes.
        if not foothold or (friends and foothold.is_far):
            break
        for trail in _cheapest(view, course, foothold, speed):
            taken, stop, friend = into_turns(view, trail, speed)
            if taken:
                first = Walk(view, course, start, foothold, speed)
                ways.append(Way(taken, trail.cost, partial(first.moves, trail, stop)))
            if friend and friend not in friends:
                in_the_way.add(friend)
        if not in_the_way:
            break
        friends += tuple(sorted(in_the_way, key=lambda base: base.name))
    return quickest(ways), friends


def _cheapest(view: View, course: Course, foothold: Foothold, speed: Speed) -> list[Trail]:
    point, face, lead = foothold
    foot = nearest_foot(point, view.home)
    if course.is_easy(point, foot, face):
        routes = [[course.leg(point, foot, face)]]
    else:
        routes = list(map(course.legs, course.router(speed.later.ground).routes(point, face)))
    return [Trail([*lead, *legs], course.terrain.climb_cost) for legs in routes]


class Walk(NamedTuple):
    """One turn on foot from `start`."""

    view: View
    course: Course
    start: Place
    foothold: Foothold
    speed: Speed

    def move(self, trail: Trail) -> Move:
        return Move(self.speed.on_foot, round(trail.cost, 4), trail.path(self.start))

    def moves(self, trail: Trail, stop: Stop) -> Iterator[Move]:
        """Yields the moves along a trail that leads home, to printed points near `stop`."""
        if stop == START:
            yield Move("ground", 0, (self.start,))
            return
        # A route is measured to the edge, also where a turn is home by coming within a quarter inch of it.
        runs_on = trail.lengths[-1] > TAPE or fits(trail.excess(self.speed.first), TAPE)
        if stop == trail.end or (runs_on and self.view.is_home(trail.point(stop))):
            yield self.move(trail)
            return
        found = False
        # In a narrow place between two levels there may be nowhere to stand, so it stops a little sooner.
        for back in _STEPS_BACK:
            sooner = trail.short_of(stop, trail.point(stop), back) if back else stop
            for move in self.moves_near(trail, sooner):
                found = True
                yield self.move(trail) if runs_on and self.view.is_home(complex(*move.end)) else move
            if found:
                return
        yield self.move(trail.ending(stop.leg, trail.point(stop)))

    def moves_near(self, trail: Trail, stop: Stop) -> Iterator[Move]:
        aim, leg = trail.point(stop), trail.legs[stop.leg]
        first = last = stop.leg
        while first and abs(trail.legs[first].start - aim) < 2 * TAPE:
            first -= 1
        while last < trail.end.leg and abs(trail.legs[last].end - aim) < TAPE:
            last += 1
        return printed_moves(
            self.course.mesh, leg.start, aim, leg.end, partial(self._attempt, trail, range(first, last + 1))
        )

    def _attempt(self, trail: Trail, legs: range, end: complex, excess: float) -> Move | None:
        """Leaves the trail from the start of the first of these `legs` that leads straight to `end`."""
        turns = {index: trail.ending(index, end) for index in legs}
        paid_for = [index for index, turn in turns.items() if turn.excess(self.speed.first) <= excess]
        if not paid_for or self.view.under(end) or end == complex(*self.start):
            return None
        point, face = self.course.stand(end)
        if abs(point - end) > PRINTED:
            return None
        for index, turn in turns.items():
            if self._leads_to(trail.legs[index], point, face):
                return self.move(turn) if index in paid_for else None
        return None

    def _leads_to(self, leg: Leg, point: complex, face: int) -> bool:
        course = self.course
        if face < 0 or leg.face < 0:
            alike = face == leg.face and course.terrain.going_at(point).level == leg.level
            return alike and is_getting_clear(course, self.foothold, point)
        if face == leg.face and course.mesh.walls.sees(leg.start, point):
            return True
        # A leg that runs along a border leads to the points of that border.
        detour = abs(point - leg.start) + abs(leg.end - point) - abs(leg.end - leg.start)
        return bool(detour < GRID and course.faces.level[face] == leg.level)
