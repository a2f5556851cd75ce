"""Napoleonic and Civil War Battles through the page alone."""

from pathlib import Path

import pytest
from playwright.sync_api import expect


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
    player = join()
    player.upload("Drop a file here", *folder.glob("*/Vitoria.*"), *folder.glob("*/168.*.scn"))
    player.sees("to seal", within="Endangered units")
    player.sees("Reinforcements left out")
    player.page.locator(".dangers a").first.click()
    expect(player.page.locator("#toast")).to_be_hidden()
    player.sees("If it lost a melee now")
    expect(player.page.locator(".chosen")).to_be_in_viewport()
