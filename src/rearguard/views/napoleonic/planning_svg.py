"""Draws a plan, or the threats to a side, with one panel for each part of the front."""

from collections.abc import Mapping, Sequence

from rearguard.geometry.hexes import distance
from rearguard.napoleonic.planning.answers import Attack, Plan, Threat, Threats
from rearguard.napoleonic.scenario import Scenario
from rearguard.views.napoleonic.orders import Orders
from rearguard.views.napoleonic.picture import draw
from rearguard.views.picture.sheet import side_by_side

_ONE_PANEL = 7  # An attack shares a panel whose first attack is within this many hexes.
_MOST_TOLD_IN_FULL = 4


def plan_svg(scenario: Scenario, plan: Plan) -> str:
    return _panels(scenario, f"A plan for {plan.side}", plan, plan.attacks, {})


def threats_svg(scenario: Scenario, threats: Threats) -> str:
    """Draws each threat with its first remedy."""
    attacks = [threat.attack for threat in threats]
    return _panels(scenario, f"Threats to {threats.side}", threats, attacks, dict(enumerate(threats, 1)))


def _panels(
    scenario: Scenario,
    title: str,
    found: Plan | Threats,
    attacks: Sequence[Attack],
    threats: Mapping[int, Threat],
) -> str:
    groups: list[dict[int, Attack]] = []
    for number, attack in enumerate(attacks, 1):
        near = (group for group in groups if distance(group[min(group)].at, attack.at) <= _ONE_PANEL)
        if (group := next(near, None)) is None:
            groups.append(group := {})
        group[number] = attack
    pictures = []
    for index, group in enumerate(groups or [{}]):
        notes = _notes(group, threats)
        if index == 0:
            notes += [("Throughout", ""), *(("", str(reason)) for reason in found.reasons)]
        orders = Orders(
            group,
            list(dict.fromkeys(move for attack in group.values() for move in attack.moves)),
            [move for number in group if number in threats for move in threats[number].remedies[:1]],
            notes=notes,
        )
        heading = f"{title}: part {index + 1} of {len(groups)}" if len(groups) > 1 else title
        pictures.append(draw(scenario, (), {"title": heading, "subtitle": found.headline}, orders))
    return side_by_side(pictures) if len(pictures) > 1 else pictures[0].svg()


def _notes(attacks: Mapping[int, Attack], threats: Mapping[int, Threat]) -> list[tuple[str, str]]:
    notes = []
    for number, attack in attacks.items():
        notes.append((f"{number}. {attack.headline}", ""))
        if len(attacks) <= _MOST_TOLD_IN_FULL:
            notes += [("Move", str(move)) for move in attack.moves]
            notes.append(("Odds", attack.melee_words))
        notes += [("Rests on", str(reason)) for reason in attack.reasons]
        if threat := threats.get(number):
            notes.append(("Remedy", str(threat.remedies[0]) if threat.remedies else threat.no_remedy))
    return notes
