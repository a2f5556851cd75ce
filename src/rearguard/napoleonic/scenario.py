"""A Napoleonic or Civil War position has a map, units, and the losers of a melee."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Annotated, Literal, cast

from pydantic import BeforeValidator, Field

from rearguard import limits
from rearguard.errors import InputError, Problem, quoted, suggestion
from rearguard.geometry.hexes import Hex, pair_label, read_hex
from rearguard.geometry.hexmap import BY_KIND, HexMap
from rearguard.model import MOST_KEYS, ONE_OR_MANY, Model, Name, Position, keyword, read_name, up_to
from rearguard.napoleonic.costs import Movement
from rearguard.napoleonic.series import (
    HEXSIDES,
    MOST_IN_A_HEX,
    SERIES,
    TERRAIN,
    HexsideRule,
    Melee,
    Series,
    SeriesName,
    Stacking,
    TerrainRule,
)
from rearguard.napoleonic.unit import Unit
from rearguard.reasons import listed

WeakArc = Literal["rear", "flank", "front"]
SquareZoc = Literal["front", "all", "none"]

_MOST_SUGGESTIONS = 5  # Each one reads every name in the file.


def _read_alliances(value: object) -> object:
    one_alliance = isinstance(value, list | tuple) and value and not isinstance(value[0], list | tuple)
    return [value] if one_alliance else value


def _read_loser(value: object) -> str:
    return pair_label(read_hex(value)) if isinstance(value, list | tuple) else read_name(value)


Loser = Annotated[str, BeforeValidator(_read_loser, json_schema_input_type=str | int | list[int])]
"""A loser is a unit's name, or a hex that stands for all its units."""


class Options(Model):
    weak_zoc: bool = Field(default=False, description="An enemy ZOC does not close a rear hex.")
    weak_zoc_arcs: Annotated[tuple[Annotated[WeakArc, keyword("an arc", WeakArc)], ...], ONE_OR_MANY] = Field(
        default=("rear",), max_length=3, description="The arcs that Weak ZOC opens."
    )
    square_zoc: Annotated[SquareZoc, keyword("a square's ZOC", SquareZoc)] = "front"
    friends_shelter_skirmishers: bool = False
    allies: Annotated[
        tuple[Annotated[tuple[Name, ...], Field(max_length=MOST_KEYS)], ...],
        up_to(MOST_KEYS),
        BeforeValidator(_read_alliances, json_schema_input_type=list[list[str]] | list[str]),
    ] = Field(default=(), description="Lists of sides that are friends. Any other two sides are enemies.")

    def faults(self) -> Iterator[Problem]:
        for side, times in Counter(side.casefold() for sides in self.allies for side in sides).items():
            if times > 1:
                yield Problem(f"{quoted(side)} is among the allies twice.", ("allies",))


