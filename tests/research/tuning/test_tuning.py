import json
import shutil
import zlib
from dataclasses import astuple
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import gofish_lab as gl
from gofish_lab.classic import arena
from gofish_lab.research.tuning import candidates, tuner
from gofish_lab.research.tuning.ranges import Range
from gofish_lab.research.tuning.search import Search, schedule_for
from gofish_lab.store.sealed import sealed
from gofish_lab.tournament.sums import MAX_DEALS

MINE = """
    import pathlib

    with pathlib.Path("loads.log").open("a") as log:
        log.write("x")

    def bot(view, trust=-0.5, big=0, note="",
            tilt: float | None = 0, n: int | None = None, turns=0.5):
        return trust * view.knowledge() + big * view.hand[:, None, :] / 99

    def needy(view, trust, spare=7):
        return trust * view.knowledge()
"""
SMALL = {"games": 400, "deals": 20, "jobs": 1}


def trusting(view, trust=-0.5, idle=0.0):
    return trust * view.knowledge()


def test_the_search_finds_a_noisy_peak_and_can_end_on_a_bound():
    ranges = [Range("x", -5, 5, False, -4), Range("n", 0, 40, True, 3), Range("up", 0, 1, False, 0)]
    schedule, rng = schedule_for(10**6, 3, 2), np.random.default_rng(0)
    search = Search(ranges, schedule.candidates, 0)
    for _ in range(schedule.generations):
        values, points = search.ask()
        assert all(r.low <= v[r.name] <= r.high for r in ranges for v in values)
        heights = [-((v["x"] - 2) ** 2) - (v["n"] - 29) ** 2 / 9 + 9 * v["up"] for v in values]
        centre = search.tell(points, list(heights + rng.normal(0, 0.1, len(values)))).centre
    assert centre == {"x": pytest.approx(2, abs=0.3), "n": pytest.approx(29, abs=1), "up": 1}
    assert [r.is_on_bound(centre[r.name]) for r in ranges] == [False, False, True]


