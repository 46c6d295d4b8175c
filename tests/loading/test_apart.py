"""Each bot plays as it would alone in a fresh process."""

import os
import pickle
import sys
from pathlib import Path

import pytest

import gofish_lab as gl
from tests.loading.bots import BESIDE, EAGER, LAZY, READER, strengths, worth

BY_NAME = """
    import importlib

    def bot(view):
        return importlib.import_module("hel" + "pers").SIGN * view.knowledge()
"""


@pytest.fixture(params=[1, 2])
def jobs(request):
    return request.param


@pytest.mark.slow
def test_two_folders_keep_their_own_helpers(write, imported, jobs):
    write("helpers.py", "SIGN = 0")
    callers, path = imported("helpers"), list(sys.path)
    specs = []
    for folder, sign in ("up", 1), ("down", -1):
        write(f"{folder}/helpers.py", f"SIGN = {sign}")
        for name, source in ("lazy", LAZY), ("eager", EAGER), ("by_name", BY_NAME):
            specs.append(f"{write(f'{folder}/{name}.py', source)}:bot")
    assert strengths(specs, jobs=jobs) == 3 * [worth(1)] + 3 * [worth(-1)]
    at_one_table = strengths(specs[0], field=specs[3], jobs=jobs)
    assert at_one_table == strengths("sharp", field=lambda view: -view.knowledge())
    assert (sys.modules["helpers"], sys.path, "lazy" in sys.modules) == (callers, path, False)


def test_bots_keep_their_own_additions_to_the_path(write, imported):
    write("helpers.py", "SIGN = 0")
    imported("helpers")
    for folder, sign in ("up", 1), ("down", -1):
        write(f"{folder}/lib/helpers.py", f"SIGN = {sign}")
        write(f"{folder}/bot.py", f"    import sys\n    sys.path.insert(0, '{folder}/lib')" + LAZY)
    assert strengths(["up/bot.py:bot", "down/bot.py:bot"]) == [worth(1), worth(-1)]


def test_two_settings_of_one_file_share_no_globals(write):
    write(
        "mine.py",
        "kept = {}\ndef bot(view, sign):\n return kept.setdefault(0, sign) * view.knowledge()",
    )
    assert strengths("mine.py:bot(sign=[1, -1])") == [worth(1), worth(-1)]


@pytest.mark.slow
def test_a_bot_can_unpickle_a_class_of_its_own(write, imported, jobs):
    write("mine.py", "import pickle\nbot = pickle.load(open('bot.pickle', 'rb'))")
    write("model.py", "class Model:\n def __call__(self, view): return view.knowledge()")
    write("bot.pickle", "").write_bytes(pickle.dumps(imported("model").Model()))
    write("model.py", "class Model:\n def __call__(self, view): return -view.knowledge()")
    assert strengths("mine.py:bot", jobs=jobs) == [worth(-1)]


@pytest.mark.slow
def test_each_match_sees_the_files_as_they_are(write, imported, jobs):
    write("lazy.py", LAZY), write("eager.py", EAGER), write("beside.py", BESIDE)
    write("helpers.py", "SIGN = 0")
    imported("helpers")
    bots = ["lazy.py:bot", "eager:bot", "beside.py:bot", imported("lazy").bot]
    bots.append(gl.limit("eager.py:bot", events=9999))
    strengths(bots[3], deals=1)
    for sign in "+1", "-1":  # The files keep their size, and perhaps their second.
        write("helpers.py", f"SIGN = {sign}"), write("w.txt", sign)
        assert strengths(bots, jobs=jobs) == 5 * [worth(int(sign))]


@pytest.mark.slow
def test_an_object_imports_the_callers_module_as_the_caller_left_it(write, imported, jobs):
    write("lazy.py", LAZY), write("helpers.py", "SIGN = 1")
    imported("helpers").SIGN = -1
    assert strengths(imported("lazy").bot, jobs=jobs) == [worth(-1)]


