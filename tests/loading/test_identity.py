"""Stored results are served to the bot that played them, and to no other."""

import ast
import gc
import os
import random
import shutil
import subprocess
import sys
import threading
from importlib.machinery import EXTENSION_SUFFIXES
from pathlib import Path

import numpy as np
import pytest

import gofish_lab as gl
from gofish_lab.base.specs import Spec
from gofish_lab.env import as_bot
from gofish_lab.loading import finding
from gofish_lab.loading.digests import syntax_tree
from gofish_lab.tournament.pace import Pace
from tests.loading.bots import BESIDE, DEALS, EAGER, LAZY, READER, strengths, worth

NOTEBOOK = '''
import dataclasses, enum, functools, numba, numpy as np

EPSILON, TABLE, NAMES, UNUSED = 0.0, np.zeros(2000), {"a", "b", "c"}, 1

class Mood(enum.Enum):
    CALM = 1

@numba.njit
def compiled(x):
    return x + 5

@functools.cache
def cached():
    return 7

@dataclasses.dataclass
class Bot:
    """Its docstring."""
    tilt: float
    SCALE = 2

    @property
    def bias(self):
        return EPSILON + TABLE[1000]

    def __call__(self, view, default=3):
        # A comment.
        return compiled(self.bias) + cached() + len(NAMES) + Mood.CALM.value + ("x" in {"x", "y"})

def make(weight, inner=Bot(0.5)):
    return lambda view: weight * inner(view)

bot = functools.partial(make(11))
'''


def fingerprint(source):
    space = {"__name__": "__main__"}
    exec(source, space)
    return finding.from_object(space["bot"]).fingerprint


def run(bot, **options):
    return gl.run({"name": "a", "bots": bot, "deals": DEALS}, jobs=1, **options).summary.strength[0]


@pytest.mark.parametrize(
    ("old", "new", "is_same"),
    [
        ("# A comment.", "# Another.\n\n", True),
        ("Its docstring", "Other words", True),
        ('"c"}, 1', '"c"}, 2', True),
        ("= 0.0,", "= 3e-4,", False),
        ("np.zeros(2000)", "np.eye(1, 2000, 1000)[0]", False),
        ('"c"', '"d"', False),
        ("CALM = 1", "CALM = 2", False),
        ("x + 5", "x - 5", False),
        ("return 7", "return 8", False),
        ("SCALE = 2", "SCALE = 3", False),
        ("default=3", "default=4", False),
        ("Bot(0.5)", "Bot(0.5000001)", False),
        ("make(11)", "make(12)", False),
    ],
)
def test_an_object_is_known_by_all_that_it_uses(old, new, is_same):
    assert NOTEBOOK.count(old) == 1
    assert (fingerprint(NOTEBOOK.replace(old, new)) == fingerprint(NOTEBOOK)) == is_same


@pytest.mark.slow
def test_an_object_has_the_same_fingerprint_in_every_process():
    script = f"{NOTEBOOK}\nfrom gofish_lab.loading import finding\n"
    script += "print(finding.from_object(bot).fingerprint)"
    found = {
        subprocess.check_output(
            [sys.executable, "-c", script], env=os.environ | {"PYTHONHASHSEED": n}
        )
        for n in "12"
    }
    assert len(found) == 1


class Tilted:
    def __init__(self, tilt):
        self.tilt, self.calls, self.lock = tilt, 0, threading.Lock()

    def __call__(self, view):
        self.calls += 1
        return view.knowledge() + self.tilt


def test_an_object_with_other_data_is_refused_though_it_plays_alike(caplog):
    bot = Tilted(0)
    assert run(bot) == run(bot) == run(Tilted(0)) == worth(1)
    assert not caplog.text  # Counting its calls changes nothing.
    with pytest.raises(gl.UsageError, match="data or files of Tilted have changed"):
        run(Tilted(3e-4))


def test_a_wrapped_policy_is_known_by_its_weights_of_today():
    weights = np.zeros(26)
    bot = as_bot(lambda observed: observed[:, 13:39] + weights)
    assert run(bot) == worth(1)
    weights += 1
    with pytest.raises(gl.UsageError, match="have changed"):
        run(bot)


def test_data_that_cannot_be_seen_is_warned_of(caplog):
    class Session:
        def __reduce__(self):
            raise TypeError

    session = Session()
    for _ in range(2):
        run(lambda view: session and view.legal)
    assert caplog.text.count("Session of <lambda> cannot be fingerprinted") == 1


@pytest.mark.parametrize(
    ("source", "name", "file", "text"),
    [
        (LAZY, "bot", "helpers.py", "SIGN = {}"),
        (EAGER, "bot", "helpers.py", "SIGN = {}"),
        (BESIDE, "bot", "w.txt", "{}"),
        (READER, "Bot", "w.txt", "{}"),
    ],
    ids=["lazy helper", "helper", "read as it loads", "read as it plays"],
)
def test_a_changed_file_is_named_and_force_plays_the_new_one(cli, write, source, name, file, text):
    script, spec = write("mine.py", source), f"mine.py:{name}"
    write(file, text.format(1))
    assert run(spec) == worth(1)
    for path in {script, *Path().glob("helpers.py")}:
        path.write_text(f'"""About."""\n\n# A comment.\n{path.read_text()}\n\n', newline="\r\n")
    assert run(spec) == worth(1)

    write(file, text.format(2))  # It plays the same games, so no replay could tell.
    with pytest.raises(gl.UsageError, match=f"changed \\({file}\\)"):
        run(spec)
    assert "has changed" in cli("replay", "results/a").err
    run("sharp")  # Nor does a spell out of the config hide it.
    if source is not EAGER:
        with pytest.raises(gl.UsageError, match="changed"):
            run(spec)
    write(file, text.format(-1))
    assert run(spec, force=True) == worth(-1)


