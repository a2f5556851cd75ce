"""These are the largest files that are read. Anything past these is refused at once."""

BYTES = 64 * 2**20
"""This bounds a file together with those that it names, and a workbook once unpacked."""
FILES = 200
NESTING = 32
VALUES = 8_000_000
KEYS = 10_000
"""This bounds one set of keys."""
JSON_OBJECTS = 500_000
ALIASED = 1_000_000
"""YAML aliases may stand for this many characters, all told."""
COLUMNS = 1_024
ROWS = 1_048_576
"""The empty rows of a spreadsheet count too."""
CELLS = 3_000_000
"""This bounds a sheet's cells, with the empty ones in its rows, and a file's XML elements."""
ROW_XML = 2**20
ROW_LENGTH = 2**17
LINK_LENGTH = 2**20
CRITICAL_COUNT = 9
"""This bounds a count of criticals of one kind, for which a card has four boxes at most."""
TITLE_ROWS = 100
LINES = 2_000_000
"""This bounds a board or a Tiller file."""
