"""Exports a whole file as JSON, and reads that back without loss."""

import os
from collections.abc import Iterator
from contextlib import suppress
from copy import deepcopy
from typing import Annotated, Any, Literal

from pydantic import Field

from rearguard.battle import AnyBattle, Battle
from rearguard.battle.journal import VERSION, Version
from rearguard.campaign import Step
from rearguard.errors import InputError, Problem
from rearguard.model import Model, Name
from rearguard.store import campaign_rows as rows
from rearguard.store import version_1
from rearguard.store.battles import insert_battle, read_battle
from rearguard.store.database import Database, NotFound

_Id = Annotated[str, Field(pattern="^[0-9a-z]{1,32}$")]


class Link(Model):
    """The campaign began this battle once it had recorded as many as it `follows`."""

    battle: _Id
    follows: int = Field(ge=1, le=1_000_000_000)


class Archive(Model):
    """This is the JSON that a whole file is exported as."""

    rearguard: Literal["campaign"]
    version: Version
    id: _Id | None = None
    name: Name | None = None
    steps: tuple[Step, ...] = ()
    undone: tuple[Step, ...] = Field(default=(), description="The steps that can be redone, in order.")
    next_battles: tuple[Link, ...] = ()
    battles: tuple[dict[str, Any], ...] = ()

    def faults(self) -> Iterator[Problem]:
        if (self.steps or self.undone) and not self.id:
            yield Problem("This is missing.", ("id",))
        for key, steps, first in (("steps", self.steps, 1), ("undone", self.undone, len(self.steps) + 1)):
            for index, step in enumerate(steps):
                yield from (fault.under(key, index) for fault in _step_faults(step, first + index))


def _step_faults(step: Step, number: int) -> Iterator[Problem]:
    if step.number != number:
        yield Problem(f"This should be step {number}.", ("number",))
    elif number == 1 and step.kind != "battle":
        yield Problem("A campaign starts with a battle.", ("kind",))
    if (step.kind == "battle") != bool(step.report):
        yield Problem("A battle has a report, and no other step has.", ("report",))
    if len({veteran.number for veteran in step.veterans}) != len(step.veterans):
        yield Problem("A unit is listed twice.", ("veterans",))


def export(path: str | os.PathLike[str]) -> dict[str, Any]:
    """Returns the campaign and the running battles in a file, as plain data."""
    database = Database(path)
    with database.reading() as connection:
        steps, head = rows.written_steps(connection), rows.head(connection)
        about = head and {
            "id": head.id,
            "name": head.name,
            "undone": [step.written() for step in rows.undone_steps(connection)],
            "next_battles": [
                {"battle": battle, "follows": follows} for battle, follows in rows.next_battles(connection)
            ],
        }
        ids = connection.execute("SELECT id FROM battles ORDER BY updated, rowid").fetchall()
        battles = [read_battle(connection, id).written() for (id,) in ids]
    if not (steps or battles):
        raise NotFound(database.problem("It holds nothing." if database.exists else "There is no such file."))
    given = {key: value for key, value in (about or {}).items() if value}
    return {"rearguard": "campaign", "version": VERSION, **given, "steps": steps, "battles": battles}


def restore(path: str | os.PathLike[str], data: object) -> tuple[tuple[Step, ...], list[AnyBattle]]:
    """Adds what `export` or `Battle.written` gave, all or nothing. It never replaces a campaign."""
    if isinstance(data, dict) and data.get("rearguard") == "battle":
        archive, battles = Archive(rearguard="campaign", version=VERSION), [Battle.read(data)]
    else:
        archive = Archive.read(_up_to_date(data))
        battles = [Battle.read(battle) for battle in archive.battles]
    database = Database(path)
    with database.writing() as connection:
        added = [insert_battle(connection, battle) for battle in battles]
        if archive.id:
            if rows.last_step_number(connection):
                raise InputError(database.problem("It holds a campaign already. Import into a new file."))
            rows.start(connection, archive.id, archive.name)
            for step in archive.steps:
                rows.insert_step(connection, step)
            rows.keep_undone(connection, archive.undone)
            for link in archive.next_battles:
                rows.add_next_battle(connection, link.battle, link.follows)
    return archive.steps, added


def _up_to_date(data: object) -> object:
    if isinstance(data, dict) and data.get("version") == 1 and data.get("steps"):
        # What is misshapen is left for the reader to point out.
        with suppress(*version_1.MISSHAPEN):
            steps = deepcopy(data["steps"])
            return data | {"id": version_1.upgrade_steps(steps), "steps": steps}
    return data
