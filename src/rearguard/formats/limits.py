"""The largest files that are read. Anything past these is refused at once."""

BYTES = 64 * 2**20
"""Of a file together with those that it names, and of a workbook once unpacked."""
FILES = 200
NESTING = 32
VALUES = 8_000_000
KEYS = 10_000
"""In one set of keys."""
JSON_OBJECTS = 500_000
ALIASED = 1_000_000
"""Characters that YAML aliases may stand for, all told."""
COLUMNS = 1_024
ROWS = 1_048_576
"""Of a spreadsheet, with the empty ones."""
CELLS = 3_000_000
"""Of a sheet, with the empty ones within its rows; and the XML elements of a whole workbook."""
ROW_XML = 2**20
ROW_LENGTH = 2**17
TITLE_ROWS = 100
LINES = 2_000_000
"""Of a board or a Tiller file."""
