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
        for name, test in vars(import_module(f"web.{path.stem}")).items():
            if not (name.startswith("test_") and inspect.isfunction(test)):
                continue
            fixtures = set(inspect.signature(test).parameters)
            if fixtures & {"join", "player"} and not ABOUT_THE_CONNECTION.search(inspect.getsource(test)):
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


@pytest.fixture
def join(visitor, served):
    players = []

    def join(address="/", screen="laptop"):
        players.append(player := visitor.in_new_tab("/") if players else visitor)
        player.use(screen)
        player.visit(address)
        return player

    yield join
    for player in players[1:]:
        player.page.close()
    visitor.visit("/share")
    assert visitor.faults == []


@pytest.fixture
def player(join):
    return join(screen="phone")
