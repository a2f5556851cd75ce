"""What is wrong with an input, and where."""

import difflib
import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import islice

KeyPath = tuple[str | int, ...]

# Terminal escapes, overrides of the writing direction, and what XML or UTF-8 cannot carry.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")

MOST_PROBLEMS = 100
"""An error lists at most this many problems, and checking stops at the next one."""


def printable(text: str) -> str:
    """Returns `text` with each control character spelled out, so that it can only ever be text."""
    return _UNPRINTABLE.sub(lambda found: ascii(found[0])[1:-1], text)


def quoted(value: object) -> str:
    """Returns a user's value, cut short to fit in a message."""
    if isinstance(value, dict | list | tuple):
        return "a set of keys" if isinstance(value, dict) else "a list"
    if value is None:
        return "nothing"
    text = str(value)
    return f"'{text[:57]}...'" if len(text) > 60 else f"'{text}'"


def suggestion(word: object, known: Iterable[str]) -> str:
    """Returns a sentence that offers the nearest of `known`, or all of them if they are few."""
    return _suggestion(str(word)[:200].casefold(), tuple(known))


@lru_cache(maxsize=256)
def _suggestion(word: str, known: tuple[str, ...]) -> str:
    choices = {choice.casefold(): choice for choice in known}
    holding = [choice for choice in choices if len(word) > 2 and word in choice]
    if near := difflib.get_close_matches(word, holding or choices, n=1, cutoff=0 if holding else 0.65):
        return f" Did you mean '{choices[near[0]]}'?"
    return f" Choose from: {', '.join(choices.values())}." if 0 < len(choices) <= 30 else ""


@dataclass(frozen=True, slots=True)
class Problem:
    """One thing wrong. `path` leads to it through the scenario's keys and list indexes."""

    cause: str
    path: KeyPath = ()
    file: str | None = None
    line: int | None = None
    missing: str | None = None
    """The name of a file that an upload needs, and came without."""

    def under(self, *path: str | int) -> "Problem":
        return replace(self, path=(*path, *self.path))

    def __str__(self) -> str:
        where = [self.file] if self.file else []
        if self.line:
            where = [f"{self.file}:{self.line}" if self.file else f"line {self.line}"]
        keys = "".join(f"[{key + 1}]" if isinstance(key, int) else f".{key}" for key in self.path)
        return printable(": ".join([*where, *([keys.lstrip(".")] if keys else []), self.cause]))


class InputError(ValueError):
    """The input cannot be ruled on. `problems` holds what is wrong with it."""

    def __init__(self, problems: str | Iterable[Problem]) -> None:
        found = [Problem(problems)] if isinstance(problems, str) else problems
        self.problems = tuple(islice(found, MOST_PROBLEMS + 1))
        super().__init__(self.problems)

    def __str__(self) -> str:
        lines = [str(problem) for problem in self.problems[:MOST_PROBLEMS]]
        if len(self.problems) > MOST_PROBLEMS:
            lines.append(f"There are more problems than these {MOST_PROBLEMS}.")
        return "\n".join(lines)


class Stale(InputError):
    """What the sender saw is no longer so, and nothing was changed."""
