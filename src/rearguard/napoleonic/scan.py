"""Every unit, as if it alone lost a melee now."""

import math
from collections.abc import Mapping
from dataclasses import dataclass

from rearguard.errors import InputError, quoted, suggestion
from rearguard.geometry.hexes import Hex
from rearguard.napoleonic.board import Board
from rearguard.napoleonic.placements import offsets
from rearguard.napoleonic.retreat import decide, explained, other_setting
from rearguard.napoleonic.ruling import Ruling, Seal
from rearguard.napoleonic.scenario import Options, Scenario
from rearguard.napoleonic.seal import Trap
from rearguard.napoleonic.series import Facing
from rearguard.napoleonic.unit import Unit

NEAR = 12
"""Hexes within which a unit is near the enemy."""

_IN_CONTACT = 3  # Within this many hexes, what a seal takes says more than the distance does.


@dataclass(frozen=True, slots=True)
class Danger:
    """How near one unit is to capture."""

    unit: Unit
    ruling: Ruling
    nearest_enemy: int | None
    """In hexes; None if no enemy is near."""
    seal: Seal
    """What more the enemy needs."""
    saving_facing: Facing | None
    """For a unit that would be eliminated: the least turn with which it would retreat."""

    @property
    def pressed(self) -> bool:
        """Whether it is near the enemy or hemmed in. A wagon far to the rear is neither."""
        return self.nearest_enemy is not None or self.cut_off

    @property
    def cut_off(self) -> bool:
        """Whether it could retreat, if only a hex were open."""
        return self.unit.can_retreat and not self.ruling.to


def scan(scenario: Scenario, side: str | None = None) -> tuple[Danger, ...]:
    """The most endangered first.

    That is those cut off, then the guns and wagons that cannot retreat, then all others. Each group starts
    with those closest to the enemy and easiest to seal. `side` keeps only that side and its allies.
    """
    board, other = Board(scenario), other_setting(scenario.options)
    camps = {name.casefold(): camp for name, camp in board.camps.items()}
    if side is not None and side.casefold() not in camps:
        raise InputError(f"{quoted(side)} is not one of the sides.{suggestion(side, board.camps)}")
    units = (unit for unit in scenario.units if not side or board.camps[unit.side] == camps[side.casefold()])
    held = {unit.at: board.camps[unit.side] for unit in scenario.units}
    dangers = (_danger(board, unit, other, _nearest_enemy(held, unit)) for unit in units)
    return tuple(sorted(dangers, key=_safety))


def _danger(board: Board, unit: Unit, other: Options, nearest_enemy: int | None) -> Danger:
    ruling = explained(board, unit, decide(board, unit, board.options), decide(board, unit, other).to)
    seal = Trap(board, unit, board.options).with_new_units()
    saving_facing = None if ruling.to else _saving_facing(board, unit)
    return Danger(unit, ruling, nearest_enemy, seal, saving_facing)


def _nearest_enemy(held: Mapping[Hex, str], unit: Unit) -> int | None:
    """`held` gives the camp in each hex that has one."""
    column, row = unit.at
    own = held[unit.at]
    for east, south, far in offsets(column & 1, NEAR):
        if held.get((column + east, row + south), own) != own:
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
    distance, needed = danger.nearest_enemy or math.inf, danger.seal.needed
    return (
        danger.ruling.to is not None,
        not danger.cut_off,
        max(distance, _IN_CONTACT),
        math.inf if needed is None else needed,
        len(danger.ruling.open),
        distance,
    )
