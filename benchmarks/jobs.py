"""Makes each feature a job that the library, the command line, the web API and the site can all do."""

import json
import shutil
from collections.abc import Callable
from functools import cache, partial
from itertools import count, repeat
from pathlib import Path
from tempfile import mkdtemp
from typing import NamedTuple

import inputs
import planning
import readers

import rearguard
from rearguard import formats, store
from rearguard.alphastrike.odds import escape, odds
from rearguard.app.backup import download_backup
from rearguard.app.service import Service
from rearguard.campaign import Battle, ending, read_event
from rearguard.napoleonic.planning import plan, threats
from rearguard.napoleonic.scan import scan
from rearguard.napoleonic.seal import seal
from rearguard.views.campaign import status_json
from rearguard.views.campaign_report import report_html

UNIT = "Unit 0"
RIVER = Path(__file__).parents[1] / "examples/simulation/river.yaml"
VITORIA = 210, 100, 450
"""Columns, rows and units: about the size of Tiller's Vitoria."""
RUNS = 5

_tables_made = count(1)


class Job(NamedTuple):
    library: Callable
    """Takes what `fresh` gives."""
    command: list | None
    requests: Callable
    """Takes the server or the site, and yields a request for each run. It prepares them off the clock."""
    fresh: Callable = tuple
    """Makes the library's arguments anew and off the clock, so that no run gains from an earlier one."""


def unseen(position):
    """Returns the position with its table a hair wider than any before, so that no route is remembered."""
    if "table" not in position:
        return position
    table = position["table"]
    return position | {"table": table | {"width": table["width"] + next(_tables_made) / 1000}}


def restore(host, folder):
    """Gives a host what is in a data folder, by way of a backup. It has then opened none of it."""
    backup = download_backup(Service(folder)).text
    answer = host.http.post("/api/backup", files={"files": ("all.rearguard", backup)})
    assert answer.is_success, answer.text


