"""A search is limited by its steps and not by a clock, so its answer is the same on any machine."""


class Exhausted(Exception):
    """A search has used all the effort that it was given."""


class Effort:
    """This counts down the steps that a search may still take. A step is about ten microseconds of work."""

    def __init__(self, steps: float, within: "Effort | None" = None) -> None:
        self.left, self._within = steps, within

    def spend(self, steps: int = 1) -> None:
        self.left -= steps
        if self._within:
            self._within.spend(steps)
        if self.left < 0:
            raise Exhausted

    def part(self, steps: float) -> "Effort":
        """Returns a smaller allowance, whose steps also count against this one."""
        return Effort(steps, self)
