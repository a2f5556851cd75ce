"""Reads a Tiller order of battle: who each unit is, by its path through the tree of formations."""

import re
from typing import NamedTuple

from rearguard import limits
from rearguard.errors import quoted
from rearguard.formats.limits import NESTING
from rearguard.formats.source import Draft, Source
from rearguard.formats.tiller.common import lines_of, needs_scenario

# By the letter that starts a line, how many fields come before the name.
_FIELDS = {"L": 3, "U": 6, "S": 2, "G": 5, **dict.fromkeys("AWCDB", 0)}
_KIND_BY_LETTER = {"L": "leader", "S": "wagon", "G": "ship"}
# By series, the kind of a unit of each type. Any other type is infantry.
_KIND_BY_TYPE = {
    "napoleonic": {**dict.fromkeys("ABCE", "artillery"), **dict.fromkeys("DHKL", "cavalry")},
    "civil-war": {**dict.fromkeys("AH", "artillery"), "C": "cavalry"},
}
_TOP = re.compile(r"(.+?) ([AWCDBLUSG](?: .*)?)", re.IGNORECASE)


class Entry(NamedTuple):
    name: str
    nation: str
    kind: str
    formations: tuple[str, ...]
    """These are the formations that it belongs to, the smallest first."""


def read(source: Source) -> Draft:
    raise needs_scenario(source.name)


def entries_of(source: Source, series: str) -> dict[str, Entry]:
    """Returns the leaders, units, wagons and ships, by a path such as `2.9.5.1`."""
    entries: dict[str, Entry] = {}
    path, groups = [0], list[str]()
    nation, group = "", None
    lines = lines_of(source)
    for number, written in enumerate(lines[1:], 2):
        if not (line := " ".join(written.split())):
            continue
        if (group is not None) != (line.lower() == "begin"):
            raise source.error("`Begin` must follow each formation's name, and nothing else.", number)
        if group is not None:
            if len(groups) == NESTING:
                raise source.error(f"Formations are nested deeper than the limit of {NESTING}.", number)
            path.append(0)
            groups.append(group)
            group = None
        elif line.lower() == "end" and groups:
            path.pop()
            groups.pop()
        else:
            if not groups:
                nation, line = top.groups() if (top := _TOP.fullmatch(line)) else ("", "?")
            letter, *words = line.upper().split(" ")
            if letter not in _FIELDS or len(words) < _FIELDS[letter]:
                raise source.error(
                    f"{quoted(written.strip())} is no formation, leader, unit, wagon or ship.", number
                )
            path[-1] += 1
            name = " ".join(line.split(" ")[_FIELDS[letter] + 1 :])[: limits.NAME_LENGTH // 4]
            if _FIELDS[letter]:
                kind = _KIND_BY_LETTER.get(letter) or _KIND_BY_TYPE[series].get(words[2], "infantry")
                entries[".".join(map(str, path))] = Entry(name or kind, nation, kind, tuple(groups[::-1]))
            else:
                group = name
    if groups or group is not None:
        raise source.error("The order of battle is cut short: a formation has no `End`.", len(lines))
    return entries
