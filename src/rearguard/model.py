"""The boundary: frozen values that read what a player writes and report all its problems at once."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache, lru_cache
from itertools import chain, islice
from typing import TYPE_CHECKING, Annotated, Any, ClassVar, Literal, Self, TypeVar, get_args

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    ModelWrapValidatorHandler,
    TypeAdapter,
    ValidationError,
    WrapValidator,
    model_validator,
)

from rearguard import limits
from rearguard.errors import MOST_PROBLEMS, InputError, Problem, printable, quoted, suggestion

MOST_KEYS = 250
"""The limit on a table whose keys the player chooses: sides, kinds of terrain, levels."""

_TOO_MANY = "There are more than the limit of {max_length:,} entries."
_LISTS = (list, tuple, set, frozenset)
_SEPARATORS = re.compile(r"[\s_-]+")
_THOUSANDS = re.compile(r"\s*-?[1-9]\d{0,2}(,\d{3})+(\.\d+)?\s*")
_EXPECTED = {
    "int": "a whole number",
    "float": "a number",
    "finite": "a number",
    "bool": "on or off",
    "string": "text",
    "tuple": "a list",
    "list": "a list",
    "dict": "a set of keys and values",
    "model": "a set of keys and values",
}
_BOUNDS = {
    "greater_than": "more than {gt}",
    "greater_than_equal": "at least {ge}",
    "less_than": "less than {lt}",
    "less_than_equal": "at most {le}",
    "multiple_of": "a multiple of {multiple_of}",
    "literal_error": "{expected}",
}


@lru_cache(maxsize=4096)
def fold(word: str) -> str:
    """A key or keyword in its one spelling: `Heavy_Woods` is `heavy-woods`, `Armour` is `armor`."""
    return _SEPARATORS.sub("-", word.strip().casefold()).replace("armour", "armor")


def choose(what: str, choices: Iterable[str], aliases: Mapping[str, str] = {}) -> Callable[[object], str]:
    """A reader of one of `choices`, however it is spelled."""
    choices = tuple(choices)
    known = {fold(word): word for word in choices} | dict(aliases)

    def read(value: object) -> str:
        if isinstance(value, str) and (word := known.get(fold(value))):
            return word
        raise ValueError(f"{quoted(value)} is not {what}.{suggestion(value, choices)}")

    return read


def keyword(what: str, literal: object, aliases: Mapping[str, str] = {}) -> BeforeValidator:
    """Annotates a `Literal` so that it ignores letter case and suggests the nearest word."""
    return BeforeValidator(choose(what, get_args(literal), aliases))


def _tidy(name: str) -> str:
    return printable(unicodedata.normalize("NFC", " ".join(name.split())))


def read_name(value: object) -> str:
    if isinstance(value, bool) or not isinstance(value, str | int | float):
        raise ValueError(f"A name must be text, not {quoted(value)}.")
    name = _tidy(str(value))
    if not 0 < len(name) <= limits.NAME_LENGTH:
        raise ValueError(f"A name has from 1 to {limits.NAME_LENGTH} characters.")
    return name


Name = Annotated[str, BeforeValidator(read_name)]
Text = Annotated[str, AfterValidator(printable)]
"""A stored sentence, which can come back from a file that anyone wrote."""
Level = Annotated[int, Field(ge=-limits.LEVEL, le=limits.LEVEL)]
_Handler = Callable[[Any], Any]


def _in_batches(entries: Sequence[Any], size: int, handler: _Handler) -> tuple[Any, ...]:
    """pydantic would go through a million bad entries, and keep an exception for each."""
    if len(entries) <= size:
        return tuple(handler(entries))
    sound: list[Any] = []
    problems: dict[Problem, None] = {}
    for start in range(0, len(entries), size):
        try:
            sound += handler(entries[start : start + size])
        except ValidationError as error:
            problems |= dict.fromkeys(_moved(problem, start) for problem in problems_in(error))
            if len(problems) > MOST_PROBLEMS:
                break
    if problems:
        raise InputError(problems)
    return tuple(sound)


def _moved(problem: Problem, by: int) -> Problem:
    match problem.path:
        case (int(index), *rest):
            return replace(problem, path=(index + by, *rest))
    return problem


def _one_or_many(value: Any, handler: _Handler) -> tuple[Any, ...]:
    return _in_batches(list(value) if isinstance(value, _LISTS) else [value], 1000, handler)


ONE_OR_MANY = WrapValidator(_one_or_many)
"""Annotates a `tuple` whose one entry needs no brackets. A `max_length` must be under 1,000 to hold."""


def up_to(most: int) -> WrapValidator:
    """Annotates a `tuple` that can be long, in place of `max_length`."""

    def read(value: object, handler: _Handler) -> Any:
        if not isinstance(value, list | tuple):
            return handler(value)
        if len(value) > most:
            raise ValueError(_TOO_MANY.format(max_length=most))
        return _in_batches(value, 16, handler)

    return WrapValidator(read)


def keyed_by(read: Callable[[Any], object]) -> BeforeValidator:
    """Annotates a `dict` whose keys `read` respells, so that one never silently replaces another."""

    def respell(value: object) -> object:
        if not isinstance(value, Mapping):
            return value
        if len(value) > MOST_KEYS:
            raise ValueError(_TOO_MANY.format(max_length=MOST_KEYS))
        entries: dict[object, object] = {}
        for key, entry in value.items():
            if (known := read(key)) in entries:
                raise InputError([Problem(f"{quoted(key)} is given twice.", (str(key),))])
            entries[known] = entry
        return entries

    return BeforeValidator(respell)


def problems_in(error: ValidationError) -> list[Problem]:
    return problems_among(error.errors(include_url=False))


def problems_among(findings: Sequence[Mapping[str, Any]]) -> list[Problem]:
    """Puts pydantic's findings in a player's words."""
    problems: list[Problem] = []
    for found in findings[: MOST_PROBLEMS + 1]:
        kind, context = found["type"], found.get("ctx", {})
        path = tuple(key for key in found["loc"] if key != "[key]")
        if isinstance(inner := context.get("error"), InputError):
            problems += [problem.under(*path) for problem in inner.problems]
            continue
        if inner:
            cause = str(inner)
        elif kind == "missing":
            cause = "This is missing."
        elif kind in _BOUNDS:
            cause = f"It must be {_BOUNDS[kind].format(**context)}, not {quoted(found['input'])}."
        elif kind == "extra_forbidden":
            cause = "Unknown key."
        elif kind == "too_short":
            cause = f"It needs at least {context['min_length']}."
        elif kind == "json_invalid":
            cause = "This is not JSON."
        elif kind == "too_long":
            cause = _TOO_MANY.format(**context)
        elif kind.endswith(("_type", "_parsing", "_float", "_number")) and (
            expected := _EXPECTED.get(kind.partition("_")[0])
        ):
            cause = f"It must be {expected}, not {quoted(found['input'])}."
        else:
            cause = f"{quoted(found.get('input'))} cannot be used here."
        problems.append(Problem(cause, path))
    return problems


class _Checked(type(BaseModel)):  # type: ignore[misc]
    # Overriding __init__ instead would make pydantic call it for every nested value.
    def __call__(cls, /, **fields: object) -> Any:
        try:
            return super().__call__(**fields)
        except ValidationError as error:
            raise InputError(problems_in(error)) from None


if TYPE_CHECKING:
    _Base = BaseModel
else:

    class _Base(BaseModel, metaclass=_Checked):
        model_config = ConfigDict(defer_build=True)


class Model(_Base):
    """A frozen value whose keys ignore case and separators. An empty value is one not given."""

    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True, allow_inf_nan=False)
    aliases: ClassVar[Mapping[str, str]] = {}

    @classmethod
    def read(cls, data: object) -> Self:
        """The value that plain `data` describes, or an InputError."""
        try:
            return cls.model_validate(data)
        except ValidationError as error:
            raise InputError(problems_in(error)) from None

    def written(self) -> dict[str, Any]:
        """Plain data that `read` turns back into this value."""
        return self.model_dump(mode="json", exclude_defaults=True)

    def changed(self, /, **fields: object) -> Self:
        """A copy with other values for `fields`, checked like a new one."""
        return self.read({name: getattr(self, name) for name in type(self).model_fields} | fields)

    def faults(self) -> Iterable[Problem]:
        """What is wrong between fields that are each valid alone."""
        return ()

    @classmethod
    def _faults_despite(cls, fields: dict[str, Any], problems: list[Problem]) -> Iterable[Problem]:
        return ()

    @model_validator(mode="wrap")
    @classmethod
    def _check(cls, data: Any, handler: ModelWrapValidatorHandler[Self]) -> Self:
        if not isinstance(data, dict):
            return handler(data)
        keys, fields, problems = _keys(cls), dict[str, Any](), list[Problem]()
        for key, entry in data.items():
            if (field := keys.get(fold(str(key)))) is None:
                if len(problems) <= MOST_PROBLEMS:
                    problems.append(Problem(f"Unknown key.{suggestion(key, cls.model_fields)}", (str(key),)))
            elif field in fields:
                problems.append(Problem("This key is given twice.", (str(key),)))
            elif entry is not None and not (isinstance(entry, str) and not entry):
                fields[field] = entry
        try:
            value = handler(with_plain_figures(cls, fields))
        except ValidationError as error:
            broken = problems_in(error)
            raise InputError(chain(problems, broken, cls._faults_despite(fields, broken))) from None
        problems += islice(value.faults(), MOST_PROBLEMS + 1)
        if problems:
            raise InputError(problems)
        return value


def with_plain_figures(model: type[BaseModel], fields: dict[str, Any]) -> dict[str, Any]:
    """Reads a number that is written as the app prints it, such as 1,000. Any other comma stays."""
    grouped = {
        name: fields[name].replace(",", "")
        for name in _number_fields(model).intersection(fields)
        if isinstance(fields[name], str) and _THOUSANDS.fullmatch(fields[name])
    }
    return fields | grouped if grouped else fields


@cache
def _number_fields(model: type[BaseModel]) -> set[str]:
    numbers = (int, float, int | None, float | None)
    return {name for name, field in model.model_fields.items() if field.annotation in numbers}


@cache
def _keys(model: type[Model]) -> dict[str, str]:
    return {fold(name): name for name in model.model_fields} | dict(model.aliases)


Value = TypeVar("Value", bound=Model)


def trusted(value: Value, **changes: object) -> Value:
    """Returns a copy with `changes` unchecked. It is quick, for values that were checked before."""
    return value.model_copy(update=changes)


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
        """The same position under other options, each written as in a file."""
        given = self.options.read(options)
        chosen = {name: getattr(given, name) for name in given.model_fields_set}
        return self.changed(options=self.options.changed(**chosen))

    def unit(self, name: str) -> Any:
        """The unit called `name`. Letter case matters only where it tells two units apart."""
        name = _tidy(name)
        alike = [unit for unit in self.units if unit.name == name] or [
            unit for unit in self.units if unit.name.casefold() == name.casefold()
        ]
        if len(alike) != 1:
            hint = suggestion(name, (unit.name for unit in self.units))
            raise InputError(f"There is no unit called {quoted(name)}.{hint}")
        return alike[0]

    def doubts(self) -> Iterable[str]:
        """What is possible, but more likely a slip."""
        return ()

    def faults(self, unread: frozenset[str] = frozenset()) -> Iterator[Problem]:
        """What makes the position impossible.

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
            _tidy(str(entry))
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


EdgeName = Literal["north", "east", "south", "west"]
read_edge = choose("an edge", get_args(EdgeName), {edge[0]: edge for edge in get_args(EdgeName)})
Edge = Annotated[EdgeName, BeforeValidator(read_edge)]


def _read_home(value: object) -> object:
    given = value if isinstance(value, list | tuple) else [value]
    return get_args(EdgeName) if any(fold(str(edge)) == "nearest" for edge in given) else value


Home = Annotated[
    tuple[Edge, ...],
    ONE_OR_MANY,
    BeforeValidator(_read_home, json_schema_input_type=Edge | Literal["nearest"] | list[Edge]),
]
"""One edge, several, or `nearest`, which is all four."""
