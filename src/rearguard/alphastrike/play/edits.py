"""Adds to the shared edits what Alpha Strike needs: sides with home edges, and units off the field."""

from dataclasses import replace
from typing import Any

from rearguard.alphastrike.play.events import RemoveSide
from rearguard.alphastrike.play.sheet import CardSheet, CardState
from rearguard.alphastrike.scenario import Side
from rearguard.battle import forces, ground
from rearguard.battle.events import AddUnits, ChangeUnit, Keys, PlaceUnit, SetBattlefield, SetSide
from rearguard.battle.words import battlefield_text, side_text
from rearguard.errors import InputError, Stale, quoted
from rearguard.model import fold, trusted
from rearguard.reasons import counted


def knowing_sides(state: CardState) -> CardState:
    """Returns the state with every side that a unit names among its `sides`."""
    sides = state.field.sides
    new = [side for sheet in state.sheets.values() if (side := sheet.unit.side) and side not in sides]
    return state.with_field(sides=sides | dict.fromkeys(new, Side())) if new else state


def _spelling(side: str, known: list[str]) -> str:
    """Returns the spelling that `side` has among the `known` ones, to which a new side is added."""
    if side not in known:
        alike = [name for name in known if name.casefold() == side.casefold()]
        if alike:
            return alike[0]
        known.append(side)
    return side


def tidy_new_units(state: CardState, event: AddUnits) -> AddUnits:
    """Also spells each side as the battle does, so that `attacker` is not a side beside `Attacker`."""
    event, known = forces.tidy_new_units(state, event, cards=()), list(state.field.sides)
    units = tuple(
        unit | {"side": _spelling(str(unit["side"]), known)} if "side" in unit else unit
        for unit in event.units
    )
    joined = {unit.get("side") for unit in units}
    sides = {_spelling(name, known): Side.read(side).written() for name, side in event.sides.items()}
    return trusted(event, units=units, sides={name: side for name, side in sides.items() if name in joined})


def add_units(state: CardState, event: AddUnits, outcome: object) -> tuple[CardState, str]:
    """A side that has both units and a home keeps its settings. Any other takes those that come along."""
    sides, manned = dict(state.field.sides), {sheet.unit.side for sheet in state.sheets.values()}
    for name, settings in event.sides.items():
        side = sides.get(name, Side())
        if not (name in manned and side.home):
            sides[name] = _changed(side, settings)
    after, text = forces.add_units(state.with_field(sides=sides), event, outcome)
    return knowing_sides(after), text


def _changed(side: Side, changes: Keys) -> Side:
    kept = {fold(key): value for key, value in side}
    return Side.read(kept | {fold(key): value for key, value in changes.items()})


def tidy_change(state: CardState, event: ChangeUnit) -> ChangeUnit:
    """Spells a unit's new side as the battle does."""
    side = forces.corrected(state.sheet(event.unit).unit, event).side
    spelled = side and _spelling(side, list(state.field.sides))
    changes = {key: spelled if fold(key) == "side" else value for key, value in event.changes.items()}
    return trusted(event, changes=changes)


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
    return knowing_sides(after), text


def place_unit(state: CardState, event: PlaceUnit, outcome: object) -> tuple[CardState, str]:
    """A withdrawn unit that is put down is back on the field."""
    if event.at:
        state = state.with_sheet(
            state.sheet(event.unit).with_unit(withdrawn=False, under_bridge=None, to_edge=None)
        )
    return forces.place_unit(state, event, outcome)


def set_battlefield(state: CardState, event: SetBattlefield, _: object) -> tuple[CardState, str]:
    """Units that no longer fit are lifted off."""
    event = ground.with_kept_terrain(state, event)
    same_kind = bool(state.field.map) == bool(event.map)
    field: Any = event.map or event.table
    lifted = {
        name: sheet.with_unit(at=None)
        for name, sheet in state.sheets.items()
        if sheet.unit.at and not (field and same_kind and field.holds(sheet.unit.at))
    }
    text = battlefield_text(event)
    if lifted:
        text += f" That lifts {counted(len(lifted), 'unit')} off the field."
    return state.with_field(map=event.map, table=event.table).with_sheets({**state.sheets, **lifted}), text


def require_side(state: CardState, event: SetSide) -> None:
    """A side that is to be renamed must be there, under its old name or already under its new one."""
    if event.rename and not state.field.sides.keys() & {event.side, event.rename}:
        raise Stale(f"There is no side called {quoted(event.side)}. It may have been renamed.")


def tidy_side(state: CardState, event: SetSide) -> SetSide:
    """Names the side as the battle knows it, which after an earlier tap can be by its new name."""
    known = list(state.field.sides)
    side = event.rename if event.rename and event.side not in known else _spelling(event.side, known)
    rename = None if event.rename == side else event.rename
    for other in known:
        if rename and other != side and other.casefold() == rename.casefold():
            raise InputError(f"There is already a side called {quoted(other)}.")
    return trusted(event, side=side, rename=rename)


def set_side(state: CardState, event: SetSide, _: object) -> tuple[CardState, str]:
    old, new = event.side, event.rename or event.side
    sides = dict(state.field.sides)
    if new != old and new in sides:
        raise InputError(f"There is already a side called {quoted(new)}.")
    sides[old] = _changed(sides.get(old, Side()), event.changes)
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
