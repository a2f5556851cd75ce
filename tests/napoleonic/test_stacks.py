"""A melee beats a hex; and the rules that real battles called for."""

from pathlib import Path

import pytest
from napoleonic import oracle
from napoleonic.positions import CENTRE, NE, NW, SE, SW, N, S, enemy, friend, loser, position, ring
from napoleonic.random_games import random_game

from rearguard import api, formats
from rearguard.errors import InputError
from rearguard.napoleonic import Losses, Scenario, rule
from rearguard.napoleonic.scan import scan
from rearguard.napoleonic.seal import seal, sealed
from rearguard.views.lines import plain
from rearguard.views.napoleonic.scan import scan_json, scan_lines

FAULTS = Path(__file__).parents[1] / "formats" / "faults" / "tiller"


def crowd(**keys):
    """The only way out has room for one of the two battalions."""
    stack = [loser(strength=700), friend(CENTRE, strength=600), friend(CENTRE, name="Mack", kind="leader")]
    return position(*stack, friend(SW, name="Reserve", strength=900), *ring(), **keys)


@pytest.mark.parametrize("written", ["0505", ["5,5"], [[5, 5]], [5, 5], [505]])
def test_a_hex_stands_for_its_stack(written):
    rulings = rule(crowd(retreat=written))
    assert [(ruling.unit, ruling.to) for ruling in rulings] == [("IR 3", SW), ("IR 7", None), ("Mack", SW)]
    assert Losses.total(ruling.captured for ruling in rulings) == Losses(men=600)
    assert "retreat one by one" in str(rulings[1])


def test_a_units_name_comes_before_a_hexs():
    assert [ruling.unit for ruling in rule(position(loser(), enemy(N, name="0505"), retreat="0505"))] == [
        "0505"
    ]


@pytest.mark.parametrize(
    ("retreat", "problem"),
    [("0101", "no unit in hex 0101"), ("1212", "off the map"), (["0505", "IR 7"], "twice")],
)
def test_a_wrong_hex_is_refused(retreat, problem):
    with pytest.raises(InputError, match=problem):
        crowd(retreat=retreat)


def test_a_stack_mate_that_is_not_named_is_said_to_be_left_standing():
    assert [reason.by for reason in rule(crowd())[0].reasons if reason.code == "left-standing"] == [
        ("IR 7", "Mack")
    ]


def test_a_scan_has_a_row_for_each_hex_with_what_it_would_lose():
    scenario = crowd()
    dangers = scan(scenario, "Austria")
    rows = [row for row in plain(scan_lines(scenario, dangers), 300).splitlines() if row[:4].isdecimal()]
    assert [row[:4] for row in rows] == ["0505", "0405"]
    assert "loses 1 of 3" in rows[0] and "Captured: 600 men." in rows[0]
    assert scan_json(scenario, dangers)["stacks"][0]["men"] == 600


def test_a_seal_is_for_one_unit_of_a_losing_stack_or_for_all():
    assert [seal(crowd(), name).needed for name in ("IR 7", "IR 3", "0505")] == [0, None, None]
    scenario = position(loser(), friend(CENTRE, kind="artillery"))
    whole = seal(scenario, "0505")
    assert (seal(scenario, "IR 7").needed, whole.needed, whole.captured) == (1, 3, Losses(men=500, guns=6))
    assert [ruling.to for ruling in rule(sealed(scenario, whole))] == [None, None]


def test_only_cavalry_attacks_cavalry():
    found = seal(position(loser(kind="cavalry")), "IR 3")
    assert sorted(one.unit.kind for one in found.placements) == ["cavalry", "infantry", "infantry"]
    assert [reason.code for reason in found.reasons] == ["cavalry"]
    assert seal(position(loser(kind="cavalry"), *ring()), "IR 3").needed == 1


def test_a_side_seals_by_real_movement_unless_a_reach_is_given():
    units = [loser(), *ring()[:2], enemy((5, 7), "NE")]
    (placement,) = seal(position(*units), "IR 3", ["france"]).placements
    assert (placement.at, placement.move.cost) == (S, 3)
    across_a_creek = position(*units, hexsides={"creek": [((5, 7), at) for at in oracle.around((5, 7))]})
    assert [seal(across_a_creek, "IR 3", ["France"], reach).needed for reach in (None, 1)] == [None, 1]


@pytest.mark.parametrize(
    ("file", "name", "to"), [("bridge.scn", "Reina", (4, 5)), ("big-cavalry.scn", "24e Dragons", None)]
)
def test_tiller_positions_that_were_ruled_wrongly(file, name, to):
    (ruling,) = rule(formats.load(FAULTS / file).scenario, [name])
    assert ruling.status == "retreats" and to in (None, ruling.to)


def test_a_bridge_is_open_only_along_its_axis_and_that_is_assumed():
    ground = {"water": [N, NE, SE, S, SW, NW], "bridge-ne": [SW, N]}
    (ruling,) = rule(position(loser(), terrain=ground))
    assert [one.at for one in ruling.open] == [SW]
    assert "may retreat onto a bridge" in str(ruling)


def test_peters_is_credited_with_no_terrain_and_no_civil_war():
    credited = set()
    for seed in range(150):
        scenario = Scenario.read(random_game(seed))
        rulings, found = rule(scenario), seal(scenario, "U0")
        reasons = [why for ruling in rulings for one in (ruling, *ruling.hexes) for why in one.reasons]
        credited |= {
            (scenario.rules, why.code) for why in (*reasons, *found.reasons) if why.source == "Peters"
        }
    assert {rules for rules, _ in credited} == {"napoleonic"}
    assert ("napoleonic", "terrain") not in credited


def test_a_wide_map_names_every_hex_one_way_and_a_stream_is_told():
    ground = {"columns": 120, "rows": 60, "hexsides": {"stream": [((99, 53), (100, 53))]}}
    report = api.rule(Scenario(map=ground, units=[loser(at=(99, 53))], retreat="99,53"))
    for words in (str(report), report.svg()):
        assert "98,53" in words and "9853" not in words and "Ground: stream hexside." in words
