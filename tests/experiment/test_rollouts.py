"""Rollouts take luck out, and add no bias. The oracle is a far longer plain match."""

from contextlib import nullcontext
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import gofish_lab as gl
from gofish_lab.classic.bots.registry import resolve_bot
from gofish_lab.classic.bots.seated import seat
from gofish_lab.classic.engine.branches import branches
from gofish_lab.classic.engine.rules import Rules
from gofish_lab.stats.blending import blend, estimate_of
from gofish_lab.stats.intervals import Sample, interval
from gofish_lab.tournament.sums import piece_starts


def lapsing(view):
    """Sharp, but for 30% of its asks, with random numbers that the game knows nothing of."""
    luck = view.random(1 + 13 * view.players, stream=9)
    knowledge = view.knowledge() * (luck[:, :1, None] > 0.3)
    return knowledge + luck[:, 1:].reshape(knowledge.shape) / 2


def test_a_branch_has_the_same_hands_and_any_order_of_the_pond():
    seated = seat([resolve_bot("sharp", Path())] * 3, Rules(), 0, range(40))
    for _ in range(45):
        seated.tables.step(seated.decide())
    tables, game = seated.tables, 33
    found = branches(tables, np.array([game, game]), 3200, has_new_luck=True, keeps_log=True)
    top = tables.field("drawn")[game]
    assert 30 < top < 49
    assert (found.hands == tables.hands[game]).all() and (found.logs == tables.logs[game]).all()
    assert (found.decks[:, :top] == tables.decks[game, :top]).all()
    assert (np.sort(found.decks) == np.sort(tables.decks[game])).all()
    assert (found.decks[:3200] == found.decks[3200:]).all()
    expected = np.bincount(tables.decks[game, top:], minlength=13) / (52 - top)
    for cards in found.decks[:3200, top:].T:
        assert np.bincount(cards, minlength=13) / 3200 == pytest.approx(expected, abs=0.03)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("bot", "field", "rules"),
    [
        ("random", "random", "standard"),
        ("counter", "casual + steady", "standard"),
        (lapsing, "memory(half_life=2)", "standard"),
        ("casual", "counter", "pairs"),
        ("casual", lapsing, "standard(ranks=7)"),
    ],
)
def test_the_figure_is_that_of_a_long_plain_match(bot, field, rules):
    truth = gl.match(bot, field, players=3, rules=rules, deals=20_000, seed=1, jobs=1).iloc[0]
    row = gl.match(bot, field, players=3, rules=rules, deals=300, rollouts=32, jobs=1).iloc[0]
    assert abs(row.strength - truth.strength) < 3 * row.std_error
    assert row.ci_high - row.ci_low < 1.05 * (row.plain_high - row.plain_low)


@pytest.mark.slow
def test_a_lapsing_sharp_needs_a_third_of_the_games():
    plain = gl.match(lapsing, players=3, deals=900, jobs=1).iloc[0]
    row = gl.match(lapsing, players=3, deals=300, rollouts=128, jobs=1).iloc[0]
    assert row.ci_high - row.ci_low < plain.ci_high - plain.ci_low


@pytest.mark.parametrize("deals", [30, 1000])
@pytest.mark.parametrize(("chance", "noise"), [(0.75, 20), (0.33, 60), (0.02, 200)])
def test_a_blend_is_unbiased_covers_and_is_never_clearly_worse(deals, chance, noise):
    rng = np.random.default_rng(0)
    starts = piece_starts(0, deals)
    rows = []
    for _ in range(600):
        plain = 100.0 * rng.binomial(3, chance, deals)
        other = 300 * chance + 0.1 * (plain - 300 * chance) + rng.normal(0, noise, deals)
        sample = Sample(deals, plain.mean(), plain.var(ddof=1), deals - 1, 0, 300)
        totals = (np.add.reduceat(scores, starts) for scores in (plain, other))
        found = estimate_of(
            blend(np.diff(starts, append=deals), *totals), sample, 0.05, mixing=None
        )
        rows.append([*found[:3], sample.mean, *interval(sample)])
    mean, low, high, plain, plain_low, plain_high = np.array(rows).T
    assert abs(mean.mean() - 300 * chance) < 3 * mean.std() / len(rows) ** 0.5
    assert np.mean((low <= 300 * chance) & (300 * chance <= high)) > 0.93
    assert mean.var() < 1.1 * plain.var()
    assert np.mean(high - low) < 1.05 * np.mean(plain_high - plain_low)


