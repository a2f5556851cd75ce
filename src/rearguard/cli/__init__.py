"""This is the command line. Each command is a module here, which is imported only when it is run."""

import atexit
import gc
import io
import signal
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext
from importlib import import_module
from typing import Annotated, NoReturn

import typer

from rearguard.errors import InputError

COMMANDS = {
    "demo": "Rule on examples from both games.",
    "rule": "Say who must fall back, by which way, and why.",
    "check": "Say whether a move is a legal withdrawal.",
    "convert": "Turn a roster, map or saved game into a scenario file.",
    "seal": "Find the fewest units that cut off a retreat.",
    "scan": "List every unit as if it lost a melee now.",
    "plan": "Plan this turn's best captures for a side.",
    "threats": "Say what the enemy can capture next turn, and the remedies.",
    "odds": "Give a unit's exact chances under fire.",
    "simulate": "Play an Alpha Strike battle many times, with Forced Withdrawal and without.",
    "campaign": "Keep fates and repairs from battle to battle.",
    "serve": "Start the web app.",
    "site": "Write the app as static files for any web host.",
    "schema": "Print the JSON Schema of the scenario file.",
}


def _show_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        typer.echo(f"rearguard {version('rearguard')}")
        raise typer.Exit


def _rearguard(
    version: Annotated[
        bool, typer.Option("--version", help="Show the version.", callback=_show_version, is_eager=True)
    ] = False,
) -> None:
    """A referee for retreats in Alpha Strike and Tiller's Napoleonic and Civil War Battles.

    New here? Run: rearguard demo
    """


def _application(chosen: str | None) -> typer.Typer:
    """Only the `chosen` command can run. The rest are there to be listed and suggested."""
    app = typer.Typer(
        callback=_rearguard,
        add_completion=False,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    for name, summary in COMMANDS.items():
        command = import_module(f"rearguard.cli.{name}").command if name == chosen else lambda: None
        if isinstance(command, typer.Typer):
            app.add_typer(command, name=name, short_help=summary)
        else:
            app.command(name, short_help=summary)(command)
    return app


@contextmanager
def _stopped_by_ctrl_c() -> Iterator[None]:
    """A compiled library that is interrupted as it loads prints a traceback and raises its own error."""
    stderr, before = sys.stderr, signal.getsignal(signal.SIGINT)

    def stop(*_: object) -> NoReturn:
        sys.stderr = io.StringIO()
        raise KeyboardInterrupt

    # A job in a script's background is meant to ignore it.
    if before is signal.default_int_handler:
        signal.signal(signal.SIGINT, stop)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, before)
        if sys.stderr is not stderr:
            sys.stderr = stderr
            raise KeyboardInterrupt


def main(arguments: Sequence[str] | None = None) -> None:
    """Runs one command and exits: with 2 for bad input, and with 130 after Ctrl-C."""
    arguments = list(sys.argv[1:] if arguments is None else arguments) or ["--help"]
    # A ruling makes many lasting objects and few cycles: collecting often, or at exit, is waste.
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)
    if isinstance(sys.stdout, io.TextIOWrapper):
        # A console that lacks a letter of a name gets its number.
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        chosen = next((word for word in arguments if not word.startswith("-")), None)
        with nullcontext() if chosen == "serve" else _stopped_by_ctrl_c():
            _application(chosen)(arguments, prog_name="rearguard")
    except InputError as error:
        typer.echo(str(error), err=True)
        sys.exit(2)
    except KeyboardInterrupt:
        sys.exit(130)
