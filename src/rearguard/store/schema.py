"""These are the tables of a Rearguard database, version by version."""

import sqlite3
from pathlib import Path

from rearguard.store import version_1

APPLICATION_ID = int.from_bytes(b"RGRD")

_VERSION_1 = (
    """CREATE TABLE battles (
        id TEXT PRIMARY KEY, title TEXT, rules TEXT NOT NULL, turn INTEGER NOT NULL, units INTEGER NOT NULL,
        revision INTEGER NOT NULL, updated TEXT NOT NULL)""",
    # Apart from the row above, which each event rewrites: a scenario can run to megabytes.
    """CREATE TABLE starts (
        battle TEXT PRIMARY KEY REFERENCES battles ON DELETE CASCADE, scenario TEXT NOT NULL)""",
    """CREATE TABLE journal (
        battle TEXT NOT NULL REFERENCES battles ON DELETE CASCADE, revision INTEGER NOT NULL, key TEXT,
        entry TEXT NOT NULL, PRIMARY KEY (battle, revision), UNIQUE (battle, key))""",
    "CREATE TABLE steps (number INTEGER PRIMARY KEY, kind TEXT NOT NULL, step TEXT NOT NULL)",
    "CREATE INDEX steps_by_kind ON steps (kind)",
    """CREATE TABLE veterans (
        number INTEGER NOT NULL, step INTEGER NOT NULL REFERENCES steps ON DELETE CASCADE,
        veteran TEXT NOT NULL, UNIQUE (number, step))""",
    "CREATE INDEX veterans_by_step ON veterans (step)",
    f"PRAGMA application_id = {APPLICATION_ID}",
)
_VERSION_2 = (
    "CREATE TABLE receipts (key TEXT PRIMARY KEY, answer TEXT NOT NULL)",
    # It has one row once a battle has been recorded.
    "CREATE TABLE campaign (id TEXT NOT NULL, name TEXT, revision INTEGER NOT NULL, outside_change TEXT)",
    "CREATE TABLE undone (number INTEGER PRIMARY KEY, step TEXT NOT NULL)",
    "CREATE TABLE next_battles (battle TEXT PRIMARY KEY, follows INTEGER NOT NULL)",
    "CREATE TABLE deleted_campaigns (number INTEGER PRIMARY KEY)",
)
_VERSIONS = (_VERSION_1, _VERSION_2)
"""Each holds what turns a file of the version before into one of its own. An empty file is version 0."""
SCHEMA_VERSION = len(_VERSIONS)


def migrate(connection: sqlite3.Connection, version: int, path: Path) -> None:
    """Brings the file at `path`, or a copy of it, from `version` up to date."""
    for number, statements in enumerate(_VERSIONS[version:], version + 1):
        for statement in statements:
            connection.execute(statement)
        connection.execute(f"PRAGMA user_version = {number}")
    if version == 1:
        version_1.upgrade_rows(connection, path)
