"""Copies of whole files, and the joining of a copy to what is here already, so that nothing is lost."""

import os
import sqlite3
from contextlib import closing, suppress
from pathlib import Path
from typing import Any, Literal, NamedTuple

from rearguard.battle import AnyBattle
from rearguard.errors import InputError
from rearguard.store import campaign_rows
from rearguard.store.battles import insert_battle, read_battle
from rearguard.store.campaign_folder import CampaignFolder
from rearguard.store.database import Database, StoreError

Outcome = Literal["added", "updated", "known"]


class CampaignCopy(NamedTuple):
    """This is a campaign's file, with what tells whether another file holds the same campaign."""

    path: Path
    id: str
    steps: list[dict[str, Any]]
    battles_begun: int

    @property
    def progress(self) -> tuple[int, int]:
        """Of two copies with the same steps, one may have begun its next battle."""
        return len(self.steps), self.battles_begun


def snapshot(path: str | os.PathLike[str]) -> bytes:
    """Gives the file as it is between two writes. One that cannot be read is given as it lies."""
    database = Database(path)
    try:
        with database.reading() as connection:
            return connection.serialize()
    except StoreError:
        return database.path.read_bytes()


def _overwrite(path: str | os.PathLike[str], source: str | os.PathLike[str]) -> None:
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
        return [_merge_battle(connection, battle) for battle in battles]


def campaign_in(path: Path) -> CampaignCopy | None:
    with Database(path).reading() as connection:
        head = campaign_rows.head(connection)
        steps = [step.written() for step in campaign_rows.steps(connection)]
        begun = campaign_rows.next_battles(connection)
    return CampaignCopy(path, head.id, steps, len(begun)) if head else None


def merge_campaigns(folder: CampaignFolder, campaigns: list[CampaignCopy]) -> list[Outcome]:
    """Merges as `merge_battles` does. A campaign that is added gets a number that is unused here."""
    here = []
    for number in folder.numbers():
        with suppress(InputError):  # A file that cannot be read is left as it is.
            here.append(campaign_in(folder.path(number)))
    return [_merge_campaign(folder, theirs, [one for one in here if one]) for theirs in campaigns]


def _merge_campaign(folder: CampaignFolder, theirs: CampaignCopy, here: list[CampaignCopy]) -> Outcome:
    copies = [ours for ours in here if ours.id == theirs.id]
    if any(_continues(ours.steps, theirs.steps) and ours.progress >= theirs.progress for ours in copies):
        return "known"
    behind = [ours.path for ours in copies if _continues(theirs.steps, ours.steps)]
    _overwrite(behind[0] if behind else folder.path(folder.unused_number()), theirs.path)
    return "updated" if behind else "added"


def _continues(longer: list[Any], shorter: list[Any]) -> bool:
    return longer[: len(shorter)] == shorter


def _merge_battle(connection: sqlite3.Connection, battle: AnyBattle) -> Outcome:
    theirs = _history(battle)
    # A double that an earlier restore made has another id, and is known by its start.
    rows = connection.execute("SELECT battle, scenario FROM starts").fetchall()
    start = dict(rows).get(battle.id)
    for id in (id for id, scenario in rows if scenario == start):
        ours = _history(read_battle(connection, id))
        if _continues(ours, theirs) and (id == battle.id or battle.revision):
            return "known"
        if _continues(theirs, ours) and id == battle.id:
            connection.execute("DELETE FROM battles WHERE id = ?", [id])
            insert_battle(connection, battle)
            return "updated"
    insert_battle(connection, battle)
    return "added"


def _history(battle: AnyBattle) -> list[Any]:
    return [battle.start.written(), *(entry.written() for entry in battle.journal())]
