"""Files stored by a release open whole in every later one. Never edit a fixture; add another."""

import importlib
import json
import os
import shutil
import sys

import pandas as pd
import pytest

import gofish_lab as gl
from gofish_lab.quantum import referee
from gofish_lab.store.sums_file import read_sums
from tests.processes import ROOT

V1 = ROOT / "tests/fixtures/v1"


def test_results():
    results, stored = gl.load(V1 / "study"), pd.read_csv(V1 / "study/summary.csv")
    pd.testing.assert_frame_equal(results.summary[stored.columns], stored)
    assert results.comparisons.verdict.tolist() == ["stronger", "weaker"]
    assert results.claims.verdict.tolist() == ["holds", "fails"]
    assert len(results.games) == 2 * (2 * 4 + 4)
    assert results.report("report").exists()


@pytest.mark.slow
@pytest.mark.parametrize("name", ["files", "quantum"])
def test_results_of_users_bots_replay_and_extend(cli, tmp_path, name):
    shutil.copytree(V1 / "users", tmp_path, dirs_exist_ok=True)
    assert cli("replay", name, "--row", 0).code == 0
    before = read_sums(tmp_path / name / "sums.parquet")
    gl.run(f"{name}.toml", out=".", jobs=1)
    assert len(read_sums(tmp_path / name / "sums.parquet")) == len(before)  # none is new

    for file, more in ("mine.py", "# A comment.\n"), (f"{name}.toml", "0"):
        (tmp_path / file).write_text((tmp_path / file).read_text().rstrip() + more)
    extended, fresh = (gl.run(f"{name}.toml", out=out, jobs=1).summary for out in (".", "fresh"))
    assert extended.deals[0] == {"files": 2010, "quantum": 210}[name]
    pd.testing.assert_frame_equal(extended, fresh, check_exact=True)
    assert cli("replay", name, "--row", 0).code == 0


def test_results_of_an_object_extend(tmp_path, monkeypatch, caplog):
    shutil.copytree(V1 / "users", tmp_path, dirs_exist_ok=True)
    monkeypatch.syspath_prepend(tmp_path)
    bot = importlib.import_module("mine").Tilted(0.5)
    try:
        found = gl.run({"name": "object", "bots": bot, "deals": 300}, out=".", jobs=1)
    finally:
        del sys.modules["mine"], sys.modules["weights"]
    assert found.summary.strength[0] == gl.match(bot, deals=300, jobs=1).strength[0]
    assert "did not record the data of Tilted" in caplog.text


def test_results_of_an_edited_bot_are_still_refused(cli, tmp_path):
    shutil.copytree(V1 / "users", tmp_path, dirs_exist_ok=True)
    (tmp_path / "weights.py").write_text("SURE = 11\n")
    for command in "run files.toml --out .", "replay files --row 0":
        ran = cli(*command.split())
        assert (ran.code, "changed" in ran.err) == (2, True)


def test_results_with_display_names(tmp_path):
    shutil.copytree(ROOT / "tests/fixtures/names", tmp_path, dirs_exist_ok=True)
    stored = pd.read_csv("named/summary.csv")[["bot", "spec", "field", "strength"]]
    pd.testing.assert_frame_equal(gl.load("named").summary[stored.columns], stored)
    pd.testing.assert_frame_equal(gl.run("named.toml", out=".").summary[stored.columns], stored)


def test_a_pool_opens_and_extends(tmp_path):
    """At three players its tables are a sample, which every release must draw alike."""
    shutil.copytree(ROOT / "tests/fixtures/pool", tmp_path, dirs_exist_ok=True)
    stored, results = pd.read_csv("ratings.csv"), gl.load("pool")
    pd.testing.assert_frame_equal(results.ratings[stored.columns], stored, atol=1e-3)
    (config := tmp_path / "pool.toml").write_text(config.read_text().replace("= 4", "= 5"))
    assert gl.run(config, out=".").ratings.deals[0] == 5


def test_a_stopped_search_goes_on(tmp_path, monkeypatch):
    monkeypatch.setattr("gofish_lab.api.tune._write_history", lambda *_: None)
    shutil.copytree(ROOT / "tests/fixtures/search", tmp_path / "search")
    stored = json.loads((tmp_path / "search/tuning.json").read_text())["generations"]
    ranges = {"events": (0, 20), "attention": (0, 1)}
    tuned = gl.tune("memory(events=3)", ranges, games=20_000, deals=10, out="search")
    assert (len(stored), len(tuned.history)) == (2, 4)
    assert tuned.history[list(ranges)][:2].to_dict("records") == [g["centre"] for g in stored]


def test_a_search_goes_on_though_its_release_spelt_the_limit_otherwise(tmp_path, monkeypatch):
    monkeypatch.setattr("gofish_lab.api.tune._write_history", lambda *_: None)
    shutil.copytree(ROOT / "tests/fixtures/tuned-limit", tmp_path, dirs_exist_ok=True)
    stored = gl.load("search/result").summary
    assert stored.bot[1] == "limit(bot=mine.py:bot, half_life=5.0)"
    monkeypatch.setattr("gofish_lab.research.tuning.search.Search.tell", lambda *_: None)
    ranges = {"half_life": (1, 9)}
    tuned = gl.tune("limit(bot=mine.py:bot)", ranges, games=400, deals=20, out="search", jobs=1)
    assert (tuned.best, *tuned.summary.strength) == (stored.bot[0], *stored.strength)


