"""A card in play: its side, its place, its hits and its orders."""

import re
from collections.abc import Iterator
from typing import Annotated, Literal

from pydantic import BeforeValidator, Field, WithJsonSchema

from rearguard import limits
from rearguard.alphastrike.card import Card
from rearguard.alphastrike.hits import SHUTDOWN, Condition, Hit, after_hits, criticals_for, read_hit
from rearguard.errors import Problem
from rearguard.geometry.places import WrittenPlace
from rearguard.geometry.table import Diameter, Inches
from rearguard.model import ONE_OR_MANY, Name, derived, fold, trusted

_BEARINGS = {
    name: 45 * index
    for index, names in enumerate(
        (
            "n north",
            "ne northeast",
            "e east",
            "se southeast",
            "s south",
            "sw southwest",
            "w west",
            "nw northwest",
        )
    )
    for name in names.split()
}


def _read_hits(value: object) -> object:
    return [part for part in re.split(r"[,;]", value) if part.strip()] if isinstance(value, str) else value


class Unit(Card):
    """A card in play."""

    side: Name | None = None
    lance: Name | None = None
    pilot: Name | None = None
    at: WrittenPlace | None = None
    to_edge: Inches | None = Field(
        default=None,
        ge=0,
        description="With no place: the inches of Move between its base and its home edge.",
    )
    under_bridge: bool | None = Field(
        default=None, description="It stands beneath the deck. Unless given: only if it could not be on it."
    )
    facing: Annotated[
        float | None,
        BeforeValidator(
            lambda value: _BEARINGS.get(fold(str(value)).replace("-", ""), value),
            json_schema_input_type=float | str | None,
        ),
    ] = Field(default=None, description="A compass bearing in degrees, or N, NE, E and so on.")
    base: Diameter = Field(default=1.25, description="Across, in inches.")
    hits: Annotated[
        tuple[
            Annotated[Hit, BeforeValidator(read_hit), WithJsonSchema({"type": ["integer", "string"]})],
            ...,
        ],
        Field(max_length=limits.HITS),
        ONE_OR_MANY,
        BeforeValidator(_read_hits),
    ] = Field(default=(), description="In order: points of damage, or weapon, mp, engine, motive-minor ...")
    heat: Annotated[
        int,
        Field(ge=0, le=SHUTDOWN),
        BeforeValidator(
            lambda value: SHUTDOWN if fold(str(value)) in ("s", "shutdown") else value,
            json_schema_input_type=int | Literal["S", "shutdown"],
        ),
    ] = 0
    stunned: bool | None = Field(
        default=None, description="Unless given: whether its last hit is crew-stunned."
    )
    exempt: bool = Field(default=False, description="It fights on when crippled.")
    ordered_home: bool = Field(default=False, description="It withdraws although it is not crippled.")
    withdrawn: bool = Field(default=False, description="It has left the field.")
    bailed_out: bool = Field(default=False, description="Its crew has left it where it stands.")

    @derived
    def condition(self) -> Condition:
        now = after_hits(self, self.hits)
        return now if self.stunned is None else now._replace(stunned=self.stunned)

    def with_hits(self, hits: tuple[Hit, ...], stunned: bool, **changes: object) -> "Unit":
        """Returns an unchecked copy, in which `stunned` is written only where the hits do not say it."""
        implied = hits[-1:] == ("crew-stunned",) and after_hits(self, hits).stunned
        return trusted(self, hits=hits, stunned=None if stunned == implied else stunned, **changes)

    def faults(self) -> Iterator[Problem]:
        for index, hit in enumerate(self.hits):
            if isinstance(hit, str) and hit != "drowned" and hit not in (possible := criticals_for(self)):
                hint = f" It takes damage, {', '.join(possible)}."
                if hit == "mp" and self.family == "vehicle":
                    hint = " Did you mean 'motive-major'?"
                yield Problem(
                    f"A unit of type {self.type} cannot take the hit '{hit}'.{hint}", ("hits", index)
                )
