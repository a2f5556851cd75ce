"""What every game must do, a toy one included, which has nothing but its one registration."""

import json
from pathlib import Path
from xml.etree import ElementTree

import pytest
from games import toy
from web.serving import client_of

import rearguard
from rearguard import api, formats, games
from rearguard.battle import Battle, read_event
from rearguard.store import Store
from rearguard.web.app import create_app
from rearguard.web.guards import Access

# For each game: a file, one of its own events, and an event that only another game has.
SAMPLES = {
    "alpha-strike": (
        api.examples()["lance-hexes"],
        lambda unit: {"kind": "heat", "unit": unit, "level": 1},
        {"kind": "set-retreat"},
    ),
    "napoleonic": (
        api.examples()["hps-1-forward"],
        lambda unit: {"kind": "lose-melee", "units": [unit]},
        {"kind": "remove-side", "side": "A"},
    ),
    "civil-war": (
        api.examples()["civil-war"],
        lambda unit: {"kind": "set-retreat", "units": []},
        {"kind": "frighten", "unit": "Dolly"},
    ),
    "sheep": (
        Path(toy.__file__).with_name("pasture.yaml"),
        lambda unit: {"kind": "frighten", "unit": unit},
        {"kind": "set-retreat"},
    ),
}
END = {"kind": "end-turn"}


@pytest.fixture(autouse=True)
def with_the_toy():
    games.register(toy.LISTED)
    yield
    del games.GAMES["sheep"]


@pytest.fixture(params=SAMPLES)
def rules(request):
    return request.param


@pytest.fixture
def scenario(rules):
    return rearguard.load(SAMPLES[rules][0])


@pytest.fixture
def own_event(rules, scenario):
    return SAMPLES[rules][1](scenario.units[0].name)


def test_every_listed_game_is_tried_here():
    assert set(games.GAMES) == set(SAMPLES)


def test_no_two_games_give_one_kind_to_different_events():
    events = {event for listed in games.all_games() for event in listed.game.play.events}
    assert len({event.model_fields["kind"].default for event in events}) == len(events)


@pytest.mark.parametrize("ending", ["yaml", "json"])
def test_it_loads_what_it_writes(rules, scenario, ending):
    again = formats.read(formats.dump(scenario, ending).encode(), f"again.{ending}").scenario
    assert (again.rules, again) == (rules, scenario)


def test_it_rules_on_the_units_named_and_says_why(scenario):
    name = scenario.units[0].name
    report = rearguard.rule(scenario, [name])
    (ruling,) = json.loads(json.dumps(report.json()))["rulings"]
    assert (ruling["unit"], ruling["status"]) == (name, report[name].status)
    assert report[name].reasons
    assert all(reason.code and reason.text and reason.source for reason in report[name].reasons)
    assert name in str(report)


def test_it_draws_the_unit_ruled_on(scenario):
    name = scenario.units[0].name
    picture = ElementTree.fromstring(rearguard.rule(scenario, [name]).svg())
    assert name in {element.get("data-unit") for element in picture.iter()}


def test_it_runs_as_a_stored_battle_with_undo(tmp_path, scenario, own_event):
    name, store = scenario.units[0].name, Store(tmp_path / "battles.db")
    states = [store.begin(scenario).state]
    id = store.battles()[0].id
    rename = {"kind": "change-unit", "unit": name, "changes": {"name": "Renamed"}}
    for event in (own_event, END, rename, {"kind": "remove-unit", "unit": "renamed"}):
        battle = store.play(id, read_event(event))
        assert battle.state != states[-1]
        states.append(battle.state)
    assert (battle.turn, len(battle.sheets)) == (2, len(scenario.units) - 1)
    assert Battle.read(json.loads(json.dumps(battle.written()))).state == battle.state
    for state in reversed(states[:-1]):
        battle = store.undo(id, battle.revision)
        assert Store(tmp_path / "battles.db").battle(id).state == state


def test_its_position_in_mid_battle_rules_the_same_from_a_file(scenario, own_event):
    battle = Battle.begin(scenario).play(read_event(own_event)).play(read_event(END))
    again = formats.read(formats.dump(battle.scenario, "yaml").encode(), "again.yaml").scenario
    assert Battle.begin(again).turn == 2
    assert tuple(rearguard.rule(again)) == battle.rule()


def test_it_refuses_another_games_event(rules, scenario):
    with pytest.raises(rearguard.InputError, match=f"under this battle's rules, which are {rules}"):
        Battle.begin(scenario).play(read_event(SAMPLES[rules][2]))


def test_it_is_played_through_the_app_and_shows_each_tab(tmp_path, scenario, own_event):
    client = client_of(create_app(tmp_path, Access(8642)))
    id = client.post("/api/battles", json={"scenario": scenario.written()}).json()["id"]
    assert scenario.units[0].name in client.get(f"/battles/{id}?tab=map").text
    assert client.post(f"/api/battles/{id}/events", json=own_event).json()["revision"] == 1
    assert client.post(f"/api/battles/{id}/events", json=END).json()["turn"] == 2
    assert "Turn 1 ends." in client.get(f"/battles/{id}?tab=log").text
    assert "Name of the battle" in client.get(f"/battles/{id}?tab=battle").text
    assert len(client.get(f"/api/battles/{id}").json()["sheets"]) == len(scenario.units)
    assert f"/battles/{id}" in client.get("/").text
    assert own_event["kind"] in client.get("/openapi.json").text
