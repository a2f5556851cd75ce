"""Finds ways over a `hexfield.Grid` that are walked in turns, in functions that numba can compile.

A way is measured by one integer, its key: harm counts above turns, and turns above cost.
"""

from heapq import heappop, heappush
from typing import NamedTuple

from rearguard.geometry.hexfield_kernels import NEVER, Cells

TURN = 1 << 27
HARM = 1 << 48
UNSEEN = 32_767
UNLIMITED = 1 << 30
NO_SWIM = -1
_RING = 128
_STATE = (1 << 32) - 1
# East, and south along a slanted axis, which make the six directions the same in every column.
_AXES = ((0, -1), (1, -1), (1, 0), (0, 1), (-1, 1), (-1, 0))

Queue = list[tuple[int, int]]
Way = tuple[int, int, int, int, bool]
"""A way has a key, a cost, a last cell, the index of the way that it extends, and whether a turn pays it."""


class HexGraph(NamedTuple):
    """This is the ground as one kind of traveller finds it.

    Where it can pass beneath decks there is a second storey of cells, numbered on from the first. A cell then
    has twelve sides: six to the upper storey, and six to the lower.
    """

    shifts: Cells
    """These lead from a hex's upper cell across each side, for an even column and then for an odd one."""
    costs: Cells
    """This is the cost of entering each cell across each side. It is 0 where that step is closed."""
    harms: Cells
    """This is the harm of each point of that cost."""
    stops: Cells
    """This marks the cells in which a turn may end."""
    wet: Cells
    """This marks the cells in which the traveller is in water."""
    landings: Cells
    """This is the harm of ending a jump in each cell. It is -1 where none may end."""
    floors: Cells
    """This is the height that a jump starts from. It is far below any top where none may start."""
    tops: Cells
    """This is the height that a jump must clear. It is given for the upper storey only."""


class Gait(NamedTuple):
    """This is a `hexturns.Stride` as the kernels read it, with each of its jumps listed."""

    allowance: int
    swim: int
    """It replaces `allowance` for a turn spent wholly in water, unless it is NO_SWIM."""
    clearance: int
    hops: Cells
    """Each jump has four entries: its shift from an even column, from an odd one, columns east, and cost."""


def _can_pay(allowance: int, swim: int, spent: int, used: int, wet: bool) -> bool:
    """Says whether one turn covers a way whose last step takes its cost from `spent` to `used`."""
    limit = swim if wet else allowance
    return used <= limit or (spent == 0 and max(limit, allowance) > 0)


