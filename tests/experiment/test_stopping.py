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
