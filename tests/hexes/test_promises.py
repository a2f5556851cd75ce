"""What a player may rely on, on random hex maps. Run as a module from tests/, it tries the real boards."""

import random
import re
from itertools import pairwise
from pathlib import Path

import pytest
from hexes.oracle import Oracle, spot_of
from hexes.positions import crippled, position, random_position, random_units

from rearguard import formats
from rearguard.alphastrike.movement.check import Referee, check, legal_ends
from rearguard.alphastrike.movement.withdrawal import rule
from rearguard.alphastrike.ruling import PACES


def after(scenario, name, verdict):
    """The position a turn later, if the unit makes this move and holds fire."""
    unit, move = scenario.unit(name), verdict.move
    heat = verdict.toll.heat if verdict.toll else 0
    under = unit.under_bridge if move.stands else move.under_bridge
    moved = unit.changed(at=move.end, under_bridge=under, heat=heat, stunned=False)
    return scenario.changed(units=[moved if other is unit else other for other in scenario.units])


def routes(scenario, name):
    (ruling,) = rule(scenario, [name])
    return {pace: route for pace, route in (ruling.routes or {}).items() if route and not route.fatal}


def printed_moves_are_legal_and_arrive_as_promised(scenario, name, _rng):
    for pace, promised in routes(scenario, name).items():
        now, played = scenario, []
        while route := routes(now, name).get(pace):
            move = route.moves[0]
            *via, end = re.findall(r"\d+,\d+|\d{4}", move.text) or [move.end]
            verdict = check(now, name, end, pace=pace)
            assert verdict.legal
            if via and "..." not in move.text:
                verdict = check(now, name, end, via, pace)
                assert verdict.legal and (verdict.move.path, verdict.move.cost) == (move.path, move.cost)
            assert (
                verdict.move.cost
                or not any(Oracle(now, now.unit(name)).allowance(pace, True))
                or hot(now, name)
            )
            played.append(move)
            now = after(now, name, verdict)
        assert rule(now, [name])[0].status == "withdrawn"
        assert len(played) == promised.turns
        assert promised.toll or sum(move.cost for move in played) == promised.cost


def hot(scenario, name):
    """Heat can leave a unit too slow to get past a friend, or past the water that it cannot leave."""
    return scenario.unit(name).heat > 0


def any_legal_moves_keep_the_promise_and_the_terrain(scenario, name, rng):
    for pace, promised in routes(scenario, name).items():
        now, turns = scenario, 0
        while rule(now, [name])[0].status != "withdrawn":
            ends = legal_ends(now, name, pace)
            safe = [end for end in ends.hexes if end not in ends.harmful_hexes]
            # The next plan does not take up a short cut through harm, so those have a promise of their own.
            end = rng.choice(safe) if safe else routes(now, name)[pace].moves[0].end
            verdict = check(now, name, end, pace=pace)
            oracle, move = Oracle(now, now.unit(name)), verdict.move
            spots = [oracle.start(), *map(spot_of, move.path[1:])]
            if move.mode != "jump":
                assert move.cost == sum(oracle.price(*step)[1] for step in pairwise(spots))
            now, turns = after(now, name, verdict), turns + 1
            assert turns <= promised.turns


def a_harmful_move_can_still_keep_the_promise(scenario, name, _rng):
    for pace, promised in routes(scenario, name).items():
        referee = Referee(scenario, name, pace)
        for end in legal_ends(scenario, name, pace).harmful_hexes:
            verdict = referee.verdict(end)
            move, toll = verdict.move, verdict.toll
            exposure = referee.planner.price(move.path, move.mode, referee.now.jump).exposure
            heated = referee.way.heat_planner(pace).speed(toll.heat)
            ways = (
                referee.way.plan(referee.planner, move.end, pace, toll.heat),
                referee.planner.opening(frozenset(exposure)).route(move.end, heated),
            )
            assert not toll.survives or any(way is not None and len(way) < promised.turns for way in ways)


def offers_are_legal_and_safe_where_they_can_be(scenario, name, rng):
    (ruling,) = rule(scenario, [name])
    if resort := ruling.last_resort:
        move = resort.moves[0]
        assert check(scenario, name, move.end, move.path[1:-1], resort.pace).legal
    if ruling.status == "withdrawn":
        return
    for pace in PACES:
        verdict = check(scenario, name, rng.choice(Oracle(scenario, scenario.unit(name)).hexes), pace=pace)
        if verdict.legal:
            continue
        offered = check(scenario, name, verdict.nearest.end, verdict.nearest.path[1:-1], verdict.nearest_pace)
        assert offered.legal
        ends = legal_ends(scenario, name, verdict.nearest_pace)
        assert not offered.toll or ends.harmful_hexes == ends.hexes


