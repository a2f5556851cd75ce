"""A unit that engages takes the hex with the best expected exchange of fire, or else closes in."""

from collections.abc import Generator, Sequence
from typing import NamedTuple

import numpy as np

from rearguard.alphastrike.simulation.dice import Purpose
from rearguard.alphastrike.simulation.forms import PHYSICAL, ways_to_hit
from rearguard.alphastrike.simulation.lines import BLOCKED, COVERS, FARTHEST, LINES, inward, outward
from rearguard.alphastrike.simulation.paths import SPRINTED, Ends, unpacked
from rearguard.alphastrike.simulation.tables import hexes_apart
from rearguard.alphastrike.simulation.turn import TurnInPlay
from rearguard.geometry.hexfield import Array

_MOVES = SPRINTED
"""A unit that engages never sprints, and a sprint is the last of the ways to move."""
_MOST_HALF_POINTS = 255
_LOWEST, _NUMBERS = -3, 20
"""The table tells these numbers needed apart. Lower ones always hit, and higher ones never."""
_TIES = 4096
_SHUFFLED = np.argsort(np.random.PCG64(0).random_raw(_TIES))


def _expected_table() -> Array:
    """Tabulates the expected damage in 72nds of a point, by half-points, number needed and cover."""
    ways = ways_to_hit(np.arange(_LOWEST, _LOWEST + _NUMBERS)[:, None] + np.arange(COVERS))
    ways[:, BLOCKED] = 0
    return (np.arange(_MOST_HALF_POINTS + 1)[:, None, None] * ways).reshape(-1, COVERS).astype(np.int16)


_EXPECTED = _expected_table()


class Choice(NamedTuple):
    """Each array has an entry for each game."""

    entry: Array
    """This is its place in the unit's `Ends`."""
    cell: Array
    moved: Array
    under_bridge: Array
    enemy_in_reach: Array


class _Enemies(NamedTuple):
    """Each array has a row for each enemy and a column for each game. Spare rows are not near or wanted."""

    unit: Array
    near: Array
    """Says whether it may be within range once the unit has moved."""
    wanted: Array
    """Says whether the moving unit looks for a shot at it."""
    cell: Array
    form: Array
    stature: Array
    moved: Array


def choose(
    turn: TurnInPlay, games: Array, units: Array, ends: Sequence[Ends]
) -> Generator[None, None, Choice]:
    """Picks an end for one unit in each of `games`. It pauses while tables are being filled.

    The ends of all the games lie in one array, game after game, and `owner` says whose each is.
    """
    size = turn.setup.map.grid.size
    counts = np.array([end.count for end in ends], np.intp)
    firsts = np.cumsum(counts) - counts
    storeyed, moved = unpacked(np.concatenate([end.packed for end in ends]).astype(np.intp))
    under = storeyed >= size
    cells = storeyed % size if under.any() else storeyed
    owner = np.repeat(np.arange(len(games)), counts)
    enemies = _enemies(turn, games, units)

    occupant = _occupants(turn, games, units).take(owner * size + cells)
    free = occupant == 0
    free[firsts] = True
    case = owner * _MOVES + moved
    dealt, taken = yield from _exchange(turn, games, units, enemies, counts, cells, case)
    if under.any():
        beneath = np.bincount(owner[under], minlength=len(games)), cells[under], case[under]
        dealt[under], taken[under] = yield from _exchange(turn, games, units, enemies, *beneath, True)

    # Each enemy fires once, so a unit expects its share of the fire that its side draws.
    friends = (turn.standing.on_field[games] & ~turn.setup.hostile[units]).sum(axis=1, dtype=np.int32)
    merit = dealt * np.repeat(friends, counts) - taken
    eligible = free & (dealt > 0)
    blind = ~np.logical_or.reduceat(eligible, firsts)
    if blind.any():
        among = np.repeat(blind, counts)
        distances = yield from _distances(turn, games, units, enemies, blind, counts[blind], storeyed[among])
        merit[among], eligible[among] = -distances, free[among]
    best = _the_best(np.where(eligible, merit, np.iinfo(np.int32).min), owner)

    # Of equal exchanges it takes the heavier, and of equal steps toward the enemy the safer.
    best = best[_the_best(np.where(dealt[best] > 0, dealt[best], -taken[best]), owner[best])]
    lots = turn.dice.below(_TIES, Purpose.EQUAL_HEXES)[games, units]
    best = best[_the_best(_SHUFFLED[(cells[best] ^ lots[owner[best]]) % _TIES], owner[best])]
    chosen = best[np.searchsorted(best, firsts)]
    enemy_in_reach = np.logical_or.reduceat(occupant < 0, firsts)
    return Choice(chosen - firsts, cells[chosen], moved[chosen], under[chosen], enemy_in_reach)


def _the_best(scores: Array, owner: Array) -> Array:
    """Returns the places of each owner's highest scores. The owners are numbered in order from 0."""
    firsts = np.searchsorted(owner, np.arange(owner[-1] + 1))
    return np.flatnonzero(scores == np.maximum.reduceat(scores, firsts).take(owner))


