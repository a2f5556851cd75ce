"""Plays a chunk of games in step, from the first turn to the last."""

from collections.abc import Generator
from itertools import chain
from typing import TypeVar

import numpy as np

from rearguard.alphastrike.simulation.dice import TurnDice
from rearguard.alphastrike.simulation.ending import add_endings
from rearguard.alphastrike.simulation.firing import combat_phase
from rearguard.alphastrike.simulation.moving import movement_phase
from rearguard.alphastrike.simulation.positions import Positions, fighting_by_side, take_stock
from rearguard.alphastrike.simulation.setup import Setup
from rearguard.alphastrike.simulation.tally import Tally
from rearguard.alphastrike.simulation.turn import Journals, TurnInPlay

Answer = TypeVar("Answer")


def play(
    setup: Setup, forced_withdrawal: bool, seed: int, games: range, journals: Journals | None = None
) -> Generator[float, None, Tally]:
    """Plays the games with these numbers, and returns their tally. With `journals` it writes down the events.

    It pauses often, so that a page can answer taps between, and each time yields about what share is done.
    """
    scenario = setup.scenario
    position = Positions.at_start(setup, np.array(games))
    standing = take_stock(setup, forced_withdrawal, position)
    turns = scenario.options.turns - scenario.turn + 1
    tally = Tally.empty(setup)
    for played in range(turns + 1):
        done = 1 - len(position.number) / len(games) * (1 - played / turns)
        over = (fighting_by_side(setup, standing).sum(axis=1) <= 1) | (played == turns)
        if over.any():
            for _ in add_endings(tally, setup, forced_withdrawal, seed, position.only(over), played):
                yield done
            if over.all():
                break
            position = position.only(~over)
            standing = take_stock(setup, forced_withdrawal, position)
        dice = TurnDice(seed, played + 1, position.number, len(scenario.units))
        turn = TurnInPlay(setup, forced_withdrawal, position, standing, dice, journals)
        for _ in chain(movement_phase(turn), combat_phase(turn)):
            yield done
        turn.end()
        standing = turn.standing
        tally.attacks += int(turn.attacked.sum())
    return tally


def finish(work: Generator[object, None, Answer]) -> Answer:
    """Runs work that pauses through to its end, and returns its answer."""
    try:
        while True:
            next(work)
    except StopIteration as end:
        answer: Answer = end.value
        return answer
