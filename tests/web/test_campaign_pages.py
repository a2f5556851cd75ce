"""Campaigns through the page alone."""

import re

import pytest
from playwright.sync_api import expect

from rearguard import cli


def test_a_campaign_takes_the_players_own_dice_prices_and_name(join, served):
    card = {"side": "Liao", "move": 8, "armor": 1, "structure": 2, "damage": "1/1/1", "hits": [3]}
    units = [card | {"name": "Mk. 2 at 50%"}, card | {"name": "Wasp", "size": 1}]
    player = join(f"/battles/{served.begin({'rules': 'alpha-strike', 'units': units})}?tab=battle", "phone")
    player.press("End the battle")
    player.choose("salvage Mk. 2", 4)
    player.choose("salvage Wasp", 3)
    player.fill(Support=100)
    player.press("Start a campaign with it")
    player.sees("roll 4, needing 4: the wreck is salvaged")
    player.sees("roll 3, needing 4: the wreck is lost")
    player.press("Repair at your own price")
    player.fill(Price=70)
    player.press("Pay")
    player.sees("Liao has 30 support points")
    player.fill(Name="Border war")
    player.page.keyboard.press("Enter")
    player.rest()
    player.page.goto("/")
    player.sees("Border war")


def card(name, side, **more):
    printed = {"size": 2, "pv": 20, "move": 8, "armor": 4, "structure": 2, "damage": "2/2/1"}
    return {"name": name, "side": side} | printed | more


def battle(served, *units, **more):
    units = units or (
        card("Anvil", "Liao", hits=[1]),
        card("Bison", "Liao", hits=[2]),
        card("Crane", "Liao", hits=[3]),
        card("Wasp", "Marik", hits=[6]),
        card("Yak", "Marik"),
    )
    return served.begin({"rules": "alpha-strike", "title": "The ford", "units": list(units)} | more)


def post(served, path, **body):
    return served.http.post(f"/api/campaigns{path}", json=body).raise_for_status().json()


def campaign(served, name="War", id=None, salvage=2):
    body = {"name": name, "purse": 500, "salvage": {"Wasp": salvage}}
    return post(served, "", battle=id or battle(served), **body)["number"]


def status(served, number):
    return served.http.get(f"/api/campaigns/{number}").json()


def roster(served, number):
    return [(unit["name"], unit["side"], unit["fate"]) for unit in status(served, number)["units"]]


def command(*words):
    with pytest.raises(SystemExit) as stop:
        cli.main(["campaign", *map(str, words)])
    assert stop.value.code == 0


def answering(player, *answers):
    """Makes the player give these answers to the next questions, and returns the list of what was asked."""
    asked = []
    player.page.expose_function("asked", asked.append)
    player.page.evaluate(
        "answers => { window.confirm = question => (asked(question), answers.shift()) }", list(answers)
    )
    return asked


def end_battle(player):
    player.press("Battle")
    player.press("End the battle")


def test_an_own_price_stays_with_its_unit_when_the_list_shifts(join, served):
    number = campaign(served)
    player = join(f"/campaigns/{number}", "phone")
    player.press("Repair at your own price")
    player.fill(**{"Price for Bison": 7})
    post(served, f"/{number}/repairs", units=["Anvil"])
    player.sees("Liao has 460 support points")
    player.press("Pay for Bison")
    player.sees("Liao has 453 support points")
    assert [fate for *_, fate in roster(served, number)[:3]] == ["ready", "ready", "damaged"]


def test_two_phones_that_each_start_a_campaign_get_two(join, served):
    campaign(served, "Same units, older war")
    players = [join(f"/battles/{battle(served)}?tab=battle&dialog=end", "phone") for _ in range(2)]
    for player, name in zip(players, ("North", "South"), strict=True):
        player.fill(Name=name)
    players[0].press("Start a campaign with it")
    players[0].sees("1 battle fought")
    players[1].sees("North")
    players[1].press("Start a campaign with it")
    players[1].sees("1 battle fought")
    assert [player.page.title() for player in players] == ["North", "South"]


def test_the_form_keeps_its_campaign_whatever_happens_to_the_others(join, served):
    own = campaign(served, "Own war")
    player = join(f"/campaigns/{own}", "phone")
    player.press("Next battle")
    end_battle(player)
    campaign(served, "Newer war")
    player.sees("Newer war")
    expect(player.control("Record it in Own war")).to_be_enabled()
    served.http.delete(f"/api/campaigns/{own}").raise_for_status()
    player.sees("That campaign is gone")
    expect(player.control("Record it in")).to_be_disabled()


def test_renames_and_a_replacement_keep_every_unit_and_purse(join, served):
    number = campaign(served, salvage=12)
    post(served, f"/{number}/repairs", units=["Anvil"])
    player = join(f"/campaigns/{number}", "phone")
    player.press("Next battle")
    for kind, keys in (
        ("set-side", {"side": "Liao", "rename": "Capella"}),
        ("change-unit", {"unit": "Anvil", "changes": {"name": "Old Iron"}}),
        ("add-units", {"units": [card("Wasp", "Marik")]}),
        ("damage", {"unit": "Wasp", "points": 6}),
        ("damage", {"unit": "Yak", "points": 6}),
    ):
        served.play(player.battle_id, kind, **keys).raise_for_status()
    end_battle(player)
    player.sees("The side Liao is now called Capella")
    player.choose("salvage Wasp", 2)
    player.press("Record it in War")
    player.sees("Capella has 460 support points")
    now = status(served, number)
    assert [(unit["name"], unit["battles"]) for unit in now["units"]] == [
        *((name, 2) for name in ("Old Iron", "Bison", "Crane")),
        ("Wasp", 1),
        ("Yak", 2),
        ("Wasp", 1),
    ]
    assert [unit["salvaged"] for unit in now["units"] if unit["name"] == "Wasp"] == [True, False]
    assert [now["score"][0][key] for key in ("side", "won", "kill_points")] == ["Capella", 1, 60]


