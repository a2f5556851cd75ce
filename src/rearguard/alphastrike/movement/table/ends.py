"""Where on an open table a unit may end its move.

`Survey` asks of many places at once what `readings` and `check` ask of one, on the same courses and by the
same duties.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property

import numpy as np

from rearguard.alphastrike.movement.planner import ROUNDING, UNSEEN, Allowance, Duty, Speed
from rearguard.alphastrike.movement.table.course import Course, Gait
from rearguard.alphastrike.movement.table.footholds import Footholds, get_clear, is_getting_clear, settle_all
from rearguard.alphastrike.movement.table.measuring import Line
from rearguard.alphastrike.movement.table.readings import barely_home, ends_at_edge
from rearguard.alphastrike.movement.table.rims import way_off_the_rim
from rearguard.alphastrike.movement.table.take_off import TakeOff
from rearguard.alphastrike.movement.table.trail import Trail, corners
from rearguard.alphastrike.movement.table.view import View
from rearguard.alphastrike.movement.table.ways import may_meet, meets
from rearguard.alphastrike.scenario import TAPE
from rearguard.geometry.mesh_arrays import Flags, Ints, Points
from rearguard.geometry.mesh_regions import Regions
from rearguard.geometry.places import Place
from rearguard.geometry.routes import SPACING, Field, Goal, Scope, gaps, nearest_foot

ILLEGAL, HARMFUL, SAFE = range(3)
TENTH = 0.1
# The grid is in tenths for a move that is not short, and coarser still for one that is very long.
_SHORT_MOVE = 13
_LONG_MOVE = 60

Duties = Callable[[frozenset[str]], Sequence[tuple[View, Duty]]]
"""It gives the duties of a move through these damaging kinds, each with the view that it is planned in."""


class _Walker:
    """How far a walk from `start` goes with some damaging kinds open."""

    def __init__(self, course: Course, start: complex, allowance: Allowance, slack: float) -> None:
        self.course, self.allowance, self.slack = course, allowance, slack
        self.foothold = get_clear(self.course, start)

    def is_joined(self, faces: Ints) -> Flags:
        """Returns whether each face can be walked to at all."""
        if not self.foothold:
            return np.zeros(len(faces), dtype=bool)
        return self.course.joined(self.foothold.face)[faces]

    def gets_clearer(self, start: complex, ends: Points) -> Flags:
        """Returns whether each end is on its way clear of what it overlaps, and one turn gets there."""
        found = np.zeros(len(ends), dtype=bool)
        if (foothold := self.foothold) and foothold.overlap > TAPE:
            for index in np.flatnonzero(np.abs(ends - foothold.point) < foothold.overlap + TAPE).tolist():
                if is_getting_clear(self.course, foothold, end := complex(ends[index])):
                    trail = Line(self.course.terrain, [start, end]).trail
                    found[index] = trail.excess(self.allowance) <= self.slack
        return found

    @cached_property
    def _fields(self) -> list[tuple[Gait, Field, float]]:
        assert self.foothold is not None
        point, face, lead = self.foothold
        getting_clear = Trail([*lead, self.course.leg(point, point, face)], self.course.terrain.climb_cost)
        fields = []
        for gait in self.course.gaits(self.allowance):
            spent = getting_clear.length if gait.name == "minimum" else getting_clear.cost
            inches = gait.inches(self.allowance) + self.slack - spent
            field = Field(self.course.nodes, gait.prices, [Goal.at(point)], Scope(inches + 2 * SPACING))
            fields.append((gait, field, inches))
        return fields

    def pays_for(self, ends: Footholds) -> Flags:
        """Returns whether one turn gets to each end."""
        assert self.foothold is not None
        paid, costs = np.zeros(len(ends.points), dtype=bool), {}
        away = np.abs(ends.points - self.foothold.point)
        for gait, field, inches in self._fields:
            weights = gait.prices.weights[ends.faces]
            near = np.isfinite(weights) & (away <= inches)
            tried = np.flatnonzero(near & (~paid | (gait.name == "swim")))
            cost = costs[gait.name] = np.full(len(paid), np.inf)
            left = inches - weights[tried] * ends.overlaps[tried]
            cost[tried] = field.costs_near(ends.points[tried], ends.faces[tried], left)
            if gait.name == "swim" and "ground" in costs:
                # Where the cheapest way is wholly in water, only its Move in water counts.
                paid &= cost > costs["ground"] + UNSEEN
            paid[tried] |= cost[tried] <= left
        return paid


class Survey:
    """Grades the ends of one unit's move. A move may be `slack` inches too dear, or overlap by as much."""

    def __init__(self, view: View, start: Place, speed: Speed, duties: Duties, slack: float) -> None:
        self.view, self.start, self.allowance, self.duties = view, complex(*start), speed.first, duties
        self.slack = slack + ROUNDING
        self._openings = [frozenset[str](), *view.openings(self.start, self.allowance.reach)]
        self._views = {frozenset[str](): view}
        self._walkers: dict[frozenset[str], _Walker] = {}

    @property
    def reach(self) -> float:
        """No legal end is further from the start than this."""
        reach = self.allowance.reach + self.slack
        leaves = self.view.must_withdraw and self.view.gap(self.start) < reach + TAPE
        # A slanting move that is drawn past the edge still ends on it.
        return reach + 2 * self.view.unit.base + 2 * TAPE if leaves else reach

    def grades(self, places: Points) -> Ints:
        view, home = self.view, np.zeros(len(places), dtype=bool)
        ends = ends_at_edge(view, self.start, places)
        if view.must_withdraw and not view.is_home(self.start):
            home = gaps(ends, view.home) <= TAPE
        grades = self._grades(ends, home)
        if len(short := np.flatnonzero(home & (grades == ILLEGAL))) and self.slack > TAPE:
            grades[short] = self._grades(barely_home(view, ends[short]), home[short])
        return grades

    def _grades(self, ends: Points, home: Flags) -> Ints:
        crowd, grades = self.view.crowd, np.full(len(ends), ILLEGAL, dtype=np.int64)
        possible = self.may_be_legal(ends) | home
        tried = np.flatnonzero(possible & ~home)
        point, base = crowd.overlaps(ends[tried], self.slack)
        possible[tried[point[base != crowd.index(self.view.unit.name)]]] = False
        for moves in (self._jumps, self._walks):
            tried = np.flatnonzero(possible & (grades == ILLEGAL))
            for kinds, reached in moves(ends[tried]):
                reached = tried[reached]
                legal = self._keeps_pace(kinds, ends[reached], home[reached])
                grades[reached[legal]] = HARMFUL if kinds else SAFE
        return grades

    def may_be_legal(self, ends: Points) -> Flags:
        """Rules out the ends that are plainly too far or too slow, whatever lies on the way."""
        possible: Flags = np.abs(ends - self.start) <= self.allowance.reach + self.slack
        duties = [one for kinds in self._openings for one in self.duties(kinds)]
        if duties:
            possible &= np.any([may_meet(view, duty, ends) for view, duty in duties], axis=0)
        return possible

    def beside_borders(self, step: float) -> Points:
        """Returns places where a strip of legal ends may be too thin for a coarse grid to find."""
        nodes = self.view.course.nodes
        places = (nodes.points + 1j * step * nodes.mesh.heading[nodes.edge])[nodes.packed.arrays.linked]
        beside: Points = places[self.may_be_legal(places)]
        return beside

    def _view(self, kinds: frozenset[str]) -> View:
        if kinds not in self._views:
            self._views[kinds] = self.view.opening(kinds)
        return self._views[kinds]

    def _settled(self, course: Course, ends: Points) -> Footholds:
        footholds = settle_all(course, ends)
        footholds.faces[footholds.overlaps > self.slack] = -1
        return footholds

    def _jumps(self, ends: Points) -> Iterator[tuple[frozenset[str], Ints]]:
        """Yields the ends that a jump gets to, with the damaging kinds that it lands in."""
        take_off, jump = TakeOff.of(self.view, self.start), self.allowance.jump
        left = np.flatnonzero(np.abs(ends - self.start) <= jump + self.slack)
        for kinds in self._openings if jump and not take_off.wet else ():
            if not len(left):
                break
            points, faces, overlaps = self._settled(self._view(kinds).course, ends[left])
            inches = take_off.spent + np.abs(points - take_off.point) + overlaps
            near = np.flatnonzero((faces >= 0) & (inches <= jump + self.slack))
            heights = self.view.terrain.heights(take_off.ceiling(jump))
            yield kinds, left[near[heights.in_sight(np.full(len(near), take_off.point), points[near])]]
            left = left[faces < 0]

    def _walks(self, ends: Points) -> Iterator[tuple[frozenset[str], Ints]]:
        """Yields the ends that a walk gets to, with the damaging kinds that it crosses."""
        left = np.flatnonzero(np.abs(ends - self.start) <= self.allowance.walk + self.slack)
        in_harm, off_the_rim = self.view.in_harm(self.start), way_off_the_rim(self.view, self.start)
        openings = self._openings[1:] if in_harm and not off_the_rim else self._openings
        for kinds in openings if self.allowance.walk else ():
            if not len(left):
                break
            course = off_the_rim if off_the_rim and not kinds else self._view(kinds).course
            if kinds not in self._walkers:
                self._walkers[kinds] = _Walker(course, self.start, self.allowance, self.slack)
            walker, footholds = self._walkers[kinds], self._settled(course, ends[left])
            joined = walker.is_joined(footholds.faces)
            paid = joined.copy()
            if joined.any():
                paid[joined] = walker.pays_for(footholds.only(joined))
            paid |= walker.gets_clearer(self.start, ends[left])
            if off_the_rim and not kinds:
                paid &= off_the_rim.is_out(ends[left], self.slack)
            yield kinds, left[paid]
            # An end that has a safe way, however long, is never read as reached through harm.
            left = left[~paid] if kinds or in_harm else left[~(joined | paid)]

    def _keeps_pace(self, kinds: frozenset[str], ends: Points, home: Flags) -> Flags:
        duties = self.duties(kinds) if len(ends) else ()
        met = home.copy() if duties else np.ones(len(ends), dtype=bool)
        for view, duty in duties:
            behind = np.flatnonzero(~met)
            if view.beneath != self.view.beneath:
                # It can change between decks and the ground beneath only away from every bridge.
                at_a_bridge = [self.view.has_two_storeys(end) for end in ends[behind].tolist()]
                behind = behind[~np.array(at_a_bridge, dtype=bool)]
            met[behind] = meets(view, duty, ends[behind], self.start)
        return met


