"""Plays the Movement Phase of many games. In each step every game moves its next unit."""

from collections.abc import Generator, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import islice

import numpy as np

from rearguard.alphastrike.movement.harm import toll
from rearguard.alphastrike.simulation import engaging
from rearguard.alphastrike.simulation.dice import Purpose
from rearguard.alphastrike.simulation.paths import JUMPED, STOOD, Ends, Others, Start, UnitMove
from rearguard.alphastrike.simulation.positions import Positions, Standing
from rearguard.alphastrike.simulation.setup import Setup
from rearguard.alphastrike.simulation.turn import TurnInPlay
from rearguard.geometry.hexfield import Array

_NOBODY = -1
_LOTS = 1 << 24
_BETWEEN_PAUSES = 20


def movement_phase(turn: TurnInPlay) -> Iterator[None]:
    """Moves every unit, and pauses often."""
    for movers in _order(turn).T:
        games = np.flatnonzero(movers != _NOBODY)
        games = games[turn.will_move[games, movers[games]] & turn.standing.on_field[games, movers[games]]]
        units = movers[games]
        turn.moved[games, units] = STOOD
        leaving = turn.standing.withdrawing[games, units]
        yield from _withdraw(turn, games[leaving], units[leaving])
        if not leaving.all():
            yield from _engage(turn, games[~leaving], units[~leaving])
        yield


def _order(turn: TurnInPlay) -> Array:
    """Returns each game's units in the order that they move, and then `_NOBODY` for each that is gone."""
    setup, on_field = turn.setup, turn.standing.on_field
    sides = setup.members.shape[1]
    # Sides that throw again on a tie are as likely to come in one order as in another.
    initiative = np.argsort(turn.dice.below(_LOTS, Purpose.INITIATIVE)[:, :sides], axis=1, kind="stable")
    place = np.argsort(initiative, axis=1)[:, setup.side]
    lots = turn.dice.below(_LOTS, Purpose.MOVE_ORDER)
    by_side = np.argsort(np.where(on_field, place, sides) * _LOTS + lots, axis=1, kind="stable")
    counts = np.take_along_axis(on_field.astype(np.intp) @ setup.members, initiative, axis=1)
    picks = np.array([alternation(tuple(row), len(setup.side)) for row in counts.tolist()])
    return np.where(picks == _NOBODY, _NOBODY, np.take_along_axis(by_side, picks, axis=1))


