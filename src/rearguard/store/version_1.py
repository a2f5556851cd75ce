"""Brings a campaign of version 1, which had no ids and kept its name in another file, up to version 2."""

import hashlib
import json
import re
import sqlite3
from contextlib import suppress
from pathlib import Path
from typing import Any

from rearguard.alphastrike.play.fates import UNASSIGNED
from rearguard.model import read_name

MISSHAPEN = (ValueError, LookupError, TypeError, AttributeError)
"""Steps that Rearguard did not write may raise any of these."""


def name_file(path: Path) -> Path | None:
    """Returns where the app kept the name of the campaign at `path`."""
    return path.with_suffix(".name") if re.fullmatch(r"campaign-\d+\.db", path.name) else None


def upgrade_steps(steps: list[dict[str, Any]]) -> str:
    """Gives ids to the units and sides of these written steps, and returns the campaign's own.

    That comes from the first step, because a file that is only read is migrated again each time.
    """
    id = hashlib.sha256(json.dumps(steps[0], sort_keys=True).encode()).hexdigest()[:8]
    side_ids, battles, last_seen = dict[str, str](), 0, dict[int, tuple[int, int]]()
    for step in steps:
        battles += step["kind"] == "battle"
        for veteran in step.get("veterans", ()):
            number, fought = veteran["number"], veteran.get("battles", 1)
            if number not in last_seen or last_seen[number][0] != fought:
                last_seen[number] = fought, battles
            veteran |= {"id": f"{id}-{number}", "last_battle": last_seen[number][1]}
            side_ids.setdefault(veteran["unit"].get("side", UNASSIGNED), f"{id}-side{len(side_ids) + 1}")
        step["ledger"]["side_ids"] = dict(side_ids)
    return id


def upgrade_rows(connection: sqlite3.Connection, path: Path) -> None:
    """Does the same to the rows of a file that has just been given the tables of version 2."""
    rows = connection.execute("SELECT number, step FROM steps ORDER BY number")
    steps = {number: json.loads(step) for number, step in rows}
    if not steps:
        return
    for number, veteran in connection.execute("SELECT step, veteran FROM veterans ORDER BY rowid").fetchall():
        steps[number].setdefault("veterans", []).append(json.loads(veteran))
    id = upgrade_steps(list(steps.values()))
    for number, step in steps.items():
        veterans = [(json.dumps(one), one["number"], number) for one in step.pop("veterans", ())]
        connection.executemany("UPDATE veterans SET veteran = ? WHERE number = ? AND step = ?", veterans)
        connection.execute("UPDATE steps SET step = ? WHERE number = ?", [json.dumps(step), number])
    connection.execute("INSERT INTO campaign VALUES (?, ?, 0, NULL)", [id, _name(path)])


def _name(path: Path) -> str | None:
    if file := name_file(path):
        with suppress(OSError, ValueError):
            return read_name(file.read_text("utf-8-sig", "replace"))
    return None
