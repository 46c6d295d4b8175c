"""A real Dask cluster on the loopback address."""

import logging
import os
import re
import shutil
import socket
from pathlib import Path

import pandas as pd
import pytest
from distributed import Client, LocalCluster

import gofish_lab as gl
from gofish_lab.classic import arena
from gofish_lab.classic.bots.programs import running
from gofish_lab.tournament import cluster
from tests.classic.bots.programs.programs import (
    PYTHON,
    SHARP,
    source_of,
    started_pids,
    still_running,
)
from tests.loading.bots import LAZY, READER, worth
from tests.processes import wait_for

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("cluster")]

LOOPBACK = {
    "host": "127.0.0.1",
    "dashboard_address": "127.0.0.1:0",
    "silence_logs": logging.CRITICAL,
    "scheduler_kwargs": {"allowed_failures": 1, "dashboard": False},
}


@pytest.fixture(scope="module")
def client():
    with (
        LocalCluster(n_workers=2, threads_per_worker=1, **LOOPBACK) as local,
        Client(local, set_as_default=False) as client,
    ):
        yield client


def test_files_travel_with_their_bot_and_results_equal_local_ones(client, write, monkeypatch):
    files = [
        write("mine.py", "from helper import recall"),
        write("window.txt", "5"),
        write(
            "helper.py",
            "def recall(view, file):\n    return view.knowledge(events=int(open(file).read()))",
        ),
    ]
    options = {"baseline": "sharp", "players": [2, 3], "deals": 700}
    local = gl.match("mine.py:recall(file=window.txt)", jobs=1, **options)
    connect = cluster.connect
    monkeypatch.setattr(
        cluster, "connect", lambda *at: [*map(Path.unlink, files), connect(*at)][-1]
    )
    remote = gl.match(
        "mine.py:recall(file=window.txt)", scheduler=client.scheduler.address, **options
    )
    pd.testing.assert_frame_equal(remote, local, check_exact=True)


@pytest.mark.parametrize("command", ["./bot", "{python} {folder}/bot.py"])
def test_a_program_travels_with_its_files_and_ends_once_idle(
    client, write, monkeypatch, tmp_path, command
):
    body = f"{SHARP}\nopen('lib/data.txt')\nopen(f'{tmp_path}/{{os.getpid()}}.pid', 'w')"
    folder = write("own/bot.py", source_of(body)).parent
    write("own/bot", f"#!/bin/sh\nexec {PYTHON} bot.py").chmod(0o755)
    write("own/lib/data.txt", "")
    command = command.format(python=PYTHON, folder=folder)
    send = cluster.Cluster.map
    monkeypatch.setattr(cluster.Cluster, "map", lambda *at: [shutil.rmtree(folder), send(*at)][-1])
    client.run(exec, f"import {running.__name__} as running; running.CLUSTER_SECONDS = 1")
    spec = f"program(command='{command}', files='lib bot.py', folder=own)"
    remote = gl.match(spec, deals=200, scheduler=client)
    assert remote.mean_asks[0] == gl.match("sharp", deals=200).mean_asks[0]
    assert started_pids()
    wait_for(lambda: not still_running())


def test_a_league_drops_an_entrant_that_ends_its_process(client, write):
    write("class/dies.py", "import os\nbot = lambda view: os._exit(1)")
    found = gl.rank(["class", "random", "sharp"], on_fault="drop", deals=50, scheduler=client)
    assert found.dropped.bot.tolist() == ["dies"]
    assert found.ratings.equals(gl.rank(["random", "sharp"], deals=50).ratings)


def test_dasks_logger_speaks_again_after_a_run(client):
    logger = logging.getLogger("distributed.client")
    before = logger.level, list(logger.filters)
    gl.match("sharp", deals=10, scheduler=client.scheduler.address)
    assert (logger.level, logger.filters) == before


def test_tuning_and_ranking_equal_local_ones(client, write):
    write("mine.py", "def bot(view, trust=0.0):\n    return trust * view.knowledge()")

    def ratings(**where):
        tuned = gl.tune("mine.py:bot", {"trust": (-1, 1)}, games=800, deals=10, **where)
        return gl.rank([tuned.best, "casual"], deals=40, **where).ratings

    pd.testing.assert_frame_equal(ratings(scheduler=client), ratings(jobs=1), check_exact=True)


