import pandas as pd
import pytest

import gofish_lab as gl
from gofish_lab.base.outcomes import WIN, Outcomes
from gofish_lab.classic import arena

MOST = 200_000


def test_precision_stops_at_the_first_look_that_has_it():
    row = gl.match("sharp", within=2, deals=MOST).iloc[0]
    assert 1024 < row.deals < MOST
    assert row.ci_high - row.strength <= 2
    earlier = gl.match("sharp", within=2, deals=row.deals * 4 // 5).iloc[0]
    assert earlier.ci_high - earlier.strength > 2


@pytest.mark.parametrize(
    ("bot", "baseline", "verdict"),
    [
        ("sharp", "steady", "stronger"),
        ("random", "sharp", "weaker"),
        ("memory()", "sharp", "equivalent"),
        ("sharp", "sharp", "equivalent"),
    ],
)
def test_a_comparison_stops_once_decided_whatever_the_workers(bot, baseline, verdict):
    found = gl.match(bot, baseline=baseline, margin=0.1, deals=MOST, jobs=1)
    assert (found.verdict[0], found.deals[0] < MOST) == (verdict, True)
    pd.testing.assert_frame_equal(
        found, gl.match(bot, baseline=baseline, margin=0.1, deals=MOST, jobs=3)
    )


def test_the_maximum_ends_an_open_question(caplog):
    row = gl.match("sharp", baseline="memory(turns=40)", margin=1e-6, deals=1500).iloc[0]
    assert (row.deals, row.verdict) == (1500, "undecided")
    assert "ran out" in caplog.text


@pytest.mark.parametrize(("winner", "strength"), [(0, 200), (1, 0)])
def test_winning_or_losing_every_game_ends_with_an_interval(monkeypatch, winner, strength):
    def rigged(bots, seatings, rules, seed, first, count):
        out = Outcomes.blank(*seatings.shape, count)
        out.share[seatings == winner] = WIN
        return out

    monkeypatch.setattr(arena, "play_games", rigged)
    row = gl.match("sharp", within=0.5, deals=MOST).iloc[0]
    assert (row.strength, row.deals < MOST, row.isna().any()) == (strength, True, False)
    assert 0 < row.ci_high - row.ci_low <= 0.5


def test_a_loose_target_is_met_early_and_such_runs_cover():
    truth = gl.match("steady", players=3, deals=200_000, seed=999).strength[0]
    runs = [gl.match("steady", players=3, deals=5000, within=30, seed=n, jobs=1) for n in range(60)]
    rows = pd.concat(runs)
    assert rows.deals.max() <= 200
    assert ((rows.ci_low < truth) & (truth < rows.ci_high)).mean() >= 0.95


def test_a_short_runs_sequence_is_not_much_wider_than_the_ordinary_interval():
    plain, sequence = (gl.match("steady", players=3, deals=60, within=w) for w in (None, 30))
    assert 1 < (sequence.ci_high - sequence.ci_low)[0] / (plain.ci_high - plain.ci_low)[0] < 1.7


def test_an_extended_run_keeps_the_sequence_that_it_began_with(caplog):
    def run(name, deals, within, **more):
        config = {"name": name, "bots": "steady", "deals": deals, "stop": {"within": within}}
        return gl.run(config, jobs=1, **more).summary

    caplog.set_level("INFO")
    run("extended", 60, 1)
    extended, fresh = run("extended", 4000, 1), run("fresh", 4000, 1)
    assert "keeps the confidence sequence of its first run" in caplog.text
    assert extended.strength[0] == fresh.strength[0]
    assert extended.ci_low[0] < fresh.ci_low[0]
    pd.testing.assert_frame_equal(gl.load("results/extended").summary, extended)
    pd.testing.assert_frame_equal(run("extended", 4000, 1, force=True), fresh)
