"""Cutting a route over an open table into turns."""

import math
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Sequence
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from rearguard.alphastrike.movement.planner import MINIMUM_MOVE, Speed
from rearguard.alphastrike.movement.table.course import Base, Leg
from rearguard.alphastrike.ruling import Move
from rearguard.alphastrike.scenario import TOUCHING, Place
from rearguard.geometry.mesh_arrays import Flags, Floats, Points

_HAIR = 1e-6
# A turn ends this far before a slope that it does not pay for, so that nobody takes it to be on top.
_SHORT_OF_SLOPE = 2 * TOUCHING


class Crowd:
    """The bases that one unit may pass over but not stop on."""

    def __init__(self, bases: Sequence[Base], places: Points, reach: Floats) -> None:
        self.bases, self.places, self.reach = bases, places, reach

    def under(self, at: complex, slack: float = 1e-4) -> list[int]:
        return (abs(self.places - at) + slack < self.reach).nonzero()[0].tolist()

    def clear(self, points: Points) -> Flags:
        """Whether a base can stop at each point."""
        clear = np.ones(len(points), dtype=bool)
        if len(points):
            span = np.abs(points - points[0]).max()
            near = np.abs(self.places - points[0]) < span + self.reach
            clear &= (np.abs(points[:, None] - self.places[near]) >= self.reach[near] - 1e-4).all(axis=1)
        return clear


def as_path(points: Iterable[complex]) -> tuple[Place, ...]:
    """Without the points that repeat the last one, or lie on a straight line between their neighbours."""
    kept: list[complex] = []
    for point in points:
        if kept and abs(point - kept[-1]) < 10 * _HAIR:
            continue
        if len(kept) > 1 and point != kept[-2]:
            middle = (kept[-1] - kept[-2]) / (point - kept[-2])
            if 0 < middle.real < 1 and abs(middle.imag * (point - kept[-2])) < _HAIR / 10:
                kept.pop()
        kept.append(point)
    return tuple((round(point.real, 6) + 0.0, round(point.imag, 6) + 0.0) for point in kept)


class Trail:
    """A route's legs end to end. A place on it is the inches walked from its start."""

    def __init__(self, legs: Sequence[Leg]) -> None:
        self.legs = legs
        self.marks = [0.0, *accumulate(abs(leg.end - leg.start) for leg in legs)]
        self.costs = [0.0, *accumulate(leg.cost for leg in legs)]

    def _leg(self, place: float) -> int:
        return bisect_left(self.marks, place, 1, len(self.legs)) - 1

    def point(self, place: float) -> complex:
        index = self._leg(place)
        start, end, _, _ = self.legs[index]
        return start + (end - start) * (place - self.marks[index]) / (abs(end - start) or 1)

    def cost(self, place: float) -> float:
        index = self._leg(place)
        leg = self.legs[index]
        return self.costs[index] + leg.climb * (place > 0) + leg.rate * (place - self.marks[index])

    def furthest(self, place: float, allowance: float) -> float:
        """As far as `allowance` pays for, and at least the minimum move."""
        purse = self.cost(place) + allowance
        index = min(bisect_right(self.costs, purse) - 1, len(self.legs) - 1)
        leg = self.legs[index]
        left = purse - self.costs[index] - leg.climb
        paid = self.marks[index] + (max(left / leg.rate, _HAIR / 10) if left > -_HAIR else 0)
        end = min(max(paid, place + MINIMUM_MOVE), self.marks[-1])
        for ahead in range(bisect_left(self.marks, end), len(self.legs)):
            if self.marks[ahead] > end + _SHORT_OF_SLOPE:
                break
            if self.legs[ahead].climb:
                # A minimum move that just reaches a slope climbs it.
                if self.marks[ahead] <= place + MINIMUM_MOVE + TOUCHING:
                    return self.marks[ahead] + _HAIR / 10
                return max(self.marks[ahead] - _SHORT_OF_SLOPE, place + MINIMUM_MOVE)
        return end

    def before(self, place: float, centre: complex, reach: float) -> float:
        """The last place before `place` that is `reach` from `centre`, or 0."""
        for index in range(self._leg(place), -1, -1):
            start, end, _, _ = self.legs[index]
            if abs(start - centre) >= reach and start != end:
                seen = (centre - start) * abs(end - start) / (end - start)
                return self.marks[index] + seen.real - math.sqrt(max(reach**2 - seen.imag**2, 0))
        return 0

    def path(self, begin: float, end: float) -> tuple[Place, ...]:
        between = self.legs[bisect_right(self.marks, begin) : bisect_left(self.marks, end)]
        return as_path([self.point(begin), *(leg.start for leg in between), self.point(end)])


class Turns(NamedTuple):
    moves: tuple[Move, ...] | None
    """None where it can never get past a base, because every turn would end on it."""
    in_the_way: Base | None
    """The first base that it had to stop short of and that is wider than a turn's move."""


def into_turns(
    legs: Sequence[Leg], speed: Speed, crowd: Crowd | None, is_home: Callable[[Place], bool]
) -> Turns:
    trail, place, in_the_way = Trail(legs), 0.0, None
    moves: list[Move] = []
    last = trail.marks[-1] - TOUCHING / 2
    while not moves or not (place >= last or is_home(moves[-1].end)):
        allowance = (speed.later if moves else speed.first).ground
        end = furthest = trail.furthest(place, allowance) if allowance else place
        while crowd and place < end < last and (under := crowd.under(trail.point(end))):
            end = min(trail.before(end, complex(crowd.places[i]), float(crowd.reach[i])) for i in under)
            stuck = end < place + TOUCHING
            if allowance >= speed.later.ground and (stuck or furthest - place < 2 * crowd.reach[under[0]]):
                in_the_way = in_the_way or crowd.bases[under[0]]
                if stuck:
                    return Turns(None, crowd.bases[under[0]])
            end = place if stuck else end
        cost = round(trail.cost(end) - trail.cost(place), 5)
        moves.append(Move(speed.on_foot if end > place else "ground", cost, trail.path(place, end)))
        place = end
    return Turns(tuple(moves), in_the_way)
