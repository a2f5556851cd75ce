"""Why a ruling is what it is."""

from collections.abc import Iterable
from dataclasses import dataclass

OUR_READING = "Rearguard's reading"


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
    """'a', 'a and b', 'a, b and c'."""
    *first, last = [*words] or [""]
    return f"{', '.join(first)} {joiner} {last}" if first else last


def counted(count: float, one: str, many: str = "") -> str:
    """'1 turn', '3 turns', '2.5 inches'."""
    count = round(count, 1)
    return f"{count:g} {one if count == 1 else many or one + 's'}"
