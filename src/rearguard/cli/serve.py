"""This is the command `rearguard serve`."""

import io
import webbrowser
from pathlib import Path
from threading import Thread
from typing import Annotated

import platformdirs
import segno
import typer

from rearguard.errors import printable
from rearguard.web.guards import Access
from rearguard.web.server import Server

PORT = 8642


def command(
    port: Annotated[int, typer.Option(min=0, max=65535, metavar="N", help="0 takes any free port.")] = PORT,
    data: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Where battles are kept. Unless given, your user data folder."),
    ] = None,
    share: Annotated[
        bool, typer.Option("--share", help="Let phones on this network join, by a secret link.")
    ] = False,
    no_browser: Annotated[bool, typer.Option("--no-browser", help="Do not open the browser.")] = False,
) -> None:
    """Start the web app: cards, battlefield, melee board and campaigns. It needs no internet."""
    folder = data or platformdirs.user_data_path("rearguard", appauthor=False)
    server = Server(folder, port, share)
    access = server.access

    def say_where() -> None:
        typer.echo(f"Rearguard is at {access.link()}")
        if share:
            _invite(access)
        typer.echo(f"Every tap is saved in {printable(str(folder))}. Press Ctrl-C to stop.")
        typer.echo("Warming up.")

    def say_ready() -> None:
        typer.echo("Ready.")
        if not no_browser:
            # A text-mode browser would not return until it is closed.
            Thread(target=webbrowser.open, args=[access.link()], daemon=True).start()

    server.play(say_where, say_ready)


def _invite(access: Access) -> None:
    if not access.addresses:
        typer.echo("This computer is on no network, so no phone can join. Connect it, and start again.")
        return
    first, *others = map(access.link, access.addresses)
    # Drawn with colours and spaces, which every console's encoding has.
    code = io.StringIO()
    segno.make_qr(first).terminal(code, border=2)
    typer.echo(f"\nOn a phone on the same network, scan this or open {first}\n")
    typer.echo(code.getvalue(), color=True)
    for link in others:
        typer.echo(f"On another of this computer's networks: {link}")
    typer.echo("Anyone with the link can change your battles. It is new each time.")
