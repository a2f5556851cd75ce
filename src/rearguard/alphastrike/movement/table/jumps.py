"""The way home at jump pace over an open table, where each turn is a jump or a walk."""

import cmath
from collections.abc import Iterator
from itertools import count, islice

import numpy as np

from rearguard.alphastrike.movement.planner import Allowance, Speed
from rearguard.alphastrike.movement.table.footholds import Foothold, get_clear
from rearguard.alphastrike.movement.table.journey import Way, printed_moves
from rearguard.alphastrike.movement.table.landings import Landings, landings_of
from rearguard.alphastrike.movement.table.straight import StraightLine, fewest_turns
from rearguard.alphastrike.movement.table.take_off import TakeOff
from rearguard.alphastrike.movement.table.trail import Trail, corners
from rearguard.alphastrike.movement.table.view import View
from rearguard.alphastrike.movement.table.walks import PRINTED, Walk
from rearguard.alphastrike.movement.table.waves import JUMPED, Hops, Starts, Wave
from rearguard.alphastrike.ruling import Move, Pace
from rearguard.geometry.places import Place
from rearguard.geometry.routes import Stretch

# A turn that is stretched past its landing is a guess, so only this many points near each guess are tried.
_GUESSES = 2


def landings_for(view: View, speed: Speed) -> Landings:
    return landings_of(view.course, speed.later, view.crowd)


class Jumper:
    """A unit at `start` that may jump. One that stands in harm is offered only jumps out of it."""

    def __init__(self, view: View, start: Place, speed: Speed) -> None:
        self.view, self.course, self.start, self.speed = view, view.course, start, speed
        self.here = complex(*start)
        self.take_off = TakeOff.of(view, self.here)
        self.foothold = None if view.in_harm(self.here) else get_clear(self.course, self.here)
        self.fewest = int(fewest_turns(view.gap(self.here), speed))

    def best_way(self, most: float) -> Way | None:
        """Returns the best way that takes at most `most` turns."""
        if way := self._straight_home():
            return way
        landings, own = landings_for(self.view, self.speed), self.view.crowd.index(self.view.unit.name)
        for turns in count(self.fewest):
            if turns > most or (waves := landings.waves(turns - 1, own)) is None:
                break
            if ways := [way for wave in waves for way in self._ways_to(wave, turns)]:
                return min(ways, key=lambda way: way.cost)
        return None

    def _straight_home(self) -> Way | None:
        """The fewest turns in a straight line cannot be bettered, if they cost no more than their length."""
        if not self.foothold or self.foothold.lead:
            return None
        start, face, _ = self.foothold
        line = StraightLine(self.view, start, self.speed)
        if not (turns := line.turns(face)):
            return None
        end, jumps = turns[0]
        trail = None if jumps else Trail([self.course.leg(start, end, face)], 0)
        return Way(line.fewest, line.length, lambda: self._moves(trail, end, None, line.fewest))

    def _ways_to(self, wave: Wave, turns: int) -> Iterator[Way]:
        take_off, foothold, first = self.take_off, self.foothold, self.speed.first
        wave = wave.walked_from(foothold.point) if foothold else wave
        if foothold and not foothold.lead:
            yield from self._way(wave, wave.hops(self._standing(foothold), first), turns, 0)
            return
        # A base that overlaps something has one place to jump from, and another to walk from.
        no_face, level = np.array([[-1], [take_off.level]], dtype=np.int64)
        in_the_air = Starts(np.array([take_off.point]), no_face, level, np.array([take_off.wet]))
        jump = Allowance(0, max(first.jump - take_off.spent, 0))
        yield from self._way(wave, wave.hops(in_the_air, jump), turns, take_off.spent)
        if foothold and (lead := self._trail(foothold, []).cost) < first.ground:
            walk = Allowance(first.ground - lead, 0)
            yield from self._way(wave, wave.hops(self._standing(foothold), walk), turns, lead)

    def _standing(self, foothold: Foothold) -> Starts:
        return Starts.standing(self.course, np.array([foothold.point]), np.array([foothold.face], np.int64))

    def _trail(self, foothold: Foothold, stretches: list[Stretch]) -> Trail:
        return Trail([*foothold.lead, *self.course.legs(stretches)], self.course.terrain.climb_cost)

    def _way(self, wave: Wave, hop: Hops, turns: int, spent: float) -> Iterator[Way]:
        if not hop.found[0]:
            return
        landing = int(hop.landings[0])
        end, onward = complex(wave.stops.points[landing]), complex(wave.stops.onward[landing])
        trail, cost = None, spent + float(hop.costs[0])
        if self.foothold and hop.gaits[0] != JUMPED:
            trail = self._trail(self.foothold, wave.stretches(self.foothold.point, self.foothold.face, hop))
            cost = trail.cost + float(wave.stops.costs[landing])
        yield Way(turns, cost, lambda: self._moves(trail, end, onward, turns))

    def _moves(
        self, trail: Trail | None, landing: complex, onward: complex | None, turns: int
    ) -> Iterator[Move]:
        """Yields walks along `trail`, or else jumps. Those that go on past the landing come first."""
        if turns == 1:
            yield self._walk.move(trail) if trail else self._jump(landing)
            return
        if trail:
            last, unspent = trail.legs[-1], self.speed.first.on_foot(trail.wet) - trail.cost
            bend, inches = last.start, trail.lengths[-1] + unspent / last.rate
        else:
            bend, inches = self.take_off.point, self.speed.first.jump - self.take_off.spent
        for toward in (onward, landing) if onward is not None and inches > abs(landing - bend) else ():
            aim, face = self.course.stand(bend + cmath.rect(inches, cmath.phase(toward - bend)))
            if face >= 0 and (not trail or self.course.mesh.walls.sees(bend, aim)):
                yield from islice(self._moves_near(trail, aim), _GUESSES)
        yield from self._moves_near(trail, landing)

    @property
    def _walk(self) -> Walk:
        assert self.foothold is not None
        return Walk(self.view, self.course, self.start, self.foothold, self.speed)

    def _moves_near(self, trail: Trail | None, aim: complex) -> Iterator[Move]:
        if trail:
            stretched = trail.ending(trail.end.leg, aim)
            return self._walk.moves_near(stretched, stretched.end)
        return printed_moves(
            self.course.mesh, self.take_off.point, aim, 2 * aim - self.take_off.point, self._attempt
        )

    def _attempt(self, end: complex, excess: float) -> Move | None:
        take_off, jump = self.take_off, self.speed.first.jump
        if (
            take_off.spent + abs(end - take_off.point) - jump > excess
            or self.view.under(end)
            or end == self.here
        ):
            return None
        point, face = self.course.stand(end)
        lands = face >= 0 and abs(point - end) <= PRINTED and take_off.clears(self.view, jump, point)
        return self._jump(end) if lands else None

    def _jump(self, end: complex) -> Move:
        """It walks instead where that costs no more."""
        foothold, inches = self.foothold, self.take_off.spent + abs(end - self.take_off.point)
        mode: Pace = "jump"
        if foothold and not foothold.lead and min(inches, self.speed.first.jump) <= self.speed.first.ground:
            mode = "ground" if self.course.is_easy(foothold.point, end, foothold.face) else "jump"
        return Move(mode, round(inches, 4), (self.start, *corners([end])))
