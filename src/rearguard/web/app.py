"""The app, put together."""

import mimetypes
from importlib.metadata import version
from pathlib import Path
from typing import Any

from fastapi import FastAPI
from fastapi.exceptions import RequestValidationError
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException

from rearguard.errors import InputError
from rearguard.web import pages, refusals
from rearguard.web.desk import Desk
from rearguard.web.guards import Access, Guards
from rearguard.web.routes import battles, campaigns, referee, table

# Python reads types from the Windows registry, where .js may be text/plain: browsers refuse such a module.
mimetypes.add_type("text/javascript", ".js")

_REFUSED = {
    "422": "Bad input",
    "4XX": "401 no secret, 403 another site, 404 not found, 409 stale or illegal, 413 too large",
    "507": "The data folder cannot be written",
}
_REFUSALS: dict[int | str, dict[str, Any]] = {
    status: {"model": refusals.Refusal, "description": why} for status, why in _REFUSED.items()
}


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
            InputError: refusals.bad_input,
            RequestValidationError: refusals.bad_request,
            HTTPException: refusals.bad_http,
        },
    )
    app.state.desk, app.state.access = Desk(data), access
    for part in (referee, battles, campaigns, table):
        app.include_router(part.router, prefix="/api", responses=_REFUSALS)
    app.include_router(pages.router, include_in_schema=False)
    app.mount("/static", StaticFiles(packages=[("rearguard.web", "static")]))
    app.add_middleware(Guards, access)
    return app