def walking_away_is_illegal_at_any_pace(scenario, name, _rng):
    (ruling,) = rule(scenario, [name])
    unit = scenario.unit(name)
    if not ruling.route or ruling.route.toll or unit.heat or unit.stunned:
        return
    for pace in PACES:
        ends = legal_ends(scenario, name, pace)
        for end in set(ends.hexes) - set(ends.harmful_hexes):
            later = after(scenario, name, check(scenario, name, end, pace=pace))
            due = pace if ruling.routes[pace] else ruling.recommended
            left = routes(later, name).get(due)
            assert rule(later, [name])[0].status == "withdrawn" or left.turns < ruling.routes[due].turns


def shaded_ends_are_the_legal_ends(scenario, name, rng):
    pace, unit = rng.choice(PACES), scenario.unit(name)
    near = [
        at
        for at in Oracle(scenario, unit).hexes
        if max(abs(at[0] - unit.at[0]), abs(at[1] - unit.at[1])) < 10
    ]
    legal = {at: verdict for at in near if (verdict := check(scenario, name, at, pace=pace)).legal}
    ends = legal_ends(scenario, name, pace)
    assert list(ends.hexes) == list(legal)
    assert list(ends.harmful_hexes) == [at for at, verdict in legal.items() if verdict.toll]


def a_mirrored_map_gives_the_mirrored_ruling(scenario, name, _rng):
    # Columns keep their parity in a mirror only where their number is odd.
    board = scenario.map.changed(columns=scenario.map.columns | 1)

    def mirrored(at):
        return 2 * board.first + board.columns - 1 - at[0], at[1]

    def outcome(position):
        found = routes(position, name).items()
        return {pace: (route.turns, route.cost) for pace, route in found if not route.toll}

    layers = {
        key: {value: list(map(mirrored, hexes)) for value, hexes in getattr(board, key).items()}
        for key in ("terrain", "levels", "depths", "heights")
    }
    across = {"east": "west", "west": "east"}
    image = scenario.changed(
        map=board.changed(**layers),
        sides={side: {"home": [across.get(e, e) for e in own.home]} for side, own in scenario.sides.items()},
        units=[unit.changed(at=mirrored(unit.at)) for unit in scenario.units],
    )
    assert outcome(image) == outcome(scenario.changed(map=board))


PROMISES = [
    printed_moves_are_legal_and_arrive_as_promised,
    any_legal_moves_keep_the_promise_and_the_terrain,
    offers_are_legal_and_safe_where_they_can_be,
    walking_away_is_illegal_at_any_pace,
    shaded_ends_are_the_legal_ends,
    a_mirrored_map_gives_the_mirrored_ruling,
    a_harmful_move_can_still_keep_the_promise,
]


@pytest.mark.parametrize("promise", PROMISES, ids=lambda promise: promise.__name__)
def test_on_random_maps(promise):
    first = 1000 + 100 * PROMISES.index(promise)
    for seed in range(first, first + (12 if promise is shaded_ends_are_the_legal_ends else 40)):
        print("seed", seed)
        promise(random_position(seed), "Unit 0", random.Random(seed))


@pytest.mark.parametrize(("rows", "legal"), [(5, False), (6, True)])
def test_a_move_through_fire_is_too_slow_only_if_its_heat_costs_a_turn(rows, legal):
    board = {"columns": 3, "rows": rows, "terrain": {"fire": ["0202"]}}
    verdict = check(position(board, crippled("A", "0201", '4"')), "A", "0203", via=["0202"])
    assert (verdict.legal, verdict.toll.heat) == (legal, 1)


if __name__ == "__main__":
    for path in sorted((Path(__file__).parents[3] / "shared/data/megamek/boards").glob("*.board")):
        rng = random.Random(path.name)
        scenario = random_units(formats.load(path).scenario.map, rng, 8)
        for unit in scenario.units[:3]:
            for promise in PROMISES:
                promise(scenario, unit.name, rng)
        print(path.stem, "keeps every promise", flush=True)
