"""A position as a link or a QR code. The link holds the whole position, so no server is needed."""

import base64
import json
import re
import zlib
from urllib.parse import urlsplit

from pydantic import Field

from rearguard import formats
from rearguard.app.bodies import Body, Saved
from rearguard.app.routing import LARGEST_JSON, MEGABYTE, Key, Reply, Router
from rearguard.app.screen import Screen
from rearguard.app.service import Service
from rearguard.errors import InputError
from rearguard.model import Position

router = Router("/api/positions", "Battles")
pages = Router()

LONGEST_LINK = 50_000
"""Letters. Few chat apps carry a longer message."""

_IN_LINK = "#/positions/"
_CODE = re.compile(r"(?:/positions/|^)([A-Za-z2-7]+)")
_DAMAGED = "This is not the whole of a position's link. Copy it again, to its very end."


def position_code(scenario: Position) -> str:
    """Base 32 suits a QR code best, and has no marks that a chat app would take for formatting."""
    packed = zlib.compress(json.dumps(scenario.written(), separators=(",", ":")).encode(), 9)
    return base64.b32encode(packed).decode().rstrip("=")


def read_position(link: str) -> Position:
    """Reads a link from any site, or its code alone. An email may have broken it over several lines."""
    found = list(_CODE.finditer("".join(link.split())))
    code = found[-1][1].upper() if found else ""
    unpacker = zlib.decompressobj()
    try:
        # The packed data says where it ends, so words that follow the link in a message do no harm.
        text = unpacker.decompress(base64.b32decode(code + "A" * (-len(code) % 8)), LARGEST_JSON)
    except zlib.error:
        raise InputError(_DAMAGED) from None
    if unpacker.unconsumed_tail:
        raise InputError(f"This position is larger than the limit of {LARGEST_JSON // MEGABYTE} MB.")
    if not unpacker.eof:
        raise InputError(_DAMAGED)
    return formats.read(text, "link.json").scenario


def _site_address(typed: str) -> str:
    typed = typed.strip()
    try:
        parts = urlsplit(typed if "://" in typed else f"https://{typed}")
    except ValueError:
        parts = urlsplit("")
    if parts.scheme not in ("http", "https") or not parts.netloc or re.search(r"\s", typed):
        raise InputError("The site's address should look like https://example.org/rearguard/.")
    return parts._replace(path=parts.path or "/", query="", fragment="").geturl()


def qr_code(*parts: str) -> str | None:
    """Draws the parts as one text, each in the densest alphabet that it fits. Too long a text gives None."""
    import segno

    try:
        drawn = segno.make_qr(list(parts), error="L")  # type: ignore[arg-type]
    except segno.DataOverflowError:
        return None
    return str(drawn.svg_inline(omitsize=True, light="#fff", title="QR code"))


class OpenPosition(Body):
    link: str = Field(description="From 'Send to another phone', on any site.")


@router.post("", status=201)
def begin_battle_from_link(service: Service, body: OpenPosition, key: Key) -> Saved:
    """Begins a battle from the position in a link."""
    return Saved.of(service.battles.begin(read_position(body.link), key))


@pages.get("/battles/{id}/send", heavy=True)
def send_page(service: Service, id: str, site: str = "") -> Reply:
    """A server cannot know which site the other phone uses, so there the player may type it as `site`."""
    screen = Screen(service)
    battle = service.battles.battle(id)
    code = position_code(battle.scenario)
    fits = len(code) <= LONGEST_LINK
    start, problem = service.site_address, None
    if site:
        try:
            start = _site_address(site)
        except InputError as error:
            problem = str(error)
    return screen.show(
        "send.html",
        battle=battle,
        site=site,
        problem=problem,
        fits=fits,
        link=f"{start}{_IN_LINK}{code}" if start else code,
        is_link=bool(start),
        qr_code=qr_code(start + _IN_LINK, code) if start and fits else None,
    )


@pages.get("/positions/{code}")
def receive_page(service: Service, code: str) -> Reply:
    """Opening a link saves nothing until the player asks for it."""
    return Screen(service).show("receive.html", scenario=read_position(code), code=code)