@lru_cache(maxsize=4096)
def alternation(counts: tuple[int, ...], length: int) -> tuple[int, ...]:
    """Orders the moves of sides with so many units, the loser of the initiative first.

    The units are numbered side after side, and the answer is filled up to `length` with `_NOBODY`.
    """
    unmoved = [list(range(sum(counts[:side]), sum(counts[: side + 1]))) for side in range(len(counts))]
    order: list[int] = []
    while left := [len(units) for units in unmoved if units]:
        for units in unmoved:
            share = max(len(units) // min(left), 1)
            order += units[:share]
            del units[:share]
    return (*order, *[_NOBODY] * (length - len(order)))


def _withdraw(turn: TurnInPlay, games: Array, units: Array) -> Iterator[None]:
    """Makes the planner's move for each unit."""
    if not len(games):
        return
    setup = turn.setup
    moves = yield from withdrawals(setup, turn.position, turn.standing, games, units)
    _make(turn, games, units, moves)
    if setup.home[setup.side[units], turn.position.cell[games, units]].any():
        turn.take_stock()


def withdrawals(
    setup: Setup, position: Positions, standing: Standing, games: Array, units: Array
) -> Generator[None, None, list[UnitMove | None]]:
    """Returns the next move home of one unit in each of `games`, or None where it is cut off."""
    starts, others = _starts(setup, position, games, units), _others(setup, position, standing, games, units)
    moves = []
    for start, side, around in zip(starts, setup.side[units].tolist(), others, strict=True):
        moves.append(setup.map.paths.withdrawal(start, side, around))
        yield
    return moves


def _starts(setup: Setup, position: Positions, games: Array, units: Array) -> list[Start]:
    at = games, units
    mobilities = setup.forms["mobility"][position.form[at]]
    return [*map(Start, mobilities.tolist(), position.cell[at].tolist(), position.under_bridge[at].tolist())]


def _others(
    setup: Setup, position: Positions, standing: Standing, games: Array, units: Array
) -> list[Others]:
    there, hostile = standing.on_field[games], setup.hostile[units]
    there[np.arange(len(games)), units] = False
    friends, enemies = (
        np.where(there & kind, position.cell[games], 0).tolist() for kind in (~hostile, hostile)
    )
    return [
        Others(set(filter(None, own)), set(filter(None, theirs)))
        for own, theirs in zip(friends, enemies, strict=True)
    ]


def _engage(turn: TurnInPlay, games: Array, units: Array) -> Iterator[None]:
    """Chooses as if enemies could be passed, and again among them where the chosen way runs through one."""
    setup, position, paths = turn.setup, turn.position, turn.setup.map.paths
    # Choosing is quickest with the games that have the most enemies left first.
    order = np.argsort(-(turn.standing.on_field[games] & setup.hostile[units]).sum(axis=1))
    at = games, units = games[order], units[order]
    twins = paths.mobilities["twin"][setup.forms["mobility"][turn.form[at]]]
    starts = twins.tolist(), position.cell[at].tolist(), position.under_bridge[at].tolist()
    found, ends = map(paths.ends, *starts), list[Ends]()
    while len(ends) < len(games):
        ends += islice(found, _BETWEEN_PAUSES)
        yield
    choice = yield from engaging.choose(turn, games, units, ends)

    # Only these moves need their paths traced. For all the rest, where they end is enough.
    traced = choice.enemy_in_reach | [end.in_harm for end in ends] | (turn.journals is not None)
    plain = games[~traced], units[~traced]
    position.cell[plain], position.under_bridge[plain] = choice.cell[~traced], choice.under_bridge[~traced]
    turn.moved[plain] = choice.moved[~traced]

    games, units = games[traced], units[traced]
    moves = [ends[row].move(choice.entry[row]) for row in np.flatnonzero(traced).tolist()]
    others = _others(setup, position, turn.standing, games, units)
    if barred := [row for row, move in enumerate(moves) if not others[row].enemies.isdisjoint(move.path)]:
        again = zip(barred, _starts(setup, position, games[barred], units[barred]), strict=True)
        ends = [paths.ends_among(start, int(setup.side[units[row]]), others[row]) for row, start in again]
        choice = yield from engaging.choose(turn, games[barred], units[barred], ends)
        for row, end, entry in zip(barred, ends, choice.entry.tolist(), strict=True):
            moves[row] = end.move(entry)
    _make(turn, games, units, moves)


def _make(turn: TurnInPlay, games: Array, units: Array, moves: Sequence[UnitMove | None]) -> None:
    position, grid = turn.position, turn.setup.map.grid
    rows = [row for row, move in enumerate(moves) if move and move.moved != STOOD]
    made = [move for move in moves if move and move.moved != STOOD]
    at = games[rows], units[rows]
    position.cell[at] = [move.path[-1] for move in made]
    position.under_bridge[at] = [bool(move.under_bridge) for move in made]
    turn.moved[at] = [move.moved for move in made]
    for game, unit, move in zip(at[0].tolist(), at[1].tolist(), made, strict=True):
        if turn.journals is not None:
            *via, to = (list(grid.hex(cell)) for cell in move.path[1:])
            # With no hex to go by, the referee would read a short walk at the pace `jump` as a jump.
            via = via or ([to] if move.pace == "jump" and move.moved != JUMPED else [])
            storey = {} if move.under_bridge is None else {"under_bridge": move.under_bridge}
            turn.record(game, "move", unit=turn.name(unit), to=to, via=via, pace=move.pace, **storey)
        if move.exposure:
            _pay_toll(turn, game, unit, move.exposure)


def _pay_toll(turn: TurnInPlay, game: int, unit: int, exposure: Mapping[str, float]) -> None:
    """Marks what damaging terrain takes from a unit that has to walk out of it."""
    scenario, states = turn.setup.scenario, turn.setup.states
    now = states.keys[turn.position.state[game, unit]].now
    if not (price := toll(scenario, scenario.units[unit], now, [exposure])):
        return
    turn.heat_from_terrain[game, unit] += price.heat
    if price.damage:
        games, units, points, twelves = np.array([[game], [unit], [price.damage], [False]])
        turn.damage(games, units, points, twelves, source=None)
    if not price.survives:
        turn.coming[game, unit] = states.after_hit(int(turn.coming[game, unit]), "destroyed")
