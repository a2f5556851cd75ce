"""Finds the least cost from each cell of a `hexfield.Grid` to a goal, in functions that numba can compile.

An entry in the search's queue is one integer: a cell, plus `HEADING` times the direction in which the search
came to it. Masking an index with `_CELL` also spares numba its test for a negative one.
"""

from heapq import heappop, heappush
from typing import Any

Cells = Any
"""This is a flat integer array: numpy's when compiled, and else a memoryview, which Python reads faster."""

NEVER = (1 << 63) - 1
NEGATIVE, OVERFLOW = 1, 2
HEADING = 1 << 32
_CELL = HEADING - 1
_SOUTH = 3 * HEADING
# A goal has no heading. It looks both south and north, which is heading 0.
_GOAL = 6 * HEADING
_RING = 1024
_BATCH = 32


def space_for(goals: int) -> int:
    """Returns how many integers `spread` works in, beside its links."""
    return _RING + 2 * (_BATCH + 6 + goals)


def spread(keys: Cells, goals: Cells, fans: Cells, links: Cells, space: Cells) -> bool:
    """Sets `keys` to each cell's least cost to a goal. Returns False if one does not fit in 64 bits.

    A key starts as `~cost` of entering its cell: -1 for a wall, and below -1 for a cell not yet reached.
    This is Dijkstra's search, outward from the goals. A cell costs the same from every side, so the first way
    to it is the best and it is queued only once. The queue is a ring of buckets for the keys just ahead, each
    a list chained through `links`, and a heap for the distant keys.
    """
    buckets, found, prices = space, space[_RING:], space[(len(space) + _RING) // 2 :]
    for bucket in range(_RING):
        buckets[bucket] = -1
    distant = [(0, 0)][:0]
    key = in_ring = count = 0
    for goal in goals:
        if keys[goal] < -1:
            found[count], prices[count], keys[goal] = goal + _GOAL, ~keys[goal], 0
            count += 1
    while True:
        # Queue each cell that was just found, at the cost of going on through it.
        for index in range(count):
            entry, price = found[index], prices[index]
            if price < _RING:
                bucket = (key + price) & (_RING - 1)
                links[entry & _CELL], buckets[bucket] = buckets[bucket], entry
                in_ring += 1
            else:
                heappush(distant, (key + min(price, NEVER - key), entry))
        # Move on to the lowest key in the queue.
        if not in_ring:
            if not len(distant):
                return True
            key = distant[0][0]
        while buckets[key & (_RING - 1)] < 0 and not (len(distant) and distant[0][0] == key):
            key += 1
        # Take a batch of its entries, and give that key to the new cells beyond them.
        count, following = 0, buckets[key & (_RING - 1)]
        while count < _BATCH:
            if following >= 0:
                entry, following = following, links[following & _CELL]
                in_ring -= 1
            elif len(distant) and distant[0][0] == key:
                entry = heappop(distant)[1]
            else:
                break
            if entry >= _GOAL:
                entry -= _GOAL
                count = _look_ahead(entry + _SOUTH, key, keys, fans, found, prices, count)
            count = _look_ahead(entry, key, keys, fans, found, prices, count)
        buckets[key & (_RING - 1)] = following
        if count and key > NEVER - _RING:
            return False


def _look_ahead(
    entry: int, key: int, keys: Cells, fans: Cells, found: Cells, prices: Cells, count: int
) -> int:
    """Adds the entry's unreached neighbours to `found`, and their costs to `prices`. Returns the new count.

    The cell that it came from has seen the three behind it, so it looks only at the three ahead.
    """
    cell = entry & _CELL
    fan = (8 * (cell & 1) + (entry >> 32)) & 15
    for ahead in (cell + fans[fan], cell + fans[fan + 1], cell + fans[fan + 2]):
        # Every neighbour is written down and only a new one is counted, which needs no branch.
        held = keys[ahead & _CELL]
        found[count & _CELL], prices[count & _CELL] = ahead, ~held
        keys[ahead & _CELL] = key if held < -1 else held
        count += held < -1
    return count


def edge_costs(
    costs: Cells, shape: tuple[int, int, int, int], goals: Cells, fans: Cells, keys: Cells, space: Cells
) -> int:
    """Replaces `costs`, row after row, with the least cost to a goal. Returns 0, or the fault that it met.

    `shape` is the rows, the columns, the first hex's cell and the grid's width. Both `costs` and `keys` have
    room for every cell, since the search borrows `costs` for its links.
    """
    rows, columns, corner, width = shape
    for cell in range(len(keys)):
        keys[cell] = -1
    signs = 0
    for row in range(rows):
        given, cells = costs[row * columns :], keys[corner + row * width :]
        for column in range(columns):
            signs |= given[column]
            cells[column] = ~given[column]
    if signs < 0:
        return NEGATIVE
    if not spread(keys, goals, fans, costs, space):
        return OVERFLOW
    for row in range(rows):
        given, cells = costs[row * columns :], keys[corner + row * width :]
        for column in range(columns):
            given[column] = max(cells[column], -1)
    return 0
