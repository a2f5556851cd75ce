"""`cost_to_edge` beside scipy, edsger and tcod. The peers' graphs are built before the clock starts."""

import time
import timeit

import numpy as np
import pandas as pd
import tcod.path
from edsger.path import Dijkstra
from scipy.sparse import csr_array
from scipy.sparse.csgraph import dijkstra

from rearguard.geometry.hexes import STEPS
from rearguard.geometry.hexfield import cost_to_edge, way_to_edge

# Columns, rows, and how many times as fast as the fastest peer it should be.
JOBS = [(32, 34, 2), (200, 200, 6), (1000, 1000, 6)]
ROUNDS = 5


def battlefield(columns, rows):
    """Mostly clear, with woods, heavy woods and one hex in ten impassable."""
    return np.random.default_rng(0).choice([2, 4, 6, 0], (rows, columns), p=[0.6, 0.2, 0.1, 0.1])


def arcs(costs):
    """From each passable hex back to each passable neighbour, at the cost of entering the first."""
    rows, columns = costs.shape
    row, column = np.nonzero(costs)
    shifts = np.array(STEPS)[(column + 1) & 1]
    to_column, to_row = column[:, None] + shifts[..., 0], row[:, None] + shifts[..., 1]
    passable = np.pad(costs, 1)[to_row + 1, to_column + 1] > 0
    tails = np.broadcast_to((row * columns + column)[:, None], passable.shape)[passable]
    heads = (to_row * columns + to_column)[passable]
    south = np.flatnonzero(costs[-1]) + (rows - 1) * columns
    return tails, heads, costs.ravel()[tails].astype(float), south


def with_scipy(costs):
    tails, heads, weights, south = arcs(costs)
    graph = csr_array((weights, (tails.astype(np.int32), heads.astype(np.int32))), shape=(costs.size,) * 2)
    return lambda: dijkstra(graph, indices=south, min_only=True), lambda found: found


def with_edsger(costs):
    tails, heads, weights, south = arcs(costs)
    # It searches from one vertex, so an extra one leads to the whole edge for nothing.
    edges = {
        "tail": np.append(tails, np.full(len(south), costs.size)),
        "head": np.append(heads, south),
        "weight": np.append(weights, np.zeros(len(south))),
    }
    search = Dijkstra(pd.DataFrame(edges))
    return lambda: search.run(costs.size), lambda found: found[: costs.size]


def with_tcod(costs):
    # Its neighbours are the same in every column, so each column is slid up by half a hex.
    rows, columns = costs.shape
    row, column = np.indices(costs.shape)
    slid = row - column // 2 + columns // 2, column
    grid = np.zeros((rows + columns // 2, columns), np.int32)
    grid[slid] = costs
    # It charges for the hex that the search enters, so each answer holds its own hex's cost as well.
    start = tcod.path.maxarray(grid.shape, np.int32)
    start[slid[0][-1], slid[1][-1]] = np.where(costs[-1], costs[-1], start.max())
    sides = [[0, 1, 1], [1, 0, 1], [1, 1, 0]]

    def search():
        found = start.copy()
        return tcod.path.dijkstra2d(found, grid, edge_map=sides, out=found)

    return search, lambda found: np.where(found[slid] == start.max(), np.inf, found[slid] - costs)


def rows():
    """(job, our seconds, the fastest peer, its seconds, the ratio to reach) for each size of map."""
    for columns, depth, target in JOBS:
        costs = battlefield(columns, depth)
        searches = {"rearguard": lambda costs=costs: cost_to_edge(costs, "south")}
        ours = searches["rearguard"]()
        for name, peer in (("scipy", with_scipy), ("edsger", with_edsger), ("tcod", with_tcod)):
            searches[name], read = peer(costs)
            theirs = read(searches[name]()).reshape(costs.shape)
            if not np.array_equal(ours, np.where(np.isfinite(theirs), theirs, -1)):
                raise AssertionError(f"{name} disagrees with cost_to_edge at {columns}x{depth}.")
        calls = max(1, 400_000 // costs.size)
        best = dict.fromkeys(searches, np.inf)
        # They take turns, so that a busy moment slows them all alike.
        for _ in range(ROUNDS):
            for name, search in searches.items():
                best[name] = min(
                    best[name], timeit.timeit(search, timer=time.process_time, number=calls) / calls
                )
        seconds = best.pop("rearguard")
        fastest = min(best, key=best.get)
        yield f"cost_to_edge, {columns}x{depth}", seconds, fastest, best[fastest], target


def goals_and_ways():
    """(job, our seconds, scipy's seconds) for two edges and ten goal hexes, with the way from one hex."""
    for columns, depth, _ in JOBS:
        costs = battlefield(columns, depth)
        *passable, start = np.random.default_rng(1).permutation(np.argwhere(costs))[:11].tolist()
        tails, heads, weights, south = arcs(costs)
        graph = csr_array(
            (weights, (tails.astype(np.int32), heads.astype(np.int32))), shape=(costs.size,) * 2
        )
        east = np.flatnonzero(costs[:, -1]) * columns + columns - 1
        sources = np.concatenate([south, east, [row * columns + column for row, column in passable]])

        def ours(costs=costs, goals=passable, start=start):
            return way_to_edge(costs, cost_to_edge(costs, ["south", "east"], goals=goals), start)

        def theirs(graph=graph, sources=sources):
            return dijkstra(graph, indices=sources, min_only=True, return_predecessors=True)

        calls = max(1, 200_000 // costs.size)
        seconds = (
            min(timeit.repeat(job, timer=time.process_time, number=calls, repeat=3)) for job in (ours, theirs)
        )
        yield f"two edges, ten goals and a way, {columns}x{depth}", *(total / calls for total in seconds)


if __name__ == "__main__":
    for job, seconds, peer, theirs, _ in rows():
        print(f"{job}: {seconds * 1e3:.3g} ms, {theirs / seconds:.1f} times as fast as {peer}")
    for job, seconds, theirs in goals_and_ways():
        print(f"{job}: {seconds * 1e3:.3g} ms, {theirs / seconds:.1f} times as fast as scipy")
