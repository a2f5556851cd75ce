"""A simulated game is one that the referee accepts, and ends as the referee ends it."""

from collections import Counter

import pytest
from simulation.battles import random_battle

from rearguard.alphastrike import rule
from rearguard.alphastrike.play.fates import ending
from rearguard.alphastrike.play.repairs import ACES, grade_of
from rearguard.alphastrike.simulation.games import finish
from rearguard.alphastrike.simulation.study import Chunk, Player, Study
from rearguard.alphastrike.simulation.tally import FATES, FIGURES
from rearguard.battle import Battle, read_event


def refereed(scenario, events):
    """Plays the events. No unit with a way home may stand still, and no finished game may go on."""
    battle, due = Battle.begin(scenario), None
    for event in events:
        if due is None:
            rulings = rule(battle.scenario)
            fighting = {battle.sheet(one.unit).unit.side for one in rulings if one.status == "fighting"}
            assert len(fighting) > 1
            due = {one.unit: battle.sheet(one.unit).unit.at for one in rulings if one.status == "withdrawing"}
            could_not_go = set()
        if event["kind"] == "move":
            due.pop(event["unit"], None)
        if due and event["kind"] in ("move", "end-turn"):
            # Others may close its way at the moment of its move, so one such moment excuses it.
            stuck = (
                one
                for one in rule(battle.scenario, list(due))
                if not one.route or not one.route.moves[0].cost
            )
            could_not_go.update(one.unit for one in stuck)
        battle = battle.play(read_event(event))
        if event["kind"] == "end-turn":
            assert set(due) <= could_not_go
            due = None
    return battle


def compare_with_the_referee(seed, games=2):
    """Returns how often each kind of event came up."""
    study, seen = Study.of(random_battle(seed), games, seed), Counter()
    player = Player(study)
    for run in range(study.runs):
        scenario = study.scenario(run)
        for number in range(games):
            journals = {number: []}
            tally = finish(player.play(Chunk(run, range(number, number + 1)), journals))
            battle = refereed(scenario, journals[number])
            end = ending(battle)

            assert [result.fate for result in end.results] == [FATES[row.argmax()] for row in tally.fates]
            assert [side == end.victory.held_by for side in scenario.sides] == tally.wins.tolist()
            assert battle.turn - 1 == tally.turns[0]
            assert (
                end.victory.held_by
                or battle.turn > scenario.options.turns
                or not any(one.status == "fighting" for one in rule(end.scenario))
            )
            prices = {
                result: ACES.price(
                    result.unit, grade_of(result.unit, result.fate == "destroyed", result.crippled)
                )
                or 0
                for result in end.results
            }
            least = sum(price for result, price in prices.items() if result.unit.name not in end.salvage)
            wrecks = sum(price for result, price in prices.items() if result.fate == "destroyed")
            assert least <= tally.figures[0, FIGURES.index("repair_cost"), -1] / 100 <= least + wrecks
            seen.update(event["kind"] for event in journals[number])
            seen.update(result.fate for result in end.results)
    return seen


@pytest.mark.parametrize("seed", range(12))
def test_every_event_passes_and_each_game_ends_as_the_referee_ends_it(seed):
    seen = compare_with_the_referee(seed, games=1)
    assert seen["move"] and seen["attack"] and seen["end-turn"]
