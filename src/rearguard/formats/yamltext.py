"""Reads YAML as a tree of text.

It is built from the parser's events, because PyYAML's composer recurses in C, lets a key replace its twin,
and takes 0707 for a number.
"""

import re
from collections.abc import Iterator
from itertools import islice
from typing import Any

import yaml

from rearguard.errors import MOST_PROBLEMS, InputError, KeyPath, Problem, quoted
from rearguard.formats import document, limits
from rearguard.formats.document import NOT_UTF8, TWICE, Document, Places
from rearguard.formats.source import Source
from rearguard.model import fold

_Parser = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
_NOTHING = ("", "~", "null")
_TAGS = {f"tag:yaml.org,2002:{tag}" for tag in ("str", "int", "float", "bool", "null", "seq", "map")}
_CUT_NAME = re.compile(rb"""(?im)^[ -]*+name: ++[^'"#\n][^#\n]{0,200} (#\d++) *+\r?$""")
_NUMBER = re.compile(r"-?\d+(\.\d+)?")


def parse(source: Source) -> Document:
    if source.data.count(b",") + source.data.count(b"\n") > limits.VALUES:
        raise source.error(document.TOO_MANY)
    try:
        tree = _Tree(source)
        return Document(source, tree.read(), [*tree.problems, *_cut_names(source)], lambda: _places(source))
    except yaml.MarkedYAMLError as error:
        raise _malformed(source, error) from None
    except (yaml.reader.ReaderError, UnicodeDecodeError) as error:
        line = source.data.count(b"\n", 0, getattr(error, "position", 0)) + 1
        raise source.error(f"{NOT_UTF8} If it already is, take out its control characters.", line) from None
    except InputError:
        raise
    except (ValueError, OverflowError):
        # PyYAML's Python half lets these through.
        raise source.error("This is not valid YAML: a backslash escape stands for no character.") from None


def _cut_names(source: Source) -> Iterator[Problem]:
    """Yields a problem for each name such as `Locust #2`, whose number YAML takes for a comment."""
    for found in islice(_CUT_NAME.finditer(source.data), MOST_PROBLEMS + 1):
        cause = f"YAML drops {quoted(found[1].decode())} as a comment. Put the whole name in quotes."
        yield Problem(cause, line=source.data.count(b"\n", 0, found.start(1)) + 1)


def _places(source: Source) -> Places:
    """Yields each key and list entry with its line. The file is known to be sound YAML."""
    # For each list or set of keys that is open: the last index, or the key whose value is being read.
    path: list[Any] = []
    for event in iter(_Parser(source.data).get_event, None):
        if isinstance(event, yaml.NodeEvent) and path:
            if path[-1] is None:
                path[-1] = getattr(event, "value", "")
                yield tuple(path), _line(event)
                continue
            if isinstance(path[-1], int):
                path[-1] += 1
                yield tuple(path), _line(event)
        if isinstance(event, yaml.CollectionStartEvent):
            path.append(-1 if isinstance(event, yaml.SequenceStartEvent) else None)
            continue
        if isinstance(event, yaml.CollectionEndEvent):
            path.pop()
        if path and isinstance(path[-1], str):
            path[-1] = None


