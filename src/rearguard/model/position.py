"""What the units and the scenarios of all games have in common."""

from collections.abc import Iterable, Iterator
from functools import cache
from typing import TYPE_CHECKING, Any, Self

from pydantic import Field, TypeAdapter

from rearguard.errors import InputError, Problem, quoted, suggestion
from rearguard.model.base import Model, derived
from rearguard.model.fields import Name, fold, tidy_name


class Piece(Model):
    """A unit of any game. Each game gives it a `side`, a place `at` and a `facing` of its own kind."""

    name: Name
    id: Name | None = Field(default=None, description="It stays the same when the unit is renamed.")
    if TYPE_CHECKING:
        side: str | None
        at: tuple[float, float] | None
        facing: float | str | None


class Position(Model):
    """A scenario of any game. Each game gives it these keys, with values of its own kind."""

    if TYPE_CHECKING:
        rules: str
        title: str | None
        turn: int
        map: Any
        units: tuple[Any, ...]
        options: Any

    def written(self) -> dict[str, Any]:
        return {"rules": self.rules} | super().written()

    def with_options(self, /, **options: object) -> Self:
        """Returns the same position under other options, each written as in a file."""
        return self.changed(options=self.options.updated(options))

    def unit(self, name: str) -> Any:
        """Returns the unit called `name`. Letter case matters only where it tells two units apart."""
        name = tidy_name(name)
        if name in self._by_name:
            return self._by_name[name]
        alike = [unit for unit in self.units if unit.name.casefold() == name.casefold()]
        if len(alike) != 1:
            hint = suggestion(name, (unit.name for unit in self.units))
            raise InputError(f"There is no unit called {quoted(name)}.{hint}")
        return alike[0]

    @derived
    def _by_name(self) -> dict[str, Any]:
        return {unit.name: unit for unit in self.units}

    def doubts(self) -> Iterable[str]:
        """Gives what is possible, but more likely a slip."""
        return ()

    def faults(self, unread: frozenset[str] = frozenset()) -> Iterator[Problem]:
        """Yields what makes the position impossible.

        While a file has other errors this still runs, on the part that could be read. `unread` then holds
        the top-level keys that must not be touched, and the names of the units left out.
        """
        seen, ids = set(), set()
        for index, unit in enumerate(self.units):
            if unit.name in seen:
                yield Problem(f"There are two units called {quoted(unit.name)}.", ("units", index, "name"))
            if unit.id and unit.id in ids:
                cause = f"Two units have the id {quoted(unit.id)}. Take it off the one that is new."
                yield Problem(cause, ("units", index, "id"))
            seen.add(unit.name)
            ids.add(unit.id)

    @classmethod
    def _faults_despite(cls, fields: dict[str, Any], problems: list[Problem]) -> Iterator[Problem]:
        if any(problem.path == ("units",) for problem in problems):
            return
        units = list(fields.get("units", ()))
        bad = {problem.path[1] for problem in problems if problem.path[0] == "units"}
        kept = [index for index in range(len(units)) if index not in bad]
        unread = {str(problem.path[0]) for problem in problems} - {"units"}
        sound = {
            name: _reader(cls, name).validate_python(entry)
            for name, entry in (fields | {"units": [units[index] for index in kept]}).items()
            if name not in unread
        }
        unread |= {
            tidy_name(str(entry))
            for index, unit in enumerate(units)
            if index in bad and isinstance(unit, dict)
            for key, entry in unit.items()
            if fold(str(key)) == "name"
        }
        for fault in cls.model_construct(**sound).faults(frozenset(unread)):
            match fault.path:
                case ("units", int(index), *rest):
                    yield Problem(fault.cause, ("units", kept[index], *rest))
                case _:
                    yield fault


@cache
def _reader(model: type[Model], name: str) -> TypeAdapter[Any]:
    return TypeAdapter(model.model_fields[name].rebuild_annotation())
