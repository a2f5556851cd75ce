"""The tables: what differs between series of games, and what a scenario may override."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Annotated, Literal, get_args

from pydantic import AfterValidator, BeforeValidator, Field

from rearguard.model import ONE_OR_MANY, Model, fold, keyword

SeriesName = Literal["napoleonic", "civil-war"]
Facing = Literal["N", "NE", "E", "SE", "S", "SW", "W", "NW"]
Arc = Literal["front", "flank", "rear", "any"]
Kind = Literal["infantry", "cavalry", "artillery", "skirmisher", "leader", "wagon"]
KINDS: tuple[Kind, ...] = get_args(Kind)
WrittenKind = Annotated[Kind, keyword("a kind of unit", Kind, {f"{kind}s": kind for kind in KINDS})]

MOST_IN_A_HEX = 200
"""Counters. A ruling names every unit that closes a hex, so this bounds its size."""


def _read_kinds(value: object) -> object:
    return {"all": KINDS, "none": ()}.get(fold(value), value) if isinstance(value, str) else value


class TerrainRule(Model):
    closed_to: Annotated[
        tuple[WrittenKind, ...],
        ONE_OR_MANY,
        BeforeValidator(_read_kinds, json_schema_input_type=list[Kind] | Kind | Literal["all", "none"]),
    ] = Field(max_length=len(KINDS), description="Kinds of unit, or all, or none.")


class HexsideRule(TerrainRule):
    unless: Annotated[tuple[Annotated[str, AfterValidator(fold)], ...], ONE_OR_MANY] = Field(
        default=("path", "road", "pike", "gate"),
        max_length=20,
        description="What opens it by crossing the same hexside.",
    )


class Stacking(Model):
    """What a hex holds. A figure that is not given is the series' own."""

    units: int | None = Field(default=None, ge=1, le=MOST_IN_A_HEX)
    men: int | None = Field(default=None, ge=1, le=1_000_000)
    cavalryman: float | None = Field(default=None, ge=0, le=1_000_000, description="Counts as this many men.")
    gun: float | None = Field(default=None, ge=0, le=1_000_000, description="Counts as this many men.")


@dataclass(frozen=True, slots=True)
class Series:
    title: str
    faces: str
    facings: tuple[Facing, ...]
    """Clockwise."""
    arcs: tuple[Arc, ...]
    """Of the six hexes, clockwise from north, for the first of `facings`."""
    units: int
    men: int
    cavalryman: float
    gun: float


SERIES: Mapping[SeriesName, Series] = {
    "napoleonic": Series(
        title="Napoleonic",
        faces="corner",
        facings=("NE", "E", "SE", "SW", "W", "NW"),
        arcs=("front", "front", "flank", "rear", "rear", "flank"),
        units=8,
        men=1800,
        cavalryman=3,
        gun=1800 / 14,
    ),
    "civil-war": Series(
        title="Civil War",
        faces="side",
        facings=("N", "NE", "SE", "S", "SW", "NW"),
        arcs=("front", "front", "rear", "rear", "rear", "front"),
        units=8,
        men=1000,
        cavalryman=1,
        gun=50,
    ),
}

# Each kind of terrain, and the kinds of unit that it is closed to.
TERRAIN: Mapping[str, tuple[Kind, ...]] = {
    **dict.fromkeys(("clear", "forest", "woods", "orchard", "rough", "village", "building", "field"), ()),
    "water": KINDS,
    "blocked": KINDS,
    "chateau": ("cavalry",),
    "marsh": ("artillery", "wagon"),
}
HEXSIDES: Mapping[str, tuple[Kind, ...]] = {
    **dict.fromkeys(("path", "road", "pike", "gate"), ()),
    **dict.fromkeys(("stream", "hedge", "wall", "embankment", "rail", "fort"), ()),
    "creek": KINDS,
    "high-wall": KINDS,
}
STRENGTHS: Mapping[Kind, int] = {"infantry": 500, "cavalry": 200, "skirmisher": 100, "artillery": 6}
