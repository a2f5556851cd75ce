"""The loser of a melee retreats one hex, if any is open."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import NamedTuple

from rearguard.geometry.hexes import DIRECTIONS, Hex, neighbours
from rearguard.model import trusted
from rearguard.napoleonic.assumptions import assumptions
from rearguard.napoleonic.board import Board, Prospect
from rearguard.napoleonic.closing import judge, preference
from rearguard.napoleonic.ruling import HexRuling, Losses, Ruling
from rearguard.napoleonic.scenario import Options, Scenario
from rearguard.napoleonic.series import ASSUMED, MANUAL
from rearguard.napoleonic.unit import Unit
from rearguard.napoleonic.zoc import arcs
from rearguard.reasons import Reason, listed

_TIE_BREAKS = (
    "rear comes before flank, and flank before front",
    "no enemy ZOC covers it",
    "it has the fewest enemy units next to it",
    "among equals it comes first, clockwise from north",
)


class Decision(NamedTuple):
    """This is what one Weak ZOC setting makes of a loser's hexes."""

    prospects: Sequence[Prospect]
    hexes: tuple[HexRuling, ...]
    to: Hex | None
    why: Reason


def rule(scenario: Scenario, names: Iterable[str] | None = None) -> tuple[Ruling, ...]:
    """Rules on each loser in turn: those of the scenario's `retreat`, or the units and hexes in `names`."""
    return rule_on(Board(scenario), scenario.named(scenario.retreat if names is None else names))


def rule_on(board: Board, losers: Sequence[Unit]) -> tuple[Ruling, ...]:
    """Rules on each loser in turn, and leaves the board as it was."""
    names = {unit.name for unit in losers}
    decisions, assumed = [], []
    with board.trial():
        # The last loser is not asked to move, as nobody is left whom that could affect.
        for unit, decision in zip(losers, _in_turn(board, losers, board.options), strict=False):
            decisions.append(decision)
            assumed.append(_assumed(board, unit, decision, names))
    otherwise = _under_other_setting(board, losers, decisions)
    return tuple(
        _explained(board, unit, decision, resting_on, other_end, names)
        for unit, decision, resting_on, other_end in zip(losers, decisions, assumed, otherwise, strict=True)
    )


def retreat_all(board: Board, losers: Sequence[Unit], options: Options) -> list[Hex | None]:
    """Makes the retreats on the board. Returns where each loser went, or None for one that is captured."""
    return [decision.to for decision in _in_turn(board, losers, options)]


def after(scenario: Scenario, rulings: Iterable[Ruling]) -> Scenario:
    """Returns the position once `rulings` are carried out."""
    ends = {ruling.unit: ruling.to for ruling in rulings}
    units = [
        unit.changed(at=ends[unit.name]) if unit.name in ends else unit
        for unit in scenario.units
        if ends.get(unit.name, unit.at)
    ]
    waiting = [unit.name for unit in scenario.named(scenario.retreat) if unit.name not in ends]
    return scenario.changed(units=units, retreat=waiting)


def other_setting(options: Options) -> Options:
    return trusted(options, weak_zoc=not options.weak_zoc)


def _under_other_setting(
    board: Board, losers: Sequence[Unit], decisions: Sequence[Decision]
) -> list[Hex | None]:
    """Returns where each loser would go. Weak ZOC changes nothing unless one meets a ZOC in its arcs."""
    weak_arcs = board.options.weak_zoc_arcs
    for decision in decisions:
        for one, found in zip(decision.hexes, decision.prospects, strict=True):
            if found.zoc and one.arc in weak_arcs:
                with board.trial():
                    return retreat_all(board, losers, other_setting(board.options))
    return [decision.to for decision in decisions]


def _in_turn(board: Board, losers: Sequence[Unit], options: Options) -> Iterator[Decision]:
    """Decides on each loser. A unit moves only when the next decision is asked for."""
    names = {unit.name for unit in losers}
    for unit in losers:
        decision = _decide(board, unit, options, names)
        yield decision
        if decision.to:
            board.move(unit, decision.to, unit.facing)
        else:
            board.lift(unit)


