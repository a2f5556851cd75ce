"""Running battles on disk. Each event and each undo is one row, added in one transaction."""

import os
import secrets
import sqlite3
import threading
from collections.abc import Callable, Collection
from dataclasses import dataclass, field, replace
from functools import cache, lru_cache, partial
from typing import NamedTuple

from rearguard.battle import AnyBattle, Battle
from rearguard.battle.journal import Entry, read_entry, read_key
from rearguard.errors import Stale, printable, quoted
from rearguard.game.dice import Dice
from rearguard.game.play import Event
from rearguard.games import read_scenario
from rearguard.model import Position
from rearguard.store.database import Database, NotFound, Receipt, decoded, encoded, now, scoped

_BATTLES_KEPT_OPEN = 32


class Listing(NamedTuple):
    id: str
    title: str | None
    rules: str
    turn: int
    units: int
    revision: int
    updated: str
    """ISO 8601, in UTC."""


@dataclass
class _Open:
    battle: AnyBattle | None = None
    changing: threading.Lock = field(default_factory=threading.Lock)


def fair_die() -> int:
    return 1 + secrets.randbelow(6)


class Store:
    """Any number of battles in one file, which is made when the first is begun."""

    def __init__(self, path: str | os.PathLike[str], dice: Dice = fair_die) -> None:
        self._database, self._dice = Database(path), dice
        self._open: Callable[[str | None], _Open] = lru_cache(_BATTLES_KEPT_OPEN)(lambda id: _Open())

    def begin(self, scenario: Position, key: str | None = None) -> AnyBattle:
        """Begins a battle. A `key` that has begun one before gives that battle, and begins no other."""
        return self.adopt(Battle.begin(scenario), key)

    def adopt(self, battle: AnyBattle, key: str | None = None) -> AnyBattle:
        """Adds a battle with its whole journal. It keeps its id unless that is taken."""

        def insert(connection: sqlite3.Connection) -> Receipt:
            added = insert_battle(connection, battle)
            self._open(added.id).battle = added
            return {"id": added.id}

        return self.battle(self._database.once(scoped("begin", key), insert)["id"])

    def battles(self) -> list[Listing]:
        """Lists the battles, the most recently changed first."""
        with self._database.reading() as connection:
            return [
                Listing(*row) for row in connection.execute("SELECT * FROM battles ORDER BY updated DESC")
            ]

    def revision(self, id: str) -> int:
        with self._database.reading() as connection:
            return self._revision(connection, id)

    def battle(self, id: str) -> AnyBattle:
        """Returns the battle as it stands. Only what has happened since the last call is read."""
        return self._caught_up(id, None)[0]

    def play(self, id: str, event: Event, key: str | None = None) -> AnyBattle:
        """Plays and keeps an event. A request that is sent twice with one `key` counts once."""
        return self.change(id, key, lambda battle: battle.play(event, self._dice, read_key(key)))

    def undo(self, id: str, revision: int, number: int | None = None, key: str | None = None) -> AnyBattle:
        """Takes back event `number`, or the last. `revision` is the one that the asker has seen."""

        def undone(battle: AnyBattle) -> AnyBattle:
            require_seen(battle, revision)
            return battle.undo(number, read_key(key))

        return self.change(id, key, undone)

    def redo(self, id: str, revision: int, key: str | None = None) -> AnyBattle:
        """Puts back what the last undo took. `revision` is the one that the asker has seen."""

        def redone(battle: AnyBattle) -> AnyBattle:
            require_seen(battle, revision)
            return battle.redo(read_key(key))

        return self.change(id, key, redone)

    def delete(self, id: str, key: str | None = None) -> None:
        def delete(connection: sqlite3.Connection) -> Receipt:
            self._revision(connection, id)
            connection.execute("DELETE FROM battles WHERE id = ?", [id])
            return {}

        if not self._database.exists:
            self.revision(id)  # It refuses the id, and makes no file.
        self._database.once(scoped(f"delete {printable(id)}", key), delete)
        self._open(id).battle = None

    def once(self, purpose: str, key: str | None, write: Callable[[], Receipt]) -> Receipt:
        """Runs a write to some other file, unless it has run under `key` before. Returns what it gave."""
        return self._database.once(scoped(purpose, key), lambda _: write())

    def receipt(self, purpose: str, key: str) -> Receipt | None:
        """Returns what `once` gave under this key, if it has run."""
        return self._database.receipt(scoped(purpose, key))

    def change(self, id: str, key: str | None, change: Callable[[AnyBattle], AnyBattle]) -> AnyBattle:
        """Keeps the one entry that `change` adds to the journal, unless that has an entry with `key`."""
        # The rules run outside the transaction, so that a slow check of a move holds up no other battle.
        opened, key = self._open(id), read_key(key)
        with opened.changing:
            while True:
                before, seen = self._caught_up(id, key)
                if seen:
                    return before
                after = change(before)
                with self._database.writing() as connection:
                    if self._revision(connection, id) != before.revision:
                        continue
                    assert after.latest
                    _append(connection, id, after.revision, after.latest)
                    connection.execute(
                        "UPDATE battles SET (title, rules, turn, units, revision, updated)"
                        " = (?, ?, ?, ?, ?, ?) WHERE id = ?",
                        [*_listing(id, after)[1:], id],
                    )
                opened.battle = after
                return after

    def _caught_up(self, id: str, key: str | None) -> tuple[AnyBattle, bool]:
        """Returns the battle, and whether its journal has this key."""
        opened = self._open(id)
        battle = opened.battle
        with self._database.reading() as connection:
            revision = self._revision(connection, id)
            if not battle or battle.revision != revision:
                battle = read_battle(
                    connection, id, battle if battle and battle.revision < revision else None
                )
            seen = connection.execute(
                "SELECT 1 FROM journal WHERE battle = ? AND key = ?", [id, key]
            ).fetchone()
        opened.battle = battle
        return battle, bool(seen)

    def _revision(self, connection: sqlite3.Connection, id: str) -> int:
        row = connection.execute("SELECT revision FROM battles WHERE id = ?", [printable(id)]).fetchone()
        if not row:
            raise NotFound(f"There is no battle {quoted(id)}. It may have been deleted.")
        return int(row[0])


