"""Answers what withdrawal and checking ask of an open table."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache, partial
from itertools import chain, islice
from typing import cast

from rearguard.alphastrike.hits import Condition
from rearguard.alphastrike.movement.planner import Duty, Judge, Obstacle, Priced, Reading, Speed
from rearguard.alphastrike.movement.table import ends, readings
from rearguard.alphastrike.movement.table.blockers import closing_in
from rearguard.alphastrike.movement.table.course import Course, Harm
from rearguard.alphastrike.movement.table.journey import HOME, Journeys, Way
from rearguard.alphastrike.movement.table.measuring import Line
from rearguard.alphastrike.movement.table.straight import fewest_turns
from rearguard.alphastrike.movement.table.view import Tabletop, View
from rearguard.alphastrike.movement.table.walks import best_walk
from rearguard.alphastrike.movement.table.ways import best_way
from rearguard.alphastrike.movement.tape import length
from rearguard.alphastrike.movement.terrain import HAZARD
from rearguard.alphastrike.ruling import Beneath, LegalEnds, Move, OnDeck, Pace
from rearguard.alphastrike.scenario import TAPE, Scenario, Unit
from rearguard.geometry.mesh_regions import Regions
from rearguard.geometry.places import Place
from rearguard.geometry.routes import nearest_foot

_MOST_OFFERS = 60

_WayIn = Callable[[View, Place, Speed], Way | None]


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
        self.views = [view]
        if view.terrain.has_underpass:
            self.views.append(View(view.top, view.unit, view.now, view.opened, beneath=True))
        self._safe = self._journeys(best_way)
        self._in_the_way: dict[Place, list[Obstacle]] = {}

    def opening(self, kinds: frozenset[str]) -> "TablePlanner":
        return TablePlanner(self.views[0].opening(kinds))

    def _views_from(self, start: Place) -> list[View]:
        """A unit that is already at a bridge is either on it or beneath it. Any other may choose."""
        here = complex(*start)
        if len(self.views) == 1 or len({view.terrain.going_at(here).level for view in self.views}) == 1:
            return self.views
        unit = self.views[0].unit
        unmarked = not isinstance(start, Beneath | OnDeck)
        beneath = start == unit.at and unit.under_bridge if unmarked else isinstance(start, Beneath)
        return self.views[1:] if beneath else self.views[:1]

    def _safest_from(self, start: Place) -> list[View]:
        """Leaves out a view in which the unit cannot get clear of harm, if in the other it can."""
        views = self._views_from(start)
        return [view for view in views if not view.in_harm(complex(*start))] or views

    def _journeys(self, way_in: _WayIn) -> Journeys:
        def best(start: Place, speed: Speed) -> Way | None:
            ways = [
                _marked(view, way) for view in self._safest_from(start) if (way := way_in(view, start, speed))
            ]
            return min(ways, key=lambda way: (way.turns, way.cost), default=None)

        return Journeys(best if self.views[1:] else partial(way_in, self.views[0]))

    def starts_in_harm(self, start: Place) -> bool:
        return all(view.in_harm(complex(*start)) for view in self._views_from(start))

    def route(self, start: Place, speed: Speed) -> tuple[Move, ...] | None:
        return self._safe.moves(start, speed)

    def last_resort(self, start: Place, speed: Speed) -> tuple[Move, ...] | None:
        hazards = self.views[-1].terrain.hazards | self.views[0].terrain.hazards
        if not hazards:
            return None
        if not speed.later.jump:
            risked = self._journeys(partial(_through_harm, "risked")).moves(start, speed)
            return risked or self._journeys(partial(_through_harm, "suffered")).moves(start, speed)
        for worst in sorted(set(hazards.values()) - {HAZARD["drowning"]}):
            kinds = frozenset(kind for kind, hazard in hazards.items() if hazard <= worst)
            if moves := self.opening(kinds).route(start, speed):
                return moves
        return None

    def blockers(self, start: Place) -> Sequence[Obstacle]:
        view, here = self._views_from(start)[-1], complex(*start)
        speed = Speed.of(view.unit, view.now, "ground")
        friends = best_walk(view, start, speed, view.course_from(here).harm)[1]
        return closing_in(view.course_with("avoided", friends), here)

    def detour(self, start: Place, speed: Speed) -> tuple[Sequence[Obstacle], tuple[Move, ...]]:
        here = complex(*start)
        foot = nearest_foot(here, self.views[0].home)
        if start not in self._in_the_way:
            self._in_the_way[start] = min(
                (_between(view.course, here, foot) for view in self._views_from(start)), key=len
            )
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

    def way_to(self, start: Place, end: Place, mode: Pace) -> tuple[Place, ...] | None:
        paths = (readings.safe_path(view, start, end) for view in self._views_from(start))
        return (start, end) if mode == "jump" else min(filter(None, paths), key=length, default=None)

    def straight(self, path: Sequence[Place]) -> tuple[Place, ...]:
        return tuple(path)

    def price(self, path: Sequence[Place], mode: Pace, jump: float = 0) -> Priced:
        views, points = self._views_from(path[0]), [complex(*place) for place in path]
        if len(path) == 1:
            return Priced(0, True, (), {}, views[0].terrain.going_at(points[0]).wet)
        prices = (
            next(readings.jumps(view, path, jump))[1] if mode == "jump" else readings.as_given(view, points)
            for view in views
        )
        return min(prices, key=lambda priced: (len(priced.obstacles), priced.cost))

    def readings(self, path: Sequence[Place], mode: Pace, speed: Speed) -> Iterator[Reading]:
        views = self._views_from(path[0])
        if isinstance(path[-1], Beneath | OnDeck):
            views = [view for view in views if view in self._views_from(path[-1])] or views
        each = [_readings(view, path, mode, speed) for view in views]
        if len(each) == 1:
            return each[0]
        return iter(sorted(chain(*each), key=lambda reading: (bool(reading[1].exposure), reading[1].cost)))

    def legal_ends(self, start: Place, speed: Speed, judge: Judge) -> LegalEnds:
        name = self.views[0].unit.name
        if not speed.first.reach:
            return LegalEnds(name, speed.pace)
        regions = self._regions(start, speed, judge, TAPE, ends.TENTH / 2)
        outlines, harmful = regions.outlines(ends.SAFE, ends.HARMFUL), regions.outlines(ends.HARMFUL)
        return LegalEnds(name, speed.pace, outlines=outlines, harmful_outlines=harmful)

    def offers(self, start: Place, speed: Speed, judge: Judge, wanted: Place) -> Iterable[Place]:
        """The quarter inch is for a player's tape, so a move that the referee offers does without it."""
        if not speed.first.reach:
            return ()
        regions = self._regions(start, speed, judge, 0, ends.TENTH)
        return islice(ends.offers(self.views[0], regions, complex(*wanted)), _MOST_OFFERS)

    def _regions(self, start: Place, speed: Speed, judge: Judge, slack: float, step: float) -> Regions:
        @cache
        def duties(kinds: frozenset[str]) -> list[tuple[View, Duty]]:
            found = judge.duties(dict.fromkeys(sorted(kinds), 0))
            return [(view, duty) for duty in found for view in cast(TablePlanner, duty.planner).views]

        surveys = [ends.Survey(view, start, speed, duties, slack) for view in self._views_from(start)]
        return ends.regions(surveys, step)


def _marked(view: View, way: Way) -> Way:
    return way._replace(
        first_moves=lambda: (replace(one, path=view.marked(one.path)) for one in way.first_moves())
    )


def _through_harm(harm: Harm, view: View, start: Place, speed: Speed) -> Way | None:
    return HOME if view.is_home(complex(*start)) else best_walk(view, start, speed, harm)[0]


def _between(course: Course, start: complex, end: complex) -> list[Obstacle]:
    """Returns what blocks the straight line or, if nothing does, what slows it."""
    point, face = course.stand(start)
    if face >= 0 and course.is_easy(point, end, face):
        return []
    line = Line(course.terrain, [start, end])
    return line.hindrances(course) or line.delays()


def _readings(view: View, path: Sequence[Place], mode: Pace, speed: Speed) -> Iterator[Reading]:
    jumps = mode == "jump"
    found = readings.jumps(view, path, speed.later.jump) if jumps else readings.walks(view, path, speed.first)
    return ((view.marked(way), priced) for way, priced in found)
