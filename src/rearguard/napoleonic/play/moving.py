"""A move in a running battle is checked once, and what was found is kept with it."""

from collections.abc import Iterator
from itertools import pairwise

from rearguard.battle.events import IllegalMove, Move
from rearguard.battle.handlers import unmoved
from rearguard.battle.words import move_text
from rearguard.errors import InputError
from rearguard.game.play import Handler
from rearguard.geometry.hexes import Hex, read_hex
from rearguard.napoleonic.board import Board
from rearguard.napoleonic.play.events import CounterOutcome
from rearguard.napoleonic.play.sheet import CounterState
from rearguard.napoleonic.scenario import Scenario
from rearguard.napoleonic.series import ASSUMED
from rearguard.napoleonic.unit import Unit
from rearguard.reasons import Reason, listed


def _permit(state: CounterState, event: Move) -> None:
    state.in_play(event.unit)


def _decide(state: CounterState, event: Move, _: object) -> CounterOutcome:
    unit = state.sheet(event.unit).unit
    facing = None if event.facing is None else unit.changed(facing=event.facing).facing
    if event.to is None:
        raise InputError(f"Say which hex {unit.name} moves to.")
    path = _path(state.scenario, unit, event)
    reasons = list(_hindrances(state.scenario, unit, path))
    if reasons and not event.overrule:
        raise IllegalMove(state.scenario, unit.name, reasons)
    return CounterOutcome(path=tuple(path), facing=facing, overruled=tuple(why.text for why in reasons))


def _path(scenario: Scenario, unit: Unit, event: Move) -> list[Hex]:
    try:
        path = [unit.at, *map(read_hex, (*event.via, event.to))]
    except ValueError:
        raise InputError("A move on this map goes from hex to hex, each written as 0507 or [5, 7].") from None
    for at in path:
        if not scenario.map.holds(at):
            raise InputError(scenario.map.off_map(at))
    return path


def _hindrances(scenario: Scenario, unit: Unit, path: list[Hex]) -> Iterator[Reason]:
    """Looks at terrain, enemies and stacking in the hexes named. Movement points are the players' affair."""
    board, label = Board(scenario), scenario.map.label
    for start, at in pairwise(path):
        if barriers := board.ground.barriers(unit.kind, start, at):
            yield Reason("terrain", f"Hex {label(at)} is closed to it by {listed(barriers)}.", ASSUMED)
        if enemies := tuple(enemy.name for enemy in board.enemies(unit, [at])):
            yield Reason("enemy-unit", f"Hex {label(at)} is held by {listed(enemies)}.", ASSUMED, enemies)
    if not board.has_room(unit, path[-1]) and not board.enemies(unit, path[-1:]):
        excess = board.excess([unit, *board.stack(path[-1])])
        yield Reason("overstacked", f"Hex {label(path[-1])} would hold {excess}.", ASSUMED)


def _confirm(state: CounterState, event: Move, outcome: CounterOutcome) -> None:
    unit = state.sheet(event.unit).unit
    if unit.at != outcome.path[0]:
        raise InputError(f"{unit.name} would not stand where that move starts.")


def _apply(state: CounterState, event: Move, outcome: CounterOutcome) -> tuple[CounterState, str]:
    if not outcome.path:
        raise InputError("This move has no path.")
    sheet = state.sheet(event.unit).changed(moved="ground").with_unit(at=outcome.path[-1])
    if outcome.facing is not None:
        sheet = sheet.with_unit(facing=outcome.facing)
    return state.with_sheet(sheet), move_text(
        state, sheet.unit.name, "moves", outcome.path, outcome.overruled
    )


MOVE = Handler(_apply, fresh=unmoved, permit=_permit, decide=_decide, confirm=_confirm)
