"""Draws a plan, or the threats to a side."""

from collections.abc import Iterable, Sequence

from rearguard.napoleonic.planning.answers import Attack, Plan, Threats
from rearguard.napoleonic.scenario import Scenario
from rearguard.reasons import Reason
from rearguard.views.napoleonic.orders import Orders
from rearguard.views.napoleonic.picture import draw
from rearguard.views.napoleonic.planning import melee_words
from rearguard.views.picture.sheet import Picture

_MOST_TOLD_IN_FULL = 4


def plan_picture(scenario: Scenario, plan: Plan) -> Picture:
    notes = _notes(plan.attacks, [[] for _ in plan.attacks], plan.reasons)
    orders = Orders(dict(enumerate(plan.attacks, 1)), plan.moves, notes=notes)
    return draw(scenario, (), {"title": f"A plan for {plan.side}", "subtitle": plan.headline}, orders)


def threats_picture(scenario: Scenario, threats: Threats) -> Picture:
    """Draws each threat with its first remedy."""
    attacks = [threat.attack for threat in threats]
    advice = [
        [("Remedy", str(threat.remedies[0]) if threat.remedies else threat.no_remedy)] for threat in threats
    ]
    orders = Orders(
        dict(enumerate(attacks, 1)),
        list(dict.fromkeys(move for attack in attacks for move in attack.moves)),
        list(dict.fromkeys(move for threat in threats for move in threat.remedies[:1])),
        notes=_notes(attacks, advice, threats.reasons),
    )
    return draw(scenario, (), {"title": f"Threats to {threats.side}", "subtitle": threats.headline}, orders)


def _notes(
    attacks: Sequence[Attack], advice: Sequence[Sequence[tuple[str, str]]], reasons: Iterable[Reason]
) -> list[tuple[str, str]]:
    notes = []
    for number, (attack, own_advice) in enumerate(zip(attacks, advice, strict=True), 1):
        notes.append((f"{number}. {attack.headline}", ""))
        if len(attacks) <= _MOST_TOLD_IN_FULL:
            notes += [("Move", str(move)) for move in attack.moves]
            notes.append(("Melee", melee_words(attack)))
        notes += [("Rests on", str(reason)) for reason in attack.reasons]
        notes += own_advice
    return [*notes, ("Throughout", ""), *(("", str(reason)) for reason in reasons)]
