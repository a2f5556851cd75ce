"""The app's routes on FastAPI, with the few that only a server has."""

import mimetypes
from importlib.metadata import version
from pathlib import Path
from typing import Any

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.staticfiles import StaticFiles
from pydantic import ValidationError
from starlette.exceptions import HTTPException

from rearguard.app.refusals import Refusal, Refused, refusal
from rearguard.app.routes import all_routes
from rearguard.app.service import Service
from rearguard.errors import InputError
from rearguard.model import problems_among
from rearguard.web import own_routes
from rearguard.web.changes import Changes
from rearguard.web.endpoints import endpoint, response
from rearguard.web.guards import Access, Guards
from rearguard.web.workers import in_worker

# Python reads types from the Windows registry, where .js may be text/plain: browsers refuse such a module.
mimetypes.add_type("text/javascript", ".js")

_REFUSED = {
    "422": "Bad input",
    "4XX": "401 no secret, 403 another site, 404 not found, 409 stale or illegal, 413 too large",
    "507": "The data folder cannot be written",
}
_REFUSALS: dict[int | str, dict[str, Any]] = {
    status: {"model": Refusal, "description": why} for status, why in _REFUSED.items()
}


async def _bad_input(request: Request, error: InputError | ValidationError) -> Response:
    return response(refusal(request.scope["path"], error))


async def _bad_request(request: Request, error: RequestValidationError) -> Response:
    # Each place begins with the part of the request, such as "body", which says nothing to a player.
    found = [one | {"loc": one["loc"][1:]} for one in error.errors()]
    return await _bad_input(request, InputError(problems_among(found)))


async def _bad_http(request: Request, error: HTTPException) -> Response:
    cause = "There is nothing at this address." if error.status_code == 404 else error.detail
    answer = await _bad_input(request, Refused(error.status_code, cause))
    answer.headers.update(error.headers or {})
    return answer


def create_app(data: Path, access: Access) -> FastAPI:
    # FastAPI's own documentation pages come from a CDN, so /docs is one of ours.
    app = FastAPI(
        title="Rearguard",
        version=version("rearguard"),
        description="A referee for retreats. With `--share`, send the link's key as a Bearer token.",
        docs_url=None,
        redoc_url=None,
        generate_unique_id_function=lambda route: route.name,
        exception_handlers={
            InputError: _bad_input,
            ValidationError: _bad_input,
            RequestValidationError: _bad_request,
            HTTPException: _bad_http,
        },
    )
    service = Service(data, in_worker)
    app.state.service, app.state.changes, app.state.access = service, Changes(service), access
    for route in all_routes():
        app.add_api_route(
            route.path,
            endpoint(route, app.state.changes),
            methods=[route.method],
            status_code=route.status,
            tags=[route.topic] if route.topic else None,
            responses=_REFUSALS if route.topic else None,
            include_in_schema=bool(route.topic),
        )
    app.include_router(own_routes.api, responses=_REFUSALS)
    app.include_router(own_routes.pages, include_in_schema=False)
    app.mount("/static", StaticFiles(packages=[("rearguard.app", "static")]))
    app.add_middleware(Guards, access)
    return app
