"""The enemies that chase a withdrawing unit: how near they are each turn, and the fire both ways."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple, cast

from rearguard.alphastrike.combat.aim import ground_move, inches_between, on_foot
from rearguard.alphastrike.combat.fire import (
    BANDS,
    Combatant,
    Moved,
    Shot,
    Volley,
    attacker_modifiers,
    band_at,
    target_modifiers,
    total,
)
from rearguard.alphastrike.hits import SHUTDOWN, Condition, apply_hit, out_of_action, recovered
from rearguard.alphastrike.scenario import Place, Scenario, Unit
from rearguard.errors import InputError

MOST_PURSUERS = 100

ByBand = tuple[int, ...]


class _Stance(NamedTuple):
    """A pursuer in one turn."""

    move: float
    damage: tuple[float, ...]
    attack: int
    defence: ByBand


class Contact(NamedTuple):
    """Each pursuer's range band, or None beyond Long. Only in the first turn can one be out of action."""

    first_turn: bool
    bands: tuple[int | None, ...]


def choose_pursuers(scenario: Scenario, unit: Unit, names: Sequence[str] | None) -> tuple[Unit, ...]:
    """The units named, or else every enemy on the ground that is still fighting."""
    if names is None:
        chosen = [
            other
            for other in scenario.units
            if other.side != unit.side
            and scenario.on_the_ground(other)
            and not scenario.must_withdraw(other, other.condition)
        ]
    else:
        chosen = list({other.name: other for other in map(scenario.unit, dict.fromkeys(names))}.values())
        for other in chosen:
            if other.side == unit.side:
                raise InputError(f"{other.name} cannot pursue {unit.name}: it is on the same side.")
            if not scenario.on_the_ground(other):
                raise InputError(
                    f"{other.name} cannot pursue: it is destroyed, withdrawn, aerospace or not placed."
                )
    if len(chosen) > MOST_PURSUERS:
        raise InputError(
            f"There are more than the limit of {MOST_PURSUERS} pursuers. Name those that matter."
        )
    return tuple(chosen)


def attack_of(unit: Unit, now: Condition, heat: int, moved: Moved) -> int:
    return total(attacker_modifiers(Combatant(unit, now, heat, moved)))


def defence_of(unit: Unit, now: Condition, heat: int, moved: Moved, in_woods: bool) -> ByBand:
    return tuple(
        total(target_modifiers(Combatant(unit, now, heat, moved), band)) + in_woods
        for band in range(len(BANDS))
    )


class Pursuit:
    """A pursuer's range depends only on the turn and on where the unit is, so equal states still merge."""

    def __init__(self, scenario: Scenario, unit: Unit, pursuers: Sequence[Unit]) -> None:
        self._scenario, self._unit, self._pursuers = scenario, unit, pursuers
        self._stances = {first: [self._stance(one, first) for one in pursuers] for first in (True, False)}
        self.contact = cache(self._contact)
        self.volley = cache(self._volley)
        self.reply = cache(self._reply)

    def hopeless_fire_control(self) -> int:
        """The fewest fire-control hits with which the unit could hit no pursuer, even standing still."""
        defences = (min(stance.defence) for stances in self._stances.values() for stance in stances)
        easiest, now = min(defences, default=0), self._unit.condition._replace(fire_control_hits=0)
        while Shot(1, attack_of(self._unit, now, 0, "stood") + easiest).chance:
            now = apply_hit(self._unit, now, "fire-control")
        return now.fire_control_hits

    def _stance(self, pursuer: Unit, first_turn: bool) -> _Stance:
        now, heat = pursuer.condition, pursuer.heat
        if not first_turn:
            now, heat = recovered(now), 0 if heat >= SHUTDOWN else heat
        move = ground_move(self._scenario, pursuer, now, heat)
        return _Stance(
            move,
            (0,) * len(BANDS) if out_of_action(now, heat) else now.damage,
            attack_of(pursuer, now, heat, on_foot(move)),
            defence_of(pursuer, now, heat, on_foot(move), False),
        )

    def _contact(self, turn: int, at: Place) -> Contact:
        """When the unit ends its move of `turn` at `at`."""
        gaps = (
            inches_between(self._scenario, pursuer, cast(Place, pursuer.at), self._unit, at)
            - first.move
            - (turn - 1) * later.move
            for pursuer, first, later in zip(self._pursuers, *self._stances.values(), strict=True)
        )
        return Contact(turn == 1, tuple(map(band_at, gaps)))

    def _in_range(self, contact: Contact) -> list[tuple[_Stance, int]]:
        pairs = zip(self._stances[contact.first_turn], contact.bands, strict=True)
        return [(stance, band) for stance, band in pairs if band is not None]

    def _volley(self, contact: Contact, defence: ByBand) -> Volley:
        """The pursuers' shots that can hurt."""
        shots = (
            Shot(stance.damage[band], stance.attack + BANDS[band].modifier + defence[band])
            for stance, band in self._in_range(contact)
        )
        return tuple(shot.blows(self._unit) for shot in shots if shot.damage and shot.chance)

    def _reply(self, contact: Contact, damage: tuple[float, ...], attack: int) -> float:
        """The damage that the unit can expect from its best shot. `0*` is worth just its 0.5."""
        shots = (
            Shot(damage[band], attack + BANDS[band].modifier + stance.defence[band])
            for stance, band in self._in_range(contact)
        )
        return max((shot.chance * shot.damage for shot in shots), default=0)
