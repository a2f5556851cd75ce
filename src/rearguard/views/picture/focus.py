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
    """Of a hex map: the first column and row, then the last. Unless given, the part that matters."""
    whole: bool
    """All of a hex map, however large."""
    pace: "Pace | None"
    """Routes at this pace, in place of the recommended one."""
    ends: "LegalEnds | None"
    verdict: "Verdict | None"
    """A judged move, in place of routes."""
    placements: "Sequence[Placement]"
    """Those of a seal."""
    badges: Mapping[tuple[int, int], str]
    """A few letters to pin on a hex of a Napoleonic map."""
