"""Keeps a campaign on disk. Each step is decided and added within one transaction."""

import os
import secrets
import sqlite3
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from rearguard import campaign as rules
from rearguard.battle import AnyBattle
from rearguard.campaign import Campaign, Ending, Profile, Step
from rearguard.campaign.under_way import refit_for
from rearguard.errors import InputError, Stale
from rearguard.game.dice import Dice
from rearguard.model import read_name, trusted
from rearguard.store import campaign_rows as rows
from rearguard.store.battles import Store, fair_die
from rearguard.store.database import Database, NotFound, Receipt, scoped

BATTLES_FILE = "battles.db"
"""The battles that a campaign begins are kept in the file of this name beside its own."""

CHANGED = "The campaign has changed since you last saw it."

Confirm = Callable[[Sequence[Step], int], None]
"""It is given the steps that an undo would take and the campaign's revision, and may raise to stop it."""


class Overview(NamedTuple):
    """This is what a campaign's page shows. The campaign may have no steps, if all were undone."""

    campaign: Campaign
    revision: int
    outside_change: str | None
    """This tells of the last change, if that was not made in the app."""
    redoable: Step | None
    under_way: str | None
    """This is the id of the next battle, if it has been begun."""


class Tie(NamedTuple):
    """This says how a running battle belongs to a campaign."""

    name: str | None
    """This is the campaign's name."""
    recorded: Step | None
    undone: Step | None
    """This is a record of the battle that has been taken back."""
    begun: bool
    """It says whether the campaign began the battle."""


class _UpToDate(Exception):
    """The battle under way needs no refit."""


