"""A seed gives one answer, however and wherever the games are played."""

import multiprocessing
import os
import signal
import socket
import subprocess
import sys

import pytest
from simulation.battles import EXAMPLES, random_battle

from rearguard import InputError
from rearguard.alphastrike.simulation import tables
from rearguard.alphastrike.simulation.games import finish
from rearguard.alphastrike.simulation.study import Player, Progress, Study
from rearguard.simulating import Interrupted, simulate, workers
from rearguard.views.alphastrike.simulation import simulation_json

SCENARIO, GAMES, SEED = random_battle(3), 160, 5


@pytest.fixture(scope="module")
def answer():
    return simulate(SCENARIO, GAMES, SEED, jobs=1).json()


def test_another_seed_gives_other_games(answer):
    assert simulate(SCENARIO, GAMES, SEED + 1, jobs=1).json()["runs"] != answer["runs"]


def test_the_size_and_order_of_the_chunks_change_nothing_nor_does_forgetting_tables(answer, monkeypatch):
    monkeypatch.setattr(tables, "_MOST_BYTES", 100_000)
    study = Study.of(SCENARIO, GAMES, SEED)
    chunks, player, progress = list(study.chunks(most=37)), Player(study), Progress(study)
    tallies = {chunk: finish(player.play(chunk)) for chunk in reversed(chunks)}
    for chunk in chunks:
        progress.add(tallies[chunk])
    assert simulation_json(progress.results()) == answer


def test_processes_give_the_same_answer_and_are_gone_afterwards(answer):
    before, told = set(multiprocessing.active_children()), []
    assert simulate(SCENARIO, GAMES, SEED, jobs=2, progress=lambda *both: told.append(both)).json() == answer
    assert told == sorted(told) and told[-1] == (2 * GAMES, 2 * GAMES)
    assert set(multiprocessing.active_children()) <= before


def test_a_process_that_is_killed_is_reported_and_nothing_hangs():
    before = set(multiprocessing.active_children())

    def kill_a_worker(played, total):
        for worker in list(set(multiprocessing.active_children()) - before)[:1]:
            worker.kill()

    with pytest.raises(InputError, match="A worker was ended from outside"):
        simulate(SCENARIO, 1_000_000, jobs=2, progress=kill_a_worker)
    assert set(multiprocessing.active_children()) <= before


def test_a_script_needs_no_main_guard(tmp_path):
    script = tmp_path / "script.py"
    script.write_text(
        "import rearguard\n"
        f"scenario = rearguard.load({str(EXAMPLES / 'ridge.yaml')!r}).with_options(turns=2)\n"
        "print(rearguard.simulate(scenario, 2, jobs=2).games)\n"
    )
    done = subprocess.run([sys.executable, script], capture_output=True, text=True, timeout=120)
    assert (done.stdout, done.stderr) == ("2\n", "")


def test_ctrl_c_gives_what_a_shorter_simulation_would():
    def press_ctrl_c(played, total):
        if played > 100:
            raise KeyboardInterrupt

    with pytest.raises(Interrupted) as stop:
        simulate(SCENARIO, GAMES, SEED, jobs=1, progress=press_ctrl_c)
    so_far = stop.value.so_far
    assert so_far.json()["runs"] == simulate(SCENARIO, 50, SEED, jobs=1).json()["runs"]
    assert f"So far 50 of {GAMES} games each way" in str(so_far)


def test_a_dask_cluster_gives_the_same_answer_although_a_worker_is_killed(answer, monkeypatch):
    distributed = pytest.importorskip("distributed", reason="The extra `dask` is not installed.")
    monkeypatch.setattr(workers, "_LEAST_CHUNK", 1)
    keys = {"host": "127.0.0.1", "scheduler_port": 0, "dashboard_address": None, "silence_logs": 60}
    with distributed.LocalCluster(n_workers=2, threads_per_worker=2, **keys) as cluster:
        killed = []

        def kill_a_busy_worker(played, total):
            busy = [one for one in list(cluster.scheduler.workers.values()) if one.processing]
            if busy and not killed:
                killed.append(played)
                os.kill(busy[0].pid, getattr(signal, "SIGKILL", signal.SIGTERM))

        found = simulate(SCENARIO, GAMES, SEED, dask=cluster.scheduler_address, progress=kill_a_busy_worker)
    assert killed and killed[0] < 2 * GAMES
    assert found.json() == answer


def test_a_scheduler_that_does_not_answer_is_named(monkeypatch):
    pytest.importorskip("distributed", reason="The extra `dask` is not installed.")
    monkeypatch.setattr(workers, "_SECONDS_TO_CONNECT", 0.2)
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        with pytest.raises(InputError, match="No Dask scheduler answers at 'tcp://127"):
            simulate(SCENARIO, 1, dask=f"tcp://127.0.0.1:{closed.getsockname()[1]}")


def test_without_dask_the_message_says_how_to_get_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(InputError, match=r"rearguard\[dask\]"):
        simulate(SCENARIO, 1, dask="unused")
