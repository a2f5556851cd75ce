"""What a caller can ask a picture to show."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, TypedDict

if TYPE_CHECKING:
    from rearguard.alphastrike.ruling import LegalEnds, Pace, Verdict
    from rearguard.napoleonic.ruling import Placement


class Focus(TypedDict, total=False):
    """Every key may be left out. One that belongs to the other game is ignored."""

    unit: str | None
    """Marks this unit, and leaves out the rulings on others."""
    title: str | None
    subtitle: str | None
    window: tuple[int, int, int, int] | None
    """A hex map is shown from this first column and row to this last. Unless given, all that matters is."""
    whole: bool
    """Shows all of a hex map, however large."""
    pace: "Pace | None"
    """Draws routes at this pace, in place of the recommended one."""
    ends: "LegalEnds | None"
    verdict: "Verdict | None"
    """Draws a judged move, in place of routes."""
    placements: "Sequence[Placement]"
    """Draws the units that a seal places."""
    badges: Mapping[tuple[int, int], str]
    """Pins a few letters on a hex of a Napoleonic map."""
