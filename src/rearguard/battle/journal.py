"""A battle's journal as plain data. Entries are only ever added: an undo or a redo is one more."""

from collections.abc import Iterator, Mapping
from typing import Annotated, Any, Literal, NamedTuple

from pydantic import AfterValidator, Field

from rearguard.battle.events import read_event
from rearguard.errors import InputError, quoted
from rearguard.game.play import Event, Outcome, Play
from rearguard.games import read_scenario
from rearguard.model import Model, Position

VERSION = 2
KEY_LENGTH = 200


def _known(version: int) -> int:
    if version > VERSION:
        raise ValueError(f"A newer Rearguard wrote this (version {version}). Upgrade to read it.")
    return version


Version = Annotated[int, Field(ge=1), AfterValidator(_known)]


class Played(NamedTuple):
    event: Event
    outcome: Outcome
    key: str | None = None

    def written(self) -> dict[str, Any]:
        return _given({"event": self.event.written(), "outcome": self.outcome.written(), "key": self.key})


class Undone(NamedTuple):
    number: int
    key: str | None = None
    also: tuple[int, ...] = ()
    """The events that went with it, such as a hit's rolls."""

    @property
    def numbers(self) -> tuple[int, ...]:
        return self.number, *self.also

    def written(self) -> dict[str, Any]:
        return _given({"undo": self.number, "also": list(self.also), "key": self.key})


class Redone(NamedTuple):
    numbers: tuple[int, ...]
    """The events that stand again, each in its old place."""
    key: str | None = None

    def written(self) -> dict[str, Any]:
        return _given({"redo": list(self.numbers), "key": self.key})


Entry = Played | Undone | Redone


def _given(parts: dict[str, Any]) -> dict[str, Any]:
    return {name: part for name, part in parts.items() if part}


def _read_numbers(numbers: object) -> tuple[int, ...]:
    if not (isinstance(numbers, list) and all(type(number) is int for number in numbers)):
        raise InputError("An undo or a redo names its events by their numbers.")
    return tuple(numbers)


def read_key(key: object) -> str | None:
    if key is None or (isinstance(key, str) and len(key) <= KEY_LENGTH and key.isprintable()):
        return key or None
    raise InputError(f"A key is printable text of at most {KEY_LENGTH} characters.")


def read_entry(data: Mapping[str, Any], play: Play) -> Entry:
    key = read_key(data.get("key"))
    if type(number := data.get("undo")) is int:
        return Undone(number, key, _read_numbers(data.get("also", [])))
    if "redo" in data:
        return Redone(_read_numbers(data["redo"]), key)
    outcome = play.outcome.read(data["outcome"]) if "outcome" in data else play.no_outcome
    return Played(read_event(data.get("event"), play.kinds), outcome, key)


class SavedBattle(Model):
    """The JSON that a battle is exported as."""

    rearguard: Literal["battle"] = "battle"
    version: Version = VERSION
    id: str | None = Field(default=None, pattern="^[0-9a-z]{1,32}$")
    start: dict[str, Any]
    journal: tuple[dict[str, Any], ...] = ()

    def written(self) -> dict[str, Any]:
        return self.model_dump(mode="json", exclude_none=True)

    def scenario(self) -> Position:
        try:
            return read_scenario(self.start)
        except InputError as error:
            raise InputError(problem.under("start") for problem in error.problems) from None

    def entries(self, play: Play) -> Iterator[Entry]:
        standing, undos, keys = set[int](), list[Undone](), set[str | None]()
        for index, written in enumerate(self.journal):
            try:
                entry = read_entry(written, play)
                if entry.key and entry.key in keys:
                    raise InputError(f"The key {quoted(entry.key)} is used twice.")
                _follow(entry, index + 1, standing, undos)
            except InputError as error:
                raise InputError(problem.under("journal", index) for problem in error.problems) from None
            keys.add(entry.key)
            yield entry


def _follow(entry: Entry, revision: int, standing: set[int], undos: list[Undone]) -> None:
    """Follows the events that stand and the undos that can be redone, and refuses what fits neither."""
    if isinstance(entry, Played):
        standing.add(revision)
        undos.clear()
    elif isinstance(entry, Undone):
        for number in entry.numbers:
            if number not in standing:
                raise InputError(f"There is no event {number} to undo.")
            standing.remove(number)
        undos.append(entry)
    else:
        undone = set(undos.pop().numbers if undos else ())
        if others := set(entry.numbers) - undone:
            raise InputError(f"There is no event {min(others)} to redo.")
        if not undone or undone != set(entry.numbers):
            raise InputError("A redo puts back all that the last undo took.")
        standing |= undone
