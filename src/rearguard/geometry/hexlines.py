"""Finds the hexes that a unit walks through when it goes straight from one to another."""

from collections.abc import Callable
from itertools import compress

from rearguard.geometry.hexes import STEPS, Hex, distance


def hex_lines(start: Hex, end: Hex, holds: Callable[[Hex], bool]) -> list[list[Hex]]:
    """Returns the shortest path that keeps nearest to the line, or one for each side if it runs between.

    A path that leaves the hexes that `holds` accepts skips from there to its end.
    """
    if distance(start, end) <= 1:
        return [[start, end] if start != end else [start]]

    def aside(at: Hex) -> int:
        return (end[0] - start[0]) * _halves_south(start, at) - (at[0] - start[0]) * _halves_south(start, end)

    def line(lean: int) -> list[Hex]:
        path = [start]
        while path[-1] != end and holds(path[-1]):
            column, row = path[-1]
            nearer = [(column + east, row + south) for east, south in _steps_toward(path[-1], end)]
            path.append(min(nearer, key=lambda at: abs(4 * aside(at) + lean)))
        return path if path[-1] == end else [*path, end]

    left, right = line(1), line(-1)
    return [left] if left == right else [left, right]


def _steps_toward(at: Hex, end: Hex) -> list[tuple[int, int]]:
    """Returns the one or two steps that bring `at` a hex nearer to `end`, clockwise from north."""
    east, halves = end[0] - at[0], _halves_south(at, end)
    # A step to another column also goes half a hex north or south.
    nearer = (
        -halves > abs(east),
        east > 0 and halves < east,
        east > 0 and -halves < east,
        halves > abs(east),
        east < 0 and -halves < -east,
        east < 0 and halves < -east,
    )
    return list(compress(STEPS[at[0] & 1], nearer))


def _halves_south(start: Hex, at: Hex) -> int:
    """Returns how far south of `start` a hex lies, in half hexes."""
    return 2 * (at[1] - start[1]) - (at[0] & 1) + (start[0] & 1)
