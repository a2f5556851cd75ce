"""Units gathered from another tool's records, with what was left out or guessed along the way."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any
from unicodedata import normalize

from rearguard import limits
from rearguard.errors import MOST_PROBLEMS, InputError, KeyPath, Problem, quoted
from rearguard.formats.source import Draft, Source
from rearguard.model import fold

Record = dict[str, Any]

TOO_MANY_UNITS = f"There are more than the limit of {limits.UNITS:,} units."
_MOST_NAMED = 40
_SWITCHES = {
    **dict.fromkeys(("true", "yes", "y", "on", "x", "*", "1", "wahr", "vrai", "verdadero"), True),
    **dict.fromkeys(("false", "no", "n", "off", "", "-", "0", "falsch", "faux", "falso"), False),
}


class FieldError(ValueError):
    """One record cannot be read. The rest of the file still can."""


def text(value: object) -> str:
    """A field of a record, without stray spaces. One that is absent is empty."""
    return "" if value is None else normalize("NFC", " ".join(str(value).split()))


def switch(value: object) -> bool:
    if (on := _SWITCHES.get(fold(text(value)))) is None:
        raise FieldError(f"{quoted(value)} is neither true nor false.")
    return on


def whole(value: object) -> int:
    digits = text(value) or "0"
    if not digits.isdecimal() or len(digits) > 9:
        raise FieldError(f"{quoted(value)} is not a whole number.")
    return int(digits)


def damage_of(ranges: Iterable[tuple[object, object]]) -> str:
    """`3/1/0*`, from the value and the mark for minimal damage at Short, Medium, Long and Extreme."""
    values = ["0*" if switch(mark) and text(value) in ("0", "") else text(value) for value, mark in ranges]
    return "/".join(values[:3] if values[3] in ("", "0", "-") else values)


def numbered(names: Sequence[str]) -> list[str]:
    """`Locust`, `Locust 2`: each name once. There is no # before the number, as YAML would drop the rest."""
    taken, counts, unique = set(names), dict[str, int](), []
    for name in names:
        count = counts.get(name, 0) + 1
        while count > 1 and f"{name} {count}" in taken:
            count += 1
        counts[name] = count
        unique.append(f"{name} {count}" if name and count > 1 else name)
    return unique


class Force:
    def __init__(self, source: Source) -> None:
        self.source = source
        self.units: list[Record] = []
        self.notes: list[str] = []
        self.problems: list[Problem] = []
        self.no_cards = 0
        self._places: list[Problem] = []
        self._remarks: dict[str, list[str]] = {}

    def add(self, unit: Record, place: Problem) -> None:
        """`place` has the record's file, line or path, and no cause."""
        if len(self.units) == limits.UNITS:
            raise self.source.error(TOO_MANY_UNITS)
        self.units.append({key: value for key, value in unit.items() if value not in ("", None, [])})
        self._places.append(place)

    def refuse(self, cause: object, place: Problem) -> None:
        self.problems.append(replace(place, cause=str(cause)))
        if len(self.problems) > MOST_PROBLEMS:
            raise InputError(self.problems)

    def remark(self, what: str, name: str) -> None:
        """For one note that names all the units of which `what` is true."""
        self._remarks.setdefault(what, []).append(name[: limits.NAME_LENGTH])

    def damage_taken(self, unit: Record, armor: int, structure: int) -> list[int | str]:
        """Hits for the points of armor and structure that are marked off."""
        if structure and armor < whole(unit.get("armor")):
            if structure >= whole(unit.get("structure")):
                return [whole(unit.get("armor")) + structure]
            self.remark("Structure is marked off while armor is left; counted armor first", unit["name"])
        return [armor + structure] if armor + structure else []

    def draft(self, data: Record) -> Draft:
        if not (self.units or self.problems):
            why = ": a record with structure 0 is no card" if self.no_cards else ""
            raise self.source.error(f"The file holds no units{why}.")
        if self.no_cards:
            self.notes.append(
                f"Records left out because they have structure 0, and so no card: {self.no_cards}."
            )
        repeats = 0
        for unit, name in zip(
            self.units, numbered([unit.get("name", "") for unit in self.units]), strict=True
        ):
            if name != unit.get("name", ""):
                unit["name"] = name
                repeats += 1
        if repeats:
            self.notes.append(f"Repeated names that were numbered: {repeats}.")
        for what, names in self._remarks.items():
            more = f" and {len(names) - _MOST_NAMED} more" if len(names) > _MOST_NAMED else ""
            self.notes.append(f"{what}: {', '.join(names[:_MOST_NAMED])}{more}.")
        return Draft(
            data | {"units": self.units}, self.notes, self.problems, lambda ps: map(self._locate, ps)
        )

    def _locate(self, problem: Problem) -> Problem:
        match problem.path:
            case ("units", int(index), *rest) if not (problem.file or problem.line):
                place, name = self._places[index], self.units[index].get("name", "")[:60]
                path: KeyPath = (*place.path, *([name] if name else []), *rest)
                return replace(place, cause=problem.cause, path=path)
        return problem
