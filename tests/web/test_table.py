"""Several browsers at one table, and what can go wrong between them and the server."""

import json

from playwright.sync_api import expect
from web.serving import Served

NAME = """<img src=x onerror="alert('x')"></svg>{{7*7}}&"""


def test_two_browsers_see_each_others_taps(join, served):
    address = f"/battles/{served.begin('thunderbolt')}"
    ann, bob = join(f"{address}?tab=cards", "phone"), join(address)
    ann.press("More", within="Dragon")
    ann.choose("damage", 4, within="Dragon")
    bob.press("Make this move")
    bob.press("Dragon", within="Units")
    bob.press("2 damage")
    ann.sees("3/5", within="Dragon")
    # What she had chosen is still there.
    ann.press("Mark", within="Dragon")
    bob.sees("Critical roll due")
    ann.press("End turn")
    bob.sees("Turn 2")


def test_a_screen_that_slept_cannot_undo_and_then_catches_up(join, served):
    id = served.begin("thunderbolt")
    served.play(id, "damage", unit="Dragon", points=1)
    sleeper = join("/", "phone")
    sleeper.page.route("**/api/changes*", lambda route: route.abort())
    sleeper.page.goto(f"/battles/{id}?tab=cards")
    served.play(id, "damage", unit="Dragon", points=2)
    sleeper.press("Undo")
    sleeper.sees("The battle has changed since you last saw it")
    assert served.marked(id, "Dragon") == [3]
    served.play(id, "damage", unit="Dragon", points=1)
    sleeper.page.unroute("**/api/changes*")
    sleeper.sees("1/5", within="Dragon")


def test_a_tap_whose_answer_is_lost_counts_once(join, served):
    player = join(f"/battles/{(id := served.begin('thunderbolt'))}?tab=cards")

    def lose_the_answer(route):
        route.fetch()
        route.abort()

    player.page.route("**/events", lose_the_answer, times=1)
    player.press("2 damage", within="Dragon")
    assert served.marked(id, "Dragon") == [2]


def test_a_tap_that_was_not_sent_outlives_a_reload(join, served):
    player = join(f"/battles/{served.begin('thunderbolt')}?tab=cards")
    player.page.route("**/events", lambda route: route.abort())
    player.control("2 damage", within="Dragon").click()
    player.sees("No connection")
    player.page.reload()
    player.page.unroute("**/events")
    player.sees("3/5", within="Dragon")


def test_a_restart_loses_nothing(join, tmp_path):
    with Served(tmp_path, "--share") as first:
        first.http.post(
            "/api/cards", files={"files": ("c.csv", "name,move,armor,structure,damage\nWasp,10,2,1,1/1/0")}
        )
        player = join(first.link, "phone", first)
        player.page.goto(f"/battles/{first.begin('thunderbolt')}?tab=cards")
        player.press("1 damage", within="Dragon")
    player.control("2 damage", within="Dragon").tap()
    player.sees("No connection")
    with Served(tmp_path, "--share", port=first.port) as second:
        player.sees("Scan its QR code again")
        player.context.new_page().goto(second.link)
        player.sees("2/5", within="Dragon")
        expect(player.page.locator("#offline")).to_be_empty()
        assert [card["name"] for card in second.http.get("/api/cards?q=was").json()] == ["Wasp"]


def test_names_stay_text_on_every_screen(join, served):
    card = {
        "name": NAME,
        "side": NAME,
        "move": 8,
        "armor": 1,
        "structure": 2,
        "damage": "1/1/1",
        "at": [9, 9],
    }
    table = {"width": 20, "depth": 20, "terrain": [{"kind": "woods", "name": NAME, "rect": [1, 1, 4, 4]}]}
    strike = {"rules": "alpha-strike", "title": NAME, "table": table, "sides": {NAME: {"home": "south"}}}
    id = served.begin(strike | {"units": [card | {"hits": [2]}]})
    counter = {"name": NAME, "side": NAME, "at": [2, 2], "facing": "E"}
    melee = served.begin({"rules": "napoleonic", "map": {"columns": 4, "rows": 4}, "units": [counter]})
    served.http.post("/api/campaigns/703/battles", json={"battle": id, "name": NAME}).raise_for_status()
    player = join(f"/battles/{id}", "phone")
    player.press("Heat 1")
    assert json.loads(player.control("Heat 1").get_attribute("data-body"))["unit"] == NAME
    views = ("tab=map", "tab=cards&dialog=add", "tab=log", "tab=battle&dialog=end")
    for address in (
        *(f"/battles/{id}?{view}" for view in views),
        f"/battles/{melee}?hex=2,2",
        "/campaigns/703",
        "/",
    ):
        player.page.goto(address)
        player.sees(NAME)
        expect(player.page.locator("img[src=x]")).to_have_count(0)
