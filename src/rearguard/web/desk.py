"""Everything that the app keeps: battles, campaigns and a card file, all in one folder."""

import asyncio
import secrets
from collections.abc import Callable, Hashable
from functools import lru_cache
from pathlib import Path
from threading import Lock
from typing import Annotated, Any, TypeVar

from fastapi import Depends, Header, Request

from rearguard import alphastrike, formats
from rearguard.campaign import Battle, Campaign
from rearguard.campaign.journal import KEY_LENGTH
from rearguard.campaign.state import Scenario
from rearguard.errors import InputError
from rearguard.store import CampaignStore, NotFound, Store
from rearguard.web.changes import Changes
from rearguard.web.workers import apart

Answer = TypeVar("Answer")

_KEYS_KEPT = 256
_POSITIONS_KEPT = 16
_ANSWERS_KEPT = 24


def _slots(most: int) -> Callable[[Hashable], list[Any]]:
    """For each key a list of its own, empty at first. Those least recently asked for are forgotten."""
    return lru_cache(most)(lambda key: [])


class Memo:
    """Answers about one position. Marking a card leaves that as it is, so no route is planned again."""

    def __init__(self, scenario: Scenario) -> None:
        self.scenario, self.token = scenario, secrets.token_hex(4)
        self._answers = _slots(_ANSWERS_KEPT)

    def ask(self, question: Callable[..., Answer], *details: Hashable) -> Answer:
        """`question(scenario, *details)`."""
        if not (kept := self._answers((question, *details))):
            kept.append(question(self.scenario, *details))
        answer: Answer = kept[0]
        return answer

    async def ask_apart(self, question: Callable[..., Answer], *details: Hashable) -> Answer:
        """The same from a worker process. All the phones that ask share one job."""
        if not (kept := self._answers((question, *details))):
            kept.append(asyncio.ensure_future(apart(question, self.scenario, *details)))
        answer: Answer = await asyncio.shield(kept[0])
        return answer

    def keep(self, answer: Answer, question: Callable[..., Answer], *details: Hashable) -> None:
        self._answers((question, *details))[:] = [answer]


class Desk:
    def __init__(self, folder: Path) -> None:
        try:
            folder.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise InputError(f"{folder} cannot be used as the data folder: {error.strerror}.") from None
        self.folder, self.changes = folder, Changes()
        self.battles = Store(folder / "battles.db")
        self.battles.battles()  # A foreign or newer file is refused now, and not at the first tap.
        self.card_file = folder / "cards.json"
        self._cards: tuple[alphastrike.Unit, ...] | None = None
        self._memos, self._answers = _slots(_POSITIONS_KEPT), _slots(_KEYS_KEPT)
        self._writing = Lock()

    def memo(self, battle: Battle) -> Memo:
        kept: list[Memo] = self._memos(battle.id)
        memo = next((memo for memo in kept if memo.scenario == battle.scenario), None) or Memo(
            battle.scenario
        )
        kept[:] = [memo]
        return memo

    def once(self, key: Hashable, write: Callable[[], Answer]) -> Answer:
        """What `write` gives, or gave when this key was first seen. A battle's journal keeps its own keys."""
        with self._writing:
            kept = self._answers(key) if key else []
            if not kept:
                kept.append(write())
                self.changes.announce()
            answer: Answer = kept[0]
            return answer

    def campaign(self, number: int, new: bool = False) -> CampaignStore:
        path = self.folder / f"campaign-{number}.db"
        if not (new or path.exists()):
            raise NotFound(f"There is no campaign {number}.")
        return CampaignStore(path)

    def campaign_name(self, number: int) -> str:
        path = self.folder / f"campaign-{number}.name"
        return path.read_text("utf-8", "replace") if path.exists() else f"Campaign {number}"

    def name_campaign(self, number: int, name: str | None) -> None:
        formats.save(self.folder / f"campaign-{number}.name", name or f"Campaign {number}", overwrite=True)

    def campaigns(self) -> dict[int, Campaign | None]:
        """None stands for a file that cannot be read. Its own page says why."""
        numbers = (path.stem.removeprefix("campaign-") for path in self.folder.glob("campaign-*.db"))
        found: dict[int, Campaign | None] = {}
        for number in sorted(map(int, filter(str.isdecimal, numbers))):
            try:
                found[number] = self.campaign(number).campaign()
            except NotFound:
                continue  # Its only battle was undone.
            except InputError:
                found[number] = None
        return found

    @property
    def cards(self) -> tuple[alphastrike.Unit, ...]:
        if self._cards is None:
            self._cards = units_of(formats.load(self.card_file).scenario) if self.card_file.exists() else ()
        return self._cards

    @cards.setter
    def cards(self, cards: tuple[alphastrike.Unit, ...]) -> None:
        self._cards = cards
        self.changes.announce()


def units_of(scenario: Scenario) -> tuple[alphastrike.Unit, ...]:
    if not (isinstance(scenario, alphastrike.Scenario) and scenario.units):
        raise InputError("This file holds no Alpha Strike units.")
    return scenario.units


async def _desk(request: Request) -> Desk:
    desk: Desk = request.app.state.desk
    return desk


Key = Annotated[
    str | None,
    Header(
        alias="Idempotency-Key",
        max_length=KEY_LENGTH,
        description="Any text of your own. A request that is sent again with the same key counts once.",
    ),
]


async def _request_key(request: Request, key: Key = None) -> Hashable:
    return key and (request.method, request.scope["path"], key)


TheDesk = Annotated[Desk, Depends(_desk)]
RequestKey = Annotated[Hashable, Depends(_request_key)]
