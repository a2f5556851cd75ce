"""Phrases that the log and the campaign share."""

from collections.abc import Sequence
from typing import Annotated

from pydantic import AfterValidator

from rearguard.errors import printable
from rearguard.reasons import listed

Text = Annotated[str, AfterValidator(printable)]
"""Stored sentences can come back from a file that anyone wrote."""

_MOST_NAMED = 5


def some(names: Sequence[str]) -> str:
    """'Dragon and Locust', or for a long list its first few 'and 12 more'."""
    if len(names) <= _MOST_NAMED:
        return listed(names)
    return listed([*names[: _MOST_NAMED - 1], f"{len(names) - _MOST_NAMED + 1} more"])


def who_rolls(theirs: int | None, own: int | None) -> str:
    return f"The players roll {theirs}" if theirs else f"Rearguard rolls {own}"


def figure(points: float) -> str:
    """'1,200' or '32.5'."""
    return f"{points:,.2f}".rstrip("0").rstrip(".")


def support_points(points: float) -> str:
    return f"{figure(points)} support point{'s' * (points != 1)}"
