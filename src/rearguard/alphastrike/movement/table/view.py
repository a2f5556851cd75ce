"""An open table as one unit sees it, with the others standing still."""

from collections.abc import Sequence
from functools import cached_property

import shapely

from rearguard.alphastrike.hits import Condition
from rearguard.alphastrike.movement.table.course import Course, Harm, course_of
from rearguard.alphastrike.movement.table.crowd import Base, Crowd, crowd_of
from rearguard.alphastrike.movement.table.footholds import get_clear, settle
from rearguard.alphastrike.movement.table.terrain import terrain_of
from rearguard.alphastrike.movement.terrain import Mover
from rearguard.alphastrike.ruling import Beneath, OnDeck
from rearguard.alphastrike.scenario import TAPE, Scenario, Unit
from rearguard.geometry.layout import layout_of
from rearguard.geometry.mesh_arrays import BLUR
from rearguard.geometry.places import Place
from rearguard.geometry.routes import gaps, nearest_foot


class Tabletop:
    """A table with its units on it. Units that move alike share what is worked out for them."""

    def __init__(self, scenario: Scenario, standing: Sequence[Unit]) -> None:
        assert scenario.table is not None
        self.scenario, self.layout = scenario, layout_of(scenario.table)
        placed = [unit for unit in standing if unit.at]
        self._sides = [unit.side for unit in placed]
        self._bases = tuple([Base(unit.name, complex(*unit.at), unit.base / 2) for unit in placed if unit.at])
        self._courses: dict[tuple[object, ...], Course] = {}
        self._crowds: dict[float, Crowd] = {}

    def course(self, view: "View", harm: Harm, friends: tuple[Base, ...]) -> Course:
        unit, mover = view.unit, view.mover
        key = unit.side, unit.base, mover, view.opened, view.beneath, harm, friends
        if key not in self._courses:
            terrain = terrain_of(self.layout, mover, self.scenario, view.opened, view.beneath)
            placed = zip(self._bases, self._sides, strict=True)
            enemies = [] if mover.flies else [base for base, side in placed if side != unit.side]
            edges = self.scenario.home(unit)
            self._courses[key] = course_of(terrain, unit.base / 2, (*enemies, *friends), harm, edges)
        return self._courses[key]

    def crowd(self, radius: float) -> Crowd:
        if radius not in self._crowds:
            self._crowds[radius] = crowd_of(self._bases, radius)
        return self._crowds[radius]


class View:
    """The damaging kinds in `opened` are taken as ordinary ground.

    Where there is room to pass under a deck, one view has the unit on top and another has it `beneath`.
    """

    def __init__(
        self,
        top: Tabletop,
        unit: Unit,
        now: Condition,
        opened: frozenset[str] = frozenset(),
        beneath: bool = False,
    ) -> None:
        self.top, self.unit, self.now, self.opened, self.beneath = top, unit, now, opened, beneath
        self.mover = Mover.of(unit, now)
        self.course = top.course(self, "avoided", ())
        self.terrain, self.home, self.crowd = self.course.terrain, self.course.home, top.crowd(unit.base / 2)

    def opening(self, kinds: frozenset[str]) -> "View":
        return View(self.top, self.unit, self.now, self.opened | kinds, self.beneath)

    def course_with(self, harm: Harm, friends: tuple[Base, ...] = ()) -> Course:
        """Returns its course, on which it walks around `friends` as if they were enemies."""
        return self.course if harm == "avoided" and not friends else self.top.course(self, harm, friends)

    def has_two_storeys(self, at: complex) -> bool:
        return self.terrain.has_underpass and self.terrain.going_at(at).two_storeys

    def marked(self, path: tuple[Place, ...]) -> tuple[Place, ...]:
        """Returns the path with its end marked as on a deck or beneath it, where it could be either."""
        if not self.has_two_storeys(complex(*path[-1])):
            return path
        return (*path[:-1], Beneath(path[-1]) if self.beneath else OnDeck(path[-1]))

    def course_from(self, start: complex) -> Course:
        return self.course_with("left") if self.in_harm(start) else self.course

    @cached_property
    def must_withdraw(self) -> bool:
        return self.top.scenario.must_withdraw(self.unit, self.now)

    def gap(self, at: complex) -> float:
        """Returns the inches between its base and the nearest home edge."""
        return abs(nearest_foot(at, self.home) - at)

    def is_home(self, at: complex) -> bool:
        near = self.gap(at) <= TAPE + self.unit.base
        return near and self.top.scenario.at_home(self.unit, (at.real, at.imag))

    def under(self, at: complex) -> list[Base]:
        """Returns the bases that keep it from stopping at `at`."""
        return self.crowd.under(at, self.unit.name)

    def in_harm(self, at: complex) -> bool:
        """A base that only overlaps the rim of damaging terrain steps back, if it can then walk home."""
        if not self.terrain.hazards or settle(self.course, at):
            return False
        if self.terrain.going_at(at).hazard:
            return True
        if not self.kinds_near(at, 0):
            return False
        mesh, foothold = self.course.mesh, get_clear(self.course, at)
        at_edge = mesh.face[gaps(mesh.tail, self.home) < BLUR]
        return not (foothold and self.course.joined(foothold.face)[at_edge].any())

    def kinds_near(self, at: complex, within: float) -> list[str]:
        """Returns the damaging kinds that its base is `within` reach of, the mildest first."""
        if not self.terrain.hazards:
            return []
        near = (
            self.course.barriers[index]
            for index in self.course.overlaps(shapely.points(at.real, at.imag), within)
        )
        return [
            kind for _, kind in sorted({(one.hazard, one.kind) for one in near if one.hazard and one.kind})
        ]

    def openings(self, start: complex, reach: float) -> list[frozenset[str]]:
        """Returns the sets of damaging kinds that a move might have to cross, the least damaging first."""
        own = frozenset(self.kinds_near(start, 0) if self.in_harm(start) else ())
        near = self.kinds_near(start, reach + TAPE)
        return [
            kinds
            for kinds in dict.fromkeys([own, *(own | {kind} for kind in near), own.union(near)])
            if kinds
        ]
