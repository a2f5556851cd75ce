"""Turns a scenario into the one that is played: on hexes, with every side's home and every unit's hex."""

import math
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple, cast

from rearguard import limits
from rearguard.alphastrike.movement.hexes.planner import HexGround
from rearguard.alphastrike.play.fates import sides_fighting
from rearguard.alphastrike.scenario import Place, Scenario, Side, Unit
from rearguard.alphastrike.simulation.paths import footholds
from rearguard.errors import InputError
from rearguard.geometry.hexes import Hex
from rearguard.geometry.hexmap import HexMap
from rearguard.model import EdgeName
from rearguard.reasons import OUR_READING, Reason, listed, some

OPEN_GROUND = 24
_OPPOSITE: dict[EdgeName, EdgeName] = {"south": "north", "north": "south", "west": "east", "east": "west"}
_WIDEST_GAP = 3

Preference = Callable[[Hex], tuple[float, ...]]
"""Ranks the hexes that a unit could start in. The least is the best."""


class Lineup(NamedTuple):
    scenario: Scenario
    notes: tuple[Reason, ...]
    """These say what had to be supplied or left out."""


def line_up(given: Scenario) -> Lineup:
    """Returns the scenario as it is played, or refuses one that cannot be."""
    units = [unit for unit in given.units if not unit.is_aerospace]
    _refuse_if_unplayable(given, units)
    sides = _with_homes(given, units)
    board, centres = _battlefield(given)
    empty = given.model_copy(update={"table": None, "map": board, "sides": sides, "units": ()})
    placed = _placed(empty, [_as_it_stands(given, unit) for unit in units], centres)
    scenario = Scenario.read(empty.model_copy(update={"units": placed}).written())
    return Lineup(scenario, tuple(_notes(given, scenario)))


def why_already_over(scenario: Scenario) -> str:
    """Says why fewer than two sides would fight from this position, or nothing if there is a battle."""
    if len(fighting := sides_fighting(scenario)) > 1:
        return ""
    can_break = scenario.options.forced_withdrawal
    return listed(
        f"{side} has reached its break point"
        if can_break and scenario.broken(side)
        else f"{side} has no unit that still fights"
        for side in scenario.sides
        if side not in fighting
    )


def _in_play(scenario: Scenario, unit: Unit) -> bool:
    return not (unit.condition.destroyed or scenario.has_left(unit))


def _refuse_if_unplayable(scenario: Scenario, units: Sequence[Unit]) -> None:
    if len(units) > limits.SIMULATED_UNITS:
        raise InputError(
            f"A simulation takes at most {limits.SIMULATED_UNITS} units, and this has {len(units):,}."
        )
    sides = list(dict.fromkeys(unit.side for unit in units if unit.side and _in_play(scenario, unit)))
    if sides and (sideless := [unit.name for unit in units if not unit.side]):
        raise InputError(f"A simulation needs every unit's side. Give one to {some(sideless)}.")
    if len(sides) < 2:
        has = f"only {sides[0]} has any" if sides else "no unit in play has a side"
        raise InputError(f"A battle needs two sides with ground units in play, and {has}.")
    if scenario.turn > scenario.options.turns:
        raise InputError(
            f"The battle is in turn {scenario.turn}, past its last, which is {scenario.options.turns}. "
            "Raise the option turns."
        )


def _with_homes(scenario: Scenario, units: Sequence[Unit]) -> dict[str, Side]:
    """Returns the sides that have units. One with no home gets the edge opposite another's, or a free one."""
    present = dict.fromkeys(unit.side for unit in units)
    names = [name for name in dict.fromkeys([*scenario.sides, *present]) if name and name in present]
    sides = {name: scenario.sides.get(name, Side()) for name in names}
    for name, side in sides.items():
        if not side.home:
            taken = [other.home[0] for other in sides.values() if other.home]
            sides[name] = side.changed(home=_next_edge(tuple(_OPPOSITE), taken))
    return sides


def _next_edge(edges: Sequence[EdgeName], taken: Sequence[EdgeName]) -> EdgeName:
    return min(edges, key=lambda edge: (taken.count(edge), _OPPOSITE[edge] not in taken))


def _battlefield(scenario: Scenario) -> tuple[HexMap, dict[Hex, Place] | None]:
    """Returns the map, and for a table where on it the centre of each hex lies."""
    if scenario.table:
        from rearguard.alphastrike.movement.overlay import Overlay

        overlay = Overlay(scenario.table)
        _refuse_if_too_large(overlay.columns * overlay.rows)
        return overlay.map(scenario.terrain_rules), overlay.centres()
    board = scenario.map or HexMap(columns=OPEN_GROUND, rows=OPEN_GROUND)
    _refuse_if_too_large(board.columns * board.rows)
    return board, None


