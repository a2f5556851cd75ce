"""Times every feature through the library, the command line, the web API and the site; then the goals.

    python benchmarks/features.py [--wheels DIR] [WORD ...]

A word picks the rows whose names hold it. Each cell has a figure for the usual input and one for ten times
that. A figure is the median wall time of five runs, or of as many as take half a second. The library and the
hosts are warm, but each run has a table that they have not seen, and a battle that they have not opened. The
library is given a scenario that is already read. A command is a whole process, with byte code and compiled
code cached. Loading is `convert --json` as a command, and a picture includes its rulings. The web app's goals
are timed by taps.py. The site is built with `--wheels`, and asked the same requests within Chromium. This
needs Linux or macOS.
"""

import argparse
import gc
import math
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import inputs
import jobs
import platformdirs
import start_up
from playwright.sync_api import sync_playwright

from rearguard.alphastrike.movement.warm_up import warm_up
from rearguard.site.build import build

# The folder of the site's tests has the name of one of Python's own modules, so it is a path of its own.
sys.path += [str(Path(__file__).parents[1] / folder) for folder in ("tests", "tests/site")]

from hosting import Host
from visiting import Visitor
from web.serving import Served

ENOUGH_SECONDS = 0.5
# A child's peak memory starts from its parent's, so a small process stands between.
STOPWATCH = """
import resource, subprocess, sys, time
began = time.perf_counter()
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True)
peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss
print(time.perf_counter() - began, peak / (2**20 if sys.platform == "darwin" else 2**10))
"""


def repeated(run):
    """The median of each figure that `run` gives. The first is its time."""
    runs = [run()]
    while len(runs) < jobs.RUNS and sum(figures[0] for figures in runs) < ENOUGH_SECONDS:
        runs.append(run())
    return [statistics.median(column) for column in zip(*runs, strict=True)]


def seconds(work, fresh=tuple):
    def run():
        arguments = fresh()
        # The benchmark's own inputs are not the job's to sweep.
        gc.freeze()
        began = time.perf_counter()
        work(*arguments)
        return [time.perf_counter() - began]

    return repeated(run)[0]


def in_library(job):
    return seconds(job.library, job.fresh)


def over_web(job, server):
    requests = job.requests(server)
    return seconds(lambda request: request().raise_for_status(), lambda: [next(requests)])


def on_site(job, visitor):
    """The site stores all its battles in one file, so each job starts with none of another's."""
    visitor.erase()
    requests = job.requests(visitor.api)

    def run():
        answer = next(requests)()
        if "stopped after" in answer.text[:200]:
            return [math.inf]
        return [float(answer.raise_for_status().headers["x-took-ms"]) / 1000]

    return repeated(run)[0]


@contextmanager
def site(wheels):
    """Gives a visitor of a site that is open in Chromium."""
    with tempfile.TemporaryDirectory() as root, sync_playwright() as playwright, Host(Path(root)) as host:
        build(host.folder, platformdirs.user_cache_path("rearguard", appauthor=False) / "site", wheels, None)
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        yield Visitor(browser, host.url).open().installed()


def as_command(job):
    """Seconds and megabytes."""

    def run():
        command = [sys.executable, "-S", "-c", STOPWATCH, sys.executable, "-m", "rearguard", *job.command]
        done = subprocess.run(command, capture_output=True, text=True, check=False)
        if done.returncode:
            sys.exit(done.stderr)
        return [*map(float, done.stdout.split())]

    return repeated(run) if job.command else (None, None)


