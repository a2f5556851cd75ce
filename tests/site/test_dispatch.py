"""The site's dispatcher against the server's, which is FastAPI."""

import asyncio
import json

import httpx
import pytest

from rearguard.app.routing import LARGEST_UPLOAD
from rearguard.site.dispatch import Request
from rearguard.site.in_browser import App
from rearguard.web.app import create_app
from rearguard.web.guards import Access


@pytest.fixture(scope="module")
def hosts(tmp_path_factory):
    folder = tmp_path_factory.mktemp("data")
    transport = httpx.ASGITransport(create_app(folder, Access(80)))
    client = httpx.AsyncClient(transport=transport, base_url="http://localhost")

    def server(method, address, body):
        return asyncio.run(client.request(method, address, json=body))

    return App(folder), server, server("POST", "/api/battles", {"example": "lance-hexes"}).json()["id"]


@pytest.mark.parametrize(
    ("method", "address", "body"),
    [
        ("GET", "/api/battles", None),
        ("GET", "/api/battles/ID", None),
        ("GET", "/api/battles/n%C3%B6%20such", None),
        ("GET", "/api/battles/ID/rulings?unit=Nobody&unit=No+one", None),
        ("GET", "/api/battles/ID/scenario?format=yaml&format=json", None),
        ("GET", "/api/battles/ID/scenario?format=doc", None),
        ("GET", "/api/campaigns/first", None),
        ("GET", "/api/campaigns/0", None),
        ("GET", "/api/cards?q=", None),
        ("GET", "/api/nothing", None),
        ("DELETE", "/api/battles/none", None),
        ("POST", "/api/battles", {"example": "thunderbold"}),
        ("POST", "/api/battles", {"exemple": "thunderbolt"}),
        ("POST", "/api/battles/ID/events", {"kind": "end-turn", "turn": 9}),
        ("POST", "/api/battles/ID/events", {"kind": "damage"}),
        ("POST", "/api/rule", {"scenario": {"rules": "alpha-strike"}}),
    ],
)
def test_both_hosts_answer_alike(hosts, method, address, body):
    site, server, id = hosts
    address = address.replace("ID", id)
    expected = server(method, address, body)
    reply = site.reply(Request(method, address, body=body and json.dumps(body)))
    assert (reply.status, json.loads(reply.text)) == (expected.status_code, expected.json())


def test_a_request_sent_twice_counts_once(tmp_path):
    site = App(tmp_path)
    request = Request("POST", "/api/battles", "key", '{"example": "civil-war"}')
    first, second = site.reply(request), site.reply(request)
    assert (first.status, first.text) == (201, second.text)
    deleted = site.reply(Request("DELETE", f"/api/battles/{json.loads(first.text)['id']}"))
    assert (deleted.status, deleted.text) == (204, "")


def test_bad_and_oversized_requests_are_refused(tmp_path):
    site = App(tmp_path)
    assert site.reply(Request("POST", "/api/battles", body="[" * 100_000)).status == 422
    upload = Request("POST", "/api/battles/upload", files={"big.yaml": bytes(LARGEST_UPLOAD + 1)})
    assert site.reply(upload).status == 413


def test_built_in_cards_serve_until_the_players_load_their_own(tmp_path):
    card = {"name": "Club Locust", "move": 16, "armor": 2, "structure": 2, "damage": "1/1/0"}
    (built_in := tmp_path / "club.json").write_text(json.dumps({"rules": "alpha-strike", "units": [card]}))
    one, other = (App(tmp_path / "data", cards=built_in) for _ in range(2))

    def names(site):
        return [card["name"] for card in json.loads(site.reply(Request("GET", "/api/cards?q=locust")).text)]

    assert names(one) == ["Club Locust"]
    own = b"name,move,armor,structure,damage\nMy Locust,16,2,2,1/1/0"
    other.reply(Request("POST", "/api/cards", files={"own.csv": own}))
    assert names(one) == ["My Locust"]
    assert "Club Locust" in built_in.read_text()


def test_a_refused_write_stays_refused_across_a_restart_until_it_is_changed(tmp_path):
    def send(address, key, **body):
        return App(tmp_path).reply(Request("POST", address, key, json.dumps(body)))

    id = json.loads(send("/api/battles", None, example="lance-hexes").text)["id"]
    events = f"/api/battles/{id}/events"
    early = send(events, "early", kind="end-turn", turn=2)
    assert (early.status, send(events, "first", kind="end-turn", turn=1).status) == (409, 200)
    assert send(events, "early", kind="end-turn", turn=2) == early
    assert json.loads(send(events, "early", kind="end-turn").text)["turn"] == 3
