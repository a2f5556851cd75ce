"""What this game adds to the shared edits: the list of losers and the allies follow a change of name."""

from rearguard.battle import forces
from rearguard.battle.events import ChangeUnit, RemoveUnit, SetBattlefield, SetSide
from rearguard.battle.words import battlefield_text, side_text
from rearguard.errors import InputError
from rearguard.napoleonic.play.sheet import CounterState, with_loser_renamed


def change_unit(state: CounterState, event: ChangeUnit, outcome: object) -> tuple[CounterState, str]:
    old = state.sheet(event.unit).unit
    after, text = forces.change_unit(state, event, outcome)
    return with_loser_renamed(after, old.name, forces.corrected(old, event).name), text


def remove_unit(state: CounterState, event: RemoveUnit, outcome: object) -> tuple[CounterState, str]:
    state = with_loser_renamed(state, state.sheet(event.unit).unit.name, None)
    return forces.remove_unit(state, event, outcome)


def set_battlefield(state: CounterState, event: SetBattlefield, _: object) -> tuple[CounterState, str]:
    if event.table or not event.map:
        raise InputError("These rules need a hex map.")
    return state.with_field(map=event.map), battlefield_text(event)


def set_side(state: CounterState, event: SetSide, _: object) -> tuple[CounterState, str]:
    if event.home:
        raise InputError("Only an Alpha Strike side has a home edge.")
    old, new, options = event.side, event.rename or event.side, state.field.options
    allies = [[new if name == old else name for name in names] for names in options.allies]
    state = state.with_field(options=options.changed(allies=allies))
    return forces.with_side_renamed(state, old, new), side_text(event)
