"""Sends a command's answer to the terminal or to a file."""

import errno
import json
import os
import sys
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import cycle
from pathlib import Path

import typer

from rearguard import formats
from rearguard.errors import InputError, printable, quoted
from rearguard.views.lines import Line, layout

_STARTED = time.monotonic()
_PATIENCE_SECONDS = 1
_FRAME_SECONDS = 0.1
_WIDEST = 100
# Every picture since 0.1.0 opens with these. A drawing program rewrites both when it saves one.
_PICTURE_START = b'<svg xmlns="http://www.w3.org/2000/svg" viewBox="'
_PICTURE_STYLE = b"""'Liberation Sans',sans-serif" text-anchor="middle" stroke-linejoin="round" stroke-"""


@dataclass(frozen=True)
class Output:
    """It holds a command's --json, --svg and --force. A bad path is refused before any work is done."""

    as_json: bool
    svg: Path | None
    force: bool

    def __post_init__(self) -> None:
        if self.svg:
            _check_svg(self.svg, self.force)

    def send(
        self, lines: Callable[[], Iterable[Line]], data: Callable[[], object], picture: Callable[[], str]
    ) -> None:
        """Draws an answer if a picture is wanted, and then prints it. Only the forms wanted are made."""
        self.draw(picture)
        self.tell(lines, data)

    def draw(self, picture: Callable[[], str]) -> None:
        if not self.svg:
            return
        with working("Drawing"):
            drawing = picture()
        save_svg(self.svg, drawing, self.force)

    def tell(self, lines: Callable[[], Iterable[Line]], data: Callable[[], object]) -> None:
        if self.as_json:
            show_json(data())
        else:
            show(lines())


def write(text: str) -> None:
    """Writes to standard output. If its reader has gone, as `head` does, the command still ends as usual."""
    try:
        sys.stdout.write(text)
        sys.stdout.flush()
    except OSError as error:
        # Windows reports a closed pipe as EINVAL.
        if error.errno not in (errno.EPIPE, errno.EINVAL):
            raise InputError(f"The answer cannot be written: {error.strerror}.") from None
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def show(lines: Iterable[Line]) -> None:
    """Prints lines wrapped to the terminal's width, and in colour where it has colours."""
    from rich.console import Console
    from rich.segment import Segment, Segments
    from rich.style import Style

    console = Console()
    with working("Writing"):
        spans = list(layout(lines, min(console.width, _WIDEST)))
    if console.is_terminal:
        console.print(Segments(Segment(text, Style.parse(style)) for text, style in spans), crop=False)
    else:
        write("".join([text for text, _ in spans]))


def show_json(data: object) -> None:
    """Prints JSON in ASCII, which any console carries: indented for a person, on one line for a program."""
    with working("Writing"):
        text = json.dumps(data, indent=2 if sys.stdout.isatty() else None)
    write(text + "\n")


def note(text: str) -> None:
    """Prints an aside on standard error."""
    typer.echo(printable(text), err=True)


def _check_svg(path: Path, force: bool) -> None:
    """Refuses a path where a picture must not go."""
    if path.suffix.lower() != ".svg" and (path.suffix or str(path) == "-" or os.path.lexists(path)):
        raise InputError(f"--svg: {quoted(path)} must end in .svg.")
    if force or not os.path.lexists(path) or _is_our_picture(path):
        return
    what = "a link to another file" if path.is_symlink() else "not a picture that Rearguard drew"
    raise InputError(f"--svg: {quoted(path)} is {what}. Choose another name, or give --force to replace it.")


def _is_our_picture(path: Path) -> bool:
    if path.is_symlink() or not path.is_file():
        return False
    try:
        with path.open("rb") as stream:
            start = stream.read(2**16)
    except OSError:
        return False
    return start.startswith(_PICTURE_START) and _PICTURE_STYLE in start


def save_svg(path: Path, picture: str, force: bool = False) -> None:
    """Writes a picture. Without `force`, the only file that it replaces is a picture that Rearguard drew."""
    _check_svg(path, force)
    formats.save(path, picture, overwrite=True)
    note(f"Drew {path}")


@contextmanager
def working(doing: str) -> Iterator[None]:
    """Shows a spinner on a terminal once the command has taken a second. Print nothing inside it."""
    done, stream = threading.Event(), sys.stderr

    # Not rich's: a thread that competes with the work takes over a second to import it.
    def spin() -> None:
        line, frames = "", cycle("-\\|/")
        while not done.wait(_FRAME_SECONDS):
            if (seconds := time.monotonic() - _STARTED) >= _PATIENCE_SECONDS:
                line = f"{next(frames)} {doing} {seconds:.0f} s"
                print(f"\r{line}", end="", file=stream, flush=True)
        if line:
            print(f"\r{' ' * len(line)}\r", end="", file=stream, flush=True)

    if not stream.isatty():
        yield
        return
    spinner = threading.Thread(target=spin, daemon=True)
    spinner.start()
    try:
        yield
    finally:
        done.set()
        spinner.join()
