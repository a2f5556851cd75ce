"""Finds what the enemy could capture next turn, hex by hex."""

from rearguard.napoleonic.board import Board
from rearguard.napoleonic.effort import Effort
from rearguard.napoleonic.melee import MELEE_ASSUMED
from rearguard.napoleonic.movement import MOVEMENT_ASSUMED, MovementRules
from rearguard.napoleonic.planning.answers import Attack, Threat, Threats
from rearguard.napoleonic.planning.army import Army
from rearguard.napoleonic.planning.draft import Draft
from rearguard.napoleonic.planning.remedies import Remedies
from rearguard.napoleonic.scenario import Scenario
from rearguard.napoleonic.series import ASSUMED
from rearguard.napoleonic.unit import Unit
from rearguard.reasons import Reason, listed

# Each hex has an effort of its own, and a share of an effort that a small position gets nearly all of.
_EACH_ATTACK, _FOR_ATTACKS = 1_500, 40_000
_EACH_REMEDY, _FOR_REMEDIES = 3_000, 150_000
_ANY_CHANCE = 1e-9

_AS_THEY_ARE = Reason(
    "assumption",
    "The enemy has its full movement, and those now routed, fixed or disordered stay so.",
    ASSUMED,
)


def threats(scenario: Scenario, side: str) -> Threats:
    """Returns the enemy's best attack on each hex of `side` and its allies, with the remedies for it."""
    board, own = Board(scenario), scenario.army(side)
    movement = MovementRules(scenario, board.ground)
    friends, camps = Army(board, movement, scenario.melee, own), dict[str, list[Unit]]()
    for unit in scenario.units:
        if unit.name not in friends.units:
            camps.setdefault(board.camps[unit.side], []).append(unit.refreshed())
    enemies = [Army(board, movement, scenario.melee, units) for units in camps.values()]
    hexes = dict.fromkeys(unit.at for unit in own)
    targets = [(army, target) for army in enemies for target in army.targets(hexes)]
    attacks: list[Attack] = []
    undecided = []
    for army, target in targets:
        draft = Draft(army)
        proven = draft.improve([target], Effort(_EACH_ATTACK + _FOR_ATTACKS / len(targets) ** 2))
        if not (proven or draft.commitments):
            # A missed threat costs a player more than a wait does.
            proven = draft.improve([target], Effort(10 * _EACH_ATTACK), enough=_ANY_CHANCE)
        if draft.commitments:
            attacks += draft.finish()[0]
        elif not proven:
            undecided.append(board.label(target.at))
    attacks.sort(key=lambda attack: -attack.worth)
    found = []
    for attack in attacks:
        effort = Effort(_EACH_REMEDY + _FOR_REMEDIES / len(attacks) ** 1.5)
        found.append(Threat(attack, *Remedies(friends, enemies, attack, effort).find()))
    reasons = [MOVEMENT_ASSUMED, MELEE_ASSUMED, _AS_THEY_ARE]
    if undecided:
        text = f"The search could neither find nor rule out a capture in {listed(undecided)}."
        reasons.append(Reason("undecided", text, ASSUMED))
    return Threats(scenario.side(side), tuple(found), tuple(reasons))
