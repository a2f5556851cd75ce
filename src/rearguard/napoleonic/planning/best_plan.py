"""Finds the plan of most worth: quickly target by target, and then exactly where the fight is small."""

from collections import Counter
from collections.abc import Iterator, Sequence

from rearguard.geometry.hexes import Hex
from rearguard.napoleonic.board import Board
from rearguard.napoleonic.effort import Effort
from rearguard.napoleonic.melee import MELEE_ASSUMED
from rearguard.napoleonic.movement import MOVEMENT_ASSUMED, MovementRules
from rearguard.napoleonic.planning.answers import Plan
from rearguard.napoleonic.planning.army import Army
from rearguard.napoleonic.planning.draft import Draft
from rearguard.napoleonic.planning.ordering import chain
from rearguard.napoleonic.planning.targets import Target
from rearguard.napoleonic.scenario import Scenario
from rearguard.napoleonic.series import ASSUMED
from rearguard.reasons import Reason

# Each target has an effort of its own, so time grows in line with the front. The effort for proofs is shared
# out among the targets, so a small position gets nearly all of it.
_EACH_TARGET, _FOR_PROOFS = 2_000, 150_000
_MOST_TARGETS_PROVED = 6
_FAIR_CHANCE = 0.6

_NO_ADVANCE = Reason("assumption", "The attackers stay where they are after a melee, won or lost.", ASSUMED)


def plan(scenario: Scenario, side: str) -> Plan:
    """Returns the captures of most worth that `side` and its allies can make this turn."""
    board = Board(scenario)
    army = Army(board, MovementRules(scenario, board.ground), scenario.melee, scenario.army(side))
    targets = army.targets(dict.fromkeys(unit.at for unit in scenario.units if unit.name not in army.units))
    targets.sort(key=lambda target: -target.captures[0].value)
    draft, proven = Draft(army), True
    # Each target first takes only the units for a fair chance, which leaves some for the next.
    for target in targets:
        draft.improve([target], Effort(_EACH_TARGET), _FAIR_CHANCE)
    settled = {target: draft.improve([target], Effort(_EACH_TARGET)) for target in targets}
    for group in _independent(targets):
        if len(group) == 1 and settled[group[0]]:
            continue
        share = len(group) / len(targets)
        if len(group) <= _MOST_TARGETS_PROVED:
            proven &= draft.improve(group, Effort(_EACH_TARGET * len(group) + _FOR_PROOFS * share**2))
        else:
            proven = False
            for pair in _rivals(group):
                draft.improve(pair, Effort(_EACH_TARGET + _FOR_PROOFS / len(targets) ** 2))
    attacks, moves = draft.finish()
    reasons = [MOVEMENT_ASSUMED, MELEE_ASSUMED, *([_NO_ADVANCE] if len(attacks) > 1 else [])]
    return Plan(scenario.side(side), tuple(attacks), tuple(moves), proven, tuple(reasons))


def _independent(targets: Sequence[Target]) -> Iterator[list[Target]]:
    """Splits the targets into groups that share no unit, and are too far apart for a retreat to matter."""
    by_hex, by_unit, seen = {target.at: target for target in targets}, _by_unit(targets), set[Hex]()
    for first in targets:
        if first.at in seen:
            continue
        group = [first]
        seen.add(first.at)
        for target in group:
            linked = [by_hex[at] for at in chain([target.at], by_hex.keys() - seen, 2)]
            for other in (*linked, *(other for unit in target.units for other in by_unit.pop(unit.name, ()))):
                if other.at not in seen:
                    seen.add(other.at)
                    group.append(other)
        yield sorted(group, key=lambda target: -target.captures[0].value)


def _rivals(targets: Sequence[Target]) -> list[tuple[Target, ...]]:
    """Pairs each target with the one that could use most of the same units."""
    by_unit, pairs = _by_unit(targets), dict[frozenset[Hex], tuple[Target, Target]]()
    for target in targets:
        shared = Counter(other for name in target.stances for other in by_unit[name] if other is not target)
        for rival, _ in shared.most_common(1):
            pairs.setdefault(frozenset((target.at, rival.at)), (target, rival))
    return list(pairs.values())


def _by_unit(targets: Sequence[Target]) -> dict[str, list[Target]]:
    by_unit: dict[str, list[Target]] = {}
    for target in targets:
        for unit in target.units:
            by_unit.setdefault(unit.name, []).append(target)
    return by_unit
