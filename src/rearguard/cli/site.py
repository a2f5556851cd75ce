"""This is the command `rearguard site`."""

from pathlib import Path
from typing import Annotated

import platformdirs
import typer

from rearguard import formats
from rearguard.app.card_file import card_file_text
from rearguard.cli.output import note
from rearguard.reasons import counted
from rearguard.site.build import build


def command(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="An earlier site in it is replaced.")],
    cards: Annotated[
        str | None, typer.Option(metavar="FILE", help="A card file that players can search at once.")
    ] = None,
    wheels: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Files to use in place of those that it would fetch.")
    ] = None,
) -> None:
    """Write the app as static files. They run in a phone's browser, with no server and no signal."""
    card_text = None
    if cards:
        scenario, notes = formats.load(cards)
        card_text = card_file_text(scenario)
        for text in (*notes, f"Building in {counted(len(scenario.units), 'card')}."):
            note(text)
    cache = platformdirs.user_cache_path("rearguard", appauthor=False) / "site"
    size = build(folder, cache, wheels, card_text, note)
    note(f"Wrote {folder}: {size / 1e6:.1f} MB. Put it on any host with https.")