def spread_turns(
    keys: Cells, goals: Cells, until: int, width: int, graph: HexGraph, gait: Gait, least: Cells, best: Cells
) -> int:
    """Sets `keys`, which start as NEVER, to each cell's best way to a goal. Returns the highest final key.

    This is Dijkstra's search, backward from the goals, and it ends two turns past the cell `until`. An entry
    in the queue is a cell and what the way has spent of the turn that passes through it. A dearer way still
    goes on from a cell if it has spent less, as it may yet save a turn.

    `least` and `best` start as UNSEEN. `least` is the least spent by any way that has gone on from a cell,
    and has a second half for turns wholly in water. `best` is what the way that set the cell's key has spent.
    """
    shifts, costs, harms, stops = graph.shifts, graph.costs, graph.harms, graph.stops
    cells, hexes, sides = len(keys), len(graph.tops), len(shifts) // 2
    allowance, swim, is_wet, landings = gait.allowance, gait.swim, graph.wet, graph.landings
    jumps = len(gait.hops) > 0
    queue = [(TURN, goal) for goal in goals]
    for goal in goals:
        keys[goal] = 0
    # Most entries are only one step's cost ahead. They wait in a ring of buckets, which is quicker.
    ring = [[0][:0] for _ in range(_RING)]
    key = in_ring = 0
    while in_ring or len(queue):
        bucket = ring[key & (_RING - 1)]
        if len(bucket):
            entry = bucket.pop()
            in_ring -= 1
        elif not in_ring or (len(queue) and queue[0][0] == key):
            key, entry = heappop(queue)
        else:
            key += 1
            continue
        state, spent = entry & _STATE, entry >> 32
        cell = state if state < cells else state - cells
        # A way that has spent nothing is the end of a turn, which is wholly in water so far if the cell is.
        if swim != NO_SWIM and spent == 0 and is_wet[cell]:
            state += cells
        if spent >= least[state]:
            continue
        if key - 2 * TURN > keys[until] or key > NEVER // 2:
            return key - 1
        least[state], in_water = spent, state >= cells
        if spent == 0 and jumps and landings[cell] >= 0:
            _queue_jumps(cell, key + landings[cell] * HARM, keys, width, graph, gait, best, queue)
        upper, row = cell if cell < hexes else cell - hexes, sides * (cell & 1)
        for side in range(sides):
            other, cost = upper + shifts[row + side], costs[sides * cell + side]
            if not cost:
                continue
            used, wet = spent + cost, in_water and is_wet[other] != 0
            state = other + cells if wet else other
            if used >= least[state] and not wet:
                continue
            reached = key + cost + cost * harms[sides * cell + side] * HARM
            if reached < keys[other] and _can_pay(allowance, swim, spent, used, wet):
                keys[other], best[other] = reached, UNSEEN if wet else used
                if stops[other]:
                    heappush(queue, (reached + TURN, other))
            elif not wet and reached >= keys[other] and used >= best[other]:
                continue
            if used >= allowance and not (wet and used < swim):
                continue
            if reached - key < _RING:
                ring[reached & (_RING - 1)].append(state | used << 32)
                in_ring += 1
            else:
                heappush(queue, (reached, state | used << 32))
    return NEVER


def _queue_jumps(
    landing: int, key: int, keys: Cells, width: int, graph: HexGraph, gait: Gait, best: Cells, queue: Queue
) -> None:
    hops, floors, tops, stops = gait.hops, graph.floors, graph.tops, graph.stops
    for hop in range(0, len(hops), 4):
        start, reached = (landing + hops[hop + (landing & 1)]) & _STATE, key + hops[hop + 3]
        if (
            start < len(tops)
            and reached < keys[start]
            and 0 <= landing % width + hops[hop + 2] < width
            and too_high(start, landing, floors[start] + gait.clearance, width, tops) < 0
        ):
            keys[start], best[start] = reached, UNSEEN
            if stops[start]:
                heappush(queue, (reached + TURN, start))


def shifts(at: int, width: int) -> tuple[int, int, int, int, int, int]:
    """Returns the steps from a cell to its neighbours, clockwise from north."""
    up = -width * (at & 1)
    return -width, up + 1, up + width + 1, width, up + width - 1, up - 1


