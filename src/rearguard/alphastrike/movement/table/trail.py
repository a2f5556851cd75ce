"""A route over an open table as legs end to end, and the places where each turn along it stops."""

import math
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from rearguard.alphastrike.movement.planner import MINIMUM_MOVE, ROUNDING, Allowance, fits
from rearguard.geometry.mesh_arrays import BLUR
from rearguard.geometry.places import Place

# A unit stands on the upper side of a border only when it is this far past it.
_ON_TOP = 2 * BLUR
# A path leaves out a bend that is shallower than this.
_NO_BEND = BLUR / 10


class Leg(NamedTuple):
    """A straight piece of a path over one kind of ground."""

    start: complex
    end: complex
    face: int
    """Its face in the course, or -1 while the base still overlaps something."""
    rate: float
    level: int
    wet: bool


class Stop(NamedTuple):
    """A place on a trail. Later ones compare as greater."""

    leg: int
    inches: float
    """How far along that leg it is."""


START = Stop(0, 0.0)


class Trail:
    """A change of level between two legs is paid for as the second begins."""

    def __init__(self, legs: Sequence[Leg], climb_cost: int) -> None:
        self.legs, self.climb_cost = legs, climb_cost
        self.lengths: list[float] = []
        self.paid: list[float] = []
        """The cost of getting onto each leg."""
        cost, level = 0.0, legs[0].level
        for start, end, _, rate, next_level, _ in legs:
            length = abs(end - start)
            cost += abs(next_level - level) * climb_cost
            self.lengths.append(length)
            self.paid.append(cost)
            cost, level = cost + rate * length, next_level
        self.cost = cost
        self.end = Stop(len(legs) - 1, self.lengths[-1])

    @property
    def length(self) -> float:
        return sum(self.lengths)

    @property
    def wet(self) -> bool:
        """Whether it lies wholly in water."""
        return all(leg.wet for leg in self.legs)

    @property
    def steepest(self) -> int:
        """The most levels in one step."""
        return max(
            (abs(a.level - b.level) for a, b in zip(self.legs, self.legs[1:], strict=False)), default=0
        )

    def point(self, stop: Stop) -> complex:
        leg, length = self.legs[stop.leg], self.lengths[stop.leg]
        return leg.start + (leg.end - leg.start) * (stop.inches / length) if length else leg.start

    def ending(self, leg: int, end: complex) -> "Trail":
        """Returns the trail as far as the start of `leg`, and from there straight to `end`."""
        start, _, face, rate, level, wet = self.legs[leg]
        return Trail([*self.legs[:leg], Leg(start, end, face, rate, level, wet)], self.climb_cost)

    def excess(self, allowance: Allowance) -> float:
        """Returns the inches by which it is too far for one turn, or a figure that is not above 0."""
        inches = allowance.on_foot(allowance.swim is not None and self.wet)
        return min(self.cost - inches, self.length - MINIMUM_MOVE) if inches else math.inf

    def path(self, start: Place) -> tuple[Place, ...]:
        """Returns its corners. The unit is at `start`, which may be a hair from where the trail begins."""
        return (start, *corners([complex(*start), *(leg.end for leg in self.legs)])[1:])

    def furthest(self, stop: Stop, allowance: Allowance) -> Stop:
        """Returns where a turn from `stop` ends: as far as it can pay for, and at least the minimum move."""
        if allowance.swim is None or not self.legs[stop.leg].wet:
            return self._walked(stop, allowance.ground, self.end.leg)
        shore = next(
            (leg for leg in range(stop.leg, len(self.legs)) if not self.legs[leg].wet), len(self.legs)
        )
        ashore = self._walked(stop, allowance.ground, self.end.leg)
        return ashore if ashore.leg >= shore else self._walked(stop, allowance.swim, shore - 1)

    def _walked(self, stop: Stop, inches: float, last: int) -> Stop:
        if not inches:
            return stop
        paid, covered = self._advanced(stop, inches, last, priced=True)
        if fits(covered, MINIMUM_MOVE):
            paid = max(paid, self._advanced(stop, MINIMUM_MOVE, last, priced=False)[0])
        return self._firm(paid)

    def _advanced(self, stop: Stop, purse: float, last: int, priced: bool) -> tuple[Stop, float]:
        """Spends `purse` in Move, or if not `priced` in plain inches. It also returns the inches covered."""
        (index, done), legs, covered = stop, self.legs, 0.0
        while True:
            rate, ahead = legs[index].rate if priced else 1, self.lengths[index] - done
            if rate * ahead > purse + ROUNDING:
                return Stop(index, done + max(purse, 0) / rate), covered + purse / rate
            purse, covered = purse - rate * ahead, covered + ahead
            if index < last and priced:
                purse -= abs(legs[index + 1].level - legs[index].level) * self.climb_cost
            if index == last or purse < -ROUNDING:
                return Stop(index, self.lengths[index]), covered
            index, done = index + 1, 0.0

    def _firm(self, stop: Stop) -> Stop:
        """A centre on a border stands on the lower level, so a turn cannot end on the brink of a slope."""
        (index, done), legs = stop, self.legs
        while index and done < _ON_TOP and legs[index].level > legs[index - 1].level:
            index, done = index - 1, self.lengths[index - 1]
        if index < self.end.leg and legs[index + 1].level < legs[index].level:
            done = max(min(done, self.lengths[index] - _ON_TOP), 0)
        return Stop(index, done)

    def short_of(self, stop: Stop, centre: complex, reach: float) -> Stop:
        """Returns the last stop before `stop` that is `reach` from `centre`, or else the start."""
        for index in range(stop.leg, -1, -1):
            start, end, length = self.legs[index].start, self.legs[index].end, self.lengths[index]
            if length and abs(start - centre) >= reach:
                seen = (centre - start) * length / (end - start)
                return self._firm(Stop(index, seen.real - math.sqrt(max(reach**2 - seen.imag**2, 0))))
        return START


def corners(points: Iterable[complex]) -> tuple[Place, ...]:
    """Leaves out the points that lie on a straight line between their neighbours."""
    kept: list[complex] = []
    for point in points:
        if len(kept) > 1 and point != kept[-2]:
            chord = point - kept[-2]
            middle, length = (kept[-1] - kept[-2]) / chord, abs(chord)
            if abs(middle.imag) * length < _NO_BEND and abs(middle.real - 0.5) < 0.5 + _NO_BEND / length:
                kept.pop()
        kept.append(point)
    return tuple([(round(point.real, 6) + 0.0, round(point.imag, 6) + 0.0) for point in kept])
