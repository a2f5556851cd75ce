"""Copies of whole files, and the joining of a copy to what is here already, so that nothing is lost."""

import os
import sqlite3
from contextlib import closing
from typing import Any, Literal

from rearguard.battle import AnyBattle
from rearguard.store.battles import insert_battle, read_battle
from rearguard.store.database import Database, StoreError

Outcome = Literal["added", "updated", "known"]


def snapshot(path: str | os.PathLike[str]) -> bytes:
    """Gives the file as it is between two writes. One that cannot be read is given as it lies."""
    database = Database(path)
    try:
        with database.reading() as connection:
            return connection.serialize()
    except StoreError:
        return database.path.read_bytes()


def overwrite(path: str | os.PathLike[str], source: str | os.PathLike[str]) -> None:
    """Makes the file equal to `source` in one transaction, so that it may be in use meanwhile."""
    with Database(source).reading() as theirs, closing(sqlite3.connect(path)) as ours:
        theirs.backup(ours)


def battles_in(path: str | os.PathLike[str]) -> list[AnyBattle]:
    """Gives them with the most recently changed last."""
    with Database(path).reading() as connection:
        ids = connection.execute("SELECT id FROM battles ORDER BY updated, rowid").fetchall()
        return [read_battle(connection, id) for (id,) in ids]


def merge_battles(path: str | os.PathLike[str], battles: list[AnyBattle]) -> list[Outcome]:
    """A battle that has gone on since is brought up to date. One that went on in both places is doubled."""
    if not battles:
        return []
    with Database(path).writing() as connection:
        return [_merge(connection, battle) for battle in battles]


def continues(longer: list[Any], shorter: list[Any]) -> bool:
    return longer[: len(shorter)] == shorter


def _merge(connection: sqlite3.Connection, battle: AnyBattle) -> Outcome:
    theirs = _history(battle)
    # A double that an earlier restore made has another id, and is known by its start.
    rows = connection.execute("SELECT battle, scenario FROM starts").fetchall()
    start = dict(rows).get(battle.id)
    for id in (id for id, scenario in rows if scenario == start):
        ours = _history(read_battle(connection, id))
        if continues(ours, theirs) and (id == battle.id or battle.revision):
            return "known"
        if continues(theirs, ours) and id == battle.id:
            connection.execute("DELETE FROM battles WHERE id = ?", [id])
            insert_battle(connection, battle)
            return "updated"
    insert_battle(connection, battle)
    return "added"


def _history(battle: AnyBattle) -> list[Any]:
    return [battle.start.written(), *(entry.written() for entry in battle.journal())]
