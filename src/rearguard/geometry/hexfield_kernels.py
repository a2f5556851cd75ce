"""Searches over the cells of a `hexfield.Grid`, as plain functions that numba can compile.

A way is measured by one integer, its key: harm counts above turns, and turns above cost.
"""

from heapq import heappop, heappush
from typing import Any, NamedTuple

Cells = Any
"""A flat integer array: numpy's when compiled, and otherwise a memoryview, which Python reads faster."""

TURN = 1 << 27
HARM = 1 << 48
NEVER = (1 << 63) - 1
NEGATIVE, OVERFLOW = 1, 2
UNSEEN = 32_767
UNLIMITED = 1 << 30
_LANDED = UNSEEN - 1
_RING = 1024
BATCH = 32
FIXED_SPACE = _RING + 16
_CELL = (1 << 32) - 1
# East, and south along a slanted axis, which make the six directions the same in every column.
_AXES = ((0, -1), (1, -1), (1, 0), (0, 1), (-1, 1), (-1, 0))


class Course(NamedTuple):
    """The ground as one kind of traveller finds it. `costs` and `harms` have six entries for each cell."""

    costs: Cells
    """To enter the cell from its neighbour in each direction; 0 where that step is closed."""
    harms: Cells
    """For each point of that cost."""
    stops: Cells
    """Whether a turn may end here."""
    landings: Cells
    """The harm of ending a jump here; -1 where none may."""
    floors: Cells
    """The height that a jump starts from; far below any top where none may."""
    tops: Cells
    """The height that a jump must clear."""


class Gait(NamedTuple):
    """What one turn can do: spend `allowance` on steps, take one step at any cost, or make one jump."""

    allowance: int
    clearance: int
    hops: Cells
    """Four entries for each jump: the shift from an even column, from an odd one, columns east, and cost."""


class Turns(NamedTuple):
    """What a search needs to count turns. It ends two turns past the cell `until`."""

    course: Course
    gait: Gait
    until: int
    least_spent: Cells
    """Of its turn, by any way that has gone on from the cell. It starts as UNSEEN."""
    best_spent: Cells
    """Of its turn, by the way that gave the cell its key."""


def shifts(at: int, width: int) -> tuple[int, int, int, int, int, int]:
    """From a cell to its neighbours, clockwise from north."""
    up = -width * (at & 1)
    return -width, up + 1, up + width + 1, width, up + width - 1, up - 1


