"""Runs the app in a browser's worker. static/worker.js calls it, and stores the data folder."""

import gc
import traceback
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from jinja2 import FileSystemBytecodeCache

from rearguard.app.handover import qr_code
from rearguard.app.refusals import Refused, refusal
from rearguard.app.routes import all_routes
from rearguard.app.routing import LARGEST_JSON, LARGEST_UPLOAD, MEGABYTE, Reply, Route, Router
from rearguard.app.screen import Screen
from rearguard.app.screens import all_screens
from rearguard.app.service import Service
from rearguard.app.templating import templates
from rearguard.errors import InputError
from rearguard.site.dispatch import Request, answer

APP_FOLDER = Path(__file__).parents[2]
BUILT_IN_CARDS = "cards.json"
COMPILED_TEMPLATES = "templates"

_FULL = (
    "This browser's storage is full, so that was not saved. "
    "Delete a battle or free some room on the device, and try again."
)
_NO_STORAGE = (
    "This browser refuses to store anything for Rearguard, so nothing was saved. "
    "Allow cookies and site data for this site, and open it again."
)

pages = Router()


@pages.get("/share")
def share(service: Service) -> Reply:
    address = service.site_address or ""
    return Screen(service).show("share_site.html", address=address, qr_code=qr_code(address))


def site_routes() -> list[Route]:
    return [*all_routes(), *pages.routes]


class App:
    def __init__(self, folder: Path, site_address: str | None = None, cards: Path | None = None) -> None:
        self._folder, self._site_address, self._cards = folder, site_address, cards
        self._routes = site_routes()
        self._service: Service | None = None

    def reply(self, request: Request, stamp: str = "") -> Reply:
        try:
            _check_size(request)
            service = self._opened()
            service.stamp = stamp
            return answer(service, self._routes, request)
        except InputError as error:
            return refusal(request.path, error)

    def forget(self) -> None:
        """Drops what is remembered of the folder, because the last write to it could not be stored."""
        self._service = None

    def warm_up(self) -> None:
        for screens in all_screens():
            if screens.warm_up:
                screens.warm_up()
        if self._service:
            self._service.card_file.cards()
        gc.freeze()

    def _opened(self) -> Service:
        if self._service is None:
            service = self._service = Service(self._folder, hosting="site")
            service.site_address = self._site_address
            service.card_file.built_in = self._cards
        return self._service


def _check_size(request: Request) -> None:
    size = sum(map(len, request.files.values())) or len(request.body or "")
    limit = LARGEST_UPLOAD if request.files else LARGEST_JSON
    if size > limit:
        raise Refused(413, f"That is larger than the limit of {limit // MEGABYTE} MB.")


class Bridge:
    """Takes JavaScript's values, and gives each reply as its status, its headers and its bytes."""

    def __init__(self, folder: str, site_address: str) -> None:
        _use_compiled_templates()
        cards = APP_FOLDER / BUILT_IN_CARDS
        self.app = App(Path(folder), site_address, cards if cards.exists() else None)

    def answer(self, asked: Any, files: Iterable[Any], stamp: str) -> tuple[int, dict[str, str], bytes]:
        uploads = {name or "upload": content.to_bytes() for name, content in files}
        request = Request(asked.method, asked.address, asked.key or None, asked.body or None, uploads)
        try:
            return _parts(self.app.reply(request, stamp))
        except Exception:
            traceback.print_exc()
            return _parts(refusal(request.path, Refused(500, "Something went wrong in Rearguard.")))

    def refuse_for_storage(self, address: str, error_name: str) -> tuple[int, dict[str, str], bytes]:
        cause = _FULL if error_name == "QuotaExceededError" else _NO_STORAGE
        return _parts(refusal(address, Refused(507, cause)))


def _parts(reply: Reply) -> tuple[int, dict[str, str], bytes]:
    content = reply.text.encode() if isinstance(reply.text, str) else reply.text
    return reply.status, {"content-type": reply.media_type, **reply.headers}, content


def _use_compiled_templates() -> None:
    templates().bytecode_cache = FileSystemBytecodeCache(str(APP_FOLDER / COMPILED_TEMPLATES))


def compile_templates() -> None:
    (APP_FOLDER / COMPILED_TEMPLATES).mkdir()
    _use_compiled_templates()
    for name in templates().list_templates():
        templates().get_template(name)
