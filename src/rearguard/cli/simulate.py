"""This is the command `rearguard simulate`."""

import json
import os
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer

from rearguard import formats
from rearguard.alphastrike import Scenario
from rearguard.alphastrike.simulation.study import GAMES, SEED
from rearguard.cli.arguments import AsJson, Cards, File, Settings, SvgPath, of_game, read
from rearguard.cli.output import Output, note, working
from rearguard.errors import InputError, quoted
from rearguard.reasons import counted
from rearguard.simulating import Interrupted, Simulation, simulate

_SAVED_NAMES = ("on-??.json", "off-??.json", "*-on-??.json", "*-off-??.json")


def command(
    file: File,
    games: Annotated[
        int, typer.Option(metavar="N", help="Games with the rule, and as many without.")
    ] = GAMES,
    seed: Annotated[int, typer.Option(metavar="N", help="The same seed gives the same answer.")] = SEED,
    vary: Annotated[
        list[str] | None,
        typer.Option(
            metavar="KEY=A,B",
            help="Compare settings, as in Davion.targets=fighting,finish or Kurita.skill=3,4. Repeatable.",
        ),
    ] = None,
    repairs: Annotated[str, typer.Option(metavar="PRICES", help="aces or hot-spots.")] = "aces",
    jobs: Annotated[
        int | None, typer.Option(metavar="N", help="How many processes; by default one for each core.")
    ] = None,
    dask: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Play on the Dask cluster with this scheduler.")
    ] = None,
    save_games: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Write ten games of each run, to open in the app.")
    ] = None,
    settings: Settings = None,
    cards: Cards = None,
    as_json: AsJson = False,
    svg: SvgPath = None,
    force: Annotated[bool, typer.Option("--force", help="Let --svg and --save-games replace files.")] = False,
) -> None:
    """Play an Alpha Strike battle to its end many times, with Forced Withdrawal and without.

    Ctrl-C gives the figures so far.
    """
    varied = _varied(vary or ())
    output = Output(as_json, svg, force)
    if save_games:
        _check_folder(save_games, force)
    scenario = of_game(read(file, settings, cards), Scenario, "simulate")
    try:
        with _progress_bar() as progress:
            found = simulate(
                scenario, games, seed, vary=varied, repairs=repairs, jobs=jobs, dask=dask, progress=progress
            )
    except Interrupted as stop:
        if stop.so_far:
            _report(stop.so_far, output)
        raise
    _report(found, output)
    if save_games:
        _save(found, save_games, force)


def _varied(given: Iterable[str]) -> dict[str, list[str]]:
    varied: dict[str, list[str]] = {}
    for text in given:
        key, _, written = (part.strip() for part in text.rpartition("="))
        values = [value.strip() for value in written.split(",")]
        if not (key and all(values)):
            raise InputError(f"--vary: {quoted(text)} is not KEY=A,B, as in Davion.targets=fighting,finish.")
        varied.setdefault(key, []).extend(values)
    return varied


@contextmanager
def _progress_bar() -> Iterator[Callable[[int, int], None] | None]:
    """Shows on a terminal how many of the games have been played, and wipes the bar afterwards."""
    if not sys.stderr.isatty():
        yield None
        return
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    label, bar, _, time_left = Progress.get_default_columns()
    console = Console(file=sys.stderr)
    shown = Progress(
        label,
        bar,
        MofNCompleteColumn(),
        time_left,
        console=console,
        transient=True,
        redirect_stdout=False,
        redirect_stderr=False,
    )
    task = shown.add_task("Playing (Ctrl-C stops)", total=None)
    with shown:
        yield lambda played, total: shown.update(task, completed=played, total=total)


def _report(found: Simulation, output: Output) -> None:
    """Prints first, so that a picture which cannot be saved does not cost the figures of a long wait."""
    output.tell(found.lines, found.json)
    output.draw(found.svg)


def _check_folder(folder: Path, force: bool) -> None:
    """Refuses before the games are played, so that no wait is wasted."""
    if os.path.lexists(folder) and not folder.is_dir():
        raise InputError(f"--save-games: {quoted(folder)} is a file, not a folder.")
    if not force and any(path for names in _SAVED_NAMES for path in folder.glob(names)):
        raise InputError(
            f"--save-games: {quoted(folder)} already holds saved games. "
            "Choose another folder, or give --force to replace them."
        )


def _save(found: Simulation, folder: Path, force: bool) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"--save-games: {quoted(folder)} cannot be made: {error.strerror}.") from None
    saved = 0
    with working("Refereeing the saved games"):
        for name, battle in found.battles():
            formats.save(folder / f"{name}.json", json.dumps(battle.written()), overwrite=force)
            saved += 1
    note(f"Saved {counted(saved, 'game')} in {folder}")
