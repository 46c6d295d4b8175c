"""A run shares its process with the caller's own joblib work, threads and other runs."""

import os
import queue
import subprocess
import sys
import threading
import types
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import joblib
import pytest

import gofish_lab as gl
from gofish_lab.tournament import processes
from gofish_lab.tournament.local import LocalExecutor

BESIDE = """
    import time
    from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor

    import gofish_lab as gl
    from joblib import Parallel, delayed

    def strength(seed):
        bot = lambda view: view.knowledge()
        return gl.match(bot, deals=200, seed=seed, jobs=2).strength[0]

    def later(number):
        time.sleep(0.05)
        return number

    if __name__ == "__main__":
        expected = [gl.match("sharp", deals=200, seed=seed).strength[0] for seed in range(2)]
        own = Parallel(2, return_as="generator")(delayed(later)(n) for n in range(40))
        assert (next(own), strength(0), list(own)) == (0, expected[0], list(range(1, 40)))
        with ThreadPoolExecutor(2) as threads:
            assert list(threads.map(strength, range(2))) == expected
        with ProcessPoolExecutor(1) as child:
            assert child.submit(strength, 0).result() == expected[0]
        print("done")
"""


@pytest.mark.slow
def test_inside_a_joblib_generator_beside_another_run_and_in_a_child_process(write):
    script = write("beside.py", BESIDE)
    ran = subprocess.run([sys.executable, script], capture_output=True, text=True, timeout=240)
    assert (ran.returncode, ran.stdout) == (0, "done\n"), ran.stderr


def test_runs_in_threads_keep_their_own_modules(write):
    for folder, sign in ("up", 1), ("down", -1):
        write(f"{folder}/helper.py", f"SIGN = {sign}")
        write(f"{folder}/mine.py", "import helper\nbot = lambda v: helper.SIGN * v.knowledge()")

    def strength(folder):
        return gl.match(f"{folder}/mine.py:bot", deals=100, jobs=1).strength[0]

    folders = ["up", "down"] * 3
    with ThreadPoolExecutor(3) as threads:
        assert list(threads.map(strength, folders)) == list(map(strength, folders))


def test_parallel_config_sets_the_jobs_unless_they_are_given():
    players = []

    def bot(view):
        players.append(os.getpid())
        return view.knowledge()

    with joblib.parallel_config(n_jobs=1):
        gl.match(bot, deals=20)
    assert set(players) == {os.getpid()}
    with joblib.parallel_config(n_jobs=5):
        assert [LocalExecutor(jobs, compiled=True).workers for jobs in (None, 3)] == [5, 3]
    assert LocalExecutor(None, compiled=True).workers == joblib.cpu_count()


def test_a_file_that_another_thread_reads_is_not_the_bots(write):
    def watch():
        for number in iter(asked.get, None):
            Path("status.txt").read_text()
            os.system(f"echo {number} > status.txt")
            answered.put(True)

    write("status.txt", "")
    write(
        "mine.py",
        """
        import sys

        def bot(view):
            asked, answered = sys.queues
            asked.put(int(view.turn[0]))
            answered.get()
            return view.knowledge()
        """,
    )
    asked, answered = sys.queues = queue.Queue(), queue.Queue()
    threading.Thread(target=watch).start()
    try:
        gl.run({"name": "a", "bots": "mine.py:bot", "deals": 5}, jobs=1)
    finally:
        asked.put(None)
        del sys.queues
    assert "status.txt" not in Path("results/a/manifest.json").read_text()


def test_a_file_that_the_bots_own_thread_reads_is_the_bots(write):
    write("sign.txt", "1")
    write(
        "mine.py",
        """
        from concurrent.futures import ThreadPoolExecutor
        from pathlib import Path

        with ThreadPoolExecutor(1) as thread:
            SIGN = int(thread.submit(lambda: Path("sign.txt").read_text()).result())

        def bot(view):
            return SIGN * view.knowledge()
        """,
    )
    config = {"name": "a", "bots": "mine.py:bot", "deals": 5}
    gl.run(config, jobs=1)
    write("sign.txt", "2")
    with pytest.raises(gl.UsageError, match=r"sign\.txt"):
        gl.run(config, jobs=1)


def test_on_windows_a_worker_waits_for_its_parents_handle_and_then_ends(monkeypatch):
    calls = []
    windows = types.SimpleNamespace(
        SYNCHRONIZE="synchronize",
        INFINITE="for ever",
        OpenProcess=lambda access, inherits, pid: (access, pid),
        WaitForSingleObject=lambda *args: calls.append(args),
    )
    with monkeypatch.context() as patch:
        patch.setitem(sys.modules, "_winapi", windows)
        patch.setattr(sys, "platform", "win32")
        patch.setattr(os, "_exit", calls.append)
        processes._end_with(123)  # noqa: SLF001
    assert calls == [(("synchronize", 123), "for ever"), 1]
