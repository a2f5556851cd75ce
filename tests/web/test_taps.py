"""No tap is lost and none counts twice: double taps, two phones, no signal, a closed tab, and undo."""

import pytest
from playwright.sync_api import expect
from web.serving import Served

TANK = {"name": "Tank", "type": "CV", "move": "8t", "armor": 9, "structure": 9, "damage": "1/1/1"}
CARDS = {"rules": "alpha-strike", "units": [TANK, TANK | {"name": "Mech", "type": "BM", "move": 8}]}

SET_HIDDEN = """(value) => {
  Object.defineProperty(document, "hidden", { value, configurable: true });
  dispatchEvent(new Event("visibilitychange"));
}"""
BREAK_OFF_AN_ANSWER = """() => {
  const whole = window.fetch;
  window.fetch = async (address, options) => {
    const response = await whole(address, options);
    if (options.method !== "POST") return response;
    window.fetch = whole;
    return new Response(new ReadableStream({ pull: (stream) => stream.error() }), response);
  };
}"""
SEND = """async ([url, body]) => {
  window.answer = (await import("/static/outbox.js")).send("POST", url, body, "A tap");
}"""


def kinds(served, id):
    return [line["event"]["kind"] for line in served.battle(id)["log"]]


def fall_behind(player):
    """From now on the page hears of no change that is made elsewhere."""
    player.page.route("**/api/changes*", lambda route: route.abort())
    player.page.reload()


def go_offline(player):
    player.context.set_offline(True)
    player.page.evaluate("dispatchEvent(new Event('online'))")
    player.sees("No connection")


def reconnect(player):
    player.context.set_offline(False)
    expect(player.page.locator("#offline")).to_be_empty()
    player.rest()


def double_tap(player, name):
    """The second tap falls on the page as the first has left it, 0.2 s later by the finger's clock."""
    player.control(name).scroll_into_view_if_needed()
    box, session = player.control(name).bounding_box(), player.context.new_cdp_session(player.page)
    began = player.page.evaluate("Date.now()") / 1000
    for moment in (began, began + 0.2):
        for kind in ("mousePressed", "mouseReleased"):
            place = {"x": box["x"] + 9, "y": box["y"] + 9, "button": "left", "clickCount": 1}
            session.send("Input.dispatchMouseEvent", {"type": kind, "timestamp": moment, **place})
        player.rest()


@pytest.mark.parametrize(
    ("start", "button", "kind"),
    [(CARDS, "End turn", "end-turn"), ("hps-1-forward", "Make the retreat", "lose-melee")],
    ids=["End turn", "Make the retreat"],
)
def test_a_double_tap_counts_once(join, served, start, button, kind):
    player = join(f"/battles/{(id := served.begin(start))}")
    double_tap(player, button)
    assert kinds(served, id) == [kind]


@pytest.mark.parametrize(
    ("start", "button", "words"),
    [
        (CARDS, "End turn", "Turn 1 has ended already"),
        ("hps-1-forward", "Make the retreat", "no longer where you saw it"),
        ("thunderbolt", "Make this move", "no longer where you saw it"),
    ],
    ids=["End turn", "Make the retreat", "Make this move"],
)
def test_of_two_phones_the_second_is_refused_and_the_message_stays(join, served, start, button, words):
    address = f"/battles/{(id := served.begin(start))}"
    first, second = join(address, "phone"), join(address, "phone")
    fall_behind(second)
    first.press(button)
    second.press(button)
    second.sees(words)
    assert served.battle(id)["revision"] == 1
    second.page.reload()
    second.sees(f"Not done: {button}")
    second.press("OK")
    expect(second.page.locator("#refused")).to_be_hidden()


def test_a_double_tap_leaves_its_news_on_the_screen(join, served):
    player = join(f"/battles/{served.begin(CARDS)}")
    double_tap(player, "End turn")
    assert "Turn 1 ends" in player.page.locator("#toast").inner_text()


def test_a_message_does_not_cover_the_dice_of_a_dialog(join, served):
    id = served.begin(CARDS | {"units": [TANK | {"side": "A"}, TANK | {"name": "Foe", "side": "B"}]})
    player = join(f"/battles/{id}?tab=cards&dialog=attack&attacker=Tank&target=Foe", "phone")
    player.press("I rolled 2")
    player.press("Undo")
    player.sees("Undone: Tank fires")
    toast = player.page.locator("#toast").bounding_box()
    assert toast["y"] + toast["height"] < player.control("I rolled 2").bounding_box()["y"]


def test_a_waiting_retreat_does_not_become_a_capture(join, served):
    player = join(f"/battles/{(id := served.begin('hps-6-weak-zoc'))}", "phone")
    go_offline(player)
    player.press_without_waiting("Make the retreat")
    served.play(id, "set-options", options={"weak_zoc": False})
    reconnect(player)
    player.sees("The ruling has changed since you saw it")
    assert kinds(served, id) == ["set-options"]


