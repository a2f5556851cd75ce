import pytest
from napoleonic.positions import CENTRE, N, enemy, friend, loser, position
from napoleonic.random_games import random_game

from rearguard.errors import InputError
from rearguard.napoleonic import Scenario, Unit


def problems(*units, **more):
    with pytest.raises(InputError) as caught:
        position(*units, **more)
    return [str(problem) for problem in caught.value.problems]


@pytest.mark.parametrize(
    ("units", "more", "problem"),
    [
        ([loser(at="1005")], {}, "units[1].at: Hex 1005 is off the map"),
        ([loser(), enemy(CENTRE)], {}, "units[2].at: Ligne 55 and its enemy IR 3 are both in hex 0505."),
        ([loser(), loser()], {}, "units[2].name: There are two units"),
        ([loser(facing=None)], {}, "units[1].facing: IR 3 needs a facing"),
        ([loser(facing="N")], {}, "faces a corner of its hex: NE, E, SE, SW, W or NW, not N."),
        ([loser()], {"rules": "civil-war"}, "faces a side of its hex: N, NE, SE, S, SW or NW, not E."),
        ([loser(formation="limbered")], {}, "units[1].formation: Only artillery"),
        ([loser(kind="artillery", formation="square")], {}, "Artillery is limbered or unlimbered"),
        ([loser(kind="cavalery")], {}, "Did you mean 'cavalry'?"),
        ([loser(strength=-1)], {}, "units[1].strength: It must be at least 0"),
        ([loser()], {"retreat": ["IR3"]}, "retreat[1]: There is no unit called 'IR3'. Did you mean 'IR 3'?"),
        ([loser()], {"retreat": ["IR 3", "ir 3"]}, "retreat[2]: IR 3 is listed twice."),
        ([loser()], {"terrain": {"forrest": [N]}}, "Did you mean 'forest'?"),
        ([loser()], {"tables": {"hexsides": {"wall": {"closed_to": "all", "unless": "gat"}}}}, "'gate'?"),
        ([loser()], {"allies": [["A", "B"], ["b", "C"]]}, "'b' is among the allies twice."),
        ([loser(), *(friend(N, name=f"U{n}") for n in range(300))], {}, "more than the limit of 200"),
    ],
)
def test_an_impossible_position_is_refused(units, more, problem):
    (found,) = problems(*units, **more)
    assert problem in found


def test_all_problems_come_at_once():
    found = problems(
        loser(kind="horse"), friend((0, 0)), enemy(N, "S"), retreat=["IR 3", "Nobody"], weak_zoc=2
    )
    places = {problem.split(":")[0] for problem in found}
    assert places == {"options.weak_zoc", "units[1].kind", "units[2].at", "units[3].facing", "retreat[2]"}


def test_units_are_checked_though_the_map_is_missing():
    with pytest.raises(InputError) as caught:
        Scenario(units=[loser(facing="N")])
    assert [problem.path for problem in caught.value.problems] == [("map",), ("units", 0, "facing")]


@pytest.mark.parametrize("facing", ["ne", "North-East", "north east", "northeast"])
def test_a_facing_can_be_spelled_out(facing):
    assert Unit(**loser(facing=facing)).facing == "NE"


def test_sides_are_friends_by_alliance_and_whatever_their_letter_case():
    units = loser(), friend(CENTRE, side="austria"), friend(CENTRE, name="Guard", side="Russia"), enemy(N)
    camps = position(*units, allies=["russia", "Austria"]).camps
    assert camps["Austria"] == camps["austria"] == camps["Russia"] != camps["France"]


def test_what_is_written_reads_back_the_same():
    for seed in range(50):
        scenario = Scenario.read(random_game(seed))
        assert Scenario.read(scenario.written()) == scenario
