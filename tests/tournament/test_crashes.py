"""Signals sent to real processes."""

import os
import re
import shlex
import signal
import subprocess
import sys
from pathlib import Path

import pytest

import gofish_lab as gl
from gofish_lab.store import resume
from tests.processes import command_with, is_gone, started, wait_for

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals"),
]

# It plays as Sharp does. While the file `hold` exists it dawdles, and says who is playing it.
BOT = """
    import os, pathlib, time

    def bot(view):
        if os.path.exists("hold"):
            pathlib.Path(f"{os.getpid()}.pid").touch()
            time.sleep(0.01)
        return view.knowledge()
"""


def workers(count):
    wait_for(lambda: len(list(Path().glob("*.pid"))) >= count)
    return [int(path.stem) for path in Path().glob("*.pid")]


@pytest.mark.parametrize("blow", ["kill", "kill a worker", "ctrl-c", "terminate"])
def test_a_stopped_run_leaves_no_workers_and_resumes_to_the_same_numbers(cli, write, blow):
    write("mine.py", BOT), write("hold", "")
    write("a.toml", 'bots = "mine.py:bot"\ndeals = 30_000')
    with started("run", "a.toml", "--jobs", 2) as run:
        pids = workers(2)
        wait_for(Path("results/a/sums.parquet").exists)
        second = cli("run", "a.toml")
        assert (second.code, "another run" in second.err) == (2, True)
        if blow == "ctrl-c":
            os.killpg(run.pid, signal.SIGINT)
        elif blow == "terminate":
            run.terminate()
        else:
            os.kill(run.pid if blow == "kill" else pids[0], signal.SIGKILL)
        _, err = run.communicate(timeout=120)
    assert run.returncode == {"kill": -9, "kill a worker": 1, "ctrl-c": 130, "terminate": 143}[blow]
    assert ("the same command continues" in err) == (blow in ("ctrl-c", "terminate"))
    assert ("worker process died" in err) == (blow == "kill a worker")
    assert "Traceback" not in err
    wait_for(lambda: all(map(is_gone, pids)))
    Path("hold").unlink()
    assert "Resuming" in cli("run", "a.toml", "--jobs", 1).err
    resumed = gl.load("results/a").summary.drop(columns="bot")
    assert resumed.equals(gl.match("sharp", deals=30_000).drop(columns="bot"))


# A regular expression that backtracks for ever keeps the GIL, as compiled code may.
STUCK = """
    import os, pathlib, re
    import gofish_lab as gl

    def bot(view):
        pathlib.Path(f"{os.getpid()}.pid").touch()
        re.fullmatch("(a+)+", "a" * 99 + "b")

    plain = gl.per_game(lambda view: bot(view))

    class Quantum:
        ask = answer = staticmethod(bot)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux can end such a worker")
def test_a_worker_stuck_in_compiled_code_dies_with_its_parent(write):
    write("mine.py", STUCK)
    with started("match", "mine.py:bot", "--jobs", 2) as run:
        pids = workers(2)
        run.kill()
    wait_for(lambda: all(map(is_gone, pids)))


@pytest.mark.parametrize(
    "args", ["mine.py:bot --jobs 1", "mine.py:plain --jobs 2", "mine.py:Quantum --game quantum"]
)
def test_a_timeout_stops_a_stuck_bot_and_says_where(cli, write, args):
    write("mine.py", STUCK)
    ran = cli("match", *args.split(), "--timeout", 0.5)
    assert ran.code == 1
    assert f"bot {args.split()[0]} took over 0.5 s for one decision" in ran.err
    assert re.search(r'mine.py", line 6 in bot\n(.*\n)*Game: seed 0, deal \d', ran.err), ran.err
    assert "gofish_lab" not in ran.err
    wait_for(lambda: all(map(is_gone, workers(1))))
    again = cli(*shlex.split(ran.err.partition("Replay it: gofish-lab")[2]))
    assert (again.code, again.err.splitlines()[0]) == (
        1,
        ran.err.splitlines()[0].replace("mine.py", f"{Path.cwd()}/mine.py"),
    )


def test_a_timeout_ends_what_the_bot_started():
    def bot(view):
        child = subprocess.Popen(["sleep", "600"])
        Path(f"{child.pid}.pid").touch()
        child.wait()

    with pytest.raises(gl.BotError, match="took over"):
        gl.match(bot, deals=1, jobs=1, timeout=1)
    wait_for(lambda: all(map(is_gone, workers(1))))


def test_a_timeout_that_is_not_reached_changes_nothing():
    found = gl.match(lambda view: view.knowledge(), deals=500, jobs=1, timeout=600)
    assert found.strength[0] == gl.match("sharp", deals=500).strength[0]


def test_ctrl_c_stops_threads(write):
    write("a.toml", 'bots = "sharp"\ndeals = 1e11')
    saving_soon = command_with(resume.__name__, SAVE_SECONDS=0.2)
    with started("run", "a.toml", "--jobs", 2, program=saving_soon) as run:
        wait_for(Path("results/a/sums.parquet").exists)
        os.killpg(run.pid, signal.SIGINT)
        out, err = run.communicate(timeout=120)
    assert (run.returncode, out, "Traceback" in err) == (130, "", False)


@pytest.mark.parametrize(
    ("command", "advice"),
    [("match mine.py:bot", "gofish-lab run keeps"), ("rank mine.py:bot sharp", "With --out")],
)
def test_ctrl_c_on_work_that_is_not_stored_says_so_through_a_pipe(write, command, advice):
    write("mine.py", BOT), write("hold", "")
    with started(*command.split(), "--deals", 1e7, "--jobs", 1) as run:
        workers(1)
        os.killpg(run.pid, signal.SIGINT)
        out, err = run.communicate(timeout=120)
    assert (run.returncode, out, err.count("nothing was kept"), advice in err) == (130, "", 1, True)


@pytest.mark.parametrize(
    ("command", "work", "words"),
    [
        ("quantum solve --players 3", "quantum.solver.solving.solve", "nothing was kept"),
        ("rank random sharp --out out", "store.resume.play_study", "without --force, goes on"),
    ],
)
def test_ctrl_c_that_a_library_turns_into_an_error_is_a_stop(
    cli, monkeypatch, command, work, words
):
    def stopped(*args, **options):
        try:
            signal.raise_signal(signal.SIGINT)
        except KeyboardInterrupt as stop:
            raise RuntimeError("a half-made worker") from stop

    monkeypatch.setattr(f"gofish_lab.{work}", stopped)
    for limit in "_SECONDS_TO_STOP", "_SECONDS_TO_SAVE":  # Either would end pytest itself.
        monkeypatch.setattr(f"gofish_lab.cli.interrupts.{limit}", 1e6)
    ran = cli(*command.split())
    assert (ran.code, ran.err.count("\n"), words in ran.err) == (130, 1, True)
