"""A packed bot, opened as a worker with none of the caller's files would open it."""

import pickle
import pickletools
import shutil
from pathlib import Path, PureWindowsPath

import numpy as np
import pytest

import gofish_lab as gl
from gofish_lab.classic import arena
from gofish_lab.loading import shipping
from tests.loading.bots import DEALS, worth

SOURCE = """
    import os, pathlib
    import numpy as np
    from . import early

    HERE = pathlib.Path(__file__).parent
    LOADED = np.loadtxt(HERE / f"w{1}.txt")

    class Bot:
        def __init__(self, file):
            self.sign = np.loadtxt(file) * np.loadtxt(HERE / "data" / "late.txt")
            self.sign *= 1 if os.path.exists("flag") else -1

        def __call__(self, view):
            from .late import SIGN

            return self.sign * SIGN * early.SIGN * LOADED * view.knowledge()

    def guess(view):
        return np.loadtxt(HERE / f"w{2}.txt") * view.knowledge()
"""


@pytest.fixture
def pack(write, monkeypatch, tmp_path):
    def pack(spec):
        for name in "pkg/w1.txt", "pkg/w2.txt", "pkg/data/late.txt", "given.txt", "flag":
            write(f"client/{name}", "1")
        for name in "__init__", "early", "late":
            write(f"client/pkg/{name}.py", "SIGN = 1")
        write("client/pkg/mine.py", SOURCE)
        monkeypatch.chdir("client")
        data = shipping.packed(arena.resolve_bot(spec, Path()), is_remote=True)
        monkeypatch.chdir(tmp_path)
        shutil.rmtree("client")
        return data

    return pack


def strength(data):
    bots = [pickle.loads(data), arena.resolve_bot("random", Path())]
    seatings = np.array([[0, 1], [1, 0]])
    share = arena.play_games(bots, seatings, arena.parse_rules("standard"), 0, 0, DEALS).share
    return pytest.approx(200 * share[seatings == 0].mean() / 60)


@pytest.mark.parametrize("is_windows", [False, True])
def test_modules_and_data_travel_with_paths_as_text(pack, tmp_path, is_windows):
    data = pack("pkg.mine:Bot(file=given.txt)")
    assert not any(str(arg).startswith("pathlib") for _, arg, _ in pickletools.genops(data))
    if is_windows:
        root = tmp_path.as_posix()
        drive = PureWindowsPath("C:\\" + "u" * (len(root) - 3)).as_posix()
        data = data.replace(root.encode(), drive.encode())
    assert strength(data) == worth(1)


def test_a_file_that_was_not_sent_gets_advice(pack):
    with pytest.raises(gl.BotError, match="name it in one of the bot's parameters"):
        strength(pack("pkg.mine:guess"))


def test_a_cluster_is_said_to_have_its_own_environment(write, monkeypatch, caplog):
    monkeypatch.setenv("SIGN", "1")
    write("mine.py", "import os\nbot = lambda view: int(os.getenv('SIGN', 0)) * view.knowledge()")
    shipping.packed(arena.resolve_bot("mine.py:bot", Path()), is_remote=True)
    assert "mine.py:bot may read SIGN" in caplog.text
