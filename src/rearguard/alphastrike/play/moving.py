"""Plays moves in a running battle. Each is checked once, and what was found is kept with it."""

from dataclasses import replace

from rearguard.alphastrike.combat.aim import moved_along, on_foot
from rearguard.alphastrike.hits import SHUTDOWN
from rearguard.alphastrike.movement import check, withdrawal
from rearguard.alphastrike.movement.tape import inches
from rearguard.alphastrike.play.events import CardOutcome
from rearguard.alphastrike.play.leaving import LEAVES
from rearguard.alphastrike.play.marking import check_room, mark
from rearguard.alphastrike.play.sheet import CardSheet, CardState
from rearguard.alphastrike.ruling import Beneath, OnDeck, read_pace
from rearguard.alphastrike.scenario import Scenario, Unit
from rearguard.battle.events import IllegalMove, Move
from rearguard.battle.handlers import unmoved
from rearguard.battle.words import move_text, overruled_text
from rearguard.errors import InputError
from rearguard.game.play import Handler
from rearguard.model import trusted
from rearguard.reasons import OUR_READING, Reason

_VERBS = {"ground": "moves", "sprint": "sprints", "jump": "jumps"}


class FatalMove(IllegalMove):
    """The move would destroy its unit, and its sender wanted to be asked first."""


def _permit(state: CardState, event: Move) -> None:
    sheet = state.sheet(event.unit)
    sheet.require_crew()
    if sheet.unit.at is None and (event.to or not state.scenario.must_withdraw(sheet.unit, sheet.now)):
        raise InputError(f"{sheet.unit.name} has no place on the field to move from.")
    if sheet.moved and not event.overrule:
        raise IllegalMove(state.scenario, sheet.unit.name, _moved_already(sheet))


def _moved_already(sheet: CardSheet) -> list[Reason]:
    return [Reason("moved", "It has moved already this turn.", OUR_READING)] if sheet.moved else []


def _decide(state: CardState, event: Move, _: object) -> CardOutcome:
    sheet = state.sheet(event.unit)
    facing = None if event.facing is None else sheet.unit.changed(facing=event.facing).facing
    if sheet.unit.at is None and sheet.unit.to_edge is None:
        return _unmeasured(sheet, event)
    if event.to is None:
        return _planned(state.scenario, sheet, event, facing)
    return _checked(state.scenario, sheet, event, facing)


def _unmeasured(sheet: CardSheet, event: Move) -> CardOutcome:
    """With no place and no distance there is nothing to check, but that the unit can move at that pace."""
    pace = read_pace(event.pace or "ground")
    if sheet.out_of_action or not (sheet.now.jump if pace == "jump" else sheet.now.mobile):
        raise InputError(f"{sheet.unit.name} cannot move at {pace} pace this turn.")
    return CardOutcome(mode=pace, overruled=tuple(why.text for why in _moved_already(sheet)))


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
        along = trusted(event, to=move.end, via=move.path[1:-1], pace=pace, under_bridge=move.under_bridge)
        return _checked(scenario, sheet, along, facing)
    return CardOutcome(
        path=move.path,
        inches=None if move.path else move.cost,
        mode=move.mode,
        under_bridge=move.under_bridge if move.path else None,
        facing=move.facing if facing is None and move.path else facing,
        withdrawn=route.turns == 1,
        overruled=tuple(why.text for why in _moved_already(sheet)),
    )


def _checked(scenario: Scenario, sheet: CardSheet, event: Move, facing: float | None) -> CardOutcome:
    unit, pace, to = sheet.unit, read_pace(event.pace or "ground"), scenario.read_place(event.to)
    if event.under_bridge is not None:
        to = Beneath(to) if event.under_bridge else OnDeck(to)
    verdict = check.check(scenario, unit.name, to, event.via, pace)
    if not (verdict.legal or event.overrule):
        raise IllegalMove(scenario, unit.name, verdict.reasons, verdict)
    assert unit.at
    move, toll = verdict.move, verdict.toll
    fatal = toll.text if toll and not toll.survives else None
    if fatal and event.ask_if_fatal:
        why = Reason("fatal", f"That move destroys {unit.name}, with {fatal}.", OUR_READING)
        raise FatalMove(scenario, unit.name, [why], verdict)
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
        fatal=bool(fatal),
        toll=fatal,
        overruled=tuple(why.text for why in reasons),
    )