def test_config():
    assert gl.run(V1 / "study.toml").config == gl.load(V1 / "study").config


def test_policy():
    found = gl.match(f"learned(path='{V1 / 'policy.json'}')", players=3, deals=200, jobs=1)
    assert found.ci_low[0] > 245  # Above Sharp, as it was when it was saved.


def test_saved_game_settings_and_record(cli):
    shutil.copytree(V1 / "data", "data")
    (record,) = cli("play", "--stats", "--format", "json").json["records"]
    assert (record["record"], record["games"]) == ("pairs", 1)
    ran = cli("play")
    assert (ran.err, "Resuming" in ran.out, "table knows" in ran.out) == ("", True, False)
    assert "Your hand: 10 J K" in ran.out


def test_classic_transcript():
    position = gl.position(ROOT / "tests/fixtures/transcript/written.txt")
    assert (position.me, position.mover, position.view.books.sum()) == ("sharp-0", None, 26)


def test_transcript():
    game = referee(V1 / "transcript.txt")
    assert (game.winner, game.rules) == ("lookahead1", "standard(four_beats_collapse=false)")


@pytest.mark.parametrize(
    ("file", "command"),
    [
        ("study/manifest.json", "report study"),
        ("study/manifest.json", "run study.toml --out ."),
        ("data/settings.json", "play"),
        ("transcript.txt", "quantum referee transcript.txt"),
    ],
)
def test_a_newer_format_is_refused_and_left_alone(cli, tmp_path, file, command):
    path = shutil.copytree(V1, tmp_path, dirs_exist_ok=True) / file
    head, mark, tail = path.read_text().partition("format")
    path.write_text(newer := head + mark + tail.replace("1", "99", 1))
    ran = cli(*command.split())
    assert (ran.code, "newer" in ran.err, path.read_text()) == (2, True, newer)


@pytest.mark.usefixtures("no_figures")
def test_records_of_training(cli):
    folder = ROOT / "tests/fixtures/record"
    rows = cli("report", folder, "--out", "out", "--format", "json").json["rows"]
    stored = [json.loads(path.read_text()) for path in sorted(folder.glob("*.record"))[::-1]]
    assert [row["strength"] for row in rows] == [r["strength"] for s in stored for r in s["rows"]]
    assert len(rows) == 5


def test_results_with_measures_open_and_extend(tmp_path):
    shutil.copytree(ROOT / "tests/fixtures/measures", tmp_path, dirs_exist_ok=True)
    stored, results = pd.read_csv("measured/summary.csv"), gl.load("measured")
    pd.testing.assert_frame_equal(results.summary[stored.columns], stored)
    assert results.claims.verdict.tolist() == ["holds"] and results.games.late.count() == 8
    before = read_sums(tmp_path / "measured/sums.parquet").keys()
    (config := tmp_path / "measured.toml").write_text(config.read_text().replace("= 70", "= 90"))
    extended, fresh = (gl.run(config, out=out, jobs=1).measures for out in (".", "fresh"))
    pd.testing.assert_frame_equal(extended, fresh, check_exact=True)
    assert read_sums(tmp_path / "measured/sums.parquet").keys() == before


@pytest.mark.skipif(os.name != "posix", reason="programs need POSIX")
@pytest.mark.slow
def test_a_league_with_a_program_opens_and_extends(tmp_path):
    shutil.copytree(ROOT / "tests/fixtures/league", tmp_path, dirs_exist_ok=True)
    stored, results = pd.read_csv("league/summary.csv"), gl.load("league")
    pd.testing.assert_frame_equal(results.summary[stored.columns], stored)
    assert results.dropped.bot.tolist() == ["missing.py"]
    assert results.ratings.set_index("bot").elo["First"] == 0
    before = read_sums(tmp_path / "league/sums.parquet").keys()
    (config := tmp_path / "league.toml").write_text(config.read_text().replace("= 5", "= 9"))
    extended, fresh = (gl.run(config, out=out, jobs=1).ratings for out in (".", "fresh"))
    pd.testing.assert_frame_equal(extended, fresh, check_exact=True)
    assert read_sums(tmp_path / "league/sums.parquet").keys() == before


@pytest.mark.parametrize("read", [pd.read_csv, pd.read_parquet])
def test_the_table_of_events_keeps_its_columns(read):
    name = read.__name__.replace("read_", "events.")
    stored = read(ROOT / "tests/fixtures/events" / name)
    path = gl.events("sharp", players=3, rules="pairs(ranks=5, hand_size=4)", deals=1, out=name)
    pd.testing.assert_frame_equal(read(path)[stored.columns], stored)


def test_kept_games_and_rollouts_open_replay_and_extend_without_a_call(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "tests/fixtures/costly", tmp_path, dirs_exist_ok=True)
    monkeypatch.setenv("REFUSE_CALLS", "1")
    stored, results = pd.read_csv("costly/summary.csv"), gl.load("costly")
    pd.testing.assert_frame_equal(results.summary[stored.columns], stored)
    played = str(gl.replay("agent.py", deal=3, chair=1))
    assert str(gl.replay("costly", deal=3, chair=1)) == played
    (config := tmp_path / "costly.toml").write_text(config.read_text().replace("= 4", "= 6"))
    extended, fresh = (gl.run(config, out=out).summary for out in (".", "fresh"))
    pd.testing.assert_frame_equal(extended, fresh, check_exact=True)
    assert extended.deals[0] == 6