def test_every_tap_made_with_no_signal_counts_in_order(join, served):
    id = served.begin(CARDS)
    for _ in range(2):
        served.play(id, "damage", unit="Tank", points=1)
    player = join(f"/battles/{id}?tab=cards&unit=Tank", "phone")
    player.press("More", within="Tank")
    go_offline(player)
    for name in ("I rolled 5", "I rolled 5", "Mark", "Mark", "End turn", "End turn"):
        player.press_without_waiting(name, within=None if name == "End turn" else "Tank")
    player.sees("6 taps wait to be sent")
    reconnect(player)
    assert kinds(served, id)[2:] == ["roll", "roll", "damage", "damage", "end-turn", "end-turn"]
    player.sees("Turn 3")


def test_waiting_taps_outlive_their_tab_and_the_share_link(join, tmp_path):
    with Served(tmp_path, "--share") as first:
        player, id = join(first.link, "phone", first), first.begin(CARDS)
        player.page.goto(f"/battles/{id}?tab=cards&unit=Mech")
    for points in (2, 3):
        player.press_without_waiting(f"{points} damage", within="Mech")
    player.sees("2 taps wait")
    player.page.close()
    with Served(tmp_path, "--share", port=first.port) as second:
        player.page = player.context.new_page()
        player.page.goto(f"{second.url}/battles/{id}?tab=cards&unit=Mech&key={second.key}")
        player.sees("4/9", within="Mech")
        assert [line["event"]["points"] for line in second.battle(id)["log"]] == [2, 3]


def test_two_tabs_send_each_waiting_tap_once(join, served):
    player = join(f"/battles/{(id := served.begin(CARDS))}?tab=cards&unit=Mech")
    other = player.context.new_page()
    other.goto(player.page.url)
    player.page.bring_to_front()
    go_offline(player)
    for _ in range(3):
        player.press_without_waiting("1 damage", within="Mech")
    expect(other.locator("#offline")).to_contain_text("3 taps wait")
    reconnect(player)
    expect(other.locator("#offline")).to_be_empty()
    assert served.marked(id, "Mech") == [3]


def test_an_undo_with_no_signal_takes_back_the_players_own_tap(join, served):
    player = join(f"/battles/{(id := served.begin(CARDS))}?tab=cards&unit=Mech", "phone")
    go_offline(player)
    player.press_without_waiting("2 damage", within="Mech")
    player.press_without_waiting("3 damage", within="Mech")
    player.press_without_waiting("Undo")
    served.play(id, "heat", unit="Mech", level=1)
    reconnect(player)
    assert (served.marked(id, "Mech"), kinds(served, id)) == ([2], ["heat", "damage"])


def test_two_undos_with_no_signal_both_count(join, served):
    id = served.begin(CARDS)
    for points in (1, 2, 3):
        served.play(id, "damage", unit="Mech", points=points)
    player = join(f"/battles/{id}", "phone")
    go_offline(player)
    player.press_without_waiting("Undo")
    player.press_without_waiting("Undo")
    reconnect(player)
    assert served.marked(id, "Mech") == [1]


def test_a_hit_of_an_earlier_turn_goes_with_its_roll_once_the_player_agrees(join, served):
    id = served.begin(CARDS)
    served.play(id, "damage", unit="Tank", points=2)
    served.play(id, "roll", unit="Tank", dice=10)
    served.play(id, "end-turn")
    player = join(f"/battles/{id}?tab=log", "phone")
    player.agrees = False
    player.press("Undo: Tank takes 2 damage")
    assert "Tank takes 2 damage" in player.questions[-1]
    assert "The players roll 10" in player.questions[-1]
    assert kinds(served, id) == ["damage", "roll", "end-turn"]
    player.agrees = True
    player.press("Undo: Tank takes 2 damage")
    player.sees("Undone: Tank takes 2 damage")
    assert kinds(served, id) == ["end-turn"]
    player.press("Redo")
    player.sees("Redone: Tank takes 2 damage")
    assert kinds(served, id) == ["damage", "roll", "end-turn"]


def test_a_question_waits_until_its_tab_is_looked_at(join, served):
    id = served.begin(CARDS)
    served.play(id, "damage", unit="Tank", points=2)
    served.play(id, "roll", unit="Tank", dice=10)
    player = join(f"/battles/{id}?tab=log", "phone")
    go_offline(player)
    player.press_without_waiting("Undo: Tank takes 2 damage")
    player.page.evaluate(SET_HIDDEN, True)
    with player.page.expect_response("**/undo"):
        player.context.set_offline(False)
    player.sees("1 tap waits")
    assert player.questions == []
    player.page.evaluate(SET_HIDDEN, False)
    player.sees("Undone: Tank takes 2 damage")
    assert player.questions[0].startswith("Undo: Tank takes 2 damage")


