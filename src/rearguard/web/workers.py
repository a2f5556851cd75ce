"""Heavy work runs in other processes, where it cannot hold the interpreter lock against a tap.

Each job and each answer is one whole message, so nothing that goes wrong with one can confuse the next.
anyio.to_process does not promise that, and the standard pools cannot stop one job.
"""

import multiprocessing
import pickle
import signal
import traceback
from collections.abc import Callable
from contextlib import suppress
from multiprocessing.connection import Connection
from typing import Any, TypeVar, TypeVarTuple

import anyio
import anyio.to_thread

from rearguard.errors import InputError

Answer = TypeVar("Answer")
Arguments = TypeVarTuple("Arguments")

LONGEST_JOB = 60
_AT_ONCE = anyio.CapacityLimiter(4)


def _work(pipe: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the server, which then ends its workers.
    with suppress(EOFError, ConnectionError):  # The server has gone.
        while True:
            message = pipe.recv_bytes()
            try:
                job, arguments = pickle.loads(message)
                answer = pickle.dumps(job(*arguments))
            except InputError as refusal:
                answer = pickle.dumps(refusal)
            except Exception:
                answer = pickle.dumps(RuntimeError(traceback.format_exc()))
            pipe.send_bytes(answer)


class _Worker:
    def __init__(self) -> None:
        context = multiprocessing.get_context("spawn")
        self._pipe, theirs = context.Pipe()
        self.process = context.Process(target=_work, args=[theirs], daemon=True)
        with theirs:
            self.process.start()

    def ask(self, job: Callable[..., object], arguments: object) -> Any:
        try:
            self._pipe.send((job, arguments))
            return self._pipe.recv()
        except (EOFError, OSError):
            raise InputError("This was cut short: Rearguard is stopping, or memory ran out.") from None


_idle: list[_Worker] = []


def stop_workers() -> None:
    for process in multiprocessing.active_children():
        process.kill()


async def apart(job: Callable[[*Arguments], Answer], *arguments: *Arguments) -> Answer:
    """`job(*arguments)` from a worker. Its time runs from when it has one, not while it waits its turn."""
    async with _AT_ONCE:
        _idle[:] = [worker for worker in _idle if worker.process.is_alive()]
        worker = _idle.pop() if _idle else _Worker()
        try:
            with anyio.fail_after(LONGEST_JOB):
                answer: Answer = await anyio.to_thread.run_sync(
                    worker.ask, job, arguments, abandon_on_cancel=True
                )
        except BaseException as trouble:
            worker.process.kill()
            if isinstance(trouble, TimeoutError):
                cause = f"This was stopped after {LONGEST_JOB} seconds. The command line has no such limit."
                raise InputError(cause) from None
            raise
        _idle.append(worker)
    if isinstance(answer, Exception):
        raise answer
    return answer
