"""A Tiller order of battle: who each unit is, by its path through the tree of formations."""

import re
from typing import NamedTuple

from rearguard import limits
from rearguard.errors import quoted
from rearguard.formats.limits import NESTING
from rearguard.formats.source import Draft, Source
from rearguard.formats.tillermap import lines_of

# By the letter that starts a line, how many fields come before the name.
_FIELDS = {"L": 3, "U": 6, "S": 2, **dict.fromkeys("AWCDB", 0)}
_KINDS = {**dict.fromkeys("ABCE", "artillery"), **dict.fromkeys("DHKL", "cavalry")}
_TOP = re.compile(r"(.+?) ([AWCDBLUS](?: .*)?)", re.IGNORECASE)


class Entry(NamedTuple):
    name: str
    nation: str
    kind: str
    formations: tuple[str, ...]
    """Those that it belongs to, the smallest first."""


def read(source: Source) -> Draft:
    raise source.error("An order of battle places no unit. Give the scenario (.scn) that names it.")


def entries_of(source: Source) -> dict[str, Entry]:
    """Leaders, units and wagons, by a path such as `2.9.5.1`."""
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
                    f"{quoted(written.strip())} is no formation, leader, unit or wagon.", number
                )
            path[-1] += 1
            name = " ".join(line.split(" ")[_FIELDS[letter] + 1 :])[: limits.NAME_LENGTH // 4]
            if _FIELDS[letter]:
                kind = {"L": "leader", "S": "wagon"}.get(letter) or _KINDS.get(words[2], "infantry")
                entries[".".join(map(str, path))] = Entry(name or kind, nation, kind, tuple(groups[::-1]))
            else:
                group = name
    if groups or group is not None:
        raise source.error("The order of battle is cut short: a formation has no `End`.", len(lines))
    return entries
