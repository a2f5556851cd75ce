"""Every game of the server's browser suite, played on the site with its host gone and the network cut."""

import inspect
import json
import re
from importlib import import_module
from pathlib import Path

import pytest
from formats.samples import FILES

from rearguard import api

from .devices import Device
from .hosting import Host
from .visiting import Visitor

# These start a server of their own, or tamper with the connection to it. The site has neither.
ABOUT_THE_CONNECTION = re.compile(r"Served\(|\.route\(|set_offline|served\.(url|port|data|link|process)")


def _browser_tests():
    """Yields each test by its name, and the fixtures of its own module that it needs."""
    for path in sorted((Path(__file__).parents[1] / "web").glob("test_*.py")):
        module = vars(import_module(f"web.{path.stem}"))
        for name, test in list(module.items()):
            needs = set(inspect.signature(test).parameters) if name.startswith("test_") else set()
            if not needs & {"join", "player"}:
                continue
            helpers = filter(inspect.isfunction, map(module.get, test.__code__.co_names))
            if not any(ABOUT_THE_CONNECTION.search(inspect.getsource(one)) for one in (test, *helpers)):
                yield name, test
                yield from ((fixture, module[fixture]) for fixture in needs & set(module))


globals().update(_browser_tests())


@pytest.fixture(scope="module")
def visitor(browser, www):
    """All the games share one tab, since each start of Python costs seconds."""
    with Host(www) as host:
        visitor = Visitor(browser, host.url).open().installed()
    visitor.context.set_offline(True)
    yield visitor
    visitor.context.close()


@pytest.fixture
def served(visitor):
    visitor.erase()
    return visitor.api


@pytest.fixture
def join(visitor, served):
    """Each further player is another tab."""
    players = []

    def join(address="/", screen="laptop"):
        players.append(player := visitor.in_new_tab("/share") if players else visitor)
        player.use(screen)
        player.visit(address)
        return player

    yield join
    # A tab that stayed open would draw itself again after every tap of the later games.
    for player in players[1:]:
        player.page.close()
    visitor.visit("/share")
    assert visitor.faults == []


@pytest.fixture
def player(join):
    return join(screen="phone")


def rounded(text):
    return json.loads(text, parse_float=lambda number: round(float(number), 6))


@pytest.mark.parametrize(
    ("question", "example", "more"),
    [
        ("rule", "lance-table", {}),
        ("rule", "lance-hexes", {}),
        ("odds", "thunderbolt", {"unit": "Thunderbolt"}),
        ("simulate", "lance-hexes", {"games": 3, "seed": 3}),
        ("scan", "civil-war", {}),
        ("plan", "hps-7-brigade", {"side": "France"}),
        ("threats", "hps-7-brigade", {"side": "Austria"}),
    ],
)
def test_the_browser_answers_as_this_python_does(served, tmp_path, question, example, more):
    """The browser's Python has 32 bits, and other versions of numpy and shapely."""
    body = {"scenario": api.load(api.examples()[example]).written(), **more}
    found = served.http.post(f"/api/{question}", json=body).raise_for_status()
    assert rounded(found.text) == rounded(Device(tmp_path).reply("POST", f"/api/{question}", body).text)


@pytest.mark.parametrize("name", FILES)
def test_the_browser_reads_each_format_as_this_python_does(served, tmp_path, name):
    found = served.http.post("/api/convert", files={"files": (name, FILES[name])})
    assert found.json() == json.loads(
        Device(tmp_path).reply("POST", "/api/convert", **{name: FILES[name]}).text
    )
