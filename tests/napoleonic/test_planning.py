import math
from collections import Counter
from itertools import count, islice

import pytest
from napoleonic import turn_oracle
from napoleonic.positions import NE, NW, SE, SW, N, S, enemy, friend, loser, position, ring
from napoleonic.random_games import random_skirmish

from rearguard.errors import InputError
from rearguard.napoleonic import Scenario
from rearguard.napoleonic.planning import plan, threats


def small(seeds, most, prepare=lambda game: game):
    """The skirmishes in which France can reach no more than `most` positions."""
    for seed in seeds:
        game = prepare(random_skirmish(seed))
        french = [unit for unit in game["units"] if unit["side"] == "France"]
        if math.prod(len(turn_oracle.reach(game, unit)) for unit in french) <= most:
            yield seed, game


def check_plan(game):
    found = plan(Scenario.read(game), "France")
    turn_oracle.check_attacks(game, found.attacks)
    assert found.worth == pytest.approx(turn_oracle.best_worth(game, "France"), abs=1e-3)
    return found


def test_plans_are_legal_and_worth_as_much_as_brute_force_finds():
    sizes = Counter()
    for seed, game in [*islice(small(count(), 500), 100), *small([859], 2500)]:
        found = check_plan(game)
        assert found.proven_best, seed
        sizes[len(found.attacks)] += 1
    assert sizes[0] > 5 and sizes[1] > 20 and sizes[2] > 3


def on_a_short_allowance(game):
    """Next turn the enemy has its full allowance, so that is what must be small."""
    units = [unit | {"points_left": 3} if unit["side"] == "France" else unit for unit in game["units"]]
    return game | {"units": units}


def check_threats(game):
    found = threats(Scenario.read(game | {"movement": {"allowance": 3}, "units": rested(game)}), "Austria")
    best, _ = turn_oracle.capturable(game, "France")
    assert {threat.attack.at: threat.attack.worth for threat in found} == pytest.approx(best, abs=1e-3)
    for threat in found:
        turn_oracle.check_attacks(game, [threat.attack])
        for move in threat.remedies:
            assert is_remedy(game, turn_oracle.check_move(game, move), threat)
        if threat.all_tried:
            helpers = {move.unit for move in threat.remedies}
            for unit in (
                unit for unit in game["units"] if unit["side"] == "Austria" and unit["name"] not in helpers
            ):
                ends = (turn_oracle.placed(unit, place) for place in turn_oracle.reach(game, unit))
                assert not any(is_remedy(game, end, threat) for end in ends if end != unit)
    return found


def rested(game):
    for unit in game["units"]:
        unit["disordered"] = False
    return [unit | {"points_left": 0} if unit["side"] == "France" else unit for unit in game["units"]]


def is_remedy(game, moved, threat):
    units = [moved if unit["name"] == moved["name"] else unit for unit in game["units"]]
    if not turn_oracle.within_limits(game, units):
        return False
    return not turn_oracle.capturable(game | {"units": units}, "France")[1] & set(threat.attack.captures)


def test_threats_and_remedies_are_those_that_brute_force_finds():
    seen = Counter()
    for _, game in islice(small(count(1034), 120, on_a_short_allowance), 30):
        seen.update(bool(threat.remedies) for threat in check_threats(game) if threat.all_tried)
    assert seen[True] > 1 and seen[False] > 3


def test_peters_friend_in_the_rear_hex_is_the_first_remedy():
    (threat,) = [
        t for t in threats(position(loser(), friend((3, 6)), *ring()), "austria") if t.attack.at == (5, 5)
    ]
    assert threat.attack.captures == ("IR 3",)
    assert (threat.remedies[0].unit, threat.remedies[0].at) == ("IR 7", SW)


def test_a_seal_that_is_in_place_needs_no_move_but_for_a_better_chance():
    fixed = [unit | {"points_left": 0} for unit in ring()]
    (attack,) = plan(position(loser(), *fixed), "France").attacks
    assert (attack.moves, len(attack.attackers), attack.captured.men) == ((), 3, 500)
    assert [reason.code for reason in attack.odds.modifiers] == ["flank"]


def test_no_more_attack_than_it_takes_to_be_sure():
    (attack,) = plan(position(loser(kind="artillery"), *ring()), "France").attacks
    assert (attack.chance, len(attack.attackers), attack.moves, attack.worth) == (1, 1, (), 300)


def test_a_unit_that_has_attacked_still_closes_hexes_and_attacks_again_next_turn():
    scenario = position(loser(), *(unit | {"attacked": True, "points_left": 0} for unit in ring()))
    assert plan(scenario, "France").attacks == ()
    assert len(threats(scenario, "Austria")) == 1


def test_a_melee_whose_losers_would_shelter_another_stack_comes_second():
    # The battery's escort falls back to S, where it would hold a hex open for the picket.
    picket, far = (5, 7), [(6, 6), (6, 7), (5, 8), (4, 7), (4, 6)]
    units = [
        loser(kind="artillery", name="Guns", strength=12),
        loser(facing="NE"),
        friend(picket, name="Picket", facing="SE", strength=100),
        enemy(N, "SE", points_left=0, strength=1500),
        enemy((6, 6), "W", points_left=0),
    ]
    scenario = position(*units, terrain={"water": [NE, SE, SW, NW, *far[1:]]}, weak_zoc=True, retreat=())
    held = scenario.changed(units=[*units[:2], units[2] | {"facing": "NE"}, *units[3:]])
    assert [attack.captures for attack in plan(held, "France").attacks] == [("Picket",), ("Guns",)]
    assert [ruling.to for ruling in plan(held, "France").attacks[1].rulings] == [None, S]


def test_a_unit_makes_room_for_the_attacker():
    wagons = [enemy(N, name=f"Wagon {n}", kind="wagon", fixed=n > 0) for n in range(8)]
    units = [loser(kind="artillery"), *wagons, enemy((5, 3), "SE")]
    found = plan(position(*units, terrain={"water": [NE, SE, S, SW, NW]}), "France")
    assert [(move.unit, move.at == N) for move in found.moves] == [("Wagon 0", False), ("Ligne 53", True)]


def test_an_unknown_side_is_refused():
    for ask in (plan, threats):
        with pytest.raises(InputError, match="Did you mean 'France'"):
            ask(position(loser(), *ring()), "French")


def test_a_leader_is_not_sent_to_a_melee_that_is_sure_without_him():
    """Twelve guns defend as 96 men. The flank or the leader is enough for 700 to be sure of beating them."""
    units = [
        {"name": "Guns", "side": "Austria", "at": [5, 5], "facing": "E", "kind": "artillery", "strength": 12},
        {"name": "57e", "side": "France", "at": [4, 4], "facing": "SE", "strength": 700},
        {"name": "Ney", "side": "France", "at": [2, 2], "kind": "leader"},
    ]
    scenario = Scenario.read({"map": {"columns": 9, "rows": 9}, "units": units})
    (attack,) = plan(scenario, "France").attacks
    assert (attack.chance, attack.moves) == (1, ())
