"""The base of every frozen value that reads what a player writes and reports all its problems at once."""

import re
from collections.abc import Callable, Iterable, Mapping
from functools import cache
from itertools import chain, islice
from typing import TYPE_CHECKING, Any, ClassVar, Generic, Self, TypeVar

from pydantic import BaseModel, ConfigDict, ModelWrapValidatorHandler, ValidationError, model_validator

from rearguard.errors import MOST_PROBLEMS, InputError, Problem, suggestion
from rearguard.model.fields import fold
from rearguard.model.problems import problems_in

_THOUSANDS = re.compile(r"\s*-?[1-9]\d{0,2}(,\d{3})+(\.\d+)?\s*")

_set = object.__setattr__

Answer = TypeVar("Answer")


class derived(Generic[Answer]):
    """A property that is worked out once. Unlike a `cached_property`, a copy does not inherit it."""

    def __init__(self, work_out: Callable[[Any], Answer]) -> None:
        self._work_out, self.__doc__ = work_out, work_out.__doc__

    def __get__(self, value: Any, _owner: type) -> Answer:
        if value is None:
            return self  # type: ignore[return-value]
        try:
            known: dict[object, Answer] = value._derived
        except AttributeError:
            _set(value, "_derived", known := {})
        if self not in known:
            known[self] = self._work_out(value)
        return known[self]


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
        __slots__ = ("_derived",)
        model_config = ConfigDict(defer_build=True, ignored_types=(derived,))


class Model(_Base):
    """A frozen value whose keys ignore case and separators. An empty value is one not given."""

    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True, allow_inf_nan=False)
    aliases: ClassVar[Mapping[str, str]] = {}

    @classmethod
    def read(cls, data: object) -> Self:
        """Returns the value that plain `data` describes, or raises InputError."""
        try:
            return cls.model_validate(data)
        except ValidationError as error:
            raise InputError(problems_in(error)) from None

    def written(self) -> dict[str, Any]:
        """Returns plain data that `read` turns back into this value."""
        return self.model_dump(mode="json", exclude_defaults=True)

    def changed(self, /, **fields: object) -> Self:
        """Returns a copy with other values for `fields`, checked like a new one."""
        return self.read({name: getattr(self, name) for name in type(self).model_fields} | fields)

    def updated(self, data: object) -> Self:
        """Returns a copy with the keys of plain `data`, each written as in a file. The others stay."""
        given = self.read(data)
        return self.changed(**{name: getattr(given, name) for name in given.model_fields_set})

    def faults(self) -> Iterable[Problem]:
        """Gives what is wrong between fields that are each valid alone."""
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
            if (field := keys.get(key) or keys.get(fold(str(key)))) is None:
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
    for name in _number_fields(model).intersection(fields):
        if isinstance(figure := fields[name], str) and "," in figure and _THOUSANDS.fullmatch(figure):
            fields = fields | {name: figure.replace(",", "")}
    return fields


@cache
def _number_fields(model: type[BaseModel]) -> set[str]:
    numbers = (int, float, int | None, float | None)
    return {name for name, field in model.model_fields.items() if field.annotation in numbers}


@cache
def _keys(model: type[Model]) -> dict[str, str]:
    names = {spelling: name for name in model.model_fields for spelling in (name, fold(name))}
    return names | dict(model.aliases)


Value = TypeVar("Value", bound=Model)


def trusted(value: Value, **changes: object) -> Value:
    """Returns a copy with `changes` unchecked. It is quick, for values that were checked before."""
    # This is what `model_copy` does, in a third of the time. Replaying a battle is mostly such copies.
    copy = object.__new__(type(value))
    _set(copy, "__dict__", value.__dict__ | changes)
    _set(copy, "__pydantic_fields_set__", value.__pydantic_fields_set__.union(changes))
    _set(copy, "__pydantic_extra__", None)
    _set(copy, "__pydantic_private__", None)
    _set(copy, "_derived", {})
    return copy
