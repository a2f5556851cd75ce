"""A running battle at one moment. It is derived from the events, and never stored."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property, reduce
from typing import Any, Literal, NamedTuple, Self, TypeVar, cast

from rearguard import alphastrike, napoleonic
from rearguard.alphastrike.combat.rolls import Roll, arm_ready
from rearguard.alphastrike.hits import SHUTDOWN, Condition, Hit, apply_hit, recovered
from rearguard.alphastrike.ruling import Pace
from rearguard.alphastrike.scenario import Place
from rearguard.errors import InputError
from rearguard.geometry.hexes import Hex, label
from rearguard.geometry.table import point_label
from rearguard.model import Model

Scenario = alphastrike.Scenario | napoleonic.Scenario
Gone = Literal["withdrawn", "bailed-out", "captured"]
Value = TypeVar("Value", bound=Model)


def trusted(value: Value, **changes: object) -> Value:
    """A copy with `changes` unchecked: they were checked when the event was played, and replay is quick."""
    return value.model_copy(update=changes)


class Sheet(NamedTuple):
    """One unit in play. All but `unit` and `gone` are for Alpha Strike."""

    unit: Any
    """As it counts now: without what has been marked this turn."""
    marked: tuple[Hit, ...] = ()
    heat: int | None = None
    """The level marked this turn."""
    due: tuple[Roll, ...] = ()
    moved: Pace | None = None
    gone: Gone | None = None
    arm: bool = False
    """Whether ARM has yet to ignore its one critical roll."""

    @classmethod
    def of(cls, unit: alphastrike.Unit | napoleonic.Unit) -> Self:
        return cls(unit, arm=isinstance(unit, alphastrike.Unit) and arm_ready(unit, unit.hits))

    @property
    def now(self) -> Condition:
        now: Condition = self.unit.condition
        return now

    @property
    def coming(self) -> Condition:
        """With this turn's marked hits."""
        return reduce(lambda now, hit: apply_hit(self.unit, now, hit), self.marked, recovered(self.now))

    @property
    def coming_heat(self) -> int:
        """As marked. Otherwise a unit that is shut down or has sprinted does not fire, which clears it."""
        if self.heat is not None:
            return self.heat
        return 0 if self.unit.heat == SHUTDOWN or self.moved == "sprint" else int(self.unit.heat)


@dataclass(frozen=True)
class State:
    field: Scenario
    """The scenario without its units, so that an event need not rebuild their list."""
    sheets: Mapping[str, Sheet]
    turn: int = 1

    @classmethod
    def of(cls, scenario: Scenario) -> Self:
        field = trusted(scenario, units=())
        if isinstance(scenario, napoleonic.Scenario):
            field = trusted(field, retreat=tuple(unit.name for unit in scenario.named(scenario.retreat)))
        return cls(field, {unit.name: Sheet.of(unit) for unit in scenario.units})

    @cached_property
    def scenario(self) -> Scenario:
        units = tuple(sheet.unit for sheet in self.sheets.values() if sheet.gone != "captured")
        return trusted(self.field, units=units)

    @property
    def alpha_strike(self) -> alphastrike.Scenario:
        """The field, for an event that only that game has."""
        return cast(alphastrike.Scenario, self.field)

    def sheet(self, name: str) -> Sheet:
        """Captured units too are found by their exact name."""
        return self.sheets.get(name) or self.sheets[self.scenario.unit(name).name]

    def in_play(self, name: str) -> Sheet:
        if (sheet := self.sheet(name)).gone == "captured":
            raise InputError(f"{sheet.unit.name} has been captured.")
        return sheet

    def with_sheet(self, sheet: Sheet) -> "State":
        return State(self.field, {**self.sheets, sheet.unit.name: sheet}, self.turn)

    def with_sheets(self, sheets: Mapping[str, Sheet]) -> "State":
        return State(self.field, sheets, self.turn)

    def with_field(self, **changes: object) -> "State":
        return State(trusted(self.field, **changes), self.sheets, self.turn)

    def renamed(self, name: str, to: str | None) -> "State":
        """With the list of a melee's losers kept true, for a unit that has a new name or is no more."""
        if not isinstance(self.field, napoleonic.Scenario) or name not in self.field.retreat:
            return self
        losers = (to if loser == name else loser for loser in self.field.retreat)
        return self.with_field(retreat=tuple(filter(None, losers)))

    def place_label(self, at: Place) -> str:
        return label(cast(Hex, at)) if self.field.map else point_label(at)

    def check(self, ground: bool = True) -> None:
        """Refuses a position that no scenario file could hold. A large map is slow to go over."""
        faults = [*self.scenario.faults(frozenset(() if ground else ["terrain"]))]
        if table := getattr(self.field, "table", None):
            faults += table.faults()
        if faults:
            raise InputError(" ".join(dict.fromkeys(fault.cause for fault in faults[:3])))

    def verify(self) -> None:
        """As `check`, and every unit's own values too: for a journal that came from outside."""
        for sheet in self.sheets.values():
            if (unit := sheet.unit).changed() != unit:
                raise InputError(f"The journal gives {unit.name} a place or a facing that it cannot have.")
            if sheet.marked:
                unit.changed(hits=(*unit.hits, *sheet.marked))
        self.check()