def regions(surveys: Sequence[Survey], step: float) -> Regions:
    """Gives the points of a grid the best grade that any of the surveys gives them."""
    first = surveys[0]
    start, reach, table = first.start, first.reach, first.view.top.layout.table
    low = complex(max(start.real - reach, 0), max(start.imag - reach, 0))
    high = complex(min(start.real + reach, table.width), min(start.imag + reach, table.depth))
    if reach > _SHORT_MOVE:
        step = TENTH * 2 ** max(math.ceil(math.log2(reach / _LONG_MOVE)), 0)
    planned = [complex(*duty.planned) for _, duty in first.duties(frozenset())]

    def best(places: Points) -> Ints:
        grades: Ints = np.maximum.reduce([survey.grades(places) for survey in surveys])
        return grades

    return Regions(low, high, step, best, first.may_be_legal, np.append(first.beside_borders(step), planned))


def offers(view: View, regions: Regions, wanted: complex) -> Iterator[Place]:
    """Yields the legal points of a grid, the safe ones first and each kind nearest to `wanted` first."""
    for grade in (SAFE, HARMFUL):
        points = regions.points(grade)
        for point in points[np.argsort(np.abs(points - wanted), kind="stable")].tolist():
            if view.must_withdraw and view.is_home(point):
                yield corners([nearest_foot(point, view.home)])[0]
            yield point.real, point.imag
