"""A shot between two units of a scenario: the range, the cover and the side that it strikes."""

import math
from collections.abc import Callable, Mapping
from functools import cache
from typing import cast

from rearguard.alphastrike.card import Card
from rearguard.alphastrike.combat.fire import (
    BANDS,
    BOOK,
    Modifier,
    Moved,
    Shot,
    attacker_modifiers,
    band_at,
    target_modifiers,
)
from rearguard.alphastrike.hits import Condition, heated_move, out_of_action
from rearguard.alphastrike.movement.planner import MINIMUM_MOVE
from rearguard.alphastrike.scenario import Place, Scenario, Unit
from rearguard.errors import InputError
from rearguard.geometry import hexes
from rearguard.geometry.table import Area, bearing
from rearguard.reasons import OUR_READING, Reason, counted

WOODS = ("woods", "heavy-woods", "jungle")
HEX_INCHES = 2
REAR_ARC = 60


def inches_between(scenario: Scenario, one: Unit, other: Unit, other_at: Place) -> float:
    """From base to base, or by hexes, with `other` at `other_at`."""
    if scenario.map:
        return HEX_INCHES * hexes.distance(cast(hexes.Hex, one.at), cast(hexes.Hex, other_at))
    return max(math.dist(cast(Place, one.at), other_at) - (one.base + other.base) / 2, 0)


def woods_of(scenario: Scenario) -> Callable[[Place | None], bool]:
    """Answers whether a place is in woods."""
    if scenario.map:
        return {at for kind in WOODS for at in scenario.map.terrain.get(kind, ())}.__contains__
    areas = [area for area in scenario.table.terrain if area.kind in WOODS] if scenario.table else []
    return cache(lambda at: at is not None and any(_covers(area, at) for area in areas))


def _covers(area: Area, at: Place) -> bool:
    if area.circle:
        return math.dist(area.circle[:2], at) <= area.circle[2]
    import shapely

    return bool(shapely.intersects_xy(shapely.Polygon(area.corners), *at))


def on_foot(inches: float) -> Moved:
    """How a unit counts when it covers `inches` on the ground."""
    return "ground" if round(inches, 6) > MINIMUM_MOVE else "minimum" if inches else "stood"


def ground_move(scenario: Scenario, card: Card, now: Condition, heat: int) -> float:
    """The inches of clear ground that its Move covers this turn."""
    move = 0 if out_of_action(now, heat) else heated_move(card, now, heat)
    if not move:
        return 0
    return max(move - move % HEX_INCHES if scenario.map else move, MINIMUM_MOVE)


def aim(
    scenario: Scenario, attacker: Unit, target: Unit, moved: Mapping[str, Moved], inches: float | None
) -> Shot | Reason:
    """The shot that `attacker` has at `target` as they stand, or why it has none.

    A unit that `moved` does not name made its ground Move. `inches` replaces the measured range.
    """
    if attacker is target:
        raise InputError(f"{target.name} cannot fire at itself.")
    for unit in (attacker, target):
        if unit.is_aerospace:
            raise InputError(f"{unit.name} is an aerospace unit. Work the attack out, and give it as a shot.")
        if unit.at is None and inches is None:
            raise InputError(f"{unit.name} has no place on the battlefield, so give the range in inches.")
    if inches is None:
        inches = inches_between(scenario, attacker, target, cast(Place, target.at))
    now, band = attacker.condition, band_at(inches)

    def no_shot(cause: str) -> Reason:
        return Reason("no-shot", f"{attacker.name} has no shot: {cause}.", BOOK, (attacker.name,))

    if now.destroyed:
        return no_shot("it is destroyed")
    if attacker.at and not scenario.on_the_ground(attacker):
        return no_shot("it has withdrawn")
    if cause := out_of_action(now, attacker.heat):
        return no_shot(cause)
    distance = counted(inches, "inch", "inches")
    if band is None:
        return no_shot(f"{distance} is beyond Long range")
    if not now.damage[band]:
        return no_shot(f"it does no damage at {BANDS[band].name} range ({distance})")

    def how(unit: Unit) -> Moved:
        return moved.get(unit.name) or on_foot(ground_move(scenario, unit, unit.condition, unit.heat))

    skill, *own = attacker_modifiers(attacker, now, attacker.heat, how(attacker))
    in_woods = woods_of(scenario)(target.at)
    modifiers = [
        skill,
        Modifier(BANDS[band].modifier, f"{BANDS[band].name} range, {distance}"),
        *own,
        *target_modifiers(target, target.condition, target.heat, how(target), in_woods, band),
    ]
    if rear := _from_behind(scenario, attacker, target):
        modifiers.append(Modifier(0, f"within the target's rear {REAR_ARC} degrees: +1 damage", OUR_READING))
    return Shot(
        now.damage[band], sum(line.value for line in modifiers), rear, attacker.name, tuple(modifiers)
    )


def _from_behind(scenario: Scenario, attacker: Unit, target: Unit) -> bool:
    if not (attacker.at and target.at) or attacker.at == target.at:
        return False
    if target.facing is None or target.family == "infantry":
        return False
    ends = [hexes.centre(cast(hexes.Hex, at)) if scenario.map else at for at in (target.at, attacker.at)]
    off_astern = abs((bearing(*ends) - target.facing) % 360 - 180)
    return round(off_astern, 6) < REAR_ARC / 2
