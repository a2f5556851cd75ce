"""Puts the model of a simulation into words, for a reader who must judge how far to trust it."""

from collections.abc import Iterator, Sequence

from rearguard.alphastrike.combat.abilities import not_counted
from rearguard.alphastrike.play.repairs import Profile
from rearguard.alphastrike.scenario import Scenario, Tactic, Targets
from rearguard.reasons import OUR_READING, Reason, listed, some

_TACTICS: dict[Tactic, str] = {
    "engage": "a unit takes the hex with the best expected exchange of fire, and closes in if it has no shot",
    "hold": "a unit never moves unless it is withdrawing",
}
_TARGETS: dict[Targets, str] = {
    "fighting": "a unit shoots to cripple, and at a withdrawing enemy only if it has no other target",
    "finish": "a unit shoots for the likeliest kill, withdrawing or not",
}


def assumptions(scenarios: Sequence[Scenario], prices: Profile) -> Iterator[Reason]:
    """Yields what the games take for granted. There is a scenario for each setting that is compared."""
    sides = [side for scenario in scenarios for side in scenario.sides.values()]
    last_turns = listed(map(str, dict.fromkeys(scenario.options.turns for scenario in scenarios)), "or")
    texts: dict[str, str] = {
        "victory": f"The last side with a unit still fighting wins. After turn {last_turns} it is a draw.",
        "withdrawal": "A withdrawing unit takes the planned route home, and fires on the way.",
        **{
            tactic: f"With tactic {tactic}, {_TACTICS[tactic]}." for tactic in (side.tactic for side in sides)
        },
        **{kind: f"With targets {kind}, {_TARGETS[kind]}." for kind in (side.targets for side in sides)},
        "fire": "Each side moves its units in a random order, and no hit is from the rear. A unit overheats "
        "only to make a hit decisive, and holds fire to cool when heat more than halves its chance.",
        "repairs": f"The repair bill is at the {prices.name} prices. It covers the units that come home, and "
        "the wrecks that are salvaged.",
    }
    yield from (Reason(code, text, OUR_READING) for code, text in texts.items())
    units = [unit for scenario in scenarios for unit in scenario.units]
    if any(not_counted(unit, unit, physical=False) for unit in units):
        text = "Special attacks and aids, such as indirect fire, artillery and C3, are not counted."
        yield Reason("not-counted", text, OUR_READING)
    if unpriced := tuple(dict.fromkeys(unit.name for unit in units if prices.price(unit, "armor") is None)):
        text = f"With no {prices.per} on the card, the bill leaves out {some(unpriced)}."
        yield Reason("unpriced", text, OUR_READING, unpriced)
