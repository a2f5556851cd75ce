"""Reading the scenario file and the files of other tools, and writing a scenario back."""

import os
import re
import sys
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path, PureWindowsPath
from typing import Any

from rearguard.errors import InputError, Problem
from rearguard.formats.cards import search_cards
from rearguard.formats.games import Loaded, checked, read_scenario
from rearguard.formats.registry import ENDINGS, draft_of
from rearguard.formats.source import Disk, Files, Source, read_bounded, why_not
from rearguard.formats.writing import dump, save

__all__ = [
    "ENDINGS",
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
]


def load(path: str | os.PathLike[str]) -> Loaded:
    """The scenario in a file of any format, with the files that it names. `-` is standard input."""
    return read_source(open_source(path))


def open_source(path: str | os.PathLike[str]) -> Source:
    """The first half of `load`, for a caller that must look at the bytes."""
    name = os.fspath(path)
    try:
        if name == "-":
            name, data = "<stdin>", read_bounded(sys.stdin.buffer)
        else:
            with Path(name).open("rb") as stream:
                data = read_bounded(stream)
    except (OSError, ValueError) as error:
        raise InputError([Problem(f"It cannot be read: {why_not(error)}.", file=name)]) from None
    return Source(name, data, Disk())


def read(data: bytes, name: str, files: Mapping[str, bytes] | None = None) -> Loaded:
    """As `load`, but it never touches the disk: a file that `data` names must be among `files`."""
    return read_source(Source(name, data, Files(files or {})))


def read_upload(files: Mapping[str, bytes]) -> Loaded:
    """As `read`, of the one among `files` that none of the others names."""
    texts = {name: data.lower() for name, data in files.items()}
    main = [name for name in files if not any(_names(texts[other], name) for other in files if other != name)]
    if len(main) != 1:
        raise InputError("Choose one file, together with any files that it names.")
    return read(files[main[0]], main[0], files)


def _names(text: bytes, name: str) -> bool:
    # Only ASCII is spelled alike in every format's encoding.
    runs = re.split(r"[^ -~]+", PureWindowsPath(name).name)
    return all(run.lower().encode() in text for run in runs)


def schema() -> dict[str, Any]:
    """The JSON Schema of the scenario file."""
    from rearguard.formats.jsonschema import build

    return build()


def read_source(source: Source) -> Loaded:
    """The second half of `load`."""
    try:
        source.files.count(source.data)
        return checked(draft_of(source), source.name)
    except InputError as error:
        raise InputError(replace(p, file=p.file or source.name) for p in error.problems) from None