def test_the_plain_figure_is_shown_beside_it_and_the_bot_is_called_no_more(cli):
    seen = []

    def counting(view):
        seen.append(len(view))
        return view.knowledge()

    plain = gl.match(counting, deals=9, jobs=1).iloc[0]
    decisions = sum(seen)
    row = gl.match(counting, deals=9, rollouts=5, jobs=1).iloc[0]
    assert sum(seen) == 2 * decisions
    assert [row.plain_strength, row.plain_low] == [plain.strength, plain.ci_low]
    assert row.strength != plain.strength
    printed = cli("match", "sharp", "--deals", 9, "--rollouts", 5).out.splitlines()
    assert printed[2].split() == ["bot", "strength", "plain"]
    assert f" {plain.strength:.1f} " in printed[4]


@pytest.mark.parametrize("deals", [1, 2, 40])
def test_a_difference_is_that_of_the_two_figures(deals):
    row = gl.match("casual", baseline="sharp", players=3, deals=deals, rollouts=8, jobs=1).iloc[0]
    assert row.difference == pytest.approx(row.strength - row.baseline_strength)
    assert row.difference_low < row.difference < row.difference_high


def test_bots_that_have_not_yet_differed_are_not_called_equivalent():
    keys = {"players": 3, "deals": 10, "rollouts": 128, "seed": 19, "margin": 0.05, "jobs": 1}
    row = gl.match("memory(turns=28)", baseline="sharp", **keys).iloc[0]
    assert (row.difference, row.verdict) == (0, "undecided")


def test_a_difference_between_studies_takes_luck_out_if_both_do(no_figures):
    for name, rollouts in ("casual", 8), ("sharp", 8), ("steady", 0):
        gl.run({"name": name, "bots": name, "deals": 40, "rollouts": rollouts}, jobs=1)
    both = gl.load(["results/casual", "results/sharp"])
    assert both.comparisons.difference[0] == pytest.approx(both.summary.strength.diff()[1])
    mixed = gl.load(["results/casual", "results/steady"])
    plain = mixed.summary.strength[1] - mixed.summary.plain_strength[0]
    assert mixed.comparisons.difference[0] == pytest.approx(plain)
    assert "between studies is plain" in mixed.report("mixed").read_text(encoding="utf-8")


def test_a_stopping_rule_goes_by_the_narrower_interval():
    plain, rolled = (gl.match("steady", players=3, within=20, rollouts=n, jobs=1) for n in (0, 64))
    assert rolled.deals[0] < plain.deals[0] / 2


def test_stored_results_gain_rollouts_extend_and_combine(no_figures):
    config = {"name": "one", "bots": ["casual", "sharp"], "deals": 67}
    gl.run(config, jobs=1)
    gl.run(config | {"deals": 65, "rollouts": 3}, jobs=1)
    extended = gl.run(config | {"deals": 70, "rollouts": 3}, jobs=1)
    fresh = gl.run(config | {"name": "two", "deals": 70, "rollouts": 3}, jobs=2)
    pd.testing.assert_frame_equal(extended.summary, fresh.summary, check_exact=True)
    gl.run({"name": "plain", "bots": "steady", "deals": 70}, jobs=1)
    both = gl.load(["results/one", "results/plain"])
    assert both.summary.plain_strength.isna().tolist() == [False, False, True]
    assert "Rollouts take" in both.report("both").read_text(encoding="utf-8")


def test_an_unfinished_run_counts_only_the_deals_that_have_rollouts(write, monkeypatch):
    write("mine.py", "def bot(view):\n    return view.knowledge()")
    config = {"name": "one", "bots": "mine.py", "deals": 50}
    gl.run(config, jobs=1)

    def stop(done, total):
        raise KeyboardInterrupt

    monkeypatch.setattr("gofish_lab.api.run.progress_bar", lambda _: nullcontext(stop))
    with pytest.raises(KeyboardInterrupt):
        gl.run(config | {"rollouts": 2}, jobs=1)
    assert 0 < gl.load("results/one", unfinished=True).summary.deals[0] < 50


class Noting:
    def ask(self, view):
        return view.legal


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"bots": "sharp", "rollouts": 1025}, "0 to 1,024"),
        ({"bots": "sharp", "field": Noting}, "would lack its notes"),
        ({"bots": "random", "game": "quantum"}, "classic game only"),
        ({"pool": ["sharp", "casual"]}, "not a lineup or a pool"),
    ],
)
def test_what_cannot_take_rollouts(keys, message):
    with pytest.raises(gl.UsageError, match=message):
        gl.run({"name": "bad", "rollouts": 8} | keys)
