import json
from functools import cache

from playwright.sync_api import expect
from simulation.battles import MECH, battle

import rearguard
from rearguard.app.alphastrike import slices
from rearguard.app.memo import in_place
from rearguard.simulating import Simulation

SMALL = {"columns": 3, "rows": 7}
DUEL = battle({"A": [MECH | {"skill": 2}], "<i>B": [MECH]}, SMALL, turns=6)


@cache
def answer():
    return rearguard.simulate(DUEL, jobs=1)


def test_the_api_gives_the_librarys_answer(served):
    question = {"games": 20, "seed": 3, "vary": {"A.skill": [2, 5]}}
    found = served.http.post("/api/simulate", json={"scenario": DUEL.written(), **question})
    assert found.json() == rearguard.simulate(DUEL, **question).json()


def test_the_api_refuses_more_games_than_a_request_has_time_for(served):
    found = served.http.post("/api/simulate", json={"scenario": DUEL.written(), "games": 5001})
    assert found.status_code == 422 and "at most 10,000 games" in found.text


def test_a_saved_game_opens_in_the_app(served):
    name, game = next(answer().battles(1))
    sent = {"files": (f"{name}.json", json.dumps(game.written()))}
    opened = served.http.post("/api/battles/upload", files=sent).raise_for_status().json()
    assert (opened["revision"], opened["turn"]) == (game.revision, game.turn)
    assert "Simulated game 1, rule on" in served.http.get(f"/battles/{opened['id']}?tab=log").text


def test_slices_give_the_same_answer_even_if_a_worker_forgets_its_place():
    sliced, shares = slices.SlicedSimulation(DUEL), []
    while not sliced.finished:
        sliced.advance(in_place, seconds=0)
        shares.append(sliced.share)
        if len(shares) == 100:
            slices._paused.clear()
    assert len(shares) > 100 and shares == sorted(shares) and shares[-1] == 1
    assert Simulation(answer().study, sliced.results).json() == answer().json()


def test_a_player_simulates_a_battle_from_its_page(served, join):
    player = join(f"/battles/{served.begin(DUEL.written())}?tab=battle", "phone")
    player.press("Simulate the battle")
    dialog = player.page.get_by_role("dialog")
    expect(dialog).to_contain_text("Where units fall")
    expect(dialog).to_contain_text(answer().headline)
    expect(dialog).to_contain_text("Comes home, <i>B")
    expect(dialog.get_by_role("img")).to_have_count(6)
    with player.page.expect_download() as download:
        dialog.get_by_role("link", name="Picture").click()
    assert download.value.path().read_text("utf-8") == answer().svg()


def test_a_simulation_can_be_stopped_and_taken_up_again(served, join):
    long_battle = battle({side: [MECH | {"armor": 500}] * 3 for side in "AB"}, SMALL, turns=1000)
    player = join(f"/battles/{served.begin(long_battle.written())}?tab=battle&dialog=simulate")
    player.press("Stop")
    expect(player.control("Go on")).to_be_visible()
    expect(player.page.locator("[data-unfinished]")).to_have_count(0)
    player.press("Go on")
    expect(player.control("Stop")).to_be_visible()


def test_the_page_says_why_a_battle_cannot_be_simulated(served, join):
    player = join(f"/battles/{served.begin(battle({'A': [MECH]}).written())}?tab=battle")
    player.press("Simulate the battle")
    expect(player.page.get_by_role("dialog")).to_contain_text("A battle needs two sides")
