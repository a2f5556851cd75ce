"""Reads the scenario file and the files of other tools, and writes a scenario back."""

import os
import re
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path, PureWindowsPath
from typing import Any

from rearguard.errors import InputError, Problem
from rearguard.formats.cards import CardFile, Record, search_cards
from rearguard.formats.checking import Loaded, checked
from rearguard.formats.document import value_of
from rearguard.formats.registry import draft_of, format_of, only_names_cards
from rearguard.formats.source import Disk, Files, Source, read_bounded, why_not
from rearguard.formats.writing import dump, save
from rearguard.games import read_scenario
from rearguard.model import Piece

__all__ = [
    "Loaded",
    "dump",
    "load",
    "open_source",
    "read",
    "read_scenario",
    "read_source",
    "read_upload",
    "save",
    "schema",
    "search_cards",
    "unsent_parameters",
]

_PASTED = "<pasted text>"
_TILLER_PARTS = {"tiller.map", "tiller.oob", "tiller.pdt"}

FilePath = str | os.PathLike[str]


def load(path: FilePath, cards: Iterable[FilePath] = ()) -> Loaded:
    """Reads a file of any format, with the files that it names. `cards` are the paths of card files."""
    return read_source(open_source(path, cards))


def open_source(path: FilePath, cards: Iterable[FilePath] = ()) -> Source:
    """Does the first half of `load`. `-` is standard input, and a web link stands for itself."""
    name = os.fspath(path)
    try:
        if name == "-":
            name, data = "<stdin>", read_bounded(sys.stdin.buffer)
        elif re.match("https?://", name):
            name, data = "<link>", name.encode()
        else:
            with Path(name).open("rb") as stream:
                data = read_bounded(stream)
    except (OSError, ValueError) as error:
        raise InputError([Problem(f"It cannot be read: {why_not(error)}.", file=name)]) from None
    units = [unit for file in cards for unit in _cards_in(open_source(file))]
    return Source(name, data, Disk(), cards=CardFile(units))


def read_source(source: Source) -> Loaded:
    """Does the second half of `load`."""
    with _reading(source):
        return checked(draft_of(source), source.name)


def read(data: bytes, name: str, files: Mapping[str, bytes] | None = None) -> Loaded:
    """Reads as `load` does, but never touches the disk: a file that `data` names must be among `files`."""
    return read_source(Source(name, data, Files(files or {})))


def read_upload(
    given: str | Mapping[str, bytes], cards: Sequence[Piece] = (), *, whole_battle: bool = False
) -> Loaded:
    """Reads pasted text, or the one of several files that none of the others names.

    A list that only names its cards finds them in a card file that comes with it, or else among `cards`.
    With `whole_battle`, a Tiller map alone is refused as still missing its scenario.
    """
    files = {_PASTED: _unfenced(given).encode(errors="replace")} if isinstance(given, str) else given
    upload = Files(files)
    sources = [Source(name, data, upload) for name, data in files.items()]
    main, card_files = _main_file(sources, whole_battle)
    units = [unit for source in card_files for unit in _cards_in(source)]
    return read_source(replace(main, cards=CardFile([*units, *map(vars, cards)])))


def unsent_parameters(files: Mapping[str, bytes]) -> str | None:
    """Names the `.pdt` that a sound Tiller upload came without, since `read_upload` then does without it."""
    upload = Files(files)
    for source in (Source(name, data, upload) for name, data in files.items()):
        if format_of(source) == "tiller.scn":
            from rearguard.formats.tiller.scn import parameter_file

            name = parameter_file(source)
            return PureWindowsPath(name).name if name and not upload.was_sent(name) else None
    return None


def _unfenced(text: str) -> str:
    """Returns pasted text without the ``` lines that a chat puts around it, and with its last line ended."""
    return re.sub(r"(?m)^ *```\w* *\r?$", "", text).rstrip(" \r\n") + "\n"


def _main_file(sources: list[Source], whole_battle: bool) -> tuple[Source, list[Source]]:
    """Returns the file of an upload to start from, and any card files that came with it."""
    others = [source for source in sources if format_of(source) not in _TILLER_PARTS]
    if len(others) == 1 and format_of(others[0]) == "tiller.scn":
        return others[0], []
    texts = {source.name: source.data.lower() for source in sources}
    unnamed = [
        source
        for source in sources
        if not any(_names(text, source.name) for name, text in texts.items() if name != source.name)
    ]
    if sources and not others and (whole_battle or len(unnamed) != 1):
        from rearguard.formats.tiller.common import needs_scenario

        raise needs_scenario(sources[-1].name)
    if len(unnamed) == 1:
        return unnamed[0], []
    if len(lists := [source for source in unnamed if only_names_cards(source)]) == 1:
        return lists[0], [source for source in unnamed if source is not lists[0]]
    raise InputError("Choose one file, together with any files that it names.")


def _names(text: bytes, name: str) -> bool:
    # Only ASCII is spelled alike in every format's encoding.
    runs = re.split(r"[^ -~]+", PureWindowsPath(name).name)
    return all(run.lower().encode() in text for run in runs)


def _cards_in(source: Source) -> list[Record]:
    """Returns the units of a card file. Only those that a list names are checked, with that list."""
    with _reading(source):
        draft = draft_of(source)
        if draft.problems:
            raise InputError(draft.located(draft.problems, source.name))
        units = value_of(draft.data, "units")
        cards = [unit for unit in units if value_of(unit, "structure")] if isinstance(units, list) else []
        if not cards:
            raise InputError("This is no card file: it holds no Alpha Strike cards.")
        return cards


@contextmanager
def _reading(source: Source) -> Iterator[None]:
    """Counts a file against the limits, and names it in each problem that names no other."""
    try:
        source.files.count(source.data)
        yield
    except InputError as error:
        raise InputError(replace(p, file=p.file or source.name) for p in error.problems) from None


def schema() -> dict[str, Any]:
    """Returns the JSON Schema of the scenario file."""
    from rearguard.formats.jsonschema import build

    return build()
