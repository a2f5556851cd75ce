"""A unit's facing gives it arcs and a zone of control (ZOC)."""

from functools import cache

from rearguard.geometry.hexes import STEPS, Hex, neighbours
from rearguard.napoleonic.scenario import Options, Scenario, SquareZoc
from rearguard.napoleonic.series import Arc, Facing, Series
from rearguard.napoleonic.unit import Unit


def arcs(unit: Unit, series: Series) -> tuple[Arc, ...]:
    """Returns the arcs of the six hexes around `unit`, clockwise from north."""
    if unit.has_front:
        return series.arcs_facing(unit.facing)
    return ("any",) * 6 if unit.kind in ("skirmisher", "wagon") else ("rear",) * 6


def front(unit: Unit, series: Series) -> list[Hex]:
    column, row = unit.at
    return [(column + east, row + south) for east, south in _steps_ahead(column & 1, arcs(unit, series))]


@cache
def _steps_ahead(parity: int, around: tuple[Arc, ...]) -> list[tuple[int, int]]:
    return [step for step, arc in zip(STEPS[parity], around, strict=True) if arc == "front"]


def zoc_extent(unit: Unit, options: Options) -> SquareZoc:
    """Says whether a unit's ZOC covers its front hexes, all six, or none."""
    if not unit.has_front or unit.formation == "limbered":
        return "none"
    return options.square_zoc if unit.formation == "square" else "front"


def zone(unit: Unit, series: Series, options: Options) -> list[Hex]:
    """Returns the hexes that a unit's ZOC covers."""
    extent = zoc_extent(unit, options)
    if extent == "front":
        return front(unit, series)
    return list(neighbours(unit.at)) if extent == "all" else []


def zones(scenario: Scenario) -> dict[Hex, tuple[Unit, ...]]:
    """Returns each hex of the map that lies in a ZOC, with the units of any side that exert it."""
    return {at: units for at, units in covered(scenario).items() if scenario.map.holds(at)}


def covered(scenario: Scenario) -> dict[Hex, tuple[Unit, ...]]:
    """Returns each hex that lies in a ZOC, on the map or off it, with the units that exert it."""
    series, options, found = scenario.series, scenario.options, dict[Hex, tuple[Unit, ...]]()
    # A zone has the same shape for all units that stand alike.
    shapes: dict[tuple[int, Facing | None, SquareZoc], list[tuple[int, int]]] = {}
    for unit in scenario.units:
        column, row = unit.at
        stance = column & 1, unit.facing, zoc_extent(unit, options)
        if stance not in shapes:
            shapes[stance] = [(at[0] - column, at[1] - row) for at in zone(unit, series, options)]
        for east, south in shapes[stance]:
            at = column + east, row + south
            found[at] = (*found[at], unit) if at in found else (unit,)
    return found
