"""A scenario writes a hex map as the hexes that hold each kind of terrain."""

import re
from collections.abc import Collection, Iterator
from typing import Annotated, Any

from pydantic import BeforeValidator, Field

from rearguard import limits
from rearguard.errors import KeyPath, Problem, quoted, suggestion
from rearguard.geometry.hexes import Hex, Labeller, WrittenHex, label, neighbours, pair_label
from rearguard.model import ONE_OR_MANY, Level, Model, fold, keyed_by, up_to


def _level(key: Any) -> int:
    try:
        return int(str(key))
    except ValueError:
        raise ValueError(f"{quoted(key)} is not a level. Write, for example, {{1: [0505]}}.") from None


def _listed(hexes: object) -> object:
    """Reads `0506, 0507` as two hexes, although it has no brackets."""
    if isinstance(hexes, str) and re.fullmatch(r"\d{4}([,; ]+\d{4})+", hexes.strip()):
        return re.findall(r"\d+", hexes)
    return hexes or ()


Hexes = Annotated[tuple[WrittenHex, ...], ONE_OR_MANY, BeforeValidator(_listed)]
Hexsides = Annotated[tuple[tuple[WrittenHex, WrittenHex], ...], up_to(3 * limits.MAP_HEXES)]
ByLevel = Annotated[dict[Level, Hexes], keyed_by(_level)]
BY_KIND = keyed_by(lambda kind: fold(str(kind)))


class HexMap(Model):
    """A hex can hold several kinds of terrain. One that is not listed is clear and at level 0."""

    columns: int = Field(ge=1, le=limits.MAP_SIDE)
    rows: int = Field(ge=1, le=limits.MAP_SIDE)
    first: int = Field(default=1, ge=0, le=1, description="The number of the first column and row.")
    terrain: Annotated[dict[str, Hexes], BY_KIND] = Field(default={})
    levels: ByLevel = Field(default={}, description="For water, the level of its surface.")
    depths: ByLevel = Field(default={}, description="Of water, where its kind does not say.")
    heights: ByLevel = Field(default={}, description="Of a roof or a bridge's deck, above the hex's level.")
    hexsides: Annotated[dict[str, Hexsides], BY_KIND] = Field(default={})

    def holds(self, at: Hex) -> bool:
        return 0 <= at[0] - self.first < self.columns and 0 <= at[1] - self.first < self.rows

    @property
    def label(self) -> Labeller:
        """Names this map's hexes: all as `0505`, or all as `84,53` if four digits would not do."""
        return label if max(self.columns, self.rows) + self.first <= 100 else pair_label

    def off_map(self, at: Hex) -> str:
        """Says why a hex off the map is refused."""
        first, last = (self.first, self.first), (self.first + self.columns - 1, self.first + self.rows - 1)
        return (
            f"Hex {self.label(at)} is off the map, which runs from {self.label(first)} to {self.label(last)}."
        )

    def faults(self) -> Iterator[Problem]:
        if self.columns * self.rows > limits.MAP_HEXES:
            yield Problem(f"The map has more than the limit of {limits.MAP_HEXES:,} hexes.", ("columns",))

    def misfits(self, terrain: Collection[str], hexsides: Collection[str]) -> Iterator[Problem]:
        """Yields what cannot be on this map in a game that knows these kinds of terrain and hexside."""
        for key, known in (("terrain", terrain), ("hexsides", hexsides)):
            for kind in getattr(self, key):
                if kind not in known:
                    cause = f"{quoted(kind)} is not among this game's {key}.{suggestion(kind, known)}"
                    yield Problem(cause, ("map", key, kind))
        for kind, hexes in self.terrain.items():
            yield from self._outside(hexes, ("map", "terrain", kind))
        for key in ("levels", "depths", "heights"):
            seen: set[Hex] = set()
            for level, hexes in getattr(self, key).items():
                yield from self._outside(hexes, ("map", key, str(level)))
                for at in sorted(seen.intersection(hexes)):
                    yield Problem(f"Hex {label(at)} is given two {key}.", ("map", key, str(level)))
                seen.update(hexes)
        for kind, sides in self.hexsides.items():
            for index, (a, b) in enumerate(sides):
                path = ("map", "hexsides", kind, index)
                if b not in neighbours(a):
                    yield Problem(f"Hexes {label(a)} and {label(b)} do not touch.", path)
                elif not (self.holds(a) or self.holds(b)):
                    yield Problem(self.off_map(a), path)

    def _outside(self, hexes: tuple[Hex, ...], path: KeyPath) -> Iterator[Problem]:
        for index, at in enumerate(hexes):
            if not self.holds(at):
                yield Problem(self.off_map(at), (*path, index))
