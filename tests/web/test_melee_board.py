"""Napoleonic and Civil War Battles through the page alone."""

import html
import json
import re
from pathlib import Path

import httpx
import pytest
from formats.samples import PDT
from playwright.sync_api import expect
from web.player import written

from rearguard import api

FAULTS = Path(__file__).parents[1] / "formats" / "faults" / "tiller"


def counter(name, side, at, facing="E", **more):
    return {"name": name, "side": side, "at": at, "facing": facing} | more


def melee(*more, size=(9, 9), hexsides=None, **keys):
    """IR 3, with a wagon in its hex, is attacked from its rear."""
    units = [
        counter("IR 3", "Austria", [5, 5]),
        counter("Baggage", "Austria", [5, 5], kind="wagon"),
        counter("57e", "France", [4, 4], "SE", strength=600),
    ]
    ground = {"columns": size[0], "rows": size[1], "hexsides": hexsides}
    return {"rules": "napoleonic", "map": ground, "units": [*units, *more]} | keys


def units_of(served, player):
    return {unit["name"]: unit for unit in served.battle(player.battle_id)["scenario"]["units"]}


def test_a_melee_from_an_empty_board_to_the_retreat(player, served):
    player.press("Napoleonic An empty")
    player.sees("Place counters of both sides")
    player.press("Coalition")
    player.tap((7, 5))
    player.press("Lost the melee")
    player.sees("Coalition infantry retreats")
    player.press("France")
    for at in ((6, 4), (6, 5)):
        player.tap(at)
    player.press("Play")
    player.sees("Coalition infantry retreats NE to 0804")
    player.switch("Show the seal")
    player.sees("to seal Coalition infantry")
    player.switch("Show the seal")

    player.press("Terrain")
    player.drag((8, 4), (8, 5))
    player.sees("Coalition infantry is eliminated")
    player.press("Play")
    player.tap((8, 4))
    player.sees("water", within="The hex that was touched")
    player.sees("Trapped", within="Endangered units")
    player.tap((6, 4))
    player.press("Turn right")
    player.sees("Coalition infantry retreats N to 0704")
    player.press("Hexsides")
    player.tap((7, 4.55))
    player.sees("Coalition infantry is eliminated")
    player.press("Erase")
    player.tap((7, 4.55))
    player.press("Play")
    player.drag((6, 5), (5, 6))
    player.sees("Coalition infantry retreats")
    player.press("Make the retreat")
    player.sees("Coalition infantry loses a melee at 0705 and retreats to")
    scenario = served.battle(player.battle_id)["scenario"]
    assert scenario["map"]["terrain"] == {"water": ["0804", "0805"]}
    assert [unit["at"] for unit in scenario["units"]] == ["0706", "0604", "0506"]


def test_the_tour_shows_the_six_examples(player):
    player.press("Zones of control")
    for step, outcome in enumerate(("retreats", "is eliminated", "retreats", "retreats", "is eliminated"), 1):
        player.sees(f"Example {step} of 6")
        expect(player.page.locator(".outcome")).to_contain_text(outcome)
        player.press("Next")
    player.sees("IR 3 retreats SW to 0405")
    player.switch("Weak ZOC")
    player.sees("IR 3 is eliminated")
    player.tap((4, 5))
    player.sees("Closed to IR 3")
    player.press("Move the counters yourself")
    player.sees("Capture it")
    player.switch("Weak ZOC")
    player.sees("IR 3 retreats SW to 0405")


def test_sides_are_allied_and_parted(join, served):
    units = [{"name": side, "side": side, "at": [n, 1], "facing": "E"} for n, side in enumerate("ABC", 1)]
    id = served.begin({"rules": "napoleonic", "map": {"columns": 3, "rows": 2}, "units": units})
    player = join(f"/battles/{id}?tab=battle", "phone")
    for side, other, allies in (("A", "B", [["A", "B"]]), ("B", "C", [["B", "C"]]), ("C", "B", [])):
        player.press(other, within=f"Allies of {side}")
        assert served.battle(id)["scenario"].get("options", {}).get("allies", []) == allies


