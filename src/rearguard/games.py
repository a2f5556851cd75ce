"""The one list of games. Each part of a game is imported when it is first used."""

from dataclasses import dataclass
from functools import cached_property
from importlib import import_module
from pkgutil import resolve_name
from typing import Any

from rearguard.errors import InputError, Problem
from rearguard.game import Game
from rearguard.model import Position, choose, fold


@dataclass(frozen=True)
class Listed:
    """Where the parts of one game are. They lie on three floors, so each is given by its name."""

    rules: tuple[str, ...]
    """The names that a scenario file may give under `rules`."""
    game_name: str
    """Names a `Game`, as 'module:NAME'."""
    views_name: str
    """Names a package with the modules `rulings`, `picture` and `sheets`: see `rearguard.views.games`."""
    screens_name: str
    """Names an `app.screens.Screens`, as 'module:NAME'."""

    @cached_property
    def game(self) -> Game[Any]:
        game: Game[Any] = resolve_name(self.game_name)
        return game

    def view(self, module: str) -> Any:
        return import_module(f"{self.views_name}.{module}")


GAMES: dict[str, Listed] = {}
"""Each game, under every name that `rules` may give it."""


def register(listed: Listed) -> None:
    GAMES.update(dict.fromkeys(listed.rules, listed))


register(
    Listed(
        ("alpha-strike",),
        "rearguard.alphastrike.game:GAME",
        "rearguard.views.alphastrike",
        "rearguard.app.alphastrike.screens:SCREENS",
    )
)
register(
    Listed(
        ("napoleonic", "civil-war"),
        "rearguard.napoleonic.game:GAME",
        "rearguard.views.napoleonic",
        "rearguard.app.napoleonic.screens:SCREENS",
    )
)


def all_games() -> list[Listed]:
    return list(dict.fromkeys(GAMES.values()))


def game_of(scenario: Position) -> Game[Any]:
    return GAMES[scenario.rules].game


def rules_of(data: object) -> str:
    """Returns the game that plain data names under `rules`."""
    if not isinstance(data, dict):
        raise InputError("This is not a scenario, which is a set of keys such as `rules` and `units`.")
    rules = next((value for key, value in data.items() if fold(str(key)) == "rules"), None)
    if not rules:
        raise InputError([Problem(f"This is missing. Name the game: {', '.join(GAMES)}.", ("rules",))])
    try:
        return choose("a game", GAMES)(rules)
    except ValueError as error:
        raise InputError([Problem(str(error), ("rules",))]) from None


def read_scenario(data: object) -> Position:
    """Returns the scenario that plain data describes. The data can name no files."""
    scenario: Position = GAMES[rules_of(data)].game.scenario.read(data)
    return scenario
