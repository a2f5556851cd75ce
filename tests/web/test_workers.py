"""Whatever becomes of one job, the next gets its own answer."""

import asyncio
import os
import signal
import sys
import time
from functools import partial

import httpx
import pytest
from web.serving import hold

from rearguard.errors import InputError
from rearguard.web import workers
from rearguard.web.app import create_app
from rearguard.web.guards import Access
from rearguard.web.workers import in_worker


class Unreadable:
    def __reduce__(self):
        return int, ("no number",)


def test_a_job_that_cannot_be_read_leaves_nothing_in_the_pipe():
    with pytest.raises(RuntimeError, match="no number"):
        in_worker(len, [Unreadable(), b"a long upload\n" * 100_000])
    assert in_worker(len, "four") == 4


def test_a_worker_that_dies_is_replaced():
    with pytest.raises(InputError, match="cut short"):
        in_worker(os._exit, 1)
    assert in_worker(len, "four") == 4


def test_a_job_past_its_time_is_stopped(monkeypatch):
    busy = in_worker(os.getpid)
    with monkeypatch.context() as patch:
        patch.setattr(workers, "LONGEST_JOB", 0.05)
        with pytest.raises(InputError, match="stopped after"):
            in_worker(time.sleep, 600)
    assert in_worker(os.getpid) != busy


def test_other_requests_are_answered_while_a_heavy_one_runs(monkeypatch, tmp_path):
    monkeypatch.setattr("rearguard.app.routes.questions._converted", partial(hold, tmp_path))
    transport = httpx.ASGITransport(create_app(tmp_path, Access(80)))

    async def play():
        async with httpx.AsyncClient(transport=transport, base_url="http://localhost") as client:
            heavy = asyncio.ensure_future(client.post("/api/convert", files={"files": ("all.csv", "")}))
            while not ((tmp_path / "begun").exists() or heavy.done()):
                await asyncio.sleep(0.01)
            assert (await client.post("/api/battles", json={"example": "thunderbolt"})).status_code == 201
            assert (await client.post("/api/rule", json={"scenario": {"rules": "alpha-strike"}})).is_success
            assert not heavy.done()
            (tmp_path / "release").touch()
            assert (await heavy).json() == {"files": ["all.csv"]}

    asyncio.run(play())


@pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot pause a process.")
def test_a_long_answer_survives_a_pause():
    async def paused_meanwhile():
        worker = in_worker(os.getpid)
        answer = asyncio.ensure_future(asyncio.to_thread(in_worker, bytes, 20_000_000))
        while not answer.done():
            for order in (signal.SIGSTOP, signal.SIGCONT):
                os.kill(worker, order)
                await asyncio.sleep(0.002)
        return len(answer.result())

    assert asyncio.run(paused_meanwhile()) == 20_000_000
