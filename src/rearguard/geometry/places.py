"""A place on either kind of battlefield: a point on a table, or the column and row of a hex."""

from typing import Annotated

from pydantic import PlainSerializer, PlainValidator

from rearguard.geometry.hexes import read_hex
from rearguard.geometry.table import read_point

Place = tuple[float, float]


def _read_place(value: object) -> Place:
    if isinstance(value, str | int) and str(value).strip().isdecimal():
        return read_hex(value)
    x, y = read_point(value)
    return (int(x), int(y)) if x.is_integer() and y.is_integer() else (x, y)


WrittenPlace = Annotated[
    Place, PlainValidator(_read_place, json_schema_input_type=str | int | Place), PlainSerializer(list)
]
