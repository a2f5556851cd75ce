"""The plainest of web hosts, on loopback: no compression, no headers of its own, and a sub-path."""

import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from typing import ClassVar


class _Handler(SimpleHTTPRequestHandler):
    extensions_map: ClassVar = dict.fromkeys((".wasm", ".mjs", ".json"), "application/octet-stream")

    def log_request(self, code="-", size="-"):
        self.server.answered.append((self.path, int(code)))

    def log_message(self, *_):
        pass


class _Server(ThreadingHTTPServer):
    request_queue_size = 64

    def handle_error(self, *_):
        """A browser that is closed in mid-download breaks the pipe."""


class Host:
    def __init__(self, root, path="club/rearguard", port=0):
        self.folder = root / path
        self._server = _Server(("127.0.0.1", port), partial(_Handler, directory=root))
        self.answered = self._server.answered = []
        self.port = self._server.server_port
        self.url = f"http://127.0.0.1:{self.port}/{path}/"
        threading.Thread(target=self._server.serve_forever, args=[0.05], daemon=True).start()

    def stop(self):
        self._server.shutdown()
        self._server.server_close()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.stop()
