"""Deploying, moving and drawing on an Alpha Strike battlefield, on a small phone."""

import pytest
from playwright.sync_api import expect
from web.lances import SIDES, mech, play, scenario

from rearguard import InputError, limits
from rearguard.alphastrike import Scenario
from rearguard.app.routes.pages import battle_page
from rearguard.app.service import Service

__all__ = ["play"]

TABLE = {"width": 48, "depth": 36}
LAVA = {"kind": "lava", "rect": [0, 8, 48, 16]}
OVERLAPS = """() => {
  const seen = (shape) => shape.checkVisibility({ visibilityProperty: true });
  const boxes = (selector) =>
    [...document.querySelectorAll(selector)].filter(seen).map((shape) => shape.getBoundingClientRect());
  const meet = (a, b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
  const [labels, units] = [boxes(".board .label"), boxes(".unit")];
  const covers = (label) => [...labels, ...units].some((other) => other !== label && meet(label, other));
  return [labels.length, labels.filter(covers).length];
}"""


def places(served, player):
    return [unit.get("at") for unit in scenario(served, player)["units"]]


def near(*points):
    return [pytest.approx(point, abs=0.3) for point in points]


def log(served, player):
    return [line["text"] for line in served.battle(player.battle_id)["log"]]


def test_a_drag_that_destroys_the_unit_asks_first_and_names_the_cause(play, served):
    board = {"columns": 6, "rows": 8, "terrain": {"deep-water": ["0304"]}}
    player = play(mech("Bare", armor=0, at="0303"), view="tab=map", map=board)
    player.agrees = False
    player.drag((3, 3), (3, 4))
    assert "destroys Bare" in player.questions[0] and "under water" in player.questions[0]
    assert log(served, player) == []
    player.agrees = True
    player.drag((3, 3), (3, 4))
    player.sees("Its move has destroyed it: it went under water")
    expect(player.page.locator(".board")).not_to_contain_text("leaves")
    player.press("End turn")
    assert "deep water" in log(served, player)[0]
    assert "Bare is destroyed: it went under water with no armor" in log(served, player)[1]


def test_every_cut_off_unit_says_so_and_the_last_resort_can_be_a_jump(play, served):
    hurt = {"move": "8j", "armor": 0, "structure": 12, "hits": [6]}
    units = mech("Hopper", at=[24, 18], **hurt), mech("Other", at=[34, 20], **hurt)
    player = play(*units, view="tab=map", table=TABLE | {"terrain": [LAVA]})
    player.sees("Hopper is cut off")
    expect(player.page.locator(".label", has_text="cut off")).to_have_count(2)
    expect(player.page.get_by_label("Pace").get_by_role("link")).to_have_text(["Ground", "Sprint", "Jump"])
    player.press("Ground", within="Pace")
    player.press("Take the last resort")
    player.sees("Hopper jumps to")
    player.press("Cards")
    player.sees("Cut off", within="Other")


def test_the_nearest_move_is_made_at_the_pace_at_which_it_is_legal(play, served):
    stream = {"kind": "lava", "rect": [0, 14, 48, 17]}
    unit = mech("Hopper", move="8j", at=[24, 18], hits=[6])
    player = play(unit, view="tab=map&pace=ground&to=24,22", table=TABLE | {"terrain": [stream]})
    player.sees("at jump pace", within="The move")
    player.press("Nearest legal move")
    assert log(served, player)[0].startswith("Hopper jumps to")


@pytest.mark.parametrize("example", ["lance-table", "lance-hexes"])
def test_a_short_phone_shows_the_move_its_facing_and_its_paces_without_scrolling(join, served, example):
    player = join(f"/battles/{served.begin(example)}", "phone")
    player.page.set_viewport_size({"width": 390, "height": 720})
    player.sees("escapes")
    tabs = player.page.locator(".tabs").bounding_box()
    for name in ("Make this move", "Face SW", "Sprint"):
        box = player.control(name).bounding_box()
        assert box["y"] + box["height"] <= tabs["y"] + 1


@pytest.mark.parametrize("tool", ["terrain", "move"])
def test_units_that_are_off_the_map_are_offered_for_deployment(play, tool):
    player = play(mech("Late"), view=f"tab=map&tool={tool}", table=TABLE)
    player.press("Put 1 unit on the map")
    player.sees("Tap the map to deploy Late")


def test_the_map_shows_the_whole_way_home_of_a_chosen_unit_once_it_is_crippled(play):
    player = play(mech("Far", at=[24, 30]), view="tab=map&unit=Far", table=TABLE)
    board = player.page.locator(".board").bounding_box()
    assert player.pixel((24, 0))[1] > board["y"] + board["height"]
    player.press("6 damage")
    player.press("End turn")
    player.sees("Make this move")
    assert player.pixel((24, 0))[1] < board["y"] + board["height"]


