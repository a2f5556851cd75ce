"""Runs the transactions of one SQLite file, and tells its failures in a player's words."""

import json
import os
import sqlite3
import threading
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, TypeVar

from rearguard.battle.journal import read_key
from rearguard.errors import InputError, Problem
from rearguard.store.schema import APPLICATION_ID, SCHEMA_VERSION, migrate
from rearguard.store.version_1 import MISSHAPEN, name_file

Value = TypeVar("Value")
Receipt = dict[str, Any]

MAGIC = b"SQLite format 3\0"

_PATIENCE_SECONDS = 30
_FOREIGN = "This is not a Rearguard database."
_CAUSES = {
    sqlite3.SQLITE_FULL: "The disk is full.",
    sqlite3.SQLITE_IOERR: "The disk could not be read or written. It may be full.",
    sqlite3.SQLITE_BUSY: "Another program has kept it locked.",
    sqlite3.SQLITE_READONLY: "It cannot be written to.",
    sqlite3.SQLITE_CANTOPEN: "It cannot be opened. Check that its folder exists and can be written to.",
    sqlite3.SQLITE_NOTADB: _FOREIGN,
    sqlite3.SQLITE_CORRUPT: "The file is damaged. Restore it from a copy or an export.",
}


class StoreError(InputError):
    """The file cannot be used: it is foreign, too new, damaged or locked, or the disk is full."""


class NotFound(InputError):
    """There is no such file, battle or campaign."""


class _Damaged(Exception):
    """It becomes a StoreError that names the file."""


def encoded(data: object) -> str:
    return json.dumps(data, separators=(",", ":"))


def decoded(text: str, read: Callable[[dict[str, Any]], Value]) -> Value:
    """Reads a row's JSON. It was checked when it was written, so any fault in it is damage."""
    try:
        if isinstance(data := json.loads(text), dict):
            return read(data)
    except ValueError:
        pass
    raise _Damaged


def scoped(purpose: str, key: str | None) -> str | None:
    """Returns a caller's key as a receipt is filed under it. One key may serve for different writes."""
    return f"{purpose}: {key}" if read_key(key) else None


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="microseconds")


def _receipt(connection: sqlite3.Connection, key: str | None) -> Receipt | None:
    row = connection.execute("SELECT answer FROM receipts WHERE key = ?", [key]).fetchone()
    return decoded(row[0], dict) if row else None


class Database:
    """Each transaction has its own connection, so any thread or process may use the file at any time."""

    def __init__(self, path: str | os.PathLike[str]) -> None:
        self.path = Path(path)
        # SQLite waits for a lock by sleeping and trying again. Threads of one process queue here instead.
        self._writer = threading.Lock()

    @property
    def exists(self) -> bool:
        return os.path.lexists(self.path)

    def problem(self, cause: str) -> list[Problem]:
        return [Problem(cause, file=str(self.path))]

    @contextmanager
    def reading(self) -> Iterator[sqlite3.Connection]:
        """Gives one consistent view, and changes nothing: an older or absent file is migrated in memory."""
        with self._translated(""), closing(sqlite3.connect(":memory:")) as copy:
            version = 0
            if self.exists:
                with self._connected() as connection:
                    connection.execute("BEGIN")
                    version = self._version(connection)
                    if version == SCHEMA_VERSION:
                        yield connection
                        return
                    if version:
                        connection.backup(copy)
            self._migrate(copy, version)
            yield copy

    @contextmanager
    def writing(self) -> Iterator[sqlite3.Connection]:
        """Gives one transaction: once this returns all of it is on the disk, and otherwise none of it."""
        with self._writer, self._translated(" Nothing was changed."), self._connected() as connection:
            connection.execute("PRAGMA foreign_keys = ON")
            # The commit is the deleting of the journal, and EXTRA waits for that to reach the disk too.
            connection.execute("PRAGMA synchronous = EXTRA")
            connection.execute("BEGIN IMMEDIATE")
            version = self._version(connection)
            self._migrate(connection, version)
            yield connection
            connection.execute("COMMIT")
        if version == 1 and (taken_in := name_file(self.path)):
            with suppress(OSError):
                taken_in.unlink()

    def receipt(self, key: str | None) -> Receipt | None:
        """Returns what a write gave that has run under `key`, if one has."""
        with self.reading() as connection:
            return _receipt(connection, key)

    def once(self, key: str | None, write: Callable[[sqlite3.Connection], Receipt]) -> Receipt:
        """Runs `write` in one transaction, unless it has run under `key` before. Returns what it gave."""
        with self.writing() as connection:
            if (earlier := _receipt(connection, key)) is not None:
                return earlier
            receipt = write(connection)
            if key:
                connection.execute("INSERT INTO receipts VALUES (?, ?)", [key, encoded(receipt)])
            return receipt

    def _migrate(self, connection: sqlite3.Connection, version: int) -> None:
        try:
            migrate(connection, version, self.path)
        except MISSHAPEN:
            raise _Damaged from None

    def _connected(self) -> closing[sqlite3.Connection]:
        # Absolute, so that a file called ":memory:" is a file. Closing rolls back what is not committed.
        return closing(sqlite3.connect(self.path.absolute(), _PATIENCE_SECONDS, isolation_level=None))

    def _version(self, connection: sqlite3.Connection) -> int:
        (owner,) = connection.execute("PRAGMA application_id").fetchone()
        (version,) = connection.execute("PRAGMA user_version").fetchone()
        if owner != APPLICATION_ID:
            # SQLite takes a file of one byte for an empty database.
            if self.path.stat().st_size:
                raise StoreError(self.problem(_FOREIGN))
            return 0
        if version > SCHEMA_VERSION:
            cause = f"A newer Rearguard wrote it (version {version}; this one reads {SCHEMA_VERSION})."
            raise StoreError(self.problem(f"{cause} Upgrade to open it."))
        # SQLite reads what is missing from a last page as zeros, and would write on over the loss.
        if self.path.stat().st_size % connection.execute("PRAGMA page_size").fetchone()[0]:
            raise _Damaged
        return int(version)

    @contextmanager
    def _translated(self, sequel: str) -> Iterator[None]:
        try:
            yield
        except sqlite3.DatabaseError as error:
            cause = _CAUSES.get(getattr(error, "sqlite_errorcode", 0) & 0xFF, f"It cannot be used: {error}.")
            raise StoreError(self.problem(cause + sequel)) from None
        except _Damaged:
            raise StoreError(self.problem(_CAUSES[sqlite3.SQLITE_CORRUPT] + sequel)) from None
