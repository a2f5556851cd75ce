"""Makes a scenario ready for play, with what never changes during its games and the tables that they fill."""

import numpy as np

from rearguard.alphastrike.play.fates import lasting
from rearguard.alphastrike.play.repairs import Profile, grade_of
from rearguard.alphastrike.scenario import Scenario, worths
from rearguard.alphastrike.simulation.forms import Forms
from rearguard.alphastrike.simulation.map_tables import MapTables
from rearguard.alphastrike.simulation.states import DamageStates


class Setup:
    """It takes a scenario from `line_up`. Units and sides go by their places in the scenario's lists."""

    def __init__(self, scenario: Scenario, tables: MapTables, prices: Profile) -> None:
        self.scenario, self.map, self.prices = scenario, tables, prices
        self._repairs: dict[tuple[object, ...], tuple[bool, int]] = {}
        self.states = DamageStates(scenario)
        self.forms = Forms(scenario, self.states, tables)

        units, sides, names = scenario.units, list(scenario.sides.values()), list(scenario.sides)
        self.side = np.array([names.index(str(unit.side)) for unit in units])
        self.members = self.side[:, None] == np.arange(len(sides))
        """Says whether each unit, in rows, belongs to each side."""
        self.hostile = self.side[:, None] != self.side
        self.home = np.array([tables.grid.edges(side.home) for side in sides])
        """Says whether each cell is on each side's home edge."""
        self.engages = np.array([side.tactic == "engage" for side in sides])[self.side]
        self.finishes = np.array([side.targets == "finish" for side in sides])[self.side]
        self.bailed_out = np.array([unit.bailed_out for unit in units])
        self.exempt = np.array([unit.exempt for unit in units])

        self.break_points = {index: side.break_at for index, side in enumerate(sides) if side.break_at}
        self.worth = np.zeros(len(units), np.int64)
        for name, own in zip(names, self.members.T, strict=True):
            self.worth[own] = worths([unit for unit in units if unit.side == name])

    def repair_of(self, state: int) -> tuple[bool, int]:
        """Says whether a unit in this state has lasting damage, and prices it in hundredths of a point."""
        index, now, _, _, took_critical = self.states.keys[state]
        crippled = bool(self.states["crippled"][state])
        key = index, now.armor, now.structure, now.destroyed, crippled, took_critical
        if key not in self._repairs:
            unit = lasting(self.states.unit(state))
            price = self.prices.price(unit, grade_of(unit, now.destroyed, crippled))
            self._repairs[key] = bool(unit.hits), round(100 * (price or 0))
        return self._repairs[key]