def test_an_answer_that_breaks_off_is_asked_for_again(join, served):
    player, before = join("/", "phone"), len(served.http.get("/api/battles").json())
    player.page.evaluate(BREAK_OFF_AN_ANSWER)
    player.page.locator("button[data-body*=thunderbolt]").first.click()
    player.page.wait_for_url("**/battles/*")
    battles = served.http.get("/api/battles").json()
    assert (len(battles), battles[0]["id"]) == (before + 1, player.battle_id)


@pytest.mark.parametrize("lost", [True, False], ids=["sent again", "arriving late"])
def test_a_tap_that_one_tab_had_refused_does_not_count_from_another(join, served, lost):
    id = served.begin(CARDS)
    served.play(id, "damage", unit="Tank", points=1)
    player = join(f"/battles/{id}?tab=log")
    player.page.route("**/events", lambda route: held.append(route))
    held, other = [], player.context.new_page()
    other.goto(player.page.url)
    player.page.evaluate(SEND, [f"/api/battles/{id}/events", {"kind": "end-turn", "turn": 1}])
    expect(other.get_by_text("Not done: A tap. Rolls are still due")).to_be_visible()
    other.get_by_role("button", name="OK").click()
    served.play(id, "roll", unit="Tank", dice=2)
    held[0].abort() if lost else held[0].continue_()
    player.page.unroute("**/events")
    assert player.page.evaluate("window.answer")["status"] == 422
    assert kinds(served, id) == ["damage", "roll"]


def test_an_undo_with_no_signal_takes_back_the_last_tap_whatever_its_address(join, served):
    player = join(f"/battles/{(id := served.begin(CARDS))}?tab=cards&unit=Mech", "phone")
    go_offline(player)
    player.press_without_waiting("2 damage", within="Mech")
    pasted = [
        f"/api/battles/{id}/force/pasted",
        {"text": "name,move,armor,structure,damage\nNew,8,2,2,1/1/1"},
    ]
    player.page.evaluate(SEND, pasted)
    player.press_without_waiting("Undo")
    reconnect(player)
    assert kinds(served, id) == ["damage"]


def test_a_tab_that_was_chosen_with_no_signal_is_drawn_when_it_is_back(join, served):
    player = join(f"/battles/{served.begin(CARDS)}?tab=cards", "phone")
    go_offline(player)
    player.press("Log")
    reconnect(player)
    player.sees("Nothing has happened yet")


def test_a_page_says_that_its_battle_was_deleted_elsewhere(join, served):
    player = join(f"/battles/{(id := served.begin(CARDS))}", "phone")
    served.http.delete(f"/api/battles/{id}")
    player.sees("It may have been deleted")
    player.press("All battles")
    player.sees("Start a new battle")


def test_a_damaged_file_is_named_without_the_servers_path(tmp_path):
    with Served(tmp_path) as server:
        id = server.begin(CARDS)
        (tmp_path / "battles.db").write_bytes(b"Something else altogether.")
        for answer in (server.http.get(f"/battles/{id}"), server.play(id, "end-turn")):
            assert "battles.db" in answer.text
            assert str(tmp_path) not in answer.text


def test_back_closes_a_dialog_and_stays_in_the_battle(join, served):
    player = join("/", "phone")
    player.page.goto(f"/battles/{(id := served.begin(CARDS))}?tab=cards")
    player.press("Add")
    player.page.go_back()
    expect(player.page.locator("dialog[open]")).to_have_count(0)
    assert player.battle_id == id


def test_the_keyboard_stays_on_the_card_after_a_roll(join, served):
    id = served.begin(CARDS)
    served.play(id, "damage", unit="Tank", points=1)
    player = join(f"/battles/{id}?tab=cards&unit=Tank")
    player.control("I rolled 5").press("Enter")
    player.sees("no effect")
    player.page.keyboard.press("Tab")
    expect(player.page.get_by_label("Tank", exact=True).first.locator(":focus")).to_have_count(1)


def test_a_force_is_saved_or_deleted_once_across_a_restart(tmp_path):
    def post(server, path, key, **body):
        answer = server.http.post(path, json={"name": "Lance"} | body, headers={"Idempotency-Key": key})
        answer.raise_for_status()
        return [len(force["units"]) for force in server.http.get("/api/forces").json()]

    with Served(tmp_path) as server:
        two, one = server.begin(CARDS), server.begin(CARDS | {"units": [TANK]})
        assert post(server, "/api/forces", "first", battle=two, replace=True) == [2]
        assert post(server, "/api/forces/delete", "delete") == []
        assert post(server, "/api/forces", "second", battle=one) == [1]
    with Served(tmp_path) as server:
        assert post(server, "/api/forces/delete", "delete") == [1]
        assert post(server, "/api/forces", "first", battle=two, replace=True) == [1]