def spread(keys: Cells, seeds: Cells, width: int, space: Cells, turns: Turns | None) -> int:
    """Sets `keys` to each cell's best way to a seed. They are final up to the key that is returned.

    With `turns`, keys start as NEVER. A dearer way still goes on from a cell if it has spent less of its
    turn, as it may yet save one.

    Without, a key starts as `~cost` of entering its cell, and the first way to come is the best. Numba then
    drops every branch that counts turns. The search fails, with -1, if a key would not fit in 64 bits.

    A label in the queue is a cell and, above it, what the way has spent or else the side that it heads for.
    The queue lives in `space`. Masking an index with `_CELL` spares numba its test for a negative one.
    """
    # Dijkstra's queue: a ring of linked buckets for the keys just ahead, and a heap for the rest.
    heads, fans, far = space, space[_RING:], [(0, 0)][:0]
    slots = (len(space) - FIXED_SPACE) // 4
    labels, links = space[FIXED_SPACE:], space[FIXED_SPACE + slots :]
    # What is found waits here to be queued, so that finding it needs no branch.
    steps, arrivals = links[slots:], links[2 * slots :]
    for bucket in range(_RING):
        heads[bucket] = -1
    # For an even column and then an odd one, the steps from north-west round to north again.
    for index in range(16):
        side = (index % 8 + 5) % 6
        fans[index] = (side << 32) + shifts(index // 8, width)[side]
    free, near, key, found = -1, 0, 0, 0
    if turns is not None:
        course, gait, until, least_spent, best_spent = turns
        costs, harms, allowance = course.costs, course.harms, gait.allowance
    for seed in seeds:
        if turns is not None:
            keys[seed], steps[found], arrivals[found] = 0, 0, seed | _LANDED << 32
            found += 1
        elif keys[seed] < -1:
            # It heads both north and south, and so looks all around.
            steps[found] = steps[found + 1] = ~keys[seed]
            keys[seed], arrivals[found], arrivals[found + 1] = 0, seed, seed | 3 << 32
            found += 2
    while True:
        for index in range(found):
            step = steps[index]
            if step >= _RING or near == slots:
                heappush(far, (key + min(step, NEVER - key), arrivals[index]))
                continue
            bucket, entry = (key + step) & (_RING - 1), (near if free < 0 else free) & _CELL
            free, labels[entry] = free if free < 0 else links[entry], arrivals[index]
            links[entry], heads[bucket] = heads[bucket], entry
            near += 1
        if not near and not len(far):
            return NEVER
        if not near:
            key = far[0][0]
        while heads[key & (_RING - 1)] < 0 and not (len(far) and far[0][0] == key):
            key += 1
        found, entry = 0, heads[key & (_RING - 1)]
        while found < BATCH:
            if entry >= 0:
                label = labels[entry]
                links[entry], free, entry = free, entry, links[entry]
                near -= 1
            elif len(far) and far[0][0] == key:
                label = heappop(far)[1]
            else:
                break
            at, spent = label & _CELL, label >> 32
            if turns is None:
                # The cell that it came from has found the three behind it, so it looks only ahead.
                fan = (8 * (at & 1) + spent) & 15
                for label in (at + fans[fan], at + fans[fan + 1], at + fans[fan + 2]):
                    held = keys[label & _CELL]
                    steps[found & _CELL], arrivals[found & _CELL] = ~held, label
                    keys[label & _CELL] = key if held < -1 else held
                    found += held < -1
                continue
            if spent >= least_spent[at]:
                continue
            if key - 2 * TURN > keys[until] or key > NEVER // 2:
                return key - 1
            if least_spent[at] == UNSEEN and course.stops[at]:
                if allowance:
                    heappush(far, (key + TURN, at))
                if len(gait.hops) and course.landings[at] >= 0:
                    _queue_jumps(at, key + TURN + course.landings[at] * HARM, keys, width, turns, far)
            least_spent[at], around = spent, shifts(at, width)
            for side in range(6 if spent < allowance else 0):
                other, step = at + around[side], costs[6 * at + side]
                used = spent + step
                if not step or (spent and used > allowance) or used >= least_spent[other]:
                    continue
                step += step * harms[6 * at + side] * HARM
                if key + step < keys[other]:
                    keys[other], best_spent[other] = key + step, used
                elif used >= best_spent[other]:
                    continue
                steps[found], arrivals[found] = step, other | used << 32
                found += 1
        heads[key & (_RING - 1)] = entry
        if found and key > NEVER - _RING:
            return -1


def edge_costs(
    costs: Cells, columns: int, corner: int, width: int, seeds: Cells, keys: Cells, space: Cells
) -> int:
    """Replaces `costs`, row after row, with the least cost to a seed. Returns 0, or the fault that it met.

    `corner` is the cell of the first hex, and `keys` is working space with an entry for each cell.
    """
    for cell in range(len(keys)):
        keys[cell] = -1
    signs = 0
    for row in range(len(costs) // columns):
        given, cells = costs[row * columns :], keys[corner + row * width :]
        for column in range(columns):
            signs |= given[column]
            cells[column] = ~given[column]
    if signs < 0:
        return NEGATIVE
    if spread(keys, seeds, width, space, None) < 0:
        return OVERFLOW
    for row in range(len(costs) // columns):
        given, cells = costs[row * columns :], keys[corner + row * width :]
        for column in range(columns):
            given[column] = max(cells[column], -1)
    return 0


def _queue_jumps(
    at: int, key: int, keys: Cells, width: int, turns: Turns, far: list[tuple[int, int]]
) -> None:
    hops, floors, tops = turns.gait.hops, turns.course.floors, turns.course.tops
    clearance, best_spent = turns.gait.clearance, turns.best_spent
    for hop in range(0, len(hops), 4):
        start, reached = (at + hops[hop + (at & 1)]) & _CELL, key + hops[hop + 3]
        if (
            start < len(keys)
            and reached < keys[start]
            and 0 <= at % width + hops[hop + 2] < width
            and too_high(start, at, floors[start] + clearance, width, tops) < 0
        ):
            keys[start], best_spent[start] = reached, _LANDED
            heappush(far, (reached, start | _LANDED << 32))


def too_high(start: int, end: int, ceiling: int, width: int, tops: Cells) -> int:
    """The first cell above `ceiling` on the line between two centres, or -1.

    Along a hexside the lower side counts, and a corner that the line only touches does not.
    """
    if tops[end] > ceiling:
        return end
    east, south = _axial(start, end, width)
    at, x, y = start, 0, 0
    while at != end:
        # The line leaves the hex by the side that it meets soonest, at `ahead / speed` of its length.
        leaves, beside, soonest, fastest = 0, -1, 1, 0
        for side in range(6):
            dx, dy = _AXES[side]
            speed = east * (2 * dx + dy) + south * (2 * dy + dx)
            if speed > 0:
                ahead = 1 + x * (2 * dx + dy) + y * (2 * dy + dx)
                later = ahead * fastest - soonest * speed
                if later < 0 or (later == 0 and speed > fastest):
                    leaves, beside, soonest, fastest = side, -1, ahead, speed
                elif later == 0 and speed == fastest:
                    beside = side
        around = shifts(at, width)
        if beside >= 0:
            other = at + around[beside]
            at += around[leaves]
            if min(tops[at], tops[other]) > ceiling:
                return other if tops[other] < tops[at] else at
            x, y, leaves = x + _AXES[leaves][0], y + _AXES[leaves][1], beside
            around = shifts(at, width)
        at, x, y = at + around[leaves], x + _AXES[leaves][0], y + _AXES[leaves][1]
        if tops[at] > ceiling:
            return at
    return -1


def _axial(start: int, end: int, width: int) -> tuple[int, int]:
    a, b = start % width, end % width
    return b - a, end // width - (b + 1) // 2 - start // width + (a + 1) // 2


def _span(start: int, end: int, width: int) -> int:
    """The square of the distance between two centres."""
    east, south = _axial(start, end, width)
    return east * east + east * south + south * south


def reach(
    start: int, end: int, allowance: int, width: int, course: Course, keys: Cells, bound: int, left: Cells
) -> list[tuple[int, int, int, int]]:
    """One turn's ways from `start`, best first, as (key, cost, cell, index of the way that it extends).

    The list ends with `end` if that is reached. A way is dropped where `keys` shows that it cannot get home
    within `bound`. `left` is working space, all zeros before and after.
    """
    costs, harms = course.costs, course.harms
    ways = [(0, 0, start, -1)][:0]
    # Of equal ways the one that keeps nearest to its start is taken, which is the straightest.
    queue = [(0, 0, 0, start, -1)]
    while len(queue):
        key, spent, drift, at, before = heappop(queue)
        if UNLIMITED - spent <= left[at]:
            continue
        left[at] = UNLIMITED - spent
        ways.append((key, spent, at, before))
        if at == end:
            break
        around = shifts(at, width)
        for side in range(6 if spent < allowance else 0):
            other = at + around[side]
            back = 6 * other + (side + 3) % 6
            used = spent + costs[back]
            if used == spent or (spent and used > allowance) or UNLIMITED - used <= left[other]:
                continue
            reached = key + costs[back] + costs[back] * harms[back] * HARM
            if reached < NEVER // 2 and (bound == NEVER or keys[other] <= bound - reached):
                heappush(queue, (reached, used, drift + _span(start, other, width), other, len(ways) - 1))
    for way in ways:
        left[way[2]] = 0
    return ways


def traced(ways: list[tuple[int, int, int, int]], index: int) -> list[int]:
    """The cells of one of the ways that `reach` found."""
    cells = []
    while index >= 0:
        cells.append(ways[index][2])
        index = ways[index][3]
    return cells[::-1]


def way(start: int, end: int, allowance: int, width: int, course: Course, left: Cells) -> list[int]:
    """The cells of the best way to `end` that one turn can pay for; none if there is none."""
    ways = reach(start, end, allowance, width, course, left, NEVER, left)
    return traced(ways, len(ways) - 1 if ways[-1][2] == end else -1)


def flood(start: int, allowance: int, width: int, course: Course, left: Cells) -> None:
    """Leaves a rank in `left` for each cell that one turn can reach: 1 for `start`, and more further on."""
    ways = reach(start, -1, allowance, width, course, left, NEVER, left)
    for index in range(len(ways) - 1, -1, -1):
        left[ways[index][2]] = index + 1


def best_turn(
    start: int, gait: Gait, width: int, course: Course, keys: Cells, bound: int, left: Cells
) -> tuple[int, bool, list[int]]:
    """The cost of the turn that leaves the best way home, whether it jumps, and its cells; none if none does.

    Of equal turns it is the one that goes furthest, then one on the ground, then the straightest.
    """
    ways = reach(start, -1, gait.allowance, width, course, keys, bound, left)
    best = (NEVER, 0, 0, 0, 0)
    for index, (key, spent, at, _) in enumerate(ways):
        if keys[at] < NEVER // 2 and (course.stops[at] or at == start):
            walk = (key + keys[at], -spent, 0, _span(start, at, width), index)
            if walk < best:
                best = walk
    hops, ceiling = gait.hops, course.floors[start] + gait.clearance
    for hop in range(0, len(hops), 4):
        at, cost = start + hops[hop + (start & 1)], hops[hop + 3]
        if not (0 <= at < len(keys) and 0 <= start % width + hops[hop + 2] < width):
            continue
        if keys[at] < NEVER // 2 and course.stops[at] and course.landings[at] >= 0:
            jump = (cost + course.landings[at] * HARM + keys[at], -cost, 1, _span(start, at, width), at)
            if jump < best and too_high(start, at, ceiling, width, course.tops) < 0:
                best = jump
    if best[2]:
        return -best[1], True, [start, best[4]]
    return -best[1], False, traced(ways, best[4] if best[0] < NEVER else -1)