@pytest.mark.parametrize("width", [50, 10**9, 10**9 + 1, 10**11, 10**15])
def test_a_whole_range_of_any_width_finds_its_peak(width):
    search = Search([Range("n", 0, width, True, width // 10)], 8, 0)
    for _ in range(40):
        values, points = search.ask()
        centre = search.tell(points, [-abs(v["n"] / width - 0.62) for v in values]).centre
    assert type(centre["n"]) is int
    assert centre["n"] == pytest.approx(0.62 * width, rel=0.04)


@pytest.mark.parametrize("games", [24, 5000, 10**6, 10**11])
def test_a_schedule_keeps_to_its_budget(games):
    assert 0.9 * games < 3 * np.prod(astuple(schedule_for(games, 1, 3))) <= games


def test_the_best_is_a_spec_whose_match_gives_the_reported_figures(cli, write):
    write("mine.py", MINE)
    args = "tune mine.py:bot casual --range trust=-1:1 --range big=0:3 --games 20000 --deals 300"
    found = cli(*args.split(), "--jobs", 1, "--format", "json").json
    assert Path("loads.log").read_text() == "xxx"  # the search's, and the pairing's two
    assert [type(value) for value in found["parameters"].values()] == [float, int]
    assert found["history"][-1].items() >= found["parameters"].items()
    assert found["comparisons"][0]["verdict"] == "stronger"
    args = "casual --baseline mine.py:bot --deals 300 --jobs 1 --format json"
    again = cli("match", found["best"], *args.split()).json
    assert (again["rows"], again["comparisons"]) == (found["rows"], found["comparisons"])


def test_a_generation_shares_new_deals_that_no_tournament_plays(monkeypatch):
    calls, play = [], arena.play_games

    def spy(bots, seatings, rules, seed, first, count):
        calls.extend((bots[0].name, deal) for deal in range(first, first + count))
        return play(bots, seatings, rules, seed, first, count)

    monkeypatch.setattr(arena, "play_games", spy)
    tuned = gl.tune("memory", {"attention": (0, 1)}, games=20_000, deals=10, jobs=1)
    plays = pd.Series([deal for _, deal in calls]).value_counts()
    searched = plays[plays.index > MAX_DEALS]
    assert set(searched) == {schedule_for(20_000, 1, 2).candidates}
    assert 2 * searched.sum() == tuned.history.games.iloc[-1] <= 20_000
    assert {name for name, deal in calls if deal < MAX_DEALS} == {tuned.best, "memory"}


def test_a_candidates_strength_is_its_mean_over_the_tables(monkeypatch):
    monkeypatch.setattr(candidates, "TRAINING_DEALS", 0)
    tables = {"field": ["random", "sharp"], "players": [2, 3]}
    tuned = gl.tune("memory", {"events": (900, 999)}, **tables, games=8 * 10 * 150, deals=1)
    expected = gl.match("sharp", **tables, deals=150).strength.mean()
    assert tuned.history.strength.tolist() == [pytest.approx(expected)]


@pytest.mark.slow
def test_it_is_seeded_and_independent_of_workers_and_an_objects_best_plays_again():
    def tune(**options):
        bot = gl.limit(partial(trusting, idle=2.0), events=2)
        return gl.tune(bot, {"trust": (-1, 1), "events": (0, 30)}, games=8000, deals=50, **options)

    alone, spread = tune(jobs=1), tune(jobs=2)
    pd.testing.assert_frame_equal(alone.history, spread.history, check_exact=True)
    pd.testing.assert_frame_equal(alone.summary, spread.summary, check_exact=True)
    assert tune(jobs=1, seed=1).parameters != alone.parameters
    trust, events = alone.parameters.values()
    by_hand = gl.limit(partial(trusting, trust=trust), events=events)
    found = gl.match([alone.best, by_hand], deals=50, jobs=1)
    assert found.mean_asks.tolist() == [alone.summary.mean_asks[0]] * 2
    assert [len(ax.lines) for ax in alone.plot().axes] == [3, 2]


def test_only_a_required_parameter_starts_from_its_middle():
    def needy(view, trust, spare=7):
        return trust * view.knowledge()

    tuned = gl.tune(needy, {"trust": (-1, 2), "spare": (0, 9)}, **SMALL)
    assert tuned.comparisons.baseline[0] == "needy(trust=0.5)"


def test_a_field_with_the_tuned_bots_name_does_not_play_for_it():
    def make(sign):
        return lambda view, n=0: sign * n * view.knowledge()

    field = partial(make(-1), n=1)
    tuned = gl.tune(make(1), {"n": (0, 1)}, field, games=12_000, deals=200, jobs=1)
    expected = gl.match("sharp", field, deals=200, jobs=1).strength[0]
    assert (tuned.parameters, tuned.summary.strength[0]) == ({"n": 1}, expected)


def test_a_parameter_that_does_nothing_shows_no_gain(caplog):
    tuned = gl.tune(trusting, {"idle": (-1, 1)}, **SMALL)
    assert (tuned.parameters, tuned.comparisons.verdict[0]) == ({"idle": 0}, "undecided")
    assert "may do nothing" in caplog.text
    assert "not shown to be stronger" in repr(tuned)


@pytest.mark.slow
def test_luck_in_the_search_is_not_reported_as_a_gain(monkeypatch):
    """Every value plays as Sharp does, but with luck of its own."""

    def lucky(bots, seatings, rules, seed, *deals, play=arena.play_games):
        return play(bots, seatings, rules, zlib.crc32(bots[0].name.encode(), seed), *deals)

    monkeypatch.setattr(arena, "play_games", lucky)
    options = {"ranges": {"events": (10**4, 10**6)}, "games": 6400, "deals": 200, "jobs": 1}
    runs = [gl.tune("memory(events=500000)", seed=seed, **options) for seed in range(60)]
    assert sum(run.comparisons.verdict[0] == "stronger" for run in runs) <= 4
    assert len({run.best for run in runs}) > 50


@pytest.mark.slow
@pytest.mark.parametrize(
    ("bot", "name", "ends", "kind", "game"),
    [
        ("mine.py:bot", "big", (0, 3), int, "classic"),
        ("mine.py:bot", "big", (0.0, 3), float, "classic"),
        ("mine.py:bot(big=0.5)", "big", (0, 3), float, "classic"),
        ("mine.py:bot", "tilt", (0, 3), float, "classic"),
        ("mine.py:needy", "trust", (-3, 3), float, "classic"),
        ("mine.py:bot", "n", (0, 3), int, "classic"),
        ("limit(events=9, bot=mine.py:needy)", "trust", (-3, 3), float, "classic"),
        ("limit(bot=mine.py:bot, events=9)", "turns", (1, 9), int, "classic"),
        ("limit(bot=mine.py:bot)", "capacity", (1, 9), int, "classic"),
        ("memory(half_life=4)", "half_life", (1, 9), float, "classic"),
        ("memory", "turns", (0.0, 9.0), int, "classic"),
        ("forgetful", "turns", (0, 9), int, "quantum"),
        ("mine.py:Shy", "nth", (0, 1), int, "quantum"),
    ],
)
def test_whole_and_real_parameters(write, bot, name, ends, kind, game):
    shy = """
    class Shy:
        def __init__(self, nth=0):
            self.nth = nth

        def ask(self, view):
            return view.legal_asks[-self.nth]

        def answer(self, view):
            return view.legal_answers[-self.nth]
    """
    write("mine.py", MINE + shy)
    tuned = gl.tune(bot, {name: ends}, game=game, **SMALL)
    assert type(tuned.parameters[name]) is kind
    assert (
        gl.match(tuned.best, game=game, deals=20, jobs=1).iloc[0].mean_asks
        == (tuned.summary.mean_asks[0])
    )


@pytest.mark.usefixtures("no_curves")
def test_an_old_search_of_a_wide_range_is_warned_of(cli, write):
    write("mine.py", MINE)
    args = f"tune mine.py:bot --range n=0:{10**11} --games 400 --deals 9 --jobs 1 --out t"
    assert "earlier release" not in cli(*args.split()).err + cli(*args.split()).err
    keys = json.loads(Path("t/tuning.json").read_text())
    del keys["has_wide_as_real"], keys["checksum"]
    Path("t/tuning.json").write_text(json.dumps(sealed(keys, 1)))
    assert "--force searches anew" in cli(*args.split()).err


@pytest.mark.parametrize(
    ("step", "has_search"),
    [("research.tuning.tuner.play_candidates", False), ("store.resume.play_study", True)],
)
def test_a_stop_says_what_was_saved(cli, monkeypatch, step, has_search):
    def stop(*args):
        raise KeyboardInterrupt

    monkeypatch.setattr(f"gofish_lab.{step}", stop)
    ran = cli("tune", "memory", "--range", "events=0:9", "--games", 400, "--out", "t")
    assert (ran.code, "before any games were saved" in ran.err) == (130, True)
    assert ("search is kept" in ran.err, Path("t/tuning.json").exists()) == (has_search, has_search)


def test_a_bound_is_noted(cli):
    ran = cli(
        *["tune", "memory(events=1)", "--range", " events = 0 : 4", "--players", 3], "--games=3e4"
    )
    assert "events ended at 4, on or near a bound of 0:4" in ran.err
    assert "4 (at bound)" in ran.out
    assert ran.out.endswith("Best: memory(events=4)\n")


@pytest.mark.slow
@pytest.mark.usefixtures("no_curves")
def test_it_resumes_after_a_stop_and_never_mixes_two_searches(cli, write, monkeypatch):
    write("mine.py", MINE)
    args = "tune mine.py:bot --range trust=-1:1 --games 12800 --deals 20 --jobs 1 --format json"
    args = args.split()
    played = []
    whole = cli(*args).json

    def stopping(plan, workers, values, generation, *rest):
        played.append(generation)
        if len(played) == 3:
            raise KeyboardInterrupt
        return candidates.play_candidates(plan, workers, values, generation, *rest)

    monkeypatch.setattr(tuner, "play_candidates", stopping)
    assert cli(*args, "--out", "t").code == 130
    assert cli(*args, "--out", "t").json == cli(*args, "--out", "t").json == whole
    assert len(played) == len(whole["history"]) + 1
    assert gl.load("t/result").summary.bot[0] == whole["best"]
    assert pd.read_csv("t/history.csv").trust.iloc[-1] == whole["parameters"]["trust"]

    journal = Path("t/tuning.json").read_text()
    assert "seed was 0 and is now 1" in cli(*args, "--out", "t", "--seed", 1).err
    write("mine.py", MINE.replace("99", "98"))
    assert "the code or files of mine.py:bot have changed" in cli(*args, "--out", "t").err
    assert Path("t/tuning.json").read_text() == journal
    write("t/tuning.json", json.dumps(json.loads(journal) | {"generations": []}))
    assert "is damaged" in cli(*args, "--out", "t").err
    assert cli(*args, "--out", "t", "--seed", 1, "--force").json["rows"][0]["seed"] == 1

    write("mine.py", MINE.replace("99", "view.nothing"))
    assert cli(*args, "--out", "t", "--force").code == 1
    gl.rank(["random", "sharp"], deals=1, out="t")
    assert gl.load("t/result").summary.seed[0] == 1  # Neither took the finished result's place.
    write("mine.py", MINE.replace("99", "98"))
    write("t/result/manifest.json", "damaged")
    assert "is damaged, or is not the result" in cli(*args, "--out", "t", "--seed", 1).err
    assert Path("t/result/manifest.json").read_text() == "damaged"
    shutil.rmtree("t/result")
    assert cli(*args, "--out", "t", "--seed", 1).json["rows"][0]["seed"] == 1


@pytest.mark.parametrize(
    ("args", "why"),
    [
        ("mine.py:bot --range trsut=0:1", "no parameter 'trsut'; did you mean 'trust'?"),
        ("memory --range evnts=0:9", "no parameter 'evnts'; did you mean 'events'?"),
        ("sharp --range events=0:9", "it takes none"),
        ("mine.py:bot --range trust=1:1", "the range of trust is empty"),
        ("mine.py:bot --range trust=2:1", "the range of trust is empty"),
        ("mine.py:bot --range trust=0:1e999", "must lie within"),
        ("mine.py:bot --range trust=0..1", "cannot read the range"),
        ("mine.py:bot --range trust", "cannot read the range"),
        ("mine.py:bot --range big=0:1 --range big=0:2", "big has two ranges"),
        ("mine.py:bot --range note=0:1", "only a number has a range"),
        ("mine.py:bot --range trust=0:1 --games 5", "games must be at least"),
        ("memory --range events=0.5:9", "takes whole numbers"),
        ("memory --range attention=0:2", "from 0 to 1"),
        ("memory --range attention=-1:1", "from 0 to 1"),
        ("memory --range half_life=0:9", "above 0"),
        ("lookahead --game quantum --players 4 --range depth=1:9", "too deep"),
    ],
)
def test_mistakes(cli, write, args, why):
    write("mine.py", MINE)
    ran = cli("tune", *args.split())
    assert (ran.code, why in ran.err, ran.err.count("\n")) == (2, True, 1), ran.err
