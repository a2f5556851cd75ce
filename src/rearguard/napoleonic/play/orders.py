"""Moves that are made by the movement rules, as a plan's are, spend their units' points."""

from collections import Counter

from rearguard.errors import InputError, Stale
from rearguard.game.play import Handler
from rearguard.napoleonic.board import Board
from rearguard.napoleonic.movement import MovementRules
from rearguard.napoleonic.play.events import CounterOutcome, Made, MakeMoves, Order
from rearguard.napoleonic.play.sheet import CounterState
from rearguard.napoleonic.unit import Unit
from rearguard.reasons import counted, some

_MOST_TOLD = 3


def _fresh(state: CounterState, event: MakeMoves) -> None:
    for order in event.moves:
        unit = state.in_play(order.unit).unit
        if order.start not in (None, unit.at):
            raise Stale(f"{unit.name} is no longer where you saw it, so no move was made.")
    if event.moves and all(_is_carried_out(state.sheet(order.unit).unit, order) for order in event.moves):
        raise Stale("Those moves have been made already.")


def _is_carried_out(unit: Unit, order: Order) -> bool:
    return unit.at == order.to and order.facing in (None, unit.facing)


def _decide(state: CounterState, event: MakeMoves, _: object) -> CounterOutcome:
    units = [state.in_play(order.unit).unit for order in event.moves]
    if not units:
        raise InputError("Say which units move.")
    for name, times in Counter(unit.name for unit in units).items():
        if times > 1:
            raise InputError(f"{name} is given two moves.")
    board = Board(state.scenario)
    movement = MovementRules(state.scenario, board.ground)
    for unit in units:
        if board.are_enemies(units[0], unit):
            raise InputError(f"{unit.name} and {units[0].name} are enemies. Move one side at a time.")
    made = [_made(board, movement, unit, order) for unit, order in zip(units, event.moves, strict=True)]
    for unit, move in zip(units, made, strict=True):
        board.move(unit, move.to, move.facing)
    for unit, move in zip(units, made, strict=True):
        excess = board.excess(board.stack(move.to))
        if excess and move.to != unit.at and unit.kind != "leader":
            raise InputError(f"Hex {board.label(move.to)} would hold {excess}.")
    return CounterOutcome(moves=tuple(made))


def _made(board: Board, movement: MovementRules, unit: Unit, order: Order) -> Made:
    points, wanted = movement.points(unit) or 0, order.facing if unit.has_front else None
    for (at, facing), cost in movement.reach(board, unit).costs.items():
        if at == order.to and wanted in (None, facing):
            return Made(unit=unit.name, start=unit.at, to=at, facing=facing, points_left=points - cost)
    where = board.label(order.to) + (f" facing {wanted}" if wanted else "")
    raise InputError(f"{unit.name} cannot get to {where} with {counted(points, 'point')}.")


def _confirm(state: CounterState, event: MakeMoves, outcome: CounterOutcome) -> None:
    for move in outcome.moves:
        if state.in_play(move.unit).unit.at != move.start:
            raise InputError(f"{move.unit} would not stand where that move starts.")


def _apply(state: CounterState, event: MakeMoves, outcome: CounterOutcome) -> tuple[CounterState, str]:
    sheets, news = dict(state.sheets), []
    for move in outcome.moves:
        sheet = state.sheet(move.unit)
        facing = move.facing or sheet.unit.facing
        sheets[sheet.unit.name] = sheet.with_unit(at=move.to, facing=facing, points_left=move.points_left)
        if move.to == move.start:
            news.append(f"{move.unit} turns to face {facing}.")
        else:
            news.append(f"{move.unit} moves to {state.field.map.label(move.to)}.")
    if len(news) > _MOST_TOLD:
        news = [f"{some([move.unit for move in outcome.moves])} make their moves."]
    return state.with_sheets(sheets), " ".join(news)


MAKE_MOVES = Handler(_apply, fresh=_fresh, decide=_decide, confirm=_confirm)