def test_an_object_from_an_edited_module_is_warned_of(write, imported, caplog):
    write("eager.py", LAZY.replace("import helpers", "pass") + "    import helpers")
    write("helpers.py", "SIGN = 1")
    bot = imported("eager").bot
    strengths(bot, deals=1)
    write("helpers.py", "SIGN = 1  # A comment is no change.")
    strengths(bot, deals=1)
    assert not caplog.text
    write("helpers.py", "SIGN = -1")
    assert strengths(bot) == [worth(1)]
    assert "helpers.py has changed since Python imported it" in caplog.text


@pytest.mark.slow
def test_a_module_and_its_functions_share_their_globals_in_a_worker(write, imported):
    write("helpers.py", "SIGN = 0\ndef load():\n global SIGN\n SIGN = -1")
    write(
        "mine.py", "import helpers\nbot = lambda v: helpers.load() or helpers.SIGN * v.knowledge()"
    )
    assert strengths(imported("mine").bot, jobs=2) == [worth(-1)]


def test_a_module_edited_before_its_first_run_is_known_by_its_bytecode(
    write, imported, monkeypatch
):
    monkeypatch.setattr(sys, "dont_write_bytecode", False)
    write("lazy.py", LAZY), write("helpers.py", "SIGN = 1")
    imported("helpers")
    write("helpers.py", "SIGN = -1")
    assert strengths(imported("lazy").bot) == [worth(-1)]


CACHED = """
    import functools, numpy as np
    sign = functools.cache(lambda: np.loadtxt("w.txt"))
    bot = lambda view: sign() * view.knowledge()
"""


@pytest.mark.parametrize(("source", "name"), [(BESIDE, "bot"), (CACHED, "bot"), (READER, "Bot")])
def test_an_object_plays_with_new_weights_or_is_warned_of(write, imported, caplog, source, name):
    write("mine.py", source), write("w.txt", "1")
    bot = getattr(imported("mine"), name)
    assert (strengths(bot), strengths(bot), caplog.text) == ([worth(1)], [worth(1)], "")
    write("w.txt", "-1")
    is_stale = strengths(bot) != [worth(-1)]
    assert is_stale == ("w.txt has changed since" in caplog.text) == (source is not READER)


def test_a_global_that_numba_has_frozen_is_warned_of(write, imported, caplog):
    write(
        "mine.py", "import numba\nW = 1\nw = numba.njit(lambda: W)\nbot = lambda v: w() * v.legal"
    )
    mine = imported("mine")
    strengths(mine.bot, deals=1), strengths(mine.bot, deals=1)
    assert not caplog.text
    mine.W = -1
    strengths(mine.bot, deals=1)
    assert "Numba keeps the value" in caplog.text


@pytest.mark.slow
def test_a_bot_may_append_to_a_log_and_replace_its_cache(write, jobs):
    write("out.log", ""), write("cache.txt", "0")
    source = """
        import os, pathlib

        def bot(view, log):
            with open(log, "a") as file:
                file.write("x" * len(view))
            new = pathlib.Path(f"{os.getpid()}.new")
            new.write_text(str(int(pathlib.Path("cache.txt").read_text()) + 1))
            new.replace("cache.txt")
            return view.knowledge()
    """
    write("mine.py", source)
    assert strengths("mine.py:bot(log=out.log)", jobs=jobs) == [worth(1)]
    assert Path("out.log").stat().st_size > 20 * 2 * 300  # It asks over 20 times a game.


@pytest.mark.slow
def test_workers_follow_the_working_folder_and_the_environment(write, imported, monkeypatch):
    spec = f"{write('mine.py', READER)}:Bot"
    bots = [spec, imported("mine").Bot]
    for folder, sign in ("up", 1), ("down", -1):
        monkeypatch.chdir(write(f"{folder}/w.txt", str(sign)).parent)
        assert strengths(bots, jobs=2) == 2 * [worth(sign)]
    for sign in 1, -1:
        monkeypatch.setenv("SIGN", str(sign))
        found = strengths(lambda view: int(os.environ["SIGN"]) * view.knowledge(), jobs=2)
        assert found == [worth(sign)]


