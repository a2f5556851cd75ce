"""The handlers that games share. A game takes those that suit it, and wraps any that it must add to."""

from typing import Any

from rearguard.battle import events, forces, ground
from rearguard.battle.words import differences
from rearguard.game.play import Event, Handler, nothing
from rearguard.game.state import AnyState
from rearguard.games import game_of

Handlers = dict[type[Event], Handler[Any]]


def unmoved(state: AnyState, event: events.Move) -> None:
    event.require_unmoved(state.sheet(event.unit).unit)


def _same_turn(state: AnyState, event: events.EndTurn) -> None:
    event.require_turn(state.turn)


def _end_turn(state: AnyState, event: events.EndTurn, _: object) -> tuple[AnyState, str]:
    after, news = game_of(state.field).play.end_turn(state)
    return after.with_field(turn=state.turn + 1), f"Turn {state.turn} ends.{news}"


def _set_title(state: AnyState, event: events.SetTitle, _: object) -> tuple[AnyState, str]:
    return state.with_field(title=event.title), f"The battle is now called {event.title}."


def _set_options(state: AnyState, event: events.SetOptions, _: object) -> tuple[AnyState, str]:
    old = state.field.options
    new = old.updated(event.options)
    return state.with_field(options=new), f"The options are set: {differences(old, new)}."


FOR_ANY_GAME: Handlers = {
    events.EndTurn: Handler(_end_turn, fresh=_same_turn, check=nothing),
    events.AddUnits: Handler(forces.add_units, tidy=forces.tidy_new_units),
    events.ChangeUnit: Handler(forces.change_unit),
    events.PlaceUnit: Handler(forces.place_unit, tidy=forces.tidy_place),
    events.Face: Handler(forces.face, tidy=forces.tidy_facing),
    events.RemoveUnit: Handler(forces.remove_unit),
    events.SetTitle: Handler(_set_title),
    events.SetOptions: Handler(_set_options),
}
FOR_A_MAP: Handlers = {
    events.PaintHexes: Handler(ground.paint_hexes, check=ground.check_ground),
    events.PaintHexside: Handler(ground.paint_hexside, check=ground.check_ground),
}
FOR_A_TABLE: Handlers = dict.fromkeys(
    (events.AddTerrain, events.MoveTerrain, events.ChangeTerrain, events.RemoveTerrain),
    Handler(ground.edit_table, check=ground.check_table),
)
