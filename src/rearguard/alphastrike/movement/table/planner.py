"""Answers what withdrawal and checking ask of an open table."""

from collections.abc import Callable, Sequence
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import shapely

from rearguard.alphastrike.hits import Condition
from rearguard.alphastrike.movement.planner import MINIMUM_MOVE, Allowance, Obstacle, Priced, Speed
from rearguard.alphastrike.movement.table import measuring
from rearguard.alphastrike.movement.table.blockers import fence
from rearguard.alphastrike.movement.table.course import PROBES, SIDES, Base, Course, Harm, Leg, course_of
from rearguard.alphastrike.movement.table.jump_turn import Hops
from rearguard.alphastrike.movement.table.jumps import with_jumps
from rearguard.alphastrike.movement.table.paths import cheapest_to, cost_of, follow, get_clear
from rearguard.alphastrike.movement.table.terrain import Terrain
from rearguard.alphastrike.movement.table.turns import Crowd, as_path, into_turns
from rearguard.alphastrike.movement.tape import length
from rearguard.alphastrike.movement.terrain import HAZARD, Mover
from rearguard.alphastrike.ruling import LegalEnds, Move, Pace
from rearguard.alphastrike.scenario import TOUCHING, Place, Scenario, Unit
from rearguard.geometry.layout import layout_of
from rearguard.geometry.routes import Field, Goal, nearest_feet
from rearguard.geometry.shapes import SEAM

_EXACT = 1e-6
_MOST_FRIENDS_AVOIDED = 30


class _Straight(NamedTuple):
    """The straight way to the nearest home edge."""

    legs: list[Leg]
    obstacles: list[Obstacle]
    """What blocks it; or, if nothing does, what slows it."""
    clear: bool
    """Whether it can be walked."""


class TableGround:
    """A table with its units on it."""

    def __init__(self, scenario: Scenario, standing: Sequence[Unit]) -> None:
        assert scenario.table is not None
        self.scenario, self.table = scenario, scenario.table
        self._placed = [(unit.side, Base(unit.name, *unit.at, unit.base / 2)) for unit in standing if unit.at]
        self._bases = [base for _, base in self._placed]
        self._index = {base.name: index for index, base in enumerate(self._bases)}
        self._places = np.array([complex(base.x, base.y) for base in self._bases], dtype=np.complex128)
        self._radii = np.array([base.radius for base in self._bases])
        self._courses: dict[tuple[object, ...], Course] = {}

    def planner(self, unit: Unit, now: Condition) -> "TablePlanner":
        return TablePlanner(self, unit, now, frozenset())

    def course(
        self, unit: Unit, mover: Mover, opened: frozenset[str], harm: Harm, friends: tuple[Base, ...] = ()
    ) -> Course:
        key = unit.side, unit.base, mover, opened, harm, friends
        if key not in self._courses:
            terrain = Terrain.of(layout_of(self.table), mover, self.scenario.terrain_rules, opened)
            enemies = [] if mover.flies else [base for side, base in self._placed if side != unit.side]
            self._courses[key] = course_of(terrain, unit.base / 2, (*enemies, *friends), harm)
        return self._courses[key]

    def crowd(self, unit: Unit) -> Crowd:
        reach = self._radii + unit.base / 2
        if unit.name in self._index:
            reach[self._index[unit.name]] = 0
        return Crowd(self._bases, self._places, reach)