class Scenario(Position):
    rules: Annotated[SeriesName, keyword("a series of this game", SeriesName)] = "napoleonic"
    title: Name | None = None
    options: Options = Field(default_factory=Options)
    terrain: Annotated[dict[str, TerrainRule], BY_KIND] = Field(
        default={}, description="Changes to the table of hex terrain, by kind."
    )
    hexsides: Annotated[dict[str, HexsideRule], BY_KIND] = Field(
        default={}, description="Changes to the table of hexsides, by kind."
    )
    stacking: Stacking = Field(default_factory=Stacking)
    movement: Movement = Field(default_factory=Movement)
    melee: Melee = Field(default_factory=Melee)
    turn: int = Field(default=1, ge=1, le=1_000_000, description="The turn that is being played.")
    map: HexMap
    units: Annotated[tuple[Unit, ...], up_to(limits.UNITS)] = ()
    retreat: Annotated[tuple[Loser, ...], ONE_OR_MANY] = Field(
        default=(), description="The units or hexes that lost the melee, in the order in which they retreat."
    )

    def unit(self, name: str) -> Unit:
        return cast(Unit, super().unit(name))

    def named(self, names: Iterable[str]) -> tuple[Unit, ...]:
        """Returns the units called `names`, in that order and each once. A hex stands for all its units."""
        units: dict[str, Unit] = {}
        for name, found in self._look_up([names] if isinstance(names, str) else list(names)):
            if not found and (problem := self._empty_hex(name)):
                raise InputError(problem)
            units |= {unit.name: unit for unit in found or [self.unit(name)]}
        return tuple(units.values())

    def stack(self, at: Hex) -> tuple[Unit, ...]:
        """Returns the units in a hex, in the file's order."""
        return tuple(unit for unit in self.units if unit.at == at)

    def side(self, name: str) -> str:
        """Returns the side called `name`, as the units spell it."""
        for side in (camps := self.camps):
            if side.casefold() == name.strip().casefold():
                return side
        raise InputError(f"{quoted(name)} is not one of the sides.{suggestion(name, camps)}")

    def army(self, side: str) -> tuple[Unit, ...]:
        """Returns the units of `side` and of its allies."""
        camps, side = self.camps, self.side(side)
        return tuple(unit for unit in self.units if camps[unit.side] == camps[side])

    @property
    def series(self) -> Series:
        """This is the series' table, with the scenario's own stacking."""
        return replace(SERIES[self.rules], **self.stacking.model_dump(exclude_none=True))

    @property
    def camps(self) -> dict[str, str]:
        """This gives the camp that each side fights for. Units are friends if they have the same camp."""
        allied: dict[str, str] = {}
        for sides in self.options.allies:
            allied |= dict.fromkeys(map(str.casefold, sides), "/".join(sides))
        camps: dict[str, str] = {}
        for side in dict.fromkeys(unit.side for unit in self.units):
            camps[side] = allied.setdefault(side.casefold(), side)
        return camps

    def doubts(self) -> Iterator[str]:
        camps = self.camps
        sides = {side.casefold() for side in camps}
        strangers = [
            ally for allies in self.options.allies for ally in allies if ally.casefold() not in sides
        ]
        for ally in strangers[:_MOST_SUGGESTIONS] if camps else ():
            yield f"{quoted(ally)} is among the allies, but is no unit's side.{suggestion(ally, camps)}"
        if len(enemies := list(dict.fromkeys(camps.values()))) > 2:
            named = enemies if len(enemies) <= 6 else [*enemies[:5], f"{len(enemies) - 5} more sides"]
            yield (
                f"{listed(named)} are all enemies of one another. "
                "If some are friends, list them under the option `allies`."
            )

    def _look_up(self, names: Sequence[str]) -> list[tuple[str, Sequence[Unit]]]:
        """Pairs each name with its unit, or else with the stack in that hex, or else with nothing."""
        if all(name in self._by_name for name in names):
            return [(name, [self._by_name[name]]) for name in names]
        alike, stacks = dict[str, list[Unit]](), dict[Hex | None, list[Unit]]()
        for unit in self.units:
            alike.setdefault(unit.name.casefold(), []).append(unit)
            stacks.setdefault(unit.at, []).append(unit)
        exact = {unit.name: [unit] for unit in self.units}
        loose = {name: units for name, units in alike.items() if len(units) == 1}
        found = [
            exact.get(name) or loose.get(name.casefold()) or stacks.get(_hex_in(name), []) for name in names
        ]
        # In `retreat: [107,69]` the brackets make two entries of one hex.
        if len(names) == 2 and not all(found) and (stack := stacks.get(_hex_in(",".join(names)))):
            return [(",".join(names), stack)]
        return list(zip(names, found, strict=True))

    def _empty_hex(self, name: str) -> str:
        """Says why a hex stands for no unit. It is empty if `name` is not a hex."""
        if (at := _hex_in(name)) is None:
            return ""
        return (
            f"There is no unit in hex {self.map.label(at)}." if self.map.holds(at) else self.map.off_map(at)
        )

    def faults(self, unread: frozenset[str] = frozenset()) -> Iterator[Problem]:
        yield from super().faults(unread)
        if not unread & {"map", "terrain", "hexsides"}:
            yield from self._map_faults()
        if not unread & {"movement", "terrain", "hexsides"}:
            yield from self._movement_faults()
        if "rules" not in unread:
            yield from self._facing_faults()
        if not unread & {"options", "map"}:
            yield from self._stack_faults()
        if "map" not in unread:
            for index, unit in enumerate(self.units):
                if not self.map.holds(unit.at):
                    yield Problem(self.map.off_map(unit.at), ("units", index, "at"))
        if not unread & {"retreat", "map"}:
            yield from self._retreat_faults({name.casefold() for name in unread})

    def _map_faults(self) -> Iterator[Problem]:
        hexsides = {**HEXSIDES, **self.hexsides}
        yield from self.map.misfits({**TERRAIN, **self.terrain}, hexsides)
        for kind, rule in self.hexsides.items():
            for crossing in rule.unless:
                if crossing not in hexsides:
                    cause = f"{quoted(crossing)} is not a kind of hexside.{suggestion(crossing, hexsides)}"
                    yield Problem(cause, ("hexsides", kind, "unless"))

    def _movement_faults(self) -> Iterator[Problem]:
        terrain, hexsides = {**TERRAIN, **self.terrain}, {**HEXSIDES, **self.hexsides}
        tables = (
            ("terrain", "terrain", terrain),
            ("roads", "hexside", hexsides),
            ("hexsides", "hexside", hexsides),
        )
        for key, what, known in tables:
            for kind in getattr(self.movement, key):
                if kind not in known:
                    cause = f"{quoted(kind)} is not a kind of {what}.{suggestion(kind, known)}"
                    yield Problem(cause, ("movement", key, kind))

    def _facing_faults(self) -> Iterator[Problem]:
        series = SERIES[self.rules]
        for index, unit in enumerate(self.units):
            if unit.facing and unit.facing not in series.facings:
                yield Problem(
                    f"A {series.title} unit faces a {series.faces} of its hex: "
                    f"{listed(series.facings, 'or')}, not {unit.facing}.",
                    ("units", index, "facing"),
                )

    def _stack_faults(self) -> Iterator[Problem]:
        camps, label, stacks = self.camps, self.map.label, dict[Hex, list[Unit]]()
        for index, unit in enumerate(self.units):
            stack = stacks.setdefault(unit.at, [])
            stack.append(unit)
            if camps[stack[0].side] != camps[unit.side]:
                cause = f"{unit.name} and its enemy {stack[0].name} are both in hex {label(unit.at)}."
                yield Problem(cause, ("units", index, "at"))
            if len(stack) == MOST_IN_A_HEX + 1:
                cause = f"Hex {label(unit.at)} holds more than the limit of {MOST_IN_A_HEX} counters."
                yield Problem(cause, ("units", index, "at"))

    def _retreat_faults(self, unread: set[str]) -> Iterator[Problem]:
        seen, unknown = set[str](), 0
        for index, (name, units) in enumerate(self._look_up(self.retreat)):
            for unit in units:
                if unit.name in seen:
                    yield Problem(f"{unit.name} is listed twice.", ("retreat", index))
                seen.add(unit.name)
            if units or name.casefold() in unread:
                continue
            if not (cause := self._empty_hex(name)):
                unknown += 1
                hint = suggestion(name, (u.name for u in self.units)) if unknown <= _MOST_SUGGESTIONS else ""
                yield Problem(f"There is no unit called {quoted(name)}.{hint}", ("retreat", index))
            elif not unread:  # A unit that could not be read may be the one in that hex.
                yield Problem(cause, ("retreat", index))


def _hex_in(name: str) -> Hex | None:
    try:
        return read_hex(name)
    except ValueError:
        return None