def too_high(start: int, end: int, ceiling: int, width: int, tops: Cells) -> int:
    """Returns the first cell above `ceiling` on the line between two centres, or -1.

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
    """Returns the square of the distance between two centres."""
    east, south = _axial(start, end, width)
    return east * east + east * south + south * south


def reach(
    start: int, end: int, gait: Gait, width: int, graph: HexGraph, keys: Cells, bound: int, left: Cells
) -> list[Way]:
    """Returns one turn's ways on foot from `start`, the best first.

    The list ends with `end` if that is reached. A way is dropped where `keys` shows that it cannot get home
    within `bound`. `left` is working space with two entries for each cell, all zeros before and after.
    """
    shifts, costs, harms = graph.shifts, graph.costs, graph.harms
    cells, hexes, sides = len(graph.stops), len(graph.tops), len(shifts) // 2
    ways = [(0, 0, start, -1, True)][:0]
    # Of equal ways the one that keeps nearest to its start is taken, which is the straightest.
    swims = gait.swim != NO_SWIM and graph.wet[start] != 0
    queue = [(0, 0, 0, start + cells if swims else start, -1, True)]
    while len(queue):
        key, spent, drift, state, before, paid = heappop(queue)
        if UNLIMITED - spent <= left[state]:
            continue
        left[state] = UNLIMITED - spent
        cell, in_water = state % cells, state >= cells
        ways.append((key, spent, cell, before, paid))
        if cell == end and paid:
            break
        if spent >= (max(gait.allowance, gait.swim) if in_water else gait.allowance):
            continue
        upper, row = cell % hexes, sides * (cell & 1)
        for side in range(sides):
            other = upper + shifts[row + side]
            entrance = sides * other + (side + 3) % 6 + 6 * (cell // hexes)
            cost = costs[entrance]
            used, wet = spent + cost, in_water and graph.wet[other] != 0
            state = other + cells if wet else other
            if not cost or UNLIMITED - used <= left[state]:
                continue
            paid = _can_pay(gait.allowance, gait.swim, spent, used, wet)
            # A swimmer that is past its Move in water may yet pay for the way by ending on land.
            if not (paid or (wet and used < gait.allowance)):
                continue
            reached = key + cost + cost * harms[entrance] * HARM
            if reached < NEVER // 2 and (bound == NEVER or keys[other] <= bound - reached):
                strayed = drift + _span(start % hexes, other % hexes, width)
                heappush(queue, (reached, used, strayed, state, len(ways) - 1, paid))
    for way in ways:
        left[way[2]] = left[way[2] + cells] = 0
    return ways


def traced(ways: list[Way], index: int) -> list[int]:
    """Returns the cells of one of the ways that `reach` found."""
    cells = []
    while index >= 0:
        cells.append(ways[index][2])
        index = ways[index][3]
    return cells[::-1]


def way(start: int, end: int, gait: Gait, width: int, graph: HexGraph, left: Cells) -> list[int]:
    """Returns the cells of the best way to `end` that one turn can pay for, or none."""
    ways = reach(start, end, gait, width, graph, left, NEVER, left)
    _, _, last, _, paid = ways[-1]
    return traced(ways, len(ways) - 1 if last == end and paid else -1)


def flood(start: int, gait: Gait, width: int, graph: HexGraph, left: Cells) -> None:
    """Leaves a rank in `left` for each cell that one turn can reach: 1 for `start`, and more further on."""
    ways = reach(start, -1, gait, width, graph, left, NEVER, left)
    for index in range(len(ways) - 1, -1, -1):
        _, _, cell, _, paid = ways[index]
        if paid:
            left[cell] = index + 1


def best_turn(
    start: int, gait: Gait, width: int, graph: HexGraph, keys: Cells, bound: int, left: Cells
) -> tuple[int, bool, list[int]]:
    """Returns the turn that leaves the best way home: its cost, whether it jumps, and its cells, or none.

    Of equal turns it is the one that goes furthest, then one on the ground, then the straightest.
    """
    ways, hexes = reach(start, -1, gait, width, graph, keys, bound, left), len(graph.tops)
    # A turn ranks by its key to home, less cost, whether it jumps, its span, and then its way or landing.
    best = (NEVER, 0, 0, 0, -1)
    for index, (key, spent, at, _, paid) in enumerate(ways):
        if paid and keys[at] < NEVER // 2 and (graph.stops[at] or at == start):
            walk = (key + keys[at], -spent, 0, _span(start % hexes, at % hexes, width), index)
            if walk < best:
                best = walk
    hops, ceiling = gait.hops, graph.floors[start] + gait.clearance
    for hop in range(0, len(hops) if start < hexes else 0, 4):
        at, cost = start + hops[hop + (start & 1)], hops[hop + 3]
        if not (0 <= at < hexes and 0 <= start % width + hops[hop + 2] < width):
            continue
        if keys[at] < NEVER // 2 and graph.stops[at] and graph.landings[at] >= 0:
            jump = (cost + graph.landings[at] * HARM + keys[at], -cost, 1, _span(start, at, width), at)
            if jump < best and too_high(start, at, ceiling, width, graph.tops) < 0:
                best = jump
    _, less_cost, jumps, _, chosen = best
    if jumps:
        return -less_cost, True, [start, chosen]
    return -less_cost, False, traced(ways, chosen)
