"""The planner against the oracle, and the referee against the planner, on seeded random maps."""

import random
from itertools import pairwise, takewhile

import numpy as np
import pytest
from hexes.oracle import Oracle, distance, neighbours, overflown, spot_of
from hexes.positions import random_position

from rearguard.alphastrike.movement.battlefield import Battlefield
from rearguard.alphastrike.movement.check import check
from rearguard.alphastrike.movement.planner import Speed
from rearguard.alphastrike.movement.withdrawal import rule
from rearguard.alphastrike.ruling import PACES, Beneath, OnDeck
from rearguard.geometry.hexfield import Grid
from rearguard.geometry.hexlines import hex_lines
from rearguard.geometry.hexturn_kernels import too_high


@pytest.mark.parametrize("batch", range(4))
def test_routes_are_the_best_that_there_are(either_way, batch):
    first = 20 * batch + (100 if either_way == "compiled" else 0)
    for seed in range(first, first + 20):
        scenario = random_position(seed)
        field = Battlefield(scenario)
        for unit in scenario.units[:3]:
            planner, desperate = field.planner(unit, unit.condition), seed % 3 == 0
            oracle = Oracle(scenario, unit, desperate)
            elsewhere = random.Random(seed).choice([at for at in oracle.hexes if oracle.can_stop(at)])
            for speed in (Speed.of(unit, unit.condition, pace) for pace in PACES):
                for start, spot in ((unit.at, oracle.start()), (OnDeck(elsewhere), (*elsewhere, False))):
                    moves = (planner.last_resort if desperate else planner.route)(start, speed)
                    found = None if moves is None else oracle.measure(spot, speed.pace, moves)
                    assert found == oracle.best(spot, speed.pace), (seed, unit.name, speed, start)


def test_check_allows_exactly_the_safe_moves_that_lose_no_time():
    for seed in range(500, 515):
        scenario, pace = random_position(seed), PACES[seed % 3]
        unit, ruling = scenario.units[0], rule(scenario)[0]
        oracle = Oracle(scenario, unit)
        if not (route := ruling.routes and ruling.routes[pace]) or oracle.footing(oracle.start()).hazard:
            continue
        reached = {end for end, _, _ in oracle.turns(oracle.start(), oracle.allowance(pace, True))}
        for end in oracle.hexes:
            verdict = check(scenario, unit.name, end, pace=pace)
            ways = [oracle.best(spot, pace, first=False) for spot in oracle.spots(end) if spot in reached]
            due = route.turns - 1, route.cost - route.moves[0].cost
            in_time = any(way and way[1:] <= due for way in ways)
            assert verdict.legal == in_time or (verdict.toll and not in_time), (seed, end)


def test_any_path_is_priced_as_the_oracle_prices_it():
    for seed in range(400, 460):
        scenario, rng = random_position(seed), random.Random(seed)
        unit = scenario.units[0]
        planner, oracle = Battlefield(scenario).planner(unit, unit.condition), Oracle(scenario, unit, True)
        for end in ((*at, False) for at in oracle.hexes):
            priced = planner.price((unit.at, end[:2]), "jump", 7)
            if end[:2] != unit.at and distance(unit.at, end) <= 3 and "deep-water" not in priced.exposure:
                assert bool(priced.obstacles) != (
                    oracle.can_jump(oracle.start(), end, 7) and oracle.can_stop(end)
                )
        for _ in range(10):
            path = [unit.at]
            for _ in range(rng.randint(1, 4)):
                path.append(rng.choice(neighbours(path[-1])))
            for index, at in enumerate(path[1:], 1):
                if len(oracle.spots(at)) == 2:
                    path[index] = rng.choice([Beneath, OnDeck])(at)
            priced, on_map = planner.price(path, "ground"), list(takewhile(scenario.map.holds, path))
            if on_map != path:
                leaves = scenario.must_withdraw(unit, unit.condition) and any(map(oracle.is_home, on_map))
                assert leaves != ("the edge of the map" in [obstacle.what for obstacle in priced.obstacles])
            elif "deep-water" not in priced.exposure:
                spots = [oracle.start(), *map(spot_of, path[1:])]
                steps = [oracle.step(*step) for step in pairwise(spots)]
                assert bool(priced.obstacles) != (
                    all(steps) and (oracle.can_stop(path[-1]) or spots[-1] == spots[0])
                )
                assert not all(steps) or priced.cost == sum(cost for _, cost in steps)


@pytest.mark.parametrize("start", [(8, 8), (9, 8)])
def test_a_jump_is_stopped_by_exactly_the_hexes_under_it(start):
    grid = Grid(17, 16)
    hexes = [(column, row) for column in range(1, 18) for row in range(1, 17)]
    for end in (at for at in hexes if 0 < distance(start, at) <= 7):
        under = overflown(start, end)
        tops = np.ones(grid.size, int)
        tops[grid.cells([sides[hash(end) % len(sides)] for sides in under])] = 0
        line = grid.cell(start), grid.cell(end), 0, grid.width
        assert too_high(*line, tops) == -1
        for sides in under:
            raised = tops.copy()
            raised[grid.cells(sides)] = 1
            assert grid.hex(too_high(*line, raised)) in sides


def test_a_straight_walk_is_a_shortest_one_and_keeps_to_the_line():
    for start in [(8, 8), (9, 8)]:
        for end in [(column, row) for column in range(3, 15) for row in range(3, 14)]:
            under = {at for sides in overflown(start, end) for at in sides} if end != start else set()
            for line in hex_lines(start, end, lambda at: True):
                assert (line[0], line[-1], len(line)) == (start, end, distance(start, end) + 1)
                assert all(b in neighbours(a) and b in under for a, b in pairwise(line))
