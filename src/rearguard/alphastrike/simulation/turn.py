"""Keeps one turn of many games: what each unit has done, and what is marked on it for the End Phase."""

from typing import Any

import numpy as np

from rearguard.alphastrike.simulation.dice import Purpose, TurnDice
from rearguard.alphastrike.simulation.paths import GROUND, STOOD
from rearguard.alphastrike.simulation.positions import Positions, Standing, take_stock
from rearguard.alphastrike.simulation.setup import Setup
from rearguard.alphastrike.simulation.tables import each
from rearguard.geometry.hexfield import Array

Event = dict[str, Any]
Journals = dict[int, list[Event]]
"""Holds the events of each game by its number, as plain data for a running battle."""


class TurnInPlay:
    """Its arrays have the rows and columns of `position`."""

    def __init__(
        self,
        setup: Setup,
        forced_withdrawal: bool,
        position: Positions,
        standing: Standing,
        dice: TurnDice,
        journals: Journals | None,
    ) -> None:
        self.setup, self.forced_withdrawal = setup, forced_withdrawal
        self.dice, self.journals = dice, journals
        self.position, self.standing = position, standing
        state, shape = position.state, position.state.shape

        self.form = position.form
        self.coming = state.copy()
        """Holds each unit's state with the hits that are marked on it."""
        stunned = setup.states["stunned"][state]
        self.coming[stunned] = each(setup.states.next_turn, state[stunned])
        self.will_move = setup.forms["can_move"][self.form] & (
            standing.withdrawing | (standing.fighting & setup.engages)
        )
        self.moved = np.where(self.will_move, GROUND, STOOD)
        """Says how each unit moved, or else how its enemies expect it to."""
        self.attacked, self.fired = np.zeros((2, *shape), bool)
        """A physical attack is not firing."""
        self.overheat, self.heat_from_weapons, self.heat_from_terrain = np.zeros((3, *shape), np.intp)

    def record(self, game: int, kind: str, **details: object) -> None:
        if self.journals is not None:
            self.journals[int(self.position.number[game])].append({"kind": kind, **details})

    def name(self, unit: int) -> str:
        return self.setup.scenario.units[unit].name

    def stature(self, games: Array, units: Array | int) -> Array:
        """Returns the number of each unit's stature where it now stands."""
        under_bridge = self.position.under_bridge[games, units].astype(np.intp)
        return np.asarray(self.setup.forms["stature"][self.form[games, units], under_bridge])

    def take_stock(self) -> None:
        self.standing = take_stock(self.setup, self.forced_withdrawal, self.position)

    def damage(self, games: Array, units: Array, points: Array, twelves: Array, source: int | None) -> None:
        """Marks damage, and makes the rolls that follow. `source` is the attacker, or None for terrain."""
        states = self.setup.states
        purpose = Purpose.ROLL_AFTER_TERRAIN if source is None else Purpose.ROLL_AFTER_ATTACK
        self.coming[games, units] = each(states.after_damage, self.coming[games, units], points, twelves)
        throw = 0
        while (due := states["roll_due"][self.coming[games, units]]).any():
            games, units = games[due], units[due]
            totals = self.dice.two(purpose, throw)[games, units if source is None else source]
            self.coming[games, units] = each(states.after_roll, self.coming[games, units], totals)
            throw += 1
            if self.journals is not None:
                for game, unit, total in zip(games.tolist(), units.tolist(), totals.tolist(), strict=True):
                    self.record(game, "roll", unit=self.name(unit), dice=total)

    def end(self) -> None:
        """Plays the End Phase, in which damage and heat take effect."""
        position, forms = self.position, self.setup.forms
        heat_before = position.heat.copy()
        cooling = (heat_before > 0) & ~self.attacked & self.standing.on_field & ~self.setup.bailed_out
        # A unit that is cold, and gains no heat from anywhere, stays cold.
        warm = self.fired | (position.heat + self.heat_from_weapons + self.heat_from_terrain > 0)
        forms_now = self.form[warm]
        in_water = each(self.setup.map.lines.in_water, self.stature(*np.nonzero(warm)), position.cell[warm])
        gains = self.heat_from_weapons[warm], self.heat_from_terrain[warm]
        position.heat[warm] = each(
            forms.heat_after, forms_now, self.fired[warm], self.overheat[warm], in_water, *gains
        )
        if self.journals is not None:
            for game, unit in np.argwhere(cooling).tolist():
                self.record(game, "heat", unit=self.name(unit), level=int(position.heat[game, unit]))
            for game in range(len(position.number)):
                self.record(game, "end-turn")
        changed = (position.state != self.coming) | (position.heat != heat_before)
        position.state = self.coming
        position.form[changed] = each(forms.of, position.state[changed], position.heat[changed])
        self.take_stock()
