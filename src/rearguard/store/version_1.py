"""Brings a campaign of version 1 up to version 2.

Version 1 had no ids, kept a campaign's name in another file, and did not note which battle it had begun.
"""

import hashlib
import json
import re
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, suppress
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
    if battle := _under_way(path, list(steps.values())):
        fought = sum(step["kind"] == "battle" for step in steps.values())
        connection.execute("INSERT INTO next_battles VALUES (?, ?)", [battle, fought])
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


def _under_way(path: Path, steps: list[dict[str, Any]]) -> str | None:
    """Returns the id of the app's battle that Next battle began after these steps' last, if there is one.

    It is known by its title and its force. Each tap began another, so the one played furthest is taken.
    """
    battles = path.with_name("battles.db")
    if not (name_file(path) and battles.exists()):
        return None
    title = f"Battle {sum(step['kind'] == 'battle' for step in steps) + 1}"
    forces = list(_forces_since_last_battle(steps))
    query = (
        "SELECT id, scenario FROM battles JOIN starts ON battle = id WHERE instr(scenario, ?)"
        " ORDER BY revision DESC, updated DESC"
    )
    for id, scenario in _rows_of(battles, query, json.dumps(title)):
        with suppress(*MISSHAPEN):
            start = json.loads(scenario)
            is_next = start["title"] == title and _force(start["units"]) in forces
            if is_next and not _is_recorded_elsewhere(id, path):
                return str(id)
    return None


def _forces_since_last_battle(steps: list[dict[str, Any]]) -> Iterator[list[str]]:
    """Yields the units that could fight after the last battle, and after each step since."""
    last = max((index for index, step in enumerate(steps) if step["kind"] == "battle"), default=0)
    roster: dict[int, dict[str, Any]] = {}
    for index, step in enumerate(steps):
        roster |= {veteran["number"]: veteran for veteran in step.get("veterans", ())}
        if index >= last:
            yield _force(
                one["unit"] for one in roster.values() if one["fate"] not in ("abandoned", "destroyed")
            )


def _force(units: Iterable[dict[str, Any]]) -> list[str]:
    """Gives each unit's card and damage. Names are left out, since Next battle renamed namesakes."""
    return sorted(json.dumps(unit | {"name": None}, sort_keys=True) for unit in units)


def _is_recorded_elsewhere(battle: str, path: Path) -> bool:
    """Another campaign may have been played with the very same force."""
    others = (other for other in path.parent.glob("campaign-*.db") if other != path)
    return any(_rows_of(other, "SELECT 1 FROM steps WHERE instr(step, ?)", battle) for other in others)


def _rows_of(path: Path, query: str, value: str) -> list[Any]:
    """Asks a neighbouring file. One that cannot be read has no rows, so it holds up no migration."""
    with suppress(sqlite3.Error), closing(sqlite3.connect(path)) as connection:
        return connection.execute(query, [value]).fetchall()
    return []
