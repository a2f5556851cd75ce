"""An attack and the odds of escape, as a player with a phone meets them."""

import re

from playwright.sync_api import expect

CARD = {"move": '10"j', "armor": 2, "structure": 4, "damage": "3/2/1", "size": 2}
ACE = '<b>"Ace" & Co</b>'
ROSTER = {
    "rules": "alpha-strike",
    "units": [
        CARD | {"name": "Dragon", "side": "Kurita", "overheat": 2},
        CARD | {"name": "Atlas", "side": "Davion", "armor": 10},
        CARD | {"name": ACE, "side": "Davion", "hits": [1]},
    ],
}


def on_a_table(*units, terrain=()):
    sides = {"Kurita": {"home": "north"}, "Davion": {"home": "south"}}
    table = {"width": 30, "depth": 40, "terrain": terrain}
    return {"rules": "alpha-strike", "table": table, "sides": sides, "units": [CARD | unit for unit in units]}


def test_an_attack_with_no_map(join, served):
    id = served.begin(ROSTER)
    player = join(f"/battles/{id}?tab=cards", "phone")
    player.press("Attack", within="Dragon")
    player.press("Short", within="If the range is")
    player.sees("Whom should Dragon shoot?")
    best = player.page.get_by_label("Best first").get_by_role("link").first
    expect(best).to_contain_text(ACE)
    best.tap()
    player.press("Jumped", within="Target moved")
    player.press("In woods")
    player.press("1", within="Overheat")
    player.sees("The target jumped", within="Modifiers")
    player.sees("8+")
    player.sees("Cripples")
    player.press("I rolled 8")
    player.sees("a hit for 4 damage")
    player.sees("Dragon marks heat 1")
    player.press("I rolled 6")
    assert served.marked(id, ACE) == [4, "weapon"]
    player.press("Undo")
    player.sees("The target jumped", within="Modifiers")
    assert served.marked(id, ACE) == []
    assert [sheet["coming"]["heat"] for sheet in served.battle(id)["sheets"]] == [0, 0, 0]


def test_sight_is_filled_in_and_the_player_can_overrule_it(join, served):
    dragon, wasp = (
        {"name": "Dragon", "side": "Kurita", "at": [10, 30]},
        {"name": "Wasp", "side": "Davion", "at": [10, 10]},
    )
    id = served.begin(on_a_table(dragon, wasp, terrain=[{"kind": "woods", "rect": [0, 17, 30, 23]}]))
    player = join(f"/battles/{id}?tab=cards&dialog=attack&attacker=Dragon", "phone")
    player.sees("blocked by 6 inches of woods", within="No shot")
    player.press("Wasp")
    player.press("I can see it")
    player.sees("Medium range, 18.8 inches")
    player.press("I rolled 7")
    player.sees("needs 8. The players roll 7: a miss.")


def test_the_odds_of_escape_follow_the_pursuers_and_survive_the_move(join, served):
    id = served.begin(
        on_a_table(
            {"name": "Wasp", "side": "Davion", "at": [10, 16], "hits": [4]},
            {"name": "Atlas", "side": "Davion", "at": [20, 20]},
            {"name": "Dragon", "side": "Kurita", "at": [10, 30]},
            {"name": "Panther", "side": "Kurita", "at": [20, 30]},
        )
    )
    player = join(f"/battles/{id}?tab=map&unit=Wasp&pace=ground", "phone")
    player.sees("58.3% escapes")
    player.press("Panther", within="Chased by")
    player.sees("34.0% escapes")
    player.press("Make this move")
    expect(player.page.get_by_text("It has made this turn's move")).to_be_attached()
    player.sees("34.0% escapes")
    served.play(id, "attack", unit="Panther", target="Atlas", dice=2).raise_for_status()
    player.sees("58.3% escapes")


def test_no_figure_is_shown_while_the_enemy_is_not_placed(served):
    wasp = {"name": "Wasp", "side": "Davion", "at": [10, 16], "hits": [4]}
    id = served.begin(on_a_table(wasp, {"name": "Dragon", "side": "Kurita"}))
    frame = served.http.get(f"/battles/{id}/escape?unit=Wasp").text
    assert "none of its enemies has a place" in frame
    assert "%" not in frame


def test_heat_that_is_marked_on_the_card_counts_in_the_odds_of_escape(served):
    wasp = {"name": "Wasp", "side": "Davion", "at": [10, 16], "hits": [4]}
    id = served.begin(on_a_table(wasp, {"name": "Dragon", "side": "Kurita", "at": [10, 22]}))

    def first_figure():
        frame = served.http.get(f"/battles/{id}/escape?unit=Wasp").text
        return float(re.search(r"([\d.]+)%", frame)[1])

    cool = first_figure()
    served.play(id, "heat", unit="Wasp", level=4)
    assert first_figure() < cool
