"""The app on one device, called with no browser."""

import json

from rearguard.site.dispatch import Request
from rearguard.site.in_browser import App

SITE = "https://club.example/rearguard/"


class Device:
    def __init__(self, folder, site_address=SITE):
        self.folder, self._app = folder, App(folder, site_address)

    def reply(self, method, address, body=None, **files):
        return self._app.reply(Request(method, address, body=json.dumps(body), files=files))

    def ask(self, method, address, body=None, **files):
        reply = self.reply(method, address, body, **files)
        assert reply.status < 300, reply.text
        return json.loads(reply.text or "null")

    def begin(self, start):
        return self.ask("POST", "/api/battles", {"example" if isinstance(start, str) else "scenario": start})[
            "id"
        ]

    def hit(self, id, points):
        self.ask("POST", f"/api/battles/{id}/events", {"kind": "damage", "unit": "Dragon", "points": points})

    def battles(self):
        return {
            one["id"]: self.ask("GET", f"/api/battles/{one['id']}") for one in self.ask("GET", "/api/battles")
        }