def _confirm(state: CardState, event: Move, outcome: CardOutcome) -> None:
    unit = state.sheet(event.unit).unit
    if unit.at != (outcome.path[0] if outcome.path else None):
        raise InputError(f"{unit.name} would not stand where that move starts.")
    if outcome.inches is not None and outcome.withdrawn != (_left_after(unit, outcome.inches) == 0):
        raise InputError(f"{unit.name} would not be as far from its edge as that move needs.")
    if outcome.withdrawn and not state.scenario.must_withdraw(unit, unit.condition):
        raise InputError(f"{unit.name} would not be withdrawing.")


def _left_after(unit: Unit, moved: float) -> float:
    if unit.to_edge is None:
        raise InputError(f"{unit.name} would have no distance to count down.")
    return max(round(unit.to_edge - moved, 6), 0)


def _apply(state: CardState, event: Move, outcome: CardOutcome) -> tuple[CardState, str]:
    sheet = replace(state.sheet(event.unit), moved=outcome.mode)
    if outcome.path:
        sheet, text = _along_a_path(state, sheet, outcome)
    else:
        sheet, text = _toward_the_edge(sheet, outcome)
        text += overruled_text(outcome.overruled)
    if outcome.facing is not None:
        sheet = sheet.with_unit(facing=outcome.facing)
    sheet, sequel = _arrived(sheet, outcome, state.number)
    return state.with_sheet(sheet), text + sequel


def _along_a_path(state: CardState, sheet: CardSheet, outcome: CardOutcome) -> tuple[CardSheet, str]:
    sheet = replace(sheet, moved_as=moved_along(state.field, outcome.path, outcome.mode))
    under_bridge = outcome.under_bridge if len(outcome.path) > 1 else sheet.unit.under_bridge
    text = move_text(state, sheet.unit.name, _VERBS[outcome.mode], outcome.path, outcome.overruled)
    return sheet.with_unit(at=outcome.path[-1], under_bridge=under_bridge), text


def _toward_the_edge(sheet: CardSheet, outcome: CardOutcome) -> tuple[CardSheet, str]:
    unit, verb, moved = sheet.unit, _VERBS[outcome.mode], outcome.inches
    if unit.at:
        raise InputError("This move has no path.")
    if moved is None:
        return replace(sheet, moved_as=outcome.mode), f"{unit.name} {verb} toward its edge."
    left = _left_after(unit, moved)
    text = f"{unit.name} {verb} {inches(moved)}" if moved else f"{unit.name} stands"
    sheet = replace(sheet, moved_as=on_foot(moved) if outcome.mode == "ground" else outcome.mode)
    return sheet.with_unit(to_edge=left), f"{text}, with {inches(left)} to go." if left else f"{text}."


def _arrived(sheet: CardSheet, outcome: CardOutcome, number: int) -> tuple[CardSheet, str]:
    text = ""
    if outcome.damage:
        sheet, sequel = mark(sheet, outcome.damage, number)
        text += f" The terrain does {outcome.damage} damage.{sequel}"
    if outcome.heat:
        heat = min(sheet.coming_heat + outcome.heat, SHUTDOWN)
        sheet = replace(sheet, heat=heat, heat_from_terrain=sheet.heat_from_terrain + outcome.heat)
        text += f" The terrain adds {outcome.heat} heat."
    if outcome.fatal:
        if not sheet.coming.destroyed:
            # A move that was stored without its toll keeps the hit that it has always had.
            sheet, _ = mark(sheet, "drowned" if outcome.toll else "destroyed", number)
        sheet = replace(sheet, destroyed_moving=True)
        return sheet, f"{text} It does not survive {outcome.toll or 'the crossing'}."
    if outcome.withdrawn:
        return sheet.with_unit(withdrawn=True), text + LEAVES
    return sheet, text


def _check(after: CardState, event: Move) -> None:
    check_room(after, event)
    after.check(ground=False)


MOVE = Handler(_apply, fresh=unmoved, permit=_permit, decide=_decide, check=_check, confirm=_confirm)