def test_a_large_map_is_drawn_where_it_is_looked_at(join, served):
    units = [
        {"name": "Far", "side": "A", "at": [150, 80], "facing": "E"},
        {"name": "Foe", "side": "B", "at": [151, 80], "facing": "W"},
        {"name": "Near", "side": "A", "at": [3, 3], "facing": "E"},
    ]
    id = served.begin({"rules": "napoleonic", "map": {"columns": 200, "rows": 100}, "units": units[::-1]})
    player = join(f"/battles/{id}", "phone")
    player.press("Far", within="Endangered units")
    expect(player.page.locator("[data-unit=Far]")).to_be_in_viewport()
    expect(player.page.locator("[data-hex='138,80']")).to_have_count(0)
    player.touch([[(60, 300), (330, 300)], [(120, 300), (270, 300)], [(170, 300), (220, 300)]])
    expect(player.page.locator("[data-hex='138,80']")).to_be_attached()
    before = player.pixel((150, 80))
    player.drag((146, 76), (142, 76))
    assert player.pixel((150, 80))[0] < before[0] - 20


def test_a_tiller_scenario_lists_its_endangered_units(join):
    folder = Path(__file__).parents[3] / "shared" / "data" / "tiller"
    if not folder.is_dir():
        pytest.skip("The sample files are not here.")
    player = join(screen="phone")
    player.upload("Drop a file here", *folder.glob("*/Vitoria.*"), *folder.glob("*/168.*.scn"))
    player.sees("to seal", within="Endangered units")
    player.sees("Reinforcements left out")
    assert player.page.locator("#toast").bounding_box()["height"] < 844 / 4
    assert 0 < player.page.locator(".dangers a").count() < 100
    player.page.locator(".dangers a").first.click()
    expect(player.page.locator("#toast")).to_be_hidden()
    player.sees("If it lost a melee now")
    expect(player.page.locator(".chosen")).to_be_in_viewport()


def test_a_turn_of_the_brigade_is_planned_and_played(player, served):
    player.press("A brigade in contact Napoleonic. Plan")
    player.sees("France can capture 800 men and 6 guns in 2 melees")
    player.press("1. 0704")
    expect(player.page.locator(".board .target")).to_have_count(1)
    expect(player.page.locator(".board .route").first).to_be_attached()
    player.press("Play its moves", within="The attack on 0704")
    player.press("Play its moves", within="The attack on 0708")
    player.press("Won", within="The attack on 0704")
    player.sees("2/IR 3 loses a melee at 0704 and is captured")
    player.press("Beaten off", within="The attack on 0708")
    units = units_of(served, player)
    assert {"1/IR 3", "2/IR 3", "Battery"} & set(units) == {"Battery"}
    assert (units["1/57e"]["attacked"], units["1/57e"]["points_left"]) == (True, 0)
    player.press("End turn")
    player.sees("Turn 2")
    assert not any({"attacked", "points_left"} & set(unit) for unit in units_of(served, player).values())


def test_a_won_melee_is_refused_if_its_ruling_has_changed_since(served):
    trapped = melee(counter("10e", "France", [6, 4], "W"), counter("3e", "France", [5, 6], "NE"))
    trapped["units"][2] |= {"at": [4, 3]}
    trapped["map"]["hexsides"] = {"creek": [[[5, 5], [4, 5]]]}
    for unit in trapped["units"]:
        unit["points_left"] = 0
    id = served.begin(trapped)
    page = httpx.get(f"{served.url}/battles/{id}?ask=plan&army=France", timeout=60).text
    (won,) = [json.loads(html.unescape(body)) for body in re.findall(r'"([^"]*lose-melee[^"]*)"', page)]
    assert won["expect"] == {"IR 3": None, "Baggage": None}
    events = f"{served.url}/api/battles/{id}/events"
    httpx.post(events, json={"kind": "set-options", "options": {"weak_zoc": True}}).raise_for_status()
    assert httpx.post(events, json=won).status_code == 409


def test_a_remedy_is_played_and_its_threat_goes(join, served):
    player = join(f"/battles/{served.begin(api.load(api.examples()['hps-7-brigade']).written())}", "phone")
    player.press("Threats")
    player.press("Austria")
    player.sees("to capture 1/IR 3 and 2/IR 3")
    player.press("Play the remedy", within="The attack on 0704")
    assert units_of(served, player)["IR 7"]["at"] in ("0803", "0804")
    expect(player.page.get_by_label("The attack on 0704")).to_have_count(0)


