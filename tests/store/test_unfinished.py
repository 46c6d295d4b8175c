"""Finished work stays readable, and unfinished work can be looked at."""

import os
from pathlib import Path

import pandas as pd
import pytest

import gofish_lab as gl
from gofish_lab.classic import arena
from gofish_lab.experiment import changes

CONFIG = {"name": "a", "bots": ["steady", "sharp"], "deals": 1001, "per_game": 2}
FOLDER = Path("results/a")
TYPO = "def bot(view):\n    return view.knowlege()"


def fail(config, **options):
    with pytest.raises(gl.BotError):
        gl.run(CONFIG | config, jobs=1, **options)


@pytest.mark.parametrize(("change", "force"), [({"deals": 3000}, False), ({"seed": 1}, True)])
@pytest.mark.usefixtures("no_figures")
def test_a_failed_extension_leaves_the_study_and_its_report(cli, write, change, force):
    before = gl.run(CONFIG)
    games, page = before.games, before.report()
    write("mine.py", TYPO)
    extended = change | {"bots": ["steady", "sharp", "mine.py:bot"]}
    fail(extended, force=force)
    after = gl.load(FOLDER)
    assert after.summary.equals(before.summary) and after.games.equals(games) and page.exists()
    assert (after.unfinished, gl.load(FOLDER, unfinished=True).unfinished) == (False, True)
    assert "a later run is unfinished" in cli("report", FOLDER).err

    write("mine.py", TYPO.replace("knowlege", "knowledge"))
    notes = write("results/a/report/notes.txt", "The user's own.")
    found, fresh = (
        gl.run(CONFIG | extended, out=out, jobs=1, force=force) for out in ("results", "b")
    )
    pd.testing.assert_frame_equal(found.summary, fresh.summary, check_exact=True)
    assert list(notes.parent.iterdir()) == [notes]
    assert not (FOLDER / "unfinished").exists()


@pytest.mark.parametrize("seed", [0, 1])
@pytest.mark.usefixtures("no_figures")
def test_going_back_to_the_finished_config_keeps_its_report(write, caplog, seed):
    page = gl.run(CONFIG).report()
    write("mine.py", TYPO)
    fail({"bots": ["steady", "sharp", "mine.py:bot"], "seed": seed}, force=bool(seed))
    gl.run(CONFIG)
    assert (page.exists(), (FOLDER / "unfinished").exists()) == (True, False)
    assert ("is discarded: the seed was 1" in caplog.text) == bool(seed)


def test_mending_an_added_bot_keeps_what_the_extension_played(write, monkeypatch):
    gl.run(CONFIG)
    write("mine.py", TYPO)
    config = {"bots": ["steady", "sharp", "mine.py:bot"], "deals": 3000, "per_game": 0}
    fail(config)
    write("mine.py", "def bot(view):\n    return view.legal")
    starts, play = [], arena.play_games
    monkeypatch.setattr(
        arena, "play_games", lambda *a: starts.append((a[0][0].name, a[4])) or play(*a)
    )
    gl.run(CONFIG | config, jobs=1)
    assert {first for name, first in starts if name == "sharp"} == {0}


def test_a_kill_while_an_extension_is_moved_into_place_loses_nothing(monkeypatch):
    gl.run(CONFIG)
    replace = Path.replace

    def until_the_manifest(source, target):
        if target == FOLDER / "manifest.json":
            raise OSError
        return replace(source, target)

    with monkeypatch.context() as patch, pytest.raises(OSError):
        patch.setattr(Path, "replace", until_the_manifest)
        gl.run(CONFIG | {"deals": 2000})
    assert gl.run(CONFIG | {"deals": 2000}).summary.equals(
        gl.run(CONFIG | {"deals": 2000}, out="b").summary
    )


@pytest.mark.slow
def test_an_unfinished_run_opens_on_request_and_says_so(cli, write):
    gl.run(CONFIG | {"bots": "sharp", "deals": 5000})
    (FOLDER / "manifest.json").unlink()
    write("mine.py", TYPO)
    claims = [{"text": "Strong", "above": 100}]
    fail({"bots": ["sharp", "casual", "mine.py:bot", "steady"], "claim": claims}, force=True)
    assert "--unfinished" in cli("report", FOLDER).err
    found = gl.load(FOLDER, unfinished=True)
    whole = gl.run(CONFIG | {"bots": ["sharp", "casual"], "claim": claims}, out="b")
    for name in "summary", "comparisons", "claims":
        pd.testing.assert_frame_equal(getattr(found, name), getattr(whole, name))
    ran = cli("report", FOLDER, "--unfinished")
    for text in ran.out, repr(found), found.plot().get_suptitle():
        assert text.startswith("Unfinished run.")
    assert "This run is unfinished" in (FOLDER / "report/report.html").read_text()
    assert cli("report", FOLDER, "--unfinished", "--format", "json").json["unfinished"]
    gl.run(CONFIG)
    assert not (FOLDER / "report").exists()


def test_cells_of_unequal_length_are_paired_on_the_deals_that_they_share():
    def interrupt(view):
        if len(view) > 40:
            raise KeyboardInterrupt
        return view.legal

    with pytest.raises(KeyboardInterrupt):
        gl.run(CONFIG | {"bots": ["sharp", interrupt]}, jobs=1)
    found = gl.load(FOLDER, unfinished=True)
    (deals,) = found.comparisons.deals
    assert deals <= found.summary.deals[1] < found.summary.deals[0] == 1001
    paired = gl.match("random", baseline="sharp", deals=deals)
    assert found.comparisons.difference[0] == paired.difference[0]


def test_repeated_looks_are_warned_of_once(caplog):
    for change in {}, {"bots": ["sharp", "casual"]}, {"deals": 2000, "stop": {"within": 9}}:
        gl.run(CONFIG | change)
    assert "Repeated looks" not in caplog.text
    for deals in 4000, 8000:
        gl.run(CONFIG | {"deals": deals})
        assert caplog.text.count("Repeated looks inflate errors") == 1


def test_a_slow_bot_is_checked_on_one_deal(monkeypatch):
    config = CONFIG | {"bots": "search(rollouts=1)", "deals": 50, "per_game": 0}
    gl.run(config, jobs=1)
    counts, play = [], arena.play_games
    monkeypatch.setattr(arena, "play_games", lambda *args: counts.append(args[-1]) or play(*args))
    monkeypatch.setattr(changes, "REPLAY_SECONDS", 0)
    gl.run(config, jobs=1)
    assert counts == [1]


def test_a_config_and_its_results_may_be_on_different_drives(cli, write, monkeypatch):
    def no_way(path, start, relpath=os.path.relpath):
        if Path(start).parent.name == "results":
            raise ValueError("path is on mount 'C:', start on mount 'D:'")
        return relpath(path, start)

    monkeypatch.setattr(os.path, "relpath", no_way)
    write("study/mine.py", "bot = lambda view: view.legal")
    gl.run(write("study/a.toml", 'bots = "mine.py:bot"\ndeals = 5'), out="results", jobs=1)
    assert cli("replay", "results/a").code == 0
