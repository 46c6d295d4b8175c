import errno
import itertools
import os
import shutil
from pathlib import Path

import pandas as pd
import pytest

import gofish_lab as gl
from gofish_lab.classic import arena
from gofish_lab.experiment.changes import REPLAYED_DEALS
from gofish_lab.store import resume

CONFIG = {"name": "a", "bots": ["steady", "sharp"], "players": 3, "deals": 3001}
FOLDER = Path("results/a")


@pytest.fixture
def played(monkeypatch):
    """The number of deals in each call to the engine."""
    counts, play = [], arena.play_games
    monkeypatch.setattr(arena, "play_games", lambda *args: counts.append(args[-1]) or play(*args))
    return counts


def files():
    return {p.name: (p.read_bytes(), p.stat().st_mtime_ns) for p in FOLDER.glob("[!.]*")}


def assert_as_if_undisturbed(config):
    shutil.rmtree("fresh", ignore_errors=True)
    found, fresh = gl.run(config, jobs=1), gl.run(config, out="fresh", jobs=1)
    for name in ("summary", "comparisons", "chairs"):
        pd.testing.assert_frame_equal(getattr(found, name), getattr(fresh, name), check_exact=True)
    assert (FOLDER / "summary.csv").read_text() == (fresh.path / "summary.csv").read_text()


def test_a_finished_run_is_only_spot_checked(played):
    gl.run(CONFIG)
    before = files()
    played.clear()
    gl.run(CONFIG)
    assert (sum(played), files()) == (2 * REPLAYED_DEALS, before)


@pytest.mark.parametrize(
    ("change", "new_deals"),
    [({"deals": 5000}, 2 * 1999), ({"bots": ["casual", "steady", "sharp"]}, 3001)],
)
def test_only_new_work_is_played(played, change, new_deals):
    gl.run(CONFIG)
    played.clear()
    gl.run(CONFIG | change)
    assert sum(played) == 2 * REPLAYED_DEALS + new_deals
    assert_as_if_undisturbed(CONFIG | change)


def test_asking_for_less_loses_nothing(played):
    gl.run(CONFIG)
    for change in {"deals": 1001}, {"deals": 1003, "bots": "sharp"}, {"stop": {"within": 9}}:
        assert_as_if_undisturbed(CONFIG | change)
    played.clear()
    gl.run(CONFIG)
    assert sum(played) == 2 * REPLAYED_DEALS
    assert_as_if_undisturbed(CONFIG)


@pytest.mark.parametrize("change", ["seed", "engine version", "code", "files", "differently"])
def test_other_results_are_never_mixed_in_or_overwritten(cli, write, monkeypatch, change):
    source = (
        "import os\ndef bot(view, file):\n    return view.knowledge(events=int(os.getenv('K')))"
    )
    config = 'bots = "mine.py:bot(file=data.txt)"\ndeals = 200\n'
    write("mine.py", source), write("data.txt", "1"), write("a.toml", config)
    monkeypatch.setenv("K", "2")
    assert cli("run", "a.toml", "--jobs", 1).code == 0
    before = files()
    {
        "seed": lambda: write("a.toml", config + "seed = 1"),
        "engine version": lambda: monkeypatch.setattr(arena, "ENGINE_VERSION", 999),
        "code": lambda: write("mine.py", source + " + 0"),
        "files": lambda: write("data.txt", "2"),
        "differently": lambda: monkeypatch.setenv("K", "9"),
    }[change]()
    ran = cli("run", "a.toml", "--jobs", 1)
    assert (ran.code, change in ran.err, "--force" in ran.err, files()) == (2, True, True, before)
    assert cli("run", "a.toml", "--jobs", 1, "--force").code == 0
    assert files()["sums.parquet"][0] != before["sums.parquet"][0]


@pytest.mark.slow
@pytest.mark.parametrize("start", [None, {"deals": 1000}, {"seed": 5}])
def test_a_full_disk_at_any_write_is_survived(monkeypatch, start):
    config, sync = CONFIG | {"per_game": 5}, os.fsync
    monkeypatch.setattr(resume, "SAVE_SECONDS", 0)
    for allowed in itertools.count():
        shutil.rmtree(FOLDER, ignore_errors=True)
        if start:
            gl.run(config | start)
        left = iter(range(allowed))

        def sync_or_fail(descriptor, left=left):
            if next(left, None) is None:
                raise OSError(errno.ENOSPC, "No space left on device")
            sync(descriptor)

        with monkeypatch.context() as patch:
            patch.setattr(os, "fsync", sync_or_fail)
            try:
                gl.run(config, jobs=1, force=start == {"seed": 5})
                break
            except OSError as error:
                assert error.filename.startswith(str(FOLDER))
        if start:
            assert gl.load(FOLDER).config["deals"] in (start.get("deals"), 3001)
            gl.run(config, jobs=1, force=start == {"seed": 5})
        assert_as_if_undisturbed(config)
    assert allowed >= 5


@pytest.mark.slow
@pytest.mark.parametrize("name", ["sums.parquet", "games.parquet", "summary.csv", "manifest.json"])
@pytest.mark.parametrize("damage", ["cut", "flip", "delete"])
def test_a_damaged_file_is_named_and_mended_or_refused(caplog, name, damage):
    config = CONFIG | {"per_game": 5}
    gl.run(config)
    path, data = FOLDER / name, bytearray((FOLDER / name).read_bytes())
    data[data.index(b"3001") if name[0] == "m" else len(data) // 7] ^= 1
    path.unlink() if damage == "delete" else path.write_bytes(
        data[: 200 if damage == "cut" else None]
    )
    if name != "summary.csv":
        with pytest.raises(gl.UsageError, match=name):
            _ = gl.load(FOLDER).games
    if name == "manifest.json":
        with pytest.raises(gl.UsageError, match=f"{name}.*--force"):
            gl.run(config)
    else:
        assert_as_if_undisturbed(config)
        assert name in caplog.text or (name, damage) == ("summary.csv", "delete")
        assert len(gl.load(FOLDER).games) == 90


def test_work_finished_before_a_fault_is_kept(played):
    with pytest.raises(gl.BotError):
        gl.run(CONFIG | {"bots": ["sharp", lambda view: None]}, jobs=1)
    with pytest.raises(gl.UsageError, match="unfinished"):
        gl.load(FOLDER)
    played.clear()
    gl.run(CONFIG | {"bots": "sharp"})
    assert sum(played) == REPLAYED_DEALS


def test_mending_a_bot_does_not_cost_its_baseline(write, played):
    config = write("a.toml", 'bots = ["sharp", "mine.py:bot"]\ndeals = 500')
    write("mine.py", "def bot(view):\n    return None")
    with pytest.raises(gl.BotError):
        gl.run(config, jobs=1)
    for body, force in ("view.legal", False), ("view.knowledge()", True):
        write("mine.py", f"def bot(view):\n    return {body}")
        played.clear()
        found = gl.run(config, jobs=1, force=force)
        assert REPLAYED_DEALS + 500 < sum(played) <= REPLAYED_DEALS + 500 * 17 / 16 + 1
    assert found.comparisons.difference[0] == 0