def _decide(board: Board, unit: Unit, options: Options, losers: Collection[str]) -> Decision:
    prospects, kind, series = board.prospects(unit, losers), unit.kind, board.series
    around = zip(DIRECTIONS, neighbours(unit.at), arcs(unit, series), prospects, strict=True)
    hexes = tuple(
        [
            HexRuling(direction, at, arc, *judge(found, kind, arc, options, series), board.label(at))
            for direction, at, arc, found in around
        ]
    )
    return Decision(prospects, hexes, *_choose(board, unit, hexes, prospects))


def _choose(
    board: Board, unit: Unit, hexes: Sequence[HexRuling], prospects: Sequence[Prospect]
) -> tuple[Hex | None, Reason]:
    if not unit.can_retreat:
        what = "A wagon" if unit.kind == "wagon" else "Unlimbered artillery"
        return None, Reason("cannot-retreat", f"{what} cannot retreat, whatever is open.", ASSUMED)
    ranks = {index: preference(prospects[index], one.arc) for index, one in enumerate(hexes) if one.open}
    if not ranks:
        return None, Reason(
            "no-open-hex", "All six hexes are closed, so it is captured.", board.series.source
        )
    if len(ranks) == 1:
        return hexes[min(ranks)].at, Reason("choice", "That is the only open hex.", board.series.source)
    lead, scores = min(ranks.values()), []
    for index, rank in ranks.items():
        # Counting enemies is the slow part, and only those hexes that tie for the lead need it.
        enemies = len(board.enemies(unit, neighbours(hexes[index].at))) if rank == lead else 0
        scores.append((*rank, enemies, index))
    best, second, *_ = sorted(scores)
    why = next(text for text, ours, theirs in zip(_TIE_BREAKS, best, second, strict=True) if ours != theirs)
    chosen = hexes[best[-1]]
    return chosen.at, Reason("choice", f"Of {len(ranks)} open hexes it takes {chosen.label}: {why}.", ASSUMED)


def _assumed(board: Board, unit: Unit, decision: Decision, losers: Collection[str]) -> Sequence[Reason]:
    return assumptions(board, unit, decision.hexes, decision.prospects, losers) if unit.can_retreat else ()


def _explained(
    board: Board,
    unit: Unit,
    decision: Decision,
    assumed: Sequence[Reason],
    otherwise: Hex | None,
    losers: Collection[str],
) -> Ruling:
    """The board is as it was before any retreat. `otherwise` is the end under the other Weak ZOC setting."""
    reasons = [decision.why, *assumed]
    if otherwise != decision.to:
        outcome = f"retreat to {board.label(otherwise)}" if otherwise else "be eliminated"
        text = f"With Weak ZOC {'off' if board.options.weak_zoc else 'on'} it would {outcome}."
        reasons.append(
            Reason("other-weak-zoc", text, ASSUMED if decision.to and otherwise else board.series.source)
        )
    if standing := [mate.name for mate in board.stack(unit.at) if mate.name not in losers]:
        text = (
            f"{listed(standing)} {'was' if len(standing) == 1 else 'were'} left standing. "
            f"A melee beats every unit in a hex: name {board.label(unit.at)} to rule on them all."
        )
        reasons.append(Reason("left-standing", text, MANUAL, tuple(standing)))
    hexes = tuple([_with_ground(board, unit, one) for one in decision.hexes])
    captured = Losses() if decision.to else Losses.of([unit])
    return Ruling(unit.name, unit.at, decision.to, hexes, tuple(reasons), captured)


def _with_ground(board: Board, unit: Unit, one: HexRuling) -> HexRuling:
    features = board.ground.features(unit.at, one.at)
    return one._replace(ground=features) if features else one
