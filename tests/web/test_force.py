"""Building a force and running it from the Cards tab, on a small phone."""

from playwright.sync_api import expect
from web.lances import SIDES, mech, play, scenario
from web.player import written
from web.serving import Served

__all__ = ["play"]

COLUMNS = "name,move,armor,structure,damage,pv,mul_id\n"
CARD_FILE = COLUMNS + "".join(
    f"{name},10,3,3,2/2/0,25,{number}\n"
    for number, name in enumerate(["Vulpes", *(f"Vulpes {mark}" for mark in range(2, 120))], 1)
)
DROP = """([name, text]) => {
  const dataTransfer = new DataTransfer();
  dataTransfer.items.add(new File([text], name));
  document.querySelector("main").dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
}"""


def company():
    lances = (("Attacker", "Fire"), ("Attacker", "Recon"), ("Defender", "Left"), ("Defender", "Right"))
    return [mech(f"{lance} {n}", side, lance=lance) for n in range(1, 5) for side, lance in lances]


def test_eight_units_fit_on_a_screen_by_lance_and_a_row_opens_its_card(play, served):
    units = company()
    units[0] |= {"skill": 3, "heat": 2, "pilot": "Ash"}
    player = play(*units)
    rows = player.page.locator(".unit-row")
    assert rows.locator(".name").all_text_contents()[:5] == [
        "Fire 1",
        "Fire 2",
        "Fire 3",
        "Fire 4",
        "Recon 1",
    ]
    eighth, tabs = rows.nth(7).bounding_box(), player.page.locator(".tabs").bounding_box()
    assert eighth["y"] + eighth["height"] <= tabs["y"]
    player.sees("246 points")
    player.sees("Fire · 126 points")
    expect(rows.first.locator(".marks")).to_contain_text("Heat2")

    player.press("Right 4")
    player.press("6 damage", within="Right 4")
    player.press("Fire 1")
    player.sees("PV 36 · Ash")
    expect(player.page.locator(".unit-row[open]")).to_have_count(1)
    player.press("Fire 1")
    player.press("Roll due Right 4")
    expect(player.control("I rolled 5")).to_be_in_viewport()
    player.press("I rolled 5")
    player.press("End turn")
    expect(rows.last.locator("> summary")).to_contain_text("Must withdraw")
    player.sees("30 lost")

    player.press("Print")
    expect(player.page.locator(".paper-card")).to_have_count(16)
    expect(player.page.get_by_role("row", name="Fire 1 Ash BM 3 36")).to_be_visible()
    player.page.evaluate("window.print = () => (document.title = 'printed')")
    player.page.evaluate("document.title = ''")
    player.control("Print").tap()
    expect(player.page).to_have_title("printed")


def test_a_withdrawal_with_no_map_counts_down_and_end_turn_warns(play, served):
    player = play(mech("Hot", hits=[6], heat=2), mech("Foe", "Defender"), turn=4)
    player.agrees = False
    player.press("End turn")
    assert player.questions == ["Hot must withdraw, and has not moved. End the turn anyway?"]
    player.fill(Inches='19"')
    player.press("Set")
    player.sees("If it keeps firing, it leaves on turn 8, not 6")
    player.press("Move 4")
    player.sees("It leaves on turn 6 at ground pace")
    player.press("Hold fire")
    player.press("End turn")
    expect(player.page.get_by_label("Inches to its edge")).to_have_value("15")
    player.press("Sprint 12")
    player.press("End turn")
    player.press("Move 3")
    player.sees("Withdrawn", within="Hot")
    assert (len(player.questions), served.battle(player.battle_id)["turn"]) == (1, 6)


def test_a_card_shows_a_shutdown_and_heat_leaves_thrust_alone(play):
    player = play(mech("Cooked", heat=4), mech("Wing", type="AF", move="6a", heat=2))
    player.sees("It is shut down: no move or attack this turn", within="Cooked")
    expect(player.control("Shutdown", within="Cooked")).to_have_attribute("aria-pressed", "true")
    moves = player.page.locator(".values > :first-child dd")
    expect(moves).to_have_text(["0 hot", "6a"])
    player.press("End turn")
    expect(moves).to_have_text(['8"', "6a"])


def test_the_organisers_rules(play, served):
    player = play(mech("Slow", hits=["mp", "mp"]), mech("Fit"), mech("Foe", "Defender"), view="tab=battle")
    player.press("Nearest", within="Home edges of Attacker")
    player.press("East", within="Home edges of Defender")
    player.choose("Crippling tests", "aces")
    player.fill(**{"Turn limit": 1, "Breaks at": "50%"})
    player.page.keyboard.press("Enter")
    player.sees("Turn 1 of 1")
    player.rest()
    player.press("Cards")
    player.sees("Attacker breaks at 50%", within="Fit")
    assert scenario(served, player)["sides"]["Defender"]["home"] == ["east"]
    assert len(scenario(served, player)["sides"]["Attacker"]["home"]) == 4
    player.press("More", within="Foe")
    player.press("Order it home")
    player.sees("It has been ordered home", within="Foe")
    player.press("Edit or remove", within="Foe")
    player.fill(Side="attacker", Pilot="Rook", Lance="Fire", Overheat=1)
    player.press("Save")
    player.sees("OV 1 · Rook", within="Foe")
    assert list(scenario(served, player)["sides"]) == ["Attacker", "Defender"]
    player.press("End turn")
    player.sees("The limit of 1 turn has been reached")


