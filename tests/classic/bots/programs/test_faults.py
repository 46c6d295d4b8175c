"""Whatever a program does wrong is its fault, and is told with all that it takes to find it."""

import json
import os
import re
import shlex
import signal
from pathlib import Path

import pytest

import gofish_lab as gl
from gofish_lab.base import defaults
from gofish_lab.classic.bots.programs import process
from tests.classic.bots.programs.programs import SHARP, program, started_pids, still_running
from tests.processes import started, wait_for

# Each goes wrong late in a game.
LATE = """
    def choose(view):
        if view["pond"] > 3 or view["hand"][0] < 2:
            return sharp(view)
        print("about to fail", file=sys.stderr, flush=True)
        {}
"""
FAULTS = {
    "exited with code 1 before it answered": "raise KeyError('oops')",
    "exited with code 0 before it answered": "sys.exit()",
    "was ended by signal 11": "os.kill(os.getpid(), 11)",
    "'thinking', which is not JSON": "print('thinking')",
    "'', which is not JSON": "print()",
    "answered 'null'; expected": "return None",
    r"answered '\[\]'; expected": "return []",
    r"answered '\[1, 13\]'; expected": "return [1, 13]",
    "answered '{\"target\": 1}'": "return {'target': 1}",
    r"illegal ask \(0, 0\): targets run": "return [0, 0]",
    r"illegal ask \(5, 0\): targets run": "return [[1, 0], [5, 0]]",
    "illegal ask .* it holds no": "return [1, view['hand'].index(0)]",
    "a line of over 65,536 bytes": "while True: print('x' * 999, end='')",
    "over 1,000,000 bytes to standard error": "while True: print('about to fail', file=sys.stderr)",
    "took over 1 s for one decision$": "time.sleep(600)",
    "exited with code 3 before": "os.fork() and os._exit(3); time.sleep(600)",
    "closed its output": "os.close(1); time.sleep(600)",
}


@pytest.fixture
def impatient(monkeypatch):
    monkeypatch.setattr(defaults, "TIMEOUT", 1)


@pytest.mark.parametrize(
    "words",
    [pytest.param(w, marks=[pytest.mark.slow] * ("sleep" in FAULTS[w])) for w in FAULTS],
)
def test_a_fault_has_its_line_its_errors_and_a_command_that_replays_it(cli, words, monkeypatch):
    if "took" in words:
        monkeypatch.setattr(defaults, "TIMEOUT", 1)
    with pytest.raises(gl.BotError) as raised:
        gl.match(program(LATE.format(FAULTS[words])), deals=200, jobs=1)
    summary, details, hint = raised.value.fault
    assert re.search(words, summary), summary
    sent = json.loads(details[0].removeprefix("It was sent: "))
    assert sent["pond"] <= 3
    assert sent["hand"][0] >= 2
    assert "about to fail" in "".join(details)
    assert not still_running()
    again = cli(*shlex.split(hint.removeprefix("Replay it: gofish-lab")))
    assert (again.code, details[-1] in again.err) == (1, True)


def test_an_extra_line_is_not_taken_for_the_next_answer():
    twice = """
        def choose(view):
            os.write(1, f"{sharp(view)}\\n".encode() * 2)
            sys.stdin.read()
    """
    with pytest.raises(gl.BotError, match="more lines than it was sent"):
        gl.match(program(twice), deals=1, jobs=1)


@pytest.mark.parametrize(
    ("command", "words"),
    [
        ("no-such-command", "the command no-such-command was not found\nIt was sent: {"),
        ("bot", "for the file of that name, write ./bot"),
        ("./bot", "./bot: Permission denied"),
        ("./windows", "the #! line of ./windows"),
        ("DEBUG=1 bot", "start with env"),
    ],
)
def test_a_command_that_cannot_start(cli, write, command, words):
    write("bot", "")
    write("windows", "#!/bin/sh\r\n").chmod(0o755)
    ran = cli("match", f"program(command={command})", "--jobs", 1)
    assert (ran.code, words in ran.err, "Replay it:" in ran.err) == (1, True, True), ran.err


