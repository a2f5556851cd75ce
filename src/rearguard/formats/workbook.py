"""Reads a roster that is an Excel workbook. Every visible sheet that names its columns is read."""

import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date
from typing import Any

from rearguard import limits as model_limits
from rearguard.errors import InputError
from rearguard.formats import limits
from rearguard.formats.columns import NO_HEADER
from rearguard.formats.force import TOO_MANY_UNITS
from rearguard.formats.roster import Roster, Row
from rearguard.formats.source import Draft, Source

_FILLED_ROW = re.compile(rb"</(?:v|is)></c>(?:<c [^<>]*+>)*+</row>")
_TOO_MANY_CELLS = f"There are more than the limit of {limits.CELLS:,} cells or XML elements."


def read(source: Source) -> Draft:
    roster, found = Roster(source), False
    with warnings.catch_warnings(action="ignore"):
        for name, file, rows in _sheets(source):
            if roster.read(rows, file):
                found = True
            else:
                roster.force.remark("Sheets left out, being hidden or no roster", name)
    if not found:
        raise source.error(NO_HEADER)
    return roster.draft()


@contextmanager
def _unreadable(source: Source) -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except Exception as error:
        # zipfile and openpyxl have no one exception for a damaged file.
        cause = "This is not a whole .xlsx workbook. Open it in a spreadsheet, and save it as .xlsx or CSV."
        raise source.error(cause) from error


def _sheets(source: Source) -> Iterator[tuple[str, str, Iterator[Row]]]:
    with _unreadable(source):
        has_formulas = _inspect(source)
        from openpyxl import load_workbook

        # A formula's last value and the formula itself take a reading each.
        readings = [True, False] if has_formulas else [True]
        books = [
            load_workbook(io.BytesIO(source.data), read_only=True, data_only=values, keep_links=False)
            for values in readings
        ]
        for sheets in zip(*(book.worksheets for book in books), strict=True):
            name, visible = sheets[0].title, sheets[0].sheet_state == "visible"
            file = f"{source.name}[{name}]" if len(books[0].worksheets) > 1 else source.name
            yield name, file, _rows(source, sheets) if visible else iter(())


def _inspect(source: Source) -> bool:
    """Refuses a workbook past the limits before it is parsed, and tells whether it has formulas."""
    with zipfile.ZipFile(io.BytesIO(source.data)) as archive:
        parts = archive.infolist()
        if sum(part.file_size for part in parts) > limits.BYTES:
            raise source.error(f"The workbook unpacks to more than the limit of {limits.BYTES >> 20} MB.")
        if any(part.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for part in parts):
            raise zipfile.BadZipFile
        has_formulas, elements = False, 0
        for part in parts:
            # A part can lie about its size, and only a read with a size stops unpacking there.
            with archive.open(part) as stream:
                xml = stream.read(part.file_size + 1)
            if len(_FILLED_ROW.findall(xml)) > model_limits.UNITS + limits.TITLE_ROWS + 1:
                raise source.error(TOO_MANY_UNITS)
            if (elements := elements + xml.count(b"<") - xml.count(b"</")) > limits.CELLS:
                raise source.error(_TOO_MANY_CELLS)
            # openpyxl holds a whole row in memory, at a hundred times its size.
            ends = range(limits.ROW_XML, len(xml), limits.ROW_XML) if b"sheetData>" in xml else ()
            if any(xml.find(b"row", end - limits.ROW_XML, end) < 0 for end in ends):
                raise source.error(f"A row unpacks to more than the limit of {limits.ROW_XML >> 20} MB.")
            has_formulas |= b"</f>" in xml
    return has_formulas


def _rows(source: Source, sheets: tuple[Any, ...]) -> Iterator[Row]:
    with _unreadable(source):
        for sheet in sheets:
            # The size that a sheet states for itself is often wrong.
            sheet.reset_dimensions()
        cells = 0
        for line, rows in enumerate(zip(*(sheet.iter_rows() for sheet in sheets), strict=True), 1):
            if (cells := cells + len(rows[0])) > limits.CELLS:
                raise source.error(_TOO_MANY_CELLS, line)
            yield line, [_text(cell, formula) for cell, formula in zip(rows[0], rows[-1], strict=True)]


def _text(cell: Any, formula: Any) -> str:
    value = cell.value
    if value is None:
        never_worked_out = formula.data_type == "f" and cell.data_type != "str"
        if not never_worked_out:
            return ""
        return formula.value if isinstance(formula.value, str) else "="
    if isinstance(value, date):
        return f"{value:%d %b %Y}"
    return str(int(value) if isinstance(value, float) and value.is_integer() else value)
