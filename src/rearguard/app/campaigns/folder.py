"""The campaigns in the data folder, each in a file of its own and known by its number."""

from pathlib import Path

from rearguard import formats
from rearguard.campaign import Campaign
from rearguard.errors import InputError
from rearguard.store import CampaignStore, NotFound


class Campaigns:
    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def store(self, number: int, new: bool = False) -> CampaignStore:
        path = self._folder / f"campaign-{number}.db"
        if not (new or path.exists()):
            raise NotFound(f"There is no campaign {number}.")
        return CampaignStore(path)

    def name(self, number: int) -> str:
        path = self._folder / f"campaign-{number}.name"
        return path.read_text("utf-8", "replace") if path.exists() else f"Campaign {number}"

    def rename(self, number: int, name: str | None) -> None:
        formats.save(self._folder / f"campaign-{number}.name", name or f"Campaign {number}", overwrite=True)

    def all(self) -> dict[int, Campaign | None]:
        """None stands for a file that cannot be read. Its own page says why."""
        numbers = (path.stem.removeprefix("campaign-") for path in self._folder.glob("campaign-*.db"))
        found: dict[int, Campaign | None] = {}
        for number in sorted(map(int, filter(str.isdecimal, numbers))):
            try:
                found[number] = self.store(number).campaign()
            except NotFound:
                continue  # Its only battle was undone.
            except InputError:
                found[number] = None
        return found
