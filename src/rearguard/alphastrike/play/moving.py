"""Moves in a running battle. Each is checked once, and what was found is kept with it."""

from dataclasses import replace

from rearguard.alphastrike.combat.aim import moved_along
from rearguard.alphastrike.hits import SHUTDOWN
from rearguard.alphastrike.movement import check, withdrawal
from rearguard.alphastrike.play.events import CardOutcome
from rearguard.alphastrike.play.marking import check_room, mark
from rearguard.alphastrike.play.sheet import CardSheet, CardState
from rearguard.alphastrike.ruling import read_pace
from rearguard.alphastrike.scenario import Scenario
from rearguard.battle.events import IllegalMove, Move
from rearguard.battle.handlers import unmoved
from rearguard.battle.words import move_text
from rearguard.errors import InputError
from rearguard.game.play import Handler
from rearguard.model import trusted
from rearguard.reasons import OUR_READING, Reason

_VERBS = {"ground": "moves", "sprint": "sprints", "jump": "jumps"}


def _permit(state: CardState, event: Move) -> None:
    sheet = state.sheet(event.unit)
    sheet.require_crew()
    if sheet.unit.at is None:
        raise InputError(f"{sheet.unit.name} has no place on the field to move from.")
    if sheet.moved and not event.overrule:
        raise IllegalMove(state.scenario, sheet.unit.name, _moved_already(sheet))


def _moved_already(sheet: CardSheet) -> list[Reason]:
    return [Reason("moved", "It has moved already this turn.", OUR_READING)] if sheet.moved else []


def _decide(state: CardState, event: Move, _: object) -> CardOutcome:
    sheet = state.sheet(event.unit)
    facing = None if event.facing is None else sheet.unit.changed(facing=event.facing).facing
    if event.to is None:
        return _planned(state.scenario, sheet, event, facing)
    return _checked(state.scenario, sheet, event, facing)


def _planned(scenario: Scenario, sheet: CardSheet, event: Move, facing: float | None) -> CardOutcome:
    (ruling,) = withdrawal.rule(scenario, [sheet.unit.name])
    pace = read_pace(event.pace or ruling.recommended or "ground")
    route = ruling.routes[pace] if ruling.routes else None
    if not route:
        status = ruling.status.replace("-", " ")
        raise InputError(f"{ruling.unit} is {status}, with no route at {pace} pace. Say where it moves to.")
    move = route.moves[0]
    if route.toll:
        # The route's toll is for all of its turns; only a check prices the first one alone.
        along = trusted(event, to=move.end, via=move.path[1:-1], pace=pace)
        return _checked(scenario, sheet, along, facing)
    return CardOutcome(
        path=move.path,
        mode=move.mode,
        under_bridge=move.under_bridge,
        facing=move.facing if facing is None else facing,
        withdrawn=route.turns == 1,
        overruled=tuple(why.text for why in _moved_already(sheet)),
    )


def _checked(scenario: Scenario, sheet: CardSheet, event: Move, facing: float | None) -> CardOutcome:
    unit, pace, to = sheet.unit, read_pace(event.pace or "ground"), scenario.read_place(event.to)
    verdict = check.check(scenario, unit.name, to, event.via, pace)
    if not (verdict.legal or event.overrule):
        raise IllegalMove(scenario, unit.name, verdict.reasons, verdict)
    assert unit.at
    move, toll = verdict.move, verdict.toll
    withdrawing = sheet.now.mobile and scenario.must_withdraw(unit, sheet.now)
    reasons = [*_moved_already(sheet), *(() if verdict.legal else verdict.reasons)]
    return CardOutcome(
        path=move.path if move else (unit.at, *event.via, to),
        mode=move.mode if move else pace,
        under_bridge=move.under_bridge if move else None,
        facing=move.facing if facing is None and move and withdrawing else facing,
        withdrawn=verdict.withdrawn or (withdrawing and scenario.at_home(unit, to)),
        damage=toll.damage if toll else 0,
        heat=toll.heat if toll else 0,
        fatal=bool(toll and not toll.survives),
        overruled=tuple(why.text for why in reasons),
    )


def _confirm(state: CardState, event: Move, outcome: CardOutcome) -> None:
    sheet = state.sheet(event.unit)
    if sheet.unit.at != outcome.path[0]:
        raise InputError(f"{sheet.unit.name} would not stand where that move starts.")
    if outcome.withdrawn and not state.scenario.must_withdraw(sheet.unit, sheet.now):
        raise InputError(f"{sheet.unit.name} would not be withdrawing.")


def _apply(state: CardState, event: Move, outcome: CardOutcome) -> tuple[CardState, str]:
    if not outcome.path:
        raise InputError("This move has no path.")
    moved_as = moved_along(state.field, outcome.path, outcome.mode)
    sheet = replace(state.sheet(event.unit), moved=outcome.mode, moved_as=moved_as)
    sheet = sheet.with_unit(at=outcome.path[-1], under_bridge=outcome.under_bridge)
    if outcome.facing is not None:
        sheet = sheet.with_unit(facing=outcome.facing)
    text = move_text(state, sheet.unit.name, _VERBS[outcome.mode], outcome.path, outcome.overruled)
    sheet, sequel = _arrived(sheet, outcome, state.number)
    return state.with_sheet(sheet), text + sequel


def _arrived(sheet: CardSheet, outcome: CardOutcome, number: int) -> tuple[CardSheet, str]:
    text = ""
    if outcome.damage:
        sheet, sequel = mark(sheet, outcome.damage, number)
        text += f" The terrain does {outcome.damage} damage.{sequel}"
    if outcome.heat:
        sheet = replace(sheet, heat=min(sheet.coming_heat + outcome.heat, SHUTDOWN))
        text += f" The terrain adds {outcome.heat} heat."
    if outcome.fatal:
        if not sheet.coming.destroyed:
            sheet, _ = mark(sheet, "destroyed", number)
        return sheet, f"{text} It does not survive the crossing."
    if outcome.withdrawn:
        return sheet.with_unit(withdrawn=True), f"{text} It leaves by its home edge, withdrawn."
    return sheet, text


def _check(after: CardState, event: Move) -> None:
    check_room(after, event)
    after.check(ground=False)


MOVE = Handler(_apply, fresh=unmoved, permit=_permit, decide=_decide, check=_check, confirm=_confirm)
