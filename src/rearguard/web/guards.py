"""What every request must pass before the app sees it, and the headers that every answer carries."""

import secrets
from dataclasses import dataclass

from starlette.datastructures import MutableHeaders
from starlette.exceptions import HTTPException
from starlette.formparsers import MultiPartParser
from starlette.requests import Request
from starlette.responses import RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from rearguard.app.refusals import Refused, refusal
from rearguard.app.routing import LARGEST_JSON, LARGEST_UPLOAD, MEGABYTE
from rearguard.web.endpoints import response

LOOPBACK = ("127.0.0.1", "localhost")
COOKIE_SECONDS = 7 * 24 * 3600
HEADERS = {
    "content-security-policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
        "form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "cross-origin-resource-policy": "same-origin",
    "referrer-policy": "same-origin",
    "x-content-type-options": "nosniff",
}

# Starlette would otherwise spill an upload of over a megabyte into a temporary file.
MultiPartParser.spool_max_size = LARGEST_UPLOAD


@dataclass(frozen=True)
class Access:
    """Who may come in. With a `secret`, so may other devices, by any of this machine's `addresses`."""

    port: int
    secret: str | None = None
    addresses: tuple[str, ...] = ()

    @property
    def hosts(self) -> set[str]:
        names = {*LOOPBACK, *self.addresses}
        return {f"{name}:{self.port}" for name in names} | (names if self.port == 80 else set())

    @property
    def cookie(self) -> str:
        """Cookies ignore the port, so two servers on one machine need a name each."""
        return f"rearguard-{self.port}"

    def link(self, address: str = LOOPBACK[0]) -> str:
        return f"http://{address}:{self.port}/" + (f"?key={self.secret}" if self.secret else "")

    def opens(self, key: str) -> bool:
        return self.secret is None or secrets.compare_digest(key.encode(), self.secret.encode())


class Guards:
    def __init__(self, app: ASGIApp, access: Access) -> None:
        self.app, self.access = app, access

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers.update(HEADERS)
                headers.setdefault("cache-control", "no-cache")
            await send(message)

        request = Request(scope)
        answer = self._stranger(request) or self._without_secret(request) or self.app
        return await answer(scope, _limited(request, receive), send_with_headers)

    def _stranger(self, request: Request) -> ASGIApp | None:
        host = request.headers.get("host", "").lower()
        if host not in self.access.hosts:
            return _refused(request, 403, "Rearguard answers only at the link that it printed.")
        # A link from elsewhere may open a page. No other site may ask for anything more.
        embedded = request.headers.get("sec-fetch-site") in ("cross-site", "same-site") and (
            request.method != "GET" or request.headers.get("sec-fetch-dest") != "document"
        )
        if embedded or request.headers.get("origin", f"http://{host}") != f"http://{host}":
            return _refused(request, 403, "Another site cannot use Rearguard.")
        return None

    def _without_secret(self, request: Request) -> ASGIApp | None:
        access, key = self.access, request.query_params.get("key", "")
        if access.secret and access.opens(key) and request.method == "GET" and _is_a_page(request):
            # The secret moves into a cookie, out of the address bar.
            page = request.url.remove_query_params("key")
            welcome = RedirectResponse(f"{page.path}?{page.query}" if page.query else page.path, 303)
            welcome.set_cookie(access.cookie, key, COOKIE_SECONDS, httponly=True, samesite="lax")
            return welcome
        bearer = request.headers.get("authorization", "").removeprefix("Bearer ")
        if any(map(access.opens, (key, bearer, request.cookies.get(access.cookie, "")))):
            return None
        cause = "This table is private. Scan its QR code, or open the link that rearguard serve printed."
        answer = _refused(request, 401, cause)
        answer.headers["www-authenticate"] = "Bearer"
        return answer


def _is_a_page(request: Request) -> bool:
    path: str = request.scope["path"]
    return path in ("/", "/share", "/docs") or path.startswith(("/battles/", "/campaigns/", "/tour/"))


def _refused(request: Request, status: int, cause: str) -> Response:
    return response(refusal(request.scope["path"], Refused(status, cause)))


def _limited(request: Request, receive: Receive) -> Receive:
    """Wraps `receive`, to refuse a body as soon as it is declared or found to be too large."""
    upload = request.headers.get("content-type", "").startswith("multipart/form-data")
    limit = LARGEST_UPLOAD if upload else LARGEST_JSON
    declared, received = int(request.headers.get("content-length", 0)), 0

    async def counted() -> Message:
        nonlocal received
        if declared <= limit:
            message = await receive()
            received += len(message.get("body", b""))
            if received <= limit:
                return message
        raise HTTPException(413, f"That is larger than the limit of {limit // MEGABYTE} MB.")

    return counted
