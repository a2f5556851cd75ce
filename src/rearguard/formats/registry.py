"""Lists every format, and how it is recognised. A new one is a module and a line here."""

import re
from importlib import import_module
from pathlib import PureWindowsPath
from typing import Any, NamedTuple, cast

from rearguard.formats.document import key_of, value_of
from rearguard.formats.source import Draft, Source


class Format(NamedTuple):
    module: str
    """It has `read(source) -> Draft`, or else `parse(source) -> Document`."""
    endings: tuple[str, ...]
    start: bytes | None
    """This pattern fits the start of a file whose name does not tell, such as standard input."""


_COMMENTS = rb"(?:[ \t]*+(?:#[^\r\n]*+)?[\r\n])*+"
_YAML = rb"""\s*(?:[{%]|---|["']?\w+["']? *: *[\r\n\[{])|(?:.*\n)*? *["']?rules["']? *:"""
# A link that was pasted from a message may have a few words before it.
_LINK = rb"""\s*+[^"]{0,200}?(?:mekbay\.com/?[^\s?]*\?|://[^\s?]*\?\S*\b(?:units|mul_ids|instance)=)"""

FORMATS = (
    Format("workbook", (".xlsx", ".xlsm", ".xls", ".ods"), rb"PK\x03\x04|\xd0\xcf\x11\xe0"),
    Format("board", (".board",), _COMMENTS + rb"\s*size\s+\d+\s+\d"),
    Format("tiller.scn", (".scn", ".btl", ".bte"), rb"\d+\s*\n(?:.*\n){5,7}.*\.map\s*\n.*\.oob\s"),
    Format("tiller.map", (".map",), rb"\d+\s*\n(?:\d+ \d+|.*\.map)\s*\n"),
    Format("tiller.oob", (".oob",), rb"\d\s*\n.+\n\s*begin\s"),
    Format("tiller.pdt", (".pdt",), None),
    Format("megamek_list", (".mul",), rb"\s*<(?:\?xml|unit\b|record\b)"),
    Format("mekbay", (".url",), rb"\[InternetShortcut\]"),
    Format("jsontext", (".json",), rb'\s*(?:\[|\{\s*")'),
    Format("yamltext", (".yaml", ".yml"), _COMMENTS + _YAML),
    Format("mekbay", (), _LINK),
    Format("delimited", (".csv", ".tsv", ".tab"), rb"(?:.*\n)*?.*[,;\t|]"),
)

# What a YAML or JSON document holds, by a key of its own or of its first record. Each has `read(document)`.
DOCUMENTS = {
    # A record of the Master Unit List has a key `Rules` too, so it comes first.
    **dict.fromkeys(("bfstructure", "crumbs"), "unitlists"),
    "lcversion": "terminal",
    "rules": "scenariofile",
    **dict.fromkeys(("currentasforce", "favoriteasgroups", "groups", "members", "basepoints"), "unitlists"),
}


def format_of(source: Source) -> str:
    if not source.data.strip():
        raise source.error("The file is empty.")
    ending = PureWindowsPath(source.name).suffix.casefold()
    start = source.data[:8192].removeprefix(b"\xef\xbb\xbf")
    named = (format.module for format in FORMATS if ending in format.endings)
    alike = (module for module, _, pattern in FORMATS if pattern and re.match(pattern, start, re.IGNORECASE))
    return next(named, None) or next(alike, "yamltext")


def only_names_cards(source: Source) -> bool:
    """Tells whether a file is a list that cannot be read without a card file."""
    return format_of(source) in ("mekbay", "megamek_list") or b'"lcVersion"' in source.data


def draft_of(source: Source) -> Draft:
    reader = import_module(f"{__package__}.{format_of(source)}")
    if hasattr(reader, "read"):
        return cast(Draft, reader.read(source))
    document = reader.parse(source)
    return cast(Draft, import_module(f"{__package__}.{_holds(document.root)}").read(document))


def _holds(value: Any) -> str:
    while value and isinstance(value, dict | list):
        for key, module in DOCUMENTS.items():
            if key_of(value, key):
                return module
        value = value[0] if isinstance(value, list) else value_of(value, "units")
    return "scenariofile"
