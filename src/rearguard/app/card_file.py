"""The Alpha Strike cards that the players have loaded, which all their battles share."""

from pathlib import Path

from rearguard import alphastrike, formats
from rearguard.app.memo import InWorker
from rearguard.app.routing import Files
from rearguard.errors import InputError
from rearguard.model import Position

Cards = tuple[alphastrike.Unit, ...]

_IN_PLAY = ("side", "at", "facing", "hits", "heat", "stunned")


class CardFile:
    def __init__(self, path: Path, in_worker: InWorker) -> None:
        self.path, self._in_worker = path, in_worker
        self._cards: Cards | None = None

    def cards(self) -> Cards:
        if self._cards is None:
            self._cards = cards_in(self.path)
        return self._cards

    def replace(self, files: Files) -> tuple[str, ...]:
        """Keeps the units in an upload in place of the cards so far, and returns its reader's notes."""
        self._cards, notes = self._in_worker(_keep_cards, files, self.path)
        return notes


def cards_in(path: Path) -> Cards:
    return units_of(formats.load(path).scenario) if path.exists() else ()


def _keep_cards(files: Files, path: Path) -> tuple[Cards, tuple[str, ...]]:
    scenario, notes = formats.read_upload(files)
    unhurt = [unit.written() | dict.fromkeys(_IN_PLAY) for unit in units_of(scenario)]
    fresh = alphastrike.Scenario.read({"units": unhurt})
    formats.save(path, formats.dump(fresh, "json"), overwrite=True)
    return fresh.units, notes


def units_of(scenario: Position) -> Cards:
    if not (isinstance(scenario, alphastrike.Scenario) and scenario.units):
        raise InputError("This file holds no Alpha Strike units.")
    return scenario.units