class _Tree:
    """Builds the tree from the parser's events, and stops at the first limit that is passed."""

    def __init__(self, source: Source) -> None:
        self.source = source
        self.problems: list[Problem] = []
        self._next = _Parser(source.data).get_event
        self._anchors: dict[str, tuple[Any, int]] = {}
        self._aliased = 0

    def read(self) -> Any:
        root = None
        while event := self._next():
            if isinstance(event, yaml.DocumentStartEvent):
                found = self._value(self._next(), ())
                if root is not None and found is not None:
                    raise self._error("A second document starts here. A file holds one scenario.", event)
                root = found if root is None else root
        return root

    def _value(self, event: Any, within: KeyPath, *key: str | int) -> Any:
        kind = type(event)
        if kind is yaml.AliasEvent:
            return self._alias(event)
        if event.tag and event.tag not in _TAGS:
            raise self._error(f"{quoted(event.tag)} is a YAML tag. Put text with a ! in quotes.", event)
        aliased = self._aliased
        if kind is yaml.ScalarEvent:
            value, end = event.value if event.value not in _NOTHING or event.style else None, event
        elif len(path := within + key) >= limits.NESTING:
            raise self._error(document.TOO_DEEP, event)
        else:
            value, end = self._list(path) if kind is yaml.SequenceStartEvent else self._mapping(event, path)
        if event.anchor:
            size = end.end_mark.index - event.start_mark.index + self._aliased - aliased
            self._anchors[event.anchor] = value, size
        return value

    def _alias(self, event: Any) -> Any:
        if event.anchor not in self._anchors:
            raise self._error(f"The alias {quoted('*' + event.anchor)} has no anchor before it.", event)
        value, size = self._anchors[event.anchor]
        self._aliased += size
        if self._aliased > limits.ALIASED:
            raise self._error(f"Aliases repeat more than the limit of {limits.ALIASED:,} characters.", event)
        return value

    def _list(self, path: KeyPath) -> tuple[list[Any], Any]:
        entries: list[Any] = []
        longest = document.LONGEST.get(fold(str(path[-1]))) if path else None
        while type(event := self._next()) is not yaml.SequenceEndEvent:
            if len(entries) == longest:
                raise self._error(document.too_long(path[-1]), event)
            entries.append(self._value(event, path, len(entries)))
        return entries, event

    def _mapping(self, start: Any, path: KeyPath) -> tuple[dict[str, Any], Any]:
        entries: dict[str, Any] = {}
        merged: list[Any] = []
        last = ""
        while type(event := self._next()) is not yaml.MappingEndEvent:
            if type(event) is not yaml.ScalarEvent:
                raise self._error("A key must be plain text.", event)
            if len(entries) == limits.KEYS:
                raise self._error(document.TOO_MANY_KEYS, event)
            key = event.value
            value = self._value(self._next(), path, key)
            if key == "<<" and not event.style:
                bases = value if isinstance(value, list) else [value]
                if not all(isinstance(base, dict) for base in bases):
                    raise self._error("Only sets of keys can be merged with <<.", event)
                merged += bases
            elif value is None and start.flow_style and _is_number(key) and _is_number(entries.get(last)):
                # YAML reads {at: 5,7} as {at: 5, 7: nothing}.
                entries[last] += f",{key}"
            elif key in entries:
                self.problems.append(Problem(TWICE, (*path, key), line=_line(event)))
                if len(self.problems) > MOST_PROBLEMS:
                    raise InputError(self.problems)
            else:
                entries[key], last = value, key
        own = set(map(fold, entries)) if merged else set()
        for base in merged:
            entries |= {key: value for key, value in base.items() if fold(key) not in own}
            own.update(map(fold, base))
        return entries, event

    def _error(self, cause: str, event: Any) -> InputError:
        return self.source.error(cause, _line(event))


def _malformed(source: Source, error: yaml.MarkedYAMLError) -> InputError:
    """Returns the parser's complaint, with the likeliest cure."""
    line = error.problem_mark.line + 1 if error.problem_mark else 1
    if "nesting depth" in str(error.problem):
        return source.error(document.TOO_DEEP, line)
    cause = f"This is not valid YAML: {error.problem}"
    if error.context_mark and error.context_mark.line + 1 != line:
        cause += f", {error.context} that starts on line {error.context_mark.line + 1}"
    written = b"".join(source.data.split(b"\n", line)[line - 1 : line])
    if b"\t" in written:
        cure = "Indent with spaces, not tabs."
    elif "\N{NO-BREAK SPACE}".encode() in source.data:
        cure = "The file has no-break spaces, as text copied from a web page does. Use plain spaces."
    elif written.startswith(b"```"):
        cure = "Take out the ``` lines."
    elif "mapping values" in cause:
        cure = "Check the indentation, and put quotes around text that has a colon in it."
    elif "expected ':'" in cause:
        cure = "A key needs a colon and then a space, as in armor: 7."
    else:
        cure = "Check the indentation, and that each bracket and quote is closed."
    return source.error(f"{cause}. {cure}", line)


def _line(event: Any) -> int:
    return int(event.start_mark.line) + 1


def _is_number(value: object) -> bool:
    return isinstance(value, str) and bool(_NUMBER.fullmatch(value))
