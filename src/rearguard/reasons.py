"""Why a ruling is what it is."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

OUR_READING = "Rearguard's reading"

_MOST_NAMED = 5


@dataclass(frozen=True, slots=True)
class Reason:
    """`code` is for programs and `text` for players. `by` names the units that cause it."""

    code: str
    text: str
    source: str
    by: tuple[str, ...] = ()

    def __str__(self) -> str:
        return f"{self.text} [{self.source}]"


def listed(words: Iterable[str], joiner: str = "and") -> str:
    """Joins words as a sentence would: 'a', 'a and b', 'a, b and c'."""
    words = list(words)
    return f"{', '.join(words[:-1])} {joiner} {words[-1]}" if len(words) > 1 else "".join(words)


def some(names: Sequence[str]) -> str:
    """Lists a few names in full, and of many names the first few 'and 12 more'."""
    if len(names) <= _MOST_NAMED:
        return listed(names)
    return listed([*names[: _MOST_NAMED - 1], f"{len(names) - _MOST_NAMED + 1} more"])


def counted(count: float, one: str, many: str = "") -> str:
    """Gives a count with its noun: '1 turn', '3 turns', '2.5 inches'."""
    count = round(count, 1)
    return f"{count:g} {one if count == 1 else many or one + 's'}"
