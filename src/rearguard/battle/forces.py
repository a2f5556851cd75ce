"""Edits to a running battle's units, in any game."""

from collections.abc import Collection, Iterable

from rearguard import limits
from rearguard.battle.events import AddUnits, ChangeUnit, Face, PlaceUnit, RemoveUnit
from rearguard.battle.words import differences, place_label
from rearguard.errors import InputError, quoted
from rearguard.game.state import AnyState
from rearguard.games import game_of
from rearguard.model import Piece, fold, trusted
from rearguard.names import numbered
from rearguard.reasons import some


def tidy_new_units(state: AnyState, event: AddUnits, cards: Collection[str] | None = None) -> AddUnits:
    """Gives the event with its units as a scenario keeps them, each under a name of its own."""
    if len(state.sheets) + len(event.units) > limits.UNITS:
        raise InputError(f"A battle holds at most {limits.UNITS:,} units.")
    units = _read_units(state, event)
    names = numbered([unit.name for unit in units], state.sheets, cards)
    ids, written = {sheet.unit.id for sheet in state.sheets.values()}, []
    for unit, name in zip(units, names, strict=True):
        # A second copy of a unit is another unit.
        written.append(trusted(unit, name=name, id=None if unit.id in ids else unit.id).written())
        ids.add(unit.id)
    return trusted(event, units=tuple(written))


def _read_units(state: AnyState, event: AddUnits) -> list[Piece]:
    model = game_of(state.field).unit
    units, problems = [], []
    for index, data in enumerate(event.units):
        try:
            units.append(model.read(data))
        except InputError as error:
            problems += [problem.under("units", index) for problem in error.problems]
    if problems:
        raise InputError(problems)
    return units


def add_units(state: AnyState, event: AddUnits, _: object) -> tuple[AnyState, str]:
    sheet_of = game_of(state.field).play.sheet.of
    units = _read_units(state, event)
    names = [unit.name for unit in units]
    _require_unused(state, names)
    state = state.with_sheets({**state.sheets, **{unit.name: sheet_of(unit) for unit in units}})
    return state, f"{some(names)} {'joins' if len(names) == 1 else 'join'} the battle."


def _require_unused(state: AnyState, names: Iterable[str]) -> None:
    for name in names:
        if name in state.sheets:
            raise InputError(f"There is already a unit called {quoted(name)}.")


def corrected(unit: Piece, event: ChangeUnit) -> Piece:
    """Returns the unit with the event's changes, checked like a new one."""
    kept = {fold(key): value for key, value in unit}
    return unit.read(kept | {fold(key): value for key, value in event.changes.items()})


def change_unit(state: AnyState, event: ChangeUnit, _: object) -> tuple[AnyState, str]:
    sheet = state.sheet(event.unit)
    old, new = sheet.unit, corrected(sheet.unit, event)
    if new.name != old.name:
        _require_unused(state, [new.name])
    sheets = [sheet.changed(unit=new) if other is sheet else other for other in state.sheets.values()]
    state = state.with_sheets({one.unit.name: one for one in sheets})
    return state, f"{old.name} is corrected: {differences(old, new)}."


def remove_unit(state: AnyState, event: RemoveUnit, _: object) -> tuple[AnyState, str]:
    name = state.sheet(event.unit).unit.name
    sheets = {other: sheet for other, sheet in state.sheets.items() if other != name}
    return state.with_sheets(sheets), f"{name} is taken out of the battle."


def tidy_facing(state: AnyState, event: Face) -> Face:
    return trusted(event, facing=state.in_play(event.unit).unit.changed(facing=event.facing).facing)


def face(state: AnyState, event: Face, _: object) -> tuple[AnyState, str]:
    sheet = state.sheet(event.unit).with_unit(facing=event.facing)
    facing = event.facing if isinstance(event.facing, str) else f"{event.facing:g} degrees"
    return state.with_sheet(sheet), f"{sheet.unit.name} turns to face {facing}."


def tidy_place(state: AnyState, event: PlaceUnit) -> PlaceUnit:
    unit = state.in_play(event.unit).unit
    if event.facing is None:
        return trusted(event, at=unit.changed(at=event.at).at)
    placed = unit.changed(at=event.at, facing=event.facing)
    return trusted(event, at=placed.at, facing=placed.facing)


def place_unit(state: AnyState, event: PlaceUnit, _: object) -> tuple[AnyState, str]:
    sheet = state.sheet(event.unit).with_unit(at=event.at)
    if event.facing is not None:
        sheet = sheet.with_unit(facing=event.facing)
    where = f"placed at {place_label(state, event.at)}" if event.at else "lifted off the field"
    return state.with_sheet(sheet), f"{sheet.unit.name} is {where}."


def with_side_renamed(state: AnyState, old: str, new: str) -> AnyState:
    """Returns the state with the units of the side `old` on the side `new`."""
    return state.with_sheets(
        {
            name: sheet.with_unit(side=new) if sheet.unit.side == old else sheet
            for name, sheet in state.sheets.items()
        }
    )