class CampaignStore:
    """A file holds one campaign, which its first battle starts. Running battles may share the file.

    A write that is given a `key` counts once, and gives the same answer each time.
    """

    def __init__(
        self, path: str | os.PathLike[str], dice: Dice = fair_die, app_battles: Store | None = None
    ) -> None:
        """Only the app gives `app_battles`. Its pages point out a change that any other program made."""
        self._database, self._dice, self._in_app = Database(path), dice, app_battles is not None
        self._battles = app_battles or Store(Path(path).parent / BATTLES_FILE)

    def campaign(self) -> Campaign:
        with self._database.reading() as connection:
            return self._started(rows.campaign(connection))

    def name(self) -> str | None:
        with self._database.reading() as connection:
            head = rows.head(connection)
        return head.name if head else None

    def overview(self) -> Overview:
        with self._database.reading() as connection:
            if not (head := rows.head(connection)):
                raise self._no_campaign()
            campaign, redoable = rows.campaign(connection), rows.undone_steps(connection, 1)
            under_way = self._under_way(connection)
        return Overview(campaign, head.revision, head.outside_change, next(iter(redoable), None), under_way)

    def steps(self) -> list[Step]:
        """Returns every step, each with the units that it touched."""
        with self._database.reading() as connection:
            if not (steps := rows.steps(connection)):
                raise self._no_campaign()
            return steps

    def history(self, name: str | None = None, side: str | None = None) -> list[Step]:
        """Returns the steps that touched a unit of this name, each with just that unit, or else all steps."""
        if name is None:
            return self.steps()
        with self._database.reading() as connection:
            alike = self._started(rows.campaign(connection)).namesakes(name, side)
            numbers = [number for veteran in alike for number in (veteran.number, *veteran.merged)]
            return rows.steps_that_touched(connection, numbers)

    def tie(self, battle: str) -> Tie | None:
        """Says how the running battle of this id belongs to the campaign, if it does."""
        with self._database.reading() as connection:
            head, recorded = rows.head(connection), rows.record_of(connection, battle)
            begun = battle in dict(rows.next_battles(connection))
            undone = rows.record_of(connection, battle, undone=True)
        return Tie(head.name, recorded, undone, begun) if head and (recorded or undone or begun) else None

    def record(
        self,
        ending: Ending,
        profile: Profile | None = None,
        purse: float | None = None,
        salvage: Mapping[str, int] = {},
        again: bool = False,
        key: str | None = None,
        name: str | None = None,
    ) -> Step:
        """Takes in a finished battle. `name` is for a campaign that this battle starts."""

        def decide(campaign: Campaign) -> Step:
            return rules.record(
                campaign, ending, profile=profile, purse=purse, salvage=salvage, dice=self._dice, again=again
            )

        new, name = Campaign(id=secrets.token_hex(4)), name and _read_name(name)
        # The first battle is decided before the file is made, so that one which is refused leaves none.
        first = None if self._database.exists else decide(new)

        def write(connection: sqlite3.Connection) -> Step:
            if not rows.head(connection):
                rows.start(connection, new.id, name)
                return _added(connection, first or decide(new))
            campaign = rows.campaign(connection)
            if name and not campaign.steps:
                connection.execute("UPDATE campaign SET name = ?", [name])
            return _added(connection, decide(campaign))

        return self._change(scoped("record", key), write, "Recorded ")

    def recorded_under(self, key: str | None) -> Step | None:
        """Returns the step that `record` gave for this key, if it has been given it."""
        receipt = self._database.receipt(scoped("record", key))
        return Step.read(receipt) if receipt else None

    def repair(
        self,
        names: str | Sequence[str] | None,
        side: str | None = None,
        cost: float | None = None,
        key: str | None = None,
        battles: int | None = None,
    ) -> Step:
        """Repairs these units, or with None all that can be. `battles` is how many the asker has seen."""

        def decide(campaign: Campaign) -> Step:
            if battles not in (None, len(campaign.reports)):
                raise Stale(f"{CHANGED} The damage may be different now, so nothing was repaired.")
            return rules.repair(campaign, [names] if isinstance(names, str) else names, side, cost)

        return self._add(scoped("repair", key), decide)

    def fund(self, points: float, side: str | None = None, key: str | None = None) -> Step:
        return self._add(scoped("fund", key), lambda campaign: rules.fund(campaign, points, side))

    def remove(self, names: str | Sequence[str], side: str | None = None, key: str | None = None) -> Step:
        chosen = [names] if isinstance(names, str) else names
        return self._add(scoped("remove", key), lambda campaign: rules.remove(campaign, chosen, side))

    def merge(self, name: str, into: str, side: str | None = None, key: str | None = None) -> Step:
        return self._add(scoped("merge", key), lambda campaign: rules.merge(campaign, name, into, side))

    def rename(self, name: str, key: str | None = None) -> None:
        """Gives the campaign a name. That is no step, so an undo leaves it."""

        def write(connection: sqlite3.Connection) -> Receipt:
            if not connection.execute("UPDATE campaign SET name = ?", [_read_name(name)]).rowcount:
                raise self._no_campaign()
            self._note(connection, f"It is now called {_read_name(name)}.")
            return {}

        self._require_file()
        self._database.once(scoped("rename", key), write)

    def undo(self, number: int | None = None, key: str | None = None, confirm: Confirm | None = None) -> Step:
        """Takes back the last step, and gives it. `number`, if given, must be that step's."""

        def write(connection: sqlite3.Connection) -> Step:
            if not (last := rows.last_step_number(connection)):
                raise self._no_campaign()
            if number not in (None, last):
                raise Stale(f"{CHANGED} Look again before you undo.")
            return _take_back(connection, last, confirm)

        self._require_file()
        return self._change(scoped("undo", key), write, "Undone: ")

    def reopen(self, battle: str, key: str | None = None, confirm: Confirm | None = None) -> Step:
        """Takes back the record of a running battle, and every step since. It gives that record."""

        def write(connection: sqlite3.Connection) -> Step:
            if not (step := rows.record_of(connection, battle)):
                raise Stale(
                    "This battle is not recorded in that campaign. It may have been reopened already."
                )
            return _take_back(connection, step.number, confirm)

        self._require_file()
        return self._change(scoped("reopen", key), write, "Undone: ")

    def redo(self, revision: int | None = None, key: str | None = None) -> Step:
        """Puts back the step that was undone last, and gives it. `revision` is the one that the asker saw."""

        def write(connection: sqlite3.Connection) -> Step:
            if not (head := rows.head(connection)):
                raise self._no_campaign()
            if revision not in (None, head.revision):
                raise Stale(f"{CHANGED} Look again before you redo.")
            if not (undone := rows.undone_steps(connection, 1)):
                raise InputError("There is nothing to redo.")
            connection.execute("DELETE FROM undone WHERE number = ?", [undone[0].number])
            rows.insert_step(connection, undone[0])
            return undone[0]

        self._require_file()
        return self._change(scoped("redo", key), write, "Redone: ")

    def next_battle(self, key: str | None = None) -> tuple[AnyBattle, list[str]]:
        """Returns the battle under way, which it begins if there is none, with notes for the players."""

        def write(connection: sqlite3.Connection) -> Receipt:
            if id := self._under_way(connection):
                return {"id": id, "notes": []}
            campaign = self._started(rows.campaign(connection))
            scenario, notes = rules.next_battle(campaign)
            # The battle is in another file. If this transaction is cut off, the key finds the battle again.
            id = str(self._battles.begin(scenario, key).id)
            rows.add_next_battle(connection, id, len(campaign.reports))
            return {"id": id, "notes": notes}

        self._require_file()
        receipt = self._database.once(scoped("next", key), write)
        notes = [*receipt["notes"], *self._refit()]
        return self._battles.battle(receipt["id"]), notes

    def _add(self, key: str | None, decide: Callable[[Campaign], Step]) -> Step:
        def write(connection: sqlite3.Connection) -> Step:
            return _added(connection, decide(self._started(rows.campaign(connection))))

        self._require_file()
        return self._change(key, write)

    def _change(self, key: str | None, write: Callable[[sqlite3.Connection], Step], lead: str = "") -> Step:
        """Changes the steps once, and then brings the battle under way up to date."""
        step: Step | None = None

        def counted(connection: sqlite3.Connection) -> Receipt:
            nonlocal step
            step = write(connection)
            connection.execute("UPDATE campaign SET revision = revision + 1")
            self._note(connection, lead + step.sentence)
            return step.written() if key else {}

        receipt = self._database.once(key, counted)
        step = step or Step.read(receipt)
        return trusted(step, notes=(*step.notes, *self._refit()))

    def _note(self, connection: sqlite3.Connection, change: str) -> None:
        connection.execute("UPDATE campaign SET outside_change = ?", [None if self._in_app else change])

    def _under_way(self, connection: sqlite3.Connection) -> str | None:
        """Returns the id of the battle that was begun after the last recorded one, unless it was deleted."""
        (fought,) = connection.execute("SELECT count(*) FROM steps WHERE kind = 'battle'").fetchone()
        for id, follows in reversed(rows.next_battles(connection)):
            if follows == fought:
                with suppress(NotFound):
                    self._battles.revision(id)
                    return id
        return None

    def _refit(self) -> list[str]:
        """Makes the battle under way agree with the roster. It returns a note if that cannot be done."""

        def refitted(battle: AnyBattle) -> AnyBattle:
            if not (refit := refit_for(self.campaign(), battle)):
                raise _UpToDate
            return battle.play(refit)

        try:
            with self._database.reading() as connection:
                id = self._under_way(connection)
            if id:
                self._battles.change(id, None, refitted)
        except _UpToDate:
            pass
        except InputError as error:
            causes = " ".join(problem.cause for problem in error.problems[:1])
            return [f"The campaign is saved, but the battle under way was not brought up to date. {causes}"]
        return []

    def _require_file(self) -> None:
        if not self._database.exists:
            raise self._no_campaign()

    def _started(self, campaign: Campaign) -> Campaign:
        if not campaign.steps:
            raise self._no_campaign()
        return campaign

    def _no_campaign(self) -> NotFound:
        if self._in_app:
            return NotFound("This campaign has no battles.")
        cause = "It holds no campaign." if self._database.exists else "There is no such file."
        return NotFound(self._database.problem(f"{cause} Recording a battle starts a campaign."))


def _read_name(name: str) -> str:
    try:
        return read_name(name)
    except ValueError as error:
        raise InputError(str(error)) from None


def _added(connection: sqlite3.Connection, step: Step) -> Step:
    """Adds a new step, after which no undone one can be redone."""
    connection.execute("DELETE FROM undone")
    rows.insert_step(connection, step)
    return step


def _take_back(connection: sqlite3.Connection, first: int, confirm: Confirm | None) -> Step:
    """Undoes the steps from number `first` on, and returns the first of them."""
    going, head = rows.steps(connection, first), rows.head(connection)
    if confirm and head:
        confirm(going, head.revision)
    connection.execute("DELETE FROM steps WHERE number >= ?", [first])
    rows.keep_undone(connection, going)
    return going[0]
