"""Finds what cuts a unit off on a hex map, and what bends its route."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise, repeat

import numpy as np

from rearguard.alphastrike.movement.harm import words
from rearguard.alphastrike.movement.hexes.view import View, hex_at, stride_of
from rearguard.alphastrike.movement.planner import Obstacle, Speed
from rearguard.alphastrike.movement.tape import HEX
from rearguard.alphastrike.ruling import Move, total_cost
from rearguard.alphastrike.scenario import Place
from rearguard.geometry.hexes import Hex
from rearguard.geometry.hexfield import Array, joined
from rearguard.geometry.hexturns import way_between


def blockers(view: View, start: Place) -> Sequence[Obstacle]:
    """Returns what closes in a unit that has no safe route on the ground, the most telling first."""
    grid, home, graph = view.ground.grid, view.home, view.graph()
    ranks = view.pocket(view.cell(start))
    pocket = np.flatnonzero(ranks)
    if len(exits := pocket[(home & graph.stops)[pocket]]):
        # It has a way home, but nowhere to stop on it.
        way = way_between(grid, graph, view.cell(start), int(exits[ranks[exits].argmin()]))
        return [other for cell in way[1:-1] for other in view.others(cell)]
    # Only what has home on its far side closes the unit in: not a pond that it can walk around.
    outside = view.ground.relief.on_map & ~ranks.reshape(-1, grid.size).any(axis=0)
    beyond = joined(grid, outside, np.flatnonzero(home[: grid.size]))
    around = grid.around(pocket % grid.size)
    index, side = np.nonzero(beyond[around])
    found = Counter(view.hindrances(pocket[index], around[index, side], damage=True))
    found.update(other for cell in pocket[home[pocket]].tolist() for other in view.others(cell))
    return [obstacle for obstacle, _ in found.most_common()]


def detour(
    view: View, start: Place, speed: Speed, moves: Sequence[Move]
) -> tuple[Sequence[Obstacle], tuple[Move, ...]]:
    """Returns what keeps the route `moves` off the straight way, and the moves on an empty field."""
    line = _straight_home(view, hex_at(start))
    direct = _over_empty_ground(line, speed)
    if len(moves) <= len(direct) and total_cost(moves) <= total_cost(direct):
        return (), direct
    walked = {step for move in moves if move.mode != "jump" for step in pairwise(move.path)}
    missed = [step for step in pairwise(line) if step not in walked]
    starts, ends = (np.array([view.cell(step[side]) for step in missed], np.intp) for side in (0, 1))
    # What merely slows it is named only where nothing closes the straight way.
    obstacles = [*view.hindrances(starts, ends, damage=True)] or [*_delays(view, starts, ends)]
    if missed and not obstacles:
        for move in direct:
            obstacles += view.occupants_at_end(view.cell(start), view.cell(move.end))
    return list(dict.fromkeys(obstacles)), direct


def _delays(view: View, starts: Array, ends: Array) -> Iterator[Obstacle]:
    steps = view.going.steps(starts, ends)
    for cost, index in zip(steps.cost.tolist(), steps.footing.tolist(), strict=True):
        footing = view.going.footings[index]
        if footing.rate > 1:
            yield Obstacle("ground off the road" if footing.dearest == "clear" else words(footing.dearest))
        elif cost > HEX:
            yield Obstacle("a change of level")


def _straight_home(view: View, start: Hex) -> tuple[Hex, ...]:
    """Returns the hexes along its own column or row to the nearest home edge."""
    board, (column, row) = view.ground.map, start
    south, east = board.first + board.rows, board.first + board.columns
    lines = {
        "north": zip(repeat(column), range(row, board.first - 1, -1)),
        "south": zip(repeat(column), range(row, south)),
        "west": zip(range(column, board.first - 1, -1), repeat(row)),
        "east": zip(range(column, east), repeat(row)),
    }
    edges = dict.fromkeys(view.ground.scenario.home(view.unit))
    return min((tuple(lines[edge]) for edge in edges), key=len, default=(start,))


def _over_empty_ground(line: tuple[Hex, ...], speed: Speed) -> tuple[Move, ...]:
    moves: list[Move] = []
    done = 0
    while done < len(line) - 1:
        stride = stride_of(speed.later if moves else speed.first)
        walks = max(stride.allowance // HEX, min(stride.allowance, 1))
        hexes = min(max(walks, stride.hexes), len(line) - 1 - done)
        if moves and not hexes:
            return ()
        path = line[done : done + hexes + 1]
        if hexes > walks:
            moves.append(Move("jump", HEX * hexes, (path[0], path[-1])))
        else:
            moves.append(Move(speed.on_foot if hexes else "ground", HEX * hexes, path))
        done += hexes
    return tuple(moves)
