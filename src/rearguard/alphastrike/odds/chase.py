"""Where one pursuer can get to, turn by turn, over the real terrain."""

import math
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import accumulate, pairwise
from typing import NamedTuple, cast

from rearguard.alphastrike.combat.aim import inches_between
from rearguard.alphastrike.movement.battlefield import Battlefield
from rearguard.alphastrike.movement.tape import HEX, length
from rearguard.alphastrike.scenario import Place, Unit


class Post(NamedTuple):
    """A place that a pursuer may fire from, and the first turn by which it can be there."""

    at: Place
    turn: int
    by_jump: bool = False


class Chase:
    """It moves `first` inches in the first turn, and `later` in each later one. Units are not in its way."""

    def __init__(
        self, empty_field: Battlefield, pursuer: Unit, quarry: Unit, first: float, later: float
    ) -> None:
        self._scenario, self._pursuer, self._quarry = empty_field.scenario, pursuer, quarry
        self._first, self._later = first, later
        self.start = cast(Place, pursuer.at)
        # A pursuer that ought to withdraw would otherwise be taken off the field at its own edge.
        staying = pursuer.model_copy(update={"exempt": True, "ordered_home": False})
        self._planner = empty_field.planner(staying, pursuer.condition)
        self._open_line = cache(self._line_if_open)
        self.posts_toward = cache(self._posts_toward)

    def reach(self, turn: int) -> float:
        """Returns all the Move that it has had by the end of `turn`."""
        return self._first + (turn - 1) * self._later

    def range_to(self, post: Place, quarry_at: Place) -> float:
        return inches_between(self._scenario, self._pursuer, post, self._quarry, quarry_at)

    def straight_at(self, quarry_at: Place, turn: int) -> Place | None:
        """Returns where a straight run at the quarry ends, or None if terrain would slow or stop it."""
        if not (reach := self.reach(turn)):
            return self.start
        if not (line := self._open_line(quarry_at)):
            return None
        if self._scenario.map:
            return line[min(int(reach // HEX), len(line) - 1)]
        return line[-1] if reach >= length(line) else _part_way(line[0], line[1], reach / length(line))

    def _line_if_open(self, quarry_at: Place) -> tuple[Place, ...] | None:
        if self._scenario.map:
            line = self._planner.straight((self.start, quarry_at))[:-1] or (self.start,)
            inches: float = HEX * (len(line) - 1)
        else:
            inches = self.range_to(self.start, quarry_at)
            share = inches / math.dist(self.start, quarry_at) if inches else 0
            line = self.start, _part_way(self.start, quarry_at, share)
        if not inches:
            return line
        priced = self._planner.price(line, "ground")
        return None if priced.obstacles or priced.exposure or priced.cost > inches + 1e-3 else line

    def _posts_toward(self, goal: Place) -> list[Post]:
        """Returns posts along its cheapest safe way to `goal`, and those of jumps straight toward it."""
        if goal == self.start:
            return []
        posts = list(self._jumps(self._straight_line(goal))) if self._pursuer.condition.jump else []
        if self._later:
            way = self._planner.way_to(self.start, goal, "ground") or self._until_stopped(goal)
            posts += self._along(way)
        return posts

    def _straight_line(self, goal: Place) -> Sequence[Place]:
        """Returns places at most a hex apart."""
        if self._scenario.map:
            return self._planner.straight((self.start, goal))
        steps = math.ceil(math.dist(self.start, goal) / HEX)
        return [_part_way(self.start, goal, step / steps) for step in range(steps + 1)]

    def _until_stopped(self, goal: Place) -> list[Place]:
        way = [self.start]
        for place in self._straight_line(goal)[1:]:
            priced = self._planner.price([*way[-2:], place], "ground")
            if priced.obstacles or priced.exposure:
                break
            way.append(place)
        return way

    def _along(self, way: Sequence[Place]) -> Iterator[Post]:
        """Yields each hex of a way, or on a table places a hex apart and those where each turn ends."""
        costs = [self._cost_of_step(way, index) for index in range(1, len(way))]
        if self._scenario.map:
            # The minimum move takes it into a hex however much that costs.
            spent = accumulate(min(cost, self._later) for cost in costs)
            yield from (Post(at, self._turn_of(cost)) for at, cost in zip(way[1:], spent, strict=True))
            return
        stride = self._later / math.ceil(self._later / HEX)
        before, next_post = 0.0, self._first % stride or stride
        for (tail, head), cost in zip(pairwise(way), costs, strict=True):
            while next_post < before + cost:
                yield Post(_part_way(tail, head, (next_post - before) / cost), self._turn_of(next_post))
                next_post += stride
            before += cost
        yield Post(way[-1], self._turn_of(before))

    def _cost_of_step(self, way: Sequence[Place], index: int) -> float:
        """Prices a step together with the one before it, so that a climb between the two is paid for."""
        both = way[max(index - 2, 0) : index + 1]
        return self._planner.price(both, "ground").cost - self._planner.price(both[:-1], "ground").cost

    def _turn_of(self, spent: float) -> int:
        return 1 + max(math.ceil(round((spent - self._first) / self._later, 6)), 0)

    def _jumps(self, line: Sequence[Place]) -> Iterator[Post]:
        """Yields where it lands, if each turn it jumps as far along `line` as it can."""
        jump, here = self._pursuer.condition.jump, 0
        turn = 1 if self._first else 2
        while True:
            farthest = min(here + int(jump // HEX), len(line) - 1)
            landings = (
                index for index in range(farthest, here, -1) if self._can_jump(line[here], line[index])
            )
            if not (here := next(landings, 0)):
                return
            yield Post(line[here], turn, by_jump=True)
            turn += 1

    def _can_jump(self, start: Place, end: Place) -> bool:
        priced = self._planner.price((start, end), "jump", self._pursuer.condition.jump)
        return not (priced.obstacles or priced.exposure)


def _part_way(start: Place, end: Place, share: float) -> Place:
    return start[0] + (end[0] - start[0]) * share, start[1] + (end[1] - start[1]) * share
