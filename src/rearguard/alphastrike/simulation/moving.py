"""The Movement Phase of many games. In each step every game moves its next unit."""

from collections.abc import Generator, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import islice

import numpy as np

from rearguard.alphastrike.movement.harm import toll
from rearguard.alphastrike.simulation import engaging
from rearguard.alphastrike.simulation.dice import Purpose
from rearguard.alphastrike.simulation.position import Position, Standing
from rearguard.alphastrike.simulation.setup import Setup
from rearguard.alphastrike.simulation.turn import Turn
from rearguard.alphastrike.simulation.ways import JUMPED, STOOD, Ends, Others, Start, Step
from rearguard.geometry.hexfield import Array

_NOBODY = -1
_LOTS = 1 << 24
_BETWEEN_PAUSES = 20


def movement_phase(turn: Turn) -> Iterator[None]:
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


def _order(turn: Turn) -> Array:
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


def _withdraw(turn: Turn, games: Array, units: Array) -> Iterator[None]:
    """Makes the planner's move for each unit."""
    if not len(games):
        return
    setup = turn.setup
    steps = yield from withdrawals(setup, turn.position, turn.standing, games, units)
    _make(turn, games, units, steps)
    if setup.home[setup.side[units], turn.position.cell[games, units]].any():
        turn.take_stock()


def withdrawals(
    setup: Setup, position: Position, standing: Standing, games: Array, units: Array
) -> Generator[None, None, list[Step | None]]:
    """Returns the next move home of one unit in each of `games`, or None where it is cut off."""
    starts, others = _starts(setup, position, games, units), _others(setup, position, standing, games, units)
    steps = []
    for start, side, around in zip(starts, setup.side[units].tolist(), others, strict=True):
        steps.append(setup.terrain.ways.withdrawal(start, side, around))
        yield
    return steps


def _starts(setup: Setup, position: Position, games: Array, units: Array) -> list[Start]:
    at = games, units
    gaits = setup.forms["gait"][position.form[at]]
    return [*map(Start, gaits.tolist(), position.cell[at].tolist(), position.under_bridge[at].tolist())]


def _others(setup: Setup, position: Position, standing: Standing, games: Array, units: Array) -> list[Others]:
    there, hostile = standing.on_field[games], setup.hostile[units]
    there[np.arange(len(games)), units] = False
    friends, enemies = (
        np.where(there & kind, position.cell[games], 0).tolist() for kind in (~hostile, hostile)
    )
    return [
        Others(set(filter(None, own)), set(filter(None, theirs)))
        for own, theirs in zip(friends, enemies, strict=True)
    ]


def _engage(turn: Turn, games: Array, units: Array) -> Iterator[None]:
    """Chooses as if enemies could be passed, and again among them where the chosen way runs through one."""
    setup, position, ways = turn.setup, turn.position, turn.setup.terrain.ways
    # Choosing is quickest with the games that have the most enemies left first.
    order = np.argsort(-(turn.standing.on_field[games] & setup.hostile[units]).sum(axis=1))
    at = games, units = games[order], units[order]
    twins = ways.gaits["twin"][setup.forms["gait"][turn.form[at]]]
    starts = twins.tolist(), position.cell[at].tolist(), position.under_bridge[at].tolist()
    found, ends = map(ways.ends, *starts), list[Ends]()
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
    steps = [ends[row].step(choice.entry[row]) for row in np.flatnonzero(traced).tolist()]
    others = _others(setup, position, turn.standing, games, units)
    if barred := [row for row, step in enumerate(steps) if not others[row].enemies.isdisjoint(step.path)]:
        again = zip(barred, _starts(setup, position, games[barred], units[barred]), strict=True)
        ends = [ways.ends_among(start, int(setup.side[units[row]]), others[row]) for row, start in again]
        choice = yield from engaging.choose(turn, games[barred], units[barred], ends)
        for row, end, entry in zip(barred, ends, choice.entry.tolist(), strict=True):
            steps[row] = end.step(entry)
    _make(turn, games, units, steps)


def _make(turn: Turn, games: Array, units: Array, steps: Sequence[Step | None]) -> None:
    position, grid = turn.position, turn.setup.terrain.grid
    made = [row for row, step in enumerate(steps) if step and step.moved != STOOD]
    moves = [step for step in steps if step and step.moved != STOOD]
    at = games[made], units[made]
    position.cell[at] = [step.path[-1] for step in moves]
    position.under_bridge[at] = [bool(step.under_bridge) for step in moves]
    turn.moved[at] = [step.moved for step in moves]
    for game, unit, step in zip(at[0].tolist(), at[1].tolist(), moves, strict=True):
        if turn.journals is not None:
            *via, to = (list(grid.hex(cell)) for cell in step.path[1:])
            # With no hex to go by, the referee would read a short walk at the pace `jump` as a jump.
            via = via or ([to] if step.pace == "jump" and step.moved != JUMPED else [])
            storey = {} if step.under_bridge is None else {"under_bridge": step.under_bridge}
            turn.record(game, "move", unit=turn.name(unit), to=to, via=via, pace=step.pace, **storey)
        if step.exposure:
            _pay_toll(turn, game, unit, step.exposure)


def _pay_toll(turn: Turn, game: int, unit: int, exposure: Mapping[str, float]) -> None:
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
