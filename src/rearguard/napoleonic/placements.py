"""Says where an attacker can stand to help in a capture, and finds the cheapest posts that do all the work.

The work is a set of bits: one for each hex to close, clockwise from north, and one for the melee. A seal is a
cover of at most seven bits, which is searched in full.
"""

import math
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cache
from heapq import heappop, heappush
from itertools import count
from typing import NamedTuple

from rearguard.geometry.hexes import Hex, distance, neighbours
from rearguard.napoleonic.scenario import Options, SquareZoc
from rearguard.napoleonic.series import Facing, Series
from rearguard.napoleonic.unit import Unit
from rearguard.napoleonic.zoc import zoc_extent

MELEE = 1 << 6
ONE_UNIT = 1 << 20
"""This is the cost of using a unit. What is added to it only breaks ties between equally few units."""


class Effect(NamedTuple):
    """This is what one unit does to the hexes around a defender, each of which is one bit."""

    holds: int
    covers: int
    faces: bool
    """The defender is in its front."""


NO_EFFECT = Effect(0, 0, False)


class Post(NamedTuple):
    """This is a place for one unit, with the work that it does there."""

    cost: int
    at: Hex
    facing: Facing | None
    work: int


Cover = tuple[int, tuple[Post, ...]]
"""A cover is a cost, and the posts that do all the work for it."""


@cache
def offsets(parity: int, reach: int) -> tuple[tuple[int, int, int], ...]:
    """Gives the columns, rows and hexes from a hex to each other within `reach`, nearest first."""
    span = range(-reach, reach + 1)
    found = sorted(
        (distance((parity, 0), (parity + east, south)), east, south) for east in span for south in span
    )
    return tuple((east, south, far) for far, east, south in found if 0 < far <= reach)


def effects(
    unit: Unit, defender: Hex, series: Series, options: Options
) -> dict[Hex, Mapping[Facing | None, Effect]]:
    """Returns every hex and facing from which a unit like this one does anything to the defender."""
    column, row = defender
    around = _effects(column & 1, series, unit.has_front, zoc_extent(unit, options))
    return {(column + east, row + south): by_facing for (east, south), by_facing in around.items()}


@cache
def _effects(
    parity: int, series: Series, has_front: bool, extent: SquareZoc
) -> dict[Hex, dict[Facing | None, Effect]]:
    defender = (parity, 0)
    bits = {at: 1 << index for index, at in enumerate(neighbours(defender))}
    around: dict[Hex, dict[Facing | None, Effect]] = {}
    for east, south, _ in offsets(parity, 2):
        at = (parity + east, south)
        for facing in series.facings if has_front else (None,):
            arcs = series.arcs_facing(facing) if facing else ("any",) * 6
            front = [near for near, arc in zip(neighbours(at), arcs, strict=True) if arc == "front"]
            zone = {"front": front, "all": neighbours(at), "none": ()}[extent]
            effect = Effect(bits.get(at, 0), sum(bits.get(near, 0) for near in zone), defender in front)
            if effect != NO_EFFECT:
                around.setdefault((east, south), {})[facing] = effect
    return around


def covers(posts: Sequence[Post], work: int) -> Iterator[Cover]:
    """Yields the covers of `work`, cheapest first, when there are as many units as it takes."""
    choices = _undominated(posts)

    @cache
    def cheapest(left: int) -> Cover | None:
        if not left:
            return 0, ()
        first, best = left & -left, None
        for post in choices:
            rest = cheapest(left & ~post.work) if post.work & first else None
            if rest and (best is None or post.cost + rest[0] < best[0]):
                best = post.cost + rest[0], (post, *rest[1])
        return best

    if not (best := cheapest(work)):
        return
    yield best
    # The rest are seldom asked for. Once the work is done, any further post may be added.
    queue: list[tuple[int, int, int, tuple[Post, ...]]] = [(best[0], 0, work, ())]
    seen = set()
    while queue:
        _, cost, left, chosen = heappop(queue)
        if not left:
            yield cost, chosen
        for post in posts:
            if post in chosen or (left and not post.work & left & -left):
                continue
            total, rest, more = cost + post.cost, left & ~post.work, frozenset((*chosen, post))
            if more not in seen and (further := cheapest(rest)):
                seen.add(more)
                heappush(queue, (total + further[0], total, rest, (*chosen, post)))


class Team:
    """These are real units, each of which takes exactly one of its own posts."""

    def __init__(self, posts: Sequence[Sequence[Post]], work: int) -> None:
        self._posts, self._work = posts, work
        parts = [part for part in range(work + 1) if part & work == part]
        # For each unit, this is the least cost at which it and those after it do each part of the work.
        self._least: list[dict[int, float]] = [dict.fromkeys(parts, math.inf) | {0: 0}]
        for own in reversed(posts):
            later, choices = self._least[0], _undominated(own)
            self._least.insert(
                0, {part: min(p.cost + later[part & ~p.work] for p in choices) for part in parts}
            )

    def undone(self) -> int:
        """Returns the work that is left when they do as much of it as they can."""
        least = self._least[0]
        done = min(
            (part for part in least if least[part] < math.inf), key=lambda p: (-p.bit_count(), least[p])
        )
        return self._work & ~done

    def covers(self, allowed: Callable[[Sequence[Post]], bool]) -> Iterator[Cover]:
        """Yields the covers, cheapest first. `allowed` is asked about the posts of the first few units."""
        ties = count()
        queue: list[tuple[float, int, int, int, int, tuple[Post, ...]]] = [(0, 0, 0, 0, self._work, ())]
        while queue:
            *_, cost, left, chosen = heappop(queue)
            if not allowed(chosen):
                continue
            if len(chosen) == len(self._posts):
                if not left:
                    yield cost, chosen
                continue
            for post in self._posts[len(chosen)]:
                total, rest = cost + post.cost, left & ~post.work
                if (bound := total + self._least[len(chosen) + 1][rest]) < math.inf:
                    heappush(queue, (bound, -len(chosen), next(ties), total, rest, (*chosen, post)))


def _undominated(posts: Iterable[Post]) -> list[Post]:
    """Keeps the posts that no other beats by doing as much for no more."""
    kept: list[Post] = []
    for post in sorted(posts, key=lambda post: (post.cost, -post.work.bit_count())):
        if all(post.work & ~other.work for other in kept):
            kept.append(post)
    return kept
