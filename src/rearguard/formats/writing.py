"""A scenario as a file that is pleasant to edit, and the safe way to put text on disk."""

import json
import os
import re
import shutil
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, Literal

from rearguard.errors import InputError, Problem
from rearguard.formats.source import why_not
from rearguard.model import Position

_WIDTH = 100
_MOST_KEYS_ON_A_LINE = 8
_FIRST_KEYS = ("name", "side")
# Text that no YAML reader takes for a number, a date, a switch or nothing.
_PLAIN = re.compile(
    r"(?!(?:y|yes|no|on|off|true|false|null)\Z|[\d_.eE -]+\Z|0[xob])\w[\w ./*()'\"+-]*(?<! )", re.IGNORECASE
)


def dump(scenario: Position, format: Literal["yaml", "json"] = "yaml") -> str:
    """Text that loads as the same scenario, and names no other file."""
    data = scenario.written()
    if "units" in data:
        data["units"] = [
            {key: unit[key] for key in _FIRST_KEYS if key in unit} | unit for unit in data["units"]
        ]
    if format == "json":
        return json.dumps(data, indent=2, ensure_ascii=False) + "\n"
    return "\n".join(_block(data, "")) + "\n"


def _block(entries: dict[str, Any], indent: str) -> Iterator[str]:
    for key, value in entries.items():
        head, inner = f"{indent}{_key(key)}:", f"{indent}  "
        if isinstance(value, dict) and value and not (indent and _is_short(value)):
            yield head
            yield from _block(value, inner)
        elif isinstance(value, list) and value and isinstance(value[0], dict):
            yield head
            yield from _records(value, inner)
        elif isinstance(value, list) and not _is_short(value):
            yield f"{head} ["
            yield from _wrapped(map(_flow, value), inner)
            yield f"{inner}]"
        else:
            yield f"{head} {_flow(value)}"


def _records(records: list[dict[str, Any]], indent: str) -> Iterator[str]:
    one_line = all(len(record) <= _MOST_KEYS_ON_A_LINE for record in records)
    for record in records:
        if one_line:
            yield f"{indent}- {_flow(record)}"
        else:
            first, *rest = _block(record, f"{indent}  ")
            yield f"{indent}- {first.lstrip()}"
            yield from rest


def _is_short(value: list[Any] | dict[str, Any]) -> bool:
    inside = value.values() if isinstance(value, dict) else ()
    small = all(len(part) <= 12 for part in (value, *inside) if isinstance(part, list))
    return small and len(_flow(value)) <= _WIDTH - 20


def _wrapped(words: Iterable[str], indent: str) -> Iterator[str]:
    line = ""
    for word in words:
        if line and len(indent) + len(line) + len(word) > _WIDTH:
            yield indent + line.rstrip()
            line = ""
        line += f"{word}, "
    yield indent + line.removesuffix(", ")


def _key(key: str) -> str:
    """A level is written as the number that it is."""
    return key if re.fullmatch("-?[1-9][0-9]*|0", key) else _flow(key)


def _flow(value: Any) -> str:
    match value:
        case str() if _PLAIN.fullmatch(value):
            return value
        case str() if value.isprintable():
            return "'" + value.replace("'", "''") + "'"
        case str():
            return '"' + value.encode("unicode_escape").decode().replace('"', '\\"') + '"'
        case bool():
            return "on" if value else "off"
        case float() if value.is_integer():
            return str(int(value))
        case list():
            return f"[{', '.join(map(_flow, value))}]"
        case dict():
            return "{" + ", ".join(f"{_key(key)}: {_flow(entry)}" for key, entry in value.items()) + "}"
    return json.dumps(value)


def save(path: str | os.PathLike[str], text: str, overwrite: bool = False) -> None:
    """Writes all of `text` as UTF-8, or leaves the file as it was."""
    try:
        target = Path(os.path.realpath(path))
        if target.exists() and not (overwrite and target.is_file()):
            cause = "It already exists. Choose another name, or give --force to replace it."
            raise FileExistsError(cause if target.is_file() else "It is not an ordinary file.")
        draft = target.with_name(f".{os.urandom(6).hex()}.tmp")
        try:
            with draft.open("xb") as stream:
                stream.write(text.encode())
                stream.flush()
                os.fsync(stream.fileno())
            if target.exists():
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
