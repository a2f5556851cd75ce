"""The ground under a scenario and the units that stand on it."""

from collections import deque
from functools import cached_property
from typing import TYPE_CHECKING, Any, cast

from rearguard.alphastrike.hits import Condition
from rearguard.alphastrike.movement.planner import Planner
from rearguard.alphastrike.scenario import Place, Scenario, Unit
from rearguard.geometry.hexes import centre
from rearguard.geometry.table import Point, Table, bearing

if TYPE_CHECKING:
    from rearguard.alphastrike.movement.hexes.planner import HexGround
    from rearguard.alphastrike.movement.landmarks import Landmarks
    from rearguard.alphastrike.movement.table.planner import TableGround

AWAY_FROM = {"north": 180, "east": 270, "south": 0, "west": 90}


class Battlefield:
    """It does nothing until asked, so that a roster never loads the route planners."""

    def __init__(self, scenario: Scenario) -> None:
        self.scenario = scenario
        self._enemies: dict[str | None, Any] = {}

    @cached_property
    def standing(self) -> tuple[Unit, ...]:
        return tuple(filter(self.scenario.on_the_ground, self.scenario.units))

    @cached_property
    def _ground(self) -> "HexGround | TableGround":
        if self.scenario.map:
            from rearguard.alphastrike.movement.hexes.planner import HexGround

            return HexGround(self.scenario, self.standing)
        from rearguard.alphastrike.movement.table.planner import TableGround

        return TableGround(self.scenario, self.standing)

    @cached_property
    def has_hot_terrain(self) -> bool:
        board, table, rules = self.scenario.map, self.scenario.table, self.scenario.terrain_rules
        kinds = board.terrain if board else [area.kind for area in table.terrain] if table else ()
        return any(rules[kind].harm in ("fire", "lava") for kind in kinds)

    @cached_property
    def landmarks(self) -> "Landmarks":
        from rearguard.alphastrike.movement.landmarks import Landmarks

        return Landmarks(cast(Table, self.scenario.table), self.standing)

    def planner(self, unit: Unit, now: Condition) -> Planner:
        return self._ground.planner(unit, now)

    def point(self, at: Place) -> Point:
        """Returns where a place lies, x east and y north."""
        return centre((int(at[0]), int(at[1]))) if self.scenario.map else at

    def facing(self, unit: Unit, at: Place) -> int:
        """It faces the nearest enemy, to keep firing and hide its rear. With none it faces away from home."""
        if unit.side not in self._enemies:
            import numpy as np

            places = [other.at for other in self.standing if other.at and other.side != unit.side]
            self._enemies[unit.side] = np.array([complex(*self.point(place)) for place in places])
        enemies, here = self._enemies[unit.side], self.point(at)
        if not len(enemies):
            gaps = self.scenario.home_gaps(unit, at)
            return AWAY_FROM[min(gaps, key=gaps.__getitem__)] if gaps else 0
        nearest = enemies[abs(enemies - complex(*here)).argmin()]
        return round(bearing(here, (nearest.real, nearest.imag))) % 360


_latest: deque[Battlefield] = deque(maxlen=1)


def battlefield_of(scenario: Scenario) -> Battlefield:
    """Questions about one table come in a row, so the latest is kept. A map's is too large to keep."""
    for field in _latest.copy():
        if field.scenario is scenario:
            return field
    field = Battlefield(scenario)
    if scenario.table:
        _latest.append(field)
    return field