class Workshop:
    """Makes jobs, with their files in `folder`."""

    def __init__(self, folder):
        self.folder = folder
        self._campaign = cache(self._fight_campaign)
        self._battles = cache(self._play_battles)

    def _saved(self, files):
        folder = Path(mkdtemp(dir=self.folder))
        for name, data in files.items():
            (folder / name).write_bytes(data)
        return folder / next(iter(files))

    def _file(self, position):
        return self._saved(written(position, "yaml"))

    def load(self, files):
        path = self._saved(files)

        def requests(host):
            upload = [("files", file) for file in files.items()]
            return repeat(partial(host.http.post, "/api/convert", files=upload))

        return Job(partial(formats.load, path), ["convert", path, "--json"], requests)

    def load_list(self, name, text):
        """A list that only names its cards, with the card file read each time."""
        files = {name: text.encode(), "cards.json": readers.card_file()}
        path = self._saved(files)
        cards = path.with_name("cards.json")
        job = self.load(files)
        return job._replace(
            library=partial(formats.load, path, [cards]),
            command=["convert", path, "--cards", cards, "--json"],
        )

    def load_and_rule(self, files, *names):
        path, chosen = self._saved(files), [word for name in names for word in ("--unit", name)]
        return Job(None, ["rule", path, *chosen], None)

    def _ask(self, verb, position, library, *words, **question):
        def requests(host):
            while True:
                body = json.dumps({"scenario": unseen(position), **question})
                headers = {"content-type": "application/json"}
                yield partial(host.http.post, f"/api/{verb}", content=body, headers=headers)

        command = [verb, self._file(position), *words]
        return Job(library, command, requests, lambda: [formats.read_scenario(unseen(position))])

    def rule(self, position):
        return self._ask("rule", position, rearguard.rule)

    def check(self, position, pace="ground"):
        """Unit 0's planned move, with the way to its end left open."""
        ruling = rearguard.rule(formats.read_scenario(position), [UNIT])[0]
        to = ruling.routes[pace].moves[0].end
        judge = partial(rearguard.check, name=UNIT, to=to, pace=pace)
        return self._ask(
            "check",
            position,
            judge,
            UNIT,
            "--to",
            "{},{}".format(*to),
            "--pace",
            pace,
            unit=UNIT,
            to=to,
            pace=pace,
        )

    def seal(self, position):
        return self._ask("seal", position, partial(seal, name=UNIT), UNIT, unit=UNIT)

    def scan(self, position):
        return self._ask("scan", position, scan)

    def plan(self, position):
        return self._ask("plan", position, partial(plan, side="French"), "--side", "French", side="French")

    def threats(self, position):
        job = partial(threats, side="French")
        return self._ask("threats", position, job, "--side", "French", side="French")

    def simulate(self, games):
        position, job = rearguard.load(RIVER).written(), partial(rearguard.simulate, games=games)
        return self._ask("simulate", position, job, "--games", str(games), games=games)

    def attacks(self, position):
        """Every enemy's attack on Unit 0, each with its line of sight."""
        side = position["units"][0]["side"]
        names = [unit["name"] for unit in position["units"] if unit["side"] != side]
        words = [f"--from={name}" for name in names]
        job = partial(odds, name=UNIT, attackers=names)
        return self._ask("odds", position, job, UNIT, *words, unit=UNIT, attackers=names)

    def shots(self, number):
        """At an assault 'Mech. The more there are, the harder each is to land, so that it may live."""
        shots = [f"{1 + n % 3}@{7 + n % 3 if number < 20 else 11 + n % 2}" for n in range(number)]
        position = inputs.chase(30, 1, damage="5/5/3", hits=[])
        words = [f"--shot={shot}" for shot in shots]
        return self._ask(
            "odds", position, lambda it: odds(it, UNIT, shots), UNIT, *words, unit=UNIT, shots=shots
        )

    def escape(self, position):
        return self._ask("odds", position, partial(escape, name=UNIT), UNIT, unit=UNIT)

    def picture(self, position):
        def requests(host):
            while True:
                yield partial(host.http.get, f"/api/battles/{host.begin(unseen(position))}/picture")

        job = self.rule(position)
        return job._replace(
            library=lambda scenario: rearguard.rule(scenario).svg(),
            command=[*job.command, "--svg", self.folder / "picture.svg"],
            requests=requests,
        )

    def _play_battles(self, events, copies):
        """Returns a file of its own with so many copies of one battle, and their ids."""
        battle = Battle.begin(formats.read_scenario(inputs.roster(24)))
        for event in inputs.events(events):
            battle = battle.play(read_event(event))
        path = Path(mkdtemp(dir=self.folder)) / "battles.db"
        return path, [store.Store(path).adopt(battle).id for _ in range(copies)]

    def open_battle(self, events):
        """A host keeps a battle open, so each run asks it for another copy, with its whole log."""
        path, ids = self._battles(events, RUNS)

        def requests(host):
            restore(host, path.parent)
            return (partial(host.http.get, f"/api/battles/{id}") for id in ids)

        command = ["campaign", "battles", path, "--battle", ids[0]]
        return Job(lambda: store.Store(path).battle(ids[0]), command, requests)

    def play(self, events):
        path, (id,) = self._battles(events, 1)
        battles, event = store.Store(path), {"kind": "heat", "unit": UNIT, "level": 1}
        battles.battle(id)

        def requests(host):
            restore(host, path.parent)
            host.battle(id)
            return repeat(partial(host.play, id, **event))

        return Job(lambda: battles.play(id, read_event(event)), None, requests)

    def _fight_campaign(self, battles):
        """Forces of 50 units take turns, and each fights ten battles."""
        path = Path(mkdtemp(dir=self.folder)) / "campaign-1.db"
        for number in range(battles):
            force = inputs.roster(50, number // 10) | {"title": f"Battle {number} of {battles}"}
            for unit in force["units"]:
                unit["name"] += f" of force {number // 10}"
            store.CampaignStore(path).record(ending(formats.read_scenario(force)))
        store.CampaignStore(path).rename(f"{battles} battles")
        return path

    def _campaign_at(self, host, battles):
        """Gives a host the campaign, and returns its address there."""
        restore(host, self._campaign(battles).parent)
        listed = host.http.get("/api/campaigns").json()
        (number,) = (campaign["number"] for campaign in listed if campaign["name"] == f"{battles} battles")
        return f"/api/campaigns/{number}"

    def status(self, battles):
        path = self._campaign(battles)
        return Job(
            lambda: status_json(store.CampaignStore(path).campaign()),
            ["campaign", "status", path],
            lambda host: repeat(partial(host.http.get, self._campaign_at(host, battles))),
        )

    def report(self, battles):
        path = self._campaign(battles)
        return Job(
            lambda: report_html(store.CampaignStore(path).steps()),
            ["campaign", "export", path, "--format", "html"],
            lambda host: repeat(partial(host.http.get, f"{self._campaign_at(host, battles)}/report")),
        )

    def record(self, battles):
        path = shutil.copy(self._campaign(battles), mkdtemp(dir=self.folder))
        position = inputs.roster(24)

        def requests(host):
            address = self._campaign_at(host, battles)
            # The API takes each battle once.
            for number in count():
                id = host.begin(position | {"title": f"Extra {number}"})
                yield partial(host.http.post, f"{address}/battles", json={"battle": id})

        return Job(
            lambda scenario: store.CampaignStore(path).record(ending(scenario), again=True),
            ["campaign", "record", path, self._file(position), "--again"],
            requests,
            lambda: [formats.read_scenario(position)],
        )


def written(position, ending):
    return {f"scenario.{ending}": formats.dump(formats.read_scenario(position), ending).encode()}


def features(shop):
    """By heading: each job's name, its two sizes in words, its maker, and its two inputs."""
    rosters = inputs.roster(500), inputs.roster(5000)
    tables = inputs.table(72, 48, 40, 24), inputs.table(228, 152, 400, 240)
    maps = inputs.hex_map(32, 34, 24), inputs.hex_map(102, 107, 240)
    melees = inputs.armies(*VITORIA), inputs.armies(660, 320, 4500)
    units, on_table = "500; 5,000 units", "24 units and 40 pieces; 240 and 400"
    on_map, at_war = "24 units on 32×34; 240 on 102×107", "450 units on 210×100; 4,500 on 660×320"
    named, front = "16; 160 of 8,000 cards", "A front of 30; 300 hexes"
    fronts = [planning.front_line(rows, seed=7).written() for rows in (30, 300)]
    jumpers = [one | {"units": [one["units"][0] | {"move": '8"/10"j'}, *one["units"][1:]]} for one in tables]
    no_map = [one | {"units": [unit | {"to_edge": 22} for unit in one["units"]]} for one in rosters]
    yield (
        "Loading",
        [
            ("YAML", units, shop.load, [written(one, "yaml") for one in rosters]),
            ("JSON", units, shop.load, [written(one, "json") for one in rosters]),
            ("CSV", units, shop.load, map(inputs.csv_roster, (500, 5000))),
            ("Workbook", units, shop.load, map(inputs.workbook, (500, 5000))),
            ("Jeff's tools", units, shop.load, map(inputs.jeff_group, (500, 5000))),
            ("Master Unit List", "900; 9,000 units", shop.load, map(inputs.unit_list, (900, 9000))),
            ("MekBay link", named, partial(shop.load_list, "link.txt"), map(readers.link, (16, 160))),
            ("MegaMek .mul", named, partial(shop.load_list, "force.mul"), map(readers.unit_list, (16, 160))),
            ("MegaMek board", "32×34; 102×107", shop.load, [inputs.board(32, 34), inputs.board(102, 107)]),
            ("Tiller", at_war, shop.load, [inputs.tiller(*VITORIA), inputs.tiller(660, 320, 4500)]),
        ],
    )
    yield (
        "Rulings",
        [
            ("Rule, roster", units, shop.rule, rosters),
            ("Rule, no map", units, shop.rule, no_map),
            ("Rule, table", on_table, shop.rule, tables),
            ("Rule, hex map", on_map, shop.rule, maps),
            ("Rule, melee", at_war, shop.rule, melees),
            ("Check, table", on_table, shop.check, tables),
            ("Check, a jump", on_table, partial(shop.check, pace="jump"), jumpers),
            ("Check, hex map", on_map, shop.check, maps),
            ("Seal", at_war, shop.seal, melees),
            ("Scan", at_war, shop.scan, melees),
            ("Plan", front, shop.plan, fronts),
            ("Threats", front, shop.threats, fronts),
            ("Simulate", "200; 2,000 games each way", shop.simulate, (200, 2000)),
            ("Odds, with sight", on_table, shop.attacks, tables),
            ("Odds, shots", "12; 120 shots", shop.shots, (12, 120)),
            ("Odds, escape", "4; 40 pursuers", shop.escape, [inputs.chase(30, 4), inputs.chase(30, 40)]),
            ("Picture, table", on_table, shop.picture, tables),
            ("Picture, hex map", on_map, shop.picture, maps),
            ("Picture, melee", at_war, shop.picture, melees),
        ],
    )
    events, campaigns = "1,000; 10,000 events", "50 units after 10 battles; 500 after 100"
    yield (
        "Battles and campaigns",
        [
            ("Open a battle", events, shop.open_battle, (1000, 10_000)),
            ("One more event", events, shop.play, (1000, 10_000)),
            ("Status", campaigns, shop.status, (10, 100)),
            ("Report", campaigns, shop.report, (10, 100)),
            ("Record a battle", campaigns, shop.record, (10, 100)),
        ],
    )