@pytest.mark.slow
@pytest.mark.parametrize("has_init", [True, False])
def test_a_bot_in_a_package_loads_by_either_kind_of_import(write, has_init):
    write("player/Base.py", "SIGN = -1")
    write("player/Mine.py", EAGER.replace("helpers", "player.Base"))
    write("player/Rel.py", EAGER.replace("helpers", ".Base"))
    write("player/deep/Late.py", LAZY.replace("import helpers", "from .. import Base as helpers"))
    if has_init:
        write("player/__init__.py", "from .Rel import bot")
    specs = ["player.Mine", "player.Rel", "player/Mine.py", "player/Rel.py", "player.deep.Late"]
    specs += ["player"] * has_init
    assert strengths([f"{spec}:bot" for spec in specs], jobs=1 + has_init) == len(specs) * [
        worth(-1)
    ]


@pytest.mark.parametrize("name", ["random", "numpy", "my bot v1.2"])
def test_a_bots_file_may_have_any_name(write, name):
    write(f"{name}.py", "import random\ndef bot(view):\n return random.Random and view.knowledge()")
    assert strengths(f"{name}.py:bot") == [worth(1)]


def test_an_edit_during_a_run_changes_nothing(write):
    write("bot/w.txt", "1"), write("bot/helpers.py", "SIGN = 1"), write("given.txt", "1")
    write(
        "bot/mine.py",
        """
        import pathlib, subprocess
        HERE = pathlib.Path(__file__).parent

        class Bot:
            def __init__(self, file):
                self.given = int(pathlib.Path(file).read_text())
                edits = "echo '# a' >> mine.py; echo 'SIGN = 0' > helpers.py; echo 0 > ../given.txt"
                if not (HERE / "done").exists():
                    subprocess.run(edits + "; touch done", shell=True, cwd=HERE)
                self.sign = int((HERE / "w.txt").read_text()) * self.given

            def __call__(self, view):
                import helpers

                return self.sign * helpers.SIGN * view.knowledge()
        """,
    )
    assert strengths("bot/mine.py:Bot(file=given.txt)") == [worth(1)]


def test_data_that_changes_during_a_run_stops_it(write):
    write("w.txt", "1")
    write("mine.py", READER.replace("return", "__import__('os').system('echo 2 > w.txt'); return"))
    with pytest.raises(gl.RunError, match=r"w\.txt, which changed during the run"):
        strengths("mine.py:Bot", deals=2)


def test_quantum_bots_are_kept_apart_too(write):
    source = """
        class Bot:
            def ask(self, view):
                import helpers

                return view.legal_asks[helpers.PICK]

            def answer(self, view):
                return view.legal_answers[0]
    """
    for folder, pick in ("a", 0), ("b", -1):
        write(f"{folder}/bot.py", source), write(f"{folder}/helpers.py", f"PICK = {pick}")
        write(
            f"{folder}.py", source.replace("import helpers", "").replace("helpers.PICK", str(pick))
        )
    options = {"game": "quantum", "players": 3, "deals": 100}
    plain = strengths(["a.py:Bot", "b.py:Bot"], **options)
    assert strengths(["a/bot.py:Bot", "b/bot.py:Bot"], **options) == plain != plain[::-1]


def test_training_plays_every_field_though_their_names_are_alike():
    def weights(fields, name):
        gl.train(fields, games=16, deals=1, out=name, jobs=1)
        return Path(name).read_text().partition("checksum")[2]

    alike = [lambda view: view.knowledge(), lambda view: view.legal]
    assert weights(alike, "a.json") == weights(["sharp", "random"], "b.json")
