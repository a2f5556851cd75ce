"""Where a jump over an open table starts, and what it clears from there."""

from typing import NamedTuple

from rearguard.alphastrike.movement.table.footholds import settle
from rearguard.alphastrike.movement.table.view import View


class TakeOff(NamedTuple):
    """A base that overlaps something by a tape's error first gets clear, and has then `spent` some inches."""

    point: complex
    level: int
    wet: bool
    spent: float = 0

    @classmethod
    def of(cls, view: View, start: complex) -> "TakeOff":
        if foothold := settle(view.course, start):
            leg = view.course.leg(start, foothold.point, foothold.face)
            return cls(foothold.point, leg.level, leg.wet, foothold.overlap)
        going = view.terrain.going_at(start)
        return cls(start, going.level, going.wet)

    def ceiling(self, jump: float) -> int:
        """Returns the highest level that a jump from here clears."""
        return self.level + int(jump // 2)

    def clears(self, view: View, jump: float, end: complex) -> bool:
        return not self.wet and view.terrain.heights(self.ceiling(jump)).sees(self.point, end)