class TablePlanner:
    """A `Planner` for one unit."""

    slack = measuring.SLACK

    def __init__(self, ground: TableGround, unit: Unit, now: Condition, opened: frozenset[str]) -> None:
        self.ground, self.unit, self.now, self.opened = ground, unit, now, opened
        self.mover = Mover.of(unit, now)
        self.course = ground.course(unit, self.mover, opened, "avoided")
        self.terrain = self.course.terrain
        self._straights: dict[Place, _Straight] = {}
        self._legs: dict[tuple[Place, Field], list[Leg] | None] = {}

    @cached_property
    def home(self) -> tuple[Goal, ...]:
        """The lines on which its centre lies when its base touches a home edge."""
        inset, table = max(self.unit.base / 2, 2 * SEAM), self.ground.table
        lines = (
            Goal(None, table.depth - inset),
            Goal(table.width - inset, None),
            Goal(None, inset),
            Goal(inset, None),
        )
        edges = self.ground.scenario.home(self.unit)
        return tuple(line for line, side in zip(lines, SIDES, strict=True) if side in edges)

    @cached_property
    def crowd(self) -> Crowd:
        return self.ground.crowd(self.unit)

    def is_home(self, at: Place) -> bool:
        return self.ground.scenario.at_home(self.unit, at)

    def opening(self, kinds: frozenset[str]) -> "TablePlanner":
        return TablePlanner(self.ground, self.unit, self.now, self.opened | kinds)

    def starts_in_harm(self, start: Place) -> bool:
        """By its centre. A base that only overlaps the rim gets clear as it would of any other."""
        if not self._hazards:
            return False
        faces = self.terrain.layout.mesh.locate(complex(*start) + PROBES)
        return all(self.terrain.spots[face].hazard for face in faces if face >= 0)

    @cached_property
    def _hazards(self) -> dict[str, int]:
        return {spot.damaging: spot.hazard for spot in self.terrain.spots if spot.damaging}

    def route(self, start: Place, speed: Speed) -> tuple[Move, ...] | None:
        if self.is_home(start):
            return ()
        walk = self._walk(start, speed, self._harm(start))
        if not walk and any(
            over.hazard for over in measuring.struck(self.course, [complex(*start)], TOUCHING)
        ):
            walk = self._walk(start, speed, "left")
        if not (speed.later.jump and self.home):
            return walk
        hops = Hops(self.course, self.home, self.crowd)
        # A jump is the least damaging way out of harm, even where walking is quicker.
        if self.starts_in_harm(start) and (leap := with_jumps(hops, start, speed, None)):
            out = 1 + (not any(speed.first))
            return (
                *leap[:out],
                *min(leap[out:], self.route(leap[out - 1].end, speed.next_turn) or leap[out:], key=len),
            )
        return with_jumps(hops, start, speed, walk)

    def last_resort(self, start: Place, speed: Speed) -> tuple[Move, ...] | None:
        if not self._hazards:
            return None
        if not speed.later.jump:
            return self._walk(start, speed, "risked") or self._walk(start, speed, "suffered")
        for worst in sorted(set(self._hazards.values()) - {HAZARD["drowning"]}):
            kinds = frozenset(kind for kind, hazard in self._hazards.items() if hazard <= worst)
            if moves := self.opening(kinds).route(start, speed):
                return moves
        return None

    def _walk(self, start: Place, speed: Speed, harm: Harm) -> tuple[Move, ...] | None:
        return self._around_friends(start, speed, harm)[0] if speed.later.ground and self.home else None

    def _around_friends(
        self, start: Place, speed: Speed, harm: Harm
    ) -> tuple[tuple[Move, ...] | None, tuple[Base, ...]]:
        """It walks around a friend that it is too slow to pass over, where that takes fewer turns."""
        friends: tuple[Base, ...] = ()
        ways = []
        while legs := self._cheapest(start, speed.later.ground, harm, friends):
            moves, friend = into_turns(legs, speed, self.crowd, self.is_home)
            ways += [moves] if moves else []
            if not friend or friend in friends or len(friends) > _MOST_FRIENDS_AVOIDED:
                break
            friends += (friend,)
        return min(ways, key=len, default=None), friends

    def _cheapest(
        self, start: Place, allowance: float, harm: Harm, friends: tuple[Base, ...]
    ) -> list[Leg] | None:
        straight, _, clear = self._straight_home(start)
        clear = clear and not friends
        if clear and all(leg.is_easy for leg in straight):
            return straight
        course = self.ground.course(self.unit, self.mover, self.opened, harm, friends)
        field = course.field(self.home, allowance)
        if (start, field) not in self._legs:
            legs = follow(course, field, complex(*start))
            # The search only comes near a straight line, and a hair's breadth can cost a turn.
            if legs and clear and abs(cost_of(straight) - cost_of(legs)) < 0.002:
                legs = straight
            self._legs[start, field] = legs
        return self._legs[start, field]

    def course_from(self, start: Place) -> Course:
        return self.ground.course(self.unit, self.mover, self.opened, self._harm(start))

    def _harm(self, start: Place) -> Harm:
        return "left" if self.starts_in_harm(start) else "avoided"

    def _straight_home(self, start: Place) -> _Straight:
        if start not in self._straights:
            path = [complex(*start), complex(nearest_feet(np.array([complex(*start)]), self.home)[0])]
            measured = measuring.measure(self.terrain, path)
            near = self.course.overlaps(shapely.LineString([(at.real, at.imag) for at in path]))
            least = _EXACT if self.unit.base else -1
            struck = [self.course.barriers[index] for index, depth in near.items() if depth > least]
            obstacles = [barrier.obstacle for barrier in struck if barrier.kind or barrier.obstacle.unit]
            obstacles += measuring.cliffs(self.terrain, measured)
            legs, clear = [leg for leg, _ in measured], not (struck or obstacles)
            self._straights[start] = _Straight(legs, obstacles or self._slow_ground(measured), clear)
        return self._straights[start]

    def blockers(self, start: Place) -> Sequence[Obstacle]:
        friends = self._around_friends(start, Speed.of(self.unit, self.now, "ground"), self._harm(start))[1]
        course = self.ground.course(self.unit, self.mover, self.opened, "avoided", friends)
        faces = [face for _, face in get_clear(course, complex(*start))[0]]
        return fence(course, complex(*start), faces, self.home)

    def detour(self, start: Place, speed: Speed) -> tuple[Sequence[Obstacle], tuple[Move, ...]]:
        straight, obstacles, _ = self._straight_home(start)
        if not (straight and obstacles):
            return (), ()
        line = Leg(straight[0].start, straight[-1].end, 1)
        fastest = Speed(speed.pace, Allowance(speed.first.reach, 0), Allowance(speed.later.reach, 0))
        return obstacles, into_turns([line], fastest, None, self.is_home).moves or ()

    def _slow_ground(self, measured: Sequence[tuple[Leg, int]]) -> list[Obstacle]:
        covers = self.terrain.layout.covers
        slow = [
            self.terrain.name(face, area.kind)
            for leg, face in measured
            for area in covers[face]
            if leg.rate > 1 and area.kind != "clear"
        ]
        return [
            Obstacle(what) for what in slow + ["a change of level"] * any(leg.climb for leg, _ in measured)
        ]

    def straight(self, path: Sequence[Place]) -> tuple[Place, ...]:
        """A withdrawing unit is removed as it touches its edge, so a path drawn past that ends there."""
        scenario = self.ground.scenario
        if scenario.must_withdraw(self.unit, self.now) and not scenario.at_home(self.unit, path[0]):
            for index, (a, b) in enumerate(pairwise(path), 1):
                before, after = scenario.home_gaps(self.unit, a), scenario.home_gaps(self.unit, b)
                shares = [
                    before[edge] / (before[edge] - gap)
                    for edge, gap in after.items()
                    if gap < 0 <= before[edge]
                ]
                if shares:
                    end = complex(*a) + (complex(*b) - complex(*a)) * min(shares)
                    return (*path[:index], *as_path([end]))
        return tuple(path)

    def way_to(self, start: Place, end: Place, mode: Pace) -> tuple[Place, ...] | None:
        end = self.straight((start, end))[-1]
        if mode == "jump":
            return start, end
        here, there = complex(*start), complex(*end)
        measured = measuring.measure(self.terrain, [here, there])
        open_ground = all(leg.is_easy for leg, _ in measured)
        if open_ground and not measuring.struck(self.course, [here, there], _EXACT):
            return start, end
        legs = cheapest_to(self.course_from(start), here, there)
        return (start, *as_path([here, *(leg.end for leg in legs), there])[1:-1], end) if legs else None

    def price(self, path: Sequence[Place], mode: Pace, jump: float = 0) -> Priced:
        points = [complex(*place) for place in path]
        if len(points) == 1:
            return Priced(0, True, (), {})
        if mode == "jump":
            measured, cost = [], length(path)
            obstacles = [*measuring.too_high(self.terrain, points[0], points[-1], jump)]
        else:
            measured = measuring.measure(self.terrain, points)
            cost = cost_of([leg for leg, _ in measured])
            obstacles = [*measuring.cliffs(self.terrain, measured)]
        exposure = measuring.exposure(self.terrain, measured)
        for barrier in measuring.struck(self.course, points[-1:] if mode == "jump" else points, self.slack):
            if barrier.hazard and barrier.kind:
                exposure.setdefault(barrier.kind, 0)
            else:
                obstacles.append(barrier.obstacle)
        if not self.ground.scenario.leaves(self.unit, self.now, path[-1]):
            names = (self.crowd.bases[index].name for index in self.crowd.under(points[-1], self.slack))
            obstacles += [Obstacle(name, name) for name in names]
        minimum = length(path) <= MINIMUM_MOVE + self.slack
        return Priced(round(cost, 5), minimum, tuple(dict.fromkeys(obstacles)), dict(exposure))

    def legal_ends(self, start: Place, speed: Speed, legal: Callable[[Place], bool]) -> LegalEnds:
        from rearguard.alphastrike.movement.table.ends import outlines

        return LegalEnds(self.unit.name, speed.pace, outlines=outlines(self, start, speed))
