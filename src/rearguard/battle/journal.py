"""A battle's journal as plain data. Entries are only ever added: an undo is one more."""

from collections.abc import Iterator, Mapping
from typing import Annotated, Any, Literal, NamedTuple

from pydantic import AfterValidator, Field

from rearguard.battle.events import read_event
from rearguard.errors import InputError, quoted
from rearguard.game.play import Event, Outcome, Play
from rearguard.games import read_scenario
from rearguard.model import Model, Position

VERSION = 1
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
        parts = {"event": self.event.written(), "outcome": self.outcome.written(), "key": self.key}
        return {name: part for name, part in parts.items() if part}


class Undone(NamedTuple):
    number: int
    key: str | None = None

    def written(self) -> dict[str, Any]:
        return {"undo": self.number} | ({"key": self.key} if self.key else {})


def read_key(key: object) -> str | None:
    if key is None or (isinstance(key, str) and len(key) <= KEY_LENGTH and key.isprintable()):
        return key or None
    raise InputError(f"A key is printable text of at most {KEY_LENGTH} characters.")


def read_entry(data: Mapping[str, Any], play: Play) -> Played | Undone:
    key = read_key(data.get("key"))
    if type(number := data.get("undo")) is int:
        return Undone(number, key)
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

    def entries(self, play: Play) -> Iterator[Played | Undone]:
        standing, keys = set[int](), set[str | None]()
        for index, written in enumerate(self.journal):
            try:
                entry = read_entry(written, play)
                if entry.key and entry.key in keys:
                    raise InputError(f"The key {quoted(entry.key)} is used twice.")
                if isinstance(entry, Undone) and entry.number not in standing:
                    raise InputError(f"There is no event {entry.number} to undo.")
            except InputError as error:
                raise InputError(problem.under("journal", index) for problem in error.problems) from None
            standing ^= {entry.number if isinstance(entry, Undone) else index + 1}
            keys.add(entry.key)
            yield entry
