"""Every unit, as if it alone lost a melee now."""

import math
from dataclasses import dataclass

from rearguard.napoleonic.board import Board
from rearguard.napoleonic.posts import offsets
from rearguard.napoleonic.retreat import decide, explained, other_setting
from rearguard.napoleonic.ruling import Ruling, Seal
from rearguard.napoleonic.scenario import Options, Scenario
from rearguard.napoleonic.seal import Trap
from rearguard.napoleonic.series import Facing
from rearguard.napoleonic.unit import Unit

NEAR = 3
"""Hexes within which a unit is near the enemy."""


@dataclass(frozen=True, slots=True)
class Danger:
    """How near one unit is to capture."""

    unit: Unit
    ruling: Ruling
    nearest_enemy: int | None
    """In hexes; None if no enemy is near."""
    seal: Seal | None
    """What more the enemy needs; None if no enemy is near."""
    saving_facing: Facing | None
    """For a unit that would be eliminated: the least turn with which it would retreat."""


def scan(scenario: Scenario) -> tuple[Danger, ...]:
    """The most endangered first: the eliminated, then by how few more enemy units would seal them."""
    board, other = Board(scenario), other_setting(scenario.options)
    return tuple(sorted((_danger(board, unit, other) for unit in scenario.units), key=_safety))


def _danger(board: Board, unit: Unit, other: Options) -> Danger:
    ruling = explained(board, unit, decide(board, unit, board.options), decide(board, unit, other).to)
    nearest = _nearest_enemy(board, unit)
    seal = Trap(board, unit, board.options).with_new_units() if nearest else None
    return Danger(unit, ruling, nearest, seal, None if ruling.to else _saving_facing(board, unit))


def _nearest_enemy(board: Board, unit: Unit) -> int | None:
    column, row = unit.at
    for east, south, far in offsets(column & 1, NEAR):
        if (stack := board.stack((column + east, row + south))) and board.are_enemies(unit, stack[0]):
            return far
    return None


def _saving_facing(board: Board, unit: Unit) -> Facing | None:
    if unit.has_front and unit.can_retreat:
        facings = board.series.facings
        for turn in (1, -1, 2, -2, 3):
            facing = facings[(facings.index(unit.facing) + turn) % 6]
            if decide(board, unit.model_copy(update={"facing": facing}), board.options).to:
                return facing
    return None


def _safety(danger: Danger) -> tuple[float, ...]:
    needed = danger.seal.needed if danger.seal else None
    return (
        danger.ruling.to is not None,
        danger.seal is None,
        math.inf if needed is None else needed,
        len(danger.ruling.open),
        danger.nearest_enemy or 0,
    )