def test_a_withdrawal_has_the_battles_turns_a_facing_and_a_button_in_reach(play, served):
    player = play(mech("Hot", at=[24, 19.6], hits=[6], heat=2), view="tab=map", table=TABLE, turn=4)
    player.sees("Turn 4: 4 inches south")
    button, tabs = (
        player.control("Make this move").bounding_box(),
        player.page.locator(".tabs").bounding_box(),
    )
    assert button["y"] + button["height"] <= tabs["y"]
    player.sees("If it keeps firing, it leaves on turn 8, not 6")
    player.press("Face SW")
    player.sees("face south-west")
    player.press("Make this move")
    assert scenario(served, player)["units"][0]["facing"] == 225
    expect(player.page.locator(".label")).to_contain_text("leaves on turn 6")
    player.sees("Turn 5: 8 inches south")
    player.press("Face E")
    player.press("Hold fire")
    player.press("End turn")
    player.sees("Turn 5: 8 inches south")
    (unit,) = scenario(served, player)["units"]
    assert (unit["facing"], unit.get("heat"), player.questions) == (90, None, [])

    player.page.evaluate("document.documentElement.style.fontSize = '200%'")
    tools = player.page.get_by_label("Tools").get_by_role("link")
    assert tools.evaluate_all("all => all.every((tool) => tool.scrollWidth <= tool.clientWidth)")
    player.sees("Make this move")


def test_one_tap_leads_from_a_unit_that_has_withdrawn_to_the_next(play, served):
    player = play(
        mech("A", at=[4, 4], hits=[6]), mech("B", at=[44, 30], hits=[6]), view="tab=map", table=TABLE
    )
    player.press("Leave the field")
    player.press("Next to withdraw: B")
    player.press("Make this move")
    assert places(served, player)[1] == pytest.approx([44, 22], abs=0.3)


def test_a_lance_is_lined_up_and_a_further_tap_moves_nothing(play, served):
    lance = [mech(f"A unit with a long name {n}", hits=[6] if n == 1 else []) for n in range(1, 5)]
    gone = mech("Gone", at=[40, 0.6], withdrawn=True)
    player = play(*lance, gone, view="tab=map&tool=place", table=TABLE)
    line = [(20 + 2 * n, 20) for n in range(4)]
    for place in (*line, (8, 8)):
        player.tap(place)
    player.drag((40, 0.6), (40, 8))
    player.press("Gone", within="Units")
    player.tap((8, 30))
    assert (places(served, player), len(log(served, player))) == (near(*line, (40, 0.6)), 4)

    player.press("Move", within="Tools")
    player.press("A unit with a long name 2", within="Units")
    player.tap((22, 22))
    player.sees("That move is legal")


def test_labels_cover_no_base_and_no_other_label(play):
    units = [mech(f"Thunderbolt TDR-{n}S", at=[16 + 2 * n, 20]) for n in range(8)]
    player = play(*units, view="tab=map", table=TABLE)
    player.press("Show all of the map")
    shown, overlapping = player.page.evaluate(OVERLAPS)
    assert shown and not overlapping


def test_deployment_taps_with_no_connection_place_one_unit_each(play, served):
    player = play(mech("A"), mech("B"), mech("C"), view="tab=map", table=TABLE)
    player.context.set_offline(True)
    for place in ((10, 10), (20, 10), (30, 10), (40, 10)):
        player.page.touchscreen.tap(*player.pixel(place))
    player.sees("3 taps wait")
    player.context.set_offline(False)
    player.rest()
    assert places(served, player) == near((10, 10), (20, 10), (30, 10))


def test_a_small_outline_a_hill_and_a_new_size(play, served):
    player = play(view="tab=map&tool=terrain&shape=polygon&paint=hill", table=TABLE | {"terrain": [LAVA]})
    player.tap((30, 30))
    player.press("Cancel")
    square = (10, 20), (12, 20), (12, 22), (10, 22)
    for corner in square:
        player.tap(corner)
    player.press("Finish")
    assert log(served, player) == ["Terrain is added: hill."]
    player.press("Battle")
    player.fill(**{"Inches wide": 60})
    player.press("Resize")
    table = scenario(served, player)["table"]
    assert (table["width"], table["terrain"][0], table["terrain"][1]["polygon"]) == (60, LAVA, near(*square))


def test_a_tried_move_outlives_its_battlefield(play, served):
    player = play(mech("A", at=[24, 20]), view="tab=map&unit=A&to=24.5,22.5", table=TABLE)
    player.sees("That move is legal")
    served.play(player.battle_id, "set-battlefield", map={"columns": 9, "rows": 9})
    served.play(player.battle_id, "place-unit", unit="A", at="0505")
    expect(player.page.locator(".board > svg[data-board=hex] .unit")).to_have_count(1)


def test_the_downloaded_picture_shows_every_unit(served):
    corners = ("0202", "3102", "0232", "3132")
    units = [mech(f"U{at}", at=at, hits=[6] if at == "0232" else []) for at in corners]
    sides = {"Attacker": {"home": "south"}}
    id = served.begin(
        {"rules": "alpha-strike", "map": {"columns": 32, "rows": 34}, "sides": sides, "units": units}
    )
    picture = served.http.get(f"/api/battles/{id}/picture").text
    assert all(f'data-unit="U{at}"' in picture for at in corners)


def test_the_cards_and_the_log_outlast_a_table_that_cannot_be_planned_on(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "TABLE_EDGES", 0)
    table = TABLE | {"terrain": [{"kind": "woods", "rect": [1, 3, 47, 9]}]}
    start = Scenario.read({"sides": SIDES, "table": table, "units": [mech("A", at=[24, 20], hits=[6])]})
    service = Service(tmp_path)
    id = service.battles.begin(start).id
    with pytest.raises(InputError, match="limit"):
        battle_page(service, id, {"tab": "map"})
    for tab in ("cards", "log", "battle"):
        assert "A must withdraw" in battle_page(service, id, {"tab": tab}).text
