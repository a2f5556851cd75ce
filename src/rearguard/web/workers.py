"""Heavy work runs in other processes, where it cannot hold the interpreter lock against a tap.

Each job and each answer is one whole message, so nothing that goes wrong with one can confuse the next.
The standard pools cannot stop one job, and neither they nor anyio's survive a worker killed in mid-answer.
"""

import multiprocessing
import pickle
import signal
import threading
import traceback
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from multiprocessing.connection import Connection
from typing import Any, TypeVar, TypeVarTuple

from rearguard.app.routing import LONGEST_JOB
from rearguard.errors import InputError

Answer = TypeVar("Answer")
Arguments = TypeVarTuple("Arguments")

_AT_ONCE = threading.Semaphore(4)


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

    def ask(self, message: bytes) -> Any:
        try:
            self._pipe.send_bytes(message)
            if self._pipe.poll(LONGEST_JOB):
                return self._pipe.recv()
            cause = f"This was stopped after {LONGEST_JOB} seconds. The command line has no such limit."
        except (EOFError, OSError):
            cause = "This was cut short: Rearguard is stopping, or memory ran out."
        self.process.kill()
        raise InputError(cause)


_lock = threading.Lock()
_idle: list[_Worker] = []
_under_way: dict[bytes, Future[Any]] = {}
_stopped = threading.Event()


def stop_workers() -> None:
    _stopped.set()
    for process in multiprocessing.active_children():
        process.kill()


def in_worker(job: Callable[[*Arguments], Answer], /, *arguments: *Arguments) -> Answer:
    """Returns `job(*arguments)` from a worker. Phones that ask the same at the same time share one job."""
    message, own = pickle.dumps((job, arguments)), Future[Answer]()
    shared: Future[Answer] = _under_way.setdefault(message, own)
    if shared is own:
        try:
            own.set_result(_run(message))
        except Exception as trouble:
            own.set_exception(trouble)
        finally:
            del _under_way[message]
    return shared.result()


def _run(message: bytes) -> Any:
    """A job's time runs from when it has a worker, not while it waits its turn."""
    with _AT_ONCE:
        with _lock:
            if _stopped.is_set():
                raise InputError("Rearguard is stopping.")
            _idle[:] = [worker for worker in _idle if worker.process.is_alive()]
            worker = _idle.pop() if _idle else _Worker()
        answer = worker.ask(message)
        with _lock:
            _idle.append(worker)
    if isinstance(answer, Exception):
        raise answer
    return answer
