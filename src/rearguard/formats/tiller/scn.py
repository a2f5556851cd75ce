"""Reads a scenario or saved game, with its map, order of battle and parameter data."""

import re
from collections import defaultdict
from typing import NamedTuple

from rearguard.errors import InputError, Problem, quoted
from rearguard.formats.cards import Record
from rearguard.formats.force import FieldError, Force, label, whole
from rearguard.formats.source import Draft, Source
from rearguard.formats.tiller import map as tiller_map
from rearguard.formats.tiller import pdt
from rearguard.formats.tiller.common import lines_of
from rearguard.formats.tiller.oob import Entry, entries_of
from rearguard.napoleonic.series import SERIES, SeriesName
from rearguard.reasons import listed

_TITLE, _CLOCK, _RECORDS = 2, 3, 14
_UNIT, _BRIDGE = "1", "11"
_COLUMN_OR_LIMBERED, _SKIRMISHER = 0x40000, 0x800000
_BRIDGES = {"1": "bridge-n", "2": "bridge-ne", "4": "bridge-se"}
_MOVED = "Some units have moved already. Plans give every unit its whole allowance."


class _Layout(NamedTuple):
    series: SeriesName
    map_line: int
    """The order of battle and the parameter data are named on the two lines after it."""
    usual_figures: str
    caution: str

    @property
    def parameter_line(self) -> int:
        return self.map_line + 2


_NAPOLEONIC = _Layout(
    "napoleonic", 7, "Waterloo", "The file does not show who is in square or routed: mark those yourself."
)
_CIVIL_WAR = _Layout(
    "civil-war",
    9,
    "Bristoe Station",
    "Civil War files are read untested: check facings, formations and hexsides, and mark who is routed.",
)


def read(source: Source) -> Draft:
    if source.name.lower().endswith(".bte") and not source.data[:1].isdigit():
        raise source.error("This email game is encrypted. Open it in the game, and save it as .btl.")
    lines, force = lines_of(source), Force(source)
    records = _records(lines, force)
    layout = _layout(lines)
    ground, oob = _map_and_oob(source, lines, layout)
    _add_units(records[_UNIT], oob, layout.series, force)
    _add_bridges(records[_BRIDGE], ground.data["map"], force)
    force.notes += [*ground.notes, layout.caution]
    data = {"title": label(lines[_TITLE - 1]), "turn": _turn(lines), "options": {"allies": _allies(force)}}
    return force.draft(ground.data | data | _figures(lines, layout, force))


def parameter_file(source: Source) -> str:
    """Returns the name of the `.pdt` that a scenario plays by. The scenario is known to be sound."""
    lines = lines_of(source)
    return lines[_layout(lines).parameter_line - 1].strip()


def _layout(lines: list[str]) -> _Layout:
    return _CIVIL_WAR if lines[_CIVIL_WAR.map_line - 1].strip().lower().endswith(".map") else _NAPOLEONIC


def _records(lines: list[str], force: Force) -> dict[str, list[tuple[int, list[str]]]]:
    """Returns the line and fields of each unit and bridge on the map, by the type of record."""
    records: dict[str, list[tuple[int, list[str]]]] = {_UNIT: [], _BRIDGE: []}
    reinforcements = 0
    for number, line in enumerate(lines[_RECORDS - 1 :], _RECORDS):
        kind, *fields = line.split() or [""]
        if line[:1].isspace():
            reinforcements += bool(fields)
        elif kind == "0" and not fields:
            if reinforcements:
                force.notes.append(f"Reinforcements left out, as they are not on the map: {reinforcements}.")
            return records
        elif kind in records:
            records[kind].append((number, fields or [""]))
    raise force.source.error(
        "This is cut short, or no Tiller scenario: no line `0` ends its records.", len(lines)
    )


def _map_and_oob(source: Source, lines: list[str], layout: _Layout) -> tuple[Draft, Source]:
    """Opens both files, so that one refusal names all that is missing."""
    map_line, oob_line = layout.map_line, layout.map_line + 1
    problems: list[Problem] = []
    try:
        ground = tiller_map.read(source.open(lines[map_line - 1].strip(), "Maps", map_line), layout.series)
    except InputError as error:
        problems += error.problems
    try:
        oob = source.open(lines[oob_line - 1].strip(), "OOBs", oob_line)
    except InputError as error:
        problems += error.problems
    if problems:
        raise InputError(problems)
    return ground, oob


def _turn(lines: list[str]) -> int | None:
    """Returns the turn, which follows the date, the time and two other figures."""
    figures = lines[_CLOCK - 1].split()
    return int(figures[7]) if len(figures) == 9 and re.fullmatch("[1-9][0-9]{0,4}", figures[7]) else None


