"""These are the largest files that are read. Anything past these is refused at once."""

from rearguard import limits as model_limits
from rearguard.model import fold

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

# The models have the same limits; here they stop a huge list before anything more is done with it.
LONGEST = {
    "units": model_limits.UNITS,
    "retreat": model_limits.UNITS,
    "terrain": model_limits.TABLE_AREAS,
    "polygon": model_limits.POLYGON_CORNERS,
    "hits": model_limits.HITS,
}

TOO_DEEP = f"Lists and keys are nested deeper than the limit of {NESTING}."
TOO_MANY = f"The file has more than the limit of {VALUES:,} values."
TOO_MANY_KEYS = f"A set of keys has more than the limit of {KEYS:,}."


def too_long(key: object) -> str:
    return f"{key} has more than the limit of {LONGEST[fold(str(key))]:,} entries."
