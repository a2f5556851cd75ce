"""What damaging terrain takes from a unit that moves through it."""

from collections.abc import Iterable, Mapping

from rearguard.alphastrike.hits import Condition, apply_hit
from rearguard.alphastrike.ruling import Toll
from rearguard.alphastrike.scenario import Scenario, Unit
from rearguard.reasons import counted, listed

_RISKS = {"crust": "the crust can break", "collision": "it can be hurt forcing its way through"}


def toll(scenario: Scenario, unit: Unit, now: Condition, turns: Iterable[Mapping[str, float]]) -> Toll | None:
    """`turns` holds, for each turn, the inches of Move spent in each damaging kind."""
    rules, damage, heat, drowns = scenario.terrain_rules, 0, 0, False
    spent: dict[str, float] = {}
    for exposure in turns:
        for kind, inches in exposure.items():
            spent[kind] = spent.get(kind, 0) + inches
            harm, points = rules[kind].harm, 0
            if harm == "lava" and not now.armor:
                points = 1 + int(inches / 2 + 1e-6)
            elif harm == "fire" and unit.family != "mech":
                points = 1
            heat += harm in ("lava", "fire") and unit.family == "mech"
            drowns |= harm == "drowning"
            damage += points
            now = apply_hit(unit, now, points)
    if not spent:
        return None
    prices = [f"{damage} damage"] * bool(damage) + [f"+{heat} heat"] * bool(heat)
    prices += dict.fromkeys(_RISKS[rules[kind].harm] for kind in spent if rules[kind].harm in _RISKS)
    if drowns or now.destroyed:
        prices.append("with no armor it is destroyed under water" if drowns else "that destroys it")
    places = (
        f"{counted(inches, 'inch', 'inches')} of Move in {words(kind)}"
        if inches
        else f"its base over the rim of {words(kind)}"
        for kind, inches in spent.items()
    )
    return Toll(damage, heat, not (drowns or now.destroyed), f"{listed(places)}: {listed(prices)}")


def words(kind: str) -> str:
    return f"the {kind.replace('-', ' ')}"
