"""Every event that a Napoleonic or Civil War battle takes, with its handler."""

from rearguard.battle.events import ChangeUnit, Move, RemoveUnit, SetBattlefield, SetSide
from rearguard.battle.ground import check_ground
from rearguard.battle.handlers import FOR_A_MAP, FOR_ANY_GAME, Handlers
from rearguard.game.play import Handler, Play
from rearguard.napoleonic.play import edits, events, melee, moving
from rearguard.napoleonic.play.sheet import CounterSheet, CounterState

_OWN: Handlers = {
    events.LoseMelee: melee.LOSE_MELEE,
    events.SetRetreat: melee.SET_RETREAT,
    Move: moving.MOVE,
    ChangeUnit: Handler(edits.change_unit),
    RemoveUnit: Handler(edits.remove_unit),
    SetBattlefield: Handler(edits.set_battlefield, check=check_ground),
    SetSide: Handler(edits.set_side),
}


def _end_turn(state: CounterState) -> tuple[CounterState, str]:
    return state, ""


def _with_losers_by_name(state: CounterState) -> CounterState:
    """Spells each of the losers as its unit does, so that an edit to the unit finds it in the list."""
    losers = state.scenario.named(state.field.retreat)
    return state.with_field(retreat=tuple(unit.name for unit in losers))


PLAY = Play(
    CounterSheet, events.CounterOutcome, FOR_ANY_GAME | FOR_A_MAP | _OWN, _end_turn, _with_losers_by_name
)
