"""A roster as CSV or TSV."""

import csv
import io
from collections.abc import Iterator
from itertools import islice

from rearguard.formats import limits
from rearguard.formats.roster import NO_HEADER, Roster, Row, is_header
from rearguard.formats.source import Draft, Source

# A row of our own after the last. If it never comes, a quote has swallowed it.
_END = "\uffff"


def read(source: Source) -> Draft:
    text = source.text("utf-8-sig", "In the spreadsheet, save it as 'CSV UTF-8' or as .xlsx.")
    if "\0" in text:
        raise source.error("This is not UTF-8 text. In the spreadsheet, save it as 'CSV UTF-8' or as .xlsx.")
    roster = Roster(source)
    if not roster.read(_rows(source, text, *_layout(source, text)), source.name):
        raise source.error(NO_HEADER, 1)
    return roster.draft()


def _layout(source: Source, text: str) -> tuple[str, int]:
    """The delimiter under which a row names the columns, and how many it names."""
    lines = (line for line in text[: 2**18].splitlines() if line.strip(",;\t| "))
    for line in islice(lines, limits.TITLE_ROWS + 1):
        for delimiter in "\t;,|":
            cells = next(csv.reader([line[: 2**16].rstrip(f"{delimiter} ")], delimiter=delimiter))
            if is_header(cells):
                return delimiter, len(cells)
    raise source.error(NO_HEADER, 1)


def _rows(source: Source, text: str, delimiter: str, width: int) -> Iterator[Row]:
    lines = io.StringIO(f"{text}\n{_END}", newline="")
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    held: Row = (1, [])
    start = 1
    try:
        for cells in reader:
            if cells == [_END] and not next(reader, None):
                if len(held[1]) < width and "".join(held[1]).strip():
                    cure = "If the row is whole, end it with a line break."
                    raise source.error(f"The file is cut short: its last row lacks cells. {cure}", held[0])
                yield held
                return
            yield held
            held, start = (start, cells), reader.line_num + 1
    except csv.Error:
        held = start, []
    raise source.error("A quote opens in this row and never closes. Is the file cut short?", held[0])
