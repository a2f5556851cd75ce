"""An Alpha Strike position: units, sides and the battlefield."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Annotated, Any, Literal, NamedTuple, cast

from pydantic import BeforeValidator, Field

from rearguard import limits
from rearguard.alphastrike.crippling import Edition, Rounding, TestName, crippled_by
from rearguard.alphastrike.hits import Condition
from rearguard.alphastrike.movement.terrain import Overrides, TerrainRule, terrain_table
from rearguard.alphastrike.unit import Unit
from rearguard.errors import InputError, Problem, quoted, suggestion
from rearguard.geometry.hexes import Hex, label, read_hex
from rearguard.geometry.hexmap import HexMap
from rearguard.geometry.places import Place, WrittenPlace
from rearguard.geometry.table import Table, point_label, read_point
from rearguard.model import (
    EdgeName,
    Home,
    Model,
    Name,
    Position,
    derived,
    keyed_by,
    keyword,
    read_name,
    trusted,
    up_to,
)

__all__ = ["TAPE", "Losses", "Options", "Place", "Scenario", "Side", "Unit", "WrittenPlace"]

Cause = Literal["crippled", "ordered-home", "break-point"]
"""Why a unit must withdraw."""

Tactic = Literal["engage", "hold"]
Targets = Literal["fighting", "finish"]

TAPE = 0.25
"""A player's tape may be this many inches out, so a base this near to its edge is home."""

_CLOCKWISE = {"north": 0, "east": 1, "south": 2, "west": 3}


def _read_percentage(value: object) -> object:
    return value.strip().removesuffix("%") if isinstance(value, str) else value


class Side(Model):
    id: Name | None = Field(default=None, description="It stays the same when the side is renamed.")
    home: Home = Field(default=(), description="One edge, several, or nearest, which is all four.")
    break_at: (
        Annotated[float, BeforeValidator(_read_percentage, json_schema_input_type=float | str)] | None
    ) = Field(default=None, gt=0, le=100, description="The side withdraws once it has lost this percentage.")
    tactic: Annotated[Tactic, keyword("a tactic", Tactic)] = "engage"
    targets: Annotated[Targets, keyword("a choice of targets", Targets)] = "fighting"


class Losses(NamedTuple):
    """How much of a side is crippled, withdrawn or destroyed."""

    lost: int
    total: int
    in_points: bool
    """The figures are PV adjusted for Skill, or else numbers of units where a card has no PV."""


def worths(units: Sequence[Unit]) -> list[int]:
    """Returns what each of a side's units counts for: its PV at its Skill, or 1 if any card has no PV."""
    points = [unit.adjusted_pv or 0 for unit in units]
    return points if all(points) else [1] * len(units)


def breaks(break_at: float, lost: int, total: int) -> bool:
    return 100 * lost >= break_at * total


class Options(Model):
    half_structure: Annotated[Rounding, keyword("a way to round", Rounding)] = "up"
    forced_withdrawal: bool = True
    crippling: Annotated[
        Edition, keyword("a set of crippling tests", Edition, {"commander's-edition": "commanders-edition"})
    ] = "commanders-edition"
    turns: int = Field(default=20, ge=1, le=1000, description="The battle ends after this many turns.")


