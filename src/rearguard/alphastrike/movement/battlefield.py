"""The ground under a scenario and the units that stand on it."""

from functools import cached_property
from typing import TYPE_CHECKING, Any

from rearguard.alphastrike.hits import Condition
from rearguard.alphastrike.movement.planner import Planner
from rearguard.alphastrike.scenario import Place, Scenario, Unit
from rearguard.geometry.hexes import centre
from rearguard.geometry.table import Point, bearing

if TYPE_CHECKING:
    from rearguard.alphastrike.movement.hexes.planner import HexGround
    from rearguard.alphastrike.movement.table.planner import TableGround

_AWAY_FROM = {"north": 180, "east": 270, "south": 0, "west": 90}


class Battlefield:
    """Does nothing until asked, so that a roster never loads the route planners."""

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

    def planner(self, unit: Unit, now: Condition) -> Planner:
        return self._ground.planner(unit, now)

    def point(self, at: Place) -> Point:
        """Where a place lies, x east and y north."""
        return centre((int(at[0]), int(at[1]))) if self.scenario.map else at

    def facing(self, unit: Unit, at: Place) -> int:
        """Toward the nearest enemy, so that it keeps firing and hides its rear; with none, away from home."""
        if unit.side not in self._enemies:
            import numpy as np

            places = [other.at for other in self.standing if other.at and other.side != unit.side]
            self._enemies[unit.side] = np.array([complex(*self.point(place)) for place in places])
        enemies, here = self._enemies[unit.side], self.point(at)
        if not len(enemies):
            gaps = self.scenario.home_gaps(unit, at)
            return _AWAY_FROM[min(gaps, key=gaps.__getitem__)] if gaps else 0
        nearest = enemies[abs(enemies - complex(*here)).argmin()]
        return round(bearing(here, (nearest.real, nearest.imag))) % 360
