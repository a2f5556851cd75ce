"""Does once, at the start, what would otherwise make the first tap or drag slow."""

import gc
from collections.abc import Callable
from contextlib import suppress

from rearguard.app.screens import all_screens
from rearguard.app.templating import templates
from rearguard.errors import InputError
from rearguard.web.workers import in_worker


def warm_up(ready: Callable[[], None]) -> None:
    """Calls `ready` once ordinary battles are quick, and goes on to what only large ones need."""
    for screens in all_screens():
        if screens.warm_up:
            screens.warm_up()
    ready()
    for name in templates().list_templates():
        templates().get_template(name)
    # After an install the kernels take many seconds to compile. A worker does that, out of the way of taps,
    # and this process only loads the result; unless the worker failed or ran out of time.
    for screens in all_screens():
        if screens.compile_kernels:
            with suppress(InputError, RuntimeError):
                in_worker(screens.compile_kernels)
            screens.compile_kernels()
    # numba leaves so many objects that one sweep over them would outlast a tap.
    gc.freeze()
