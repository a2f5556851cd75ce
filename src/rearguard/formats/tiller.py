"""A scenario or saved game of Tiller's Napoleonic Battles, with its map and order of battle."""

import re
from collections import defaultdict
from collections.abc import Iterator

from rearguard import limits
from rearguard.errors import Problem, quoted
from rearguard.formats import tillermap
from rearguard.formats.force import FieldError, Force, Record, text, whole
from rearguard.formats.source import Draft, Source
from rearguard.formats.tilleroob import Entry, entries_of
from rearguard.reasons import listed

_TITLE, _MAP, _OOB, _RECORDS = 2, 7, 8, 14
_FACINGS = {1: "NE", 2: "E", 4: "SE", 8: "SW", 16: "W", 32: "NW"}
_COLUMN_OR_LIMBERED, _SKIRMISHER = 0x40000, 0x800000
_UNKNOWN_STATES = (
    "Which units are in square or routed cannot be read from a Tiller file. To set that, name this file "
    "under `from` in a scenario, or convert it, and give them `formation: square` or `routed: on`."
)


def read(source: Source) -> Draft:
    lines, force = tillermap.lines_of(source), Force(source)
    records = list(_records(lines, force))
    ground = tillermap.read(source.open(lines[_MAP - 1].strip(), "Maps", _MAP))
    oob = source.open(lines[_OOB - 1].strip(), "OOBs", _OOB)
    entries = entries_of(oob)
    names = _names({path: entries[path] for _, (path, *_) in records if path in entries})
    for number, (path, *fields) in records:
        place = Problem("", (), source.name, number)
        try:
            if path not in entries:
                raise FieldError(
                    f"There is no unit {quoted(path)} in {oob.name}. Is that the right file, and whole?"
                )
            force.add(_unit(names[path], entries[path], fields), place)
        except FieldError as error:
            force.refuse(error, place)
    force.notes += [*ground.notes, _UNKNOWN_STATES]
    title = text(lines[_TITLE - 1])[: limits.NAME_LENGTH]
    return force.draft(ground.data | {"title": title, "options": {"allies": _allies(force)}})


def _records(lines: list[str], force: Force) -> Iterator[tuple[int, list[str]]]:
    """The line and fields of each unit on the map."""
    reinforcements = 0
    for number, line in enumerate(lines[_RECORDS - 1 :], _RECORDS):
        kind, *fields = line.split() or [""]
        if line[:1].isspace():
            reinforcements += bool(fields)
        elif kind == "0" and not fields:
            if reinforcements:
                force.notes.append(f"Reinforcements left out, as they are not on the map: {reinforcements}.")
            return
        elif kind == "1":
            yield number, fields or [""]
    raise force.source.error(
        "This is cut short, or no Tiller scenario: no line `0` ends its records.", len(lines)
    )


def _unit(name: str, entry: Entry, fields: list[str]) -> Record:
    if len(fields) != 8:
        raise FieldError("A unit is written as: 1 path facing slot strength fatigue used flags x y.")
    facing, _, strength, _, _, flags, x, y = fields
    if not re.fullmatch("-?[0-9]{1,20}", flags):
        raise FieldError(f"{quoted(flags)} is not a number for the unit's flags.")
    unit = {"name": name, "side": entry.nation, "at": [x, y], "kind": entry.kind}
    if entry.kind in ("leader", "wagon"):
        return unit
    if int(flags) & _SKIRMISHER:
        return unit | {"name": f"{name} skirmishers", "kind": "skirmisher", "strength": strength}
    if whole(facing) not in _FACINGS:
        raise FieldError(f"{quoted(facing)} is not a facing, which is 1, 2, 4, 8, 16 or 32.")
    if int(flags) & _COLUMN_OR_LIMBERED:
        unit["formation"] = "limbered" if entry.kind == "artillery" else "column"
    return unit | {"facing": _FACINGS[whole(facing)], "strength": strength}


def _names(entries: dict[str, Entry]) -> dict[str, str]:
    """Namesakes are told apart by the smallest formation that no other of them has the name of."""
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
    """The French against the rest. Nations that share a hex must be friends, whatever they are called."""
    nations = list(dict.fromkeys(unit["side"] for unit in force.units))
    stacks = defaultdict(set)
    for unit in force.units:
        stacks[tuple(unit["at"])].add(unit["side"])
    french = {nation for nation in nations if nation.casefold() == "french"} or set(nations[:1])
    mixed = [stack for stack in stacks.values() if len(stack) > 1]
    while joined := {nation for stack in mixed if stack & french for nation in stack} - french:
        french |= joined
    camps = [[nation for nation in nations if (nation in french) == side] for side in (True, False)]
    taken = f"{listed(camps[0])} against {listed(camps[1]) or 'nobody'}"
    force.notes.append(
        f"The file does not say who is allied. Taken as {taken}, "
        "unless the option `allies` is set, as in --set 'allies=[[French, Bavarian], [Austrian, Russian]]'."
    )
    return [camp for camp in camps if len(camp) > 1]
