"""One spot of ground, a hex or a face of a table, and what it is to a unit.

Both kinds of battlefield read their terrain here. Heights count from the spot's own level.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from rearguard.alphastrike.movement.terrain import Mover, TerrainRule, at_depth


class Layer(NamedTuple):
    """One kind of terrain on a spot. A depth or height of None follows the terrain table."""

    kind: str
    depth: int | None = None
    height: int | None = None
    erases: bool = False
    """It wipes out the layers before it, as `clear` with no level does on a table."""


class Footing(NamedTuple):
    """What one spot is to one unit."""

    rate: float
    """Inches of Move for each inch."""
    dearest: str
    """The kind that sets that rate."""
    prohibited: str | None
    """The kind that keeps it out."""
    damaging: str | None
    """The kind that hurts it."""
    hazard: int
    """It is 0 where the unit is safe, and more where it is hurt more."""
    feet: int
    """It is above 0 on a deck, and below 0 on the bottom of water."""
    wet: bool
    """The unit is in water, where no jump can start."""


@dataclass(frozen=True, slots=True, eq=False)
class Spot:
    """The terrain of one spot, whoever looks at it."""

    layers: tuple[Layer, ...]
    """They are in the order listed, less any that are erased or clear."""
    table: Mapping[str, TerrainRule]

    @classmethod
    def of(cls, listed: Iterable[Layer], table: Mapping[str, TerrainRule]) -> "Spot":
        layers: list[Layer] = []
        for layer in listed:
            if layer.erases:
                layers.clear()
            elif (kind := at_depth(layer.kind, layer.depth)) != "clear" or layer.height:
                layers.append(layer._replace(kind=kind))
        return cls(tuple(layers), table)

    @classmethod
    def of_hex(
        cls, kinds: Iterable[str], depth: int | None, height: int | None, table: Mapping[str, TerrainRule]
    ) -> "Spot":
        """A hex lists its kinds in no order, so all the rest count as listed after its road or bridge."""
        ordered = sorted(kinds, key=lambda kind: (not table[kind].paves, kind)) or ["clear"]
        raised = [kind for kind in ordered if table[kind].height or table[kind].spans] or ordered
        return cls.of((Layer(kind, depth, height if kind in raised else None) for kind in ordered), table)

    @property
    def surface(self) -> tuple[Layer, ...]:
        """The layers that count on its road or bridge, or all of them if it has neither."""
        paving = [index for index, layer in enumerate(self.layers) if self.table[layer.kind].paves]
        if not paving:
            return self.layers
        bridged = any(self._is_deck(self.layers[index]) for index in paving)
        later = [layer for layer in self.layers[paving[-1] :] if self._bars_paving(layer, bridged)]
        return (*(self.layers[index] for index in paving), *later)

    @property
    def kinds(self) -> tuple[str, ...]:
        """The kinds that count on its surface."""
        return tuple(layer.kind for layer in self.surface)

    @property
    def paved(self) -> bool:
        return any(self.table[layer.kind].paves for layer in self.layers)

    @property
    def bridged(self) -> bool:
        return any(map(self._is_deck, self.layers))

    @property
    def depth(self) -> int:
        """The depth of its water, bridged or not."""
        return max(map(self._depth, self.layers), default=0)

    @property
    def deck(self) -> int:
        """The height of its road or bridge."""
        return max((self._height(layer) for layer in self.layers if self.table[layer.kind].paves), default=0)

    @property
    def top(self) -> int:
        """The height that a jump must clear."""
        return max([0, *map(self._height, self.surface)])

    def underpass(self, mover: Mover) -> "Spot | None":
        """Returns the ground beneath the deck, if it is dry and the unit has room to pass there."""
        # A raised road that is not a bridge is an embankment, with no way beneath it.
        if not self.bridged or self.depth or mover.flies or mover.floats or self.deck < mover.headroom:
            return None
        return Spot(tuple(layer for layer in self.layers if not self._is_deck(layer)), self.table)

    def footing(self, mover: Mover, by_road: bool = True) -> Footing:
        """Of several kinds the dearest counts. `by_road` is off for a hex of road entered from its side."""
        on_paving = self.paved and not mover.floats
        if on_paving and by_road:
            layers = self.surface
        else:
            layers = tuple(layer for layer in self.layers if not self.table[layer.kind].paves)
        rows = {kind: self.table[kind] for kind in sorted(layer.kind for layer in layers) if kind != "clear"}
        # A fire has no ground of its own.
        if all(row.harm == "fire" for row in rows.values()):
            rows["clear"] = self.table["clear"]
        closed = next((kind for kind, row in rows.items() if mover.kept_out_by(row)), None)
        if mover.flies:
            return Footing(1, "clear", closed, None, 0, 0, False)
        extras = {kind: mover.extra(kind, row) for kind, row in rows.items()}
        dearest = max(extras, key=extras.__getitem__)
        hazard, damaging = max((mover.hazard(row), kind) for kind, row in rows.items())
        feet = self.deck if on_paving else -self.depth if mover.wades else 0
        wet = self.depth > 0 and not on_paving
        return Footing(1 + extras[dearest], dearest, closed, damaging if hazard else None, hazard, feet, wet)

    def _depth(self, layer: Layer) -> int:
        usual = self.table[layer.kind].depth
        return usual if layer.depth is None or not usual else max(layer.depth, 0)

    def _height(self, layer: Layer) -> int:
        return self.table[layer.kind].height if layer.height is None else layer.height

    def _is_deck(self, layer: Layer) -> bool:
        return self.table[layer.kind].paves and self.table[layer.kind].spans

    def _bars_paving(self, layer: Layer, bridged: bool) -> bool:
        """Whether a layer that is listed after a road or bridge still counts on it."""
        row = self.table[layer.kind]
        return row.bars_roads and not (bridged and row.harm == "lava")
