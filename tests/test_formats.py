"""Files stored by a release open whole in every later one. Never edit a fixture; add another."""

import shutil

import pandas as pd
import pytest

import gofish_lab as gl
from gofish_lab.quantum import referee
from tests.processes import ROOT

V1 = ROOT / "tests/fixtures/v1"


def test_results():
    results, stored = gl.load(V1 / "study"), pd.read_csv(V1 / "study/summary.csv")
    pd.testing.assert_frame_equal(results.summary[stored.columns], stored)
    assert results.comparisons.verdict.tolist() == ["stronger", "weaker"]
    assert results.claims.verdict.tolist() == ["holds", "fails"]
    assert len(results.games) == 2 * (2 * 4 + 4)
    assert results.report("report").exists()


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
