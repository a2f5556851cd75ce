"""Turns the app's plain routes into FastAPI's endpoints."""

import asyncio
import inspect
from collections.abc import Awaitable, Callable
from typing import Annotated, Any
from weakref import WeakValueDictionary

import anyio
import anyio.to_thread
from fastapi import Body, Depends, File, Header, Query, Request, Response, UploadFile

from rearguard.app import receipts
from rearguard.app.routing import Files, Reply, Route
from rearguard.app.service import Service
from rearguard.battle.journal import KEY_LENGTH
from rearguard.web.changes import Changes

# Requests that wait for a worker have threads of their own, so that they can never use up a tap's.
_HEAVY_THREADS = anyio.CapacityLimiter(32)
_locks_by_key: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()


async def _service(request: Request) -> Service:
    service: Service = request.app.state.service
    return service


async def _files(
    files: Annotated[list[UploadFile], File(description="One file, and any files that it names.")],
) -> Files:
    return {file.filename or "upload": await file.read() for file in files}


async def _query(request: Request) -> dict[str, str]:
    return dict(request.query_params)


_KEY = Header(
    alias="Idempotency-Key",
    max_length=KEY_LENGTH,
    description="Any text of your own. A request sent again with it counts once, or is refused again.",
)
_SOURCES = {"service": Depends(_service), "files": Depends(_files), "query": Depends(_query), "key": _KEY}


def _sourced(parameter: inspect.Parameter, route: Route) -> inspect.Parameter:
    """Returns the parameter with FastAPI's mark for where its value comes from."""
    parameter = parameter.replace(kind=parameter.KEYWORD_ONLY)
    if f"{{{parameter.name}}}" in route.path:
        return parameter
    source = Body() if parameter.name == "body" else _SOURCES.get(parameter.name, Query())
    default = None if parameter.name == "key" else parameter.default
    return parameter.replace(annotation=Annotated[parameter.annotation, source], default=default)


def response(reply: Reply) -> Response:
    return Response(reply.text, reply.status, reply.headers, reply.media_type)


def _lock_for(key: str | None) -> asyncio.Lock:
    """Requests with one key take turns, so that each finds the receipt of the one before."""
    return _locks_by_key.setdefault(key, asyncio.Lock()) if key else asyncio.Lock()


def endpoint(route: Route, changes: Changes) -> Callable[..., Awaitable[Any]]:
    def call(arguments: dict[str, Any]) -> object:
        answer = receipts.call(route, arguments)
        if route.method != "GET":
            changes.announce()
        return response(answer) if isinstance(answer, Reply) else answer

    async def answer(**arguments: Any) -> object:
        limiter = _HEAVY_THREADS if route.heavy else None
        async with _lock_for(arguments.get("key")):
            return await anyio.to_thread.run_sync(call, arguments, limiter=limiter)

    signature = inspect.signature(route.function)
    answer.__name__, answer.__doc__ = route.function.__name__, route.function.__doc__
    answer.__signature__ = signature.replace(  # type: ignore[attr-defined]
        parameters=[_sourced(parameter, route) for parameter in signature.parameters.values()],
        return_annotation=Response if signature.return_annotation is Reply else signature.return_annotation,
    )
    return answer
