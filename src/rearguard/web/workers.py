"""Heavy work runs in other processes, where it cannot hold the interpreter lock against a tap."""

from collections.abc import Callable
from typing import TypeVar, TypeVarTuple

import anyio
import anyio.to_process

from rearguard.errors import InputError

Answer = TypeVar("Answer")
Arguments = TypeVarTuple("Arguments")

LONGEST_JOB = 60
_WORKERS = anyio.CapacityLimiter(4)


async def apart(job: Callable[[*Arguments], Answer], *arguments: *Arguments) -> Answer:
    """`job(*arguments)` from a worker process. Workers are started as needed, and kept."""
    with anyio.move_on_after(LONGEST_JOB):
        return await anyio.to_process.run_sync(job, *arguments, cancellable=True, limiter=_WORKERS)
    raise InputError(f"This was stopped after {LONGEST_JOB} seconds. The command line has no such limit.")
