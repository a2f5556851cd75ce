"""Three phones tap at random, lose their signal, retry and reload, while the server is restarted."""

import random
from collections import deque

import pytest
from playwright.sync_api import expect
from web.serving import Served, client_of

from rearguard.web.app import create_app
from rearguard.web.guards import Access

NAMES = ("Ash", "Birch", "Cedar")
CARD = {"side": "A", "move": 8, "armor": 900, "structure": 9, "damage": "1/1/1"}
BATTLE = {
    "rules": "alpha-strike",
    "map": {"columns": 9, "rows": 9},
    "sides": {"A": {"home": "south"}},
    "units": [CARD | {"name": name, "at": [1 + 3 * index, 1]} for index, name in enumerate(NAMES)],
}


class Tally:
    """A plain list of what should have counted, kept with none of the product's code."""

    def __init__(self):
        self.events, self.heard, self.battles, self.purse = {}, set(), 1, 0

    @property
    def turn(self):
        return 1 + sum(event["kind"] == "end-turn" for event in self.events.values())

    def place(self, name):
        moves = [one["to"] for one in self.events.values() if one["kind"] == "move" and one["unit"] == name]
        return moves[-1] if moves else BATTLE["units"][NAMES.index(name)]["at"]

    def is_stale(self, event):
        moved = "from" in event and event["from"] != self.place(event["unit"])
        return moved or event.get("turn", self.turn) != self.turn

    def counts(self, key, verb, body):
        if key in self.heard:
            return True
        if verb == "undo":
            if not self.events.pop(body["of"], None):
                return False
        elif verb == "funds":
            self.purse += body["points"]
        elif verb == "begin":
            self.battles += 1
        elif self.is_stale(body):
            return False
        else:
            self.events[key] = body
        self.heard.add(key)
        return True


class Phone:
    def __init__(self, name, tally):
        self.name, self.waiting, self.taps, self.hits = name, deque(), 0, []
        self.reload(tally)

    def reload(self, tally):
        self.turn, self.places = tally.turn, {name: tally.place(name) for name in NAMES}

    def tap(self, rng):
        self.taps += 1
        key, unit = f"{self.name} {self.taps}", rng.choice(NAMES)
        column, row = self.places[unit]
        move = {"kind": "move", "unit": unit, "from": [column, row], "to": [column, row % 4 + 1]}
        choices = [
            ("events", {"kind": "damage", "unit": unit, "points": rng.randint(1, 3)}),
            ("events", {"kind": "end-turn", "turn": self.turn}),
            ("events", move | {"overrule": True}),
            ("funds", {"side": "A", "points": rng.randint(1, 9)}),
            ("begin", {"example": "civil-war"}),
        ]
        if self.hits:
            choices.append(("undo", {"of": rng.choice(self.hits)}))
        verb, body = rng.choice(choices)
        if body.get("kind") == "damage":
            self.hits.append(key)
        self.waiting.append((key, verb, body))


@pytest.mark.parametrize("seed", range(3))
def test_the_server_counts_just_what_it_should(tmp_path, seed):
    rng, tally, server = random.Random(seed), Tally(), client_of(create_app(tmp_path, Access(8642)))
    id, recorded = (server.post("/api/battles", json={"scenario": BATTLE}).json()["id"] for _ in range(2))
    server.post("/api/campaigns/1/battles", json={"battle": recorded, "purse": 0}).raise_for_status()
    tally.battles = 2
    addresses = {"funds": "/api/campaigns/1/funds", "begin": "/api/battles"}
    phones, statuses = [Phone(name, tally) for name in NAMES], set()

    def send(phone, answer_arrives):
        key, verb, body = phone.waiting[0]
        address = addresses.get(verb, f"/api/battles/{id}/{verb}")
        answer = server.post(address, json=body, headers={"Idempotency-Key": key})
        assert answer.is_success == tally.counts(key, verb, body), (key, body, answer.text)
        statuses.add(answer.status_code)
        if answer_arrives:
            phone.waiting.popleft()

    for _ in range(300):
        phone, luck = rng.choice(phones), rng.random()
        if luck < 0.35:
            phone.tap(rng)
        elif luck < 0.5:
            phone.reload(tally)
        elif luck < 0.52:
            server = client_of(create_app(tmp_path, Access(8642)))
        elif phone.waiting:
            send(phone, answer_arrives=rng.random() < 0.6)
    for phone in phones:
        while phone.waiting:
            send(phone, answer_arrives=True)
    log = server.get(f"/api/battles/{id}").json()["log"]
    assert [(line["key"], line["event"]) for line in log] == list(tally.events.items())
    assert server.get("/api/campaigns/1").json()["purses"] == {"A": tally.purse}
    assert len(server.get("/api/battles").json()) == tally.battles
    assert statuses == {200, 201, 409}


def test_three_browsers_lose_no_tap_and_keep_their_order(join, tmp_path):
    rng, servers = random.Random(1), [Served(tmp_path)]
    try:
        id = servers[0].begin({"rules": "alpha-strike", "units": [CARD | {"name": name} for name in NAMES]})
        addresses = {name: f"/battles/{id}?tab=cards&unit={name}" for name in NAMES}
        players = {name: join(addresses[name], "phone", servers[0]) for name in NAMES}
        tapped = {name: [] for name in NAMES}

        def lose_the_answer(route):
            route.fetch()
            route.abort()

        for step in range(60):
            name, luck = rng.choice(NAMES), rng.random()
            player = players[name]
            if step == 30:
                servers[0].__exit__()
                servers.append(Served(tmp_path, port=servers[0].port))
            if luck < 0.6:
                tapped[name].append(rng.randint(1, 5))
                player.press_without_waiting(f"{tapped[name][-1]} damage", within=name)
            elif luck < 0.8:
                player.context.set_offline(rng.random() < 0.7)
            elif luck < 0.9 and step > 30:
                player.page.route("**/events", lose_the_answer, times=1)
            else:
                player.page.unroute_all(behavior="ignoreErrors")
                player.page.close()
                player.context.set_offline(False)
                player.page = player.context.new_page()
                player.page.goto(addresses[name])
        for player in players.values():
            player.context.set_offline(False)
        for name, player in players.items():
            player.sees(f"{900 - sum(tapped[name])}/900", within=name)
            expect(player.page.locator("#offline")).to_be_empty()
        events = [line["event"] for line in servers[-1].battle(id)["log"]]
        assert {name: [one["points"] for one in events if one["unit"] == name] for name in NAMES} == tapped
    finally:
        servers[-1].__exit__()
