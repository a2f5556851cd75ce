"""A table with a unit in each row: a player's own, MegaMek's export or MekBay's."""

import difflib
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import islice

from rearguard.errors import Problem, quoted
from rearguard.formats import limits
from rearguard.formats.document import without_zeros
from rearguard.formats.force import FieldError, Force, Record, damage_of, switch, text, whole
from rearguard.formats.source import Draft, Source
from rearguard.geometry.hexes import read_hex
from rearguard.model import fold

Row = tuple[int, Sequence[str]]
"""Its line, and its cells."""

NO_HEADER = "No row names the columns. A roster needs at least: name, move, armor, structure, damage."

# Each column, then its other headings. Letter case, spaces and punctuation do not count.
_HEADINGS = """
    name unit unitname; chassis; model variant; card; side; home homeedge; type tp unittype; size sz;
    tons tonnage; move mv movement; tmm; armor arm; structure str struct; damage dmg damagesml dmgsml sml;
    s dmgs short; m dmgm medium; l dmgl long; e dmge extreme; s*; m*; l*; e*; overheat ov;
    abilities specials special specialabilities; skill; pv pointvalue points; at hex position; facing; base;
    hits hit hitstaken damagetaken; criticals crits criticalhits; heat; stunned; exempt;
    armordamage; structuredamage; destroyed; frontarc frontarcstd; kind; formation; strength; routed
"""
_COLUMNS = {heading: group.split()[0] for group in _HEADINGS.split(";") for heading in group.split()}
_ALPHA_STRIKE = {"move", "armor", "structure", "damage", "card", "hits"}
_NAPOLEONIC = {"kind", "formation", "strength", "routed"}
_NAMES = ("name", "chassis", "model", "card", "side")
_RANGES = ("s", "m", "l", "e")
_DECISIVE = ("hits", "armordamage", "structuredamage")
_UNNAMED = ""
_BLANK = ("-", "–", "—", "n/a", "none")
_KEPT_AS_TEXT = re.compile(r"""'(.+)|="(.*)\"""")


def columns_in(cells: Sequence[str]) -> list[str | None]:
    """The column that each cell would head."""
    return [_COLUMNS.get(_bare(cell)) for cell in cells]


def is_header(cells: Sequence[str]) -> bool:
    found = set(columns_in(cells[: limits.COLUMNS])) - {None}
    return bool(found & {"name", "chassis", "card"}) and len(found) >= (2 if "card" in found else 3)


def _bare(heading: str) -> str:
    return re.sub(r"[^\w*]", "", fold(heading[:100]))