def _figures(lines: list[str], layout: _Layout, force: Force) -> Record:
    """Returns the title's own stacking and movement, or notes whose are used in their place."""
    line = layout.parameter_line
    name = lines[line - 1].strip()
    try:
        return pdt.figures_in(force.source.open(name, "Data", line))
    except pdt.OtherLayout:
        why = "has a layout that is not known"
    except InputError as error:
        why = "was not found" if error.problems[0].missing else "cannot be read"
    force.notes.append(f"{quoted(name)} {why}, so stacking and movement are {layout.usual_figures}'s.")
    return {}


def _add_bridges(records: list[tuple[int, list[str]]], hexmap: Record, force: Force) -> None:
    """Adds each record `11 x y axis strength` to the map. A bridge with no strength is destroyed."""
    for number, fields in records:
        if len(fields) == 4 and all(re.fullmatch("[0-9]{1,9}", field) for field in fields):
            x, y, axis, strength = fields
            if not int(strength):
                continue
            if axis in _BRIDGES and int(x) < hexmap["columns"] and int(y) < hexmap["rows"]:
                hexmap["terrain"].setdefault(_BRIDGES[axis], []).append((int(x), int(y)))
                continue
        force.remark("Bridges left out, being off the map or not understood", f"line {number}")


def _add_units(records: list[tuple[int, list[str]]], oob: Source, series: SeriesName, force: Force) -> None:
    entries = entries_of(oob, series)
    names = _names({path: entries[path] for _, (path, *_) in records if path in entries})
    for number, (path, *fields) in records:
        with force.record(place := Problem("", (), force.source.name, number)):
            if path not in entries:
                raise FieldError(
                    f"There is no unit {quoted(path)} in {oob.name}. Is that the right file, and whole?"
                )
            if entries[path].kind == "ship":
                force.remark("Ships take no part in a melee, and were left out", names[path])
            else:
                force.add(_unit(names[path], entries[path], fields, series, force), place)


def _unit(name: str, entry: Entry, fields: list[str], series: SeriesName, force: Force) -> Record:
    if len(fields) != 8:
        raise FieldError("A unit is written as: 1 path facing slot strength fatigue used flags x y.")
    facing, _, strength, _, used, flags, x, y = fields
    if not re.fullmatch("-?[0-9]{1,20}", flags):
        raise FieldError(f"{quoted(flags)} is not a number for the unit's flags.")
    if used != "0" and _MOVED not in force.notes:
        force.notes.append(_MOVED)
    unit = {"name": name, "side": entry.nation, "at": [x, y], "kind": entry.kind}
    if entry.kind in ("leader", "wagon"):
        return unit
    if int(flags) & _SKIRMISHER:
        return unit | {"name": f"{name} skirmishers", "kind": "skirmisher", "strength": strength}
    # A facing is one bit, and they run clockwise as the series' own do.
    facings = {2**bit: direction for bit, direction in enumerate(SERIES[series].facings)}
    if whole(facing) not in facings:
        raise FieldError(f"{quoted(facing)} is not a facing, which is 1, 2, 4, 8, 16 or 32.")
    if int(flags) & _COLUMN_OR_LIMBERED:
        unit["formation"] = "limbered" if entry.kind == "artillery" else "column"
    return unit | {"facing": facings[whole(facing)], "strength": strength}


def _names(entries: dict[str, Entry]) -> dict[str, str]:
    """Names each entry. Namesakes are told apart by the smallest formation that holds no other of them."""
    namesakes: dict[str, dict[str, Entry]] = defaultdict(dict)
    for path, entry in entries.items():
        namesakes[entry.name.casefold()][path] = entry
    names = {}
    for alike in namesakes.values():
        # For each formation's name, the formations right above the namesakes that it holds.
        holds: dict[str, set[str]] = defaultdict(set)
        for path, entry in alike.items():
            for formation in entry.formations:
                holds[formation].add(path.rpartition(".")[0])
        for path, entry in alike.items():
            own = next((name for name in entry.formations if name and len(holds[name]) == 1), None)
            both = ", ".join(filter(None, entry.formations[:2]))
            names[path] = f"{entry.name} ({own or both or entry.nation})" if len(alike) > 1 else entry.name
    return names


def _allies(force: Force) -> list[list[str]]:
    """Sets the French against the rest. Nations that share a hex are friends, whatever they are called."""
    nations = list(dict.fromkeys(unit["side"] for unit in force.units))
    stacks = defaultdict(set)
    for unit in force.units:
        stacks[tuple(unit["at"])].add(unit["side"])
    french = {nation for nation in nations if nation.casefold() == "french"} or set(nations[:1])
    mixed = [stack for stack in stacks.values() if len(stack) > 1]
    while joined := {nation for stack in mixed if stack & french for nation in stack} - french:
        french |= joined
    camps = [[nation for nation in nations if (nation in french) == side] for side in (True, False)]
    if [len(camp) for camp in camps] != [1, 1]:
        taken = f"{listed(camps[0])} against {listed(camps[1]) or 'nobody'}"
        force.notes.append(f"The sides are taken as {taken}. The option `allies` changes that.")
    return [camp for camp in camps if len(camp) > 1]
