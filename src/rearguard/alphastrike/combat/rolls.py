"""Says which rolls a hit calls for, and what each roll gives (CE p.48-53). The dice are the caller's."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from rearguard.alphastrike.card import MINIMAL, Card
from rearguard.alphastrike.hits import (
    CRITICAL_TABLE,
    MOTIVE_HITS,
    Condition,
    Critical,
    Hit,
    after_hits,
    apply_hit,
)

RollKind = Literal["critical", "motive"]

_CRITICAL_MODIFIERS = {"IRA": 1, "CR": -2}
_MOTIVE_MODIFIERS = {"w": 1, "w(b)": 1, "w(m)": 1, "h": 1, "v": 2, "g": 2}
_MOTIVE_TABLE: dict[int, Critical] = {
    9: "motive-minor",
    10: "motive-minor",
    11: "motive-major",
    12: "motive-immobile",
}


class Roll(NamedTuple):
    """A roll of 2D6 that is due. `why` completes 'roll for ...'."""

    kind: RollKind
    why: str


def points_of_attack(target: Card, damage: float, rear: bool, die: int | None) -> int:
    """Returns what an attack that hits does. `die` is the 1D6 that `0*` needs, to do 1 on a 4 or more."""
    points = int(damage)
    if damage == MINIMAL and die and die >= 4:
        points = 1
    return points + 1 if rear and target.family != "infantry" else points


def rolls_for(card: Card, before: Condition, hit: Hit, natural_twelve: bool = False) -> tuple[Roll, ...]:
    """Returns the rolls that `hit` calls for when it lands on `before`, in the order that they are made.

    Ask again for each result, since ammunition under CASE can call for a roll of its own.
    """
    if not (hit == "ammo" or (isinstance(hit, int) and hit)) or card.family not in CRITICAL_TABLE:
        return ()
    after = apply_hit(card, before, hit)
    if after.destroyed:
        return ()
    structure = after.structure < before.structure
    if hit == "ammo":
        return (Roll("critical", "the structure damage that CASE let through"),) if structure else ()
    due = {
        Roll("critical", "structure damage"): structure,
        Roll("critical", "structure damage to an IndustrialMech"): structure and card.type == "IM",
        Roll("critical", "a hit made with a natural 12"): natural_twelve,
        Roll("critical", "damage to a unit with BAR"): card.has("BAR"),
        Roll("motive", "damage to a vehicle"): card.family == "vehicle",
    }
    return tuple(roll for roll, called in due.items() if called)


def arm_ready(card: Card, hits: Sequence[Hit]) -> bool:
    """Says whether ARM has yet to ignore its one critical roll, as far as the listed hits can tell."""
    critical = any(isinstance(hit, str) and hit not in MOTIVE_HITS for hit in hits)
    return card.has("ARM") and not critical and after_hits(card, hits).structure == card.structure


def after_arm(rolls: tuple[Roll, ...], ready: bool) -> tuple[tuple[Roll, ...], bool]:
    """Returns the rolls that are left once ARM has ignored one, and whether it is still ready."""
    if ready and rolls and rolls[0].kind == "critical":
        return rolls[1:], False
    return rolls, ready


def modifier(card: Card, kind: RollKind) -> int:
    """Returns what this unit adds to the dice."""
    if kind == "critical":
        return sum(value for ability, value in _CRITICAL_MODIFIERS.items() if card.has(ability))
    by_mode = _MOTIVE_MODIFIERS.get(card.letter, 0)
    return by_mode - 1 if card.has("ARS") else by_mode


def result(card: Card, kind: RollKind, dice: int) -> Critical | None:
    """Returns the hit that `dice`, from 2 to 12 as thrown, give this unit, or None for no effect."""
    total = dice + modifier(card, kind)
    if kind == "motive":
        return _MOTIVE_TABLE.get(min(total, 12))
    column = CRITICAL_TABLE.get(card.family)
    if not column or total < 2:
        return None
    # A ProtoMech has no engine hit to take, so it stays on the last row.
    return "engine" if total > 12 and "engine" in column else column[min(total, 12) - 2]
