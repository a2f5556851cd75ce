"""The End Phase, in which the hits and the heat that were marked during the turn take effect."""

from collections.abc import Iterator

from rearguard.alphastrike.hits import SHUTDOWN
from rearguard.alphastrike.play.marking import joined
from rearguard.alphastrike.play.sheet import CardSheet, CardState
from rearguard.alphastrike.scenario import Scenario
from rearguard.battle.events import EndTurn
from rearguard.errors import InputError
from rearguard.reasons import counted, listed, some


def require_rolls_made(state: CardState, event: EndTurn, _: object) -> None:
    """This is asked only as the turn is ended, so a turn that is over never stands in the way of an undo."""
    waiting = [name for name, sheet in state.sheets.items() if sheet.due]
    if waiting and not event.overrule:
        raise InputError(f"Rolls are still due for {some(waiting)}. Make them, or overrule to drop them.")


def end_phase(state: CardState) -> tuple[CardState, str]:
    """Returns the state that the next turn begins with, and sentences on what has changed."""
    touched = {name: sheet for name, sheet in state.sheets.items() if _changes(sheet)}
    sheets = {**state.sheets, **{name: _taken_effect(sheet) for name, sheet in touched.items()}}
    # Whether a unit must withdraw can rest on what its whole side has lost this turn.
    after, text = state.with_sheets(sheets), ""
    sheets = dict(sheets)
    for name, before in touched.items():
        sheet = sheets[name]
        if before.marked and sheet.now.destroyed:
            text += f" {name} is destroyed: {sheet.now.destroyed_by}."
            continue
        if news := listed(_news(after.scenario, before, sheet)):
            text += f" {name} {news}."
        if _newly_crippled(after.field, before, sheet) and after.scenario.has_left(sheet.unit):
            sheets[name] = sheet.with_unit(withdrawn=True)
    for side in _newly_broken(state, after):
        text += f" {side} has reached its break point, and all its units must withdraw."
        for name, sheet in after.sheets.items():
            if sheet.unit.side == side and after.scenario.has_left(sheet.unit):
                sheets[name] = sheet.with_unit(withdrawn=True)
    return state.with_sheets(sheets), text


def _newly_broken(before: CardState, after: CardState) -> list[str]:
    if not after.field.options.forced_withdrawal:
        return []
    can_break = [name for name, side in after.field.sides.items() if side.break_at]
    return [side for side in can_break if after.scenario.broken(side) and not before.scenario.broken(side)]


def _changes(sheet: CardSheet) -> bool:
    if sheet.marked or sheet.heat is not None or sheet.due or sheet.moved or sheet.moved_as:
        return True
    unit = sheet.unit
    return unit.heat == SHUTDOWN or bool(unit.stunned) or ("crew-stunned" in unit.hits and sheet.now.stunned)


def _taken_effect(sheet: CardSheet) -> CardSheet:
    hits = joined(sheet.unit.hits, sheet.marked)
    stunned = "crew-stunned" in sheet.marked and sheet.coming.stunned
    return CardSheet(sheet.unit.with_hits(hits, stunned, heat=sheet.coming_heat), arm=sheet.arm)


def _newly_crippled(scenario: Scenario, before: CardSheet, sheet: CardSheet) -> bool:
    if not before.marked or scenario.crippled_by(before.unit, before.now):
        return False
    return bool(scenario.crippled_by(sheet.unit, sheet.now))


def _news(scenario: Scenario, before: CardSheet, sheet: CardSheet) -> Iterator[str]:
    unit = sheet.unit
    if before.due:
        yield f"forgoes {counted(len(before.due), 'roll')} (overruled)"
    if _newly_crippled(scenario, before, sheet):
        now = sheet.now
        yield f"is crippled ({', '.join(scenario.crippled_by(unit, now))})"
        if not sheet.gone and scenario.must_withdraw(unit, now):
            if scenario.has_left(unit):
                yield "leaves by its home edge, withdrawn"
            else:
                yield "must withdraw" if now.mobile else "cannot move"
    if before.marked and sheet.now.stunned:
        yield "loses its next turn to a stunned crew"
    if unit.heat != before.unit.heat:
        yield "shuts down" if unit.heat == SHUTDOWN else f"is at heat {unit.heat}"