@pytest.mark.slow
@pytest.mark.parametrize(
    ("slip", "words"), [("", "seems not to flush"), (', end="", flush=True', "has no newline")]
)
def test_an_answer_that_never_arrives_is_explained(impatient, monkeypatch, caplog, slip, words):
    monkeypatch.setattr(process, "SILENCE_SECONDS", 0.2)
    spec = program(SHARP)
    Path("bot.py").write_text(Path("bot.py").read_text().replace(", flush=True", slip))
    with pytest.raises(gl.BotError, match=words):
        gl.match(spec, deals=1, jobs=1)
    assert caplog.text.count("forgotten to flush") == 1


@pytest.mark.slow
def test_a_slow_answer_is_not_put_down_to_flushing(impatient):
    with pytest.raises(gl.BotError, match=r"for one decision, counting its start\n"):
        gl.match(program("choose = sharp\ntime.sleep(1.3)"), deals=1, jobs=1)


def test_a_long_trace_keeps_its_message():
    trace = "def choose(view):\n    sys.exit('Error: boom' + 20 * '\\n    at somewhere')"
    with pytest.raises(gl.BotError, match="Error: boom"):
        gl.match(program(trace), deals=1, jobs=1)


@pytest.mark.slow
def test_a_timeout_is_for_each_answer_and_not_for_the_batch():
    slow = "def choose(view):\n    time.sleep(0.02 * view['first'])\n    return sharp(view)"
    gl.check_bot(program(SHARP), players=2, timeout=1)
    assert gl.match(program(slow), deals=70, jobs=1, timeout=0.5).deals[0] == 70
    with pytest.raises(gl.BotError, match=r"took over 0\.5 s for one decision\nIt was sent"):
        gl.match(program(LATE.format("time.sleep(600)")), deals=200, jobs=1, timeout=0.5)


def test_answers_as_other_languages_write_them_and_errors_reach_the_user(capsys):
    floats = """
        def choose(view):
            print("noted", file=sys.stderr)
            return [[float(target), float(rank)] for target, rank in sharp(view)]
        sys.stdout.reconfigure(newline="\\r\\n")
    """
    found = gl.match(program(floats), deals=3, jobs=1)
    assert found.mean_asks[0] == gl.match("sharp", deals=3).mean_asks[0]
    out, err = capsys.readouterr()
    assert (out, "noted" in err) == ("", True)


def test_unseeded_play_is_noticed(caplog):
    gl.match(
        program("import random\nchoose = lambda v: random.choice(v['asks'])"), deals=40, jobs=1
    )
    assert "in place of each line's random" in caplog.text


@pytest.mark.slow
@pytest.mark.parametrize(("blow", "jobs"), [("kill", 1), ("kill", 2), ("ctrl-c", 1), ("ctrl-c", 2)])
def test_a_stuck_program_and_its_child_end_with_the_harness(blow, jobs):
    stubborn = """
        import signal
        if "own group" in sys.argv:
            os.setpgid(0, 0)
        def choose(view):
            for number in signal.SIGINT, signal.SIGTERM, signal.SIGHUP:
                signal.signal(number, signal.SIG_IGN)
            if not os.fork():
                open(f"{os.getpid()}.pid", "w").close()
            time.sleep(600)
    """
    spec = program(stubborn).replace("bot.py", "bot.py 'own group'" if jobs == 1 else "bot.py")
    with started("match", spec, "--jobs", jobs) as run:
        wait_for(lambda: len(started_pids()) == 2 * jobs)
        if blow == "kill":
            run.kill()
        else:
            os.killpg(run.pid, signal.SIGINT)
        wait_for(lambda: not still_running())
        assert "Traceback" not in run.communicate(timeout=120)[1]