def require_seen(battle: AnyBattle, revision: int, own: Collection[str] = ()) -> None:
    """Refuses an asker who has missed something since `revision`. They know of their `own` keys."""
    missed = battle.revision - revision
    if not 0 <= missed <= len(own) or any(entry.key not in own for entry in battle.journal(missed)):
        raise Stale("The battle has changed since you last saw it. Look at the log, and try again.")


def insert_battle(connection: sqlite3.Connection, battle: AnyBattle) -> AnyBattle:
    taken = connection.execute("SELECT 1 FROM battles WHERE id = ?", [battle.id]).fetchone()
    id = battle.id if battle.id and not taken else secrets.token_hex(6)
    connection.execute("INSERT INTO battles VALUES (?, ?, ?, ?, ?, ?, ?)", _listing(id, battle))
    connection.execute("INSERT INTO starts VALUES (?, ?)", [id, encoded(battle.start.written())])
    for revision, entry in enumerate(battle.journal(), 1):
        _append(connection, id, revision, entry)
    return replace(battle, id=id)


def read_battle(connection: sqlite3.Connection, id: str, known: AnyBattle | None = None) -> AnyBattle:
    """Reads a battle from its start, or on from an earlier revision that is `known`."""
    if not known:
        (start,) = connection.execute("SELECT scenario FROM starts WHERE battle = ?", [id]).fetchone()
        known = Battle.begin(decoded(start, read_scenario), id)
    rows = connection.execute(
        "SELECT entry, key FROM journal WHERE battle = ? AND revision > ? ORDER BY revision",
        [id, known.revision],
    )
    # Many entries are alike but for their keys, and can share one event.
    read_played = partial(read_entry, play=known.game.play)
    read = cache(lambda entry: decoded(entry, read_played))
    return known.replay([read(entry)._replace(key=key) for entry, key in rows])


def _listing(id: str, battle: AnyBattle) -> Listing:
    field = battle.state.field
    return Listing(id, field.title, field.rules, battle.turn, len(battle.sheets), battle.revision, now())


def _append(connection: sqlite3.Connection, id: str, revision: int, entry: Entry) -> None:
    written = encoded(entry._replace(key=None).written())
    connection.execute("INSERT INTO journal VALUES (?, ?, ?, ?)", [id, revision, entry.key, written])
