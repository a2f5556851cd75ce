"""Kills, rival writers and a full disk. Children are forked, so none has anything to import."""

import os
import random
import signal
import sqlite3
import time
import traceback
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from itertools import count

import pytest
from campaign.forces import event, mech, roster

from rearguard.campaign import ending
from rearguard.store import CampaignStore, Store, StoreError, export

forks = pytest.mark.skipif(not hasattr(os, "fork"), reason="It needs fork.")
pytestmark = pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")

SCENARIO = roster(mech("A", armor=10_000), mech("B", hits=[1]), mech("C", hits=[2]))
HIT = event("damage", "A", points=1)


def fork(work):
    if child := os.fork():
        return child
    try:
        work()
    except BaseException:
        traceback.print_exc()
        os._exit(1)
    os._exit(0)


def exit_code(child):
    return os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])


def started(path):
    store, campaign = Store(path), CampaignStore(path)
    campaign.record(ending(SCENARIO), purse=0)
    return store, store.begin(SCENARIO).id, campaign


@forks
def test_200_kills_lose_no_acknowledged_step(tmp_path):
    chance, end, mid_write = random.Random(6), ending(SCENARIO), 0
    for kill in range(200):
        if kill % 20 == 0:
            path = tmp_path / f"{kill}.db"
            store, id, campaign = started(path)
        events, steps = store.battle(id).revision, campaign.campaign().steps
        reader, writer = os.pipe()

        def write(store=store, id=id, campaign=campaign, writer=writer, first=kill):
            os.write(writer, b".")
            for turn in count(first):
                if turn % 4:
                    store.play(id, HIT)
                else:
                    campaign.record(end, again=True)
                os.write(writer, b"e" if turn % 4 else b"s")

        child = fork(write)
        os.close(writer)
        with os.fdopen(reader, "rb", buffering=0) as acknowledgements:
            told = acknowledgements.read(1) + acknowledgements.read(kill % 2)
            # Every other kill waits for a transaction to open, so that a slow machine still tests one.
            journal, deadline = path.with_name(f"{path.name}-journal"), time.monotonic() + 0.2
            while kill % 2 and not journal.exists() and time.monotonic() < deadline:
                pass
            time.sleep(chance.uniform(0, 0.0005 if kill % 2 else 0.01))
            os.kill(child, signal.SIGKILL)
            assert exit_code(child) == -signal.SIGKILL
            told += acknowledgements.readall()
        mid_write += journal.exists()

        battle, now = Store(path).battle(id), campaign.campaign()
        unacknowledged = battle.revision - events - told.count(b"e"), now.steps - steps - told.count(b"s")
        assert unacknowledged in [(0, 0), (1, 0), (0, 1)]
        assert battle.sheet("A").coming.armor == 10_000 - store.revision(id)
        assert [one.battles for one in now.veterans.values()] == [now.steps] * 3
        with closing(sqlite3.connect(path)) as connection:
            assert connection.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
    assert mid_write


@forks
def test_two_processes_at_once_lose_nothing(tmp_path):
    store, id, campaign = started(tmp_path / "war.db")

    def write():
        for turn in range(40):
            store.play(id, HIT)
            store.play(id, HIT, key=f"both send {turn}")
            campaign.fund(1)

    assert [exit_code(child) for child in [fork(write), fork(write)]] == [0, 0]
    assert store.battle(id).sheet("A").marked == (120,)
    assert campaign.campaign().ledger.purses == {"Davion": 80}


def test_threads_can_start_one_file_and_tap_at_once(tmp_path):
    path = tmp_path / "war.db"
    with ThreadPoolExecutor(8) as pool:
        battles = list(pool.map(lambda _: Store(path).begin(SCENARIO), range(8)))
        store, id = Store(path), battles[0].id
        revisions = [battle.revision for battle in pool.map(lambda _: store.play(id, HIT), range(80))]
    assert len(store.battles()) == 8
    assert sorted(revisions) == list(range(1, 81))


def test_a_full_disk_changes_nothing_and_says_so(tmp_path, monkeypatch):
    path = tmp_path / "war.db"
    store, id, campaign = started(path)
    before, connect, many = export(path), sqlite3.connect, [mech(f"Unit {n}") for n in range(200)]

    def cramped(*args, **keys):
        # SQLite gives the error of a full disk when a file may have no more pages.
        connection = connect(*args, **keys)
        connection.execute("PRAGMA max_page_count = 1")
        return connection

    with monkeypatch.context() as patch:
        patch.setattr(sqlite3, "connect", cramped)
        for write in (
            lambda: campaign.record(ending(roster(*many))),
            lambda: store.play(id, event("add-units", units=many)),
        ):
            with pytest.raises(StoreError, match=r"The disk is full\. Nothing was changed\."):
                write()
    assert export(path) == before
    assert store.play(id, HIT).revision == 1


@forks
def test_a_write_that_the_system_cuts_off_changes_nothing(tmp_path):
    import resource

    path = tmp_path / "war.db"
    campaign = started(path)[2]
    before, large = export(path), ending(roster(*(mech(f"Unit {n}") for n in range(200))))

    def write():
        resource.setrlimit(resource.RLIMIT_FSIZE, [path.stat().st_size + 5000] * 2)
        with pytest.raises(StoreError, match="Nothing was changed"):
            campaign.record(large)

    assert exit_code(fork(write)) == 0
    assert export(path) == before
