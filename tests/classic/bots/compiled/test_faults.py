"""Whatever a compiled bot does wrong is its own fault, and the message has its line."""

import re
import shlex
from threading import current_thread

import pytest

import gofish_lab as gl
from gofish_lab.loading.workspace import Workspace

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("compiled")]

SOURCE = """
    import math
    import numba
    import numpy as np
    import gofish_lab as gl

    @numba.njit
    def unchecked(array, index):
        return array[index]  # in the helper

    @numba.vectorize
    def apart(index):
        return index

    HELPERS = (unchecked,)

    def endless(n):
        return endless(n + 1)

    sharp = gl.bot("sharp")
    unchecked(np.zeros(3, np.int32), 0)

    @gl.compiled
    def bot(view, target, rank):
        if view.pond == 30:
            {}  # at fault
        return 0.0
"""


@pytest.mark.parametrize(
    ("line", "message", "shown"),
    [
        ("return view.hand[rank + 13]", "IndexError", "at fault"),
        ("return view.knowledge()[view.players, rank]", "IndexError", "at fault"),
        ("return unchecked(view.counts, 10**9)", "IndexError", "in the helper"),
        ("return HELPERS[0](np.zeros(3, np.int32), 2**40)", "IndexError", "in the helper"),
        ("return apart(rank)", "only plain or @njit functions", "def bot"),
        ("return math.log(0 * rank) + view.hand[13]", "raised IndexError", "def bot"),
        ("return view.hand.flat[10**12]", ".flat checks no bounds", "at fault"),
        ("return np.take_along_axis(view.hand, np.array([2**40]), 0)[0]", "IndexError", "at fault"),
        ("return np.nan", "returned NaN as the score for target 1", "at fault"),
        ("return", "returned None", "at fault"),
        ("return 1 / (view.pond - 30)", "ZeroDivisionError", "at fault"),
        ("raise ValueError('my own')", "ValueError: my own", "at fault"),
        ("return view.hands[rank]", "cannot be compiled: Unknown attribute 'hands'", "at fault"),
        ("view.hand[rank] = 0", "cannot be compiled: .*readonly", "at fault"),
        ("return endless(0)", "is recursive", "def endless"),
        ("return sharp(view)", "only plain or @njit functions", "def bot"),
    ],
)
def test_a_fault_names_the_bot_its_line_and_the_game(write, line, message, shown):
    write("mine.py", SOURCE.format(line))
    with pytest.raises(gl.BotError, match=message) as fault:
        gl.match("mine.py:bot", "counter", players=3, deals=50, jobs=2)
    pattern = rf'^bot mine.py:bot .*mine.py", line \d+[^\n]*\n[^\n]*{shown}'
    assert re.search(pattern, str(fault.value), re.DOTALL)
    is_played = not re.search("compiled:|recursive", str(fault.value))
    assert bool(re.search(r"seed 0, deal \d+", str(fault.value))) == is_played
    assert not re.search("per_game|During handling|uncompiled.py", str(fault.value))


def test_the_commands_report_it_and_replay_it(cli, write):
    write("mine.py", SOURCE.format("return np.nan"))
    ran = cli("match", "mine.py:bot", "--players", 3, "--deals", 50)
    again = cli(*shlex.split(ran.err.partition("Replay it: gofish-lab")[2]))
    assert (ran.code, again.code) == (1, 1)
    assert re.findall("Game: .*", again.err) == re.findall("Game: .*", ran.err) != []
    write("other.py", SOURCE.format("return view.hands"))
    for file in "mine.py", "other.py":
        checked = cli("check-bot", f"{file}:bot")
        assert (checked.code, re.findall(r"FAIL +(\w+)", checked.out)) == (1, ["output"])


def test_a_bot_that_never_returns_runs_out_of_time(write):
    write("mine.py", SOURCE.format("while view.random() < 2: pass"))
    with pytest.raises(gl.BotError, match=r"mine\.py:bot took over 0\.5 s"):
        gl.match("mine.py:bot", players=3, deals=50, jobs=1, timeout=0.5)


def test_a_fault_leaves_the_callers_modules_and_path_alone(write, monkeypatch):
    write("mine.py", SOURCE.format("return np.nan"))
    entered, enter = [], Workspace.__enter__
    monkeypatch.setattr(
        Workspace, "__enter__", lambda s: entered.append(current_thread()) or enter(s)
    )
    with pytest.raises(gl.BotError):
        gl.match("mine.py:bot", players=3, deals=50, jobs=2)
    assert set(entered) == {current_thread()}
