"""A campaign on disk. Each step is decided and added within one transaction."""

import os
import sqlite3
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from rearguard import campaign as rules
from rearguard.campaign import Campaign, Ending, Profile, Step, Veteran
from rearguard.errors import Stale
from rearguard.game.dice import Dice
from rearguard.store.battles import fair_die
from rearguard.store.database import Database, NotFound, Receipt, decoded, encoded, scoped


class CampaignStore:
    """A file holds one campaign, which its first battle starts. Running battles may share the file."""

    def __init__(self, path: str | os.PathLike[str], dice: Dice = fair_die) -> None:
        self._database, self._dice = Database(path), dice

    def campaign(self) -> Campaign:
        with self._database.reading() as connection:
            return self._started(_campaign(connection))

    def steps(self) -> list[Step]:
        """All of them, each with the units that it touched."""
        with self._database.reading() as connection:
            self._started(_campaign(connection))
            return [Step.read(step) for step in written_steps(connection)]

    def history(self, name: str | None = None, side: str | None = None) -> list[Step]:
        """The steps that touched a unit of this name, each with just that unit; or every step, with none."""
        with self._database.reading() as connection:
            campaign = self._started(_campaign(connection))
            if name is None:
                return [
                    _step(step) for (step,) in connection.execute("SELECT step FROM steps ORDER BY number")
                ]
            rows = [
                row
                for veteran in campaign.namesakes(name, side)
                for row in connection.execute(
                    "SELECT steps.number, steps.step, veteran FROM veterans"
                    " JOIN steps ON steps.number = veterans.step WHERE veterans.number = ?",
                    [veteran.number],
                )
            ]
            return [_step(step, veteran) for _, step, veteran in sorted(rows)]

    def record(
        self,
        ending: Ending,
        profile: Profile | None = None,
        purse: float | None = None,
        salvage: Mapping[str, int] = {},
        again: bool = False,
        key: str | None = None,
    ) -> Step:
        def decide(campaign: Campaign) -> Step:
            return rules.record(
                campaign, ending, profile=profile, purse=purse, salvage=salvage, dice=self._dice, again=again
            )

        if self._database.exists:
            return self._add(decide, scoped("record", key))
        first = decide(Campaign())  # Before the file is made, so that a battle which is refused leaves none.
        return self._add(
            lambda campaign: decide(campaign) if campaign.steps else first, scoped("record", key)
        )

    def repair(
        self,
        names: str | Sequence[str] | None,
        side: str | None = None,
        cost: float | None = None,
        key: str | None = None,
    ) -> Step:
        """With None, every unit that can be repaired."""
        chosen = [names] if isinstance(names, str) else names
        self._require_file()
        return self._add(
            lambda campaign: rules.repair(self._started(campaign), chosen, side, cost), scoped("repair", key)
        )

    def fund(self, points: float, side: str | None = None, key: str | None = None) -> Step:
        self._require_file()
        return self._add(
            lambda campaign: rules.fund(self._started(campaign), points, side), scoped("fund", key)
        )

    def undo(self, number: int | None = None, key: str | None = None) -> Step:
        """Takes back the last step, and gives it. `number`, if given, must be that step's."""

        def undo(connection: sqlite3.Connection) -> Receipt:
            last = self._started(_campaign(connection)).steps
            if number not in (None, last):
                raise Stale("The campaign has changed since you last saw it. Look again before you undo.")
            (step,) = connection.execute("SELECT step FROM steps WHERE number = ?", [last]).fetchone()
            connection.execute("DELETE FROM steps WHERE number = ?", [last])
            return _step(step).written()

        self._require_file()
        return Step.read(self._database.once(scoped("undo", key), undo))

    def _add(self, decide: Callable[[Campaign], Step], key: str | None) -> Step:
        def add(connection: sqlite3.Connection) -> Receipt:
            step = decide(_campaign(connection))
            insert_step(connection, step)
            return step.written()

        return Step.read(self._database.once(key, add))

    def _require_file(self) -> None:
        if not self._database.exists:
            self._started(Campaign())

    def _started(self, campaign: Campaign) -> Campaign:
        if not campaign.steps:
            cause = "It holds no campaign." if self._database.exists else "There is no such file."
            raise NotFound(self._database.problem(f"{cause} Recording a battle starts a campaign."))
        return campaign


def insert_step(connection: sqlite3.Connection, step: Step) -> None:
    data = step.written()
    veterans = [(one["number"], step.number, encoded(one)) for one in data.pop("veterans", ())]
    connection.execute("INSERT INTO steps VALUES (?, ?, ?)", [step.number, step.kind, encoded(data)])
    connection.executemany("INSERT INTO veterans VALUES (?, ?, ?)", veterans)


def written_steps(connection: sqlite3.Connection) -> list[dict[str, Any]]:
    """As they were stored, with no rule run over them."""
    rows = connection.execute("SELECT number, step FROM steps ORDER BY number")
    steps = {number: decoded(step, dict) for number, step in rows}
    for number, step in steps.items():
        rows = connection.execute("SELECT veteran FROM veterans WHERE step = ? ORDER BY rowid", [number])
        if veterans := [decoded(veteran, dict) for (veteran,) in rows]:
            step["veterans"] = veterans
    return list(steps.values())


def _step(step: str, *veterans: str) -> Step:
    touched = [decoded(veteran, Veteran.read) for veteran in veterans]
    return decoded(step, lambda data: Step.read(data | {"veterans": touched}))


def _campaign(connection: sqlite3.Connection) -> Campaign:
    """It reads the battles, the last step, and each unit's last row: not the whole history."""
    rows = connection.execute(
        "SELECT step FROM steps WHERE kind = 'battle' OR number = (SELECT max(number) FROM steps)"
        " ORDER BY number"
    )
    if not (steps := [_step(step) for (step,) in rows]):
        return Campaign()
    latest = connection.execute(
        "SELECT veteran FROM veterans JOIN (SELECT number, max(step) AS step FROM veterans GROUP BY number)"
        " USING (number, step) ORDER BY number"
    )
    veterans = [decoded(veteran, Veteran.read) for (veteran,) in latest]
    reports = tuple(step.report for step in steps if step.report)
    return Campaign(steps[-1].number, steps[-1].ledger, reports, {one.number: one for one in veterans})
