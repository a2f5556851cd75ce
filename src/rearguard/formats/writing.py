"""Writes a scenario as a file that is pleasant to edit, and puts text on disk safely."""

import json
import os
import re
import shutil
import textwrap
from collections.abc import Iterator
from functools import lru_cache
from itertools import chain
from pathlib import Path
from typing import Any, Literal

import yaml

from rearguard.errors import InputError, Problem
from rearguard.formats.source import why_not
from rearguard.model import Position

# A browser has PyYAML without its C half.
_Emitter = getattr(yaml, "CBaseDumper", yaml.BaseDumper)
_WIDTH = 100
_MOST_KEYS_ON_A_LINE = 8
_MOST_ENTRIES_ON_A_LINE = 12
_FIRST_KEYS = ("name", "side")
# No reader of YAML 1.1 or 1.2 takes this text for a number, a date, a switch or nothing.
_PLAIN = re.compile(
    r"(?!(?:y|yes|no|on|off|true|false|null)\Z|[\d_.eE -]+\Z|0[xob])\w[\w ./*()'\"+-]*", re.IGNORECASE
)
_LEVEL = re.compile("-?[1-9][0-9]*|0")


def dump(scenario: Position, format: Literal["yaml", "json"] = "yaml") -> str:
    """Returns text that loads as the same scenario, and names no other file."""
    data = scenario.written()
    if "units" in data:
        data["units"] = [
            {key: unit[key] for key in _FIRST_KEYS if key in unit} | unit for unit in data["units"]
        ]
    if format == "json":
        return json.dumps(data, indent=2, ensure_ascii=False) + "\n"
    units = data.pop("units", None)
    if not units:
        return _yaml(data)
    # PyYAML sets a list flush with its key, and the units are easier to read indented.
    return _yaml(data) + "units:\n" + textwrap.indent(_yaml(units), "  ")


def _yaml(value: Any) -> str:
    document = [yaml.DocumentStartEvent()], _events(value, depth=0), [yaml.DocumentEndEvent()]
    events = chain([yaml.StreamStartEvent()], *document, [yaml.StreamEndEvent()])
    return str(yaml.emit(events, Dumper=_Emitter, width=_WIDTH, allow_unicode=True))


def _events(value: Any, depth: int, in_brackets: bool = False) -> Iterator[yaml.Event]:
    """Yields `value` for PyYAML, choosing only what goes in brackets. PyYAML quotes, escapes and wraps."""
    if isinstance(value, dict):
        in_brackets = in_brackets or (depth > 1 and _is_short(value))
        yield yaml.MappingStartEvent(None, None, True, flow_style=in_brackets)
        for key, entry in value.items():
            yield _scalar(int(key) if _LEVEL.fullmatch(key) and len(key) < 5 else key)
            yield from _events(entry, depth + 1, in_brackets)
        yield yaml.MappingEndEvent()
    elif isinstance(value, list):
        records = [entry for entry in value if isinstance(entry, dict)]
        one_line_each = all(len(record) <= _MOST_KEYS_ON_A_LINE for record in records)
        yield yaml.SequenceStartEvent(None, None, True, flow_style=in_brackets or not records)
        for entry in value:
            yield from _events(entry, depth=1, in_brackets=in_brackets or one_line_each)
        yield yaml.SequenceEndEvent()
    else:
        yield _scalar(value)


def _is_short(entries: dict[str, Any]) -> bool:
    lists = (entry for entry in entries.values() if isinstance(entry, list))
    few = all(len(entry) <= _MOST_ENTRIES_ON_A_LINE for entry in lists)
    return few and len(json.dumps(entries)) <= _WIDTH - 20


@lru_cache(maxsize=4096, typed=True)
def _scalar(value: str | float | None) -> yaml.ScalarEvent:
    if isinstance(value, str):
        return yaml.ScalarEvent(None, None, (bool(_PLAIN.fullmatch(value)), True), value)
    if isinstance(value, bool):
        written = "on" if value else "off"
    else:
        written = json.dumps(int(value) if isinstance(value, float) and value.is_integer() else value)
    return yaml.ScalarEvent(None, None, (True, True), written)


def save(path: str | os.PathLike[str], text: str, overwrite: bool = False) -> None:
    """Writes all of `text` as UTF-8, or leaves the file as it was. A link is replaced, and never followed."""
    try:
        target = Path(path)
        if os.path.lexists(target):
            if not (target.is_symlink() or target.is_file()):
                raise FileExistsError("It is not an ordinary file.")
            if not overwrite:
                raise FileExistsError(
                    "It already exists. Choose another name, or give --force to replace it."
                )
        draft = target.with_name(f".{os.urandom(6).hex()}.tmp")
        try:
            with draft.open("xb") as stream:
                stream.write(text.encode())
                stream.flush()
                os.fsync(stream.fileno())
            if target.exists() and not target.is_symlink():
                shutil.copymode(target, draft)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except FileExistsError as error:
        raise InputError([Problem(str(error), file=os.fspath(path))]) from None
    except OSError as error:
        raise InputError(
            [Problem(f"It cannot be written: {why_not(error)}.", file=os.fspath(path))]
        ) from None
