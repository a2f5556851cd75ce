"""Reads a table with a unit in each row: a player's own, or the export of MegaMek, MekBay or Terminal."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import islice
from typing import get_args

from rearguard.alphastrike.card import UnitType
from rearguard.errors import Problem, quoted
from rearguard.formats import limits
from rearguard.formats.cards import Record
from rearguard.formats.columns import bare, columns_in, is_header, why_not_left_out
from rearguard.formats.document import without_zeros
from rearguard.formats.force import FieldError, Force, card_number, damage_of, full_name, switch, text
from rearguard.formats.master_unit_list import type_of
from rearguard.formats.roster_hits import take_hits
from rearguard.formats.source import Draft, Source
from rearguard.geometry.hexes import read_hex

Row = tuple[int, Sequence[str]]
"""A row is its line and its cells."""

_ALPHA_STRIKE = {"move", "armor", "structure", "damage", "card", "hits"}
_NAPOLEONIC = {"kind", "strength", "routed", "disordered", "fixed", "points_left"}
# Of the columns for one key, the first that is filled counts.
_LANCE, _PILOT = ("lance", "star", "group", "formation"), ("pilot", "mechwarrior")
_NOT_NAPOLEONIC = {"lance", "star", "group", *_PILOT, "id", "mul_id", "subtype"}
_NAMES = ("name", "chassis", "model", "card", "side")
_TYPES = get_args(UnitType)
_SWITCHES = {"exempt", "stunned", "ordered_home", "routed", "disordered", "fixed"}
_LARGE_NUMBERS = {"pv", "strength", "armor", "structure"}
_RANGES = ("s", "m", "l", "e")
_BY_RANGE = {*_RANGES, *(f"{at}*" for at in _RANGES)}
_TOTALS = ("total", "totals", "sum", "grandtotal")
_UNNAMED = ""
_BLANK = ("-", "–", "—", "n/a", "none")
_KEPT_AS_TEXT = re.compile(r"""'(.+)|="(.*)\"""")
_LINK = re.compile(r"""=hyperlink\( ?"[^"]*" ?[,;] ?"(.*)" ?\)""", re.IGNORECASE)
_THOUSANDS = re.compile(r"[1-9]\d{0,2}([, ]\d{3})+")
_AMBIGUOUS = re.compile(r"[1-9]\d{0,2}[.,]\d{3}")


