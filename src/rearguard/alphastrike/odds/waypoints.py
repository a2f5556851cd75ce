"""Finds where a pursuer can get to, turn by turn, over the real terrain."""

import math
from collections.abc import Iterator, Sequence
from functools import cache, cached_property
from itertools import pairwise
from typing import NamedTuple, cast

from rearguard.alphastrike.combat.aim import inches_between
from rearguard.alphastrike.movement.battlefield import Battlefield
from rearguard.alphastrike.movement.planner import Planner
from rearguard.alphastrike.movement.tape import HEX
from rearguard.alphastrike.scenario import Place, Scenario, Unit
from rearguard.model import trusted


class Waypoint(NamedTuple):
    """A place that a pursuer may fire from, and the first turn by which it can be there."""

    at: Place
    turn: int
    by_jump: bool = False


class EmptyField:
    """The battlefield without its units, which are not in a pursuer's way since they all move on.

    Ways around terrain are found on hexes. A table is laid under them, as that is many times quicker.
    """

    def __init__(self, scenario: Scenario) -> None:
        self.scenario = trusted(scenario, units=())
        self.itself = Battlefield(self.scenario)

    @cached_property
    def _overlaid(self) -> tuple[Battlefield, dict[Place, Place]]:
        """Gives the battlefield in hexes and, for a table, the point at the centre of each."""
        if not (table := self.scenario.table):
            return self.itself, {}
        from rearguard.alphastrike.movement.overlay import Overlay

        overlay = Overlay(table)
        in_hexes = trusted(self.scenario, table=None, map=overlay.map(self.scenario.terrain_rules))
        return Battlefield(in_hexes), dict[Place, Place](overlay.centres().items())

    def hex_planner(self, unit: Unit) -> Planner:
        return self._overlaid[0].planner(trusted(unit, at=self.hex_of(cast(Place, unit.at))), unit.condition)

    def hex_of(self, place: Place) -> Place:
        centres = self._overlaid[1]
        return min(centres, key=lambda at: math.dist(centres[at], place), default=place)

    def place_of(self, at: Place) -> Place:
        return self._overlaid[1].get(at, at)


class Chase:
    """One pursuer, which moves `first` inches in the first turn and `later` in each of the rest."""

    def __init__(self, field: EmptyField, pursuer: Unit, quarry: Unit, first: float, later: float) -> None:
        self._field, self._quarry, self._first, self._later = field, quarry, first, later
        # A pursuer that ought to withdraw would otherwise be taken off the field at its own edge.
        self._pursuer = trusted(pursuer, exempt=True, ordered_home=False)
        self.start = cast(Place, pursuer.at)
        self._planner = field.itself.planner(self._pursuer, pursuer.condition)
        self._open_line = cache(self._line_if_open)
        self._step_price = cache(lambda step: self._on_hexes.price(step, "ground"))
        self.waypoints_toward = cache(self._waypoints_toward)

    def reach(self, turn: int) -> float:
        """Returns all the Move that it has had by the end of `turn`."""
        return self._first + (turn - 1) * self._later

    def range_to(self, waypoint: Place, quarry_at: Place) -> float:
        return inches_between(self._field.scenario, self._pursuer, waypoint, self._quarry, quarry_at)

    def straight_at(self, quarry_at: Place, turn: int) -> Place | None:
        """Returns where a straight run at the quarry ends, or None if terrain would slow or stop it."""
        if not (reach := self.reach(turn)):
            return self.start
        if not (line := self._open_line(quarry_at)):
            return None
        if self._field.scenario.map:
            return line[min(int(reach // HEX), len(line) - 1)]
        return _toward(self.start, line[-1], reach)

    def _line_if_open(self, quarry_at: Place) -> tuple[Place, ...] | None:
        """Returns the straight line up to the quarry's base, or to the hex before it."""
        if self._field.scenario.map:
            line = self._planner.straight((self.start, quarry_at))[:-1] or (self.start,)
            inches: float = HEX * (len(line) - 1)
        else:
            inches = self.range_to(self.start, quarry_at)
            line = self.start, _toward(self.start, quarry_at, inches)
        if not inches:
            return line
        priced = self._planner.price(line, "ground")
        return None if priced.obstacles or priced.exposure or priced.cost > inches + 1e-3 else line

    @cached_property
    def _on_hexes(self) -> Planner:
        return self._field.hex_planner(self._pursuer)

    def _waypoints_toward(self, goal: Place) -> list[Waypoint]:
        """Returns waypoints along its cheapest safe way to `goal`, and those of jumps straight toward it."""
        start, end = self._field.hex_of(self.start), self._field.hex_of(goal)
        if start == end:
            return []
        line = self._on_hexes.straight((start, end))
        waypoints = list(self._jumps(line))
        if self._later:
            # Where there is no way, it goes straight on for as long as it can.
            way = self._on_hexes.way_to(start, end, "ground")
            waypoints += self._along(way or line, must_be_safe=not way)
        return [waypoint._replace(at=self._field.place_of(waypoint.at)) for waypoint in waypoints]

    def _along(self, way: Sequence[Place], must_be_safe: bool) -> Iterator[Waypoint]:
        spent = 0.0
        for step in pairwise(way):
            priced = self._step_price(step)
            if must_be_safe and (priced.obstacles or priced.exposure):
                return
            # The minimum move takes it into a hex however much that costs.
            spent += min(priced.cost, self._later)
            yield Waypoint(step[1], 1 + max(math.ceil((spent - self._first) / self._later), 0))

    def _jumps(self, line: Sequence[Place]) -> Iterator[Waypoint]:
        """Yields where it lands, if each turn it jumps as far along `line` as it can."""
        hexes, here = int(self._pursuer.condition.jump // HEX), 0
        turn = 1 if self._first else 2
        while True:
            farthest_first = range(min(here + hexes, len(line) - 1), here, -1)
            landing = next(
                (index for index in farthest_first if self._can_jump(line[here], line[index])), None
            )
            if landing is None:
                return
            yield Waypoint(line[landing], turn, by_jump=True)
            here, turn = landing, turn + 1

    def _can_jump(self, start: Place, end: Place) -> bool:
        priced = self._on_hexes.price((start, end), "jump", self._pursuer.condition.jump)
        return not (priced.obstacles or priced.exposure)


def _toward(start: Place, end: Place, inches: float) -> Place:
    """Returns the point `inches` along a line, but not beyond its end."""
    distance = math.dist(start, end)
    if inches >= distance:
        return end
    share = inches / distance
    return start[0] + (end[0] - start[0]) * share, start[1] + (end[1] - start[1]) * share
