"""Turns at jump pace along the straight line home. They serve most jumpers, with no search at all."""

from collections.abc import Iterator
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from rearguard.alphastrike.movement.planner import ROUNDING, Allowance, Speed, fits
from rearguard.alphastrike.movement.table.take_off import TakeOff
from rearguard.alphastrike.movement.table.view import View
from rearguard.alphastrike.scenario import TAPE
from rearguard.geometry.mesh_arrays import BLUR
from rearguard.geometry.routes import nearest_foot


def fewest_turns(gap: Any, speed: Speed) -> Any:
    """Returns the turns that a unit needs on an empty table, for one gap to its edge or an array of them."""
    later_turns = -((speed.first.reach + TAPE + ROUNDING - gap) // speed.later.reach)
    return 1 + np.maximum(later_turns, 0).astype(np.int64)


class StraightTurn(NamedTuple):
    """One turn along the line."""

    end: complex
    jumps: bool


class StraightLine:
    """A place on the line from `start` to the nearest home edge is given as the inches along it."""

    def __init__(self, view: View, start: complex, speed: Speed) -> None:
        self.view, self.start, self.speed, self.foot = view, start, speed, nearest_foot(start, view.home)
        self.length = abs(self.foot - start)
        self.heading = (self.foot - start) / self.length if self.length else 1
        self.fewest = int(fewest_turns(self.length, speed))

    def turns(self, face: int) -> list[StraightTurn]:
        """Returns the fewest turns, each as long as it can be and costing only its length, or else none."""
        course, here, done, allowance = self.view.course, self.start, 0.0, self.speed.first
        turns = []
        for turns_left in reversed(range(self.fewest)):
            for along in self._stops(done, allowance, turns_left):
                end = self.start + along * self.heading
                point, end_face = course.stand(end)
                if end_face < 0 or (turns_left and (self.view.under(end) or course.faces.wet[end_face])):
                    continue
                leg, inches = course.leg(here, point, face), along - done - (0 if turns_left else TAPE)
                take_off = TakeOff(here, leg.level, leg.wet)
                jumps = fits(inches, allowance.jump) and take_off.clears(self.view, allowance.jump, point)
                if jumps or (fits(inches, allowance.on_foot(leg.wet)) and course.is_easy(here, point, face)):
                    break
            else:
                return []
            turns.append(StraightTurn(end, jumps))
            here, face, done, allowance = point, end_face, along, self.speed.later
        return turns

    def _stops(self, done: float, allowance: Allowance, turns_left: int) -> Iterator[float]:
        """Yields the ends to try for a turn, the furthest first. None leaves too far for the turns left."""
        if not turns_left:
            yield self.length
            return
        least = self.length - TAPE - ROUNDING - turns_left * self.speed.later.reach
        if (furthest := done + allowance.reach) >= least:
            yield furthest
        sooner = [done + allowance.jump, done + allowance.ground, *self._rims]
        yield from sorted((at for at in sooner if max(least, done + TAPE) <= at < furthest), reverse=True)

    @cached_property
    def _rims(self) -> list[float]:
        """These are the last places before each border and each base."""
        borders = self.view.course.mesh.crossings(self.start, self.foot) * self.length
        return [*(borders - BLUR / 100).tolist(), *self.view.crowd.touches(self.start, self.foot).tolist()]
