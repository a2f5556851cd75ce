"""What damaging terrain takes from a unit that moves through it."""

from collections.abc import Iterable, Mapping

from rearguard.alphastrike.hits import Condition, apply_hit
from rearguard.alphastrike.movement.tape import inches
from rearguard.alphastrike.ruling import Toll
from rearguard.alphastrike.scenario import Scenario, Unit
from rearguard.reasons import listed

_RISKS = {
    "crust": "the crust can break",
    "collision": "it can be hurt forcing its way through",
    "drowning": "with no armor it is destroyed under water",
}
_WORDS = {"clear": "dry land", "impassable": "impassable terrain", "paved": "the paving"}


def toll(scenario: Scenario, unit: Unit, now: Condition, turns: Iterable[Mapping[str, float]]) -> Toll | None:
    """Returns what the terrain takes, if any damages. `turns` holds each turn's inches of Move by kind."""
    rules, damage, heat = scenario.terrain_rules, 0, 0
    spent: dict[str, float] = {}
    for exposure in turns:
        for kind, move in exposure.items():
            spent[kind] = spent.get(kind, 0) + move
            harm, points = rules[kind].harm, 0
            if harm == "lava" and not now.armor:
                points = 1 + int(move / 2 + 1e-6)
            elif harm == "fire" and unit.family != "mech":
                points = 1
            heat += harm in ("lava", "fire") and unit.family == "mech"
            damage += points
            now = apply_hit(unit, now, points)
    if not spent:
        return None
    harms = dict.fromkeys(rules[kind].harm for kind in spent)
    figures = listed(text for text, count in ((f"+{heat} heat", heat), (f"{damage} damage", damage)) if count)
    prices = [f"{figures}, which destroys it"] if now.destroyed else [figures, *map(_RISKS.get, harms)]
    price = ", and ".join(filter(None, prices)) or "no damage while it has armor"
    places = listed(
        f"{inches(move)} of Move in {words(kind)}" if move else f"its base in {words(kind)}"
        for kind, move in spent.items()
    )
    return Toll(damage, heat, not ("drowning" in harms or now.destroyed), f"{places}: {price}")


def words(kind: str) -> str:
    """Names a kind of terrain as it reads after 'blocked by'."""
    return _WORDS.get(kind) or f"the {kind.replace('-', ' ')}"
