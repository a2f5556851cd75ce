"""Declares the arguments and options that several commands take, and reads FILE for them."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import Annotated, TypeVar

import typer
import yaml

from rearguard import formats
from rearguard.cli.output import note, working
from rearguard.errors import InputError, quoted
from rearguard.model import Position

File = Annotated[
    str, typer.Argument(metavar="FILE", help="A scenario, roster or saved game; - for standard input.")
]
UnitName = Annotated[str, typer.Argument(metavar="UNIT", help="The unit's name.")]
Settings = Annotated[
    list[str] | None,
    typer.Option("--set", metavar="KEY=VALUE", help="Override an option, as in weak_zoc=on. Repeatable."),
]
AsJson = Annotated[bool, typer.Option("--json", help="Print one JSON document and nothing else.")]
SvgPath = Annotated[Path | None, typer.Option("--svg", metavar="PATH", help="Draw it in this file.")]
Force = Annotated[
    bool, typer.Option("--force", help="With --svg: replace a file that Rearguard did not draw.")
]
Cards = Annotated[
    list[str] | None,
    typer.Option("--cards", metavar="FILE", help="A card file, for a list that only names its cards."),
]
Whole = Annotated[bool, typer.Option("--whole", help="Draw all of a large hex map.")]

Scenario = TypeVar("Scenario", bound=Position)


def read(file: str, settings: Iterable[str] | None = None, cards: Iterable[str] | None = None) -> Position:
    """Reads FILE under `--set` and `--cards`. What its reader left out or guessed goes to standard error."""
    with working("Reading"):
        loaded = formats.load(file, cards or ())
    for text in loaded.notes:
        note(text)
    if not settings:
        return loaded.scenario
    options = dict(map(_setting, settings))
    try:
        changed = loaded.scenario.with_options(**options)
    except InputError as error:
        raise InputError(replace(problem, file="--set") for problem in error.problems) from None
    for text in changed.doubts():
        if text not in loaded.notes:
            note(text)
    return changed


def of_game(scenario: Position, game: type[Scenario], command: str) -> Scenario:
    """Returns `scenario`, or refuses it where the command belongs to another game."""
    if not isinstance(scenario, game):
        raise InputError(f"'{command}' is not for this file's rules, which are {scenario.rules}.")
    return scenario


def _setting(text: str) -> tuple[str, object]:
    key, _, written = text.partition("=")
    try:
        value = yaml.load(written, yaml.BaseLoader)
    except (yaml.YAMLError, RecursionError):
        value = None
    if value in (None, ""):
        raise InputError(f"--set: {quoted(text)} is not KEY=VALUE, as in weak_zoc=on.")
    return key, value
