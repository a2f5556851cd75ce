"""Times a campaign's steps and pages, in CPU time: a club's campaign, many campaigns, and a huge roster."""

import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from rearguard.alphastrike import Scenario
from rearguard.app.campaigns.page import show_campaign
from rearguard.app.service import Service
from rearguard.campaign import ending


def timed(what: str, work: Callable[[], object]) -> None:
    start = time.process_time()
    work()
    print(f"  {what:<44}{1000 * (time.process_time() - start):8.1f} ms")


def measure(folder: Path, campaigns: int, units: int, battles: int) -> None:
    print(f"{campaigns} campaigns, the last with {units} units and {battles} battles")
    card = {"size": 2, "pv": 20, "move": 8, "armor": 4, "structure": 2, "damage": "2/2/1", "hits": [1]}
    force = [card | {"name": f"Unit {number}", "side": f"Side {number % 2}"} for number in range(units)]
    service = Service(folder)
    first = ending(service.battles.begin(Scenario.read({"units": force})))
    for _ in range(campaigns):
        number, _ = service.campaigns.start(lambda store: store.record(first), None)
    store = service.campaigns.store(number)
    for _ in range(battles - 1):
        store.record(ending(store.next_battle()[0]))
        for _ in range(10):
            store.fund(1, "Side 0")
    show_campaign(service, number, {})
    timed("next battle", store.next_battle)
    battle, _ = store.next_battle()
    timed("a repair that reaches the battle", lambda: store.repair("Unit 1"))
    timed("the roster page", lambda: show_campaign(service, number, {}))
    timed("the history page", lambda: show_campaign(service, number, {"tab": "history"}))
    timed("a battle's page asking for its campaigns", lambda: service.campaigns.of(battle))
    timed("ending and recording a battle", lambda: store.record(ending(battle)))


if __name__ == "__main__":
    for sizes in ((1, 32, 20), (30, 32, 2), (1, 5000, 2)):
        with tempfile.TemporaryDirectory() as scratch:
            measure(Path(scratch), *sizes)
