"""What Alpha Strike adds to the shared edits: sides with home edges, and units that can be off the field."""

from dataclasses import replace
from typing import Any

from rearguard.alphastrike.play.events import RemoveSide
from rearguard.alphastrike.play.sheet import CardSheet, CardState
from rearguard.alphastrike.scenario import Side
from rearguard.battle import forces
from rearguard.battle.events import AddUnits, ChangeUnit, PlaceUnit, SetBattlefield, SetSide
from rearguard.battle.words import battlefield_text, side_text
from rearguard.errors import InputError, quoted
from rearguard.model import fold, trusted
from rearguard.reasons import counted


def _knowing_sides(state: CardState) -> CardState:
    """Returns the state with every side that a unit names among its `sides`."""
    sides = state.field.sides
    new = [side for sheet in state.sheets.values() if (side := sheet.unit.side) and side not in sides]
    return state.with_field(sides=sides | dict.fromkeys(new, Side())) if new else state


def add_units(state: CardState, event: AddUnits, outcome: object) -> tuple[CardState, str]:
    after, text = forces.add_units(state, event, outcome)
    return _knowing_sides(after), text


def change_unit(state: CardState, event: ChangeUnit, outcome: object) -> tuple[CardState, str]:
    changed = set(map(fold, event.changes))
    if "hits" in changed and "stunned" not in changed:
        event = trusted(event, changes=event.changes | {"stunned": None})
    after, text = forces.change_unit(state, event, outcome)
    sheet: CardSheet = after.sheet(forces.corrected(state.sheet(event.unit).unit, event).name)
    if sheet.marked:
        sheet.unit.changed(hits=sheet.marked)  # Its new type must be able to take what is marked.
    if changed & {"hits", "abilities"}:
        after = after.with_sheet(replace(sheet, arm=CardSheet.of(sheet.unit).arm))
    return _knowing_sides(after), text


def place_unit(state: CardState, event: PlaceUnit, outcome: object) -> tuple[CardState, str]:
    """A withdrawn unit that is put down is back on the field."""
    if event.at:
        state = state.with_sheet(state.sheet(event.unit).with_unit(withdrawn=False, under_bridge=None))
    return forces.place_unit(state, event, outcome)


def set_battlefield(state: CardState, event: SetBattlefield, _: object) -> tuple[CardState, str]:
    """Units that no longer fit are lifted off."""
    same_kind = bool(state.field.map) == bool(event.map)
    ground: Any = event.map or event.table
    lifted = {
        name: sheet.with_unit(at=None)
        for name, sheet in state.sheets.items()
        if sheet.unit.at and not (ground and same_kind and ground.holds(sheet.unit.at))
    }
    text = battlefield_text(event)
    if lifted:
        text += f" That lifts {counted(len(lifted), 'unit')} off the field."
    return state.with_field(map=event.map, table=event.table).with_sheets({**state.sheets, **lifted}), text


def set_side(state: CardState, event: SetSide, _: object) -> tuple[CardState, str]:
    old, new = event.side, event.rename or event.side
    sides = dict(_knowing_sides(state).field.sides)
    if new != old and new in sides:
        raise InputError(f"There is already a side called {quoted(new)}.")
    sides.setdefault(old, Side())
    if event.home is not None:
        sides[old] = trusted(sides[old], home=event.home)
    state = state.with_field(sides={new if name == old else name: side for name, side in sides.items()})
    return forces.with_side_renamed(state, old, new), side_text(event)


def remove_side(state: CardState, event: RemoveSide, _: object) -> tuple[CardState, str]:
    sides = dict(state.field.sides)
    if any(sheet.unit.side == event.side for sheet in state.sheets.values()):
        raise InputError(f"The side {event.side} still has units.")
    if sides.pop(event.side, None) is None:
        raise InputError(f"There is no side called {quoted(event.side)}.")
    return state.with_field(sides=sides), f"The side {event.side} is removed."
