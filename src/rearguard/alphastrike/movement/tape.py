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
    gentle = len(legs) == 1 and not _bends(path, 0, last, _CURVE)
    texts, landmark = [], None
    for word, stops in legs:
        text = f"{inches(length(path[stops[0] : stops[-1] + 1]))} {word}"
        if passed and not landmark and move.mode != "jump":
            marks = (passed(path[a], path[b]) for a, b in reversed([*pairwise(stops)]))
            if landmark := next(filter(None, marks), None):
                text += f", past {landmark}"
        named = [last] if gentle else stops[1:]
        points = (
            _end_label(path[at]) if at == last and not leaves else point_label(path[at]) for at in named
        )
        texts.append(f"{text}, to {' and on to '.join(points)}")
    return "; then ".join(texts) + _storey(move) + _price(move, length(path))


def _legs(path: Sequence[Place]) -> list[tuple[str, list[int]]]:
    """Returns each leg's compass word, and the indices of its start, its corners and its end.

    Stretches in a row with the same word are one leg, and one too short to measure takes a neighbour's word.
    """
    stretches = list(pairwise([0, *_bends(path, 0, len(path) - 1, _BEND), len(path) - 1]))
    words = [compass(bearing(path[a], path[b])) for a, b in stretches]
    runs = [list(run) for _, run in groupby(range(len(words)), words.__getitem__)]
    lengths = [length(path[stretches[run[0]][0] : stretches[run[-1]][1] + 1]) for run in runs]
    long = [number for number, size in enumerate(lengths) if size >= min(_SHORTEST_LEG, max(lengths))]
    legs: list[tuple[str, list[int]]] = []
    for number, run in enumerate(runs):
        leader = next((other for other in long if other >= number), long[-1])
        word = words[runs[leader][0]]
        if not legs or legs[-1][0] != word:
            legs.append((word, [stretches[run[0]][0]]))
        legs[-1][1].extend(stretches[index][1] for index in run)
    return legs


def _end_label(at: Place) -> str:
    """A turn ends on tenths of an inch unless an exact fit needs more, as 12.625 does."""
    x, y = (round(value, 3) + 0 for value in at)
    return f"{x:g}, {y:g}" if math.dist((x, y), at) < 1e-9 else point_label(at)


def _storey(move: Move) -> str:
    if move.under_bridge is None:
        return ""
    return ", beneath the bridge" if move.under_bridge else ", on the bridge"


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
