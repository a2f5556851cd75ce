"""Holds a file's bytes, the way to the files that it names, and what a reader makes of it."""

import io
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path, PureWindowsPath
from typing import IO, Any

from rearguard import limits as model_limits
from rearguard.errors import InputError, Problem, quoted
from rearguard.formats import limits
from rearguard.formats.cards import CardFile


class Files:
    """Finds files among those of an upload, and counts what one load has read."""

    how_to_give_cards = "Load one first, or send it along with the list."

    def __init__(self, given: Mapping[str, bytes]) -> None:
        self._given = {PureWindowsPath(name).name.casefold(): data for name, data in given.items()}
        self._count = self._bytes = 0

    def was_sent(self, name: str) -> bool:
        return PureWindowsPath(name).name.casefold() in self._given

    def find(self, name: str, beside: str, folder: str | None) -> tuple[str, bytes]:
        short = PureWindowsPath(name).name
        if (data := self._given.get(short.casefold())) is None:
            cause = f"It needs the file {quoted(name)}. Send that along with it."
            raise InputError([Problem(cause, missing=short)])
        return short, data

    def count(self, data: bytes) -> None:
        self._count += 1
        self._bytes += len(data)
        if self._count > limits.FILES:
            raise InputError(f"More than the limit of {limits.FILES} files are named.")
        if self._bytes > limits.BYTES:
            raise InputError(f"There is more to read than the limit of {limits.BYTES >> 20} MB.")


class Disk(Files):
    """Finds files on disk. A name written on Windows, in any letter case, is found on any system."""

    how_to_give_cards = "Give one with --cards FILE, or under `cards` in a scenario."

    def __init__(self) -> None:
        super().__init__({})

    def find(self, name: str, beside: str, folder: str | None) -> tuple[str, bytes]:
        here, written = Path(beside).parent, name.replace("\\", "/")
        folders = (".", f"../{folder}", folder, "..") if folder else (".",)
        try:
            for place in folders:
                if (path := _in_any_case(here, Path(place, written))).is_file():
                    with path.open("rb") as stream:
                        return str(path), read_bounded(stream)
        except (OSError, ValueError) as error:
            raise InputError(f"{quoted(name)} cannot be read: {why_not(error)}.") from None
        where = f"beside it or in a folder {folder}" if folder else f"in {here.resolve()}"
        cause = f"It needs the file {quoted(name)}, which is not {where}."
        raise InputError([Problem(cause, missing=PureWindowsPath(name).name)])


def _in_any_case(here: Path, path: Path) -> Path:
    for part in path.parts:
        if not (here / part).exists() and here.is_dir():
            alike = (entry.name for entry in sorted(here.iterdir()))
            part = next((name for name in alike if name.casefold() == part.casefold()), part)
        here /= part
    return here


def read_bounded(stream: IO[bytes]) -> bytes:
    """Reads enough of a stream to tell that it is past the limit, and no more."""
    data = io.BytesIO()
    while data.tell() <= limits.BYTES and (chunk := stream.read(2**20)):
        data.write(chunk)
    return data.getvalue()


def why_not(error: Exception) -> str:
    return str(getattr(error, "strerror", None) or error).lower()


@dataclass(frozen=True)
class Source:
    name: str
    data: bytes
    files: Files
    named_by: tuple["Source", ...] = ()
    """These are the files that led to it."""
    cards: CardFile = field(default_factory=CardFile)

    def error(self, cause: str, line: int | None = None) -> InputError:
        return InputError([Problem(cause, (), self.name, line)])

    def text(self, encoding: str, refusal: str) -> str:
        try:
            return self.data.decode(encoding)
        except UnicodeDecodeError as error:
            raise self.error(refusal, error.object.count(b"\n", 0, error.start) + 1) from None

    def check_line_count(self) -> None:
        if max(self.data.count(b"\n"), self.data.count(b"\r")) > limits.LINES:
            raise self.error(f"The file has more than the limit of {limits.LINES:,} lines.")

    def open(self, name: str, folder: str | None = None, line: int | None = None) -> "Source":
        """Opens a file that this one names on `line`. It may also lie in a `folder` near this one's."""
        try:
            found, data = self.files.find(name, self.name, folder)
            self.files.count(data)
            if any(source.data == data for source in (self, *self.named_by)):
                raise InputError(f"{quoted(name)} leads back to itself.")
            if len(self.named_by) == limits.NESTING:
                raise InputError(f"Files name files deeper than the limit of {limits.NESTING}.")
        except InputError as error:
            raise InputError(
                replace(problem, file=self.name, line=line) if line else problem for problem in error.problems
            ) from None
        return Source(found, data, self.files, (*self.named_by, self), self.cards)


@dataclass
class Draft:
    """A draft is a scenario's plain data before it is checked."""

    data: dict[str, Any]
    notes: list[str] = field(default_factory=list)
    """The notes say what the reader left out or guessed."""
    problems: list[Problem] = field(default_factory=list)
    """These are the faults that the reader could read past."""
    locate: Callable[[Sequence[Problem]], Iterable[Problem]] = iter
    """This gives problems their lines."""

    def located(self, problems: Sequence[Problem], file: str) -> list[Problem]:
        return [replace(problem, file=problem.file or file) for problem in self.locate(problems)]


def too_large(columns: int, rows: int) -> str | None:
    """Returns the refusal of a map whose stated size is past the limit, or None."""
    side, hexes = model_limits.MAP_SIDE, model_limits.MAP_HEXES
    if not (0 < columns <= side and 0 < rows <= side and columns * rows <= hexes):
        return f"A map of {columns} by {rows} is past the limit: 1 to {side:,} a side, and {hexes:,} hexes."
    return None
