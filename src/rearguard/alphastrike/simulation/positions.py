"""Holds many games at one moment. Arrays have a row for each game and a column for each unit."""

from dataclasses import dataclass, fields
from typing import Self

import numpy as np

from rearguard.alphastrike.scenario import breaks
from rearguard.alphastrike.simulation.setup import Setup
from rearguard.alphastrike.simulation.tables import each
from rearguard.geometry.hexfield import Array


@dataclass(slots=True)
class Positions:
    number: Array
    """Gives each game's place among all the games of its run, which decides its dice."""
    state: Array
    heat: Array
    form: Array
    """It follows from the state and the heat."""
    cell: Array
    """A unit that is destroyed keeps the cell that it fell in. One that never had a place has cell 0."""
    under_bridge: Array
    withdrawn: Array

    @classmethod
    def at_start(cls, setup: Setup, numbers: Array) -> Self:
        units, grid = setup.scenario.units, setup.map.grid
        heat = np.array([unit.heat for unit in units])
        columns = (
            setup.states.first,
            heat,
            each(setup.forms.of, setup.states.first, heat),
            [grid.cell(unit.at) if unit.at else 0 for unit in units],
            [bool(unit.under_bridge) for unit in units],
            [unit.withdrawn for unit in units],
        )
        return cls(numbers, *(np.tile(column, (len(numbers), 1)) for column in columns))

    def only(self, games: Array) -> Self:
        return type(self)(*(getattr(self, field.name)[games] for field in fields(self)))


@dataclass(slots=True)
class Standing:
    """Says what each unit is doing. One on the field that neither fights nor withdraws is immobilized."""

    on_field: Array
    fighting: Array
    withdrawing: Array
    broken: Array
    """Says whether the unit's side has reached its break point."""


def take_stock(setup: Setup, forced_withdrawal: bool, position: Positions) -> Standing:
    """Finds each unit's standing, and marks as withdrawn those that must go and are at their home edge."""
    states, state = setup.states, position.state
    destroyed, mobile = states["destroyed"][state], states["mobile"][state] & ~setup.bailed_out
    at_home = setup.home[setup.side, position.cell]
    must_withdraw = states["must_withdraw"][state, int(forced_withdrawal)]

    broken = np.zeros(state.shape, bool)
    position.withdrawn |= must_withdraw[..., 0] & mobile & at_home
    lost = destroyed | position.withdrawn | setup.bailed_out | states["crippled"][state]
    for side, break_at in setup.break_points.items():
        own = setup.side == side
        losses = (lost[:, own] @ setup.worth[own]).tolist()
        broken[:, own] = [[breaks(break_at, loss, int(setup.worth[own].sum()))] for loss in losses]

    bound = np.where(broken, must_withdraw[..., 1], must_withdraw[..., 0])
    position.withdrawn |= bound & mobile & at_home
    on_field = ~destroyed & ~position.withdrawn
    return Standing(on_field, on_field & ~bound & ~setup.bailed_out, on_field & bound & mobile, broken)


def fighting_by_side(setup: Setup, standing: Standing) -> Array:
    """Says, with a column for each side, whether it has a unit that is fighting."""
    return np.asarray(standing.fighting @ setup.members)