def test_a_seal_is_placed_with_its_facings(join, served):
    player = join(f"/battles/{served.begin(melee(retreat='0505'))}", "phone")
    player.switch("Show the seal")
    player.press("Place these units")
    player.sees("the stack in 0505 is already sealed")
    player.sees("IR 3 and Baggage are eliminated (500 men and 1 wagon)")


def test_a_touched_unit_has_its_reach_shaded_and_can_be_sent_there(join, served):
    player = join(f"/battles/{served.begin(melee())}", "phone")
    expect(player.page.locator(".board .reach")).to_have_count(0)
    player.tap((4, 4))
    expect(player.page.locator(".board .reach")).to_have_count(1)
    player.tap((4, 5))
    player.press("Move 57e here, for 3 points")
    assert [units_of(served, player)["57e"][key] for key in ("at", "points_left")] == ["0405", 7]


def test_editing_an_attacker_leaves_the_ruling_with_the_marked_loser(join, served):
    player = join(f"/battles/{served.begin(melee(retreat='0505'))}", "phone")
    player.tap((4, 4))
    player.press("Edit or remove")
    player.choose("Kind", "artillery")
    player.press("Save")
    player.press("Make the retreat")
    units = units_of(served, player)
    assert (units["IR 3"]["at"], units["57e"]["at"], "Baggage" in units) == ("0506", "0404", False)
    # Its 600 men have not become 600 guns.
    assert (units["57e"]["kind"], "strength" in units["57e"]) == ("artillery", False)


def test_the_selection_follows_counters_and_outlasts_empty_hexes(join, served):
    player = join(f"/battles/{served.begin(melee())}", "phone")
    outcome = player.page.locator(".outcome")
    player.tap((5, 5))
    expect(outcome).to_contain_text("Baggage is eliminated (1 wagon). IR 3 retreats to 0506.")
    player.tap((5, 6))
    player.sees("Open to IR 3")
    player.press("NW 0404")
    player.sees("It is held by 57e")
    expect(outcome).to_contain_text("IR 3 retreats")
    player.tap((4, 4))
    expect(outcome).to_contain_text("57e retreats")
    player.press("IR 3", within="Endangered units")
    expect(outcome).to_contain_text("IR 3 retreats")
    player.tap((4, 4))
    expect(outcome).to_contain_text("57e retreats")


def test_a_unit_is_found_and_returned_to_and_the_view_outlasts_the_log(join, served):
    far = counter("10e Léger", "France", [150, 80])
    player = join(f"/battles/{served.begin(melee(far, size=(200, 100)))}", "phone")
    player.page.get_by_role("searchbox").fill("leger")
    player.press("10e Léger", within="Search")
    expect(player.page.locator(".chosen")).to_be_in_viewport()
    player.sees("If it lost a melee now, in 150,80")
    for _ in range(2):
        player.press("IR 3", within="Endangered units")
        expect(player.page.locator("[data-unit='IR 3']")).to_be_in_viewport()
        player.sees("in 5,5")
        player.touch([[(370, 300)], [(200, 250)], [(20, 160)]])
        player.touch([[(370, 300)], [(200, 250)], [(20, 160)]])
        expect(player.page.locator("[data-unit='IR 3']")).not_to_be_in_viewport()
    expect(player.page.locator(".dangers li")).to_have_count(2)
    before = player.pixel((10, 8))
    player.press("Log")
    player.press("Map")
    assert player.pixel((10, 8)) == pytest.approx(before, abs=1)
    player.sees("in 5,5")


