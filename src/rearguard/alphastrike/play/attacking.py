"""Plays attacks in a running battle. One event marks the damage and the heat, so one undo takes back both."""

from dataclasses import replace

from rearguard.alphastrike.card import MINIMAL
from rearguard.alphastrike.combat.aim import Aim, Declared, Gunnery
from rearguard.alphastrike.combat.fire import Moved
from rearguard.alphastrike.combat.heat import MOST_FROM_WEAPONS, has_heat_scale, heat_after_turn
from rearguard.alphastrike.combat.rolls import points_of_attack
from rearguard.alphastrike.hits import SHUTDOWN
from rearguard.alphastrike.play.attack import Attack, AttackResult
from rearguard.alphastrike.play.events import CardOutcome
from rearguard.alphastrike.play.marking import check_room, mark
from rearguard.alphastrike.play.sheet import CardSheet, CardState
from rearguard.errors import InputError, Stale
from rearguard.game.dice import Dice, throw, who_rolls
from rearguard.game.play import Handler
from rearguard.model import trusted


def known_moves(state: CardState) -> dict[str, Moved]:
    """Returns how each unit has moved this turn, as far as the battle can tell.

    Once players move units on the battlefield, those that they have not moved have stood still.
    """
    sheets = state.sheets.values()
    moves: dict[str, Moved] = {}
    if any(sheet.moved for sheet in sheets):
        moves = {sheet.unit.name: "stood" for sheet in sheets if sheet.unit.at is not None}
    return moves | {sheet.unit.name: sheet.moved_as for sheet in sheets if sheet.moved_as}


def work_out(state: CardState, event: Attack) -> tuple[Gunnery, Aim]:
    """Aims an attack with all that the battle knows, except where the event says otherwise."""
    attacker, target = state.sheet(event.unit).unit, state.sheet(event.target).unit
    said = {attacker.name: event.moved, target.name: event.target_moved}
    gunnery = Gunnery(state.scenario, known_moves(state) | {name: how for name, how in said.items() if how})
    declared = Declared(event.range, event.sight, event.rear, event.overheat, event.physical)
    return gunnery, gunnery.aim(attacker, target, declared)


def _fresh(state: CardState, event: Attack) -> None:
    if event.turn not in (None, state.turn):
        raise Stale(f"That attack was for turn {event.turn}, and it is now turn {state.turn}.")


def _permit(state: CardState, event: Attack) -> None:
    attacker, target = state.sheet(event.unit), state.sheet(event.target)
    attacker.require_crew()
    target.require_in_play()
    if attacker.attacked:
        raise InputError(f"{attacker.unit.name} has made its attack this turn.")
    if attacker is not target and attacker.unit.side and attacker.unit.side == target.unit.side:
        raise InputError(f"{attacker.unit.name} and {target.unit.name} are on the same side.")


def _tidy(state: CardState, event: Attack) -> Attack:
    return trusted(event, target=state.sheet(event.target).unit.name)


def _decide(state: CardState, event: Attack, dice: Dice | None) -> CardOutcome:
    attacker, target = state.sheet(event.unit).unit, state.sheet(event.target).unit
    gunnery, aim = work_out(state, event)
    if not (shot := aim.shot):
        raise InputError(aim.reasons[0].text)
    if event.needs not in (None, shot.needs):
        raise Stale(f"The attack now needs {shot.needs}, not {event.needs}. Look it over, and roll again.")
    own = None if event.dice else throw(dice, 2)
    points, die = 0, None
    if (own or event.dice or 0) >= shot.needs:
        die = (event.die or throw(dice, 1)) if shot.damage == MINIMAL else None
        points = points_of_attack(target, shot.damage, shot.rear, die)
    result = AttackResult(
        needs=shot.needs,
        moved=gunnery.combatant(attacker).moved,
        target_moved=gunnery.combatant(target).moved,
        die=die,
        rear=shot.rear,
        heat=shot.heat,
        in_water=has_heat_scale(attacker) and gunnery.in_water(attacker),
    )
    return CardOutcome(dice=own, damage=points, attack=result)


def _apply(state: CardState, event: Attack, outcome: CardOutcome) -> tuple[CardState, str]:
    result, thrown = outcome.attack, outcome.dice or event.dice
    if not (result and thrown):
        raise InputError("This attack has no result.")
    attacker = replace(state.sheet(event.unit), attacked=True, holds_fire=False, moved_as=result.moved)
    target = replace(state.sheet(event.target), moved_as=result.target_moved)
    verb = "strikes at" if event.physical else "fires at"
    overheating = f", overheating by {event.overheat}," if event.overheat else ""
    text = f"{event.unit} {verb} {event.target}{overheating} and needs {result.needs}. "
    text += who_rolls(event.dice, outcome.dice)
    if thrown < result.needs:
        text += ": a miss."
    else:
        target, sequel = mark(target, outcome.damage, state.number, natural_twelve=thrown == 12)
        where = " in the rear" if result.rear else ""
        die = f", as Rearguard's die for 0* shows {result.die}" if result.die and not event.die else ""
        text += f": a hit{where} for {outcome.damage or 'no'} damage{die}.{sequel}"
        target, news = _with_heat(target, _heat_after_hit(target, result.heat))
        target = replace(target, heat_from_weapons=target.heat_from_weapons + result.heat)
        text += news
    attacker, news = _with_heat(attacker, _heat_after_attack(attacker, event, result))
    return state.with_sheet(attacker).with_sheet(target), text + news


def _heat_after_hit(target: CardSheet, heat: int) -> int:
    room = max(MOST_FROM_WEAPONS - target.heat_from_weapons, 0)
    return min(target.coming_heat + min(heat, room), SHUTDOWN)


def _heat_after_attack(attacker: CardSheet, event: Attack, result: AttackResult) -> int:
    """A physical attack fires no weapon, so it clears heat as holding fire does."""
    unit = attacker.unit
    if not has_heat_scale(unit):
        return attacker.coming_heat
    return heat_after_turn(
        unit,
        attacker.now,
        unit.heat,
        not event.physical,
        event.overheat,
        result.in_water,
        attacker.heat_from_weapons,
        attacker.heat_from_terrain,
    )


def _with_heat(sheet: CardSheet, level: int) -> tuple[CardSheet, str]:
    if level == sheet.coming_heat:
        return sheet, ""
    news = "will shut down" if level == SHUTDOWN else f"marks heat {level}"
    return replace(sheet, heat=level), f" {sheet.unit.name} {news}."


def _check(after: CardState, event: Attack) -> None:
    check_room(after, trusted(event, unit=event.target))


ATTACK = Handler(_apply, fresh=_fresh, permit=_permit, tidy=_tidy, decide=_decide, check=_check)
