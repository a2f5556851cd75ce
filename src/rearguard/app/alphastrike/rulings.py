"""Makes the rulings that a page shows, each with no more planning than it needs."""

from collections.abc import Iterable
from dataclasses import replace

from rearguard.alphastrike import Ruling, Scenario, Unit
from rearguard.alphastrike.game import GAME
from rearguard.alphastrike.movement import withdrawal
from rearguard.alphastrike.movement.battlefield import Battlefield
from rearguard.alphastrike.play.sheet import CardSheet
from rearguard.app.memo import Memo
from rearguard.errors import InputError
from rearguard.model import trusted


def without_routes(scenario: Scenario, units: Iterable[Unit]) -> list[Ruling]:
    """Rules on these units as if they stood nowhere, which takes no planning."""
    field = Battlefield(scenario)
    lifted = (unit if scenario.has_left(unit) else trusted(unit, at=None, to_edge=None) for unit in units)
    return [withdrawal.rule_unit(field, unit) for unit in lifted]


def withdrawing(scenario: Scenario) -> list[Unit]:
    """Returns the units that are still on the field, must leave it, and can move."""
    broken = {side for side in scenario.sides if scenario.broken(side)}
    likely = [unit for unit in scenario.units if unit.hits or unit.ordered_home or unit.side in broken]
    rulings = without_routes(scenario, likely)
    return [unit for unit, ruling in zip(likely, rulings, strict=True) if ruling.status == "withdrawing"]


def cut_off(scenario: Scenario) -> frozenset[str]:
    """Returns the names of the units on the battlefield that have no safe route home."""
    field = Battlefield(scenario)
    placed = [unit for unit in withdrawing(scenario) if unit.at and not unit.is_aerospace]
    try:
        return frozenset(unit.name for unit in placed if withdrawal.is_cut_off(field, unit))
    except InputError:
        # A table that is too intricate to plan on must not take the cards and the log with it.
        return frozenset()


def statuses(memo: Memo, units: Iterable[Unit]) -> list[Ruling]:
    """Rules on these units with no routes, but knows which of them are cut off."""
    stuck, rulings = memo.ask(cut_off), []
    for ruling in without_routes(GAME.own(memo.scenario), units):
        is_stuck = ruling.status == "withdrawing" and ruling.unit in stuck
        rulings.append(replace(ruling, status="cut-off") if is_stuck else ruling)
    return rulings


def as_drawn(sheet: CardSheet) -> Unit:
    """A unit that its own move has destroyed is drawn as a wreck at once. Other hits wait."""
    return sheet.with_marks if sheet.destroyed_moving else sheet.unit


def way_home(memo: Memo, sheet: CardSheet) -> Ruling:
    """Rules on one unit in full. Once it has moved, its routes start with the next turn."""
    name = sheet.unit.name
    if not sheet.moved:
        return memo.ask(withdrawal.rule, (name,))[0]
    if sheet.coming.destroyed:
        return without_routes(GAME.own(memo.scenario), [as_drawn(sheet)])[0]
    hot = memo.ask(_next_turn, name, sheet.coming_heat)
    if not sheet.can_cool:
        return hot
    # As before its move, the routes have it hold fire, and the reasons say what firing would cost.
    cool = memo.ask(_next_turn, name, sheet.heat_if_it_holds_fire)
    return replace(hot, routes=cool.routes, recommended=cool.recommended)


def _next_turn(scenario: Scenario, name: str, heat: int) -> Ruling:
    units = (
        trusted(unit, heat=heat, stunned=False) if unit.name == name else unit for unit in scenario.units
    )
    return withdrawal.rule(trusted(scenario, turn=scenario.turn + 1, units=tuple(units)), [name])[0]
