import functools
import json
import math
import pickle
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy.stats import binom, binomtest

import gofish_lab as gl
from gofish_lab.classic.engine.rules import RANK_NAMES, Rules
from gofish_lab.research.fitting.models import Model
from gofish_lab.research.fitting.search import lapse_grid, maximise
from gofish_lab.research.tuning.ranges import Range
from tests.classic import model

FADING = """
import gofish_lab as gl

def bot(view, span=1, lapse=0.0):
    recalled = view.knowledge() * (view.age < span)
    return recalled * (view.random(1) >= lapse)[:, :, None]
"""


@functools.cache
def events(bot, players=3, games=51, seed=0):
    return gl.events(bot, players=players, deals=games // players, seed=seed, jobs=1)


def covers(row, name, value):
    return row[f"{name}_low"] <= value <= row[f"{name}_high"]


@pytest.mark.slow
@pytest.mark.parametrize(("family", "value"), [("capacity", 4), ("half_life", 4)])
def test_it_recovers_a_player_among_the_default_models(family, value):
    fitted = gl.fit(events(f"memory({family}={value}, lapse=0.1)"))
    fits = fitted.fits
    assert {*fits.model} == {
        "events",
        "turns",
        "half_life",
        "capacity",
        "attention",
        "perfect",
        "random",
    }
    best = fits.iloc[0]
    assert best.model == family and covers(best, family, value) and covers(best, "lapse", 0.1)
    assert fits.delta_aic[1] > 10 and fitted.summary.rivals[0] == []
    assert gl.bot(fitted.best).name == f"memory({family}={best[family]:g}, lapse={best.lapse:g})"


@pytest.mark.slow
def test_intervals_cover_the_truth_as_often_as_they_should():
    table = events("memory(turns=4, lapse=0.3)", games=3 * 360).query("chair == 0")
    rows = [
        gl.fit(own, models="turns", ranges={"turns": (1, 9)}).fits.set_index("model").loc["turns"]
        for _, own in table.groupby(table.deal // 6)
    ]
    assert sum(covers(row, "lapse", 0.3) for row in rows) >= 53
    assert sum(covers(row, "turns", 4) for row in rows) >= 54


@pytest.mark.parametrize("noisy_games", [0, 50])
def test_the_search_finds_the_intervals_of_a_known_likelihood(noisy_games):
    ranges = [Range("mean", -50, 50, False, None), Range("count", 0, 1000, True, None)]
    fitted = Model("known", gl.bot("sharp"), ranges, Range("lapse", 0, 1, False, None))
    by_lapse = binom.logpmf(30, 100, lapse_grid(fitted))

    def evaluate(points):
        return [by_lapse - (mean - 3) ** 2 / 2 - (count - 77) ** 2 / 8 for mean, count in points]

    top, found = maximise(fitted, evaluate, noisy_games)
    assert top == pytest.approx(binom.logpmf(30, 100, 0.3), abs=0.3)
    assert found["mean"] == pytest.approx((3, 3 - 1.96, 3 + 1.96), abs=0.3)
    assert found["count"] == pytest.approx((77, 74, 80), abs=1)
    assert found["lapse"] == pytest.approx((0.3, 0.216, 0.394), abs=0.01)


def test_the_command_gives_the_same_fits_as_json(cli):
    events("casual", games=12).to_csv("games.csv", index=False)
    flags = "--model", "Events", "--model", "turns,capacity", "--format"
    record = cli("fit", "games.csv", *flags, "json").json
    fitted = gl.fit("games.csv", models=["events", "capacity, turns"], jobs=1)
    assert record == json.loads(fitted.to_json())
    best = record["fits"][0]
    assert (best["model"], best["best"]) == ("events", "memory(events=6, lapse=0)")
    assert best["parameters"]["events"] == {"estimate": 6, "ci_low": 6, "ci_high": 6}
    assert best["aic"] == pytest.approx(4 - 2 * best["log_likelihood"])
    assert [*record["fits"][1]["parameters"]] == ["turns", "capacity", "lapse"]
    assert cli("fit", "games.csv", *flags, "csv").out.count("\n") == 5
    assert cli("match", best["best"], "--deals", 10).code == 0
    assert repr(pickle.loads(pickle.dumps(fitted))) == repr(fitted)


def test_it_says_when_the_games_cannot_tell():
    heads_up = gl.fit(events("sharp", players=2, games=10), models=["attention", "capacity"])
    text = " ".join(repr(heads_up).split())
    assert "cannot tell attention: all its values fit alike, as with only two players" in text
    assert "The best model is perfect memory" in text and "cannot tell that model from" in text
    row = heads_up.fits.set_index("model").loc["attention"]
    assert math.isnan(row.attention) and row.best == "memory(lapse=0)"

    aimless = gl.fit(events("random", games=12), models="events")
    assert "No model fits much better than chance" in repr(aimless)
    assert aimless.summary.near_chance[0]


def test_several_players_get_a_row_each_and_can_play(no_figures):
    table = gl.events({"<Ann>": "casual", "=Bo": "memory(events=12)"}, players=3, deals=15)
    fitted = gl.fit(table, models="events")
    assert fitted.summary[["player", "events"]].values.tolist() == [["<Ann>", 6], ["=Bo", 12]]
    assert gl.match(fitted.bots, deals=10).bot.tolist() == ["<Ann>", "=Bo"]
    with pytest.raises(gl.UsageError, match="2 players were fitted"):
        _ = fitted.best
    assert "<Ann>" not in fitted.report("out").read_text() + fitted._repr_html_()
    assert "\n'=Bo," in Path("out/fits.csv").read_text()
    one = gl.fit(table, models="events", player="=bo")
    assert one.best == fitted.bots["=Bo"]
    assert "Ann" not in one.report("out").read_text() and not Path("out/players.tex").exists()
    with pytest.raises(
        gl.UsageError, match="no game gives the cards of 'Ann'; did you mean '<Ann>'"
    ):
        gl.fit(table, player="Ann")


def test_the_figure_has_the_rates_that_the_plain_model_counts(cli):
    table = events("memory(half_life=3, lapse=0.2)", games=12)
    took = {0: [], 1: [], 2: []}
    for _, rows in table.groupby("game_id"):
        game = model.Game(Rules(), 3, model.shuffled(0, int(rows.deal.iloc[0])))
        for row in rows.query("kind == 'ask'").itertuples():
            ask = row.target, RANK_NAMES.index(row.rank)
            hits = [
                [a for a in game.legal() if game.knowledge(turns=turns)[a[0]][a[1]] == gl.HOLDS]
                for turns in (1, 2, 3, None)
            ]
            age = next((age for age in took if hits[age]), None)
            if row.player == row.chair and age is not None:
                took[age].append(ask in hits[-1])
            game.ask(*ask)
    fitted = gl.fit(table, models="half_life", ranges={"half_life": (1, 9)})
    rates = fitted.known_hits.set_index(["model", "age"])
    for age in 1, 2:
        row = rates.loc["perfect", age]
        assert (row.asks, row.rate) == pytest.approx((len(took[age]), np.mean(took[age])))
        exact = binomtest(sum(took[age]), len(took[age])).proportion_ci()
        assert (row.ci_low, row.ci_high) == pytest.approx(exact)
        assert row.ci_low < rates.expected["half_life", age] < row.ci_high
    assert rates.expected["half_life"].iloc[0] > rates.expected["half_life"].iloc[-1] + 0.2
    labels = fitted.plot().axes[0].get_legend_handles_labels()[1]
    assert labels == ["observed, with 95% interval", "half_life", "perfect", "random"]
    table.to_parquet("games.parquet")
    command = "fit", "games.parquet", "--model", "events"
    assert cli(*command, "--plot", "fit.png", "--report", "page").code == 0
    assert "memory(events=" in Path("page/report.html").read_text()
    assert "fit.png is a file" in cli(*command, "--report", "fit.png/page").err
    assert Path("fit.png").read_bytes().startswith(b"\x89PNG")


def test_a_model_of_your_own_is_fitted_with_a_lapse(cli, write):
    write("mine.py", FADING)
    events("memory(turns=5, lapse=0.2)", games=12).to_csv("games.csv", index=False)
    flags = "--bot", "mine.py", "--range", "span=1:9", "--model", "turns", "--jobs", 1
    own, same, *others = cli("fit", "games.csv", *flags, "--format", "json").json["fits"]
    assert (own["model"], same["model"], len(others)) == ("mine.py", "turns", 2)
    assert own["log_likelihood"] == same["log_likelihood"]
    assert (
        own["best"]
        == f"limit(bot=mine.py:bot(span=5), lapse={same['parameters']['lapse']['estimate']})"
    )
    assert cli("match", own["best"], "--deals", 10, "--jobs", 1).code == 0


@pytest.mark.slow
def test_a_bot_with_a_lapse_of_its_own_gets_no_other(write):
    write("mine.py", FADING)
    table = events("memory(turns=5, lapse=0.2)", games=12)
    fitted = gl.fit(table, bot="mine.py:bot(span=5)", ranges={"lapse": (0, 1)}, models="turns")
    rows = fitted.fits.set_index("model")
    assert rows.best["mine.py:bot(span=5)"].startswith("mine.py:bot(")
    assert rows.lapse["mine.py:bot(span=5)"] == pytest.approx(rows.lapse["turns"], abs=0.04)


def test_an_object_comes_back_as_a_bot_and_a_set_lapse_is_held():
    def recent(view, span=1):
        return view.knowledge(turns=span)

    table = events("memory(turns=5, lapse=0.2)", games=12)
    fitted = gl.fit(table, bot=recent, ranges={"span": (1, 6)}, jobs=1)
    assert isinstance(fitted.best, gl.Bot) and "recent(span=5)" in fitted.best.name
    held = gl.fit(table, bot="memory(lapse=0.3)", ranges={"turns": (0, 4)})
    assert held.best == "memory(turns=4, lapse=0.3)" and pd.isna(held.fits.lapse[0])
    assert "try a wider one" in " ".join(repr(held).split())
    free = gl.fit(table, bot="limit(bot=sharp)", ranges={"turns": (0, 9), "lapse": (0.4, 1)})
    assert free.best == "limit(bot=sharp, turns=5, lapse=0.4)"
    assert "The interval of lapse reaches an end" in " ".join(repr(free).split())
    assert (
        gl.fit(table, bot="memory(turns=5, lapse=0)").fits.best.eq("memory(turns=5, lapse=0)").any()
    )


def test_a_bot_may_be_named_like_a_model():
    def turns(view, span=1):
        return view.knowledge(turns=span)

    table = events("memory(turns=5, lapse=0.2)", games=12)
    fitted = gl.fit(table, bot=turns, ranges={"span": (4, 6)}, models="turns", jobs=1)
    assert fitted.fits.model[:2].tolist() == ["turns (bot)", "turns"]
    assert "turns (bot)" in repr(fitted)


def test_a_fit_says_when_luck_has_left_too_few_draws():
    class Superstitious:
        """Each of its asks hangs on the luck of all those before."""

        def __init__(self):
            self.liking = 0

        def __call__(self, view):
            if np.isscalar(self.liking):
                self.liking = np.zeros((view.batch_size, view.players, 13))
            self.liking[view.index] += view.random(view.players, 13) - self.liking[view.index] / 2
            return self.liking[view.index]

    table = gl.events(Superstitious, players=3, deals=2, jobs=1)
    fitted = gl.fit(table, bot=Superstitious, jobs=1)
    rows = fitted.fits.set_index("model")
    assert rows.rough.to_dict() == {"Superstitious": True, "perfect": False, "random": False}
    assert "are rough" in " ".join(repr(fitted).split())
    assert rows.lapse["Superstitious"] > 0.3  # No draw is the luck that it really had.


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"models": "capcity"}, "unknown model 'capcity'; did you mean 'capacity'"),
        ({"models": [4]}, "a model is a name such as"),
        ({"models": "events,turns,capacity,attention"}, "3 parameters and a lapse, not 4"),
        ({"ranges": {"decay": (0, 1)}}, "no model has the parameter decay"),
        ({"ranges": {"lapse": (0, 2)}}, "lapse must be a number from 0 to 1"),
        ({"ranges": {"half_life": (0, 9)}}, "half_life must be a number above 0"),
        ({"bot": "sharp", "ranges": {"events": (0, 9)}}, "events"),
        ({"bot": gl.per_game(costly=True)(lambda view: view.asks[0])}, "cannot be a model"),
    ],
)
def test_a_mistake_is_named_before_any_game_is_read(options, message):
    with pytest.raises(gl.UsageError, match=message):
        gl.fit("missing.csv", **options)


def test_several_players_are_drawn_with_their_best_model_only():
    table = gl.events({"Ann": "sharp", "Bo": "memory(events=3)"}, players=3, deals=4, jobs=1)
    axes = gl.fit(table, models="events", jobs=1).plot().axes
    assert [ax.get_title() for ax in axes[:2]] == ["Ann: perfect", "Bo: events"]
    assert axes[0].get_legend_handles_labels()[1][1:] == ["random", "the best model"]


@pytest.mark.parametrize("column", ["Participant", "Subject ID"])
def test_a_studys_usual_columns_name_the_games_and_only_the_fitted_players(column):
    table = gl.events({"P01": "casual", "P02": "sharp"}, deals=1, jobs=1)
    wanted = gl.fit(table, models="events", jobs=1).summary
    table = table.drop(columns="name").rename(columns={"bot": column, "game_id": "Game"})
    found = gl.fit(table, models="events", player=["P01", "P02"], jobs=1).summary
    pd.testing.assert_frame_equal(found, wanted)
