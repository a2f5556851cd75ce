"""Alpha Strike cards in play: hits are marked at once, and take effect in the End Phase (CE p.48-53)."""

from collections.abc import Callable, Iterable

from rearguard import alphastrike, limits
from rearguard.alphastrike.card import MINIMAL
from rearguard.alphastrike.combat import rolls
from rearguard.alphastrike.crippling import crippled_by
from rearguard.alphastrike.hits import MOTIVE_HITS, SHUTDOWN, Hit, out_of_action
from rearguard.campaign.events import BailOut, Critical, Damage, EndTurn, Heat, Leave, Outcome, Roll
from rearguard.campaign.state import Sheet, State, trusted
from rearguard.campaign.words import some, who_rolls
from rearguard.errors import InputError
from rearguard.reasons import counted, listed

Dice = Callable[[], int]
"""Throws one six-sided die."""

CardEvent = Damage | Roll | Critical | Heat | BailOut | Leave

_MOST_POINTS = 999_999


def permit(state: State, event: CardEvent) -> None:
    """Refuses what makes no sense for this unit now."""
    sheet = state.sheet(event.unit)
    unit = sheet.unit
    if isinstance(event, Roll) or (isinstance(event, Critical) and not event.hit):
        if not sheet.due:
            raise InputError(f"No roll is due for {unit.name}.")
    elif not (isinstance(event, Critical) and sheet.due):
        require_in_play(sheet, crewed=isinstance(event, Heat | BailOut | Leave))
    match event:
        case Critical(hit=hit) if hit:
            for fault in trusted(unit, hits=(hit,)).faults():
                raise InputError(fault.cause)
        case BailOut() if not crippled_by(unit, sheet.now, state.alpha_strike.options.half_structure):
            wait = " Marked hits take effect in the End Phase." if sheet.marked else ""
            raise InputError(f"{unit.name} is not crippled, so its crew stays with it.{wait}")
        case Leave() if not sheet.now.mobile:
            raise InputError(f"{unit.name} cannot move, so it cannot leave the field.")


def require_in_play(sheet: Sheet, crewed: bool) -> None:
    if sheet.gone == "withdrawn":
        raise InputError(f"{sheet.unit.name} has left the field.")
    if sheet.now.destroyed:
        raise InputError(f"{sheet.unit.name} is destroyed.")
    if crewed and sheet.gone:
        raise InputError(f"The crew of {sheet.unit.name} has bailed out.")


def check_room(sheet: Sheet) -> None:
    if sheet.marked and len(sheet.unit.hits) + len(sheet.marked) > limits.HITS:
        raise InputError(f"{sheet.unit.name} would have more than the limit of {limits.HITS} hits.")


def permit_end(state: State, event: EndTurn) -> None:
    waiting = [name for name, sheet in state.sheets.items() if sheet.due]
    if waiting and not event.overrule:
        raise InputError(f"Rolls are still due for {some(waiting)}. Make them, or overrule to drop them.")


def throw(dice: Dice | None, count: int) -> int:
    if dice is None:
        raise InputError(f"Give the total of your {count}D6: there are no dice here to roll.")
    return sum(dice() for _ in range(count))


def decide_attack(state: State, event: Damage, dice: Dice | None) -> Outcome:
    value = MINIMAL if event.points == "0*" else event.points
    own = throw(dice, 1) if value == MINIMAL and not event.die else None
    target = state.sheet(event.unit).unit
    return Outcome(dice=own, damage=rolls.points_of_attack(target, value, event.rear, own or event.die))


def decide_roll(state: State, event: Roll, dice: Dice | None) -> Outcome:
    sheet = state.sheet(event.unit)
    own = None if event.dice else throw(dice, 2)
    kind = sheet.due[0].kind
    return Outcome(dice=own, roll=kind, hit=rolls.result(sheet.unit, kind, own or event.dice or 0))


def apply(state: State, event: CardEvent, outcome: Outcome) -> tuple[State, str]:
    sheet = state.sheet(event.unit)
    name = sheet.unit.name
    match event:
        case Damage():
            sheet, text = _attacked(sheet, event, outcome)
        case Roll():
            sheet, sequel = mark(_settled(sheet, outcome.roll), outcome.hit)
            thrown = who_rolls(event.dice, outcome.dice)
            text = f"{thrown} on the {outcome.roll} table for {name}: {outcome.hit or 'no effect'}.{sequel}"
        case Critical(hit=None):
            sheet, text = sheet._replace(due=sheet.due[1:]), f"The players' roll for {name} has no effect."
        case Critical():
            kind = "motive" if event.hit in MOTIVE_HITS else "critical"
            sheet, sequel = mark(_settled(sheet, kind), event.hit)
            text = f"{name} takes a {kind} hit: {event.hit}.{sequel}"
        case Heat():
            sheet, text = sheet._replace(heat=event.level), f"{name} marks heat {event.level}."
        case BailOut():
            sheet, text = sheet._replace(gone="bailed-out"), f"The crew of {name} bails out."
        case Leave():
            sheet = sheet._replace(unit=trusted(sheet.unit, at=None), gone="withdrawn")
            text = f"{name} leaves the field, withdrawn."
    return state.with_sheet(sheet), text


