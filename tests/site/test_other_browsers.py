"""A whole game in Firefox, and in WebKitGTK, which is the nearest thing to an iPhone that runs here."""

import os
import subprocess
from pathlib import Path

import pytest

import rearguard

from .hosting import Host
from .webdriver import Driven, until

BATTLE = """
rules: alpha-strike
title: Ford
table: {width: 24, depth: 24, terrain: [{kind: lava, rect: [9, 4, 15, 6]}]}
sides: {Davion: {home: south}, Kurita: {home: north}}
units:
  - {name: Thunderbolt, side: Davion, move: 8, armor: 7, structure: 6, damage: 3/3/1, size: 3, at: [12, 10]}
  - {name: Dragon, side: Kurita, move: 10, armor: 5, structure: 5, damage: 3/3/1, size: 3, at: [12, 22]}
"""


@pytest.fixture
def home(tmp_path):
    """A home folder of the browser's own, with its downloads."""
    (tmp_path / "Downloads").mkdir()
    (tmp_path / ".config").mkdir()
    (tmp_path / ".config" / "user-dirs.dirs").write_text('XDG_DOWNLOAD_DIR="$HOME/Downloads"\n')
    return tmp_path


def environment(home, **more):
    kept = {name: value for name, value in os.environ.items() if not name.startswith("XDG_")}
    return kept | {"HOME": str(home), **more}


@pytest.fixture
def firefox(need, home):
    preferences = {
        "browser.download.folderList": 2,
        "browser.download.dir": str(home / "Downloads"),
        "browser.download.alwaysOpenPanel": False,
        "dom.storageManager.prompt.testing": True,
        "network.dns.forceResolve": "127.0.0.1",  # Firefox's own services stay on this machine.
    }
    options = {
        "binary": str(Path(need("firefox-esr", "firefox")).resolve()),
        "args": ["-headless"],
        "prefs": preferences,
    }
    command = [need("geckodriver"), "--profile-root", home]
    with Driven(command, {"moz:firefoxOptions": options}, environment(home)) as browser:
        yield browser


@pytest.fixture
def webkit(need, home):
    driver = need("WebKitWebDriver")
    command = [need("Xvfb"), "-displayfd", "1", "-nolisten", "tcp", "-screen", "0", "1280x1024x24"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as screen:
        try:
            display = f":{screen.stdout.readline().strip()}"
            with Driven(
                [driver], {}, environment(home, DISPLAY=display, WEBKIT_DISABLE_COMPOSITING_MODE="1")
            ) as browser:
                yield browser
        finally:
            screen.terminate()


@pytest.mark.parametrize("name", ["firefox", "webkit"])
def test_a_whole_game(name, www, home, request):
    player = request.getfixturevalue(name)
    player.send("/window/rect", width=500, height=950)
    with Host(www) as host:
        player.send("/url", url=host.url)
        player.sees("now opens with no connection")
    player.rest()

    (home / "ford.yaml").write_text(BATTLE)
    player.type("[data-post^='/api/battles/upload'] input", str(home / "ford.yaml"))
    player.sees("Turn 1")
    player.rest()
    player.drag((12, 22), (12, 18))
    player.sees("It has moved this turn")
    player.press("Cards")
    player.press("7 damage", within="Thunderbolt")
    player.press("3 damage", within="Thunderbolt")
    player.press("I rolled 5")
    player.press("End turn")
    player.sees("Thunderbolt is crippled (structure) and must withdraw")
    player.press("Show its route")
    player.sees("escapes")
    player.press("Make this move")

    player.press("Battle")
    player.press("Scenario file")
    saved = home / "Downloads" / "ford.yaml"
    until(lambda: saved.exists() and saved.stat().st_size, "the download")
    position = rearguard.load(saved)
    assert position.unit("Dragon").at == pytest.approx((12, 18), abs=0.3)
    assert position.unit("Thunderbolt").at[1] < 10

    player.press("End the battle")
    player.press("Start a campaign with it")
    player.sees("1 battle fought")

    # Firefox's own command to refresh goes past the service worker.
    player.send("/url", url="about:blank")
    player.send("/url", url=host.url)
    player.sees("Davion and Kurita · 1 battle")