def test_next_battle_opens_the_one_under_way_and_late_repairs_reach_its_cards(join, served):
    number = campaign(served, salvage=12)
    player, other = (join(f"/campaigns/{number}", "phone") for _ in range(2))
    player.press("Next battle")
    other.sees("Battle 2 is under way")
    other.press("Repair Crane")
    command("repair", served.data / f"campaign-{number}.db", "Wasp")
    player.sees("Wasp")
    assert [unit.get("hits") for unit in served.battle(player.battle_id)["scenario"]["units"]] == [
        *([1], [2]),
        *(None, None, None),
    ]
    other.press("Next battle")
    other.sees("Turn 1")
    assert other.battle_id == player.battle_id


def test_a_recorded_battle_says_so_and_can_be_reopened(join, served):
    id = battle(served)
    number = post(served, "", battle=id, name="Long war", purse=500, held_by="Marik")["number"]
    wreck = status(served, number)["units"][3]
    post(served, f"/{number}/repairs", units=["Anvil"])
    player = join(f"/battles/{id}", "phone")
    player.sees("Recorded in Long war, as battle 1")
    served.play(id, "damage", unit="Yak", points=1)
    player.sees("What was done here since is not in the campaign")
    asked = answering(player, True)
    player.press("Reopen")
    assert "Battle 1: The ford" in asked[0] and "Anvil is repaired" in asked[0]
    player.sees("The battle is open again")
    expect(player.page.get_by_text("Recorded in")).to_have_count(0)
    end_battle(player)
    player.press("Record it in Long war")
    player.sees("Marik has 500 support points")
    player.sees("Marik wins by holding the field")
    player.sees(re.search(r"\d+, needing 4: the wreck is \w+", wreck["text"])[0])
    player.sees("The players roll")
    assert (status(served, number)["battles"], roster(served, number)[-1][2]) == (1, "damaged")


def test_undo_names_what_would_go_even_after_a_rename_and_redo_puts_it_back(join, served):
    number = campaign(served)
    before, player = roster(served, number), join(f"/campaigns/{number}", "phone")
    asked = answering(player, False, True)
    player.fill(Name="Border war")
    player.press("Undo")
    assert status(served, number)["battles"] == 1
    player.press("Undo")
    player.sees("No battle is recorded")
    assert len(asked) == 2 and all("Battle 1: The ford" in question for question in asked)
    player.page.reload()
    player.press("Redo")
    player.sees("1 battle fought")
    assert (roster(served, number), status(served, number)["name"]) == (before, "Border war")


def test_a_unit_can_be_merged_or_removed(join, served):
    number = campaign(served)
    post(served, f"/{number}/battles", battle=battle(served, card("Anvill", "Liao", hits=[4])))
    player = join(f"/campaigns/{number}", "phone")
    player.press("Anvil")
    player.press("Merge it with another entry")
    player.choose("The same unit as", status(served, number)["units"][-1]["id"])
    player.page.get_by_role("button", name="Merge", exact=True).tap()
    player.sees("Armor 0/4")
    player.press("Bison")
    player.press("Remove it from the campaign")
    player.sees("Bison is taken off the roster")
    assert [name for name, *_ in roster(served, number)] == ["Anvil", "Crane", "Wasp", "Yak"]
    player.press("History")
    player.sees("Marik: Yak ready; Wasp destroyed.")


def test_a_page_says_that_its_campaign_was_changed_elsewhere_or_is_gone(join, served):
    number = campaign(served)
    player, other = (join(f"/campaigns/{number}", "phone") for _ in range(2))
    command("fund", served.data / f"campaign-{number}.db", 5, "--side", "Liao")
    player.sees("Changed from the command line. Liao gains 5 support points")
    command("undo", served.data / f"campaign-{number}.db", "--yes")
    command("undo", served.data / f"campaign-{number}.db", "--yes")
    player.sees("Changed from the command line. Undone: Battle 1: The ford.")
    other.press("Delete this campaign")
    player.sees(f"There is no campaign {number}. It may have been deleted.")
    assert not (served.data / f"campaign-{number}.db").exists()
    assert campaign(served) > number


def test_a_repair_whose_answer_was_lost_counts_once(join, served):
    number = campaign(served)
    player, sent = join(f"/campaigns/{number}", "phone"), []

    def lose_the_answer(route):
        sent.append(route.fetch().status)
        post(served, f"/{number}/undo", step=2)
        route.abort()

    player.page.route("**/repairs", lose_the_answer, times=1)
    player.press("Repair Anvil")
    assert (sent, status(served, number)["steps"]) == ([200], 1)