@pytest.mark.parametrize("change", ["add", "delete"])
def test_a_bot_that_turns_to_another_file_is_refused(write, change):
    write("w1.txt", "1"), write("w2.txt", "2")
    write("mine.py", READER.replace('"w.txt"', 'max(__import__("glob").glob("w*.txt"))'))
    run("mine.py:Bot")
    write("w3.txt", "3") if change == "add" else Path("w2.txt").unlink()
    with pytest.raises(gl.UsageError, match=r"changed.*w[23]\.txt"):
        run("mine.py:Bot")


def test_an_unseeded_bot_extends_with_a_warning(write, caplog):
    write("mine.py", "import numpy as np\nbot = lambda view: np.random.random(view.legal.shape)")
    for deals in 100, 200:
        found = gl.run({"name": "a", "bots": "mine.py:bot", "deals": deals}, jobs=1)
    assert caplog.text.count("does not fix") == 2
    assert "which does not fix" in " ".join(repr(found).split())


def test_code_loaded_from_a_path_counts_but_a_library_with_compiled_parts_does_not(
    write, monkeypatch
):
    write("site/built/__init__.py", ""), write(f"site/built/core{EXTENSION_SUFFIXES[-1]}", "")
    monkeypatch.syspath_prepend("site")
    write("bot/extra.py", "SIGN = 1")
    write("bot/mine.py", "import built, runpy\nrunpy.run_path('bot/extra.py')\nbot = print")
    code = finding.from_spec(Spec("bot/mine.py:bot"), Path())
    assert sys.modules.pop("built")
    assert {Path(name).name for name in code.reads} == {"mine.py", "extra.py"}


def test_a_project_may_move_and_a_bot_may_keep_a_log(write, monkeypatch):
    write("here/w.txt", "1"), write("here/a.toml", 'bots = "mine.py:bot"\ndeals = 9')
    write("here/mine.py", BESIDE + "    with open('log', 'a+') as log: log.write('loaded')")
    gl.run("here/a.toml", out="here", jobs=1)
    shutil.move("here", "there")
    gl.run("there/a.toml", out="there", jobs=1)
    write("there/w.txt", "2")
    with pytest.raises(gl.UsageError, match=r"w\.txt"):
        gl.run("there/a.toml", out="there", jobs=1)


class Tiring:
    def __init__(self, after):
        self.left = after

    def __call__(self, view):
        self.left -= 1
        return view.knowledge() * (1 if self.left > 0 else -1)


UNSEEDED = {
    "random": lambda: gl.per_game(lambda view: random.choice(view.asks)),
    "numpy": lambda: lambda view: np.random.default_rng().random(view.legal.shape),
    "tires at once": lambda: Tiring(20),
    "tires later": lambda: Tiring(150),
    "looks across its batch": lambda: lambda view: view.hand[:1, None],
}


@pytest.mark.slow
@pytest.mark.parametrize("jobs", [1, 2])
@pytest.mark.parametrize("kind", UNSEEDED)
def test_a_bot_that_the_seed_does_not_fix_is_warned_of_once(caplog, kind, jobs):
    strengths(UNSEEDED[kind](), players=[2, 3], jobs=jobs)
    assert caplog.text.count("the seed does not fix the play of") == 1


def test_a_bot_that_looks_across_its_batch_is_caught_in_small_chunks(caplog, monkeypatch):
    monkeypatch.setattr(Pace, "size", lambda *_: 1)
    strengths(UNSEEDED["looks across its batch"](), deals=32)
    assert "the seed does not fix the play of" in caplog.text


def test_numbers_drawn_as_a_file_loads_are_warned_of(write, caplog):
    write("mine.py", "import numpy as np\nW = np.random.rand(1, 2, 13)\nbot = lambda view: W")
    strengths("mine.py:bot")
    assert "the seed does not fix the play of mine.py:bot" in caplog.text


def test_a_seeded_bot_is_not(write, caplog):
    write(
        "mine.py",
        "import numpy as np\nW = np.random.default_rng(0).random(13)\n"
        "bot = lambda view: W * view.random(2, 13)",
    )
    strengths(["mine.py:bot", gl.per_game(lambda view: view.choice(view.asks))], deals=40)
    assert not caplog.text


@pytest.mark.usefixtures("no_figures")
def test_stored_figures_of_an_unseeded_bot_say_so(cli):
    run(UNSEEDED["numpy"]())
    shown = " ".join(cli("report", "results/a").out.split())
    assert "seed 0, which does not fix the play of <lambda>." in shown
    assert cli("report", "results/a", "--format", "json").json["unseeded"] == ["<lambda>"]


def test_source_parses_while_garbage_is_collected_by_code_that_parses():
    def parse_too(phase, info):
        ast.parse("x = 1")

    usual = gc.get_threshold()
    gc.set_threshold(700)  # Python 3.11's own, at which one parse meets many collections.
    gc.callbacks.append(parse_too)
    try:
        assert len(syntax_tree(b"x = [1]\n" * 2000)) > 2000
    finally:
        gc.callbacks.remove(parse_too)
        gc.set_threshold(*usual)
    assert gc.isenabled()
