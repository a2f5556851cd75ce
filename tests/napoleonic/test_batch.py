from itertools import product

import numpy as np
import pytest
from napoleonic import oracle
from napoleonic.positions import CENTRE
from napoleonic.random_games import random_game

from rearguard.errors import InputError
from rearguard.napoleonic import Options, Scenario, batch
from rearguard.napoleonic.batch import ENEMY_UNIT, ENEMY_ZOC, FRIENDLY_UNIT, OFF_MAP, OVERSTACKED, TERRAIN
from rearguard.napoleonic.retreat import rule


def described(game, unit):
    """The arrays' rows for one loser, as a game that keeps its own board would work them out."""
    enemies = [other for other in game["units"] if oracle.hostile(game, unit, other)]
    states, adjacent = [], []
    for at in oracle.around(unit["at"]):
        friends = [other for other in game["units"] if other["at"] == at and other not in enemies]
        passable = oracle.can_enter(game, unit["kind"], at) and oracle.can_cross(game, unit["at"], at)
        states.append(
            OFF_MAP * (not oracle.on_map(game, at))
            | TERRAIN * (not passable)
            | ENEMY_UNIT * any(enemy["at"] == at for enemy in enemies)
            | OVERSTACKED * oracle.overfull(game, [unit, *friends])
            | ENEMY_ZOC * any(at in oracle.zoc(game, enemy) for enemy in enemies)
            | FRIENDLY_UNIT * any(friend["kind"] not in ("leader", "wagon") for friend in friends)
        )
        adjacent.append(sum(enemy["at"] in oracle.around(at) for enemy in enemies))
    return states, adjacent


def assert_agrees(game, cases, rulings):
    """`cases` holds each loser with the game that surrounds it."""
    units = [unit for _, unit in cases]
    states, adjacent = zip(*(described(*case) for case in cases), strict=True)
    found = batch.retreats(
        states,
        [oracle.facings(game).index(unit["facing"]) for unit in units],
        kind=[oracle.KINDS.index(unit["kind"]) for unit in units],
        routed=[unit.get("routed", False) for unit in units],
        limbered=[unit.get("formation") == "limbered" for unit in units],
        adjacent_enemies=adjacent,
        rules=game["rules"],
        options=Options(**game["options"]),
    )
    assert found.to.tolist() == [r.hexes.index(r.chosen) if r.to else -1 for r in rulings]
    assert found.open.tolist() == [[one.open for one in r.hexes] for r in rulings]
    bits = [[sum(batch.CODES[why.code] for why in one.reasons) for one in r.hexes] for r in rulings]
    assert found.reasons.tolist() == bits
    return states


