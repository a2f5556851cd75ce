"""A move in the words of a player who holds a tape measure, or counts hexes."""

import math
from collections.abc import Callable, Sequence
from itertools import groupby, pairwise

from rearguard.alphastrike.ruling import Move
from rearguard.alphastrike.scenario import Place, Scenario
from rearguard.geometry.table import bearing, compass, point_label
from rearguard.reasons import counted

HEX = 2
"""The inches that a hex stands for."""

Passed = Callable[[Place, Place], str | None]
"""It names the landmark, if any, that a unit passes on a straight line from one point to another."""

# A tape does not show a bend shallower than this.
_BEND = 0.1
_MOST_HEXES_NAMED = 12


def inches(length: float) -> str:
    return counted(length, "inch", "inches")


def length(path: Sequence[Place]) -> float:
    return sum(map(math.dist, path, path[1:]))


def in_words(scenario: Scenario, move: Move, leaves: bool, passed: Passed | None = None) -> str:
    """Says a move as '8 inches south-east, past the north-east corner of the lava, to 30.1, 14.8'."""
    if move.stands:
        return "stands"
    if move.to_edge is not None:
        text = inches(move.cost) + ("" if leaves else f", with {inches(move.to_edge)} still to go")
    elif scenario.map:
        text = _in_hexes(scenario, move)
    else:
        text = _by_tape(move, leaves, passed)
    return ("jumps " if move.mode == "jump" else "") + text + (", and leaves the field" if leaves else "")


def _in_hexes(scenario: Scenario, move: Move) -> str:
    *by, end = map(scenario.place_label, move.path[1:])
    count = round(move.cost / HEX) if move.mode == "jump" else len(by) + 1
    if len(by) > _MOST_HEXES_NAMED:
        by = [*by[: _MOST_HEXES_NAMED // 2], "...", *by[-_MOST_HEXES_NAMED // 2 :]]
    text = f"{counted(count, 'hex', 'hexes')}{' by ' + ', '.join(by) if by else ''} to {end}"
    if move.under_bridge is not None:
        text += ", beneath the bridge" if move.under_bridge else ", on the bridge"
    return text + _price(move, HEX * count)


def _by_tape(move: Move, leaves: bool, passed: Passed | None) -> str:
    """Stretches in a row that have the same compass word make one leg, which names each of its points."""
    path, last = move.path, len(move.path) - 1
    stretches = pairwise([0, *_bends(path, 0, last), last])
    legs, named = [], set[str | None]([None])
    for word, group in groupby(stretches, lambda ends: compass(bearing(path[ends[0]], path[ends[1]]))):
        leg = list(group)
        text = f"{inches(length(path[leg[0][0] : leg[-1][1] + 1]))} {word}"
        landmarks = (passed(path[a], path[b]) for a, b in reversed(leg) if passed and move.mode != "jump")
        if landmark := next((mark for mark in landmarks if mark not in named), None):
            text += f", past {landmark}"
            named.add(landmark)
        points = (_end_label(path[b]) if b == last and not leaves else point_label(path[b]) for _, b in leg)
        legs.append(f"{text}, to {' and on to '.join(points)}")
    return "; then ".join(legs) + _price(move, length(path))


def _end_label(at: Place) -> str:
    """A turn ends on tenths of an inch unless an exact fit needs more, as 12.625 does."""
    x, y = (round(value, 3) + 0 for value in at)
    return f"{x:g}, {y:g}" if math.dist((x, y), at) < 1e-9 else point_label(at)


def _price(move: Move, covered: float) -> str:
    return f" (costs {inches(move.cost)})" if move.cost > covered + 0.05 else ""


def _bends(path: Sequence[Place], first: int, last: int) -> list[int]:
    """Returns the points between these two that a tape would show as corners."""
    if last - first < 2:
        return []
    start = complex(*path[first])
    chord = complex(*path[last]) - start

    def offset(index: int) -> float:
        point = complex(*path[index]) - start
        return abs(point - chord * min(max((point / chord).real, 0), 1)) if chord else abs(point)

    corner = max(range(first + 1, last), key=offset)
    return (
        [*_bends(path, first, corner), corner, *_bends(path, corner, last)] if offset(corner) > _BEND else []
    )
