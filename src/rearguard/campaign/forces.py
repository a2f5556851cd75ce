"""Edits to a running battle's units and sides."""

from collections.abc import Container, Iterable
from itertools import count

from rearguard import alphastrike, limits, napoleonic
from rearguard.campaign.events import (
    AddUnits,
    ChangeUnit,
    Face,
    PlaceUnit,
    RemoveSide,
    RemoveUnit,
    SetSide,
)
from rearguard.campaign.state import Sheet, State, trusted
from rearguard.campaign.words import some
from rearguard.errors import InputError, quoted
from rearguard.model import Model, fold
from rearguard.reasons import listed

ForceEdit = AddUnits | ChangeUnit | PlaceUnit | Face | RemoveUnit | SetSide | RemoveSide


def unused(name: str, taken: Container[str]) -> str:
    """`name`, or if that is taken the first of `name 2`, `name 3` ... that is not."""
    numbered = (f"{name[: limits.NAME_LENGTH - 8]} {number}" for number in count(2))
    return name if name not in taken else next(other for other in numbered if other not in taken)


def decide(state: State, event: ForceEdit) -> ForceEdit:
    """The event with its values as a scenario keeps them, and its new units' names made unique."""
    match event:
        case AddUnits():
            if len(state.sheets) + len(event.units) > limits.UNITS:
                raise InputError(f"A battle holds at most {limits.UNITS:,} units.")
            taken, units = set(state.sheets), []
            for unit in _read_units(state, event):
                taken.add(name := unused(unit.name, taken))
                units.append(unit.written() | {"name": name})
            return trusted(event, units=tuple(units))
        case PlaceUnit() | Face():
            unit = state.in_play(event.unit).unit
            changes = {key: getattr(event, key) for key in type(event).model_fields.keys() & {"at", "facing"}}
            if event.facing is None:
                del changes["facing"]
            checked = unit.changed(**changes)
            return trusted(event, **{key: getattr(checked, key) for key in changes})
    return event


def _read_units(state: State, event: AddUnits) -> list[alphastrike.Unit | napoleonic.Unit]:
    model = alphastrike.Unit if isinstance(state.field, alphastrike.Scenario) else napoleonic.Unit
    units, problems = list[alphastrike.Unit | napoleonic.Unit](), []
    for index, data in enumerate(event.units):
        try:
            units.append(model.read(data))
        except InputError as error:
            problems += [problem.under("units", index) for problem in error.problems]
    if problems:
        raise InputError(problems)
    return units


def apply(state: State, event: ForceEdit) -> tuple[State, str]:
    match event:
        case AddUnits():
            return _add(state, _read_units(state, event))
        case SetSide():
            return _set_side(state, event)
        case RemoveSide():
            sides = dict(state.alpha_strike.sides)
            if any(sheet.unit.side == event.side for sheet in state.sheets.values()):
                raise InputError(f"The side {event.side} still has units.")
            if sides.pop(event.side, None) is None:
                raise InputError(f"There is no side called {quoted(event.side)}.")
            return state.with_field(sides=sides), f"The side {event.side} is removed."
    sheet = state.sheet(event.unit)
    unit, name = sheet.unit, sheet.unit.name
    match event:
        case ChangeUnit():
            return _change(state, sheet, event)
        case RemoveUnit():
            sheets = {other: kept for other, kept in state.sheets.items() if other != name}
            return state.with_sheets(sheets).renamed(name, None), f"{name} is taken out of the battle."
        case Face():
            facing = event.facing if isinstance(event.facing, str) else f"{event.facing:g} degrees"
            sheet = sheet._replace(unit=trusted(unit, facing=event.facing))
            return state.with_sheet(sheet), f"{name} turns to face {facing}."
        case PlaceUnit():
            unit = trusted(unit, at=event.at, facing=unit.facing if event.facing is None else event.facing)
            returns = event.at and sheet.gone == "withdrawn"
            where = f"placed at {state.place_label(event.at)}" if event.at else "lifted off the field"
            sheet = sheet._replace(unit=unit, gone=None if returns else sheet.gone)
            return state.with_sheet(sheet), f"{name} is {where}."


def _add(state: State, units: list[alphastrike.Unit | napoleonic.Unit]) -> tuple[State, str]:
    names = [unit.name for unit in units]
    _require_unused(state, names)
    state = _knowing_sides(state.with_sheets({**state.sheets, **{u.name: Sheet.of(u) for u in units}}))
    return state, f"{some(names)} {'joins' if len(names) == 1 else 'join'} the battle."


def _require_unused(state: State, names: Iterable[str]) -> None:
    for name in names:
        if name in state.sheets:
            raise InputError(f"There is already a unit called {quoted(name)}.")


def _knowing_sides(state: State) -> State:
    if not isinstance(state.field, alphastrike.Scenario):
        return state
    sides = state.field.sides
    new = [side for sheet in state.sheets.values() if (side := sheet.unit.side) and side not in sides]
    return state.with_field(sides=sides | dict.fromkeys(new, alphastrike.Side())) if new else state


def _change(state: State, sheet: Sheet, event: ChangeUnit) -> tuple[State, str]:
    old = sheet.unit
    changes = {fold(key): value for key, value in event.changes.items()}
    kept = {fold(key): value for key, value in old}
    if "hits" in changes:
        kept.pop("stunned", None)
    unit = old.read(kept | changes)
    if sheet.marked:
        unit.changed(hits=sheet.marked)
    if unit.name != old.name:
        _require_unused(state, [unit.name])
    arm = Sheet.of(unit).arm if changes.keys() & {"hits", "abilities"} else sheet.arm
    changed = sheet._replace(unit=unit, arm=arm)
    sheets = dict((unit.name, changed) if n == old.name else (n, other) for n, other in state.sheets.items())
    state = _knowing_sides(state.with_sheets(sheets)).renamed(old.name, unit.name)
    return state, f"{old.name} is corrected: {differences(old, unit)}."


def differences(old: Model, new: Model) -> str:
    """'skill 3 and exempt on'."""
    keys = [key for key in type(new).model_fields if getattr(new, key) != getattr(old, key)]
    return listed(f"{key} {_shown(getattr(new, key))}" for key in keys) or "no change"


def _shown(value: object) -> str:
    if isinstance(value, bool):
        return "on" if value else "off"
    if isinstance(value, tuple):
        return f"[{', '.join(map(_shown, value))}]"
    return "cleared" if value is None else str(value)


def _set_side(state: State, event: SetSide) -> tuple[State, str]:
    old, new = event.side, event.rename or event.side
    state = _knowing_sides(state)
    field = state.field
    if isinstance(field, alphastrike.Scenario):
        if new != old and new in field.sides:
            raise InputError(f"There is already a side called {quoted(new)}.")
        side = field.sides.get(old, alphastrike.Side())
        side = side if event.home is None else trusted(side, home=event.home)
        sides = {new if name == old else name: kept for name, kept in (field.sides | {old: side}).items()}
        state = state.with_field(sides=sides)
    elif event.home:
        raise InputError("Only an Alpha Strike side has a home edge.")
    else:
        allies = [[new if name == old else name for name in names] for names in field.options.allies]
        state = state.with_field(options=field.options.changed(allies=allies))
    sheets = {
        name: sheet._replace(unit=trusted(sheet.unit, side=new)) if sheet.unit.side == old else sheet
        for name, sheet in state.sheets.items()
    }
    news = [f"is now called {new}"] * (new != old)
    if event.home is not None:
        news.append(f"has its home to the {listed(event.home)}" if event.home else "has no home edge")
    return state.with_sheets(sheets), f"The side {old} {listed(news) or 'is in the battle'}."
