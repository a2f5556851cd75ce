"""Works out a unit's hits from the columns in which a roster records damage."""

import re

from rearguard import limits
from rearguard.errors import quoted
from rearguard.formats.cards import Record
from rearguard.formats.columns import COUNTED_CRITICALS
from rearguard.formats.force import FieldError, Force, switch, whole
from rearguard.formats.pips import counted_criticals, marked_hits, points_lost, repeated

_COLUMNS = {
    *("criticals", "motive hits", "destroyed", "armordamage", "structuredamage"),
    *("armorleft", "armorlost", "structureleft", "structurelost"),
    *(f"{hit} hits" for hit in COUNTED_CRITICALS),
}
"""Apart from `hits`, these columns record damage."""
_COUNT_FIRST = re.compile(r"(?P<times>\d{1,3})(?: ?[x×] ?| )(?P<hit>\D+)")
_COUNT_LAST = re.compile(r"(?P<hit>\D+?) ?[x×] ?(?P<times>\d{1,3})")


def take_hits(unit: Record, force: Force) -> list[int | str]:
    """Removes those columns from `unit`, and returns the hits that they add up to."""
    listed: list[str] = _entries(unit.pop("hits", ""))
    if _COLUMNS.isdisjoint(unit):
        return [*listed]
    listed += _criticals(unit, force)
    ending = ["destroyed"] if switch(unit.pop("destroyed", "")) else []
    points = [int(hit) for hit in listed if hit.isdecimal() and len(hit) < 9]
    criticals = [hit for hit in listed if not (hit.isdecimal() and len(hit) < 9)]
    # MekBay's columns come before any hits that a player has added to its export.
    exported = whole(unit.pop("armordamage", "")), whole(unit.pop("structuredamage", ""))
    earlier = points_lost(unit, *exported, force)
    marked = _pips_marked(unit, force)
    if marked is not None:
        if (stated := earlier + sum(points)) not in (0, marked):
            raise FieldError(f"The damage taken is {stated}, but the armor and structure show {marked}.")
        return [*marked_hits(unit, marked, criticals, force), *ending]
    if earlier and not points:
        return [*marked_hits(unit, earlier, criticals, force), *ending]
    return [earlier, *listed, *ending] if earlier else [*listed, *ending]


def _entries(cell: str) -> list[str]:
    """Splits a list of hits, in which `weapon x2` and `2 weapon` each stand for two."""
    entries: list[str] = []
    for entry in filter(None, map(str.strip, re.split("[,;]", cell))):
        counted = _COUNT_FIRST.fullmatch(entry.lower()) or _COUNT_LAST.fullmatch(entry.lower())
        if counted and len(entries) <= limits.HITS:
            entries += repeated(counted["hit"], int(counted["times"]))
        else:
            entries.append(entry)
    return entries


def _criticals(unit: Record, force: Force) -> list[str]:
    named = [entry for entry in _entries(unit.pop("criticals", "")) if entry != "0"]
    motive = [entry for entry in _entries(unit.pop("motive hits", "")) if entry != "0"]
    for column, entries, example in (("Crits", named, "weapon, mp"), ("Motive hits", motive, "minor, major")):
        if count := next(filter(str.isdecimal, entries), None):
            raise FieldError(
                f"{column} wants kinds of hit, as in '{example}', not a count such as {quoted(count)}."
            )
    named += [kind if kind.lower().startswith("motive") else f"motive-{kind}" for kind in motive]
    cells = {hit: unit.pop(f"{hit} hits") for hit in COUNTED_CRITICALS if f"{hit} hits" in unit}
    counts = {hit: _count(cell) for hit, cell in cells.items()}
    return [*counted_criticals(unit, counts, force), *named] if any(counts.values()) else named


def _count(cell: str) -> int:
    """Reads a number, a tally such as `xx`, or a tick."""
    if re.fullmatch("[xX]+", cell):
        return len(cell)
    return whole(cell) if cell[0].isdigit() else switch(cell)


def _pips_marked(unit: Record, force: Force) -> int | None:
    """Returns the damage that the columns for pips left or lost show, or None where they are empty."""
    lost: dict[str, int] = {}
    for pips in ("armor", "structure"):
        left, marked = unit.pop(f"{pips}left", None), unit.pop(f"{pips}lost", None)
        if marked is not None:
            lost[pips] = whole(marked)
        if left is not None:
            printed = whole(unit.get(pips))
            if whole(left) > printed:
                raise FieldError(f"The {pips} left is {left}, which is more than the card's {printed}.")
            if lost.setdefault(pips, printed - whole(left)) != printed - whole(left):
                raise FieldError(f"The {pips} left and lost do not add up to the card's {printed}.")
    if not lost:
        return None
    if "armor" not in lost and lost["structure"]:
        # Damage reaches the structure only once the armor is gone.
        lost["armor"] = whole(unit.get("armor"))
    return points_lost(unit, lost.get("armor", 0), lost.get("structure", 0), force)
