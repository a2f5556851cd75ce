"""Every format, and how it is recognised. A new one is a module and a line here."""

import re
from importlib import import_module
from pathlib import PureWindowsPath
from typing import NamedTuple, cast

from rearguard.formats.document import key_of
from rearguard.formats.source import Draft, Source


class Format(NamedTuple):
    module: str
    """It has `read(source) -> Draft`, or else `parse(source) -> Document`."""
    endings: tuple[str, ...]
    start: bytes
    """A pattern for the start of a file whose name does not tell, such as standard input."""


FORMATS = (
    Format("jsontext", (".json",), rb'\s*(\[\s*)?\{\s*"'),
    Format("yamltext", (".yaml", ".yml"), rb""),
)

# What a YAML or JSON document holds, by a key at its top or in its first entry. Each has `read(document)`.
DOCUMENTS = {
    "rules": "scenariofile",
}


def draft_of(source: Source) -> Draft:
    if not source.data.strip():
        raise source.error("The file is empty.")
    ending = PureWindowsPath(source.name).suffix.casefold()
    start = source.data[:8192].removeprefix(b"\xef\xbb\xbf")
    named = (format for format in FORMATS if ending in format.endings)
    alike = (format for format in FORMATS if re.match(format.start, start, re.IGNORECASE))
    reader = import_module(f"{__package__}.{(next(named, None) or next(alike)).module}")
    if hasattr(reader, "read"):
        return cast(Draft, reader.read(source))
    document = reader.parse(source)
    kinds = (module for key, module in DOCUMENTS.items() if key_of(document.root, key))
    return cast(Draft, import_module(f"{__package__}.{next(kinds, 'scenariofile')}").read(document))
