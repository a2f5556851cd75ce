"""Hexes are flat-topped. Even columns sit half a hex lower, and rows count southward."""

import math
import re
from collections.abc import Callable
from typing import Annotated, Literal, get_args

from pydantic import PlainSerializer, PlainValidator, WithJsonSchema

from rearguard.errors import quoted

Hex = tuple[int, int]
Labeller = Callable[[Hex], str]
Direction = Literal["N", "NE", "SE", "S", "SW", "NW"]
DIRECTIONS: tuple[Direction, ...] = get_args(Direction)

# By the column's parity, clockwise from north.
STEPS = (
    ((0, -1), (1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0)),
    ((0, -1), (1, -1), (1, 0), (0, 1), (-1, 0), (-1, -1)),
)
_PAIR = re.compile(r"[\[(]?\s*(-?\d{1,6})\s*[,; ]\s*(-?\d{1,6})\s*[\])]?")


def neighbours(at: Hex) -> tuple[Hex, ...]:
    """Returns the six hexes around `at`, clockwise from north."""
    column, row = at
    return tuple([(column + east, row + south) for east, south in STEPS[column & 1]])


def distance(a: Hex, b: Hex) -> int:
    across = b[0] - a[0]
    down = b[1] - (b[0] + 1) // 2 - a[1] + (a[0] + 1) // 2
    return max(abs(across), abs(down), abs(across + down))


def centre(at: Hex) -> tuple[float, float]:
    """Returns its middle as x east and y north, with neighbouring centres 1 apart."""
    return at[0] * math.sqrt(3) / 2, -at[1] - (0 if at[0] & 1 else 0.5)


def label(at: Hex) -> str:
    """Returns the number printed on a map: `0505`, or `105,7` where four digits would not do."""
    column, row = at
    return f"{column:02}{row:02}" if 0 <= column < 100 and 0 <= row < 100 else pair_label(at)


def pair_label(at: Hex) -> str:
    """Returns a hex's name as column and row with a comma: `84,53`."""
    return f"{at[0]},{at[1]}"


def read_hex(value: object) -> Hex:
    """Reads `0505`, `5,5` or `[5, 5]`; also `505`, which is what a spreadsheet leaves of `0505`."""
    if isinstance(value, list | tuple) and len(value) == 2:
        column, row = value
        if type(column) is int and type(row) is int:
            return column, row
        text = f"{column},{row}"
    else:
        text = str(value).strip()
    if 3 <= len(text) <= 4 and text.isdecimal():
        return int(text[:-2]), int(text[-2:])
    if pair := _PAIR.fullmatch(text):
        return int(pair[1]), int(pair[2])
    raise ValueError(f"{quoted(value)} is not a hex. Write column and row as 0507 or [5, 7].")


HEX_SCHEMA = {
    "description": "Column and row: 0507, '5,7' or [5, 7].",
    "anyOf": [
        {"type": "string"},
        {"type": "integer"},
        {"type": "array", "items": {"type": "integer"}, "minItems": 2, "maxItems": 2},
    ],
}
WrittenHex = Annotated[
    Hex, PlainValidator(read_hex), PlainSerializer(label, when_used="json"), WithJsonSchema(HEX_SCHEMA)
]
