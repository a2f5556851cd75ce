"""The retreat after a lost melee: one hex, if any is open."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace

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
    "of the equally good ones it comes first, clockwise from north",
)


def rule(scenario: Scenario, names: Iterable[str] | None = None) -> tuple[Ruling, ...]:
    """A ruling for each loser in turn: the scenario's `retreat`, or `names` in its place."""
    losers = scenario.named(scenario.retreat if names is None else names)
    ground, other = Ground(scenario), other_setting(scenario.options)
    rulings = list(_in_turn(Board(scenario, ground), losers, scenario.options))
    if not any(map(_zoc_matters, rulings)):
        return tuple(rulings)
    # One changed retreat can change those after it, so the other setting gets a whole run of its own.
    otherwise = _in_turn(Board(scenario, ground), losers, other)
    return tuple(compared(ruling, there, other) for ruling, there in zip(rulings, otherwise, strict=True))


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


def rule_on(board: Board, unit: Unit, options: Options, losers: Collection[str] = ()) -> Ruling:
    """The ruling on one unit, which is left where it stands."""
    prospects = board.prospects(unit, losers)
    around = zip(DIRECTIONS, neighbours(unit.at), arcs(unit, board.series), prospects, strict=True)
    hexes = tuple(
        [HexRuling(way, at, arc, *judge(found, unit.kind, arc, options)) for way, at, arc, found in around]
    )
    if not unit.can_retreat:
        what = "A wagon" if unit.kind == "wagon" else "Unlimbered artillery"
        reason = Reason("cannot-retreat", f"{what} cannot retreat, whatever is open.", ASSUMED)
        return Ruling(unit.name, unit.at, None, hexes, (reason,))
    to, reason = _choose(board, unit, hexes, prospects)
    return Ruling(
        unit.name, unit.at, to, hexes, (reason, *assumptions(board, unit, hexes, prospects, options))
    )


def compared(ruling: Ruling, otherwise: Ruling, other: Options) -> Ruling:
    """`ruling`, with a word on the other Weak ZOC setting if that changes the outcome."""
    if otherwise.to == ruling.to:
        return ruling
    outcome = f"retreat to {label(otherwise.to)}" if otherwise.to else "be eliminated"
    text = f"With Weak ZOC {'on' if other.weak_zoc else 'off'} it would {outcome}."
    source = ASSUMED if ruling.to and otherwise.to else PETERS
    return replace(ruling, reasons=(*ruling.reasons, Reason("other-weak-zoc", text, source)))


def _in_turn(board: Board, losers: Sequence[Unit], options: Options) -> Iterator[Ruling]:
    names = {unit.name for unit in losers}
    for unit in losers:
        ruling = rule_on(board, unit, options, names)
        board.lift(unit)
        if ruling.to:
            board.place(unit.model_copy(update={"at": ruling.to}))
        yield ruling


def _zoc_matters(ruling: Ruling) -> bool:
    return any(reason.code in ("enemy-zoc", "weak-zoc") for one in ruling.hexes for reason in one.reasons)


def _choose(
    board: Board, unit: Unit, hexes: Sequence[HexRuling], prospects: Sequence[Prospect]
) -> tuple[Hex | None, Reason]:
    ranked = sorted(
        (*preference(found, one.arc), len(board.enemies(unit, neighbours(one.at))), index)
        for index, (one, found) in enumerate(zip(hexes, prospects, strict=True))
        if one.open
    )
    if not ranked:
        return None, _NO_OPEN_HEX
    to = hexes[ranked[0][-1]].at
    if len(ranked) == 1:
        return to, _ONLY_HEX
    why = next(text for text, best, second in zip(_TIE_BREAKS, *ranked[:2], strict=True) if best != second)
    return to, Reason("choice", f"Of {len(ranked)} open hexes it takes {label(to)}: {why}.", ASSUMED)
