"""A move in the words of a player who holds a tape measure, or counts hexes."""

import math
from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import NamedTuple

from rearguard.alphastrike.ruling import Move
from rearguard.alphastrike.scenario import Place, Scenario
from rearguard.geometry.table import bearing, compass, point_label
from rearguard.reasons import counted

HEX = 2
"""The inches that a hex stands for."""

Passed = Callable[[Place, Place], str | None]
"""It names the landmark, if any, that a unit passes on a straight line from one point to another."""

# These are in inches: the shallowest bend that a tape shows, the deepest that is a gentle curve, and a leg.
_BEND = 0.1
_CURVE = 0.6
_SHORTEST_LEG = 1.25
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
    return text + _storey(move) + _price(move, HEX * count)


def _by_tape(move: Move, leaves: bool, passed: Passed | None) -> str:
    path, last = move.path, len(move.path) - 1
    legs = _legs(path)
    # A move with no points on its way takes the cheapest one, so a gentle curve needs only its end.
    gentle = len(legs) == 1 and (len(legs[0].stops) == 2 or not _bends(path, 0, last, _CURVE))
    end = point_label(path[last]) if leaves else _end_label(path[last])
    texts, landmark, covered = [], None, 0.0
    for word, stops, size in legs:
        text, covered = f"{inches(size)} {word}", covered + size
        if (
            passed
            and not landmark
            and move.mode != "jump"
            and (landmark := _last_passed(passed, path, stops))
        ):
            text += f", past {landmark}"
        points = [end] if gentle else [end if at == last else point_label(path[at]) for at in stops[1:]]
        texts.append(f"{text}, to {' and on to '.join(points)}")
    return "; then ".join(texts) + _storey(move) + _price(move, covered)


def _last_passed(passed: Passed, path: Sequence[Place], stops: Sequence[int]) -> str | None:
    for end, start in pairwise(reversed(stops)):
        if landmark := passed(path[start], path[end]):
            return landmark
    return None


class _Leg(NamedTuple):
    """A part of a path that has one compass word."""

    word: str
    stops: list[int]
    """The indices of its start, its corners and its end."""
    size: float


def _legs(path: Sequence[Place]) -> list[_Leg]:
    """Stretches in a row with one word are one leg. One too short to measure takes a neighbour's word."""
    stops = [0, *_bends(path, 0, len(path) - 1, _BEND), len(path) - 1]
    legs = _joined(
        [
            _Leg(compass(bearing(path[a], path[b])), [a, b], length(path[a : b + 1]))
            for a, b in pairwise(stops)
        ]
    )
    if len(legs) == 1:
        return legs
    shortest = min(_SHORTEST_LEG, max(leg.size for leg in legs))
    long = [number for number, leg in enumerate(legs) if leg.size >= shortest]
    leaders = [next((other for other in long if other >= number), long[-1]) for number in range(len(legs))]
    return _joined([leg._replace(word=legs[leader].word) for leg, leader in zip(legs, leaders, strict=True)])


def _joined(legs: list[_Leg]) -> list[_Leg]:
    """Joins the legs in a row that have the same word."""
    joined = legs[:1]
    for leg in legs[1:]:
        word, stops, size = joined[-1]
        if leg.word == word:
            joined[-1] = _Leg(word, stops + leg.stops[1:], size + leg.size)
        else:
            joined.append(leg)
    return joined


def _end_label(at: Place) -> str:
    """A turn ends on tenths of an inch unless an exact fit needs more, as 12.625 does."""
    x, y = round(at[0], 3) + 0, round(at[1], 3) + 0
    return f"{x:g}, {y:g}" if math.dist((x, y), at) < 1e-9 else point_label(at)


def _storey(move: Move) -> str:
    if (beneath := move.under_bridge) is None:
        return ""
    return ", beneath the bridge" if beneath else ", on the bridge"


def _price(move: Move, covered: float) -> str:
    return f" (costs {inches(move.cost)})" if move.cost > covered + 0.05 else ""


def _bends(path: Sequence[Place], first: int, last: int, depth: float) -> list[int]:
    """Returns the points between these two where the path bends by more than `depth`."""
    if last - first < 2:
        return []
    start = complex(*path[first])
    chord = complex(*path[last]) - start

    def offset(index: int) -> float:
        point = complex(*path[index]) - start
        return abs(point - chord * min(max((point / chord).real, 0), 1)) if chord else abs(point)

    corner = max(range(first + 1, last), key=offset)
    if offset(corner) <= depth:
        return []
    return [*_bends(path, first, corner, depth), corner, *_bends(path, corner, last, depth)]
