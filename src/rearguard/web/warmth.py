"""Does once, at the start, what would otherwise make the first tap or drag slow."""

import asyncio
import gc
from collections.abc import Callable
from contextlib import suppress
from threading import Thread

from rearguard import api
from rearguard.alphastrike.movement import warm_up as rehearsal
from rearguard.campaign import Battle, read_event
from rearguard.errors import InputError
from rearguard.web import boards
from rearguard.web.desk import Memo
from rearguard.web.look import Look
from rearguard.web.templating import TEMPLATES
from rearguard.web.workers import apart


def _rehearse_pages() -> None:
    for name in TEMPLATES.list_templates():
        TEMPLATES.get_template(name)
    battle = Battle.begin(api.load(api.examples()["thunderbolt"]))
    boards.battlefield(battle, Memo(battle.scenario), Look())
    for event in ({"kind": "damage", "points": 1}, {"kind": "place-unit", "at": (9, 9)}, {"kind": "move"}):
        battle.play(read_event(event | {"unit": "Thunderbolt"}))


async def _in_background(job: Callable[[], None]) -> None:
    # A daemon, so that Ctrl-C does not wait for it.
    thread = Thread(target=job, daemon=True)
    thread.start()
    while thread.is_alive():
        await asyncio.sleep(0.05)


async def warm_up(done: Callable[[], None]) -> None:
    # After an install the kernels take many seconds to compile. A worker does that, out of the way of taps,
    # and this process only loads the result; unless the worker failed or ran out of time.
    with suppress(InputError, RuntimeError):
        await asyncio.gather(_in_background(_rehearse_pages), apart(rehearsal.warm_up))
    await _in_background(rehearsal.warm_up)
    # numba leaves so many objects that one sweep over them would outlast a tap.
    gc.freeze()
    done()
