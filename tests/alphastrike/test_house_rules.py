"""Orders, the break point, the Aces test, and what a running battle writes on a unit."""

import pytest

from rearguard import InputError
from rearguard.alphastrike import Scenario, Unit, rule
from rearguard.alphastrike.hits import heated_move

CARD = {"move": 8, "armor": 4, "structure": 4, "damage": "2/2/1", "side": "A"}


def roster(*units, side=None, **rest):
    named = [CARD | {"name": f"U{number}"} | unit for number, unit in enumerate(units)]
    return Scenario.read({"sides": {"A": {"home": "south"} | (side or {})}, "units": named} | rest)


def statuses(scenario):
    return [ruling.status for ruling in rule(scenario)]


@pytest.mark.parametrize(("pv", "skill", "adjusted"), [(52, 2, 72), (8, 3, 10), (15, 5, 13), (2, 8, 1)])
def test_points_follow_skill(pv, skill, adjusted):
    assert Unit(name="U", pv=pv, skill=skill, **CARD).adjusted_pv == adjusted


def test_an_order_holds_even_where_nothing_can_force_the_unit():
    scenario = roster({"ordered_home": "yes", "exempt": True}, {}, options={"forced_withdrawal": False})
    ordered, other = rule(scenario)
    assert (ordered.status, ordered.crippled_by, other.status) == ("withdrawing", (), "fighting")
    assert (ordered.reasons[0].code, ordered.reasons[0].source) == ("ordered-home", "House rule")


def test_a_side_breaks_by_points_or_else_by_number():
    lost, side = {"hits": [8], "pv": 30}, {"break_at": "50%"}
    assert statuses(roster(lost, {"pv": 20}, {"pv": 10}, side=side))[1:] == ["withdrawing"] * 2
    assert statuses(roster(lost, {"pv": 20}, {"pv": 11}, side=side))[1:] == ["fighting"] * 2
    assert statuses(roster(lost, {"pv": 20}, {}, side=side))[1:] == ["fighting"] * 2
    assert statuses(roster({"hits": [6]}, {"withdrawn": True}, {}, {"exempt": True}, side=side)) == [
        "withdrawing",
        "withdrawn",
        "withdrawing",
        "fighting",
    ]


def test_a_copy_counts_its_own_losses():
    broken = roster({"hits": [8]}, {}, side={"break_at": 50})
    assert broken.broken("A")
    assert Scenario.read(broken.written()) == broken
    assert not broken.model_copy(update={"units": broken.units[1:]}).broken("A")


@pytest.mark.parametrize(
    ("move", "hits", "failed"),
    [("8", ["mp"], ()), ("10", ["mp", "mp"], ("slowed",)), ("4", ["mp", "mp"], ("immobile",))],
)
def test_aces_cripples_a_slowed_unit(move, hits, failed):
    scenario = roster({"move": move, "hits": hits}, options={"crippling": "Aces"})
    assert rule(scenario)[0].crippled_by == failed
    assert "slowed" not in rule(scenario.with_options(crippling="commanders-edition"))[0].crippled_by


def test_nearest_is_all_four_edges():
    assert set(roster(side={"home": "Nearest"}).sides["A"].home) == {"north", "east", "south", "west"}


def test_a_withdrawn_unit_blocks_nothing_and_an_empty_one_stays():
    gone, empty = {"withdrawn": True, "at": "0102"}, {"bailed_out": True, "hits": [6], "at": "0103"}
    scenario = roster(gone, empty, map={"columns": 1, "rows": 3})
    assert statuses(scenario) == ["withdrawn", "immobilized"]
    assert [scenario.on_the_ground(unit) for unit in scenario.units] == [False, True]


def test_inches_to_the_edge_are_read_as_typed():
    assert roster({"to_edge": '22.5"'}).units[0].to_edge == 22.5
    with pytest.raises(InputError, match="at least 0"):
        roster({"to_edge": -1})


def test_heat_leaves_thrust_alone():
    fighter = Unit(**CARD | {"name": "U", "type": "AF", "move": "6a"})
    assert heated_move(fighter, fighter.condition, 2) == 6