def _attacked(sheet: Sheet, event: Damage, outcome: Outcome) -> tuple[Sheet, str]:
    points = int(event.points) if event.plain else outcome.damage
    sheet, sequel = mark(sheet, points, event.natural_twelve)
    die = f"{who_rolls(event.die, outcome.dice)} for minimal damage. " if event.points == "0*" else ""
    how = " from a natural 12" * event.natural_twelve + " in the rear" * event.rear
    return sheet, f"{die}{sheet.unit.name} takes {points or 'no'} damage{how}.{sequel}"


def mark(sheet: Sheet, hit: Hit | None, natural_twelve: bool = False) -> tuple[Sheet, str]:
    """The sheet with `hit` on it, and any sentences on what that calls for."""
    if not hit:
        return sheet, ""
    called = rolls.rolls_for(sheet.unit, sheet.coming, hit, natural_twelve)
    due, arm = rolls.after_arm(called, sheet.arm)
    text = " ARM ignores a critical roll." if len(due) < len(called) else ""
    text += "".join([f" A {roll.kind} roll is due, for {roll.why}." for roll in due])
    # The roll that a result calls for is made next; those of a new attack wait their turn.
    due = sheet.due + due if isinstance(hit, int) else due + sheet.due
    sheet = sheet._replace(marked=_joined(sheet.marked, [hit]), due=due, arm=arm)
    return sheet._replace(due=()) if due and sheet.coming.destroyed else sheet, text


def _settled(sheet: Sheet, kind: str | None) -> Sheet:
    for index, roll in enumerate(sheet.due):
        if roll.kind == kind:
            return sheet._replace(due=sheet.due[:index] + sheet.due[index + 1 :])
    return sheet


def _joined(hits: tuple[Hit, ...], more: Iterable[Hit]) -> tuple[Hit, ...]:
    """Damage that follows damage is added to it, so that a long battle does not make a long card."""
    for hit in more:
        if isinstance(hit, int) and hits and isinstance(last := hits[-1], int):
            hits = (*hits[:-1], min(last + hit, _MOST_POINTS))
        else:
            hits = (*hits, hit)
    return hits


def end_phase(state: State) -> tuple[State, str]:
    """The next turn's state, and sentences on what has changed."""
    sheets, text = dict(state.sheets), ""
    if isinstance(state.field, alphastrike.Scenario):
        for name, sheet in state.sheets.items():
            unit = sheet.unit
            passing = out_of_action(sheet.now, unit.heat)
            if sheet.marked or sheet.heat is not None or sheet.moved or sheet.due or passing:
                sheets[name], news = _end_phase_of(state.field, sheet)
                text += news
    return State(state.field, sheets, state.turn + 1), text


def _end_phase_of(field: alphastrike.Scenario, sheet: Sheet) -> tuple[Sheet, str]:
    unit = sheet.unit
    hits = _joined(unit.hits, sheet.marked)
    stunned, heat = sheet.coming.stunned, sheet.coming_heat
    changed = trusted(unit, heat=heat).with_hits(hits, stunned)
    after = Sheet(changed, gone=sheet.gone, arm=sheet.arm)
    news = [f"forgoes {counted(len(sheet.due), 'roll')} (overruled)"] if sheet.due else []
    if sheet.marked:
        now, rounding = after.now, field.options.half_structure
        if now.destroyed:
            return after, f" {unit.name} is destroyed: {now.destroyed_by}."
        if (causes := crippled_by(unit, now, rounding)) and not crippled_by(unit, sheet.now, rounding):
            news.append(f"is crippled ({', '.join(causes)})")
            if not sheet.gone and field.must_withdraw(unit, now):
                if now.mobile and unit.at and field.at_home(unit, unit.at):
                    after = after._replace(gone="withdrawn")
                    news.append("leaves by its home edge, withdrawn")
                else:
                    news.append("must withdraw" if now.mobile else "cannot move")
    if stunned:
        news.append("loses its next turn to a stunned crew")
    if heat != unit.heat:
        news.append("shuts down" if heat == SHUTDOWN else f"is at heat {heat}")
    return after, f" {unit.name} {listed(news)}." if news else ""