def test_an_edge_tapped_while_its_side_is_being_renamed_goes_to_that_side(play, served):
    player = play(view="tab=battle")
    player.context.set_offline(True)
    player.fill(**{"Side 1": "Steiner"})
    player.control("West", within="Home edges of Attacker").tap()
    player.sees("2 taps wait")
    player.context.set_offline(False)
    player.sees("Home edge", within="Home edges of Steiner")
    player.rest()
    homes = {name: side["home"] for name, side in scenario(served, player)["sides"].items()}
    assert homes == {"Steiner": ["west"], "Defender": ["north"]}


def test_a_dropped_force_brings_its_homes_to_the_sides_that_are_there(play, served):
    player = play()
    force = f"""rules: alpha-strike
sides: {{attacker: {{home: west}}, Raiders: {{home: east}}}}
units: {[mech("A", "attacker"), mech("B", "Raiders")]}"""
    player.page.evaluate(DROP, ["force.yaml", force])
    player.sees("A and B join the battle")
    homes = {name: side["home"] for name, side in scenario(served, player)["sides"].items()}
    assert homes == {"Attacker": ["west"], "Defender": ["north"], "Raiders": ["east"]}


def test_a_force_is_built_from_the_card_file_saved_and_used_again(play, tmp_path):
    with Served(tmp_path / "data") as server:
        player = play(server=server)
        player.press("Add units")
        player.press("Load a card file")
        player.sees("Master Unit List")
        player.upload("Bring in a force", written(tmp_path, "cards.csv", CARD_FILE))
        player.sees("119 cards are loaded")
        assert "119 units and no sides" in player.questions[0]
        player.press("Defender")
        player.page.get_by_label("Lance").first.fill("Recon")
        player.choose("Skill", 3)
        player.page.get_by_role("searchbox", name="Search the card file").fill("vulpes")
        player.sees("the best 12 of 119")
        for _ in range(2):
            player.press("Add Vulpes")
        player.sees("Vulpes (2) joins the battle")
        player.sees("60 points")
        player.press("Paste a link")
        player.fill(**{"A MekBay link": "https://mekbay.com/?gs=as&mul_ids=5:2,999"})
        player.press("Add this list")
        player.sees("There is no card number '999'")
        player.fill(**{"A MekBay link": "https://mekbay.com/?gs=as&mul_ids=5:2,6"})
        player.press("Add this list")
        player.sees("Defender has 4 units")
        player.press("Change a Skill")
        player.press("Take out Vulpes 6")
        player.press("Done")
        player.press("2 damage", within="Vulpes")
        player.press("Add units")
        player.sees("Attacker has no units yet")
        listed = '<entity chassis="Vulpes" model="9"><pilot name="Ash" gunnery="3" piloting="4"/></entity>'
        player.upload("Bring in a force", written(tmp_path, "one.mul", f"<unit>{listed}</unit>"))
        player.sees("Attacker has 1 unit: Vulpes 9")
        player.press("Done")
        player.press("Save a force")
        player.fill(**{"Name for Defender": "Foxes"})
        player.press("Save Defender")
        player.sees("Foxes is saved")

        player.page.goto(f"/battles/{server.begin({'rules': 'alpha-strike', 'sides': SIDES})}?dialog=add")
        player.press("Add Foxes")
        assert [
            (unit["name"], unit["side"], unit.get("lance"), unit["skill"], unit.get("hits"))
            for unit in scenario(server, player)["units"]
        ] == [
            ("Vulpes", "Attacker", "Recon", 3, None),
            ("Vulpes (2)", "Attacker", "Recon", 3, None),
            ("Vulpes 5", "Attacker", None, 2, None),
        ]
        player.press("Delete Foxes")
        assert server.http.get("/api/forces").json() == []


def test_saving_again_is_harmless_and_replacing_asks(served):
    def save(name, **more):
        id = served.begin({"rules": "alpha-strike", "units": [mech(name, hits=[3], id=name)]})
        return served.http.post("/api/forces", json={"battle": id, "side": "Attacker", "name": "../A"} | more)

    assert (save("One").status_code, save("One").status_code) == (200, 200)
    assert save("Two").json()["if_agreed"] == {"replace": True}
    assert save("Two", replace=True).status_code == 200
    ((name, units),) = (force.values() for force in served.http.get("/api/forces").json())
    assert (name, [unit["name"] for unit in units]) == ("../A", ["Two"])
    assert not units[0].keys() & {"hits", "side", "id"}
    assert len(list(served.data.glob("force-*.json"))) == 1
    served.http.post("/api/forces/delete", json={"name": "../a"})
    assert not list(served.data.glob("force-*.json"))


def test_a_card_file_dropped_on_the_first_page_is_asked_about(join, served, tmp_path):
    player, before = join(), served.http.get("/api/battles").json()
    player.agrees = False
    with player.page.expect_event("dialog"):
        player.upload("Drop a file here", written(tmp_path, "cards.csv", CARD_FILE))
    assert "all its 119 units" in player.questions[0]
    assert served.http.get("/api/battles").json() == before


def test_a_card_that_is_typed_twice_does_not_take_another_cards_name(tmp_path):
    card = {"name": "Vulpes", "move": 8, "armor": 2, "structure": 2, "damage": "1/1/1"}
    with Served(tmp_path) as server:
        server.http.post("/api/cards", files={"files": ("cards.csv", CARD_FILE)})
        id = server.begin({"rules": "alpha-strike"})
        for _ in range(2):
            added = server.http.post(f"/api/battles/{id}/force/typed", json={"unit": card}).json()
    assert added["text"] == "Vulpes (2) joins the battle."
