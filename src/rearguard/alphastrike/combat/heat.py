"""The heat that a unit has after the End Phase."""

from rearguard.alphastrike.card import Card
from rearguard.alphastrike.hits import SHUTDOWN, Condition

MOST_FROM_WEAPONS = 2
"""However many attacks with HT hit a unit, they add no more heat than this in a turn."""


def has_heat_scale(card: Card) -> bool:
    return card.family in ("mech", "fighter")


def heat_after_turn(
    card: Card,
    now: Condition,
    heat: int,
    fired: bool,
    overheat: int = 0,
    in_water: bool = False,
    from_weapons: int = 0,
    from_terrain: int = 0,
) -> int:
    """Holding fire clears the heat that a unit began with. Firing keeps it, and may add to it."""
    own = 0
    if fired:
        from_engine = now.engine_hits if card.family == "mech" else 0
        own = heat + overheat + from_engine
        if in_water:
            own = max(own - 1, 0)
    return min(own + min(from_weapons, MOST_FROM_WEAPONS) + from_terrain, SHUTDOWN)
