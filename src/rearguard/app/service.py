"""Everything that the app keeps: battles, campaigns and a card file, all in one folder."""

from collections import deque
from pathlib import Path
from typing import Literal

from rearguard.app.campaigns.folder import Campaigns
from rearguard.app.card_file import CardFile
from rearguard.app.memo import InWorker, Memo, in_place
from rearguard.errors import InputError
from rearguard.model import Position
from rearguard.store import Store

_POSITIONS_KEPT = 16


class Service:
    """All that lasts is in the folder, so a host may drop a service and make another at any time."""

    def __init__(
        self, folder: Path, in_worker: InWorker = in_place, hosting: Literal["server", "site"] = "server"
    ) -> None:
        try:
            folder.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise InputError(f"{folder} cannot be used as the data folder: {error.strerror}.") from None
        folder = folder.absolute()  # A refusal knows the host's own files by their absolute paths.
        self.folder, self.in_worker, self.hosting = folder, in_worker, hosting
        self.battles = Store(folder / "battles.db")
        self.battles.battles()  # A foreign or newer file is refused now, and not at the first tap.
        self.campaigns = Campaigns(folder)
        self.card_file = CardFile(folder / "cards.json", in_worker)
        self.site_address: str | None = None
        """Where players reach the site, if this is the site."""
        self.stamp = ""
        """A page carries it, to tell whether it is out of date. The host sets a new one after each change."""
        self._memos: deque[Memo] = deque(maxlen=_POSITIONS_KEPT)

    def memo(self, scenario: Position) -> Memo:
        for memo in reversed(self._memos.copy()):
            if memo.scenario == scenario:
                return memo
        memo = Memo(scenario, self.in_worker)
        self._memos.append(memo)
        return memo
