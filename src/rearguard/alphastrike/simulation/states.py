"""Numbers each state of damage that a unit reaches in any game, and keeps where each hit leads from it."""

from bisect import bisect_left
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from rearguard.alphastrike.combat import rolls
from rearguard.alphastrike.hits import Condition, Hit, apply_hit, recovered
from rearguard.alphastrike.scenario import Scenario, Unit
from rearguard.alphastrike.simulation.tables import Numbered


class DamageState(NamedTuple):
    unit: int
    """This is its place in the scenario's list."""
    now: Condition
    arm: bool
    """Says whether ARM has yet to ignore its one critical roll."""
    due: tuple[rolls.RollKind, ...]
    took_critical: bool
    """A critical hit makes a repair dearer, even where it changed no value."""


_COLUMNS: dict[str, Any] = {
    "destroyed": bool,
    "crippled": bool,
    "mobile": bool,
    "stunned": bool,
    "roll_due": bool,
    "to_destroy": np.int32,
    "to_cripple": np.int32,
    "must_withdraw": (bool, (2, 2)),
}


class DamageStates(Numbered[DamageState]):
    """`must_withdraw` is indexed by whether Forced Withdrawal is on, then by whether the side has broken."""

    def __init__(self, scenario: Scenario) -> None:
        super().__init__(_COLUMNS, self._figures)
        self._scenario = scenario
        self._by_rule = [scenario.with_options(forced_withdrawal=rule) for rule in (False, True)]
        self._hits: dict[int, tuple[Hit, ...]] = {}
        self._duties: dict[tuple[int, bool, bool], list[list[bool]]] = {}
        self._points_to_cripple: dict[tuple[int, int, int], int] = {}
        self.after_damage = cache(self._after_damage)
        self.after_roll = cache(self._after_roll)
        self.first = np.array([self._first(index, unit) for index, unit in enumerate(scenario.units)])

    def unit(self, number: int) -> Unit:
        """Returns the unit with one list of hits that leads to this state."""
        state = self.keys[number]
        return self._scenario.units[state.unit].with_hits(self._hits[number], state.now.stunned)

    def next_turn(self, number: int) -> int:
        """Returns the state in which a stunned crew has recovered."""
        state = self.keys[number]
        return self._reached(state._replace(now=recovered(state.now)), self._hits[number])

    def after_hit(self, number: int, hit: Hit | None, natural_twelve: bool = False, rolled: int = 0) -> int:
        """Returns the state after `hit`, which settles the first `rolled` of the rolls that are due."""
        index, now, arm, due, took_critical = self.keys[number]
        unit, due = self._scenario.units[index], due[rolled:]
        if not hit:
            return self._reached(DamageState(index, now, arm, due, took_critical), self._hits[number])
        called, arm = rolls.after_arm(rolls.rolls_for(unit, now, hit, natural_twelve), arm)
        now = apply_hit(unit, now, hit)
        due = () if now.destroyed else (*(roll.kind for roll in called), *due)
        state = DamageState(index, now, arm, due, took_critical or _lasts(hit))
        return self._reached(state, (*self._hits[number], hit))

    def _after_damage(self, number: int, points: int, natural_twelve: bool) -> int:
        return self.after_hit(number, points, natural_twelve)

    def _after_roll(self, number: int, dice: int) -> int:
        state = self.keys[number]
        hit = rolls.result(self._scenario.units[state.unit], state.due[0], dice)
        return self.after_hit(number, hit, rolled=1)

    def _first(self, index: int, unit: Unit) -> int:
        arm = rolls.arm_ready(unit, unit.hits)
        return self._reached(
            DamageState(index, unit.condition, arm, (), any(map(_lasts, unit.hits))), unit.hits
        )

    def _reached(self, state: DamageState, hits: tuple[Hit, ...]) -> int:
        number = self.number(state)
        self._hits.setdefault(number, hits)
        return number

    def _figures(self, state: DamageState) -> dict[str, Any]:
        now = state.now
        crippled = bool(self._scenario.crippled_by(self._scenario.units[state.unit], now))
        return {
            "destroyed": now.destroyed,
            "crippled": crippled,
            "mobile": now.mobile,
            "stunned": now.stunned,
            "roll_due": bool(state.due),
            "to_destroy": now.armor + now.structure,
            "to_cripple": 0 if crippled or now.destroyed else self._to_cripple(state),
            "must_withdraw": self._duty(state, crippled),
        }

    def _to_cripple(self, state: DamageState) -> int:
        """Finds the least damage that cripples or destroys a unit that is neither yet."""
        unit, now = self._scenario.units[state.unit], state.now

        def stops_it(points: int) -> bool:
            return bool(self._scenario.crippled_by(unit, apply_hit(unit, now, points)))

        key = state.unit, now.armor, now.structure
        if key not in self._points_to_cripple:
            self._points_to_cripple[key] = bisect_left(range(now.armor + now.structure), True, key=stops_it)
        return self._points_to_cripple[key]

    def _duty(self, state: DamageState, crippled: bool) -> list[list[bool]]:
        unit, key = self._scenario.units[state.unit], (state.unit, crippled, state.now.destroyed)
        if key not in self._duties:
            self._duties[key] = [
                [scenario.must_withdraw(unit, state.now, broken) for broken in (False, True)]
                for scenario in self._by_rule
            ]
        return self._duties[key]


def _lasts(hit: Hit) -> bool:
    return isinstance(hit, str) and hit != "crew-stunned"
