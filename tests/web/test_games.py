"""Alpha Strike through the page alone, on a phone and on a laptop."""

import pytest
from playwright.sync_api import expect
from web.player import written

import rearguard

CARD_FILE = """name,move,armor,structure,damage,size,pv
Dragon DRG-1N,10,5,5,3/3/1,3,30
Dervish DV-6M,10j,4,5,3/3/2,2,30
"""
FORCE = "name,type,move,armor,structure,damage,size,pv\nVedette,CV,10t,3,3,1/2/1,2,20\n"


def muster(player, tmp_path):
    player.press("Alpha Strike Track")
    player.sees("No units yet")
    player.press("Add units")
    player.press("Type a card")
    player.fill(Name="Thunderbolt", Move="fast", Damage="3/3/1", Armor=7, Structure=6, Size=3, PV=39)
    player.press("Add this card")
    player.sees("Move: 'fast' is not a Move")
    player.fill(Move=8)
    player.press("Add this card")
    player.sees("Attacker has 1 unit: Thunderbolt")
    player.press("Type a card")
    player.press("Defender")
    player.upload("Bring in a force", written(tmp_path, "force.csv", FORCE))
    player.sees("Defender has 1 unit: Vedette")
    player.page.locator("summary", has_text="card file").click()
    player.upload("Choose a card file", written(tmp_path, "cards.csv", CARD_FILE))
    player.page.get_by_role("searchbox", name="Search the card file").fill("drag")
    player.press("Add Dragon DRG-1N")
    player.sees("Defender has 2 units")
    player.press("Done")


def lay_out_the_table(player):
    player.press("Map")
    player.sees("Add a battlefield")
    player.press("Lay out a table")
    player.press("Lava", within="Terrain")
    player.drag((14, 10), (26, 14))
    player.press("Woods", within="Terrain")
    player.press("Circle")
    player.drag((38, 24), (41, 24))
    player.press("Outline")
    for corner in ((4, 20), (12, 22), (8, 30), (4, 20)):
        player.tap(corner)
    expect(player.page.locator(".area")).to_have_count(3)
    player.press("Select")
    player.drag((20, 12), (24, 12))
    player.tap((38, 24))
    player.sees("Delete")
    player.press("Delete")
    player.press("Deploy")
    for name, place in (("Thunderbolt", (24, 20)), ("Vedette", (40, 30)), ("Dragon DRG-1N", (24, 33))):
        player.sees(f"Tap the map to deploy {name}")
        player.tap(place)
    player.press("Play, with moves checked")


def test_an_alpha_strike_battle_from_the_first_card_to_the_next_battle(player, served, tmp_path):
    muster(player, tmp_path)
    lay_out_the_table(player)
    lava, wood = served.battle(player.battle_id)["scenario"]["table"]["terrain"]
    assert (lava["kind"], lava["rect"]) == ("lava", pytest.approx([18, 10, 30, 14], abs=0.3))
    assert (wood["kind"], len(wood["polygon"])) == ("woods", 3)

    player.drag((24, 33), (24, 29))
    player.sees("It has moved this turn")
    player.press("Cards")
    player.sees("crippled by 10 more damage", within="Thunderbolt")
    player.press("7 damage", within="Thunderbolt")
    player.press("3 damage", within="Thunderbolt")
    player.sees("Crippled when this turn ends", within="Thunderbolt")
    player.sees("Critical roll due", within="Thunderbolt")
    player.press("I rolled 5")
    player.press("1 damage", within="Vedette")
    player.sees("Motive roll due", within="Vedette")
    player.press("I rolled 9")
    player.sees('8"t', within="Vedette")
    player.press("Heat 1", within="Dragon DRG-1N")
    player.press("End turn")
    player.sees("Thunderbolt is crippled (structure) and must withdraw")

    player.press("Show its route")
    player.sees("goes around the lava")
    player.sees("escapes")
    expect(player.page.locator(".legal-ends").first).to_be_attached()
    player.drag((24, 20), (19, 21))
    player.sees("It must withdraw as quickly as it can", within="The move")
    player.press("Nearest legal move")
    player.sees("It has moved this turn")
    player.press("Undo")
    player.press("Sprint")
    player.press("Make this move")
    player.sees("Thunderbolt sprints to")
    player.press("End turn")
    player.page.reload()
    player.sees("Turn 3")
    player.press("Leave the field")
    player.sees("It leaves by its home edge")
    player.press("Log")
    player.sees("The players roll 9 on the motive table for Vedette")

    player.press("Battle")
    player.sees("Download this position")
    for name, ending in (("Scenario file", "yaml"), ("Picture", "svg")):
        with player.page.expect_download() as download:
            player.press(name)
        assert download.value.suggested_filename == f"new-battle.{ending}"
        download.value.save_as(tmp_path / f"saved.{ending}")
    assert rearguard.rule(rearguard.load(tmp_path / "saved.yaml"))["Thunderbolt"].status == "withdrawn"
    assert 'data-unit="Vedette"' in (tmp_path / "saved.svg").read_text(encoding="utf-8")

    player.press("End the battle")
    player.sees("Defender holds the field")
    if player.control("A new campaign").count():
        player.press("A new campaign")
    player.fill(Name="The long road", Support=500)
    player.press("Start a campaign with it")
    player.sees("Attacker has 500 support points and needs 180 for repairs")
    player.press("Repair Thunderbolt")
    player.sees("Attacker has 320 support points")
    player.press("Thunderbolt")
    player.sees("It is repaired for 180 support points")
    player.press("Next battle")
    player.sees("7/7", within="Thunderbolt")
    player.sees("2/3", within="Vedette")
    player.press("Battle")
    player.press("End the battle")
    player.press("Record it in The long road")
    player.sees("2 battles fought")


