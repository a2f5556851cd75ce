"""The retreat after a lost melee: one hex, if any is open."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import NamedTuple

from rearguard.geometry.hexes import DIRECTIONS, Hex, label, neighbours
from rearguard.napoleonic.assumptions import assumptions
from rearguard.napoleonic.board import Board, Ground, Prospect
from rearguard.napoleonic.closing import judge, preference
from rearguard.napoleonic.ruling import ASSUMED, PETERS, HexRuling, Ruling
from rearguard.napoleonic.scenario import Options, Scenario
from rearguard.napoleonic.unit import Unit
from rearguard.napoleonic.zoc import arcs
from rearguard.reasons import Reason

_NO_OPEN_HEX = Reason("no-open-hex", "All six hexes are closed, so it is captured.", PETERS)
_ONLY_HEX = Reason("choice", "That is the only open hex.", PETERS)
_TIE_BREAKS = (
    "rear comes before flank, and flank before front",
    "no enemy ZOC covers it",
    "it has the fewest enemy units next to it",
    "among equals it comes first, clockwise from north",
)


class Decision(NamedTuple):
    """What one Weak ZOC setting makes of a loser's hexes."""

    prospects: Sequence[Prospect]
    hexes: tuple[HexRuling, ...]
    to: Hex | None
    why: Reason


def rule(scenario: Scenario, names: Iterable[str] | None = None) -> tuple[Ruling, ...]:
    """A ruling for each loser in turn: the scenario's `retreat`, or `names` in its place."""
    losers = scenario.named(scenario.retreat if names is None else names)
    ground = Ground(scenario)
    board = Board(scenario, ground)
    # One changed retreat can change those after it, so the other setting gets a board of its own.
    return tuple(
        explained(board, unit, decision, otherwise.to)
        for unit, decision, otherwise in zip(
            losers,
            _in_turn(board, losers, scenario.options),
            _in_turn(Board(scenario, ground), losers, other_setting(scenario.options)),
            strict=True,
        )
    )


def after(scenario: Scenario, rulings: Iterable[Ruling]) -> Scenario:
    """The position once `rulings` are carried out."""
    ends = {ruling.unit: ruling.to for ruling in rulings}
    units = [
        unit.changed(at=ends[unit.name]) if unit.name in ends else unit
        for unit in scenario.units
        if ends.get(unit.name, unit.at)
    ]
    waiting = [unit.name for unit in scenario.named(scenario.retreat) if unit.name not in ends]
    return scenario.changed(units=units, retreat=waiting)


def other_setting(options: Options) -> Options:
    return options.model_copy(update={"weak_zoc": not options.weak_zoc})


def decide(board: Board, unit: Unit, options: Options, losers: Collection[str] = ()) -> Decision:
    prospects, kind = board.prospects(unit, losers), unit.kind
    around = zip(DIRECTIONS, neighbours(unit.at), arcs(unit, board.series), prospects, strict=True)
    hexes = tuple(
        [HexRuling(way, at, arc, *judge(found, kind, arc, options)) for way, at, arc, found in around]
    )
    return Decision(prospects, hexes, *_choose(board, unit, hexes, prospects))


def explained(board: Board, unit: Unit, decision: Decision, otherwise: Hex | None) -> Ruling:
    """The ruling, given where the unit would go under the other Weak ZOC setting."""
    reasons = [decision.why]
    if unit.can_retreat:
        reasons += assumptions(board, unit, decision.hexes, decision.prospects)
    if otherwise != decision.to:
        outcome = f"retreat to {label(otherwise)}" if otherwise else "be eliminated"
        text = f"With Weak ZOC {'off' if board.options.weak_zoc else 'on'} it would {outcome}."
        reasons.append(Reason("other-weak-zoc", text, ASSUMED if decision.to and otherwise else PETERS))
    return Ruling(unit.name, unit.at, decision.to, decision.hexes, tuple(reasons))


def _in_turn(board: Board, losers: Sequence[Unit], options: Options) -> Iterator[Decision]:
    """Each unit moves only when the next decision is asked for."""
    names = {unit.name for unit in losers}
    for unit in losers:
        yield (decision := decide(board, unit, options, names))
        board.lift(unit)
        if decision.to:
            board.place(unit.model_copy(update={"at": decision.to}))


def _choose(
    board: Board, unit: Unit, hexes: Sequence[HexRuling], prospects: Sequence[Prospect]
) -> tuple[Hex | None, Reason]:
    if not unit.can_retreat:
        what = "A wagon" if unit.kind == "wagon" else "Unlimbered artillery"
        return None, Reason("cannot-retreat", f"{what} cannot retreat, whatever is open.", ASSUMED)
    liked = [(preference(prospects[way], one.arc), way) for way, one in enumerate(hexes) if one.open]
    if len(liked) < 2:
        return (hexes[liked[0][1]].at, _ONLY_HEX) if liked else (None, _NO_OPEN_HEX)
    # Counting enemies is the slow part, and only those hexes that tie for the lead need it.
    lead = min(liked)[0]
    best, second, *_ = sorted(
        [
            (*rank, len(board.enemies(unit, neighbours(hexes[way].at))) if rank == lead else 0, way)
            for rank, way in liked
        ]
    )
    why = next(text for text, ours, theirs in zip(_TIE_BREAKS, best, second, strict=True) if ours != theirs)
    to = hexes[best[-1]].at
    return to, Reason("choice", f"Of {len(liked)} open hexes it takes {label(to)}: {why}.", ASSUMED)
