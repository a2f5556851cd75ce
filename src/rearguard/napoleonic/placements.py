"""Where an attacker can stand to help in a capture, and the fewest posts that do all the work.

The work is a set of bits: one for each hex to close, clockwise from north, and one for the melee.
More attackers never open a hex, so a seal is a cover of at most seven bits, which is searched in full.
"""

from collections.abc import Iterable, Mapping, Sequence
from functools import cache, lru_cache
from typing import NamedTuple

from rearguard.geometry.hexes import Hex, distance, neighbours
from rearguard.napoleonic.scenario import Options
from rearguard.napoleonic.series import Facing, Series
from rearguard.napoleonic.unit import Unit
from rearguard.napoleonic.zoc import front, zone

MELEE = 1 << 6
ONE_UNIT = 1 << 20
"""The cost of using a unit. What is added to it only breaks ties between equally few units."""


class Effect(NamedTuple):
    """What one unit does to a defender."""

    holds: int
    """The hex that it stands in, and the melee if it can make it."""
    covers: int
    """The hexes in its ZOC."""


class Post(NamedTuple):
    cost: int
    at: Hex
    facing: Facing | None
    work: int


def effect(unit: Unit, defender: Hex, series: Series, options: Options) -> Effect:
    bits = {at: 1 << index for index, at in enumerate(neighbours(defender))}
    attacks = unit.kind in ("infantry", "cavalry") and defender in front(unit, series)
    covers = sum(bits.get(at, 0) for at in zone(unit, series, options))
    return Effect(bits.get(unit.at, 0) | MELEE * attacks, covers)


@cache
def offsets(parity: int, reach: int) -> tuple[tuple[int, int, int], ...]:
    """Columns, rows and hexes from a hex in such a column to each other within `reach`, nearest first."""
    span = range(-reach, reach + 1)
    found = sorted(
        (distance((parity, 0), (parity + east, south)), east, south) for east in span for south in span
    )
    return tuple((east, south, far) for far, east, south in found if 0 < far <= reach)


def effects(
    unit: Unit, defender: Hex, series: Series, options: Options
) -> dict[Hex, Mapping[Facing | None, Effect]]:
    """Every hex and facing from which a unit like this one does anything to the defender."""
    column, row = defender
    like = unit.model_copy(update={"name": "", "side": "", "at": (0, 0), "facing": None, "strength": None})
    around = _effects(like, column & 1, series, options)
    return {(column + east, row + south): by_facing for (east, south), by_facing in around.items()}


@lru_cache(maxsize=256)
def _effects(
    unit: Unit, parity: int, series: Series, options: Options
) -> dict[Hex, dict[Facing | None, Effect]]:
    around: dict[Hex, dict[Facing | None, Effect]] = {}
    for east, south, _ in offsets(parity, 2):
        for facing in series.facings if unit.has_front else (None,):
            placed = unit.model_copy(update={"at": (parity + east, south), "facing": facing})
            if any(found := effect(placed, (parity, 0), series, options)):
                around.setdefault((east, south), {})[facing] = found
    return around


def fewest(posts: Iterable[Post], work: int) -> tuple[Post, ...] | None:
    """The cheapest cover of `work`, when there are as many units as it takes."""
    choices = _cheapest(posts)

    @cache
    def cover(left: int) -> tuple[int, tuple[Post, ...]] | None:
        if not left:
            return 0, ()
        first, best = left & -left, None
        for post in choices:
            rest = cover(left & ~post.work) if post.work & first else None
            if rest and (best is None or post.cost + rest[0] < best[0]):
                best = post.cost + rest[0], (post, *rest[1])
        return best

    found = cover(work)
    return found[1] if found else None


def fewest_of(units: Sequence[Iterable[Post]], work: int) -> tuple[int, tuple[Post, ...]]:
    """One post for each unit, doing as much of `work` as can be done, most cheaply; and the work left."""
    plans: dict[int, tuple[int, tuple[Post, ...]]] = {work: (0, ())}
    for posts in units:
        choices, before, plans = _cheapest(posts), plans, {}
        for left, (cost, chosen) in before.items():
            for post in choices:
                rest, total = left & ~post.work, cost + post.cost
                if rest not in plans or total < plans[rest][0]:
                    plans[rest] = total, (*chosen, post)
    left = min(plans, key=lambda left: (left.bit_count(), plans[left][0]))
    return left, plans[left][1]


def _cheapest(posts: Iterable[Post]) -> list[Post]:
    """Those that no other post beats, by doing as much for no more."""
    kept: list[Post] = []
    for post in sorted(posts, key=lambda post: (post.cost, -post.work.bit_count())):
        if all(post.work & ~other.work for other in kept):
            kept.append(post)
    return kept
