"""Every game of the server's browser suite, played on the site with its host gone and the network cut."""

import inspect
import re
from importlib import import_module
from pathlib import Path

import pytest

from .hosting import Host
from .visiting import Visitor

# These start a server of their own, or tamper with the connection to it. The site has neither.
ABOUT_THE_CONNECTION = re.compile(r"Served\(|\.route\(|set_offline|served\.(url|port|data|link|process)")


def _browser_tests():
    for path in sorted((Path(__file__).parents[1] / "web").glob("test_*.py")):
        functions = dict(inspect.getmembers(import_module(f"web.{path.stem}"), inspect.isfunction))
        for name, test in functions.items():
            if name.startswith("test_") and {"join", "player"} & set(inspect.signature(test).parameters):
                helpers = [functions[used] for used in test.__code__.co_names if used in functions]
                if not any(ABOUT_THE_CONNECTION.search(inspect.getsource(one)) for one in (test, *helpers)):
                    yield name, test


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


@pytest.fixture(scope="module")
def tabs(visitor):
    return [visitor]


@pytest.fixture
def join(visitor, tabs, served):
    """Each further player is another tab."""
    players = []

    def join(address="/", screen="laptop"):
        if len(players) == len(tabs):
            tabs.append(visitor.in_new_tab("/share"))
        players.append(player := tabs[len(players)])
        player.use(screen)
        player.visit(address)
        return player

    yield join
    for player in players:
        player.visit("/share")
    assert visitor.faults == []


@pytest.fixture
def player(join):
    return join(screen="phone")