def test_a_search_says_how_many_more_it_found(served):
    crowd = [counter(f"Grenz {n}", "Austria", [n % 9 + 1, n // 9 + 8]) for n in range(15)]
    page = httpx.get(f"{served.url}/battles/{served.begin(melee(*crowd))}?find=grenz", timeout=60).text
    assert "And 3 more." in page


def test_the_endangered_keep_their_places_until_sorted_again(join, served):
    id = served.begin(melee())
    player = join(f"/battles/{id}", "phone")
    rows = player.page.locator(".dangers b")
    expect(rows).to_have_text(["IR 3, Baggage", "57e"])
    player.drag((4, 4), (4, 2))
    player.drag((4, 2), (1, 1))
    player.sees("Sort again")
    expect(rows).to_have_text(["IR 3, Baggage", "57e"])
    player.press("Sort again")
    expect(rows).to_have_text(["57e", "IR 3, Baggage"])


def test_a_stream_is_told_and_only_what_is_there_is_erased(join, served):
    id = served.begin(melee(hexsides={"stream": [["0505", "0504"]]}, retreat="0505"))
    player = join(f"/battles/{id}", "phone")
    player.tap((5, 4))
    player.sees("Stream toward 0505")
    player.press("Hexsides")
    player.press("Erase")
    player.tap((5, 4.5))
    player.sees("There is no creek on that side to erase. It has: stream.")
    assert served.battle(id)["revision"] == 0


def test_place_starts_on_the_attackers_side_and_follows_a_new_name(join, served):
    player = join(f"/battles/{served.begin(melee(retreat='0404'))}", "phone")
    player.press("Place")
    player.tap((5, 4))
    player.tap((4, 5))
    assert [unit["side"] for unit in units_of(served, player).values()][3:] == ["Austria", "Austria"]

    alone = {
        "rules": "napoleonic",
        "map": {"columns": 9, "rows": 9},
        "units": [counter("France infantry", "France", [5, 5])],
    }
    player = join(f"/battles/{served.begin(alone)}?tab=battle", "phone")
    player.fill(Side="Prussia")
    player.page.keyboard.press("Tab")
    player.rest()
    player.press("Map")
    player.press("Place")
    expect(player.page.get_by_label("Side").get_by_role("link")).to_have_text(["Prussia", "Coalition"])
    assert [*units_of(served, player)] == ["Prussia infantry"]


def test_tiller_files_come_in_any_order_with_a_short_note(join):
    player = join(screen="phone")
    for name in ("A.oob", "River.map"):
        player.upload("Drop a file here", FAULTS / name)
        player.sees("It needs")
    player.upload("Drop a file here", FAULTS / "bridge.scn")
    player.sees("Reina", within="Endangered units")
    note = player.page.locator("#toast")
    assert "--set" not in note.inner_text()
    assert note.bounding_box()["height"] < 844 / 4


def test_a_file_dropped_while_another_is_being_read_is_not_lost(join):
    player = join(screen="phone")
    files = {name: list((FAULTS / name).read_bytes()) for name in ("A.oob", "River.map", "bridge.scn")}
    drop_each = """(input, files) => {
        for (const [name, bytes] of Object.entries(files)) {
            const chosen = new DataTransfer();
            chosen.items.add(new File([new Uint8Array(bytes)], name));
            input.files = chosen.files;
            input.dispatchEvent(new Event("change", { bubbles: true }));
        }
    }"""
    player.page.get_by_label("Drop a file here").evaluate(drop_each, files)
    player.sees("Reina", within="Endangered units")


def test_a_tiller_battle_waits_for_its_parameter_data_if_the_player_wants(join, served, tmp_path):
    player = join(screen="phone")
    player.agrees = False
    player.upload("Drop a file here", *(FAULTS / name for name in ("A.oob", "River.map", "bridge.scn")))
    player.sees("It needs Pen25.pdt too")
    player.upload("Drop a file here", written(tmp_path, "Pen25.pdt", PDT))
    player.sees("Reina", within="Endangered units")
    assert len(player.questions) == 1
    assert served.battle(player.battle_id)["scenario"]["stacking"]["men"] == 2000


def test_the_api_plans_and_gives_threats_reach_and_odds(served):
    def ask(question, scenario, **keys):
        return httpx.post(f"{served.url}/api/{question}", json={"scenario": scenario, **keys}, timeout=60)

    brigade = api.load(api.examples()["hps-7-brigade"]).written()
    assert [attack["hex"] for attack in ask("plan", brigade, side="France").json()["attacks"]] == [
        [7, 4],
        [7, 8],
    ]
    assert ask("threats", brigade, side="Austria").json()["threats"][0]["remedies"][0]["unit"] == "IR 7"
    assert [move["cost"] for move in ask("reach", brigade, unit="Battery").json()["moves"]] == [0]
    assert ask("melee", melee(), defender="0505", attackers=["57e"]).json()["modifiers"][0]["code"] == "flank"
    assert ask("plan", brigade, side="Spain").status_code == 422
