import os
import shutil

import pytest
from playwright.sync_api import sync_playwright
from web.player import SCREENS, Player
from web.serving import Served

BROWSERS = ("chromium", "chromium-browser", "google-chrome", "chrome")


@pytest.fixture(scope="session")
def served(tmp_path_factory):
    with Served(tmp_path_factory.mktemp("data")) as server:
        yield server


@pytest.fixture(scope="module")
def browser():
    path = next(filter(None, map(shutil.which, BROWSERS)), None)
    if not path:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("There is no Chromium on PATH.")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture
def join(browser, served):
    """Opens a page in a browser of its own."""
    players = []

    def join(address="/", screen="laptop", server=served):
        players.append(player := Player(browser, server.url, screen))
        player.page.goto(address)
        return player

    yield join
    for player in players:
        player.context.close()
        assert player.faults == []


@pytest.fixture(params=SCREENS)
def player(request, join):
    return join(screen=request.param)
