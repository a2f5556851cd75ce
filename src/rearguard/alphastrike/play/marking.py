"""Marking a card: hits are marked at once, and take effect in the End Phase (CE p.48-53)."""

from collections.abc import Iterable

from rearguard import limits
from rearguard.alphastrike.card import MINIMAL
from rearguard.alphastrike.combat import rolls
from rearguard.alphastrike.hits import MOTIVE_HITS, Hit
from rearguard.alphastrike.play.events import CardOutcome, Critical, Damage, Heat, HoldFire, Roll
from rearguard.alphastrike.play.sheet import CardSheet, CardState, DueRoll
from rearguard.errors import InputError
from rearguard.game.dice import Dice, throw, who_rolls
from rearguard.game.play import Handler, UnitEvent, nothing
from rearguard.model import trusted

_MOST_IN_ONE_HIT = 999_999


def mark(
    sheet: CardSheet, hit: Hit | None, number: int, natural_twelve: bool = False
) -> tuple[CardSheet, str]:
    """Returns the sheet with the `hit` of event `number` on it, and any sentences on what that calls for."""
    if not hit:
        return sheet, ""
    called = rolls.rolls_for(sheet.unit, sheet.coming, hit, natural_twelve)
    counting, arm = rolls.after_arm(called, sheet.arm)
    due = tuple(DueRoll(roll.kind, roll.why, number) for roll in counting)
    text = " ARM ignores a critical roll." if len(due) < len(called) else ""
    text += "".join([f" A {roll.kind} roll is due, for {roll.why}." for roll in due])
    # The roll that a result calls for is made next; those of a new attack wait their turn.
    due = sheet.due + due if isinstance(hit, int) else due + sheet.due
    sheet = sheet.changed(marked=joined(sheet.marked, [hit]), due=due, arm=arm)
    if due and sheet.coming.destroyed:
        sheet = sheet.changed(due=())
    return sheet, text


def joined(hits: tuple[Hit, ...], more: Iterable[Hit]) -> tuple[Hit, ...]:
    """Damage that follows damage is added to it, so that a long battle does not make a long card."""
    for hit in more:
        if isinstance(hit, int) and hits and isinstance(last := hits[-1], int):
            hits = (*hits[:-1], min(last + hit, _MOST_IN_ONE_HIT))
        else:
            hits = (*hits, hit)
    return hits


def check_room(after: CardState, event: UnitEvent) -> None:
    sheet = after.sheet(event.unit)
    if sheet.marked and len(sheet.unit.hits) + len(sheet.marked) > limits.HITS:
        raise InputError(f"{sheet.unit.name} would have more than the limit of {limits.HITS} hits.")


def _permit_damage(state: CardState, event: Damage) -> None:
    state.sheet(event.unit).require_in_play()


def _decide_damage(state: CardState, event: Damage, dice: Dice | None) -> CardOutcome | None:
    if event.plain:
        return None
    value = MINIMAL if event.points == "0*" else event.points
    own = throw(dice, 1) if value == MINIMAL and not event.die else None
    target = state.sheet(event.unit).unit
    return CardOutcome(dice=own, damage=rolls.points_of_attack(target, value, event.rear, own or event.die))


def _apply_damage(state: CardState, event: Damage, outcome: CardOutcome) -> tuple[CardState, str]:
    points = int(event.points) if event.plain else outcome.damage
    sheet, sequel = mark(state.sheet(event.unit), points, state.number, event.natural_twelve)
    text = f"{sheet.unit.name} takes {points or 'no'} damage"
    if event.points == "0*":
        text = f"{who_rolls(event.die, outcome.dice)} for minimal damage. {text}"
    if event.natural_twelve:
        text += " from a natural 12"
    if event.rear:
        text += " in the rear"
    return state.with_sheet(sheet), f"{text}.{sequel}"


def _require_roll(state: CardState, event: UnitEvent) -> None:
    sheet = state.sheet(event.unit)
    if not sheet.due:
        raise InputError(f"No roll is due for {sheet.unit.name}.")


def _decide_roll(state: CardState, event: Roll, dice: Dice | None) -> CardOutcome:
    sheet = state.sheet(event.unit)
    own = None if event.dice else throw(dice, 2)
    kind = sheet.due[0].kind
    return CardOutcome(dice=own, roll=kind, hit=rolls.result(sheet.unit, kind, own or event.dice or 0))


