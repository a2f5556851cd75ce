"""Times the web app in Chromium, and lets eight clients tap at once, against a server of its own on loopback.

    python benchmarks/taps.py

A time runs from the release of the mouse button to the first frame that shows the result. The first is taken
as soon as the server would open the browser. An empty NUMBA_CACHE_DIR stands for a fresh install.
"""

import argparse
import random
import shutil
import statistics
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from playwright.sync_api import sync_playwright

sys.path.append(str(Path(__file__).parents[1] / "tests"))

from web.player import Player
from web.serving import Served

STOPWATCH = """() => {
  const app = document.getElementById("app");
  window.took = new Promise((resolve) => addEventListener("pointerup", (up) => {
    new MutationObserver((_, watcher) => {
      if (app.ariaBusy) return;
      watcher.disconnect();
      requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - up.timeStamp)));
    }).observe(app, { attributeFilter: ["aria-busy"] });
  }, { once: true, capture: true }));
}"""
KINDS = ("woods", "rough", "building", "water", "heavy-woods", "lava", "rubble", "impassable")


def position():
    """24 units, six of them crippled, and 40 pieces of terrain on a table of 72 by 48 inches."""
    chance = random.Random(7)
    terrain = []
    for index in range(40):
        x, y = 4.5 + index % 8 * 9 + chance.uniform(-1, 1), 5 + index // 8 * 7 + chance.uniform(-1, 1)
        size = chance.uniform(1.2, 2.2)
        shape = {"circle": [x, y, size]} if index % 3 else {"rect": [x - size, y - size, x + size, y + size]}
        terrain.append({"kind": chance.choice(KINDS), **shape})
    card = {"move": '10"/6"j', "armor": 7, "structure": 6, "damage": "3/3/1"}
    units = [
        card
        | {"name": f"{side} {index + 1}", "side": side, "at": [3 + index * 6, y]}
        | ({"hits": [10]} if side == "South" and index % 2 else {})
        for side, y in (("South", 39), ("North", 46))
        for index in range(12)
    ]
    return {
        "rules": "alpha-strike",
        "table": {"width": 72, "depth": 48, "terrain": terrain},
        "sides": {"South": {"home": "south"}, "North": {"home": "north"}},
        "units": units,
    }


def timed(player, action, *arguments):
    player.page.evaluate(STOPWATCH)
    action(*arguments)
    player.page.wait_for_timeout(500)
    return player.page.evaluate("window.took")


def report(what, times, target):
    worst = statistics.quantiles(times, n=20, method="inclusive")[-1]
    print(
        f"{what}: first {times[0]:.0f} ms, median {statistics.median(times):.0f} ms, "
        f"95th percentile {worst:.0f} ms (target {target} ms)"
    )


def latencies(server, browser, count):
    player, id = Player(browser, server.url, "laptop"), server.begin(position())
    page = player.page
    player.rest = lambda: None  # Its polling would compete with the page that is being timed.

    def press(name, within=None):
        player.press(name, within)
        Player.rest(player)

    def tap(name):
        # Damage, and then the tap that takes it back.
        button = page.locator(f'.card[aria-label="{name}"] .pips > button').first
        button.scroll_into_view_if_needed()
        button.hover()
        page.wait_for_timeout(100)
        return timed(player, lambda: (page.mouse.down(), page.mouse.up()))

    page.goto(f"/battles/{id}?tab=cards&show=cards")
    report("Tap among 24 cards", [tap(f"North {n // 2 % 12 + 1}") for n in range(count)], 100)
    page.goto(f"/battles/{id}?tab=map&unit=South+2&tool=place")
    page.wait_for_selector(".odds meter")
    report("Tap beside the map", [tap("South 2") for _ in range(count)], 100)
    press("Show all of the map")
    places = [(9, 39), *((9 + n * 7 % 54, 42 + n % 2 / 2) for n in range(1, count + 1))]
    report("Drag anywhere", [timed(player, player.drag, *places[n : n + 2]) for n in range(count)], 200)
    press("Move")
    moves = []
    for number in range(count):
        (ruling,) = server.http.get(f"/api/battles/{id}/rulings?unit=South+{number % 5 * 2 + 4}").json()[
            "rulings"
        ]
        path = ruling["routes"]["ground"]["moves"][0]["path"]
        press(ruling["unit"], within="Units")
        moves.append(timed(player, player.drag, path[0], (path[-1][0], path[-1][1] + number % 2 * 3)))
        if not page.get_by_text("That move is illegal").count():
            press("Undo")
    report("Drag as a checked move, half of them illegal", moves, 200)
    player.context.close()


def eight_clients(server, seconds):
    """Each sends every fifth tap twice, and fetches its page after each, as a phone does."""
    id, end = server.begin(position()), time.monotonic() + seconds

    def client(number):
        keys = []
        while time.monotonic() < end:
            keys.append(key := f"{number}-{len(keys)}")
            for _ in range(1 + (len(keys) % 5 == 0)):
                server.play(
                    id, "heat", key, unit=f"North {number + 1}", level=len(keys) % 4
                ).raise_for_status()
            server.http.get(f"/battles/{id}?tab=cards").raise_for_status()
        return keys

    with ThreadPoolExecutor(8) as pool:
        sent = [key for keys in pool.map(client, range(8)) for key in keys]
    kept = [line["key"] for line in server.battle(id)["log"]]
    lost, doubled = len(set(sent) - set(kept)), len(kept) - len(set(kept))
    print(f"Eight clients for {seconds} s: {len(sent):,} taps, {lost} lost, {doubled} counted twice")
    return lost + doubled


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--count", type=int, default=40, help="taps or drags in each row")
    parser.add_argument("--seconds", type=int, default=60, help="how long the eight clients tap")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as data, Served(data) as server:
        next(line for line in server.process.stdout if line.startswith("Ready"))
        with sync_playwright() as playwright:
            latencies(
                server, playwright.chromium.launch(executable_path=shutil.which("chromium")), options.count
            )
        return bool(eight_clients(server, options.seconds))


if __name__ == "__main__":
    sys.exit(main())