def test_the_tracker_needs_no_map(join, tmp_path):
    player = join(screen="phone")
    player.upload("Drop a file here", written(tmp_path, "lance.csv", CARD_FILE))
    for _ in range(3):
        player.press("MP", within="Dragon DRG-1N")
    player.sees("Crippled when this turn ends", within="Dragon DRG-1N")
    player.press("2 damage", within="Dervish DV-6M")
    player.press("Take back 2 damage")
    player.sees("4/4", within="Dervish DV-6M")
    player.press("6 damage", within="Dervish DV-6M")
    player.press("End turn")
    player.sees("Immobilized", within="Dragon DRG-1N")
    player.press("It has reached its edge")
    player.sees("Withdrawn", within="Dervish DV-6M")
    player.press("More", within="Dragon DRG-1N")
    player.press("Edit or remove")
    player.fill(Hits="mp")
    player.sees("Edit Dragon DRG-1N")
    player.press("Save")
    player.sees("Fighting", within="Dragon DRG-1N")


def test_attacks_from_the_rear_and_of_minimal_damage(join, served):
    player = join(f"/battles/{(id := served.begin('thunderbolt'))}?tab=cards", "phone")
    player.press("More", within="Dragon")
    player.choose("damage", 2, within="Dragon")
    player.page.get_by_label("Dragon", exact=True).get_by_label("Rear").check()
    player.press("Mark", within="Dragon")
    player.sees("2/5", within="Dragon")
    for die, marked in ((3, [3]), (4, [4])):
        player.choose("damage", "0*", within="Dragon")
        player.choose("1D6", die, within="Dragon")
        player.press("Mark", within="Dragon")
        assert served.marked(id, "Dragon") == marked


def test_a_hex_board_is_loaded_and_painted(join, served, tmp_path):
    hexes = "".join(f'hex 0{column}0{row} 0 "" ""\n' for row in range(1, 9) for column in range(1, 7))
    player = join(f"/battles/{served.begin('thunderbolt')}?tab=battle", "phone")
    player.press("Replace the battlefield")
    player.upload("Load a hex board", written(tmp_path, "plain.board", f"size 6 8\n{hexes}end\n"))
    for name, at in (("Thunderbolt", (3, 2)), ("Dragon", (5, 1))):
        player.sees(f"Tap the map to deploy {name}")
        player.tap(at)
    player.sees("2 turns")
    player.press("Terrain")
    player.press("Impassable")
    player.drag((1, 5), (6, 5))
    player.press("Move")
    player.sees("Thunderbolt is cut off")


def test_files_from_two_folders_are_chosen_one_after_the_other(join, tmp_path):
    player = join()
    player.upload(
        "Drop a file", written(tmp_path, "raid.yaml", "rules: alpha-strike\ntitle: Raid\nfrom: force.csv")
    )
    player.sees("It needs force.csv too")
    player.upload("Drop a file", written(tmp_path, "force.csv", FORCE))
    player.sees("Vedette")
    expect(player.page).to_have_title("Raid")


def test_the_settings_are_saved_as_they_change(join, served):
    player = join(f"/battles/{(id := served.begin('thunderbolt'))}?tab=battle", "phone")
    player.fill(**{"Side 1": "Steiner"})
    player.page.keyboard.press("Enter")
    player.press("Several edges", within="Home edges of Steiner")
    player.page.get_by_label("Home edges of Steiner").get_by_role("checkbox", name="West").click()
    player.switch("Forced Withdrawal")
    player.sees("Sides")
    battle = served.battle(id)
    assert battle["scenario"]["sides"]["Steiner"] == {"home": ["south", "west"]}
    assert (battle["scenario"]["options"], len(battle["log"])) == ({"forced_withdrawal": False}, 3)
    player.press("Undo")
    expect(player.page.get_by_role("switch")).to_be_checked()
    player.page.goto("/")
    player.press("Delete A crippled Thunderbolt")
    assert served.http.get(f"/api/battles/{id}").status_code == 404


def test_a_game_by_keyboard(join, served):
    player = join(f"/battles/{(id := served.begin('thunderbolt'))}")
    keys = player.page.keyboard

    def tab_to(focused):
        for _ in range(60):
            keys.press("Tab")
            if player.page.locator(f"{focused}:focus").count():
                return
        raise AssertionError(f"Tab never reaches {focused}")

    tab_to(".board")
    for key in ("Space", "ArrowUp", "ArrowUp", "Space"):
        keys.press(key)
    player.sees("That move is illegal")
    tab_to("button:text('Overrule')")
    keys.press("Enter")
    player.sees("Thunderbolt moves to 24, 22. The players overruled")
    keys.press("Control+z")
    player.sees("Undone")
    tab_to("[aria-label='Heat 2']")
    keys.press("Space")
    expect(player.page.locator(":focus")).to_have_attribute("aria-pressed", "true")
    assert [line["event"]["kind"] for line in served.battle(id)["log"]] == ["heat"]
