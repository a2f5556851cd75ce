"""Gathers units from another tool's records, with what was left out or guessed along the way."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from unicodedata import normalize

from rearguard import limits
from rearguard.errors import MOST_PROBLEMS, InputError, KeyPath, Problem, quoted
from rearguard.formats.cards import CardFile, NoCard, Record
from rearguard.formats.document import Document
from rearguard.formats.source import Draft, Source
from rearguard.games import GAMES
from rearguard.model import fold
from rearguard.names import numbered

TOO_MANY_UNITS = f"There are more than the limit of {limits.UNITS:,} units."
_MOST_NAMED = 40
_SWITCHES = {
    **dict.fromkeys(("true", "yes", "y", "on", "x", "*", "1", "wahr", "vrai", "verdadero"), True),
    **dict.fromkeys(("false", "no", "n", "off", "", "-", "0", "falsch", "faux", "falso"), False),
}


class FieldError(ValueError):
    """One record cannot be read. The rest of the file still can."""


def text(value: object) -> str:
    """Returns a field of a record without stray spaces. One that is absent is empty."""
    return "" if value is None else normalize("NFC", " ".join(str(value).split()))


def label(value: object) -> str:
    """Returns a title, or the name of a lance or a pilot, cut to the length that a name may have."""
    return text(value)[: limits.NAME_LENGTH] if isinstance(value, str) else ""


def switch(value: object) -> bool:
    if (on := _SWITCHES.get(fold(text(value)))) is None:
        raise FieldError(f"{quoted(value)} is neither true nor false.")
    return on


def whole(value: object) -> int:
    digits = text(value) or "0"
    if not digits.isdecimal() or len(digits) > 9:
        raise FieldError(f"{quoted(value)} is not a whole number.")
    return int(digits)


def card_number(value: object) -> str:
    """Returns a number in the Master Unit List. Tools write 0, -1 or a word for a card that has none."""
    digits = text(value).lstrip("0")
    return digits if digits.isascii() and digits.isdecimal() and len(digits) <= 9 else ""


def full_name(name: object, variant: object) -> str:
    """Returns a card's name with its variant, which some tools give apart and others give twice."""
    name, variant = text(name), text(variant)
    return name if not name or f" {variant} " in f" {name} " else f"{name} {variant}".strip()


def skill_of(gunnery: object, piloting: object) -> int:
    """Returns the Skill of a BattleTech pilot, which is the mean of the two figures, rounded down."""
    return (whole(gunnery) + whole(piloting)) // 2


def damage_of(ranges: Iterable[tuple[object, object]]) -> str:
    """Writes `3/1/0*` from the value and the mark for minimal damage at Short, Medium, Long and Extreme."""
    values = ["0*" if switch(mark) and text(value) in ("0", "") else text(value) for value, mark in ranges]
    return "/".join(values[:3] if values[3] in ("", "0", "-") else values)


def given_only(unit: Record) -> Record:
    """Returns `unit` without its empty values."""
    return {key: value for key, value in unit.items() if value not in ("", None, [])}


class Force:
    """The units of one file so far, each with the place where it is written."""

    def __init__(self, source: Source) -> None:
        self.source = source
        self.units: list[Record] = []
        self.notes: list[str] = []
        self.problems: list[Problem] = []
        self.no_cards = 0
        self.card_names: list[str] = []
        """The names in this file that are known to be a card's, and not a player's own."""
        self._places: list[Problem] = []
        self._remarks: dict[str, list[str]] = {}

    @property
    def cards(self) -> CardFile:
        """Gives the card file. A list that only names its cards is refused without one."""
        if not self.source.cards.units:
            cause = "This list only names its cards, so it needs a card file, such as the Master Unit List."
            raise self.source.error(f"{cause} {self.source.files.how_to_give_cards}")
        return self.source.cards

    @contextmanager
    def record(self, place: Problem) -> Iterator[None]:
        """Keeps what is wrong with the record at `place`, so that the rest of the file is still read."""
        try:
            yield
        except (FieldError, NoCard) as error:
            self.refuse(error, place)

    def add(self, unit: Record, place: Problem) -> None:
        """Adds a unit. `place` has the record's file, line or path, and no cause."""
        if len(self.units) == limits.UNITS:
            raise self.source.error(TOO_MANY_UNITS)
        self.units.append(given_only(unit))
        self._places.append(place)

    def refuse(self, cause: object, place: Problem) -> None:
        self.problems.append(replace(place, cause=str(cause)))
        if len(self.problems) > MOST_PROBLEMS:
            raise InputError(self.problems)

    def remark(self, what: str, name: str) -> None:
        """Adds `name` to the one note that lists everything of which `what` is true."""
        self._remarks.setdefault(what, []).append(name[: limits.NAME_LENGTH])

    def draft(self, data: Record, document: Document | None = None) -> Draft:
        """Returns the scenario `data` with these units in it. A `document` gives their records' lines."""
        if not (self.units or self.problems):
            why = ": a record with structure 0 is no card" if self.no_cards else ""
            raise self.source.error(f"The file holds no units{why}.")
        if self.no_cards:
            self.notes.append(
                f"Records left out because they have structure 0, and so no card: {self.no_cards}."
            )
        self._number_repeats(has_cards=GAMES[data["rules"]].game.has_cards)
        for what, names in self._remarks.items():
            more = f" and {len(names) - _MOST_NAMED} more" if len(names) > _MOST_NAMED else ""
            self.notes.append(f"{what}: {', '.join(names[:_MOST_NAMED])}{more}.")

        def locate(problems: Iterable[Problem]) -> list[Problem]:
            placed = [self._locate(problem) for problem in problems]
            return document.locate(placed) if document else placed

        return Draft(given_only(data) | {"units": self.units}, self.notes, self.problems, locate)

    def _number_repeats(self, has_cards: bool) -> None:
        names = [unit.get("name", "") for unit in self.units]
        if len(set(names)) == len(names):
            return
        cards = [*self.card_names, *self.source.cards.names] if has_cards else None
        repeats = 0
        for unit, old, new in zip(self.units, names, numbered(names, cards=cards), strict=True):
            if new != old:
                unit["name"] = new
                repeats += 1
        if repeats:
            self.notes.append(f"Repeated names that were numbered: {repeats}.")

    def _locate(self, problem: Problem) -> Problem:
        """Gives a problem that the scenario's check found the place of its unit's record."""
        match problem.path:
            case ("units", int(index), *rest) if not (
                problem.file or problem.line or problem in self.problems
            ):
                place, name = self._places[index], self.units[index].get("name", "")[:60]
                path: KeyPath = (*place.path, *([name] if name else []), *rest)
                return replace(place, cause=problem.cause, path=path)
        return problem
