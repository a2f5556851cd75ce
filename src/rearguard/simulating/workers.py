"""Plays a study's chunks in other processes, on this machine or on a Dask cluster."""

import multiprocessing
import os
import signal
import sys
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterator
from concurrent.futures import BrokenExecutor, CancelledError, ProcessPoolExecutor
from contextlib import contextmanager
from multiprocessing.connection import Connection, wait
from multiprocessing.process import BaseProcess
from types import ModuleType
from typing import Any, cast

from rearguard.alphastrike.simulation.games import finish
from rearguard.alphastrike.simulation.study import Chunk, Player, Progress, Study
from rearguard.alphastrike.simulation.tally import Tally
from rearguard.errors import InputError, quoted

_SECONDS_TO_CONNECT = 10
_LEAST_CHUNK = 100

# A Dask worker plays several chunks at once in threads, which must not share tables.
_kept = threading.local()
_abandoned = threading.Event()


def cores() -> int:
    """Counts the cores that this process may use."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def play_chunk(study: Study, chunk: Chunk) -> Tally:
    """Runs in a worker, which keeps its tables from one chunk of a study to the next."""
    if not hasattr(_kept, "player") or _kept.player.study.key != study.key:
        _kept.player = Player(study)
    player: Player = _kept.player
    return finish(_until_abandoned(player.play(chunk)))


def _until_abandoned(work: Generator[float, None, Tally]) -> Generator[float, None, Tally]:
    try:
        while not _abandoned.is_set():
            yield next(work)
    except StopIteration as end:
        return cast(Tally, end.value)
    raise CancelledError


def _spread(progress: Progress, submit: Callable[[Chunk], Any], workers: int) -> Iterator[None]:
    """Keeps the workers busy with a few chunks each, so that memory does not grow with the games."""
    pending: deque[Any] = deque()
    for chunk in progress.study.chunks(most=max(progress.total // (2 * workers), _LEAST_CHUNK)):
        pending.append(submit(chunk))
        if len(pending) > 3 * workers:
            progress.add(pending.popleft().result())
            yield
    while pending:
        progress.add(pending.popleft().result())
        yield


def in_processes(progress: Progress, jobs: int) -> Iterator[None]:
    """Plays the whole study into `progress`, and pauses after each chunk. Closing it ends the processes."""
    context = multiprocessing.get_context("spawn")
    # Closing a pipe tells every worker to stop, and cannot hang on one that was killed, as an Event can.
    stop_signal, stop = context.Pipe(duplex=False)

    def submit(chunk: Chunk) -> Any:
        with _quiet_start():
            return pool.submit(play_chunk, progress.study, chunk)

    pool = ProcessPoolExecutor(jobs, context, initializer=_start_worker, initargs=(stop_signal,))
    with stop_signal, pool, stop:
        try:
            yield from _spread(progress, submit, jobs)
        except BrokenExecutor:
            raise InputError("A worker was ended from outside, as happens when memory runs out.") from None


@contextmanager
def _quiet_start() -> Iterator[None]:
    """A process started in this does not run the caller's script again, and leaves Ctrl-C to its parent."""
    script, sys.modules["__main__"] = sys.modules["__main__"], ModuleType("__main__")
    in_main_thread = threading.current_thread() is threading.main_thread()
    handler = signal.signal(signal.SIGINT, signal.SIG_IGN) if in_main_thread else None
    try:
        yield
    finally:
        sys.modules["__main__"] = script
        if handler is not None:
            signal.signal(signal.SIGINT, handler)


def _start_worker(stop_signal: Connection) -> None:
    """Has the worker drop its chunk as soon as it is told to stop, and end if its parent has gone."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)

    def watch() -> None:
        wait([stop_signal])
        _abandoned.set()
        cast(BaseProcess, multiprocessing.parent_process()).join()
        os._exit(0)

    threading.Thread(target=watch, daemon=True).start()


def on_dask(progress: Progress, address: str) -> Iterator[None]:
    """Plays the whole study into `progress` on a cluster, which plays a lost worker's chunks again."""
    try:
        from distributed import Client, KilledWorker
    except ImportError:
        raise InputError("Dask is not installed. Install it with: pip install 'rearguard[dask]'") from None
    try:
        client: Any = Client(address, timeout=_SECONDS_TO_CONNECT, set_as_default=False)  # type: ignore[no-untyped-call]
    except (OSError, ValueError) as error:
        raise InputError(f"No Dask scheduler answers at {quoted(address)}: {error}") from None

    def submit(chunk: Chunk) -> Any:
        return client.submit(play_chunk, progress.study, chunk, pure=False)

    with client:
        try:
            yield from _spread(progress, submit, max(sum(client.nthreads().values()), 1))
        except (CancelledError, KilledWorker, ImportError, OSError) as error:
            raise InputError(
                f"The Dask cluster could not finish, and its workers need this version of Rearguard: {error}"
            ) from None
