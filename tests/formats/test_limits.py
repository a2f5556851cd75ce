import io
import zipfile

import pytest
from formats.samples import FILES, problems, read

from rearguard import limits as model_limits
from rearguard.formats import limits

HEADER = "name,move,armor,structure,damage\n"
BOMB = "a0: &a0 [x, x]\n" + "".join(f"a{n}: &a{n} [*a{n - 1}, *a{n - 1}]\n" for n in range(1, 99))
OVER = model_limits.UNITS + 1


def sheet_with(rows):
    with zipfile.ZipFile(io.BytesIO(FILES["roster.xlsx"])) as old:
        parts = {
            name: old.read(name).replace(b"</sheetData>", rows + b"</sheetData>") for name in old.namelist()
        }
    with zipfile.ZipFile(stream := io.BytesIO(), "w", zipfile.ZIP_DEFLATED, compresslevel=1) as new:
        for name, part in parts.items():
            new.writestr(name, part)
    return stream.getvalue()


PAST = {
    "bytes.yaml": (lambda: b" " * (limits.BYTES + 1), "64 MB"),
    "aliases.yaml": (lambda: BOMB, "Aliases repeat"),
    "brackets.yaml": (lambda: "[" * 100_000, "nested deeper"),
    "dashes.yaml": (lambda: "- " * 100_000, "nested deeper"),
    "brackets.json": (lambda: "[" * 100_000, "nested deeper"),
    "shallower.json": (lambda: "[" * 33 + "]" * 33, "nested deeper"),
    "values.yaml": (lambda: "[" + "1," * (limits.VALUES + 1), "values"),
    "values.json": (lambda: "[" + "1," * limits.VALUES, "values"),
    "objects.json": (lambda: "[" + "{}," * (limits.JSON_OBJECTS + 1), "objects"),
    "units.yaml": (lambda: "units: [" + "a," * OVER + "]", "50,000 entries"),
    "polygon.json": (lambda: {"polygon": [[0, 0]] * 1001}, "1,000 entries"),
    "files.yaml": (lambda: "rules: alpha-strike\nmap: [" + "river.board," * 200 + "]", "200 files"),
    "units.csv": (lambda: HEADER + "a,8\n" * OVER, "50,000 units"),
    "columns.csv": (lambda: HEADER + "," * 2000 + "x\n", "1,024 columns"),
    "row.csv": (lambda: HEADER + "a" * limits.ROW_LENGTH, "characters"),
    "unpacked.xlsx": (lambda: sheet_with(b" " * limits.BYTES), "unpacks to more"),
    "units.xlsx": (lambda: sheet_with(b"<row><c><v>1</v></c></row>" * 2 * OVER), "50,000 units"),
    "cells.xlsx": (lambda: sheet_with(b'<row><c r="XFD9"/></row>' * 200), "3,000,000 cells"),
    "elements.xlsx": (lambda: sheet_with(b"<row/>" * limits.CELLS), "XML elements"),
    "row.xlsx": (lambda: sheet_with(b"<row>" + b"<c/>" * 2**20 + b"</row>"), "A row unpacks"),
    "keys.yaml": (lambda: "".join(f"k{n}: 1\n" for n in range(10_001)), "10,000"),
    "keys.json": (lambda: {f"k{n}": 1 for n in range(10_001)}, "10,000"),
    "sides.json": (lambda: {"rules": "alpha-strike", "sides": dict.fromkeys(range(251))}, "250 entries"),
    "link.txt": (lambda: "https://mekbay.com/?units=" + "a," * limits.LINK_LENGTH, "1 MB"),
    "count.csv": (lambda: "weapon hits," + HEADER + "10,A,8,1,1,1/1/1\n", "limit of 9"),
    "units.mul": (lambda: "<unit>" + "<entity/>" * OVER + "</unit>", "50,000 units"),
    "elements.mul": (lambda: "<unit>" + "<a/>" * limits.CELLS + "</unit>", "XML elements"),
    "lines.board": (lambda: "size 1 1" + "\n" * (limits.LINES + 1), "2,000,000 lines"),
    "size.board": (lambda: "size 2000 2000\n", "1,500,000 hexes"),
    "size.map": (lambda: "2\n9999 1\n", "2,000 a side"),
}


@pytest.mark.parametrize("name", PAST)
def test_past_a_limit_is_one_refusal_that_names_it(name):
    content, limit = PAST[name]
    (problem,) = problems(content(), name)
    assert limit in problem
    assert "limit" in problem


def test_a_row_that_is_formatted_to_the_sheets_last_column_is_within_the_limit():
    formatted = sheet_with(b'<row r="9"><c r="XFD9" s="0"/></row>')
    assert read(formatted, "a.xlsx") == read(FILES["roster.xlsx"], "a.xlsx")


def test_a_long_chain_of_files_is_refused():
    chain = {f"a{n}_yaml": f"rules: alpha-strike\nfrom: a{n + 1}.yaml" for n in range(190)}
    (problem,) = problems("rules: alpha-strike\nfrom: a0.yaml", **chain)
    assert "deeper than the limit of 32" in problem