def goals(shop):
    """Each goal in words, how to measure it, and the most that it may be."""

    def command(files, *names):
        return as_command(shop.load_and_rule(files, *names))

    def roster(count):
        return command(jobs.written(inputs.roster(count), "yaml"))[0]

    def start():
        return max(ours / theirs for _, ours, _, theirs, _ in start_up.rows())

    def routes(position):
        return in_library(shop.rule(position))

    def escape(inches):
        return in_library(shop.escape(inputs.chase(inches, 4)))

    armies = inputs.armies(*jobs.VITORIA)
    return [
        ("A ruling, whole process, against importing its libraries", start, 2, "×"),
        ("Ruling on a file of 5,000 units, whole process", lambda: roster(5000), 1, " s"),
        ("The same with four times the units", lambda: roster(20_000) / roster(5000), 4, "×"),
        (
            "Three paces for 24 units on 32×34 hexes",
            lambda: routes(inputs.hex_map(32, 34, 24, True)),
            0.2,
            " s",
        ),
        ("The same on a table with 40 pieces", lambda: routes(inputs.table(72, 48, 40, 24, True)), 1, " s"),
        (
            "A ruling on 1000×1000 hexes",
            lambda: command(jobs.written(inputs.hex_map(1000, 1000, 4), "json"))[1],
            1024,
            " MB",
        ),
        (
            "A Master Unit List of 9,000, loaded and ruled, whole process",
            lambda: command(inputs.unit_list(9000))[0],
            2,
            " s",
        ),
        (
            "A Tiller battle of 450, loaded and ruled, whole process",
            lambda: command(inputs.tiller(*jobs.VITORIA), jobs.UNIT)[0],
            2,
            " s",
        ),
        ("A seal in that battle", lambda: in_library(shop.seal(armies)), 0.02, " s"),
        ("A scan of that battle", lambda: in_library(shop.scan(armies)), 1, " s"),
        ("12 shots at an assault 'Mech", lambda: in_library(shop.shots(12)), 0.2, " s"),
        ("Escape from four pursuers, with 10 armor and 30 inches to go", lambda: escape(30), 1, " s"),
        (
            "The same at 62 inches",
            lambda: escape(62),
            1,
            " s",
        ),
        ("Opening a battle of 10,000 events", lambda: in_library(shop.open_battle(10_000)), 0.5, " s"),
        (
            "One more event then, against the first",
            lambda: in_library(shop.play(10_000)) / in_library(shop.play(0)),
            1.5,
            "×",
        ),
        (
            "Status of 500 units after 100 battles, whole process",
            lambda: as_command(shop.status(100))[0],
            1,
            " s",
        ),
    ]


def shown(figures, scale=1):
    if None in figures:
        return ""
    cells = (f"{figure * scale:,.{int(figure * scale < 10)}f}" for figure in figures)
    return "; ".join(cells).replace("inf", "stopped")


def print_row(*cells):
    print(f"| {' | '.join(cells)} |", flush=True)


def print_table(headings, rows, words, measure):
    if rows := [
        row
        for row in rows
        if not words or any(word.lower() in f"{headings[0]} {row[0]}".lower() for word in words)
    ]:
        print_row(*headings)
        print("|---" * len(headings) + "|")
        for row in rows:
            print_row(*measure(*row))
        print()


def feature(server, visitor, name, sizes, make, both):
    figures = [
        (in_library(job), *as_command(job), over_web(job, server), on_site(job, visitor))
        for job in map(make, both)
    ]
    library, command, _, web, phone = zip(*figures, strict=True)
    return name, sizes, shown(library, 1000), shown(command, 1000), shown(web, 1000), shown(phone, 1000)


def goal(name, measure, most, unit):
    figure = measure()
    return (
        name,
        f"{most:,g}{unit}",
        f"{float(f'{figure:.2g}'):,g}{unit}",
        "met" if figure <= most else "**missed**",
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--wheels", type=Path)
    parser.add_argument("words", nargs="*")
    wheels, words = vars(parser.parse_args()).values()
    # Byte code is kept, as pip leaves it.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    warm_up()
    with tempfile.TemporaryDirectory() as root, Served(Path(root, "data")) as server, site(wheels) as visitor:
        shop = jobs.Workshop(Path(root))
        features = list(jobs.features(shop))
        # The server warms itself up meanwhile. This waits for its worker.
        first = shop.rule(inputs.table(72, 48, 40, 24))
        for host in (server, visitor.api):
            next(first.requests(host))()
        for heading, rows in features:
            headings = (
                heading,
                "Usual; ten times",
                "Library, ms",
                "Command, ms",
                "Web API, ms",
                "Site, ms",
            )
            print_table(headings, rows, words, partial(feature, server, visitor))
        print_table(("Goal", "At most", "Measured", "Verdict"), goals(shop), words, goal)


if __name__ == "__main__":
    main()