class Scenario(Position):
    """A scenario has a `table`, a `map`, or neither: a roster without positions."""

    rules: Annotated[Literal["alpha-strike"], keyword("this game", Literal["alpha-strike"])] = "alpha-strike"
    title: Name | None = None
    turn: int = Field(default=1, ge=1, le=1_000_000, description="The number of the turn being played.")
    options: Options = Field(default_factory=Options)
    terrain: Overrides = Field(default={}, description="Changes to the terrain table, by kind.")
    table: Table | None = None
    map: HexMap | None = None
    sides: Annotated[
        dict[
            str, Annotated[Side, BeforeValidator(lambda side: side or {}, json_schema_input_type=Side | None)]
        ],
        keyed_by(read_name),
    ] = Field(default={})
    units: Annotated[tuple[Unit, ...], up_to(limits.UNITS)] = ()

    def model_post_init(self, _context: object) -> None:
        """Gives each side one spelling. Letter case matters only where it tells two of `sides` apart."""
        written = dict.fromkeys(unit.side for unit in self.units if unit.side and unit.side not in self.sides)
        spellings = defaultdict[str, list[str]](list)
        for side in self.sides or written:
            spellings[side.casefold()].append(side)
        meant: dict[str | None, str] = {
            side: alike[0]
            for side in written
            if (alike := spellings[side.casefold()])
            and (len(alike) == 1 or not self.sides)
            and alike[0] != side
        }
        if meant:
            self.__dict__["units"] = tuple(
                trusted(unit, side=meant.get(unit.side, unit.side)) for unit in self.units
            )

    def unit(self, name: str) -> Unit:
        return cast(Unit, super().unit(name))

    def written(self) -> dict[str, Any]:
        data = super().written()
        if self.terrain:
            data["terrain"] = {kind: row.written() for kind, row in self.terrain.items()}
        if self.map:
            for unit in data.get("units", ()):
                if "at" in unit:
                    unit["at"] = label(read_hex(unit["at"]))
        return data

    @property
    def terrain_rules(self) -> dict[str, TerrainRule]:
        return terrain_table(self.terrain)

    def home(self, unit: Unit) -> tuple[EdgeName, ...]:
        return self.sides[unit.side].home if unit.side in self.sides else ()

    def read_place(self, value: object) -> Place:
        """Reads a hex or a point, whichever this battlefield has. It may lie off the edge."""
        if not (self.map or self.table):
            raise InputError("This scenario has no table or map, so nothing in it can move.")
        try:
            return read_hex(value) if self.map else read_point(value)
        except ValueError as error:
            raise InputError(str(error)) from None

    def place_label(self, at: Place) -> str:
        return self.map.label(cast(Hex, at)) if self.map else point_label(at)

    def home_gaps(self, unit: Unit, at: Place) -> dict[EdgeName, float]:
        """Returns how far a unit at `at` is from each home edge: in hexes, or in inches from its base."""
        if self.map:
            east, south = at[0] - self.map.first, at[1] - self.map.first
            gaps = (south, self.map.columns - 1 - east, self.map.rows - 1 - south, east)
            reach = 0.0
        elif self.table:
            gaps = (self.table.depth - at[1], self.table.width - at[0], at[1], at[0])
            reach = unit.base / 2
        else:
            return {}
        return {edge: gaps[_CLOCKWISE[edge]] - reach for edge in self.home(unit)}

    def at_home(self, unit: Unit, at: Place) -> bool:
        """Whether a unit at `at` has reached its home edge."""
        gaps = self.home_gaps(unit, at)
        return bool(gaps) and min(gaps.values()) <= TAPE + 1e-9

    def crippled_by(self, unit: Unit, now: Condition) -> tuple[TestName, ...]:
        """Returns the tests that the unit fails under this scenario's options."""
        return crippled_by(unit, now, self.options.half_structure, self.options.crippling)

    @derived
    def losses(self) -> dict[str | None, Losses]:
        """What each side has lost, by its name."""
        forces = defaultdict[str | None, list[Unit]](list)
        for unit in self.units:
            forces[unit.side].append(unit)
        return {side: self._losses(units) for side, units in forces.items()}

    def _losses(self, units: list[Unit]) -> Losses:
        lost, values = 0, worths(units)
        for unit, worth in zip(units, values, strict=True):
            now = unit.condition
            sent_off = unit.ordered_home and now.mobile and self._stands_at_home(unit)
            if now.destroyed or unit.withdrawn or unit.bailed_out or sent_off or self.crippled_by(unit, now):
                lost += worth
        return Losses(lost, sum(values), all(unit.pv for unit in units))

    def broken(self, side: str | None) -> bool:
        """Whether a side has reached its break point."""
        break_at = self.sides[side].break_at if side in self.sides else None
        if break_at is None or side not in self.losses:
            return False
        return breaks(break_at, self.losses[side].lost, self.losses[side].total)

    def withdrawal_cause(self, unit: Unit, now: Condition, broken: bool | None = None) -> Cause | None:
        """Says why the unit must withdraw, if it must. An order holds even where nothing can force it.

        `broken` supposes that its side has or has not broken, whatever its losses are.
        """
        if now.destroyed:
            return None
        can_be_forced = self.options.forced_withdrawal and not unit.exempt
        if can_be_forced and self.crippled_by(unit, now):
            return "crippled"
        if unit.ordered_home:
            return "ordered-home"
        if broken is None:
            broken = self.broken(unit.side)
        return "break-point" if can_be_forced and broken else None

    def must_withdraw(self, unit: Unit, now: Condition, broken: bool | None = None) -> bool:
        return self.withdrawal_cause(unit, now, broken) is not None

    def leaves(self, unit: Unit, now: Condition, at: Place) -> bool:
        """Whether being at `at` takes it off the field."""
        return self.at_home(unit, at) and self.must_withdraw(unit, now)

    def _stands_at_home(self, unit: Unit) -> bool:
        if unit.is_aerospace:
            return False
        return unit.to_edge == 0 if unit.at is None else self.at_home(unit, unit.at)

    def has_left(self, unit: Unit) -> bool:
        """Whether the unit is marked as withdrawn, or must withdraw and has reached its home edge."""
        if unit.withdrawn:
            return True
        if unit.bailed_out or not self._stands_at_home(unit):
            return False
        return unit.condition.mobile and self.must_withdraw(unit, unit.condition)

    def on_the_ground(self, unit: Unit) -> bool:
        """Whether it is in anyone's way: it has a place, and is not destroyed, withdrawn or in the sky."""
        return not (unit.at is None or unit.is_aerospace or unit.condition.destroyed or self.has_left(unit))

    def faults(self, unread: frozenset[str] = frozenset()) -> Iterator[Problem]:
        yield from super().faults(unread)
        if self.table and self.map:
            yield Problem("Give a table or a map, not both.", ("map",))
            return
        if "terrain" not in unread:
            yield from self._terrain_faults()
        held: dict[Place, Unit] = {}
        for index, unit in enumerate(self.units):
            if "sides" not in unread and (cause := self._side_fault(unit)):
                yield Problem(cause, ("units", index, "side"))
            if unit.at is None or unread & {"table", "map"}:
                continue
            if cause := self._place_fault(unit.at):
                yield Problem(cause, ("units", index, "at"))
            elif (
                self.map
                and self.on_the_ground(unit)
                and (other := held.setdefault(unit.at, unit)).side != unit.side
            ):
                cause = f"{unit.name} and its enemy {other.name} are both in hex {self.place_label(unit.at)}."
                yield Problem(cause, ("units", index, "at"))

    def _terrain_faults(self) -> Iterator[Problem]:
        kinds = self.terrain_rules
        if self.map:
            yield from self.map.misfits(kinds, ())
        if self.table:
            yield from self.table.misfits()
            for index, area in enumerate(self.table.terrain):
                if area.kind not in kinds:
                    cause = f"{quoted(area.kind)} is not a kind of terrain.{suggestion(area.kind, kinds)}"
                    yield Problem(cause, ("table", "terrain", index, "kind"))

    def _side_fault(self, unit: Unit) -> str | None:
        if unit.side and self.sides and unit.side not in self.sides:
            return f"{quoted(unit.side)} is not one of the sides.{suggestion(unit.side, self.sides)}"
        if unit.at and (self.table or self.map) and not self.home(unit):
            return "A placed unit needs a side with a home edge, as in sides: {Davion: {home: south}}."
        return None

    def _place_fault(self, at: Place) -> str | None:
        if self.table:
            return None if self.table.holds(at) else self.table.off_map(at)
        if not self.map:
            return "There is no table or map for this unit to stand on."
        if not isinstance(at[0], int):
            return f"{at[0]:g}, {at[1]:g} is not a hex. Write column and row as 0507 or [5, 7]."
        return None if self.map.holds(cast(Hex, at)) else self.map.off_map(cast(Hex, at))
