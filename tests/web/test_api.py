import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from rearguard import api, cli

EXAMPLES = api.examples()


@pytest.mark.parametrize(
    ("command", "example", "words", "question"),
    [
        ("rule", "thunderbolt", [], {}),
        ("rule", "hps-2-captured", [], {}),
        ("check", "thunderbolt", ["Thunderbolt", "--to", "24,16"], {"unit": "Thunderbolt", "to": [24, 16]}),
        ("odds", "thunderbolt", ["Dragon", "--shot", "6@7"], {"unit": "Dragon", "shots": ["6@7"]}),
        ("seal", "hps-1-forward", ["IR 3"], {"unit": "IR 3"}),
        ("scan", "civil-war", [], {}),
    ],
)
def test_it_gives_the_json_of_the_command_line(served, capsys, command, example, words, question):
    with pytest.raises(SystemExit):
        cli.main([command, str(EXAMPLES[example]), *words, "--json"])
    printed = json.loads(capsys.readouterr().out)
    scenario = api.load(EXAMPLES[example]).written()
    assert served.http.post(f"/api/{command}", json={"scenario": scenario, **question}).json() == printed


def test_a_battles_rulings_and_picture_are_the_librarys(served):
    id, report = served.begin("thunderbolt"), api.rule(api.load(EXAMPLES["thunderbolt"]))
    assert served.http.get(f"/api/battles/{id}/rulings").json() == report.json()
    assert served.http.get(f"/api/battles/{id}/picture").text == report.svg()


def test_a_campaigns_status_is_the_command_lines(served, capsys):
    served.http.post("/api/campaigns/701/battles", json={"battle": served.begin("thunderbolt")})
    with pytest.raises(SystemExit):
        cli.main(["campaign", "status", str(served.data / "campaign-701.db"), "--json"])
    assert served.http.get("/api/campaigns/701").json() == json.loads(capsys.readouterr().out)


def test_taps_at_once_all_count_and_repeats_count_once(served):
    id = served.begin("thunderbolt")
    keys = [f"tap {number}" for number in range(9)] * 3
    with ThreadPoolExecutor(8) as pool:
        answers = pool.map(lambda key: served.play(id, "damage", key, unit="Dragon", points=1), keys)
    assert {answer.status_code for answer in answers} == {200}
    assert served.marked(id, "Dragon") == [9]


def test_an_event_that_is_sent_again_is_answered_with_its_own_line(served):
    id = served.begin("thunderbolt")
    first = served.play(id, "damage", "tap", unit="Dragon", points=1).json()
    served.play(id, "end-turn")
    assert served.play(id, "damage", "tap", unit="Dragon", points=1).json()["text"] == first["text"]


def test_an_empty_key_is_no_key(served):
    id = served.begin("thunderbolt")
    for _ in range(2):
        event = {"kind": "damage", "unit": "Dragon", "points": 1}
        served.http.post(f"/api/battles/{id}/events", json=event, headers={"Idempotency-Key": ""})
    assert served.marked(id, "Dragon") == [2]


def test_other_writes_sent_twice_count_once_too(served):
    def twice(path, body):
        first, second = (served.http.post(path, json=body, headers={"Idempotency-Key": "same"}) for _ in "12")
        assert first.json() == second.json()
        return first.raise_for_status().json()

    battle = twice("/api/battles", {"example": "thunderbolt"})
    twice("/api/campaigns/702/battles", {"battle": battle["id"]})
    twice("/api/campaigns/702/funds", {"side": "Davion", "points": 100})
    assert served.http.get("/api/campaigns/702").json()["purses"] == {"Davion": 100}


def test_an_undo_from_a_stale_screen_is_refused(served):
    id = served.begin("thunderbolt")
    seen = served.play(id, "damage", unit="Dragon", points=1).json()["revision"]
    latest = served.play(id, "damage", unit="Dragon", points=2).json()["revision"]
    assert served.http.post(f"/api/battles/{id}/undo", json={"revision": seen}).status_code == 409
    assert served.marked(id, "Dragon") == [3]
    assert served.http.post(f"/api/battles/{id}/undo", json={"revision": latest}).status_code == 200
    assert served.marked(id, "Dragon") == [1]


