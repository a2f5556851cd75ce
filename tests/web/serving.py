"""`rearguard serve` as its own process, reached over loopback."""

import subprocess
import sys
from urllib.parse import parse_qs, urlsplit

import httpx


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
        self.http = httpx.Client(base_url=self.url, headers=headers, timeout=120, trust_env=False)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.http.close()
        self.process.kill()
        self.process.communicate()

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
