"""Signals sent to real processes."""

import os
import signal
from pathlib import Path

import pytest

import gofish_lab as gl
from tests.processes import is_gone, started, wait_for

pytestmark = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals")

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


@pytest.mark.parametrize("blow", ["kill", "kill a worker", "ctrl-c"])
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
        else:
            os.kill(run.pid if blow == "kill" else pids[0], signal.SIGKILL)
        _, err = run.communicate(timeout=120)
    assert run.returncode == {"kill": -9, "kill a worker": 1, "ctrl-c": 130}[blow]
    assert ("worker process died" in err) == (blow == "kill a worker")
    assert "Traceback" not in err
    wait_for(lambda: all(map(is_gone, pids)))
    Path("hold").unlink()
    resumed = gl.run("a.toml", jobs=1).summary.drop(columns="bot")
    assert resumed.equals(gl.match("sharp", deals=30_000).drop(columns="bot"))


def test_ctrl_c_stops_threads(write):
    write("a.toml", 'bots = "sharp"\ndeals = 1e11')
    with started("run", "a.toml", "--jobs", 2) as run:
        wait_for(Path("results/a/sums.parquet").exists)
        os.killpg(run.pid, signal.SIGINT)
        out, err = run.communicate(timeout=120)
    assert (run.returncode, out, "Traceback" in err) == (130, "", False)