def assert_all_agree(rules, options, neighbourhoods):
    """Builds each (loser, six states) with real units, far apart on one map, and rules on them both ways."""
    ground = {"columns": 1000, "rows": 1000}
    game, cases, creeks = {"rules": rules, "options": options}, [], []
    for number, (fields, states) in enumerate(neighbourhoods):
        centre = (CENTRE[0] + number % 100 * 7, CENTRE[1] + number // 100 * 7)
        units, barred = [fields | {"side": "A", "at": centre}], []
        for way, (at, state) in enumerate(zip(oracle.around(centre), states, strict=True)):
            if state & TERRAIN:
                barred.append((centre, at))
            if state & ENEMY_UNIT:
                units.append({"side": "B", "at": at, "kind": "leader"})
            if state & FRIENDLY_UNIT:
                units.append({"side": "A", "at": at, "kind": "skirmisher"})
            if state & OVERSTACKED:
                units += [{"side": "A", "at": at, "kind": "wagon"}] * 9
            if state & ENEMY_ZOC:
                # From straight behind the hex, and turned so as to cover no other of the six.
                facing = oracle.facings(game)[(way + (3 if rules == "napoleonic" else 4)) % 6]
                units.append(
                    {"side": "B", "at": oracle.around(at)[way], "kind": "infantry", "facing": facing}
                )
        units = [unit | {"name": f"{number}.{index}"} for index, unit in enumerate(units)]
        cases.append((game | {"map": ground | {"hexsides": {"creek": barred}}, "units": units}, units[0]))
        creeks += barred
    units = [unit for one, _ in cases for unit in one["units"]]
    scenario = Scenario(**game, map=ground | {"hexsides": {"creek": creeks}}, units=units)
    built = assert_agrees(game, cases, rule(scenario, [unit["name"] for _, unit in cases]))
    assert list(built) == [list(states) for _, states in neighbourhoods]


# Every state that a hex on the map can be in: friends and enemies never share one.
STATES = [s for s in range(0, 64, 2) if not (s & ENEMY_UNIT and s & (FRIENDLY_UNIT | OVERSTACKED))]
LOSERS = [
    *({"kind": kind} for kind in oracle.KINDS),
    *({"kind": kind, "routed": True} for kind in oracle.KINDS),
    {"kind": "artillery", "formation": "limbered"},
    {"kind": "artillery", "formation": "limbered", "routed": True},
]


@pytest.mark.parametrize("rules", ["napoleonic", "civil-war"])
@pytest.mark.parametrize(
    "options",
    [
        {},
        {"weak_zoc": True},
        {"weak_zoc": True, "weak_zoc_arcs": ["flank", "front"], "friends_shelter_skirmishers": True},
    ],
)
def test_every_state_of_a_hex_in_every_arc_of_every_loser(rules, options):
    facings = oracle.facings({"rules": rules})
    cases = enumerate(product(LOSERS, STATES))
    assert_all_agree(
        rules, options, [(unit | {"facing": facings[n % 6]}, [state] * 6) for n, (unit, state) in cases]
    )


@pytest.mark.parametrize("rules", ["napoleonic", "civil-war"])
def test_every_pattern_of_closed_covered_and_free_hexes_in_every_facing(rules):
    """A hex is ruled alone, and only these three outcomes reach the choice between hexes."""
    options = {"weak_zoc": True, "weak_zoc_arcs": ["rear", "flank", "front"]}
    patterns = product(oracle.facings({"rules": rules}), product([TERRAIN, ENEMY_ZOC, 0], repeat=6))
    assert_all_agree(
        rules, options, [({"kind": "infantry", "facing": facing}, six) for facing, six in patterns]
    )


def test_random_melees_with_map_edges_and_ties():
    for seed in range(40):
        game = random_game(seed)
        scenario = Scenario.read(game)
        rulings = [rule(scenario, [unit.name])[0] for unit in scenario.units]
        assert_agrees(game, [(game, unit) for unit in game["units"]], rulings)


def test_a_long_batch_equals_its_cases_ruled_in_small_ones():
    dice = np.random.default_rng(1)
    hexes, facing = (
        dice.integers(0, 64, (40_000, 6)) & dice.integers(0, 64, (40_000, 6)),
        dice.integers(0, 6, 40_000),
    )
    parts = [batch.retreats(hexes[n : n + 5000], facing[n : n + 5000]) for n in range(0, 40_000, 5000)]
    for whole, pieces in zip(batch.retreats(hexes, facing), zip(*parts, strict=True), strict=True):
        assert np.array_equal(whole, np.concatenate(pieces))


def test_no_cases():
    assert batch.retreats(np.zeros((0, 6), int)).open.shape == (0, 6)


@pytest.mark.parametrize(
    ("arguments", "problem"),
    [
        ({"hexes": [0] * 6}, "one row of six"),
        ({"hexes": [[0] * 6, [0]]}, "shape"),
        ({"hexes": [[64] * 6]}, "hexes must be whole numbers from 0 to 63"),
        ({"hexes": [[0.5] * 6]}, "whole numbers"),
        ({"facing": -1}, "facing must be whole numbers from 0 to 5"),
        ({"facing": "E"}, "facing must be whole numbers"),
        ({"kind": [0, 0]}, "kind must be one value"),
        ({"adjacent_enemies": 5000}, "from 0 to 1200"),
        ({"rules": "civil"}, "Did you mean 'civil-war'"),
    ],
)
def test_bad_arrays_are_refused(arguments, problem):
    with pytest.raises(InputError, match=problem):
        batch.retreats(**{"hexes": [[0] * 6]} | arguments)
