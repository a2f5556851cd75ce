"""A running battle at one moment. It is derived from the events, and never stored."""

import dataclasses
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Generic, Self, TypeVar

from rearguard.errors import InputError
from rearguard.model import Piece, Position, trusted

Unit = TypeVar("Unit", bound=Piece, covariant=True)
Field = TypeVar("Field", bound=Position, covariant=True)


@dataclass(frozen=True)
class Sheet(Generic[Unit]):
    """One unit in play. Each game adds what else it keeps about a unit during a turn."""

    unit: Unit
    moved: str | None = None
    """The pace at which it has moved this turn."""

    @classmethod
    def of(cls, unit: Any) -> Self:
        return cls(unit)

    @property
    def gone(self) -> str | None:
        """Says how it has left the fight, such as 'withdrawn'."""
        return None

    @property
    def in_position(self) -> bool:
        """Says whether the scenario still lists it."""
        return True

    def changed(self, **changes: object) -> Self:
        """Does what `dataclasses.replace` does, several times as fast. Nearly every event calls it."""
        copy = object.__new__(type(self))
        vars(copy).update(vars(self), **changes)
        return copy

    def with_unit(self, **changes: object) -> Self:
        return self.changed(unit=trusted(self.unit, **changes))

    def verify(self) -> None:
        """Refuses values that a journal from outside has given it and that no unit can have."""
        if self.unit.changed() != self.unit:
            raise InputError(f"The journal gives {self.unit.name} a place or a facing that it cannot have.")


GameSheet = TypeVar("GameSheet", bound=Sheet[Piece])


@dataclass(frozen=True)
class State(Generic[Field, GameSheet]):
    field: Field
    """The scenario without its units, so that an event need not rebuild their list."""
    sheets: Mapping[str, GameSheet]
    number: int = dataclasses.field(default=0, compare=False)
    """The number of the event that is being applied, or that was applied last."""

    @property
    def turn(self) -> int:
        return self.field.turn

    @cached_property
    def scenario(self) -> Field:
        units = tuple(sheet.unit for sheet in self.sheets.values() if sheet.in_position)
        return trusted(self.field, units=units)

    def sheet(self, name: str) -> GameSheet:
        """Finds any unit by its exact name, and one that the scenario lists whatever the letter case."""
        return self.sheets.get(name) or self.sheets[self.scenario.unit(name).name]

    def in_play(self, name: str) -> GameSheet:
        sheet = self.sheet(name)
        if not sheet.in_position:
            raise InputError(f"{sheet.unit.name} has been {sheet.gone}.")
        return sheet

    def with_sheet(self, sheet: GameSheet) -> Self:
        return self.with_sheets({**self.sheets, sheet.unit.name: sheet})

    def with_sheets(self, sheets: Mapping[str, GameSheet]) -> Self:
        return type(self)(self.field, sheets, self.number)

    def with_field(self, **changes: object) -> Self:
        return type(self)(trusted(self.field, **changes), self.sheets, self.number)

    def check(self, ground: bool = True) -> None:
        """Refuses a position that no scenario file could hold. The ground of a large map is slow to check."""
        faults = [*self.scenario.faults(frozenset(() if ground else ["terrain"]))]
        if faults:
            raise InputError(" ".join(dict.fromkeys(fault.cause for fault in faults[:3])))

    def verify(self) -> None:
        """Checks the position and each unit's own values too, for a journal that came from outside."""
        for sheet in self.sheets.values():
            sheet.verify()
        self.check()


AnyState = State[Any, Any]
"""The state of a battle of whichever game."""
