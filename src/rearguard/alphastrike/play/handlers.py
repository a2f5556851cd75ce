"""Lists every event that an Alpha Strike battle takes, with its handler."""

from dataclasses import replace

from rearguard.alphastrike.play import attacking, edits, events, leaving, marking, moving
from rearguard.alphastrike.play.attack import Attack
from rearguard.alphastrike.play.end_phase import end_phase, require_rolls_made
from rearguard.alphastrike.play.refit import REFIT, Refit
from rearguard.alphastrike.play.sheet import CardSheet
from rearguard.battle.events import AddUnits, ChangeUnit, EndTurn, Move, PlaceUnit, SetBattlefield, SetSide
from rearguard.battle.ground import check_ground
from rearguard.battle.handlers import FOR_A_MAP, FOR_A_TABLE, FOR_ANY_GAME, Handlers
from rearguard.game.play import Handler, Play

_OWN: Handlers = {
    Attack: attacking.ATTACK,
    events.Damage: marking.DAMAGE,
    events.Roll: marking.ROLL,
    events.Critical: marking.CRITICAL,
    events.Heat: marking.HEAT,
    events.HoldFire: marking.HOLD_FIRE,
    events.Measure: leaving.MEASURE,
    events.OrderHome: leaving.ORDER_HOME,
    events.BailOut: leaving.BAIL_OUT,
    events.Leave: leaving.LEAVE,
    Refit: REFIT,
    Move: moving.MOVE,
    EndTurn: replace(FOR_ANY_GAME[EndTurn], decide=require_rolls_made),
    AddUnits: Handler(edits.add_units, tidy=edits.tidy_new_units),
    ChangeUnit: Handler(edits.change_unit, tidy=edits.tidy_change),
    PlaceUnit: replace(FOR_ANY_GAME[PlaceUnit], apply=edits.place_unit),
    SetBattlefield: Handler(edits.set_battlefield, check=check_ground),
    SetSide: Handler(edits.set_side, fresh=edits.require_side, tidy=edits.tidy_side),
    events.RemoveSide: Handler(edits.remove_side),
}

_ALL = FOR_ANY_GAME | FOR_A_MAP | FOR_A_TABLE | _OWN

PLAY = Play(CardSheet, events.CardOutcome, _ALL, end_phase, prepare=edits.knowing_sides)
