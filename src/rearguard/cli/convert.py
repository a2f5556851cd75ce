"""Implements `rearguard convert`."""

import io
import sys
from pathlib import Path
from typing import Annotated, Literal

import typer

from rearguard import formats
from rearguard.cli.arguments import AsJson, Cards, File, Settings, read
from rearguard.cli.output import note, show_json, working, write
from rearguard.errors import InputError, quoted
from rearguard.reasons import counted

_ENDINGS: dict[str, Literal["yaml", "json"]] = {".yaml": "yaml", ".yml": "yaml", ".json": "json"}


def command(
    file: File,
    out: Annotated[
        Path | None,
        typer.Option(
            "--out", "-o", metavar="OUT", help="A .yaml or .json file; standard output unless given."
        ),
    ] = None,
    force: Annotated[bool, typer.Option("--force", help="Replace OUT if it exists.")] = False,
    settings: Settings = None,
    cards: Cards = None,
    as_json: AsJson = False,
) -> None:
    """Turn a roster, map or saved game into a scenario file that rules the same and stands alone."""
    if str(out) == "-":
        out = None
    if out and out.suffix.lower() not in _ENDINGS:
        raise InputError(f"-o: {quoted(out)} must end in .yaml or .json.")
    scenario = read(file, settings, cards)
    if as_json and not out:
        show_json(scenario.written())
        return
    with working("Writing"):
        text = formats.dump(scenario, _ENDINGS[out.suffix.lower()] if out else "yaml")
    if not out:
        # A scenario file is UTF-8, whatever the console's encoding.
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(encoding="utf-8")
        write(text)
        return
    formats.save(out, text, overwrite=force)
    if as_json:
        show_json({"file": str(out), "rules": scenario.rules, "units": len(scenario.units)})
    else:
        note(f"Wrote {out}: {counted(len(scenario.units), 'unit')}.")
