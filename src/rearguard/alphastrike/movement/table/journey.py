"""A withdrawal over an open table, turn by turn, with each turn ending on a point that prints exactly.

After each turn the way is planned afresh from that point, just as it will be at the table. That is why the
number of turns that a ruling promises is kept.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from itertools import chain, product
from typing import NamedTuple

from rearguard.alphastrike.movement.planner import ROUNDING, UNSEEN, Speed
from rearguard.alphastrike.ruling import Move
from rearguard.geometry.mesh import LEANING, Mesh
from rearguard.geometry.mesh_arrays import TIE
from rearguard.geometry.places import Place

# A printed end may make the whole way this many inches dearer before another is looked for.
_WASTE = 0.1
_AROUND = list(product((0, -1, 1), repeat=2))


class Way(NamedTuple):
    """The best way home from some place, before its turns are moved onto printed points."""

    turns: int
    cost: float
    first_moves: Callable[[], Iterator[Move]]
    """It yields moves for the first turn that end on printed points, the likeliest to be best first."""


HOME = Way(0, 0, lambda: iter(()))


Attempt = Callable[[complex, float], Move | None]
"""It gives the move to a printed point, if there is one that is at most so many inches too far."""


def quickest(ways: Sequence[Way]) -> Way | None:
    """Returns the first way of the fewest turns. The others' first moves are tried after its own."""
    if len(ways) < 2:
        return ways[0] if ways else None
    ranked = sorted(ways, key=lambda way: way.turns)
    return ranked[0]._replace(first_moves=lambda: chain.from_iterable(way.first_moves() for way in ranked))


def after_standing(start: Place, way: Way | None) -> Way | None:
    return way and Way(way.turns + 1, way.cost, lambda: iter([Move("ground", 0, (start,))]))


class Journeys:
    """The withdrawals of one unit. Those from nearby starts soon share printed points, and so work."""

    def __init__(self, best_way: Callable[[Place, Speed], Way | None]) -> None:
        self._best_way = best_way
        # A place on a bridge equals the one beneath it, so its type is part of the key.
        self._ways: dict[tuple[Place, type, Speed], Way | None] = {}
        self._turns: dict[tuple[Place, type, Speed], tuple[Move | None, Way | None]] = {}

    def moves(self, start: Place, speed: Speed) -> tuple[Move, ...] | None:
        """Returns one move for each turn, or None if there is no way home."""
        way, later = self._way(start, speed), speed.next_turn
        moves: list[Move] = []
        most = 2 * way.turns + 2 if way else 0
        while way and way.turns and len(moves) < most:
            if (key := (start, type(start), speed)) not in self._turns:
                self._turns[key] = _first_move(way, lambda end: self._way(end, later))
            move, way = self._turns[key]
            if not move:
                return None
            start, speed = move.end, later
            if moves and 0 < moves[-1].cost < UNSEEN:
                # The tape's allowance covers a shuffle that would print as a turn of 0 inches.
                shuffle = moves.pop()
                move = Move(move.mode, move.cost + shuffle.cost, (shuffle.path[0], *move.path[1:]))
            moves.append(move)
        return tuple(moves) if way and not way.turns else None

    def _way(self, start: Place, speed: Speed) -> Way | None:
        if (key := (start, type(start), speed)) not in self._ways:
            self._ways[key] = self._best_way(start, speed)
        return self._ways[key]


def _first_move(way: Way, way_from: Callable[[Place], Way | None]) -> tuple[Move | None, Way | None]:
    """Returns the first move that loses nothing, or else the one that loses least, with the way after it."""
    best: tuple[Move | None, Way | None] = None, None
    least = math.inf, math.inf
    for move in way.first_moves():
        if not (rest := way_from(move.end)):
            continue
        cost = move.cost + rest.cost
        if rest.turns < way.turns and cost <= way.cost + _WASTE:
            return move, rest
        if (rest.turns, cost + _WASTE) < least:
            best, least = (move, rest), (rest.turns, cost)
    return best


def printed_moves(
    mesh: Mesh, behind: complex, aim: complex, ahead: complex, attempt: Attempt
) -> Iterator[Move]:
    """Yields the moves to printed points near `aim`, which lies on the line from `behind` to `ahead`.

    Tenths of an inch come first, and finer figures serve only an exact fit. Among points that are equally
    fine, a move that the turn pays for in full comes before one that is over by too little to print.
    """
    chord, middle = abs(ahead - behind), mesh.middle
    heading = (ahead - behind) / chord if chord else 1

    def drawback(point: complex) -> float:
        """Falling short counts in full, stepping aside for less, and a longer route for more."""
        offset = (point - aim) / heading
        past, longer = offset.real, abs(point - behind) + abs(ahead - point) - chord
        # A turn that would print as too long or too short is the worse for it.
        misprint = 0 if -UNSEEN < past <= ROUNDING else 2 * UNSEEN
        return abs(past) + abs(offset.imag) / 3 + 3 * longer + misprint + LEANING * abs(point - middle)

    made: set[complex] = set()
    for scale in (10, 100, 1000):
        x, y = round(aim.real * scale), round(aim.imag * scale)
        points = [complex((x + east) / scale, (y + north) / scale) for east, north in _AROUND]
        points.sort(key=drawback)
        for excess in (ROUNDING, UNSEEN - TIE):
            for point in points:
                if point not in made and (move := attempt(point, excess)):
                    made.add(point)
                    yield move
