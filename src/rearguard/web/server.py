"""The socket, and the server that runs the app on it."""

import errno
import ipaddress
import os
import secrets
import socket
from collections.abc import Callable
from pathlib import Path
from threading import Thread

import ifaddr
import uvicorn

from rearguard.errors import InputError
from rearguard.web.app import create_app
from rearguard.web.guards import LOOPBACK, Access
from rearguard.web.warm_up import warm_up
from rearguard.web.workers import stop_workers


def local_addresses() -> tuple[str, ...]:
    """Lists where other devices can reach this machine, home networks before VPNs and containers."""
    found = {ipaddress.IPv4Address(ip.ip) for card in ifaddr.get_adapters() for ip in card.ips if ip.is_IPv4}
    usable = sorted(address for address in found if not (address.is_loopback or address.is_link_local))
    return tuple(sorted(map(str, usable), key=lambda address: not address.startswith("192.168.")))


def _require_writable(folder: Path) -> None:
    """Refuses to start where no tap could be saved."""
    for path in (folder, *folder.glob("*.db")):
        if not os.access(path, os.W_OK):
            raise InputError(f"{path} cannot be written to, so no tap could be saved. Choose another --data.")


class Server(uvicorn.Server):
    """It holds its port from the moment it is made."""

    def __init__(self, data: Path, port: int, share: bool) -> None:
        try:
            self.socket = socket.create_server(("" if share else LOOPBACK[0], port))
        except OSError as error:
            cause = (
                "is in use, perhaps by Rearguard" if error.errno == errno.EADDRINUSE else "cannot be opened"
            )
            raise InputError(
                f"Port {port} {cause}. Choose another with --port, or any with --port 0."
            ) from None
        # asyncio sets this only on sockets of its own making. Without it an answer can be held back 40 ms.
        self.socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        port = self.socket.getsockname()[1]
        self.access = Access(port, secrets.token_urlsafe(16), local_addresses()) if share else Access(port)
        self.app = create_app(data, self.access)
        _require_writable(data)
        super().__init__(
            uvicorn.Config(self.app, log_level="warning", ws="none", lifespan="off", proxy_headers=False)
        )

    def play(self, answering: Callable[[], None], warm: Callable[[], None]) -> None:
        """Serves until Ctrl-C. It says when it is `answering`, and later when it is at its full speed."""
        self._answering, self._warm = answering, warm
        self.run([self.socket])

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        await super().startup(sockets)
        self._answering()
        # A daemon, so that Ctrl-C does not wait for it.
        Thread(target=warm_up, args=[self._warm], daemon=True).start()

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        # uvicorn waits for every request: each open page's wait for a change, and any long job.
        self.app.state.changes.close()
        stop_workers()
        await super().shutdown(sockets)
