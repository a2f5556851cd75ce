"""Each campaign in the app's data folder has a file of its own, and is known by its number."""

import sqlite3
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from rearguard.campaign import Step
from rearguard.errors import InputError
from rearguard.store.battles import Store
from rearguard.store.campaigns import BATTLES_FILE, CampaignStore
from rearguard.store.database import Database, NotFound, Receipt, scoped


class CampaignFolder:
    """The file of running battles also remembers which campaigns were started and deleted."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder.absolute()
        shared = self._folder / BATTLES_FILE
        self._battles, self._shared = Store(shared), Database(shared)

    def path(self, number: int) -> Path:
        return self._folder / f"campaign-{number}.db"

    def numbers(self) -> list[int]:
        numbers = (path.stem.removeprefix("campaign-") for path in self._folder.glob("campaign-*.db"))
        return sorted({int(number) for number in numbers if number.isdecimal()})

    def unused_number(self) -> int:
        """Returns a number that no campaign has had, so that a late tap can never reach the wrong one."""
        with self._shared.reading() as connection:
            deleted = [number for (number,) in connection.execute("SELECT number FROM deleted_campaigns")]
        return max([0, *deleted, *self.numbers()]) + 1

    def store(self, number: int) -> CampaignStore:
        if not self.path(number).exists():
            raise NotFound(f"There is no campaign {number}. It may have been deleted.")
        return self._store(number)

    def start(
        self, record: Callable[[CampaignStore], Step], key: str | None, number: int | None = None
    ) -> tuple[int, Step]:
        """Starts a campaign, under `number` or else an unused one, and returns its number and first step.

        `record` must record the first battle under `key`.
        """

        def write(_: sqlite3.Connection) -> Receipt:
            # The campaign's own file is written first, so it may be all that was before a crash.
            chosen = number or self._recorded_under(key) or self.unused_number()
            return {"number": chosen, "step": record(self._store(chosen)).written()}

        receipt = self._shared.once(scoped(f"start campaign {number or ''}", key), write)
        return receipt["number"], Step.read(receipt["step"])

    def delete(self, number: int, key: str | None = None) -> None:
        """Deletes a campaign for good. Its battles stay."""
        filed = scoped(f"delete campaign {number}", key)
        if self._shared.receipt(filed) is not None:
            return
        self.store(number)

        def write(connection: sqlite3.Connection) -> Receipt:
            connection.execute("INSERT OR IGNORE INTO deleted_campaigns VALUES (?)", [number])
            try:
                for ending in (".db", ".db-journal", ".name"):
                    self.path(number).with_suffix(ending).unlink(missing_ok=True)
            except OSError as error:
                raise InputError(f"The campaign cannot be deleted: {error.strerror}.") from None
            return {}

        self._shared.once(filed, write)

    def _store(self, number: int) -> CampaignStore:
        return CampaignStore(self.path(number), app_battles=self._battles)

    def _recorded_under(self, key: str | None) -> int | None:
        for number in self.numbers() if key else ():
            with suppress(InputError):
                if self._store(number).recorded_under(key):
                    return number
        return None
