"""Tells waiting pages that something was saved."""

import asyncio
import secrets
from concurrent.futures import Future
from threading import Lock

LONGEST_WAIT = 20
"""Seconds. Short enough that a page soon notices a connection that died silently."""


class Changes:
    """A stamp that is new after every write and every restart."""

    def __init__(self) -> None:
        self.stamp = secrets.token_hex(8)
        self._next: Future[None] = Future()
        self._lock = Lock()
        self._closed = False

    def announce(self) -> None:
        """May be called from any thread."""
        with self._lock:
            self.stamp = secrets.token_hex(8)
            happened, self._next = self._next, Future()
        happened.set_result(None)

    def close(self) -> None:
        """From now on nobody is kept waiting."""
        self._closed = True
        self.announce()

    async def after(self, seen: str) -> str:
        """The stamp, as soon as it is not the one `seen`."""
        coming = self._next
        if seen == self.stamp and not self._closed:
            await asyncio.wait([asyncio.wrap_future(coming)], timeout=LONGEST_WAIT)
        return self.stamp
