"""Stored measures: identical however they were played, and played again only when they change."""

import shutil
from pathlib import Path

import pandas as pd
import pytest

import gofish_lab as gl
from gofish_lab.store.sums_file import read_sums
from gofish_lab.tournament import chunk
from tests.experiment.measures import awkward, books, share

CONFIG = {"name": "a", "bots": ["casual", "sharp"], "players": 3, "deals": 700}
FOLDER = Path("results/a")
SCALED = "def scaled(games):\n    return games.share * {}"


def run(measures=None, out="results", jobs=1, force=False, **changes):
    return gl.run(CONFIG | changes, measures=measures, out=out, jobs=jobs, force=force)


def assert_same(one, other):
    for name in "summary", "comparisons", "measures":
        pd.testing.assert_frame_equal(getattr(one, name), getattr(other, name), check_exact=True)


@pytest.fixture
def played(monkeypatch):
    """The measures taken of each deal that is played from now on, past those that are checked."""
    seen = {}
    play_deals = chunk.play_deals

    def noting(part, bots):
        for deal in range(max(part.first, 128), part.first + part.deals):
            seen.setdefault((part.cell.bots[0], deal), []).append(set(part.measures))
        return play_deals(part, bots)

    monkeypatch.setattr(chunk, "play_deals", noting)
    return seen


@pytest.mark.slow
def test_sums_are_identical_for_any_workers_chunks_or_history(monkeypatch):
    whole = run([awkward, books], out="whole")
    wanted = (whole.path / "sums.parquet").read_bytes()
    assert (run([awkward, books], out="two", jobs=2).path / "sums.parquet").read_bytes() == wanted

    monkeypatch.setattr("gofish_lab.tournament.pace.Pace.size", lambda *_: 37)
    run(deals=333)
    run([books], deals=101)
    run([awkward], deals=555)
    assert_same(run([awkward, books]), whole)
    assert (FOLDER / "sums.parquet").read_bytes() == wanted
    assert_same(run([awkward, books], deals=299), run([awkward, books], out="short", deals=299))


def test_a_deal_is_played_once_for_all_that_lack_it(played):
    before = run([share], deals=300).summary
    played.clear()
    run([share, books], deals=400)
    assert played["sharp", 299] == [{"books"}] and played["sharp", 300] == [{"share", "books"}]
    assert run([share, books], deals=300).summary[before.columns].equals(before)


def test_renaming_dropping_or_restoring_a_measure_plays_nothing(played):
    before = run([share, books]).summary
    played.clear()
    assert run({"Books": books}).summary.Books.equals(before.books)
    assert run().measures.empty
    assert run([share, books]).summary.equals(before)
    assert not played


def test_an_edited_measure_is_played_again_alone(write, played):
    write("m.py", SCALED.format(1))
    before = run(["m.py:scaled", books]).summary
    played.clear()
    write("m.py", SCALED.format("1  # A comment changes nothing."))
    run(["m.py:scaled", books])
    assert not played
    write("m.py", SCALED.format(300))
    after = run(["m.py:scaled", books]).summary
    assert after.scaled.tolist() == pytest.approx(before.strength.tolist())
    assert after.strength.equals(before.strength) and played["sharp", 699] == [{"scaled"}]
    assert len(read_sums(FOLDER / "sums.parquet")) == 2 * 3  # The old sums are gone.


def test_a_measure_whose_data_has_changed_is_played_again(write, played):
    """The change shows in none of the first deals."""
    write("m.py", SCALED.format("int(open('by.txt').readline())"))
    for text in "1", "1", "1\n2":
        write("by.txt", text)
        run(["m.py:scaled", books])
    assert played["sharp", 699] == [{"scaled", "books"}, {"scaled"}]


def test_a_change_that_no_file_shows_is_found_in_the_first_deals(write, monkeypatch):
    write("m.py", "import os\n" + SCALED.format("int(os.environ['BY'])"))
    for by in "1", "300":
        monkeypatch.setenv("BY", by)
        found = run("m.py:scaled").summary
    assert found.scaled.tolist() == pytest.approx(found.strength.tolist())


def test_a_failing_measure_loses_no_work(write, played):
    fussy = "def fussy(games):\n    assert games.players < {}\n    return games.share"
    write("m.py", fussy.format(3))
    options = {"players": [2, 3], "bots": "sharp"}
    with pytest.raises(gl.RunError, match="measure fussy"):
        run(["m.py:fussy", books], **options)
    so_far = gl.load(FOLDER, unfinished=True).measures
    assert so_far[["players", "deals"]].drop_duplicates().to_numpy().tolist() == [[2, 700]]
    write("m.py", fussy.format(9))
    played.clear()
    mended = run(["m.py:fussy", books], **options)
    assert played["sharp", 699] == [{"fussy"}, {"fussy", "books"}]
    assert_same(mended, run(["m.py:fussy", books], out="fresh", **options))


def test_a_failing_new_measure_leaves_the_finished_study():
    before = run([books])
    with pytest.raises(gl.RunError):
        run([books, {"broken": lambda games: 1 / 0}])
    assert_same(gl.load(FOLDER), before)
    so_far = gl.load(FOLDER, unfinished=True)
    assert so_far.measures.deals.tolist() == [700, 700, 0, 0] and "no games" in repr(so_far)


def test_measures_outlast_an_extension_that_failed_on_a_bot(write, played):
    run([books], deals=200)
    write("b.py", "def bot(view):\n    return 1 / 0")
    with pytest.raises(gl.BotError):
        run([books], bots=["casual", "sharp", "b.py"])
    write("b.py", "def bot(view):\n    return view.knowledge()")
    played.clear()
    run([books], bots=["casual", "sharp", "b.py"])
    assert {bot for bot, _ in played} == {"b.py:bot"}


def test_force_plays_measures_again(played):
    before = run([books])
    played.clear()
    assert_same(run([books], force=True), before)
    assert played["sharp", 699] == [{"books"}]


def test_a_stopping_rule_counts_the_same_deals_for_measures():
    options = {"deals": 9000, "stop": {"within": 6}}
    run(out="later", **options)
    found = run([books], **options)
    assert found.measures.deals.tolist() == found.summary.deals.tolist() != [9000, 9000]
    assert_same(run([books], out="later", **options), found)


def test_studies_with_different_measures_combine(caplog):
    first = run([books])
    both = gl.load([first, run([share], name="b", bots="steady")])
    assert both.measures.study.tolist() == ["a", "a", "b"]
    assert both.summary.books.isna().tolist() == [False, False, True]
    gl.load([first, run([books], name="c")])
    assert "defined differently" not in caplog.text
    both = gl.load([first, run({"books": share}, name="d")])
    assert "measure books is defined differently" in caplog.text
    assert "define books differently" in " ".join(repr(both).split())


def test_a_stored_study_with_measures_replays_and_needs_no_code_to_open(cli, write):
    write("own/m.py", SCALED.format(2))
    write("a.toml", "bots = 'sharp'\ndeals = 50")
    printed = cli("run", "a.toml", "--measure", "own/m.py:scaled", "--jobs", 1, "--format", "json")
    shutil.rmtree("own")
    assert gl.load(FOLDER).measures["mean"].tolist() == [printed.json["measures"][0]["mean"]]
    assert cli("replay", FOLDER, "--row", 0).code == 0
