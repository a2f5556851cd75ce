"""The least cost from each cell of a `hexfield.Grid` to a goal, as plain functions that numba can compile.

An entry in the search's queue is one integer: a cell, plus `HEADING` times the direction in which the search
came to it. Masking an index with `_CELL` also spares numba its test for a negative one.
"""

from heapq import heappop, heappush
from typing import Any

Cells = Any
"""A flat integer array: numpy's when compiled, and otherwise a memoryview, which Python reads faster."""

NEVER = (1 << 63) - 1
NEGATIVE, OVERFLOW = 1, 2
HEADING = 1 << 32
_CELL = HEADING - 1
_NORTH, _SOUTH, _ALL_AROUND = 0, 3 * HEADING, 6 * HEADING
_RING = 1024
_BATCH = 32
_ROOM = _BATCH + 6
SPACE = _RING + 2 * _ROOM
"""`spread` works in this many integers, beside one for each cell."""


def spread(keys: Cells, goals: Cells, fans: Cells, links: Cells, space: Cells) -> bool:
    """Sets `keys` to each cell's least cost to a goal. Returns False if one does not fit in 64 bits.

    A key starts as `~cost` of entering its cell: -1 for a wall, and below -1 for a cell not yet reached.
    This is Dijkstra's search, outward from the goals. A cell costs the same from every side, so the first way
    to it is the best and it is queued only once. The queue is a ring of buckets for the keys just ahead, each
    a list chained through `links`, and a heap for the distant keys.
    """
    buckets, found, prices = space, space[_RING:], space[_RING + _ROOM :]
    for bucket in range(_RING):
        buckets[bucket] = -1
    distant = [(0, 0)][:0]
    key = in_ring = 0
    for goal in goals:
        if keys[goal] < -1:
            in_ring += _queue(goal + _ALL_AROUND, key, ~keys[goal], buckets, links, distant)
            keys[goal] = 0
    while in_ring or len(distant):
        # Move on to the lowest key in the queue.
        if not in_ring:
            key = distant[0][0]
        while buckets[key & (_RING - 1)] < 0 and not (len(distant) and distant[0][0] == key):
            key += 1
        # Take a batch of its entries, and give that key to the new cells beyond them.
        count, entry = 0, buckets[key & (_RING - 1)]
        while count < _BATCH and entry >= 0:
            count = _look_beyond(entry, key, keys, fans, found, prices, count)
            entry = links[entry & _CELL]
            in_ring -= 1
        buckets[key & (_RING - 1)] = entry
        while count < _BATCH and len(distant) and distant[0][0] == key:
            count = _look_beyond(heappop(distant)[1], key, keys, fans, found, prices, count)
        if count and key > NEVER - _RING:
            return False
        # Queue each new cell at the cost of going on through it.
        for index in range(count):
            in_ring += _queue(found[index], key, prices[index], buckets, links, distant)
    return True


def _queue(entry: int, key: int, price: int, buckets: Cells, links: Cells, distant: Any) -> int:
    """Queues an entry at `key + price`. Returns 1 if it went into the ring, and 0 if into the heap."""
    if price >= _RING:
        heappush(distant, (key + min(price, NEVER - key), entry))
        return 0
    bucket = (key + price) & (_RING - 1)
    links[entry & _CELL] = buckets[bucket]
    buckets[bucket] = entry
    return 1


def _look_beyond(
    entry: int, key: int, keys: Cells, fans: Cells, found: Cells, prices: Cells, count: int
) -> int:
    """Adds the entry's unreached neighbours to `found`, and their costs to `prices`. Returns the new count.

    The cell that it came from has seen the three behind it, so it looks only at the three ahead.
    """
    cell = entry & _CELL
    heading = _NORTH if entry >= _ALL_AROUND else entry - cell
    while True:
        fan = (8 * (cell & 1) + (heading >> 32)) & 15
        for ahead in (cell + fans[fan], cell + fans[fan + 1], cell + fans[fan + 2]):
            # Every neighbour is written down and only a new one is counted, which needs no branch.
            held = keys[ahead & _CELL]
            found[count & _CELL], prices[count & _CELL] = ahead, ~held
            keys[ahead & _CELL] = key if held < -1 else held
            count += held < -1
        if entry < _ALL_AROUND or heading == _SOUTH:
            return count
        heading = _SOUTH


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
