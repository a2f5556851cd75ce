"""Answers what the pages ask of the campaigns in the data folder."""

from contextlib import suppress
from typing import Any, NamedTuple

from rearguard.battle import Battle
from rearguard.campaign import Campaign, Step
from rearguard.campaign.under_way import came_from
from rearguard.errors import InputError
from rearguard.store import NotFound
from rearguard.store.campaign_folder import CampaignFolder

NEW = 0
"""In an address, this number stands for a campaign that is yet to be started."""


class Membership(NamedTuple):
    """This says that a running battle belongs to a campaign."""

    number: int
    name: str
    recorded: Step | None
    expected: bool
    """It says whether the campaign began the battle, or has had its record undone."""


def name_of(number: int, name: str | None) -> str:
    return name or f"Campaign {number}"


class Campaigns(CampaignFolder):
    def name(self, number: int) -> str:
        try:
            return name_of(number, self.store(number).name())
        except InputError:
            return name_of(number, None)

    def all(self) -> dict[int, Campaign | None]:
        """Returns each campaign by its number. None stands for a file that cannot be read."""
        found: dict[int, Campaign | None] = {}
        for number in self.numbers():
            try:
                found[number] = self.store(number).overview().campaign
            except NotFound:
                continue
            except InputError:
                found[number] = None
        return found

    def of(self, battle: Battle[Any, Any]) -> list[Membership]:
        """Returns the campaigns that have recorded this battle, or that expect it."""
        found = []
        for number in self.numbers():
            with suppress(InputError):  # A file that cannot be read says so on its own page.
                if tie := self.store(number).tie(str(battle.id)):
                    expected = tie.begun or tie.undone is not None
                    found.append(Membership(number, name_of(number, tie.name), tie.recorded, expected))
        return found

    def own_number(self, battle: Battle[Any, Any]) -> int:
        """Returns the number of the campaign that this battle is for, or NEW. Mere namesakes do not count."""
        numbers = [one.number for one in self.of(battle) if one.expected] or [
            number
            for number, campaign in self.all().items()
            if campaign and came_from(campaign, battle.start)
        ]
        return numbers[0] if len(numbers) == 1 else NEW
