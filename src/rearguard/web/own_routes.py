"""The routes that only a server has: word of changes, the link for other phones, and the API's list."""

from importlib.resources import files

import segno
from fastapi import APIRouter, Request, Response

from rearguard.app.screen import Screen
from rearguard.views.data import Json
from rearguard.web.endpoints import response

api = APIRouter(prefix="/api", tags=["Changes"])
pages = APIRouter()


@api.get("/changes")
async def wait_for_change(request: Request, seen: str = "") -> Json:
    """Gives a new `stamp` as soon as anything is saved after the one `seen`; otherwise the same, in 20 s."""
    return {"stamp": await request.app.state.changes.after(seen)}


@pages.get("/favicon.ico")
def favicon() -> Response:
    # Browsers ask again whenever the address changes, which here is every few taps.
    icon = files("rearguard.app").joinpath("static", "icon.svg").read_bytes()
    return Response(icon, media_type="image/svg+xml", headers={"cache-control": "max-age=86400"})


@pages.get("/share")
def share(request: Request) -> Response:
    access = request.app.state.access
    links = [access.link(address) for address in access.addresses]
    codes = {
        link: segno.make_qr(link).svg_inline(omitsize=True, light="#fff", title="QR code") for link in links
    }
    return response(Screen(request.app.state.service).show("share.html", codes=codes))


@pages.get("/docs")
def reference(request: Request) -> Response:
    return response(Screen(request.app.state.service).show("reference.html", openapi=request.app.openapi()))
