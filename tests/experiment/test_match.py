from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import gofish_lab as gl
from gofish_lab.classic.engine.rules import Rules
from gofish_lab.experiment.plan import make_plan
from gofish_lab.tournament import pace
from tests.classic import model

# From independent prototypes, at 2, 3 and 4 players: 300,000 deals, so about ±0.3.
PROTOTYPES = {
    "standard": {
        "random": (100, 100, 100),
        "casual": (105.0, 207.1, 292.1),
        "steady": (127.0, 240.9, 344.6),
        "sharp": (127.7, 241.7, 345.5),
    },
    "pairs": {
        "random": (100, 100, 100),
        "casual": (103.5, 184.0, 242.0),
        "steady": (121.5, 218.0, 302.6),
        "sharp": (121.5, 218.4, 303.1),
    },
}
ASKS = {"standard": (55.3, 64.5, 75.3), "pairs": (48.2, 54.0, 59.5)}
TIES = {"standard": (0, 0.160, 0.265), "pairs": (0.142, 0.172, 0.219)}


@pytest.mark.slow
@pytest.mark.parametrize("rules", PROTOTYPES)
def test_strengths_match_independent_prototypes(rules):
    found = gl.match(list(PROTOTYPES[rules]), players=[2, 3, 4], rules=rules, deals=50_000)
    expected = np.ravel(list(PROTOTYPES[rules].values()))
    assert (abs(found.strength - expected) < 3.5 * np.hypot(found.std_error, 0.16)).all()
    assert found.mean_asks[:3].tolist() == pytest.approx(ASKS[rules], abs=0.15)
    assert found.tie_rate[:3].tolist() == pytest.approx(TIES[rules], abs=0.005)


@pytest.mark.parametrize(
    ("rules", "strengths", "asks"),
    [
        ("standard(next_player=target)", (127.4, 209.9, 308.2), (55.5, 62.3, 66.9)),
        ("standard(end=pond_or_hand)", (135.5, 219.3, 302.8), (53.5, 55.3, 50.1)),
        ("gamerulesguru", (131.4, 202.0, 274.0), (53.7, 54.9, 49.5)),
        ("standard(refill=5)", (125.5, 239.3, 343.5), (55.3, 62.0, 66.5)),
        ("standard(ranks=8, hand_size=4)", (115.8, 208.4, 297.4), (34.6, 35.3, 37.5)),
    ],
)
def test_house_rules_match_an_independent_prototype(rules, strengths, asks):
    found = gl.match("sharp", players=[2, 3, 4], rules=rules, deals=50_000)
    assert (abs(found.strength - list(strengths)) < 3.5 * np.hypot(found.std_error, 0.25)).all()
    assert found.mean_asks.tolist() == pytest.approx(asks, abs=0.15)


@pytest.mark.parametrize(
    ("rules", "strengths"),
    [
        ("standard(empty_hand=draw_and_pass)", [146.2, 249.2, 347.4]),
        ("standard(refill_at_once=true)", [129.4, 242.5, 345.9]),
        ("standard(refill_at_once=true, refill=5)", [133.3, 240.1, 343.4]),
        ("pairs(refill_at_once=true, refill=5)", [122.4, 204.6, 276.2]),
    ],
)
def test_rules_for_empty_hands_match_an_independent_prototype(rules, strengths):
    found = gl.match("sharp", players=[2, 3, 4], rules=rules, deals=50_000)
    assert (abs(found.strength - strengths) < 3.5 * np.hypot(found.std_error, 0.25)).all()


@pytest.mark.parametrize(("empty_hand", "wins"), [("draw_and_pass", 0.865), ("draw", 0.714)])
def test_drawing_and_passing_costs_a_bot_that_asks_for_its_longest_rank(empty_hand, wins):
    def longest(view):
        return view.hand[:, None, :] - np.arange(13) / 100

    rules = gl.Rules(empty_hand=empty_hand)
    found = gl.match("random", field=longest, players=2, rules=rules, deals=4000, jobs=1)
    assert found.sole_win_rate[0] == pytest.approx(wins, abs=0.018)


