"""A seal is the fewest units that capture a defender: its hexes closed, and one unit to make the melee."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from rearguard import limits
from rearguard.errors import InputError, Problem
from rearguard.geometry.hexes import Hex
from rearguard.napoleonic.board import Board
from rearguard.napoleonic.movement import MovementRules
from rearguard.napoleonic.retreat import other_setting
from rearguard.napoleonic.ruling import Seal
from rearguard.napoleonic.scenario import Scenario
from rearguard.napoleonic.sealers import FurtherUnits, RealUnits, Sealers
from rearguard.napoleonic.trap import Trap
from rearguard.napoleonic.unit import Unit


def seal(scenario: Scenario, name: str, using: Iterable[str] | None = None, reach: int | None = None) -> Seal:
    """Returns the fewest further units that capture `name` when its stack loses. A hex means all its stack.

    `using` names real units, or sides. The answer is then the fewest of them that must move or turn. They
    move by the movement rules, or by a plain distance of at most `reach` hexes if that is given.
    """
    board, wanted = Board(scenario), scenario.named(name)
    at, movement = wanted[0].at, MovementRules(scenario, board.ground)
    subject = _subject(scenario, name, at)
    sealers: Sealers
    if using is None:
        sealers = FurtherUnits(board, movement, at)
    else:
        team = _team(scenario, [using] if isinstance(using, str) else list(using))
        if problems := list(_unfit(board, wanted[0], team, reach)):
            raise InputError(problems)
        sealers = RealUnits(board, movement, at, team, reach)
    found, other = (
        Trap(board, at, options, sealers).seal(subject, wanted)
        for options in (scenario.options, other_setting(scenario.options))
    )
    return replace(found, other=other)


def sealed(scenario: Scenario, found: Seal) -> Scenario:
    """Returns the position with the seal in place, and the defender's stack as the losers."""
    placed = {placement.unit.name: placement.unit for placement in found.placements}
    units = {unit.name: unit for unit in scenario.units} | placed
    options = scenario.options.changed(weak_zoc=found.weak_zoc)
    losers = [unit.name for unit in scenario.stack(found.at)]
    return scenario.changed(options=options, units=list(units.values()), retreat=losers)


def _subject(scenario: Scenario, name: str, at: Hex) -> str:
    """Returns the name as its unit spells it, or else as the map spells the hex."""
    try:
        return scenario.unit(name).name
    except InputError:
        return scenario.map.label(at)


def _team(scenario: Scenario, names: Sequence[str]) -> list[Unit]:
    """A side stands for all its units and its allies', unless a unit has the same name."""
    sides = {side.casefold() for side in scenario.camps} - {unit.name.casefold() for unit in scenario.units}
    team = list(scenario.named(name for name in names if name.casefold() not in sides))
    for side in dict.fromkeys(name for name in map(str.casefold, names) if name in sides):
        team += scenario.army(side)
    return list({unit.name: unit for unit in team}.values())


def _unfit(board: Board, defender: Unit, team: Sequence[Unit], reach: int | None) -> Iterator[Problem]:
    if reach is not None and not 0 <= reach <= limits.MAP_SIDE:
        yield Problem(f"The reach is a number of hexes from 0 to {limits.MAP_SIDE:,}, not {reach}.")
    enemies = [unit for unit in team if board.are_enemies(defender, unit)]
    if friend := next((unit for unit in team if not board.are_enemies(defender, unit)), None):
        yield Problem(f"{friend.name} is not an enemy of {defender.name}, so it cannot help to seal it.")
    if rival := next((unit for unit in enemies if board.are_enemies(enemies[0], unit)), None):
        yield Problem(f"{rival.name} and {enemies[0].name} are enemies. Use the units of one side.")
