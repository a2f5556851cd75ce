"""`rearguard serve` as its own process, reached over loopback."""

import asyncio
import subprocess
import sys
import time
from urllib.parse import parse_qs, urlsplit

import httpx


def hold(folder, files):
    """A heavy job, for as long as a test needs one. It is here because a worker must import it."""
    (folder / "begun").touch()
    while not (folder / "release").exists():
        time.sleep(0.01)
    return {"files": list(files)}


def client_of(app):
    """It calls the app in this process, with no socket."""

    async def answer(request):
        response = await httpx.ASGITransport(app).handle_async_request(request)
        return httpx.Response(response.status_code, headers=response.headers, content=await response.aread())

    return httpx.Client(
        base_url="http://127.0.0.1:8642",
        transport=httpx.MockTransport(lambda sent: asyncio.run(answer(sent))),
    )


class Served:
    def __init__(self, data, *options, port=0):
        self.data = data
        command = ["serve", "--port", str(port), "--data", str(data), "--no-browser", *options]
        self.process = subprocess.Popen(
            [sys.executable, "-m", "rearguard", *command], stdout=subprocess.PIPE, encoding="utf-8"
        )
        self.printed = []
        for line in self.process.stdout:
            self.printed.append(line)
            if "Ctrl-C" in line:
                break
        self.link = self.printed[0].split()[-1]
        link = urlsplit(self.link)
        self.port, self.url = link.port, f"http://{link.netloc}"
        self.key = parse_qs(link.query).get("key", [None])[0]
        headers = {"authorization": f"Bearer {self.key}"} if self.key else {}
        # It lets go of an idle connection well before the server does, and so never writes to a closing one.
        limits = httpx.Limits(keepalive_expiry=1)
        self.http = httpx.Client(
            base_url=self.url, headers=headers, timeout=120, limits=limits, trust_env=False
        )

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.http.close()
        self.process.kill()
        self.process.wait()
        self.process.stdout.close()

    def begin(self, start):
        """The id of a new battle, from a scenario or the name of an example."""
        body = {"example" if isinstance(start, str) else "scenario": start}
        return self.http.post("/api/battles", json=body).raise_for_status().json()["id"]

    def play(self, id, kind, key=None, **event):
        headers = {"Idempotency-Key": key} if key else {}
        return self.http.post(f"/api/battles/{id}/events", json={"kind": kind, **event}, headers=headers)

    def battle(self, id):
        return self.http.get(f"/api/battles/{id}").raise_for_status().json()

    def marked(self, id, unit):
        return next(sheet["marked"] for sheet in self.battle(id)["sheets"] if sheet["unit"] == unit)
