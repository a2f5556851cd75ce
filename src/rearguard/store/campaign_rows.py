"""Reads and writes the rows of a campaign, within a transaction that the caller has opened."""

import sqlite3
from collections import defaultdict
from collections.abc import Collection, Iterable
from typing import Any, NamedTuple

from rearguard.campaign import Campaign, Step, Veteran
from rearguard.model import trusted
from rearguard.store.database import decoded, encoded


class Head(NamedTuple):
    """This is what a campaign has besides its steps."""

    id: str
    name: str | None
    revision: int
    """It grows with each step, each undo and each redo."""
    outside_change: str | None
    """This tells of the last change, if that was not made in the app."""


def head(connection: sqlite3.Connection) -> Head | None:
    row = connection.execute("SELECT id, name, revision, outside_change FROM campaign").fetchone()
    return Head(*row) if row else None


def start(connection: sqlite3.Connection, id: str, name: str | None) -> None:
    """Makes the file that of a new campaign, in place of one whose every step was undone."""
    for table in ("campaign", "undone", "next_battles"):
        connection.execute(f"DELETE FROM {table}")
    connection.execute("INSERT INTO campaign VALUES (?, ?, 0, NULL)", [id, name])


def last_step_number(connection: sqlite3.Connection) -> int:
    return int(connection.execute("SELECT coalesce(max(number), 0) FROM steps").fetchone()[0])


def insert_step(connection: sqlite3.Connection, step: Step) -> None:
    data = step.written()
    veterans = [(one["number"], step.number, encoded(one)) for one in data.pop("veterans", ())]
    connection.execute("INSERT INTO steps VALUES (?, ?, ?)", [step.number, step.kind, encoded(data)])
    connection.executemany("INSERT INTO veterans VALUES (?, ?, ?)", veterans)


def written_steps(connection: sqlite3.Connection, first: int = 1) -> list[dict[str, Any]]:
    """Returns the steps from number `first` on, as they were stored."""
    rows = connection.execute("SELECT number, step FROM steps WHERE number >= ? ORDER BY number", [first])
    steps = {number: decoded(step, dict) for number, step in rows}
    for number, step in steps.items():
        rows = connection.execute("SELECT veteran FROM veterans WHERE step = ? ORDER BY rowid", [number])
        if veterans := [decoded(veteran, dict) for (veteran,) in rows]:
            step["veterans"] = veterans
    return list(steps.values())


def _steps(connection: sqlite3.Connection, veterans: Iterable[tuple[int, str]], first: int = 1) -> list[Step]:
    """Returns the steps from number `first` on, each with only those of `veterans` that belong to it."""
    touched = defaultdict[int, list[Veteran]](list)
    for number, veteran in veterans:
        touched[number].append(decoded(veteran, Veteran.read))
    rows = connection.execute("SELECT number, step FROM steps WHERE number >= ? ORDER BY number", [first])
    return [trusted(decoded(step, Step.read), veterans=tuple(touched[number])) for number, step in rows]


def steps(connection: sqlite3.Connection, first: int = 1) -> list[Step]:
    """Returns the steps from number `first` on, each with the units that it touched."""
    veterans = connection.execute(
        "SELECT step, veteran FROM veterans WHERE step >= ? ORDER BY rowid", [first]
    )
    return _steps(connection, veterans, first)


def steps_that_touched(connection: sqlite3.Connection, numbers: Collection[int]) -> list[Step]:
    """Returns the steps that touched the units of these numbers, each with only those units."""
    query = "SELECT step, veteran FROM veterans WHERE number = ?"
    veterans = [row for number in numbers for row in connection.execute(query, [number])]
    return [step for step in _steps(connection, veterans) if step.veterans]


def campaign(connection: sqlite3.Connection) -> Campaign:
    """Returns the campaign as it stands. Of each unit, only the last row is read."""
    if not (about := head(connection)):
        return Campaign()
    latest = connection.execute(
        "SELECT step, veteran FROM veterans"
        " JOIN (SELECT number, max(step) AS step FROM veterans GROUP BY number) USING (number, step)"
    )
    return Campaign(id=about.id, name=about.name).after(*_steps(connection, latest))


def record_of(connection: sqlite3.Connection, battle: str, undone: bool = False) -> Step | None:
    """Returns the last step that recorded a running battle, or with `undone` the last that no longer does."""
    table = "undone" if undone else "steps"
    rows = connection.execute(f"SELECT step FROM {table} WHERE instr(step, ?) ORDER BY number DESC", [battle])
    mentioning = (decoded(step, Step.read) for (step,) in rows)
    return next((step for step in mentioning if step.report and battle in step.report.marks), None)


def undone_steps(connection: sqlite3.Connection, most: int = -1) -> list[Step]:
    """Returns the steps that can be redone, or the first so many, in the order to redo them."""
    rows = connection.execute("SELECT step FROM undone ORDER BY number LIMIT ?", [most])
    return [decoded(step, Step.read) for (step,) in rows]


def keep_undone(connection: sqlite3.Connection, undone: Iterable[Step]) -> None:
    rows = [(step.number, encoded(step.written())) for step in undone]
    connection.executemany("INSERT INTO undone VALUES (?, ?)", rows)


def next_battles(connection: sqlite3.Connection) -> list[tuple[str, int]]:
    """Returns the id of each battle that the campaign has begun, with the number of battles before it."""
    return connection.execute("SELECT battle, follows FROM next_battles ORDER BY rowid").fetchall()


def add_next_battle(connection: sqlite3.Connection, battle: str, follows: int) -> None:
    connection.execute("INSERT OR REPLACE INTO next_battles VALUES (?, ?)", [battle, follows])
