"""The terrain table (CE p.32-38, p.57-60, p.68), and what each kind means to one unit."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field

from rearguard.alphastrike.card import Card
from rearguard.alphastrike.hits import Condition
from rearguard.model import ONE_OR_MANY, Model, fold, keyed_by, keyword

TraitName = Literal[
    "all", "mech", "vehicle", "infantry", "foot", "industrial", "tracked", "wheeled", "cycle", "hover",
    "wige", "vtol", "naval", "dune-buggy", "amphibious", "fire-resistant", "floating", "swimmer",
    "road-bound",
]  # fmt: skip
Trait = Annotated[TraitName, keyword("a kind of unit", TraitName)]
Traits = Annotated[tuple[Trait, ...], ONE_OR_MANY]
HarmName = Literal["none", "crust", "lava", "fire", "collision", "drowning"]
Extra = Annotated[float, Field(ge=0, le=20, multiple_of=0.5)]


class TerrainRule(Model):
    """One row of the terrain table. A scenario's `terrain` replaces the keys that it gives."""

    extra: Extra = Field(default=0, description="Inches of Move for each inch, on top of the inch itself.")
    extra_for: Annotated[dict[Trait, Extra], keyed_by(lambda trait: fold(str(trait)))] = Field(
        default={}, description="The first entry that fits a unit replaces `extra`."
    )
    prohibited: Traits = ()
    unless: Traits = Field(default=(), description="Units that may enter despite `prohibited`.")
    harm: Annotated[HarmName, keyword("a kind of harm", HarmName)] = "none"
    depth: int = Field(default=0, ge=0, le=100, description="Above 0 it is water.")
    height: int = Field(default=0, ge=0, le=100, description="Levels that a jump must clear.")
    paves: bool = Field(default=False, description="It replaces the terrain under it, as a road does.")
    spans: bool = Field(default=False, description="With `paves`, it is a deck above that terrain: a bridge.")

    @property
    def bars_roads(self) -> bool:
        """Whether it still counts on a road that is listed before it."""
        return not self.paves and ("all" in self.prohibited or self.harm in ("collision", "fire", "lava"))

    def written(self) -> dict[str, Any]:
        return self.model_dump(mode="json", exclude_unset=True)


def _row(extra: float = 0, prohibited: str = "naval", **rest: Any) -> TerrainRule:
    return TerrainRule.model_construct(extra=extra, prohibited=tuple(prohibited.split()), **rest)


def _building(extra: float) -> TerrainRule:
    return _row(extra, extra_for={"infantry": 0}, harm="collision", height=1)


_SKIMS = {"hover": 0, "wige": 0}
_SWIMS = {**_SKIMS, "naval": 0}
_IN_WATER = {**_SWIMS, "swimmer": 0, "floating": 3}
_SINKS = "tracked wheeled cycle infantry"

TERRAIN: Mapping[str, TerrainRule] = {
    "clear": _row(),
    "paved": _row(),
    "road": _row(paves=True),
    "bridge": _row(paves=True, spans=True),
    "rough": _row(1, "wheeled cycle naval"),
    "rubble": _row(1),
    "woods": _row(1, "wheeled hover wige naval", extra_for={"foot": 0}),
    "heavy-woods": _row(2, "vehicle", extra_for={"foot": 0}),
    "jungle": _row(2, "vehicle"),
    "ultra-woods": _row(3, "mech vehicle"),
    "swamp": _row(2, extra_for={"mech": 1, **_SKIMS}),
    "mud": _row(1, extra_for=_SKIMS),
    "deep-snow": _row(1, "wheeled cycle naval", extra_for=_SKIMS),
    "ice": _row(1, extra_for=_SKIMS),
    "sand": _row(extra_for={"infantry": 1, "dune-buggy": 0, "wheeled": 1, "cycle": 1}),
    "water": _row(1, _SINKS, unless=("amphibious",), extra_for=_IN_WATER, depth=1),
    "deep-water": _row(
        3, f"{_SINKS} industrial", unless=("amphibious",), extra_for=_IN_WATER, depth=2, harm="drowning"
    ),
    "magma-crust": _row(0, "infantry wheeled cycle naval", harm="crust"),
    "lava": _row(1, "vehicle infantry", harm="lava"),
    "fire": _row(0, "", harm="fire"),
    "light-building": _building(1),
    "building": _building(2),
    "heavy-building": _building(3),
    "hardened-building": _building(4),
    "impassable": _row(0, "all"),
}

_MODES: dict[str, TraitName] = {
    "t": "tracked", "w": "wheeled", "w(b)": "cycle", "w(m)": "cycle", "h": "hover", "g": "wige", "v": "vtol",
    "n": "naval", "s": "naval",
}  # fmt: skip
_ABILITIES: dict[str, TraitName] = {
    "DUN": "dune-buggy",
    "FR": "fire-resistant",
    "AMP": "floating",
    "UMU": "swimmer",
}
_WATER_BY_DEPTH = ("clear", "water", "deep-water")

