"""Routes as plain functions, which any host can call.

A host fills each parameter of a route's function by its name:

| Name      | Is given                                                               |
|-----------|------------------------------------------------------------------------|
| `service` | The `Service`                                                          |
| `key`     | The request's Idempotency-Key, or None                                 |
| `files`   | The uploaded files                                                     |
| `body`    | The JSON body, checked against its annotation                          |
| `query`   | The whole query of the address                                         |
| any other | That part of the path or of the query, checked against its annotation  |

The function returns a `Reply`, or else data that is sent as JSON.
"""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple, TypeVar
from urllib.parse import quote

Key = str | None
Files = dict[str, bytes]
"""Uploads by name. A name is only ever compared with the others, never opened."""
Query = Mapping[str, str]
Function = TypeVar("Function", bound=Callable[..., Any])

MEGABYTE = 1 << 20
LARGEST_UPLOAD = 32 * MEGABYTE
LARGEST_JSON = 8 * MEGABYTE
LONGEST_JOB = 60
"""A host stops a heavy job after this many seconds."""

_MEDIA_TYPES = {
    "yaml": "application/yaml",
    "json": "application/json",
    "svg": "image/svg+xml",
    "csv": "text/csv",
    "html": "text/html",
    "rearguard": "application/octet-stream",
}


@dataclass(frozen=True)
class Reply:
    text: str | bytes
    media_type: str = "text/html"
    headers: Mapping[str, str] = field(default_factory=dict)
    status: int = 200


def download(text: str | bytes, title: str, ending: str) -> Reply:
    """Gives `text` as a file to save, named after `title`."""
    name = "-".join(re.findall(r"\w+", title.lower()))[:60] or "rearguard"
    disposition = f"attachment; filename*=UTF-8''{quote(name)}.{ending}"
    return Reply(text, _MEDIA_TYPES[ending], {"content-disposition": disposition})


class Route(NamedTuple):
    method: str
    path: str
    function: Callable[..., Any]
    status: int
    heavy: bool
    """It may take long, so a host runs it where it holds up no tap."""
    topic: str | None
    """The heading that the API's description lists it under. A page has none, and is not listed."""


class Router:
    """Collects the routes of one module."""

    def __init__(self, prefix: str = "", topic: str | None = None) -> None:
        self._prefix, self._topic = prefix, topic
        self.routes: list[Route] = []

    def add(
        self, method: str, path: str, status: int = 200, heavy: bool = False
    ) -> Callable[[Function], Function]:
        def keep(function: Function) -> Function:
            self.routes.append(Route(method, self._prefix + path, function, status, heavy, self._topic))
            return function

        return keep

    def get(self, path: str, heavy: bool = False) -> Callable[[Function], Function]:
        return self.add("GET", path, heavy=heavy)

    def post(self, path: str, status: int = 200, heavy: bool = False) -> Callable[[Function], Function]:
        return self.add("POST", path, status, heavy)
