"""A move in the words of a player who holds a tape measure, or counts hexes."""

import math
from collections.abc import Sequence
from itertools import accumulate, pairwise

from rearguard.alphastrike.ruling import Move
from rearguard.alphastrike.scenario import Place, Scenario
from rearguard.geometry.table import bearing, compass, point_label
from rearguard.reasons import counted

HEX = 2
"""The inches that a hex stands for."""

# A tape does not show a bend shallower than this, nor is a leg shorter than that worth measuring.
_BEND = 0.15
_LEG = 0.5
_MOST_HEXES_NAMED = 12


def inches(length: float) -> str:
    return counted(length, "inch", "inches")


def length(path: Sequence[Place]) -> float:
    return sum(map(math.dist, path, path[1:]))


def in_words(scenario: Scenario, move: Move, leaves: bool) -> str:
    """'8 inches south-east, to 30.1, 14.8'."""
    if len(move.path) == 1:
        return "stands"
    text = _in_hexes(scenario, move) if scenario.map else _by_tape(move)
    return ("jumps " if move.mode == "jump" else "") + text + (", and leaves the field" if leaves else "")


def _in_hexes(scenario: Scenario, move: Move) -> str:
    *by, end = map(scenario.place_label, move.path[1:])
    count = round(move.cost / HEX) if move.mode == "jump" else len(by) + 1
    if len(by) > _MOST_HEXES_NAMED:
        by = [*by[: _MOST_HEXES_NAMED // 2], "...", *by[-_MOST_HEXES_NAMED // 2 :]]
    text = f"{counted(count, 'hex', 'hexes')}{' by ' + ', '.join(by) if by else ''} to {end}"
    return text + _price(move, HEX * count)


def _by_tape(move: Move) -> str:
    path = move.path
    along = [0.0, *accumulate(map(math.dist, path, path[1:]))]
    stops = [0]
    for index in _bends(path, 0, len(path) - 1):
        if min(along[index] - along[stops[-1]], along[-1] - along[index]) >= _LEG:
            stops.append(index)
    legs = (
        f"{inches(along[b] - along[a])} {compass(bearing(path[a], path[b]))}, to {point_label(path[b])}"
        for a, b in pairwise([*stops, len(path) - 1])
    )
    return "; then ".join(legs) + _price(move, along[-1])


def _price(move: Move, covered: float) -> str:
    return f" (costs {inches(move.cost)})" if move.cost > covered + 0.05 else ""


def _bends(path: Sequence[Place], first: int, last: int) -> list[int]:
    """The points between these two that a tape would show as corners."""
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
