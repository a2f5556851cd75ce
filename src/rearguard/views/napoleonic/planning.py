"""Shows moves, odds, plans and threats as JSON and as text."""

from collections.abc import Iterator

from rearguard.napoleonic.melee import Odds
from rearguard.napoleonic.movement import Move
from rearguard.napoleonic.planning.answers import Attack, Plan, Threats
from rearguard.reasons import counted
from rearguard.views.data import Json, reasons_json
from rearguard.views.lines import BAD, FAINT, GOOD, STRONG, WARNING, Line, reason_line
from rearguard.views.napoleonic.rulings import losses_json

REMEDIES_TOLD = 3


def move_json(move: Move) -> Json:
    steps = [{"at": list(step.at), "facing": step.facing} for step in move.steps]
    return {"unit": move.unit, "cost": move.cost, "steps": steps}


def odds_json(odds: Odds) -> Json:
    return {
        "chance": odds.chance,
        "attack": odds.attack,
        "defence": odds.defence,
        "modifiers": reasons_json(odds.modifiers),
    }


def attack_json(attack: Attack) -> Json:
    return {
        "hex": list(attack.at),
        **odds_json(attack.odds),
        "captures": list(attack.captures),
        **losses_json(attack.captured),
        "worth": attack.worth,
        "attackers": list(attack.attackers),
        "moves": [move_json(move) for move in attack.moves],
        "needs": list(attack.needs),
        "reasons": reasons_json(attack.reasons),
    }


def plan_json(plan: Plan) -> Json:
    return {
        "side": plan.side,
        "proven_best": plan.proven_best,
        "worth": plan.worth,
        "attacks": [attack_json(attack) for attack in plan.attacks],
        "reasons": reasons_json(plan.reasons),
    }


def threats_json(threats: Threats) -> Json:
    entries = [
        attack_json(threat.attack)
        | {"remedies": list(map(move_json, threat.remedies)), "all_tried": threat.all_tried}
        for threat in threats
    ]
    return {"side": threats.side, "threats": entries, "reasons": reasons_json(threats.reasons)}


def plan_lines(plan: Plan) -> Iterator[Line]:
    yield Line(plan.headline, style=STRONG)
    if len(plan.attacks) > 1 and plan.moves:
        yield Line("Make every move first, then fight the melees in this order.")
    for number, attack in enumerate(plan.attacks, 1):
        yield from _attack_lines(number, attack, GOOD)
    yield Line()
    yield from (reason_line(reason, "")._replace(style=FAINT) for reason in plan.reasons)


def threats_lines(threats: Threats) -> Iterator[Line]:
    yield Line(threats.headline, style=STRONG)
    for number, threat in enumerate(threats, 1):
        yield from _attack_lines(number, threat.attack, BAD)
        for move in threat.remedies[:REMEDIES_TOLD]:
            yield Line(str(move), "   Remedy: ", lead_style=GOOD)
        if more := len(threat.remedies[REMEDIES_TOLD:]):
            yield Line(f"--json lists {counted(more, 'more remedy', 'more remedies')}.", "   ", FAINT)
        if not threat.remedies:
            yield Line(threat.no_remedy, "   ", WARNING)
    yield Line()
    yield from (reason_line(reason, "")._replace(style=FAINT) for reason in threats.reasons)


def _attack_lines(number: int, attack: Attack, style: str) -> Iterator[Line]:
    yield Line()
    yield Line(attack.headline, f"{number}. ", style, style)
    for words in (*map(str, attack.moves), attack.melee_words):
        yield Line(words, "   ")
    for reason in (*attack.odds.modifiers, *attack.reasons):
        yield reason_line(reason, "     ")