def _confirm_roll(state: CardState, event: Roll, outcome: CardOutcome) -> None:
    if state.sheet(event.unit).due[0].kind != outcome.roll:
        raise InputError(f"Another roll would be due for {event.unit}.")


def _apply_roll(state: CardState, event: Roll, outcome: CardOutcome) -> tuple[CardState, str]:
    sheet, sequel = mark(_settled(state.sheet(event.unit), outcome.roll), outcome.hit, state.number)
    thrown, result = who_rolls(event.dice, outcome.dice), outcome.hit or "no effect"
    text = f"{thrown} on the {outcome.roll} table for {sheet.unit.name}: {result}.{sequel}"
    return state.with_sheet(sheet), text


def _settled(sheet: CardSheet, kind: str | None) -> CardSheet:
    """Returns the sheet without the first roll of this kind that is due."""
    for index, roll in enumerate(sheet.due):
        if roll.kind == kind:
            return sheet.changed(due=sheet.due[:index] + sheet.due[index + 1 :])
    return sheet


def _table_of(hit: Hit) -> rolls.RollKind:
    return "motive" if hit in MOTIVE_HITS else "critical"


def _hit_rolled_for(state: CardState, event: Roll | Critical) -> int | None:
    """Returns the number of the event whose roll this one settles, if it settles any."""
    due = state.sheet(event.unit).due
    if isinstance(event, Critical) and event.hit:
        due = tuple(roll for roll in due if roll.kind == _table_of(event.hit))
    return due[0].called_by if due else None


def _permit_critical(state: CardState, event: Critical) -> None:
    sheet = state.sheet(event.unit)
    if not event.hit:
        _require_roll(state, event)
        return
    if not sheet.due:
        sheet.require_in_play()
    for fault in trusted(sheet.unit, hits=(event.hit,)).faults():
        raise InputError(fault.cause)


def _apply_critical(state: CardState, event: Critical, _: object) -> tuple[CardState, str]:
    sheet = state.sheet(event.unit)
    name = sheet.unit.name
    if not event.hit:
        text = f"The players' roll for {name} has no effect."
        return state.with_sheet(sheet.changed(due=sheet.due[1:])), text
    kind = _table_of(event.hit)
    sheet, sequel = mark(_settled(sheet, kind), event.hit, state.number)
    return state.with_sheet(sheet), f"{name} takes a {kind} hit: {event.hit}.{sequel}"


def require_crew(state: CardState, event: UnitEvent) -> None:
    state.sheet(event.unit).require_crew()


def _apply_heat(state: CardState, event: Heat, _: object) -> tuple[CardState, str]:
    sheet = state.sheet(event.unit).changed(heat=event.level, holds_fire=False)
    return state.with_sheet(sheet), f"{sheet.unit.name} marks heat {event.level}."


def _permit_holding_fire(state: CardState, event: HoldFire) -> None:
    sheet = state.sheet(event.unit)
    sheet.require_crew()
    if sheet.attacked:
        raise InputError(f"{sheet.unit.name} has made its attack this turn.")


def _apply_holding_fire(state: CardState, event: HoldFire, _: object) -> tuple[CardState, str]:
    sheet = state.sheet(event.unit)
    heat = sheet.heat_if_it_holds_fire
    sheet = sheet.changed(heat=heat, holds_fire=True)
    return state.with_sheet(sheet), f"{sheet.unit.name} holds fire, and will be at heat {heat}."


DAMAGE = Handler(_apply_damage, permit=_permit_damage, decide=_decide_damage, check=check_room)
ROLL = Handler(
    _apply_roll,
    permit=_require_roll,
    decide=_decide_roll,
    check=check_room,
    confirm=_confirm_roll,
    answers=_hit_rolled_for,
)
CRITICAL = Handler(_apply_critical, permit=_permit_critical, check=check_room, answers=_hit_rolled_for)
HEAT = Handler(_apply_heat, permit=require_crew, check=nothing)
HOLD_FIRE = Handler(_apply_holding_fire, permit=_permit_holding_fire, check=nothing)