def test_an_illegal_move_is_refused_with_the_verdict(served):
    answer = served.play(served.begin("thunderbolt"), "move", unit="Thunderbolt", to=[24, 24])
    assert answer.status_code == 409
    assert [reason["code"] for reason in answer.json()["reasons"]] == ["too-slow"]
    assert answer.json()["verdict"]["nearest"]["path"][0] == [24, 20]


def test_a_pace_that_would_destroy_the_unit_is_marked(served):
    wasp = {"name": "Wasp", "side": "A", "move": "8j", "armor": 1, "structure": 2, "damage": "1/1/1"}
    table = {"width": 24, "depth": 24, "terrain": [{"kind": "lava", "rect": [4, 8, 20, 20]}]}
    scenario = {"rules": "alpha-strike", "sides": {"A": {"home": "south"}}, "table": table}
    id = served.begin(scenario | {"units": [wasp | {"hits": [2], "at": [12, 14]}]})
    assert served.http.get(f"/battles/{id}").text.count("destroys it") == 2


def test_a_waiting_page_hears_of_a_change(served):
    stamp = served.http.get("/api/changes").json()["stamp"]
    with ThreadPoolExecutor(1) as pool:
        waiting = pool.submit(served.http.get, "/api/changes", params={"seen": stamp})
        with pytest.raises(TimeoutError):
            waiting.result(0.2)
        served.begin("civil-war")
        assert waiting.result().json()["stamp"] != stamp


def test_the_description_requires_the_keys_that_pick_a_game_and_an_event(served):
    document = served.http.get("/openapi.json").json()
    event = document["paths"]["/api/battles/{id}/events"]["post"]["requestBody"]["content"]
    assert event["application/json"]["schema"]["required"] == ["kind"]
    assert document["components"]["schemas"]["RuleQuestion"]["properties"]["scenario"]["required"] == [
        "rules"
    ]


@pytest.mark.parametrize(
    ("path", "body", "status", "words"),
    [
        ("/api/battles", {}, 422, "Give a scenario or the name of an example."),
        ("/api/battles", {"example": "thunderbot"}, 422, "Did you mean 'thunderbolt'?"),
        ("/api/battles", {"scenario": {"rules": "alpha-strike", "unit": []}}, 422, "Did you mean 'units'?"),
        ("/api/battles/none/events", {"kind": "end-turn"}, 404, "There is no battle 'none'."),
        ("/api/battles/none/events", {"kind": "damag"}, 422, "Did you mean 'damage'?"),
        ("/api/scan", {"scenario": {"rules": "alpha-strike"}}, 422, "These rules are alpha-strike."),
        ("/api/campaigns/999/next", None, 404, "There is no campaign 999."),
    ],
)
def test_a_refusal_names_its_cause(served, path, body, status, words):
    answer = served.http.post(path, json=body)
    assert answer.status_code == status
    assert words in answer.json()["problems"][0]["text"]


@pytest.mark.parametrize("example", ["thunderbolt", "lance-hexes", "hps-4-friend"])
def test_no_address_breaks_a_page(served, example):
    id = served.begin(example)
    asked = [
        *(f"tab={tab}" for tab in ("cards", "log", "battle", "history", "nonsense")),
        *(f"tool={tool}&paint=x&area=7&shape=erase" for tool in ("move", "place", "terrain", "hexside")),
        *(f"tab=battle&dialog={dialog}&unit=nobody&side=none" for dialog in ("add", "edit", "end")),
        *(
            "to=x",
            "to=nan,1",
            "to=-900,900",
            "pace=jump",
            "hex=-5,900&seal=on",
            "window=9,9,1,1",
            "tab=log&page=9",
        ),
    ]
    for address in [*(f"?{query}" for query in asked), "/escape", "/dangers"]:
        assert served.http.get(f"/battles/{id}{address}").status_code in (200, 422), address
    assert "/api/battles/{id}/events" in served.http.get("/docs").text
