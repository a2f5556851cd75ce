"""Turns at jump pace along the straight line home. They serve most jumpers, with no search at all."""

from collections.abc import Iterator
from functools import cached_property

from rearguard.alphastrike.movement.planner import ROUNDING, Allowance, Speed, fits
from rearguard.alphastrike.movement.table.take_off import TakeOff
from rearguard.alphastrike.movement.table.view import View
from rearguard.alphastrike.scenario import TAPE
from rearguard.geometry.mesh_arrays import BLUR
from rearguard.geometry.routes import nearest_foot


class StraightLine:
    """A place on the line from `start` to the nearest home edge is given as the inches along it."""

    def __init__(self, view: View, start: complex) -> None:
        self.view, self.start, self.foot = view, start, nearest_foot(start, view.home)
        self.length = abs(self.foot - start)
        self.heading = (self.foot - start) / self.length

    def turns(self, face: int, speed: Speed, count: int) -> Iterator[tuple[complex, bool]]:
        """Yields each turn's end, and whether it jumps there. It stops if `count` turns will not do."""
        here, done, allowance = self.start, 0.0, speed.first
        for turns_left in range(count - 1, -1, -1):
            least = self.length - TAPE - ROUNDING - turns_left * speed.later.reach
            for inches in self._stops(done, allowance, least) if turns_left else [self.length]:
                end = self.start + inches * self.heading
                point, end_face = self.view.course.stand(end)
                if end_face < 0 or (
                    turns_left and (self.view.under(end) or self.view.course.faces.wet[end_face])
                ):
                    continue
                walks, jumps = self._gaits(
                    here, face, point, allowance, inches - done - (0 if turns_left else TAPE)
                )
                if walks or jumps:
                    break
            else:
                return
            yield end, jumps
            here, face, done, allowance = point, end_face, inches, speed.later

    def _gaits(
        self, here: complex, face: int, end: complex, allowance: Allowance, inches: float
    ) -> tuple[bool, bool]:
        """Returns whether a walk and whether a jump gets to `end` at the cost of its length."""
        leg = self.view.course.leg(here, end, face)
        walks = fits(inches, allowance.on_foot(leg.wet)) and self.view.course.is_easy(here, end, face)
        take_off = TakeOff(here, leg.level, leg.wet)
        return walks, fits(inches, allowance.jump) and take_off.clears(self.view, allowance.jump, end)

    def _stops(self, done: float, allowance: Allowance, least: float) -> Iterator[float]:
        """Yields the places to try for a turn's end, the furthest first and none before `least`."""
        furthest = done + allowance.reach
        if furthest >= least:
            yield furthest
        sooner = [done + allowance.jump, done + allowance.ground, *self._rims]
        yield from sorted((at for at in sooner if max(least, done + TAPE) <= at < furthest), reverse=True)

    @cached_property
    def _rims(self) -> list[float]:
        """These are the last places before each border and each base."""
        borders = self.view.course.mesh.crossings(self.start, self.foot) * self.length
        return [*(borders - BLUR / 100).tolist(), *self.view.crowd.touches(self.start, self.heading).tolist()]
