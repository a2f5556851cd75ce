"""Which way a unit looks: its arcs, and its zone of control."""

from rearguard.geometry.hexes import STEPS, Hex, neighbours
from rearguard.napoleonic.scenario import Options, Scenario
from rearguard.napoleonic.series import Arc, Series
from rearguard.napoleonic.unit import Unit


def arcs(unit: Unit, series: Series) -> tuple[Arc, ...]:
    """Of the six hexes around `unit`, clockwise from north."""
    if unit.has_front:
        turns = series.facings.index(unit.facing)
        return series.arcs[-turns:] + series.arcs[:-turns]
    return ("any",) * 6 if unit.kind in ("skirmisher", "wagon") else ("rear",) * 6


def front(unit: Unit, series: Series) -> list[Hex]:
    column, row = unit.at
    around = zip(STEPS[column & 1], arcs(unit, series), strict=True)
    return [(column + east, row + south) for (east, south), arc in around if arc == "front"]


def zone(unit: Unit, series: Series, options: Options) -> list[Hex]:
    """The hexes that its ZOC covers."""
    reach = options.square_zoc if unit.formation == "square" else "front"
    if not unit.has_front or unit.formation == "limbered" or reach == "none":
        return []
    return list(neighbours(unit.at)) if reach == "all" else front(unit, series)


def zones(scenario: Scenario) -> dict[Hex, tuple[Unit, ...]]:
    """Each hex of the map that lies in a ZOC, with the units of any side that exert it."""
    series, covered = scenario.series, dict[Hex, list[Unit]]()
    for unit in scenario.units:
        for at in zone(unit, series, scenario.options):
            covered.setdefault(at, []).append(unit)
    return {at: tuple(units) for at, units in covered.items() if scenario.map.holds(at)}