def _enemies(turn: TurnInPlay, games: Array, units: Array) -> _Enemies:
    setup, standing = turn.setup, turn.standing
    present = standing.on_field[games] & setup.hostile[units] & ~setup.bailed_out
    order = np.argsort(~present, axis=1, kind="stable")[:, : max(present.sum(axis=1).max(), 1)].T
    present = present[np.arange(len(games)), order]
    wanted = present & (standing.fighting[games, order] | setup.finishes[units])
    at, mobilities = (games, order), setup.forms["mobility"][turn.form[games, units]]
    apart = hexes_apart(setup.map.grid, turn.position.cell[games, units], turn.position.cell[at])
    near = present & (apart <= FARTHEST + setup.map.paths.mobilities["hexes"][mobilities])
    return _Enemies(
        order, near, wanted, turn.position.cell[at], turn.form[at], turn.stature(*at), turn.moved[at]
    )


def _occupants(turn: TurnInPlay, games: Array, units: Array) -> Array:
    """Marks the cells of each game: 1 where a friend stands, and -1 where an enemy does."""
    others = turn.standing.on_field[games]
    others[np.arange(len(games)), units] = False
    occupants = np.zeros((len(games), turn.setup.map.grid.size), np.int8)
    row, other = np.nonzero(others)
    occupants[row, turn.position.cell[games[row], other]] = np.where(
        turn.setup.hostile[units[row], other], -1, 1
    )
    return occupants


def _exchange(
    turn: TurnInPlay,
    games: Array,
    units: Array,
    enemies: _Enemies,
    counts: Array,
    cells: Array,
    case: Array,
    under_bridge: bool = False,
) -> Generator[None, None, tuple[Array, Array]]:
    """Returns, for each end, the expected damage of the unit's best shot and of all its enemies' shots.

    `case` numbers each end's game together with the way that the unit would have moved.
    """
    forms, lines, form = turn.setup.forms, turn.setup.map.lines, turn.form[games, units]
    facing = forms["stature"][form, int(under_bridge)], enemies.stature, enemies.cell, enemies.near
    yield from lines.prepare(*facing)

    dealt = _expected(
        forms["needs"][form, :_MOVES] + forms["defence"][enemies.form, enemies.moved][:, :, None],
        forms["half_points"][form, enemies.unit] * enemies.wanted[:, :, None],
    )
    taken = _expected(
        forms["needs"][enemies.form, enemies.moved][:, :, None] + forms["defence"][form, :_MOVES],
        forms["half_points"][enemies.form, units],
    )
    best_shot, all_shots = np.zeros(len(cells), np.int16), np.zeros(len(cells), np.int32)
    first_line = case * LINES
    for rows, on_enemy, from_enemy in zip(lines.find(*facing), dealt, taken, strict=True):
        # The games after the last one with such an enemy near have nothing to add.
        active = int(np.flatnonzero(rows).max(initial=-1)) + 1
        ends = slice(counts[:active].sum())
        both_ways = lines.rows.read(rows[:active], counts[:active], cells[ends])
        np.maximum(best_shot[ends], on_enemy.take(first_line[ends] + outward(both_ways)), out=best_shot[ends])
        all_shots[ends] += from_enemy.take(first_line[ends] + inward(both_ways))
    return best_shot, all_shots


def _expected(needs: Array, half_points: Array) -> Array:
    """Returns the expected damage by enemy, game, move, range and cover."""
    rows = np.clip(needs, _LOWEST, _LOWEST + _NUMBERS - 1)
    rows += (np.minimum(half_points, _MOST_HALF_POINTS) * _NUMBERS - _LOWEST)[:, :, None]
    expected: Array = _EXPECTED.take(rows, axis=0)
    # In the next hex a unit has the choice of a physical attack and its weapons at Short range.
    for cover in range(BLOCKED):
        adjacent, short = expected[..., PHYSICAL, cover], expected[..., PHYSICAL + 1, cover]
        np.maximum(adjacent, short, out=adjacent)
    return expected


def _distances(
    turn: TurnInPlay, games: Array, units: Array, enemies: _Enemies, blind: Array, counts: Array, cells: Array
) -> Generator[None, None, Array]:
    """Returns how far each end is from the nearest enemy that the unit wants to fight."""
    tables, mobilities = turn.setup.map, turn.setup.forms["mobility"][turn.form[games[blind], units[blind]]]
    goals, wanted = enemies.cell[:, blind], enemies.wanted[:, blind]
    courses = np.broadcast_to(tables.paths.mobilities["course"][mobilities], goals.shape)
    yield from tables.closing.prepare(courses, goals, wanted)
    rows = tables.closing.find(courses, goals, wanted)
    return np.asarray(
        np.minimum.reduce([tables.closing.rows.read(row, counts, cells) for row in rows]), np.int32
    )
