"""Keeps the cards that the players have loaded, which all their battles share."""

from functools import lru_cache
from pathlib import Path
from typing import Any

from rearguard import formats
from rearguard.app.memo import InWorker
from rearguard.app.routing import Files
from rearguard.app.screens import screens_of
from rearguard.errors import InputError
from rearguard.games import all_games, game_of, read_scenario
from rearguard.model import Position
from rearguard.reasons import listed

Cards = tuple[Any, ...]
"""They are units of a game that has cards."""

_LARGEST_USUAL_FORCE = 100


class CardFile:
    def __init__(self, own: Path, in_worker: InWorker) -> None:
        self.own, self._in_worker = own, in_worker
        self.built_in: Path | None = None
        """These are a site's own cards, which serve until the players load others."""

    @property
    def path(self) -> Path:
        """Gives the file whose cards are in use."""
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
    written, kept = [unit.written() for unit in units_of(scenario)], screens_of(scenario).card_keys
    unhurt = [{key: value for key, value in unit.items() if key in kept} for unit in written]
    return formats.dump(read_scenario({"rules": scenario.rules, "units": unhurt}), "json")


def _keep_cards(files: Files, path: Path) -> tuple[str, ...]:
    scenario, notes = formats.read_upload(files)
    formats.save(path, card_file_text(scenario), overwrite=True)
    return notes


def looks_like_a_card_file(scenario: Position) -> bool:
    return len(scenario.units) > _LARGEST_USUAL_FORCE and not any(unit.side for unit in scenario.units)


def units_of(scenario: Position) -> Cards:
    """Returns a scenario's units, and refuses one that has none of a game with cards."""
    if not (game_of(scenario).has_cards and scenario.units):
        titles = [one.game.title for one in all_games() if one.game.has_cards]
        raise InputError(f"This file holds no {listed(titles, 'or')} units.")
    return tuple(scenario.units)
