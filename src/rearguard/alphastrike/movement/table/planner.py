"""Answers what withdrawal and checking ask of an open table."""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import islice
from typing import cast

from rearguard.alphastrike.hits import Condition
from rearguard.alphastrike.movement.planner import Duty, Judge, Obstacle, Priced, Reading, Speed
from rearguard.alphastrike.movement.table import ends, readings
from rearguard.alphastrike.movement.table.blockers import closing_in
from rearguard.alphastrike.movement.table.course import Harm
from rearguard.alphastrike.movement.table.journey import HOME, Way, journey
from rearguard.alphastrike.movement.table.jumps import fewest_turns
from rearguard.alphastrike.movement.table.measuring import Line
from rearguard.alphastrike.movement.table.view import Tabletop, View
from rearguard.alphastrike.movement.table.walks import best_walk
from rearguard.alphastrike.movement.table.ways import best_way
from rearguard.alphastrike.movement.terrain import HAZARD
from rearguard.alphastrike.ruling import LegalEnds, Move, Pace
from rearguard.alphastrike.scenario import TAPE, Scenario, Unit
from rearguard.geometry.mesh_regions import Regions
from rearguard.geometry.places import Place
from rearguard.geometry.routes import nearest_foot

_TENTH = 0.1
_MOST_OFFERS = 60


class TableGround:
    """A table with its units on it."""

    def __init__(self, scenario: Scenario, standing: Sequence[Unit]) -> None:
        self._top = Tabletop(scenario, standing)

    def planner(self, unit: Unit, now: Condition) -> "TablePlanner":
        return TablePlanner(View(self._top, unit, now))


class TablePlanner:
    """It is the `Planner` of one unit on an open table."""

    slack = TAPE

    def __init__(self, view: View) -> None:
        self.view = view
        self._routes: dict[tuple[Place, Speed], tuple[Move, ...] | None] = {}
        self._in_the_way: dict[Place, list[Obstacle]] = {}

    def opening(self, kinds: frozenset[str]) -> "TablePlanner":
        return TablePlanner(self.view.opening(kinds))

    def starts_in_harm(self, start: Place) -> bool:
        return self.view.in_harm(complex(*start))

    def route(self, start: Place, speed: Speed) -> tuple[Move, ...] | None:
        if (start, speed) not in self._routes:
            self._routes[start, speed] = (
                journey(start, speed, partial(best_way, self.view)) if self.view.home else None
            )
        return self._routes[start, speed]

    def last_resort(self, start: Place, speed: Speed) -> tuple[Move, ...] | None:
        hazards = self.view.terrain.hazards
        if not hazards:
            return None
        if not speed.later.jump:
            risked = journey(start, speed, partial(self._through_harm, "risked"))
            return risked or journey(start, speed, partial(self._through_harm, "suffered"))
        for worst in sorted(set(hazards.values()) - {HAZARD["drowning"]}):
            kinds = frozenset(kind for kind, hazard in hazards.items() if hazard <= worst)
            if moves := self.opening(kinds).route(start, speed):
                return moves
        return None

    def _through_harm(self, harm: Harm, start: Place, speed: Speed) -> Way | None:
        return HOME if self.view.is_home(complex(*start)) else best_walk(self.view, start, speed, harm)[0]

    def blockers(self, start: Place) -> Sequence[Obstacle]:
        view, here = self.view, complex(*start)
        speed = Speed.of(view.unit, view.now, "ground")
        friends = best_walk(view, start, speed, view.course_from(here).harm)[1]
        return closing_in(view.course_with("avoided", friends), here)

    def detour(self, start: Place, speed: Speed) -> tuple[Sequence[Obstacle], tuple[Move, ...]]:
        here = complex(*start)
        foot = nearest_foot(here, self.view.home)
        if start not in self._in_the_way:
            self._in_the_way[start] = self._between(here, foot)
        if not self._in_the_way[start]:
            return (), ()
        moves: list[Move] = []
        turns = fewest_turns(abs(foot - here), speed)
        for turn in range(1, turns + 1):
            inches = abs(foot - here) if turn == turns else (speed.later if moves else speed.first).reach
            end = here + (foot - here) * inches / abs(foot - here)
            moves.append(Move(speed.on_foot, inches, ((here.real, here.imag), (end.real, end.imag))))
            here = end
        return self._in_the_way[start], tuple(moves)

    def _between(self, start: complex, end: complex) -> list[Obstacle]:
        """Returns what blocks the straight line or, if nothing does, what slows it."""
        course = self.view.course
        point, face = course.stand(start)
        if face >= 0 and course.is_easy(point, end, face):
            return []
        line = Line(course.terrain, [start, end])
        return line.hindrances(course) or line.delays()

    def way_to(self, start: Place, end: Place, mode: Pace) -> tuple[Place, ...] | None:
        return (start, end) if mode == "jump" else readings.safe_path(self.view, start, end)

    def straight(self, path: Sequence[Place]) -> tuple[Place, ...]:
        return tuple(path)

    def price(self, path: Sequence[Place], mode: Pace, jump: float = 0) -> Priced:
        if len(path) == 1:
            return Priced(0, True, (), {})
        if mode == "jump":
            return next(readings.jumps(self.view, path, jump))[1]
        return readings.as_given(self.view, [complex(*place) for place in path])

    def readings(self, path: Sequence[Place], mode: Pace, speed: Speed) -> Iterator[Reading]:
        if mode == "jump":
            return readings.jumps(self.view, path, speed.later.jump)
        return readings.walks(self.view, path, speed.first)

    def legal_ends(self, start: Place, speed: Speed, judge: Judge) -> LegalEnds:
        name = self.view.unit.name
        if not speed.first.reach:
            return LegalEnds(name, speed.pace)
        regions = self._survey(start, speed, judge, TAPE, _TENTH / 2)
        outlines, harmful = regions.outlines(ends.SAFE, ends.HARMFUL), regions.outlines(ends.HARMFUL)
        return LegalEnds(name, speed.pace, outlines=outlines, harmful_outlines=harmful)

    def offers(self, start: Place, speed: Speed, judge: Judge, wanted: Place) -> Iterable[Place]:
        """The quarter inch is for a player's tape, so a move that the referee offers does without it."""
        if not speed.first.reach:
            return ()
        regions = self._survey(start, speed, judge, 0, _TENTH)
        return islice(ends.offers(self.view, regions, complex(*wanted)), _MOST_OFFERS)

    def _survey(self, start: Place, speed: Speed, judge: Judge, slack: float, step: float) -> Regions:
        def duties(kinds: frozenset[str]) -> list[tuple[View, Duty]]:
            found = judge.duties(dict.fromkeys(sorted(kinds), 0))
            return [(cast(TablePlanner, duty.planner).view, duty) for duty in found]

        planned = [complex(*duty.planned) for _, duty in duties(frozenset())]
        return ends.Survey(self.view, start, speed, duties, slack).regions(step, planned)
