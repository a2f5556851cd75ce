"""Which enemies chase a withdrawing unit: those that the player names, or else a likely few."""

from collections.abc import Callable, Sequence
from typing import cast

from rearguard.alphastrike.combat.aim import inches_between
from rearguard.alphastrike.scenario import Place, Scenario, Unit
from rearguard.errors import InputError

MOST_PURSUERS = 100
LIKELY_PURSUERS = 3
_ENEMIES_WEIGHED = 8
"""Only this many of the nearest enemies are considered for the likely few."""


def enemies_of(scenario: Scenario, unit: Unit) -> list[Unit]:
    """Returns the enemies that could give chase if they had a place: ground units still in the battle."""
    return [
        other
        for other in scenario.units
        if other.side != unit.side
        and not (
            other.is_aerospace or other.bailed_out or other.condition.destroyed or scenario.has_left(other)
        )
    ]


def nearest_enemies(scenario: Scenario, unit: Unit) -> list[Unit]:
    """Returns all that a player may name as pursuers, the nearest first."""
    if not (at := unit.at):
        return []
    placed = [enemy for enemy in enemies_of(scenario, unit) if enemy.at is not None]
    return sorted(placed, key=lambda enemy: inches_between(scenario, enemy, cast(Place, enemy.at), unit, at))


def named_pursuers(scenario: Scenario, unit: Unit, names: Sequence[str]) -> list[Unit]:
    chosen = list({other.name: other for other in map(scenario.unit, dict.fromkeys(names))}.values())
    if len(chosen) > MOST_PURSUERS:
        raise InputError(
            f"There are more than the limit of {MOST_PURSUERS} pursuers. Name those that matter."
        )
    for other in chosen:
        if other.side == unit.side:
            raise InputError(f"{other.name} cannot pursue {unit.name}: it is on the same side.")
        if other.bailed_out or not scenario.on_the_ground(other):
            raise InputError(
                f"{other.name} cannot pursue: it is destroyed, abandoned, withdrawn, aerospace or not placed."
            )
    return chosen


def likely_pursuers(
    scenario: Scenario, unit: Unit, at: Place, enemies: Sequence[Unit], gets_a_shot: Callable[[Unit], bool]
) -> list[Unit]:
    """Returns the nearest of `enemies` that gets a shot at the unit, and those that have no nearer target.

    `at` is where the unit stands for this turn's fire. The rest are taken to be busy with its friends.
    """

    def inches(enemy: Unit, other: Unit, place: Place | None) -> float:
        return inches_between(scenario, enemy, cast(Place, enemy.at), other, cast(Place, place))

    friends = [
        other
        for other in scenario.units
        if other.side == unit.side
        and other.name != unit.name
        and scenario.on_the_ground(other)
        and not other.bailed_out
    ]
    nearest = sorted(enemies, key=lambda enemy: inches(enemy, unit, at))[:_ENEMIES_WEIGHED]
    chosen: list[Unit] = []
    for enemy in nearest:
        busy = any(inches(enemy, friend, friend.at) < inches(enemy, unit, at) for friend in friends)
        if len(chosen) < LIKELY_PURSUERS and not (chosen and busy) and gets_a_shot(enemy):
            chosen.append(enemy)
    names = {enemy.name for enemy in chosen or nearest[:1]}
    return [enemy for enemy in enemies if enemy.name in names]
