import base64
import random
import re
import zlib

import numpy as np
import pytest
import zxingcpp

import rearguard
from rearguard import api
from rearguard.app.handover import position_code, read_position
from rearguard.errors import InputError

from .devices import SITE, Device


def link_on(page):
    return re.search(r'id="position-link" readonly value="([^"]*)"', page)[1]


@pytest.mark.parametrize("example", api.examples())
def test_each_example_fits_a_qr_code_and_arrives_the_same(example, tmp_path):
    sender, receiver = Device(tmp_path / "one"), Device(tmp_path / "other")
    id = sender.begin(example)
    page = sender.reply("GET", f"/battles/{id}/send").text
    assert "<title>QR code</title>" in page
    arrived = receiver.ask("POST", "/api/positions", {"link": link_on(page)})["id"]
    assert receiver.battles()[arrived]["scenario"] == sender.battles()[id]["scenario"]


PIXELS = """async ([svg, width]) => {
  const picture = new Image();
  picture.src = `data:image/svg+xml,${encodeURIComponent(svg)}`;
  await picture.decode();
  const canvas = new OffscreenCanvas(width, width).getContext("2d");
  canvas.drawImage(picture, 0, 0, width, width);
  const reds = canvas.getImageData(0, 0, width, width).data.filter((_, index) => index % 4 === 0);
  return btoa(Array.from(reds, (red) => String.fromCharCode(red)).join(""));
}"""


def test_a_scanner_reads_the_link_off_a_phones_screen(browser, tmp_path):
    sender, width = Device(tmp_path), 680
    page = sender.reply("GET", f"/battles/{sender.begin('lance-table')}/send").text
    svg = re.search(r'<div class="qr wide"><svg(.*?)</div>', page, re.DOTALL)[1]
    screen = browser.new_page()
    pixels = screen.evaluate(PIXELS, [f'<svg xmlns="http://www.w3.org/2000/svg"{svg}', width])
    screen.close()
    picture = np.frombuffer(base64.b64decode(pixels), np.uint8).reshape(width, width)
    assert zxingcpp.read_barcode(picture).text == link_on(page)
    assert link_on(page).startswith(f"{SITE}#/positions/")


def test_a_link_survives_a_message_but_not_a_cut():
    scenario = rearguard.load(api.examples()["thunderbolt"])
    code = position_code(scenario)
    link = f"{SITE}#/positions/{code}"
    for pasted in (
        code,
        f" {code.lower()}\n",
        f"Look: <{link}>.",
        f"{link[:76]}\r\n{link[76:]}",
        f"{link} see you",
    ):
        assert read_position(pasted) == scenario
    for damaged in ("", SITE, link[:-3], link[:-9], link[:90] + link[98:]):
        with pytest.raises(InputError, match="not the whole"):
            read_position(damaged)


def code_of(text):
    return base64.b32encode(zlib.compress(text)).decode()


def test_a_link_is_bounded_and_can_name_no_file():
    with pytest.raises(InputError, match="larger than the limit"):
        read_position(code_of(b" " * 9_000_000))
    with pytest.raises(InputError, match=r"plain\.board"):
        read_position(code_of(b'{"rules": "alpha-strike", "map": "plain.board"}'))


@pytest.mark.parametrize(("units", "words"), [(50, "too large for a QR code"), (700, "too large for a link")])
def test_a_large_position_says_how_it_can_go(units, words, tmp_path):
    dice = random.Random(1)
    card = {"move": 8, "armor": 1, "structure": 2, "damage": "1/1/1"}
    force = [card | {"name": dice.randbytes(80).hex()} for _ in range(units)]
    sender = Device(tmp_path)
    id = sender.begin({"rules": "alpha-strike", "units": force})
    assert words in sender.reply("GET", f"/battles/{id}/send").text


def test_the_share_page_gives_the_site_and_says_what_needs_a_server(tmp_path):
    page = Device(tmp_path).reply("GET", "/share").text
    assert all(words in page for words in (SITE, "<title>QR code</title>", "serve --share"))


def test_a_server_makes_a_link_for_the_site_that_is_typed(tmp_path):
    server = Device(tmp_path, None)
    send = f"/battles/{server.begin('thunderbolt')}/send"
    assert re.fullmatch("[A-Z2-7]+", link_on(server.reply("GET", send).text))
    assert link_on(server.reply("GET", f"{send}?site=club.example/rearguard/%23/share").text).startswith(
        f"{SITE}#/pos"
    )
    assert re.fullmatch("[A-Z2-7]+", link_on(server.reply("GET", f"{send}?site=javascript://x").text))
