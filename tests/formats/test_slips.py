"""What players mistype, and files that are wrong all over."""

import pytest
from formats.samples import problems, read

from rearguard import alphastrike, formats
from rearguard.alphastrike import card
from rearguard.errors import MOST_PROBLEMS, InputError

CARD = {"move": 8, "armor": 7, "structure": 6, "damage": "3/3/1"}
MAP = {"columns": 9, "rows": 9}


def force(*sides, **keys):
    units = [CARD | {"name": f"U{number}", "side": side} for number, side in enumerate(sides)]
    return {"rules": "alpha-strike", "units": units, **keys}


def armies(*sides, **options):
    units = [{"name": side, "side": side, "at": [1, row], "facing": "E"} for row, side in enumerate(sides, 1)]
    return {"rules": "napoleonic", "map": MAP, "units": units, "options": options}


@pytest.mark.parametrize(
    ("sides", "meant"),
    [
        ({"Red": None}, ["Red", "Red"]),
        ({"RED": None, "red": None}, ["RED", "red"]),
        (None, ["RED", "RED"]),
    ],
)
def test_letter_case_matters_only_where_it_tells_two_sides_apart(sides, meant):
    data = force("RED", "red", sides=sides)
    for scenario in (read(data, "a.json").scenario, alphastrike.Scenario(**data)):
        assert [unit.side for unit in scenario.units] == meant


def test_a_side_that_could_be_either_of_two_is_refused():
    (problem,) = problems(force("Red", sides={"RED": None, "red": None}), "a.json")
    assert "'Red' is not one of the sides" in problem


def test_a_side_in_other_letters_is_no_problem_beside_a_real_one():
    (problem,) = problems(force("RED", sides={"Red": None}, title=[]), "a.json")
    assert "title" in problem


def test_an_ally_that_is_no_side_is_noted():
    misspelt, enemies = read(
        armies("Austria", "Russia", "France", allies=["Austria", "Rusia"]), "a.json"
    ).notes
    assert misspelt == "'Rusia' is among the allies, but is no unit's side. Did you mean 'Russia'?"
    assert enemies.startswith("Austria/Rusia, Russia and France are all enemies")


def test_two_camps_need_no_note():
    assert read(armies("Austria", "Russia", "France", allies=["austria", "RUSSIA"]), "a.json").notes == ()


def test_both_games_have_woods():
    for game in (force(), armies("France")):
        assert read(game | {"map": MAP | {"terrain": {"woods": "0304"}}}, "a.json").scenario.map.terrain


def test_a_number_that_yaml_would_drop_from_a_name_is_refused():
    text = "rules: alpha-strike\nunits:\n  - name: {}\n" + "".join(f"    {k}: {v}\n" for k, v in CARD.items())
    assert problems(text.format("Locust #2"), "a.yaml") == [
        "a.yaml:3: YAML drops '#2' as a comment. Put the whole name in quotes."
    ]
    for written, name in (("'Locust #2'", "Locust #2"), ("Locust  # 2nd lance", "Locust")):
        assert read(text.format(written), "a.yaml").scenario.units[0].name == name


def test_each_problem_in_a_long_list_has_its_own_place():
    data = force(*["Red"] * 40, map=MAP | {"terrain": {"woods": ["0101"] * 2500 + ["x"]}})
    data["units"][20] = data["units"][20] | {"armor": "x"}
    data["units"][39] = {"name": "U39", "move": 8, "armor": 1, "structure": 1}
    text = "rules: alpha-strike\nunits:\n" + "".join(f"  - {unit}\n" for unit in data["units"])
    assert [problem.rpartition(": ")[0] for problem in problems(f"{text}map: {data['map']}", "a.yaml")] == [
        "a.yaml:23: units[21].armor",
        "a.yaml:42: units[40].damage",
        "a.yaml:43: map.terrain.woods[2501]",
    ]


def test_checking_stops_once_there_are_more_problems_than_are_listed():
    units = [CARD | {"name": f"U{number}", "move": f"fast {number}"} for number in range(5000)]
    before = card.rates.cache_info().misses
    with pytest.raises(InputError) as refused:
        formats.read_scenario({"rules": "alpha-strike", "units": units})
    assert card.rates.cache_info().misses - before < 2 * MOST_PROBLEMS
    *listed, last = str(refused.value).splitlines()
    assert (len(listed), last) == (100, "There are more problems than these 100.")


@pytest.mark.parametrize(
    ("key", "value"), [("units", [{}] * 50_001), ("hits", [1] * 501), ("hits", [1] * 2001)]
)
def test_a_list_past_its_limit_is_refused_in_plain_data_too(key, value):
    data = force("Red")
    (data if key == "units" else data["units"][0])[key] = value
    with pytest.raises(InputError, match="more than the limit") as refused:
        formats.read_scenario(data)
    assert len(refused.value.problems) == 1