def _refuse_if_too_large(hexes: int) -> None:
    if hexes > limits.SIMULATED_HEXES:
        raise InputError(
            f"A simulation takes at most {limits.SIMULATED_HEXES:,} hexes, and this ground has {hexes:,}."
        )


def _as_it_stands(scenario: Scenario, unit: Unit) -> Unit:
    """Drops what only made sense on the battlefield that the unit came from."""
    changes: dict[str, object] = {"to_edge": None, "facing": None, "withdrawn": scenario.has_left(unit)}
    if not _in_play(scenario, unit):
        changes["at"] = None
    return unit.model_copy(update=changes)


def _placed(empty: Scenario, units: Sequence[Unit], centres: dict[Hex, Place] | None) -> tuple[Unit, ...]:
    wishes: dict[str, Preference] = {}
    if centres:
        wishes |= {unit.name: _near(unit.at, centres) for unit in units if unit.at}
    edges: list[EdgeName] = []
    for name, side in empty.sides.items():
        edges.append(_next_edge(side.home, edges))
        waiting = [unit for unit in units if unit.side == name and not unit.at and _in_play(empty, unit)]
        for index, unit in enumerate(waiting):
            wishes[unit.name] = _along(cast(HexMap, empty.map), edges[-1], index, len(waiting))

    ground = HexGround(empty, ())
    places = {unit.name: unit.at for unit in units if unit.name not in wishes}
    by_name = {unit.name: unit for unit in units}
    for name, preference in wishes.items():
        free = footholds(ground, by_name[name]).difference(places.values())
        if not free:
            raise InputError(f"The battlefield has no free hex that {name} can stand in.")
        places[name] = min(free, key=preference)
    return tuple(_on_its_storey(ground, unit.model_copy(update={"at": places[unit.name]})) for unit in units)


def _on_its_storey(ground: HexGround, unit: Unit) -> Unit:
    """Writes down whether a unit is beneath a bridge, where the planner would otherwise work it out."""
    beneath = unit.at is not None and ground.planner(unit, unit.condition).cell(unit.at) >= ground.grid.size
    return unit if beneath == bool(unit.under_bridge) else unit.model_copy(update={"under_bridge": beneath})


def _near(point: Place, centres: dict[Hex, Place]) -> Preference:
    return lambda at: (math.dist(centres[at], point), *at)


def _along(board: HexMap, edge: EdgeName, index: int, count: int) -> Preference:
    """Spreads a side along the middle of an edge, from its own left, so that facing sides start alike."""
    length = board.columns if edge in ("north", "south") else board.rows
    wanted = (length - 1) / 2 + (index - (count - 1) / 2) * min(length / count, _WIDEST_GAP)

    def preference(at: Hex) -> tuple[float, ...]:
        from_west, from_north = at[0] - board.first, at[1] - board.first
        from_east, from_south = board.columns - 1 - from_west, board.rows - 1 - from_north
        from_edge, from_left = {
            "south": (from_south, from_west),
            "north": (from_north, from_east),
            "west": (from_west, from_north),
            "east": (from_east, from_south),
        }[edge]
        return from_edge, abs(from_left - wanted), from_left

    return preference


def _notes(given: Scenario, played: Scenario) -> Iterator[Reason]:
    board = cast(HexMap, played.map)
    size = f"{board.columns} by {board.rows}"
    if given.table:
        text = (
            f"The table is laid under {size} hexes of 2 inches, and each hex takes the terrain at its centre."
        )
    elif given.map:
        text = f"It is played on the scenario's map of {size} hexes."
    else:
        text = f"With no battlefield given, it is played on open ground of {size} hexes."
    yield Reason("battlefield", text, OUR_READING)
    if homeless := [name for name in played.sides if not (name in given.sides and given.sides[name].home)]:
        homes = listed(f"the {played.sides[name].home[0]} edge for {name}" for name in homeless)
        yield Reason("home-edges", f"Home is {homes}.", OUR_READING)
    had_places = {unit.name for unit in given.units if unit.at}
    if any(unit.at and unit.name not in had_places for unit in played.units):
        yield Reason("deployment", "Units with no place start spread along their home edge.", OUR_READING)
    if aloft := tuple(unit.name for unit in given.units if unit.is_aerospace):
        yield Reason("aerospace", f"Aerospace units are left out: {some(aloft)}.", OUR_READING, aloft)