class Roster:
    """Reads one table or several into a force."""

    def __init__(self, source: Source) -> None:
        self.force = Force(source)
        self._homes: dict[str, list[str]] = {}
        self._sides: dict[str, str] = {}
        self._lances: dict[str, str] = {}
        self._napoleonic = False
        self._rows = 0

    def read(self, rows: Iterable[Row], file: str) -> bool:
        """Reads the rows if one of them names the columns, and tells whether one did."""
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
                with self.force.record(place := Problem("", (), file, line)):
                    self._row(columns, cells, place)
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
            {"facing", "formation", *_NAPOLEONIC}.intersection(columns)
        )
        unused = _NOT_NAPOLEONIC if self._napoleonic else _NAPOLEONIC
        # Terminal's export, which has a subtype, is the only table whose Id is known to be the card's number.
        if "subtype" not in columns:
            unused = unused | {"id"}
        columns = [None if column in unused else column for column in columns]
        for index, (heading, column) in enumerate(zip(header, columns, strict=True)):
            if column and (first := columns.index(column)) < index:
                both = f"{quoted(text(header[first]))} and {quoted(text(heading))}"
                self.force.refuse(f"The columns {both} both give the {column}. Rename one.", place)
            elif not column and heading.strip():
                if cause := why_not_left_out(heading, columns):
                    self.force.refuse(cause, place)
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
        if _UNNAMED in columns and any(column == _UNNAMED and cell.strip() for column, cell in pairs):
            self.force.notes.append("A column that has no name was left out.")
        for column, value in unit.items():
            if value.startswith("=") and column not in (*_NAMES, *_LANCE, *_PILOT):
                raise FieldError(f"The {column} is a formula with no value. Save it from a spreadsheet.")
        if self._is_card(unit):
            self.force.add(self._unit(unit), place)

    def _is_card(self, unit: Record) -> bool:
        """Names the unit, and tells whether to keep it. Only an export lists records that are no cards."""
        chassis, model = unit.pop("chassis", ""), unit.pop("model", "")
        if "name" in unit or not chassis:
            if "name" in unit and not chassis:
                unit["name"] = full_name(unit["name"], model)
            return True
        unit["name"] = f"{chassis} {model}".strip()
        self.force.card_names.append(unit["name"])
        if unit.get("structure") == "0":
            self.force.no_cards += 1
        elif unit.get("type", "").upper() == "UNKNOWN" or "ERROR" in unit.get("move", "").upper():
            self.force.remark("Left out, because the export gives no type or movement mode", unit["name"])
        else:
            return True
        return False

    def _unit(self, unit: Record) -> Record:
        name = unit.get("name") or unit.get("card", "")
        if not _BY_RANGE.isdisjoint(unit):
            self._join_ranges(unit, name)
        if unit.pop("frontarc", None):
            self.force.notes.append("The damage of large craft by firing arc was left out.")
        self._numbers(unit, name)
        for key in _SWITCHES.intersection(unit):
            unit[key] = switch(unit[key])
        if not self._napoleonic:
            unit = self._with_card(unit)
            unit["hits"] = take_hits(unit, self.force)
        if side := unit.get("side"):
            unit["side"] = self._sides.setdefault(side.casefold(), side)
        if home := unit.pop("home", None):
            self._home(unit.get("side"), re.findall(r"\w+", home.lower()))
        return unit

    def _join_ranges(self, unit: Record, name: str) -> None:
        """Makes one damage value of the columns for each range."""
        ranges = [(unit.pop(at, ""), unit.pop(f"{at}*", "")) for at in _RANGES]
        if "damage" not in unit and any(value for value, _ in ranges):
            if not all(value or mark for value, mark in ranges[:3]):
                self.force.remark("Damage that is not given at some range was taken as 0", name)
            unit["damage"] = damage_of((value or "0", mark) for value, mark in ranges)

    def _numbers(self, unit: Record, name: str) -> None:
        """Takes the separators of thousands out of figures, and makes a decimal comma a point."""
        if _AMBIGUOUS.fullmatch(unit.get("tons", "")):
            self.force.remark("In tons, 1,200 was taken as 1200 and 1.200 as 1.2", name)
        for key in {"tons", "base", "to_edge"}.intersection(unit):
            unit[key] = re.sub(r"(?<!^0)[, ](?=\d{3}\b)", "", unit[key]).replace(",", ".")
        for key in sorted(_LARGE_NUMBERS.intersection(unit)):
            if unit[key].isdecimal():
                continue
            if _THOUSANDS.fullmatch(unit[key]):
                unit[key] = re.sub(r"\D", "", unit[key])
            elif _AMBIGUOUS.fullmatch(unit[key]):
                cause = f"The {key} {quoted(unit[key])} could be thousands or decimals. Take out the point."
                raise FieldError(cause)

    def _with_card(self, unit: Record) -> Record:
        """Returns an Alpha Strike row under the scenario file's keys, laid over the card that it names."""
        for keys in (_LANCE, _PILOT):
            if values := [unit.pop(key) for key in keys if key in unit]:
                unit[keys[0]] = values[0]
        if lance := unit.get("lance"):
            unit["lance"] = self._lances.setdefault(lance.casefold(), lance)
        if (subtype := unit.pop("subtype", "").upper()) in _TYPES:
            unit["type"] = subtype
        elif "type" in unit:
            unit["type"] = type_of(unit["type"])
        ids = unit.pop("mul_id", None), unit.pop("id", None)
        if any(ids) and (number := card_number(ids[0] or ids[1])):
            unit["mul_id"] = number
        return self.force.cards.by_name(unit.pop("card")) | unit if "card" in unit else unit

    def _home(self, side: str | None, edges: list[str]) -> None:
        if not side:
            raise FieldError("A home edge belongs to a side, and this row names none.")
        if self._homes.setdefault(side, edges) != edges:
            raise FieldError(f"An earlier row gives {quoted(side)} another home edge.")

    def draft(self) -> Draft:
        data: Record = {"rules": "napoleonic" if self._napoleonic else "alpha-strike"}
        units = self.force.units
        if self._homes or (self._sides and not self._napoleonic):
            data["sides"] = {side: {"home": self._homes.get(side, [])} for side in self._sides.values()}
        if not self.force.source.named_by:
            if self._napoleonic:
                data["map"] = _open_ground(units)
                self.force.notes.append("A roster has no map, so it stands on open ground from 0101.")
            elif any("at" in unit for unit in units):
                for unit in units:
                    unit.pop("at", None)
                self.force.notes.append("A roster has no table or map, so its positions were left out.")
        return self.force.draft(data)


def _aside(unit: Record, cells: Sequence[str]) -> str | None:
    """Returns the start of a row that is a heading, a total or a comment, and None for any other."""
    first, *others = filter(str.strip, cells)
    # A unit typed with another separator is one cell too, and its damage gives it away.
    heading = not others and "card" not in unit and not re.search(r"\d/\d", first)
    name = unit.get("name") or unit.get("chassis") or unit.get("card")
    total = any(bare(cell[:20]) in _TOTALS for cell in ([name] if name else cells))
    total = total or ("move" not in unit and bare(first[:20]) in _TOTALS)
    return text(first) if heading or total or first.startswith("# ") else None


def _cell(column: str, cell: str) -> str:
    value = text(cell.replace("\n", ",") if column in ("hits", "criticals", "abilities") else cell)
    if value.startswith("=") and (link := _LINK.fullmatch(value)):
        value = text(link[1].replace('""', '"'))
    if column in _NAMES or value.isdecimal():
        return value
    if kept := _KEPT_AS_TEXT.fullmatch(value):
        value = kept[1] or kept[2]
    if column not in _RANGES and value.lower() in _BLANK:
        return ""
    return value if column in ("at", "tons") or _AMBIGUOUS.fullmatch(value) else without_zeros(value)


def _open_ground(units: list[Record]) -> Record:
    columns = rows = 1
    for unit in units:
        with suppress(ValueError):
            column, row = read_hex(unit.get("at"))
            columns, rows = max(columns, column), max(rows, row)
    return {"columns": columns + 2, "rows": rows + 2}
