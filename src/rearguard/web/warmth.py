"""Does once, at the start, what would otherwise make the first tap or drag slow."""

import asyncio
import gc
from threading import Thread

from rearguard import api
from rearguard.alphastrike import rehearsal
from rearguard.campaign import Battle, read_event
from rearguard.web import boards
from rearguard.web.desk import Memo
from rearguard.web.look import Look
from rearguard.web.templating import TEMPLATES
from rearguard.web.workers import apart


def _rehearse() -> None:
    for name in TEMPLATES.list_templates():
        TEMPLATES.get_template(name)
    rehearsal.warm_up()
    for example in ("thunderbolt", "lance-hexes"):
        battle = Battle.begin(api.load(api.examples()[example]))
        boards.battlefield(battle, Memo(battle.scenario), Look())
        unit = battle.scenario.units[0]
        for event in ({"kind": "place-unit", "at": unit.at}, {"kind": "damage", "points": 1}):
            battle.play(read_event(event | {"unit": unit.name}))
    # The compiler leaves so many objects that one sweep over them would outlast a tap.
    gc.freeze()


async def warm_up() -> None:
    # A daemon, so that Ctrl-C does not wait for the compiler.
    thread = Thread(target=_rehearse, daemon=True)
    thread.start()
    while thread.is_alive():
        await asyncio.sleep(0.1)
    # By now the worker finds the kernels already compiled.
    await apart(rehearsal.warm_up)
