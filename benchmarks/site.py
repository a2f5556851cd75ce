"""The static site in Chromium at phone size: its download, its start, a tap and a route.

    python benchmarks/site.py [--wheels DIR] [--slow 4]

Chromium's own CPU throttling spares workers, which is where Python runs. So `--slow 4` stops the whole
browser for three parts in four of every 8 ms. It needs Linux or macOS.
"""

import argparse
import gzip
import runpy
import shutil
import statistics
import threading
import time
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import platformdirs
import psutil
from playwright.sync_api import sync_playwright

from rearguard.site.build import build

Host = runpy.run_path(str(Path(__file__).parents[1] / "tests" / "site" / "hosting.py"))["Host"]

PERIOD_SECONDS = 0.008
PHONE = {"viewport": {"width": 390, "height": 844}, "has_touch": True, "is_mobile": True}
# Each gives milliseconds by the page's own clock, up to the frame that shows the result.
UNTIL = """(selector) => new Promise((done) => {
  const shows = () => document.querySelector(selector)?.checkVisibility({ visibilityProperty: true });
  const check = () => (shows() ? done(performance.now()) : requestAnimationFrame(check));
  check();
})"""
TAP = """(control) => new Promise((done) => {
  const start = performance.now();
  const check = () => (app.ariaBusy ? requestAnimationFrame(check) : done(performance.now() - start));
  control.click();
  requestAnimationFrame(check);
})"""
STARTED = "body:has(#starting[hidden]) #app:not([aria-busy])"


def browser_processes():
    found = []
    for process in psutil.Process().children(recursive=True):
        with suppress(psutil.Error):
            if "chrom" in process.name().lower():
                found.append(process)
    return found


def cpu_seconds():
    total = 0.0
    for process in browser_processes():
        with suppress(psutil.Error):
            total += sum(process.cpu_times()[:2])
    return total


@contextmanager
def slowed(times):
    done = threading.Event()

    def throttle():
        while not done.is_set():
            processes = browser_processes()
            for _ in range(25):
                for signal, share in (("suspend", 1 - 1 / times), ("resume", 1 / times)):
                    for process in processes:
                        with suppress(psutil.Error):
                            getattr(process, signal)()
                    time.sleep(PERIOD_SECONDS * share)

    thread = threading.Thread(target=throttle)
    if times > 1:
        thread.start()
    try:
        yield
    finally:
        done.set()
        if times > 1:
            thread.join()


def wait_until_quiet():
    """Waits until both workers have warmed up."""
    used = -1.0
    while (now := cpu_seconds()) - used > 0.05:
        used = now
        time.sleep(0.6)


def show(label, milliseconds):
    print(f"{label:<58}{milliseconds:>7.0f} ms", flush=True)


def tap(page, name):
    return page.get_by_role("button", name=name).or_(page.get_by_role("link", name=name)).first.evaluate(TAP)


def first_visit(page, url, slow):
    with slowed(slow):
        page.goto(url, wait_until="commit")
        show("First visit, over loopback: the first page shows", page.evaluate(UNTIL, ".tile"))
        show("First visit: ready", page.evaluate(UNTIL, STARTED))
    wait_until_quiet()
    with slowed(slow):
        show("lance-table: from its tile to its route", tap(page, "A lance falls back"))
        page.evaluate(UNTIL, ".board > svg")
        page.goto(page.url.partition("?")[0] + "?tab=cards&show=cards")
        page.evaluate(UNTIL, "[aria-label='Heat 1']")
    wait_until_quiet()
    with slowed(slow):
        heats = [tap(page, f"Heat {1 + count % 2}") for count in range(10)]
    show("A tap, stored and shown: median of 10", statistics.median(heats))
    show("A tap, stored and shown: slowest", max(heats))
    return page.url


def reopen(page, cards, slow):
    with slowed(slow):
        page.goto(cards, wait_until="commit")
        show("Reopening, offline: the card shows", page.evaluate(UNTIL, "[aria-label='Heat 1']"))
        tap(page, "Heat 1")
        show("Reopening: a first tap on it is stored and shown", page.evaluate("performance.now()"))
        show("Reopening: lance-table's route straight after that", tap(page, "Map"))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--wheels", type=Path)
    parser.add_argument("--slow", type=float, default=1)
    options = parser.parse_args()
    with TemporaryDirectory() as scratch, sync_playwright() as playwright:
        root = Path(scratch)
        site = root / "www" / "club" / "rearguard"
        cache = platformdirs.user_cache_path("rearguard", appauthor=False) / "site"
        size = build(site, cache, options.wheels)
        files = [path for path in site.rglob("*") if path.is_file() and path.name != "licenses.txt"]
        packed = sum(len(gzip.compress(path.read_bytes(), 6)) for path in files)
        print(f"Download: {size / 1e6:.1f} MB, or {packed / 1e6:.1f} MB from a host that compresses")

        def launch():
            path = shutil.which("chromium") or shutil.which("google-chrome")
            return playwright.chromium.launch_persistent_context(
                root / "profile", executable_path=path, **PHONE
            )

        with Host(root / "www") as host, launch() as browser:
            cards = first_visit(browser.pages[0], host.url, options.slow)
        with launch() as browser:
            wait_until_quiet()
            reopen(browser.pages[0], cards, options.slow)


if __name__ == "__main__":
    main()