@pytest.mark.usefixtures("no_curves")
def test_training_equals_a_local_one(client, write):
    write("mine.py", "def bot(view):\n    return view.knowledge()")
    options = {"field": ["self", "mine.py:bot"], "games": 40, "deals": 4, "seed": 1}
    remote, local = gl.train(scheduler=client, **options), gl.train(out="b.json", jobs=1, **options)
    assert remote.bot.fingerprint == local.bot.fingerprint


def test_bots_keep_their_own_helpers_and_this_folders_data(client, write, monkeypatch):
    for folder, sign in ("up", 1), ("down", -1):
        write(f"{folder}/bot.py", LAZY), write(f"{folder}/helpers.py", f"SIGN = {sign}")
    found = gl.match(["up/bot.py:bot", "down/bot.py:bot"], deals=300, scheduler=client)
    assert found.strength.tolist() == [worth(1), worth(-1)]
    write("mine.py", READER)
    for folder, sign in ("up", 1), ("down", -1):
        monkeypatch.chdir(write(f"{folder}/w.txt", str(sign)).parent)
        assert gl.match("../mine.py:Bot", deals=300, scheduler=client).strength[0] == worth(sign)


def test_compiled_and_held_bots_travel_too(client, write):
    write(
        "mine.py", "import gofish_lab as gl\nbot = gl.compiled(lambda v, t, r: v.knowledge()[t, r])"
    )
    held = gl.bot("mine.py:bot")
    found = gl.match(["mine.py:bot", lambda view: held(view), "sharp"], deals=300, scheduler=client)
    assert found.strength.nunique() == 1


def test_a_timeout_spares_the_clusters_workers(client):
    before = client.run(os.getpid)
    with pytest.raises(gl.BotError, match=r"took over 0\.5 s"):
        gl.match(
            lambda view: re.match("(a+)+$", "a" * 99 + "b"), deals=1, scheduler=client, timeout=0.5
        )
    assert client.run(os.getpid) == before


def test_a_worker_killed_mid_run_changes_nothing(client, tmp_path):
    fuse = tmp_path / "fuse"
    fuse.touch()

    def bot(view):
        try:
            fuse.unlink()
        except FileNotFoundError:
            return view.knowledge()
        os.kill(os.getpid(), 9)

    remote = gl.match(bot, deals=2000, scheduler=client)
    assert not fuse.exists()
    assert remote.strength[0] == gl.match("sharp", deals=2000).strength[0]


def test_another_engine_version_is_refused(client, monkeypatch):
    monkeypatch.setattr(arena, "ENGINE_VERSION", 999)
    with pytest.raises(gl.RunError, match=r"engine version \d+, not 999"):
        gl.match("sharp", scheduler=client)


def test_a_bot_that_always_kills_its_worker_is_an_error(client):
    with pytest.raises(gl.RunError, match="keeps killing its worker"):
        gl.match(lambda view: os._exit(1), deals=1, scheduler=client)


def test_an_adaptive_cluster_starts_its_workers():
    with LocalCluster(n_workers=0, **LOOPBACK) as empty:
        empty.adapt(minimum=0, maximum=1, interval="100ms")
        found = gl.match("sharp", deals=500, scheduler=empty.scheduler_address, wait=120)
    assert found.equals(gl.match("sharp", deals=500))


def test_a_cluster_with_no_workers_is_an_error():
    with (
        LocalCluster(n_workers=0, **LOOPBACK) as empty,
        pytest.raises(gl.RunError, match=r"no workers for 0\.1 seconds"),
    ):
        gl.match("sharp", scheduler=empty.scheduler_address, wait=0.1)


def test_an_unreachable_scheduler_is_an_error(cli, monkeypatch):
    monkeypatch.setattr(cluster, "CONNECT_SECONDS", 0.3)
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{closed.getsockname()[1]}"
        ran = cli("match", "sharp", "--scheduler", address)
    assert (ran.code, ran.err) == (1, f"error: no Dask scheduler answers at {address}\n")


def test_measures_and_events_equal_local_ones(client, write):
    write("by.txt", "7")
    write("m.py", "def part(games):\n    return games.share / int(open('by.txt').read())")
    measures = ["m.py:part", {"first": lambda games: games.log.rank[:, 0] / 3}]
    calls = (gl.match, {"baseline": "casual", "measures": measures}), (gl.events, {})
    for call, options in calls:
        local = call("sharp", deals=300, jobs=1, **options)
        remote = call("sharp", deals=300, scheduler=client, **options)
        pd.testing.assert_frame_equal(remote, local, check_exact=True)
