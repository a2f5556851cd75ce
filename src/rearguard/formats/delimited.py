"""A roster as CSV or TSV."""

import csv
import io
from collections.abc import Iterator
from itertools import chain, islice

from rearguard.formats import limits
from rearguard.formats.roster import NO_HEADER, Roster, Row, columns_in, is_header
from rearguard.formats.source import Draft, Source

# A row of our own after the last. If it never comes, a quote has swallowed it. No UTF-8 file holds it.
_END = "\udfff"
_ENCODING = "utf-8-sig"
_CURE = "In the spreadsheet, save it as 'CSV UTF-8' or as .xlsx."


def read(source: Source) -> Draft:
    start = source.text(_ENCODING, _CURE)[: 2 * limits.ROW_LENGTH]
    if b"\0" in source.data:
        raise source.error(f"The file holds a NUL, so it is damaged or not UTF-8 text. {_CURE}")
    roster = Roster(source)
    delimiter, header = _layout(source, start)
    if not roster.read(_rows(source, delimiter, len(header)), source.name):
        raise source.error(NO_HEADER, 1)
    if _ends_mid_line(source) and columns_in(header)[-1]:
        roster.force.notes.append("No line break ends the file. Its last cell was taken to be whole.")
    return roster.draft()


def _layout(source: Source, start: str) -> tuple[str, list[str]]:
    """The delimiter under which a row names the columns, and that row."""
    lines = (line for line in start.splitlines() if line.strip(",;\t| "))
    for line in islice(lines, limits.TITLE_ROWS + 1):
        for delimiter in "\t;,|":
            cells = next(
                csv.reader([line[: limits.ROW_LENGTH - 1].rstrip(f"{delimiter} ")], delimiter=delimiter)
            )
            if is_header(cells):
                return delimiter, cells
    raise source.error(NO_HEADER, 1)


def _rows(source: Source, delimiter: str, width: int) -> Iterator[Row]:
    reader = csv.reader(chain(_lines(source), [_END]), delimiter=delimiter, skipinitialspace=True)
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


def _lines(source: Source) -> Iterator[str]:
    stream = io.TextIOWrapper(io.BytesIO(source.data), _ENCODING, newline="")
    for number, line in enumerate(iter(lambda: stream.readline(limits.ROW_LENGTH), ""), 1):
        if len(line) == limits.ROW_LENGTH:
            raise source.error(f"This row is past the limit of {limits.ROW_LENGTH:,} characters.", number)
        yield line
