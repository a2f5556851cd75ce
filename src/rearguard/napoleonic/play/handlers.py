"""This lists every event that a Napoleonic or Civil War battle takes, with its handler."""

from dataclasses import replace

from rearguard.battle.events import ChangeUnit, Move, PaintHexside, RemoveUnit, SetBattlefield, SetSide
from rearguard.battle.ground import check_ground
from rearguard.battle.handlers import FOR_A_MAP, FOR_ANY_GAME, Handlers
from rearguard.game.play import Handler, Play
from rearguard.napoleonic.play import edits, events, melee, moving, orders
from rearguard.napoleonic.play.sheet import CounterSheet, CounterState

_OWN: Handlers = {
    events.LoseMelee: melee.LOSE_MELEE,
    events.SetRetreat: melee.SET_RETREAT,
    events.HoldMelee: melee.HOLD_MELEE,
    events.MakeMoves: orders.MAKE_MOVES,
    Move: moving.MOVE,
    ChangeUnit: Handler(edits.change_unit, tidy=edits.tidy_change),
    PaintHexside: replace(FOR_A_MAP[PaintHexside], fresh=edits.something_to_erase),
    RemoveUnit: Handler(edits.remove_unit),
    SetBattlefield: Handler(edits.set_battlefield, check=check_ground),
    SetSide: Handler(edits.set_side, decide=edits.counters_to_rename),
}


def _end_turn(state: CounterState) -> tuple[CounterState, str]:
    spent = (
        sheet for sheet in state.sheets.values() if sheet.unit.attacked or sheet.unit.points_left is not None
    )
    rested = {sheet.unit.name: sheet.changed(unit=sheet.unit.refreshed()) for sheet in spent}
    return state.with_sheets({**state.sheets, **rested}), ""


def _with_losers_by_name(state: CounterState) -> CounterState:
    """Spells each of the losers as its unit does, so that an edit to the unit finds it in the list."""
    losers = state.scenario.named(state.field.retreat)
    return state.with_field(retreat=tuple(unit.name for unit in losers))


PLAY = Play(
    CounterSheet, events.CounterOutcome, FOR_ANY_GAME | FOR_A_MAP | _OWN, _end_turn, _with_losers_by_name
)
