"""These tables hold what differs between series of games, and what a scenario may override."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Annotated, Literal, get_args

from pydantic import AfterValidator, BeforeValidator, Field

from rearguard.errors import Problem
from rearguard.model import ONE_OR_MANY, Model, fold, keyword
from rearguard.napoleonic.costs import BRISTOE_STATION, WATERLOO, Movement

SeriesName = Literal["napoleonic", "civil-war"]
Facing = Literal["N", "NE", "E", "SE", "S", "SW", "W", "NW"]
Arc = Literal["front", "flank", "rear", "any"]
Kind = Literal["infantry", "cavalry", "artillery", "skirmisher", "leader", "wagon"]
KINDS: tuple[Kind, ...] = get_args(Kind)
WrittenKind = Annotated[Kind, keyword("a kind of unit", Kind, {f"{kind}s": kind for kind in KINDS})]

MOST_IN_A_HEX = 200
"""A hex holds at most this many counters, since a ruling names every unit that closes a hex."""

# These are the sources of a reason.
PETERS = "Peters"
MANUAL = "Civil War manual"
ASSUMED = "Assumed"

_ROUNDING = 1e-6  # Fourteen guns of 1,800 / 14 men each fill a hex exactly.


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
    """This is what a hex holds. A figure that is not given is the series' own."""

    units: int | None = Field(default=None, ge=1, le=MOST_IN_A_HEX)
    men: int | None = Field(default=None, ge=1, le=1_000_000)
    cavalryman: float | None = Field(default=None, ge=0, le=1_000_000, description="Counts as this many men.")
    gun: float | None = Field(default=None, ge=0, le=1_000_000, description="Counts as this many men.")


_Figure = Annotated[float, Field(ge=0, le=1_000)]


class Melee(Model):
    """These figures decide a melee. Losses are men for each 1,000 of the other side's strength."""

    attacker_low: _Figure = 40
    attacker_high: _Figure = 160
    defender_low: _Figure = 20
    defender_high: _Figure = 100
    flank: _Figure = Field(default=40, description="Per cent gained by an attack from outside every front.")
    leader: _Figure = Field(default=20, description="Per cent gained by a side that has a leader.")
    climb: _Figure = Field(default=10, description="Per cent lost by the attack for each level climbed.")
    gun: _Figure = Field(default=8, description="A gun defends as this many men.")
    routed: float = Field(default=0.25, ge=0, le=1, description="The share of a routed unit that defends.")

    def faults(self) -> Iterator[Problem]:
        for side in ("attacker", "defender"):
            if getattr(self, f"{side}_low") > getattr(self, f"{side}_high"):
                yield Problem(f"The {side}'s low figure is above the high one.", (f"{side}_low",))


@dataclass(frozen=True, slots=True)
class Series:
    title: str
    faces: str
    facings: tuple[Facing, ...]
    """The facings are listed clockwise."""
    arcs: tuple[Arc, ...]
    """These are the arcs of the six hexes, clockwise from north, for the first of `facings`."""
    units: int
    men: int
    cavalryman: float
    gun: float
    source: str
    """The core of the retreat rule is credited to this source."""
    zoc_source: str
    """That a ZOC closes a hex is credited to this source."""

    def arcs_facing(self, facing: Facing | None) -> tuple[Arc, ...]:
        """Returns the arcs of the six hexes, clockwise from north, of a unit that has this facing."""
        turns = self.facings.index(facing)
        return self.arcs[-turns:] + self.arcs[:-turns]

    def excess(self, units: int, men: float) -> str:
        """Says how far this load is over the stacking limits. It is empty if the load fits."""
        if self.fits(units, men):
            return ""
        over = []
        if units > self.units:
            over.append(f"{units} units where {self.units} fit")
        if men > self.men + _ROUNDING:
            over.append(f"{round(men, 1):,.10g} men where {self.men:,} fit")
        return ", and ".join(over)

    def fits(self, units: int, men: float) -> bool:
        """Says whether one hex holds this load. A unit alone always fits, however large it is."""
        return units <= 1 or (units <= self.units and men <= self.men + _ROUNDING)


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
        source=PETERS,
        zoc_source=PETERS,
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
        source=ASSUMED,
        zoc_source=MANUAL,
    ),
}

MOVEMENT: Mapping[SeriesName, Movement] = {"napoleonic": WATERLOO, "civil-war": BRISTOE_STATION}

# Each kind of bridge, and the two hexsides that it spans, counted clockwise from north.
BRIDGES: Mapping[str, tuple[int, int]] = {"bridge-n": (0, 3), "bridge-ne": (1, 4), "bridge-se": (2, 5)}

# Each kind of terrain, and the kinds of unit that it is closed to.
TERRAIN: Mapping[str, tuple[Kind, ...]] = {
    **dict.fromkeys(("clear", "forest", "woods", "orchard", "rough", "village", "building", "field"), ()),
    **dict.fromkeys(BRIDGES, ()),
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
