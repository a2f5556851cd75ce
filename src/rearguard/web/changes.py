"""Tells waiting pages that something was saved."""

import asyncio
import secrets
import time
from concurrent.futures import Future
from contextlib import suppress
from threading import Lock

from rearguard.app.service import Service

LONGEST_WAIT = 20
"""This many seconds is short enough that a page soon notices a connection that died silently."""
_SECONDS_BETWEEN_LOOKS = 1


class Changes:
    """Gives the service a new stamp after every write, another program's too, and every restart."""

    def __init__(self, service: Service) -> None:
        self._service = service
        self._next: Future[None] = Future()
        self._lock = Lock()
        self._closed = False
        self.announce()

    def _files(self) -> dict[str, int]:
        """Returns when each file of the data folder was last written."""
        written = {}
        for path in self._service.folder.glob("*.db"):
            with suppress(OSError):  # It was deleted just now.
                written[path.name] = path.stat().st_mtime_ns
        return written

    def announce(self) -> None:
        """Sets a new stamp, and wakes all who wait. Any thread may call this."""
        with self._lock:
            self._written = self._files()
            self._service.stamp = secrets.token_hex(8)
            happened, self._next = self._next, Future()
        happened.set_result(None)

    def close(self) -> None:
        """From now on nobody is kept waiting."""
        self._closed = True
        self.announce()

    async def after(self, seen: str) -> str:
        """Returns the stamp, as soon as it is not the one `seen`."""
        deadline = time.monotonic() + LONGEST_WAIT
        coming = asyncio.wrap_future(self._next)
        while seen == self._service.stamp and not self._closed and time.monotonic() < deadline:
            await asyncio.wait([coming], timeout=_SECONDS_BETWEEN_LOOKS)
            if self._files() != self._written:
                self.announce()
        return self._service.stamp
