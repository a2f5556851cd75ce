"""`--share` as a phone meets it: from another host, by the link in the QR code. The test makes both hosts."""

import json
import os
import re
import shutil
import subprocess
import sys

import numpy as np
import pytest
import zxingcpp

TABLE, PHONE = "192.0.2.1", "192.0.2.2"
PLAY = """
import json, sys, httpx
link = sys.argv[1]
with httpx.Client(base_url=link.partition("/?")[0], follow_redirects=True, trust_env=False) as phone:
    stranger = phone.get("/").status_code
    page = phone.get(link).text
    id = phone.post("/api/battles", json={"example": "civil-war"}).json()["id"]
    turn = phone.post(f"/api/battles/{id}/events", json={"kind": "end-turn"}).json()["turn"]
    script = phone.get("/static/main.js").status_code
    print(json.dumps([stranger, "Start a new battle" in page, script, turn]))
"""


def ip(*words):
    subprocess.run(["ip", *words], check=True, capture_output=True)


@pytest.fixture
def hosts():
    """Two network namespaces with one wire between them, and none to anywhere else."""
    table, phone = (f"rearguard-{name}-{os.getpid()}" for name in ("table", "phone"))
    if (
        not shutil.which("ip")
        or subprocess.run(["ip", "netns", "add", table], capture_output=True).returncode
    ):
        pytest.skip("Making a network namespace takes Linux, iproute2 and root.")
    try:
        ip("netns", "add", phone)
        ip("-n", table, "link", "add", "wire", "type", "veth", "peer", "name", "wire", "netns", phone)
        for host, address in ((table, TABLE), (phone, PHONE)):
            ip("-n", host, "address", "add", f"{address}/24", "dev", "wire")
            ip("-n", host, "link", "set", "wire", "up")
            ip("-n", host, "link", "set", "lo", "up")
        yield [["ip", "netns", "exec", host, sys.executable] for host in (table, phone)]
    finally:
        for host in (table, phone):
            subprocess.run(["ip", "netns", "delete", host], capture_output=True)


def scanned(printed):
    """Reads the code off the terminal, where a light square is two spaces in reverse video."""
    rows = [re.findall(r"\x1b\[(7|49)m( +)", line) for line in printed if "\x1b[7m" in line]
    squares = [[255 * (style == "7") for style, run in row for _ in run[::2]] for row in rows]
    picture = np.kron(np.array(squares), np.ones((6, 6))).astype(np.uint8)
    return zxingcpp.read_barcode(picture).text


def test_a_phone_on_another_host_joins_by_the_qr_code(hosts, tmp_path):
    table, phone = hosts
    serve = ["-m", "rearguard", "serve", "--share", "--no-browser", "--data", tmp_path]
    with subprocess.Popen([*table, *serve], stdout=subprocess.PIPE, encoding="utf-8") as server:
        try:
            printed = []
            for line in server.stdout:
                printed.append(line)
                if "Ctrl-C" in line:
                    break
            link = scanned(printed)
            assert link.startswith(f"http://{TABLE}:8642/?key=")
            played = subprocess.run([*phone, "-c", PLAY, link], capture_output=True, text=True, check=True)
            assert json.loads(played.stdout) == [401, True, 200, 2]
        finally:
            server.kill()
