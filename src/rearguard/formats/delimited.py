"""Reads a roster that is CSV or TSV."""

import csv
import re
from collections.abc import Iterator
from itertools import chain, islice

from rearguard.formats import limits
from rearguard.formats.columns import NO_HEADER, columns_in, is_header
from rearguard.formats.roster import Roster, Row
from rearguard.formats.source import Draft, Source

# A row of our own after the last. If it never comes, a quote has swallowed it. No UTF-8 file holds it.
_END = "\udfff"
_LINE = re.compile(r"[^\r\n]*+(?:\r\n?|\n)|.+")
_NOT_UTF8 = (
    "The text is not UTF-8: its encoding is unknown. In the spreadsheet, save it as 'CSV UTF-8' or as .xlsx."
)


def read(source: Source) -> Draft:
    text, roster = source.text("utf-8-sig", _NOT_UTF8), Roster(source)
    delimiter, header = _layout(source, text)
    if not roster.read(_rows(source, text, delimiter, len(header)), source.name):
        raise source.error(NO_HEADER, 1)
    if _ends_mid_line(source) and columns_in(header)[-1]:
        roster.force.notes.append("No line break ends the file. Its last cell was taken to be whole.")
    return roster.draft()


def _layout(source: Source, text: str) -> tuple[str, list[str]]:
    """Returns the delimiter under which a row names the columns, and that row."""
    lines = (line for line in text[: 2 * limits.ROW_LENGTH].splitlines() if line.strip(",;\t| "))
    for line in islice(lines, limits.TITLE_ROWS + 1):
        for delimiter in "\t;,|":
            cells = next(
                csv.reader([line[: limits.ROW_LENGTH - 1].rstrip(f"{delimiter} ")], delimiter=delimiter)
            )
            if is_header(cells):
                return delimiter, cells
    raise source.error(NO_HEADER, 1)


def _rows(source: Source, text: str, delimiter: str, width: int) -> Iterator[Row]:
    reader = csv.reader(chain(_lines(source, text), [_END]), delimiter=delimiter, skipinitialspace=True)
    held: Row = (1, [])
    start = 1
    try:
        for cells in reader:
            if cells == [_END]:
                if _ends_mid_line(source) and len(held[1]) < width:
                    cure = "If the row is whole, end it with a line break."
                    raise source.error(f"The file is cut short: its last row lacks cells. {cure}", held[0])
                yield held
                return
            yield held
            held, start = (start, cells), reader.line_num + 1
    except csv.Error:
        held = start, []
    raise source.error("A quote opens in this row and never closes. Is the file cut short?", held[0])


def _ends_mid_line(source: Source) -> bool:
    return not source.data.rstrip(b" ").endswith((b"\n", b"\r"))


def _lines(source: Source, text: str) -> Iterator[str]:
    for number, line in enumerate(_LINE.finditer(text), 1):
        if line.end() - line.start() >= limits.ROW_LENGTH:
            raise source.error(f"This row is past the limit of {limits.ROW_LENGTH:,} characters.", number)
        yield line[0]
