"""The Alpha Strike cards that the players have loaded, which all their battles share."""

from functools import lru_cache
from pathlib import Path

from rearguard import alphastrike, formats
from rearguard.alphastrike.card import Card
from rearguard.app.memo import InWorker
from rearguard.app.routing import Files
from rearguard.errors import InputError
from rearguard.model import Position

Cards = tuple[alphastrike.Unit, ...]

_ON_A_CARD = {"name", "base", *Card.model_fields}


class CardFile:
    def __init__(self, own: Path, in_worker: InWorker) -> None:
        self.own, self._in_worker = own, in_worker
        self.built_in: Path | None = None
        """A site's own cards, which serve until the players load others."""

    @property
    def path(self) -> Path:
        """The file whose cards are in use."""
        return self.built_in if self.built_in and not self.own.exists() else self.own

    def cards(self) -> Cards:
        return cards_in(self.path)

    def replace(self, files: Files) -> tuple[str, ...]:
        """Keeps the units in an upload in place of the cards so far, and returns its reader's notes."""
        return self._in_worker(_keep_cards, files, self.own)


def cards_in(path: Path) -> Cards:
    return _cards_of(path.read_bytes(), path.name) if path.exists() else ()


@lru_cache(maxsize=1)
def _cards_of(content: bytes, name: str) -> Cards:
    """The cards are remembered by the file's content, because another tab or worker may replace it."""
    return units_of(formats.read(content, name).scenario)


def card_file_text(scenario: Position) -> str:
    """Gives the units of a scenario as unhurt cards, in the form in which they are kept."""
    written = (unit.written() for unit in units_of(scenario))
    unhurt = [{key: value for key, value in unit.items() if key in _ON_A_CARD} for unit in written]
    return formats.dump(alphastrike.Scenario.read({"units": unhurt}), "json")


def _keep_cards(files: Files, path: Path) -> tuple[str, ...]:
    scenario, notes = formats.read_upload(files)
    formats.save(path, card_file_text(scenario), overwrite=True)
    return notes


def units_of(scenario: Position) -> Cards:
    if not (isinstance(scenario, alphastrike.Scenario) and scenario.units):
        raise InputError("This file holds no Alpha Strike units.")
    return scenario.units
