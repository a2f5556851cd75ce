"""Tabulates how each unit moves and fights in a turn, given its damage and its heat, by asking `combat`."""

from functools import cache
from typing import Any, NamedTuple

import numpy as np

from rearguard.alphastrike.combat import fire
from rearguard.alphastrike.combat.fire import BANDS, Combatant, Damage, Moved, Shot, total
from rearguard.alphastrike.combat.heat import heat_after_turn
from rearguard.alphastrike.hits import SHUTDOWN, Condition, out_of_action
from rearguard.alphastrike.scenario import Scenario, Unit
from rearguard.alphastrike.simulation.lines import RANGES
from rearguard.alphastrike.simulation.map_tables import MapTables
from rearguard.alphastrike.simulation.paths import MOVES
from rearguard.alphastrike.simulation.states import DamageStates
from rearguard.alphastrike.simulation.tables import Numbered
from rearguard.geometry.hexfield import Array

PHYSICAL = 0
"""This attack only reaches the next hex. Each other attack has the number of the range that it is for."""
NO_ATTACK = 100
"""A unit that cannot attack needs this number."""

_EASIEST, _HARDEST = 2, 13
_WAYS = np.array([round(36 * Shot(1, needs).chance) for needs in range(_HARDEST + 1)])


def ways_to_hit(needs: Array) -> Array:
    """Returns how many of the 36 throws of 2D6 make each number."""
    return np.asarray(_WAYS.take(needs, mode="clip"))


def band_of(attack: int) -> int:
    return max(attack - 1, 0)


class Form(NamedTuple):
    unit: int
    now: Condition
    heat: int


class Forms(Numbered[Form]):
    """The columns `needs` and `defence` add up to the number to hit, before cover.

    Both are indexed by how the unit moved and by the attack. `half_points` is twice the mean damage of a hit,
    which keeps `0*` a whole number, and is indexed by the target and by the attack. `stature` is indexed by
    whether the unit is beneath a bridge.
    """

    def __init__(self, scenario: Scenario, states: DamageStates, tables: MapTables) -> None:
        by_move = (np.int16, (len(MOVES), RANGES))
        columns: dict[str, Any] = {
            "needs": by_move,
            "defence": by_move,
            "half_points": (np.int16, (len(scenario.units), RANGES)),
            "stature": (np.intp, 2),
            "mobility": np.intp,
            "can_move": bool,
        }
        super().__init__(columns, self._figures)
        self._units, self._states, self._map = scenario.units, states, tables
        self.of = cache(self._of)
        self.damage = cache(self._damage)
        self.overheat_for = cache(self._overheat_for)
        self.heat_after = cache(self._heat_after)
        self._half_points: dict[tuple[int, tuple[float, ...]], list[list[int]]] = {}

    def _of(self, state: int, heat: int) -> int:
        index, now, *_ = self._states.keys[state]
        # Nothing but damage asks how many points are left, so states that differ only in them share a form.
        return self.number(Form(index, now._replace(armor=min(now.armor, 1), structure=1), heat))

    def _damage(self, form: int, target: int, attack: int, overheat: int) -> Damage:
        index, now, _ = self.keys[form]
        return _damage(self._units[index], now, self._units[target], attack, overheat)

    def _overheat_for(self, form: int, target: int, attack: int, points: int) -> int:
        """Returns the least overheat with which a hit does `points` and shuts nothing down, or else 0."""
        unit = self._units[self.keys[form].unit]
        most = 0 if attack == PHYSICAL else fire.most_overheat(unit, band_of(attack))
        for overheat in range(most + 1):
            if self.heat_after(form, True, overheat, False, 0, 0) >= SHUTDOWN:
                break
            if self.damage(form, target, attack, overheat).points >= points:
                return overheat
        return 0

    def _heat_after(
        self, form: int, fired: bool, overheat: int, in_water: bool, from_weapons: int, from_terrain: int
    ) -> int:
        index, now, heat = self.keys[form]
        return heat_after_turn(
            self._units[index], now, heat, fired, overheat, in_water, from_weapons, from_terrain
        )

    def _figures(self, form: Form) -> dict[str, Any]:
        index, now, heat = form
        unit = self._units[index]
        if (key := (index, now.damage)) not in self._half_points:
            self._half_points[key] = [
                [_half_points(unit, now, target, attack) for attack in range(RANGES)]
                for target in self._units
            ]
        return {
            "needs": [_needs(unit, now, heat, moved) for moved in MOVES],
            "defence": [_defence(Combatant(unit, now, heat, moved)) for moved in MOVES],
            "half_points": self._half_points[key],
            "stature": [self._map.lines.stature(unit, now, under) for under in (False, True)],
            "mobility": self._map.paths.mobility(unit, now, heat),
            "can_move": now.mobile and not out_of_action(now, heat),
        }


def _needs(unit: Unit, now: Condition, heat: int, moved: Moved) -> list[int]:
    attacker = Combatant(unit, now, heat, moved)
    if unit.bailed_out or fire.cannot_attack(attacker):
        return [NO_ATTACK] * RANGES
    weapons = total(fire.attacker_modifiers(attacker))
    return [total(fire.attacker_modifiers(attacker, physical=True)), *(weapons + b.modifier for b in BANDS)]


def _defence(target: Combatant) -> list[int]:
    by_band = [total(fire.target_modifiers(target, band)) for band in range(len(BANDS))]
    return [by_band[band_of(attack)] for attack in range(RANGES)]


def _damage(unit: Unit, now: Condition, target: Unit, attack: int, overheat: int) -> Damage:
    if attack == PHYSICAL:
        return Damage(fire.physical_damage(unit))
    return fire.weapon_damage(unit, now, target, band_of(attack), overheat)


def _half_points(unit: Unit, now: Condition, target: Unit, attack: int) -> int:
    if unit.side == target.side:
        return 0
    sure_hit = Shot(_damage(unit, now, target, attack, 0).points, _EASIEST)
    return round(2 * sum(blow.points * blow.chance for blow in sure_hit.blows(target)))
