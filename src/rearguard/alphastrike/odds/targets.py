"""Whom should a unit shoot? Ranks its enemies by the chance that its attack cripples or destroys them."""

import heapq
from collections.abc import Mapping, Sequence
from typing import NamedTuple, cast

from rearguard.alphastrike.combat.aim import Aim, Declared, Gunnery, inches_between
from rearguard.alphastrike.combat.fire import BandName, Shot
from rearguard.alphastrike.hits import Hit
from rearguard.alphastrike.odds.shots import odds_of
from rearguard.alphastrike.scenario import Place, Scenario, Unit
from rearguard.model import trusted

MOST_TARGETS = 40


class Prospect(NamedTuple):
    """What one attack may do to one enemy, on top of the hits that are already marked on it."""

    target: Unit
    aim: Aim
    cripples: float
    """It is 0 for a target that is crippled without this attack."""
    destroys: float
    crippled: bool
    leaving: bool
    """It must withdraw without this attack, or is destroyed when the turn ends."""
    doomed: bool


def prospect(scenario: Scenario, target: Unit, aim: Aim, marked: Sequence[Hit] = ()) -> Prospect:
    """Works out the chances of an attack that is already aimed."""
    marked_up = trusted(target, hits=(*target.hits, *marked))
    now = marked_up.condition
    crippled = bool(scenario.crippled_by(marked_up, now))
    leaving = now.destroyed or (now.mobile and scenario.must_withdraw(marked_up, now))
    cripples = destroys = 0.0
    if aim.shot and not now.destroyed:
        found = odds_of(scenario, marked_up, [aim.shot])
        cripples, destroys = 0 if crippled else found.crippled, found.destroyed
    return Prospect(target, aim, cripples, destroys, crippled, leaving, now.destroyed)


def targets_of(scenario: Scenario, attacker: Unit) -> list[Unit]:
    """Returns the ground units in the battle that are not of the attacker's side."""
    return [
        other
        for other in scenario.units
        if other.name != attacker.name
        and not (other.side and other.side == attacker.side)
        and not (other.is_aerospace or other.condition.destroyed or scenario.has_left(other))
    ]


def rank_targets(
    gunnery: Gunnery,
    attacker: Unit,
    targets: Sequence[Unit],
    unmeasured: BandName,
    marked: Mapping[str, Sequence[Hit]],
) -> list[Prospect]:
    """Returns the nearest `MOST_TARGETS`, the best first. Those with no place are at the range `unmeasured`.

    Enemies that are still fighting come before those that are leaving anyway, and those with no shot last.
    """
    scenario = gunnery.scenario

    def measured(target: Unit) -> bool:
        return attacker.at is not None and target.at is not None

    def distance(target: Unit) -> float:
        if not measured(target):
            return 0
        return inches_between(scenario, attacker, cast(Place, attacker.at), target, cast(Place, target.at))

    prospects = []
    for target in heapq.nsmallest(MOST_TARGETS, targets, key=distance):
        aim = gunnery.aim(attacker, target, Declared(None if measured(target) else unmeasured))
        prospects.append(prospect(scenario, target, aim, marked.get(target.name, ())))
    return sorted(prospects, key=_merit, reverse=True)


def _merit(found: Prospect) -> tuple[bool, bool, float, float, float]:
    shot = found.aim.shot or Shot(0, 13)
    # Between equal chances, the best shot takes the greatest share of what its target has left.
    now = found.target.condition
    return (
        bool(found.aim.shot),
        not found.leaving,
        round(found.cripples + found.destroys, 12),
        round(found.destroys, 12),
        shot.chance * shot.damage / (now.armor + now.structure),
    )
