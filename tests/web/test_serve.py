"""The command."""

import json
import os
import signal
import socket
import sys
import webbrowser
from contextlib import closing
from http.client import HTTPConnection
from queue import Queue

import pytest
from web.serving import Served

from rearguard import cli
from rearguard.web.server import Server


def refusal(capsys, *options):
    with pytest.raises(SystemExit) as stop:
        cli.main(["serve", "--no-browser", *map(str, options)])
    assert stop.value.code == 2
    return capsys.readouterr().err


def test_a_busy_port_is_named(capsys, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert f"Port {port} is in use" in refusal(capsys, "--port", port, "--data", tmp_path)


def test_a_data_folder_that_cannot_be_used_is_named(capsys, tmp_path):
    (tmp_path / "file").touch()
    assert "cannot be used as the data folder" in refusal(capsys, "--port", 0, "--data", tmp_path / "file")


@pytest.mark.parametrize("locked", ["", "battles.db"])
def test_it_does_not_start_where_no_tap_could_be_saved(capsys, monkeypatch, tmp_path, locked):
    (tmp_path / "battles.db").touch()
    # Root may write to any file, so a mode of 0o555 would show nothing there.
    monkeypatch.setattr(os, "access", lambda path, mode: (path, mode) != (tmp_path / locked, os.W_OK))
    assert f"{tmp_path / locked} cannot be written to" in refusal(capsys, "--port", 0, "--data", tmp_path)


def test_a_foreign_store_is_refused_and_left_alone(capsys, tmp_path):
    (store := tmp_path / "battles.db").write_text("Not a database at all, but someone's notes.")
    assert "battles.db" in refusal(capsys, "--port", 0, "--data", tmp_path)
    assert store.read_text().endswith("notes.")


def test_it_listens_on_loopback_and_opens_the_browser(monkeypatch, tmp_path):
    opened, bound = Queue(), []

    def play(server, answering, warm):
        with server.socket:
            bound.append(server.socket.getsockname())
        warm()

    monkeypatch.setattr(Server, "play", play)
    monkeypatch.setattr(webbrowser, "open", opened.put)
    with pytest.raises(SystemExit):
        cli.main(["serve", "--port", "0", "--data", str(tmp_path)])
    ((address, port),) = bound
    assert (address, opened.get(timeout=30)) == ("127.0.0.1", f"http://127.0.0.1:{port}/")


def test_sharing_prints_a_link_and_a_code(monkeypatch, capsys, tmp_path):
    def play(server, answering, warm):
        server.socket.close()
        answering()

    monkeypatch.setattr(Server, "play", play)
    monkeypatch.setattr("rearguard.web.server.local_addresses", lambda: ("192.0.2.7",))
    with pytest.raises(SystemExit):
        cli.main(["serve", "--share", "--no-browser", "--port", "0", "--data", str(tmp_path)])
    printed = capsys.readouterr().out
    assert "scan this or open http://192.0.2.7:" in printed
    assert sum("\x1b[7m" in line for line in printed.splitlines()) >= 25


def test_it_says_when_it_is_warm(served):
    assert served.process.stdout.readline().startswith("Warming up")
    assert served.process.stdout.readline() == "Ready.\n"


@pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot send Ctrl-C to one process.")
def test_ctrl_c_stops_a_shared_server_while_a_page_waits(tmp_path):
    with Served(tmp_path, "--share") as server, closing(HTTPConnection("127.0.0.1", server.port)) as page:
        stamp = server.http.get("/api/changes").json()["stamp"]
        page.request("GET", f"/api/changes?seen={stamp}&key={server.key}")
        # Once a later request has been answered, the server has taken up the page's.
        assert server.http.get("/", headers={"authorization": ""}).status_code == 401
        server.process.send_signal(signal.SIGINT)
        assert json.load(page.getresponse())["stamp"] != stamp
        assert server.process.wait() in (130, 0)  # 0 if the tests run as a background job.
