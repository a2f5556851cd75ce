"""A scan rules on every unit as if its stack lost a melee now, and says how near it is to capture."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import compress

from rearguard.geometry.hexes import Hex
from rearguard.napoleonic.board import Board, Prospect
from rearguard.napoleonic.closing import zoc_exceptions
from rearguard.napoleonic.movement import MovementRules
from rearguard.napoleonic.placements import offsets
from rearguard.napoleonic.retreat import rule_on
from rearguard.napoleonic.ruling import Ruling, Seal
from rearguard.napoleonic.scenario import Scenario
from rearguard.napoleonic.sealers import FurtherUnits
from rearguard.napoleonic.series import Facing
from rearguard.napoleonic.trap import Trap
from rearguard.napoleonic.unit import Unit

NEAR = 12
"""A unit is near the enemy within this many hexes."""

_IN_CONTACT = 3  # Within this many hexes, what a seal takes says more than the distance does.


@dataclass(frozen=True, slots=True)
class Danger:
    """This says how near one unit is to capture."""

    unit: Unit
    ruling: Ruling
    nearest_enemy: int | None
    """The distance is in hexes. It is None if no enemy is near."""
    seal: Seal
    """This is what more the enemy needs."""
    saving_facing: Facing | None
    """For a unit that would be eliminated, this is the least turn with which it would retreat."""

    @property
    def pressed(self) -> bool:
        """Says whether it is near the enemy or hemmed in. A wagon far to the rear is neither."""
        return self.nearest_enemy is not None or self.cut_off

    @property
    def cut_off(self) -> bool:
        """Says whether it could retreat, if only a hex were open."""
        return self.unit.can_retreat and not self.ruling.to


def scan(scenario: Scenario, side: str | None = None) -> tuple[Danger, ...]:
    """Returns every unit's danger, the most endangered first.

    That is those cut off, then the guns and wagons that cannot retreat, then all others. Each group starts
    with those closest to the enemy and easiest to seal. `side` keeps only that side and its allies.
    """
    board = Board(scenario)
    movement = MovementRules(scenario, board.ground)
    held = {unit.at: board.camps[unit.side] for unit in scenario.units}
    hexes = dict.fromkeys(unit.at for unit in (scenario.units if side is None else scenario.army(side)))
    dangers = (danger for at in hexes for danger in _dangers(board, movement, at, _nearest_enemy(held, at)))
    return tuple(sorted(dangers, key=_safety))


def _dangers(board: Board, movement: MovementRules, at: Hex, nearest_enemy: int | None) -> Iterator[Danger]:
    stack = board.losers(at)
    trap = Trap(board, at, board.options, FurtherUnits(board, movement, at))
    for unit, ruling in zip(stack, rule_on(board, stack), strict=True):
        saving_facing = None if ruling.to else _saving_facing(board, unit, ruling)
        yield Danger(unit, ruling, nearest_enemy, trap.seal(unit.name, [unit]), saving_facing)


def _nearest_enemy(held: Mapping[Hex, str], at: Hex) -> int | None:
    """`held` gives the camp in each hex that has one."""
    column, row = at
    own = held[at]
    for east, south, far in offsets(column & 1, NEAR):
        if held.get((column + east, row + south), own) != own:
            return far
    return None


def _saving_facing(board: Board, unit: Unit, ruling: Ruling) -> Facing | None:
    """A turn changes only the unit's arcs, so it can open only a hex that a ZOC alone closes."""
    if not (unit.has_front and unit.can_retreat):
        return None
    series = board.series
    covered = [all(reason.code == "enemy-zoc" for reason in one.reasons) for one in ruling.hexes]
    for turn in (1, -1, 2, -2, 3):
        facing = series.facings[(series.facings.index(unit.facing) + turn) % 6]
        arcs = compress(series.arcs_facing(facing), covered)
        if any(zoc_exceptions(Prospect(), unit.kind, arc, board.options, series) for arc in arcs):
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
