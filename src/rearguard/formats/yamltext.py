"""YAML to a tree of text.

It is built from the parser's events, because PyYAML's composer recurses in C, lets a key replace its twin,
and takes 0707 for a number.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import yaml

from rearguard.errors import InputError, KeyPath, Problem, quoted
from rearguard.formats import limits
from rearguard.formats.document import CURE, LONGEST, TOO_DEEP, TOO_MANY, TWICE, Document, Places, too_long
from rearguard.formats.source import Source
from rearguard.model import fold

_Parser = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
_NOTHING = ("", "~", "null")
_TAGS = {f"tag:yaml.org,2002:{tag}" for tag in ("str", "int", "float", "bool", "null", "seq", "map")}
_NUMBER = re.compile(r"-?\d+(\.\d+)?")


def parse(source: Source) -> Document:
    if source.data.count(b",") + source.data.count(b"\n") > limits.VALUES:
        raise source.error(TOO_MANY)
    tree = _Tree(source)
    return Document(source, tree.read(), tree.problems, lambda: _places(source))


def _places(source: Source) -> Places:
    tree = _Tree(source, places=[])
    tree.read()
    return tree.places or ()


@dataclass
class _Tree:
    source: Source
    places: list[tuple[KeyPath, int]] | None = None

    def read(self) -> Any:
        self.problems: list[Problem] = []
        self._anchors: dict[str, tuple[Any, int]] = {}
        self._aliased = 0
        try:
            self._next = _Parser(self.source.data).get_event
            roots = [root for root in self._documents() if root is not None]
        except yaml.MarkedYAMLError as error:
            raise self._malformed(error) from None
        except yaml.reader.ReaderError as error:
            line = self.source.data.count(b"\n", 0, error.position) + 1
            cause = f"The text is in an unknown encoding, or is not text ({error.reason}). {CURE}"
            raise self.source.error(cause, line) from None
        except UnicodeDecodeError as error:
            raise self.source.undecodable(error, CURE) from None
        return roots[0] if roots else None

    def _documents(self) -> Iterator[Any]:
        root = None
        while event := self._next():
            if isinstance(event, yaml.DocumentStartEvent):
                found = self._value(self._next(), ())
                if root is not None and found is not None:
                    raise self._error("A second document starts here. A file holds one scenario.", event)
                root = found if root is None else root
                yield found

    def _value(self, event: Any, path: KeyPath) -> Any:
        kind = type(event)
        if kind is yaml.AliasEvent:
            return self._alias(event)
        if event.tag and event.tag not in _TAGS:
            raise self._error(f"{quoted(event.tag)} is a YAML tag. Put text with a ! in quotes.", event)
        aliased, value = self._aliased, None
        if kind is yaml.ScalarEvent:
            end = event
            if event.style or event.value not in _NOTHING:
                value = event.value
        elif len(path) >= limits.NESTING:
            raise self._error(TOO_DEEP, event)
        else:
            value, end = self._list(path) if kind is yaml.SequenceStartEvent else self._keys(event, path)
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
        longest = LONGEST.get(fold(str(path[-1]))) if path else None
        while type(event := self._next()) is not yaml.SequenceEndEvent:
            if len(entries) == longest:
                raise self._error(too_long(path[-1]), event)
            inner = (*path, len(entries))
            if self.places is not None:
                self.places.append((inner, _line(event)))
            entries.append(self._value(event, inner))
        return entries, event

    def _keys(self, start: Any, path: KeyPath) -> tuple[dict[str, Any], Any]:
        entries: dict[str, Any] = {}
        merged: list[Any] = []
        last = ""
        while type(event := self._next()) is not yaml.MappingEndEvent:
            if type(event) is not yaml.ScalarEvent:
                raise self._error("A key must be plain text.", event)
            key = event.value
            inner = (*path, key)
            if self.places is not None:
                self.places.append((inner, _line(event)))
            value = self._value(self._next(), inner)
            if key == "<<" and not event.style:
                bases = value if isinstance(value, list) else [value]
                if not all(isinstance(base, dict) for base in bases):
                    raise self._error("Only sets of keys can be merged with <<.", event)
                merged += bases
            elif value is None and start.flow_style and _is_number(key) and _is_number(entries.get(last)):
                # YAML reads {at: 5,7} as {at: 5, 7: nothing}.
                entries[last] += f",{key}"
            elif key in entries:
                self.problems.append(Problem(TWICE, inner, line=_line(event)))
            else:
                entries[key], last = value, key
        own = set(map(fold, entries)) if merged else set()
        for base in merged:
            entries |= {key: value for key, value in base.items() if fold(key) not in own}
            own.update(map(fold, base))
        return entries, event

    def _error(self, cause: str, event: Any) -> InputError:
        return self.source.error(cause, _line(event))

    def _malformed(self, error: yaml.MarkedYAMLError) -> InputError:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        if "nesting depth" in str(error.problem):
            return self.source.error(TOO_DEEP, line)
        cause = f"This is not valid YAML: {error.problem}"
        if error.context_mark and error.context_mark.line + 1 != line:
            cause += f", {error.context} that starts on line {error.context_mark.line + 1}"
        written = b"".join(self.source.data.split(b"\n", line)[line - 1 : line])
        if b"\t" in written:
            cure = "Indent with spaces, not tabs."
        elif "\N{NO-BREAK SPACE}".encode() in self.source.data:
            cure = "The file has no-break spaces, as text copied from a web page does. Use plain spaces."
        elif written.startswith(b"```"):
            cure = "Take out the ``` lines."
        elif "mapping values" in cause:
            cure = "Check the indentation, and put quotes around text that has a colon in it."
        else:
            cure = "Check the indentation, and that each bracket and quote is closed."
        return self.source.error(f"{cause}. {cure}", line)


def _line(event: Any) -> int:
    return int(event.start_mark.line) + 1


def _is_number(value: object) -> bool:
    return isinstance(value, str) and bool(_NUMBER.fullmatch(value))
