"""Running the command as a real process, for tests of signals and crashes."""

import contextlib
import subprocess
import sys
import time
from pathlib import Path

import psutil

ROOT = Path(__file__).parents[1]
COMMAND = [sys.executable, "-m", "gofish_lab"]


def command_with(module, **constants):
    """Return the command with some of a module's constants changed, such as a wait."""
    lines = [f"import {module}", "from gofish_lab.cli.main import main"]
    lines += [f"{module}.{name} = {value!r}" for name, value in constants.items()]
    return [sys.executable, "-c", "\n".join([*lines, "main()"])]


@contextlib.contextmanager
def started(*args, program=COMMAND):
    process = subprocess.Popen(
        [*program, *map(str, args)],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
    )
    try:
        yield process
    finally:
        process.kill()
        process.communicate()


def wait_for(condition):
    """The limit only keeps a broken build from hanging."""
    deadline = time.monotonic() + 120
    while not (found := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)
    return found


def is_gone(pid):
    try:
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True
