"""A whole file as JSON, and back again without loss."""

import os
from collections.abc import Iterator
from typing import Any, Literal

from rearguard.battle import AnyBattle, Battle
from rearguard.battle.journal import VERSION, Version
from rearguard.campaign import Step
from rearguard.errors import InputError, Problem
from rearguard.model import Model
from rearguard.store.battles import insert_battle, read_battle
from rearguard.store.campaigns import insert_step, written_steps
from rearguard.store.database import Database, NotFound


class Archive(Model):
    rearguard: Literal["campaign"]
    version: Version
    steps: tuple[Step, ...] = ()
    battles: tuple[dict[str, Any], ...] = ()

    def faults(self) -> Iterator[Problem]:
        for index, step in enumerate(self.steps):
            if step.number != index + 1:
                yield Problem(f"This should be step {index + 1}.", ("steps", index, "number"))
            if (step.kind == "battle") != bool(step.report):
                yield Problem("A battle has a report, and no other step has.", ("steps", index, "report"))
            if len({veteran.number for veteran in step.veterans}) != len(step.veterans):
                yield Problem("A unit is listed twice.", ("steps", index, "veterans"))


def export(path: str | os.PathLike[str]) -> dict[str, Any]:
    """The campaign and the running battles in a file, as plain data."""
    database = Database(path)
    with database.reading() as connection:
        steps = written_steps(connection)
        ids = connection.execute("SELECT id FROM battles ORDER BY updated, rowid").fetchall()
        battles = [read_battle(connection, id).written() for (id,) in ids]
    if not (steps or battles):
        raise NotFound(database.problem("It holds nothing." if database.exists else "There is no such file."))
    return {"rearguard": "campaign", "version": VERSION, "steps": steps, "battles": battles}


def restore(path: str | os.PathLike[str], data: object) -> tuple[tuple[Step, ...], list[AnyBattle]]:
    """Adds what `export` or `Battle.written` gave, all or nothing. It never replaces a campaign."""
    if isinstance(data, dict) and data.get("rearguard") == "battle":
        steps, battles = tuple[Step, ...](), [Battle.read(data)]
    else:
        archive = Archive.read(data)
        steps, battles = archive.steps, [Battle.read(battle) for battle in archive.battles]
    database = Database(path)
    with database.writing() as connection:
        if steps and connection.execute("SELECT 1 FROM steps").fetchone():
            raise InputError(database.problem("It holds a campaign already. Import into a new file."))
        for step in steps:
            insert_step(connection, step)
        return steps, [insert_battle(connection, battle) for battle in battles]