class Roster:
    """Reads one table or several into a force."""

    def __init__(self, source: Source) -> None:
        self.force = Force(source)
        self._homes: dict[str, list[str]] = {}
        self._sides: dict[str, str] = {}
        self._napoleonic = False
        self._rows = 0

    def read(self, rows: Iterable[Row], file: str) -> bool:
        """Whether the rows had a header, and so were read."""
        filled = self._filled(rows)
        top = enumerate(islice(filled, limits.TITLE_ROWS + 1))
        above, (line, header) = next((row for row in top if is_header(row[1][1])), (0, (0, ())))
        if not header:
            return False
        if above:
            self.force.notes.append(f"What is above the column names on line {line} was left out.")
        columns = self._columns(header, Problem("", (), file, line))
        for line, cells in filled:
            if cells != header:
                place = Problem("", (), file, line)
                try:
                    self._row(columns, cells, place)
                except FieldError as error:
                    self.force.refuse(error, place)
        return True

    def _filled(self, rows: Iterable[Row]) -> Iterator[Row]:
        for line, cells in rows:
            self._rows += 1
            if self._rows > limits.ROWS or any(cells[limits.COLUMNS :]):
                cause = f"The table is past the limit of {limits.ROWS:,} rows or {limits.COLUMNS:,} columns."
                raise self.force.source.error(cause, line)
            if "".join(cells).strip():
                yield line, cells[: limits.COLUMNS]

    def _columns(self, header: Sequence[str], place: Problem) -> list[str | None]:
        columns = columns_in(header)
        self._napoleonic = not _ALPHA_STRIKE.intersection(columns) and bool(
            {"facing", *_NAPOLEONIC}.intersection(columns)
        )
        if not self._napoleonic:
            columns = [None if column in _NAPOLEONIC else column for column in columns]
        for index, (heading, column) in enumerate(zip(header, columns, strict=True)):
            if column and (first := columns.index(column)) < index:
                both = f"{quoted(text(header[first]))} and {quoted(text(heading))}"
                self.force.refuse(f"The columns {both} both give the {column}. Rename one.", place)
            elif not column and heading.strip():
                absent = [known for known in _DECISIVE if known not in columns]
                if near := difflib.get_close_matches(_bare(heading), absent, n=1, cutoff=0.75):
                    self.force.refuse(f"Unknown column {quoted(heading)}. Did you mean '{near[0]}'?", place)
                self.force.remark("Columns that were left out", text(heading))
        named = [column if cell.strip() else _UNNAMED for column, cell in zip(columns, header, strict=True)]
        while named[-1] == _UNNAMED:
            named.pop()
        return named

    def _row(self, columns: list[str | None], cells: Sequence[str], place: Problem) -> None:
        pairs = list(zip(columns, cells, strict=False))
        unit = {column: value for column, cell in pairs if column and (value := _cell(column, cell))}
        if aside := _aside(unit, cells):
            self.force.remark("Rows that hold no unit were left out", f"line {place.line} ({aside[:40]})")
            return
        if "".join(cells[len(columns) :]).strip():
            raise FieldError("This row has more cells than there are columns. Put a list in quotes.")
        if any(column == _UNNAMED and cell.strip() for column, cell in pairs):
            self.force.notes.append("A column that has no name was left out.")
        for column, value in unit.items():
            if value.startswith("=") and column not in _NAMES:
                raise FieldError(f"The {column} is a formula with no value. Save it from a spreadsheet.")
        if self._is_card(unit):
            self.force.add(self._unit(unit), place)

    def _is_card(self, unit: Record) -> bool:
        """An export lists records that are no cards. In a player's own roster they are mistakes."""
        chassis, model = unit.pop("chassis", ""), unit.pop("model", "")
        if "name" in unit or not chassis:
            if "name" in unit and not chassis and model not in unit["name"]:
                unit["name"] += f" {model}"
            return True
        unit["name"] = f"{chassis} {model}".strip()
        if unit.get("structure") == "0":
            self.force.no_cards += 1
        elif unit.get("type", "").upper() == "UNKNOWN" or "ERROR" in unit.get("move", "").upper():
            self.force.remark("Left out, because the export gives no type or movement mode", unit["name"])
        else:
            return True
        return False

    def _unit(self, unit: Record) -> Record:
        name = unit.get("name") or unit.get("card", "")
        ranges = [(unit.pop(at, ""), unit.pop(f"{at}*", "")) for at in _RANGES]
        if "damage" not in unit and any(value for value, _ in ranges):
            if not all(value or mark for value, mark in ranges[:3]):
                self.force.remark("Damage that is not given at some range was taken as 0", name)
            unit["damage"] = damage_of((value or "0", mark) for value, mark in ranges)
        if unit.pop("frontarc", None):
            self.force.notes.append("The damage of large craft by firing arc was left out.")
        lost = whole(unit.pop("armordamage", "")), whole(unit.pop("structuredamage", ""))
        hits = self.force.damage_taken(unit | {"name": name}, *lost) if any(lost) else []
        listed = f"{unit.pop('hits', '')},{unit.pop('criticals', '')}"
        hits += [hit for hit in map(str.strip, re.split("[,;]", listed)) if hit]
        if switch(unit.pop("destroyed", "")):
            hits.append("destroyed")
        for key in {"exempt", "stunned", "routed"}.intersection(unit):
            unit[key] = switch(unit[key])
        if re.fullmatch(r"[1-9]\d{0,2}[.,]\d{3}", unit.get("tons", "")):
            self.force.remark("In tons, 1,200 was taken as 1200 and 1.200 as 1.2", name)
        for key in {"tons", "base"}.intersection(unit):
            unit[key] = re.sub(r"(?<!^0)[, ](?=\d{3}\b)", "", unit[key]).replace(",", ".")
        if side := unit.get("side"):
            unit["side"] = self._sides.setdefault(side.casefold(), side)
        if home := unit.pop("home", None):
            self._home(unit.get("side"), re.findall(r"\w+", home.lower()))
        return unit | {"hits": hits}

    def _home(self, side: str | None, edges: list[str]) -> None:
        if not side:
            raise FieldError("A home edge belongs to a side, and this row names none.")
        if self._homes.setdefault(side, edges) != edges:
            raise FieldError(f"An earlier row gives {quoted(side)} another home edge.")

    def draft(self) -> Draft:
        data: Record = {"rules": "napoleonic" if self._napoleonic else "alpha-strike"}
        units = self.force.units
        if self._homes:
            data["sides"] = {side: {"home": self._homes.get(side, [])} for side in self._sides.values()}
        if not self.force.source.named_by:
            cure = "To give it one, name this file under `from` in a scenario."
            if self._napoleonic:
                data["map"] = _open_ground(units)
                self.force.notes.append(f"A roster has no map, so it stands on open ground from 0101. {cure}")
            elif [unit.pop("at") for unit in units if "at" in unit]:
                self.force.notes.append(
                    f"A roster has no table or map, so its positions were left out. {cure}"
                )
        return self.force.draft(data)


def _aside(unit: Record, cells: Sequence[str]) -> str | None:
    """How a row starts, if it is a heading, a total or a comment."""
    first, *others = (cell for cell in cells if cell.strip())
    # A unit typed with another separator is one cell too, and its damage gives it away.
    heading = not others and "card" not in unit and not re.search(r"\d/\d", first)
    total = "move" not in unit and _bare(first) in ("total", "totals", "sum", "grandtotal")
    return text(first) if heading or total or first.startswith("# ") else None


def _cell(column: str, cell: str) -> str:
    value = text(cell.replace("\n", ",") if column in ("hits", "criticals", "abilities") else cell)
    if column in _NAMES or value.isdecimal():
        return value
    if kept := _KEPT_AS_TEXT.fullmatch(value):
        value = kept[1] or kept[2]
    if column not in _RANGES and value.lower() in _BLANK:
        return ""
    return value if column in ("at", "tons") else without_zeros(value)


def _open_ground(units: list[Record]) -> Record:
    columns = rows = 1
    for unit in units:
        with suppress(ValueError):
            column, row = read_hex(unit.get("at"))
            columns, rows = max(columns, column), max(rows, row)
    return {"columns": columns + 2, "rows": rows + 2}