def test_a_row_is_the_models_games_summed_by_hand():
    def games_of(window):
        seats = [[window if c == r else {"events": 0} for c in range(3)] for r in range(3)]
        return [[model.play(Rules(), seats[r], 9, d, r) for r in range(3)] for d in range(60)]

    def shares_of(deals):
        return np.array([[game.shares()[r] for r, game in enumerate(deal)] for deal in deals])

    deals = games_of({"events": 6})
    shares, games = shares_of(deals), [(r, g) for deal in deals for r, g in enumerate(deal)]
    asks = [e for r, game in games for e in game.log if e[:2] == (model.ASK, r)]
    row = gl.match("casual", players=3, deals=60, seed=9, baseline="sharp").iloc[0]
    expected = {
        "games": 180,
        "strength": 300 * shares.mean(),
        "std_error": 300 * shares.mean(1).std(ddof=1) / 60**0.5,
        "sole_win_rate": (shares == 1).mean(),
        "shared_win_rate": (shares % 1 > 0).mean(),
        "mean_books": np.mean([game.books[r].total() for r, game in games]),
        "mean_asks": np.mean([game.asks for _, game in games]),
        "hit_rate": np.mean([event[4] > 0 for event in asks]),
        "tie_rate": np.mean([max(game.shares()) < 1 for _, game in games]),
        "difference": 300 * (shares - shares_of(games_of({}))).mean(),
    }
    assert row[list(expected)].to_dict() == pytest.approx(expected)


def test_workers_and_chunk_sizes_change_nothing(monkeypatch):
    def play(jobs, seed=0):
        return gl.match("steady", players=3, baseline="sharp", deals=3001, jobs=jobs, seed=seed)

    alone = play(1)
    for jobs, size in (2, 128), (3, 37), (1, 5000):
        monkeypatch.setattr(pace, "SMALL_BATCH", size)
        pd.testing.assert_frame_equal(play(jobs), alone, check_exact=True)
    assert play(1, seed=1).strength[0] != alone.strength[0]


@pytest.mark.slow
def test_intervals_over_real_games_cover_about_95_percent():
    rows = pd.concat(gl.match("random", players=3, deals=300, seed=s, jobs=1) for s in range(600))
    assert 0.925 < ((rows.ci_low < 100) & (rows.ci_high > 100)).mean() < 0.975


def test_pairing_separates_bots_whose_own_intervals_overlap():
    row = gl.match("sharp", baseline="steady", players=3, deals=10_000).iloc[0]
    assert row.ci_low < row.baseline_strength
    assert row.verdict == "stronger"


def test_one_deal_gives_the_whole_range():
    found = gl.match("sharp", baseline="casual", deals=1)
    assert not found.isna().any(axis=None)
    assert (found.ci_low[0], found.ci_high[0], found.difference_low[0]) == (0, 200, -200)


@pytest.mark.parametrize(("mode", "count"), [("all", 12), ("rotations", 4), ("fixed", 1)])
def test_a_lineup_plays_each_distinct_seating_once(mode, count):
    lineup = ["sharp", "random", "casual", "random"]
    (cell,) = make_plan(base=Path(), lineups=[lineup], seatings=mode).study.cells
    assert len(np.unique(cell.seatings, axis=0)) == len(cell.seatings) == count
    assert (np.sort(cell.seatings) == [0, 1, 1, 2]).all()


def test_two_bots_with_one_name_stay_apart():
    found = gl.match([lambda v: v.legal, lambda v: v.knowledge()], deals=20, jobs=1)
    assert found.bot.tolist() == ["<lambda>", "<lambda>#2"]
    assert found.mean_asks[0] != found.mean_asks[1]