# Routes weigh an inch in one against an inch in another. What takes points counts for far more than heat.
WOUNDING = 40
HAZARD: Mapping[HarmName, int] = {"none": 0, "crust": 1, "fire": 2, "collision": 3, "lava": 4, "drowning": 50}


@dataclass(frozen=True, slots=True)
class Mover:
    """All that terrain asks of a unit. Equal movers share their route fields."""

    traits: frozenset[TraitName]
    armored: bool

    @classmethod
    def of(cls, card: Card, now: Condition) -> "Mover":
        traits: set[TraitName] = {"all", *(trait for code, trait in _ABILITIES.items() if card.has(code))}
        if card.family in ("mech", "protomech") or card.letter in ("qt", "qw"):
            traits |= {"mech", "industrial"} if card.type == "IM" and not card.has("SEAL") else {"mech"}
        elif card.family == "infantry" and (card.letter not in _MODES or card.swims):
            traits |= {"infantry"} if (card.type, card.letter) == ("CI", "m") else {"infantry", "foot"}
        else:
            traits |= {"vehicle", _MODES.get(card.letter, "tracked")}
        if any(map(card.has, ("AMP", "SEAL", "UMU"))):
            traits.add("amphibious")
        if card.type == "SV" and traits & {"wheeled", "cycle"} and not card.has("ORO"):
            traits.add("road-bound")
        return cls(frozenset(traits), now.armor > 0)

    @property
    def flies(self) -> bool:
        """A VTOL passes over terrain, levels and enemies."""
        return "vtol" in self.traits

    @property
    def floats(self) -> bool:
        """A naval unit or submarine enters only water, and passes under bridges."""
        return "naval" in self.traits

    @property
    def wades(self) -> bool:
        """Whether it walks on the bottom of water."""
        return not self._fits(_IN_WATER)

    @property
    def headroom(self) -> int:
        """The height of the lowest deck that it can pass under."""
        return 2 if "mech" in self.traits else 1

    @property
    def climb_cost(self) -> int:
        """Inches of Move for each level up or down."""
        return 0 if self.flies else 2 if "mech" in self.traits else 4

    @property
    def climb_limit(self) -> int:
        """The most levels in one step."""
        return 1000 if self.flies else 2 if "mech" in self.traits else 1

    def kept_out_by(self, row: TerrainRule) -> bool:
        if self.flies:
            return not {"all", "vtol"}.isdisjoint(row.prohibited)
        return self._fits(row.prohibited) and not self._fits(row.unless)

    def extra(self, kind: str, row: TerrainRule) -> float:
        """Returns the inches of Move that each inch of this kind costs it, on top of the inch itself."""
        off_road = "road-bound" in self.traits and not (row.paves or kind == "paved" or row.harm == "fire")
        return self._extra(row) + (1 if off_road else 0)

    def hazard(self, row: TerrainRule) -> int:
        spared = {
            "fire": "fire-resistant" in self.traits,
            "collision": "infantry" in self.traits,
            "drowning": self.armored or self._fits([*_SWIMS, "floating"]),
        }
        wounded = {"lava": not self.armored, "fire": "mech" not in self.traits}
        return 0 if spared.get(row.harm) else WOUNDING if wounded.get(row.harm) else HAZARD[row.harm]

    def _fits(self, traits: Iterable[str]) -> bool:
        return not self.traits.isdisjoint(traits)

    def _extra(self, row: TerrainRule) -> float:
        return next((extra for trait, extra in row.extra_for.items() if trait in self.traits), row.extra)


def at_depth(kind: str, depth: int | None) -> str:
    """Water is of the kind that its depth says, whichever it was given as. At depth 0 it is a ford."""
    if depth is None or kind not in _WATER_BY_DEPTH[1:]:
        return kind
    return _WATER_BY_DEPTH[min(max(depth, 0), 2)]


def _as_row(value: object) -> object:
    return value if isinstance(value, dict | TerrainRule) else {"extra": value}


Overrides = Annotated[
    dict[str, Annotated[TerrainRule, BeforeValidator(_as_row, json_schema_input_type=TerrainRule | float)]],
    keyed_by(lambda kind: fold(str(kind))),
]


def terrain_table(overrides: Mapping[str, TerrainRule]) -> dict[str, TerrainRule]:
    """Returns the book's table under a scenario's changes. A new kind starts as clear ground."""
    table = dict(TERRAIN)
    for kind, row in overrides.items():
        changes = {key: getattr(row, key) for key in row.model_fields_set}
        table[kind] = table.get(kind, TERRAIN["clear"]).model_copy(update=changes)
    return table
