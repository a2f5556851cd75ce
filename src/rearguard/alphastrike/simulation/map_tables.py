"""Gathers what is worked out for a map. It holds whatever the units do, so games and settings share it."""

from typing import cast

from rearguard.alphastrike.combat.sight_lines import HexSight
from rearguard.alphastrike.movement.hexes.planner import HexGround
from rearguard.alphastrike.scenario import Scenario
from rearguard.alphastrike.simulation.closing import Closing
from rearguard.alphastrike.simulation.lines import LinesOfFire
from rearguard.alphastrike.simulation.paths import Paths
from rearguard.geometry.hexmap import HexMap


class MapTables:
    def __init__(self, scenario: Scenario) -> None:
        ground = HexGround(scenario, ())
        self.grid = ground.grid
        self.lines = LinesOfFire(self.grid, HexSight(cast(HexMap, scenario.map), scenario.terrain_rules))
        self.closing = Closing(self.grid, storeys=2 if any(spot.deck for spot in ground.relief.spots) else 1)
        self.paths = Paths(ground, self.closing)
        self._made_for = _what_counts(scenario)

    def suits(self, scenario: Scenario) -> bool:
        return self._made_for == _what_counts(scenario)


def _what_counts(scenario: Scenario) -> object:
    return scenario.map, scenario.terrain_rules, {name: side.home for name, side in scenario.sides.items()}
