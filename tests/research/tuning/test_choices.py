import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import gofish_lab as gl
from gofish_lab.research.tuning import candidates, tuner
from gofish_lab.research.tuning.ranges import Choice, Options, Range, parse_ranges
from gofish_lab.research.tuning.search import Search, schedule_for
from tests.processes import ROOT

MINE = """
    import gofish_lab as gl

    def bot(view, mode="avoid", remember=False):
        return view.knowledge() * (1 if mode == "chase" else -1) * remember

    @gl.compiled
    def quick(view, target, rank, mode="avoid", remember=False):
        return view.knowledge()[target, rank] * (1 if mode == "chase" else -1) * remember
"""
RANGES = "--range", "mode=avoid,chase", "--range", "remember=false,true"
SMALL = {"games": 400, "deals": 20, "jobs": 1}


def needy(view, mode, trust):
    return view.knowledge() * trust * (mode == "chase")


@pytest.mark.parametrize("seed", range(5))
def test_the_search_finds_options_and_numbers_together_through_noise(seed):
    ranges = [Choice("a", [*"vwxyz"], "v"), Range("x", -5, 5, False, -4), Choice("b", [0, 1], 0)]
    schedule, rng = schedule_for(10**6, 3, 2), np.random.default_rng(seed)
    search = Search(ranges, schedule.candidates, seed)
    for _ in range(schedule.generations):
        values, points = search.ask()
        heights = [2 * (v["a"] == "y") + v["b"] - (v["x"] - 2) ** 2 for v in values]
        centre = search.tell(points, list(heights + rng.normal(0, 0.3, len(values)))).centre
    assert centre == {"a": "y", "x": pytest.approx(2, abs=0.5), "b": 1}


@pytest.mark.parametrize("name", ["bot", pytest.param("quick", marks=pytest.mark.slow)])
def test_two_choices_that_help_only_together_reach_sharp(cli, write, name):
    write("mine.py", MINE)
    args = "--games", 60_000, "--deals", 2000, "--jobs", 1, "--format", "json"
    found = cli("tune", f"mine.py:{name}", *RANGES, *args).json
    assert found["best"] == f"mine.py:{name}(mode=chase, remember=true)"
    assert found["parameters"]["remember"] is True
    assert found["rows"][0]["strength"] == gl.match("sharp", deals=2000).strength[0]


@pytest.mark.parametrize("seed", range(5))
def test_the_best_of_a_hundred_options_is_found(seed):
    schedule, rng = schedule_for(10**6, 1, 2, 100), np.random.default_rng(seed)
    search = Search([Choice("a", list(range(100)), 0)], schedule.candidates, seed)
    for _ in range(schedule.generations):
        values, points = search.ask()
        heights = rng.normal(0, 4, 100) + 25 * (np.arange(100) == 61)
        centre = search.tell(points, [heights[v["a"]] for v in values]).centre
    assert centre == {"a": 61}


def test_options_that_were_never_played_are_named(caplog):
    tuned = gl.tune("memory", {"events": range(60)}, **SMALL)
    assert "events was never played as" in caplog.text
    assert "0,1,…,59 (60 options)" in str(tuned)


def test_a_choice_that_does_nothing_stays_where_it_began(write):
    write("mine.py", MINE)
    tuned = gl.tune("mine.py(mode=chase)", {"mode": ["avoid", "chase"]}, **SMALL)
    assert tuned.parameters == {"mode": "chase"}


@pytest.mark.usefixtures("no_curves")
def test_a_search_resumes_though_no_spec_could_hold_the_start(write):
    write("mine.py", MINE.replace('def bot(view, mode="avoid"', "def bot(view, mode=lambda: 0"))
    first, again = (gl.tune("mine.py", {"mode": ["chase", None]}, out="t", **SMALL) for _ in "12")
    assert str(first) == str(again)
    assert "a function" in str(again)


def test_none_lifts_a_limit():
    tuned = gl.tune("limit(bot=sharp, events=5)", {"events": [2, 6, None]}, games=20_000)
    assert tuned.best == "sharp"
    assert gl.tune("limit(bot=sharp)", {"events": [None, 2]}, games=20_000).best == "sharp"


def test_options_are_read_as_in_a_spec():
    (found,) = parse_ranges(
        ["x = 1, −2.5, True, none, 'a, b', '3', f(a=1, b=2), m.py:f, '9:30',"]
    ).values()
    assert repr(found) == repr(
        Options((1, -2.5, True, None, "a, b", "3", "f(a=1, b=2)", "m.py:f", "9:30"))
    )


def test_two_numbers_are_a_choice_in_a_set_or_with_a_comma(cli):
    by_set = gl.tune("memory", {"events": {np.int64(9), 2}}, players=3, games=8000)
    assert set(by_set.history.events) <= {2, 9}
    assert (by_set.best, by_set.on_bounds) == ("memory(events=9)", [])
    out = cli("tune", "memory", "--range", "events=2,9", "--players", 3, "--games", 8000).out
    assert out == f"{by_set}\n"


def test_a_required_choice_starts_from_its_first_option():
    tuned = gl.tune(needy, {"mode": list(np.array(["rest", "chase"])), "trust": (0, 2)}, **SMALL)
    assert "mode=rest" in tuned.comparisons.baseline[0]


@pytest.mark.usefixtures("no_figures", "no_curves")
def test_a_stop_names_the_best_so_far_and_the_search_resumes(cli, monkeypatch):
    args = ["tune", "memory", "--range", "facts=lacks,holds", "--range", "events=0:30"]
    args += ["--games", 30_000, "--format", "json"]
    whole = cli(*args).json

    def stopping(plan, workers, values, generation, *rest):
        if generation == 3:
            raise KeyboardInterrupt
        return candidates.play_candidates(plan, workers, values, generation, *rest)

    with monkeypatch.context() as patch:
        patch.setattr(tuner, "play_candidates", stopping)
        third = whole["history"][2]
        for more in [], ["--out", "t"]:
            ran = cli(*args, *more)
            assert (ran.code, "after generation 3 of 6" in ran.err) == (130, True)
            assert f"memory(events={third['events']}, facts={third['facts']})" in ran.err
    assert cli(*args, "--out", "t").json == whole
    assert pd.read_csv("t/history.csv").facts.iloc[-1] == whole["parameters"]["facts"]
    assert cli("report", "t").code == 0
    assert "“facts” among lacks and holds" in Path("t/report/report.html").read_text()
    args[3] = "facts=lacks,both"
    assert "it differs in ranges" in cli(*args, "--out", "t").err


@pytest.mark.usefixtures("no_curves")
def test_a_stored_search_with_choices_still_opens(monkeypatch):
    shutil.copytree(ROOT / "tests/fixtures/choices", "search")
    monkeypatch.delattr(tuner, "play_candidates")
    ranges = {"facts": ["lacks", "holds"], "events": [2, 9, None], "lapse": (0, 1)}
    tuned = gl.tune("memory", ranges, players=3, games=30_000, deals=10, out="search")
    assert tuned.best == "memory(facts=holds, lapse=0.143)"


@pytest.mark.parametrize(
    ("args", "why"),
    [
        ("mine.py --range mode=avoid", "mode=avoid,chase for a choice"),
        ("mine.py --range mode=avoid,,chase", "cannot read the range"),
        ("mine.py --range mode=[avoid,chase]", "cannot read the range"),
        ("mine.py --range mode=“avoid”,“chase”", "straight"),
        ("mine.py --range mode=chase,chase", "has the option chase twice"),
        ("mine.py --range mdoe=avoid,chase", "did you mean 'mode'?"),
        ("mine.py --range remember=No,true", "remember=false,true"),
        ("mine.py --range remember=never,always", "remember=false,true"),
        ("mine.py --range remember=0:1", "remember=false,true"),
        ("memory --range half_life=0,5:2,5", "cannot read the range"),
        ("memory --range facts=holds,wrong,both", "not 'wrong'"),
        ("memory --range events=1,1e999", "a finite number"),
    ],
)
def test_mistakes(cli, write, args, why):
    write("mine.py", MINE)
    ran = cli("tune", *args.split())
    assert (ran.code, why in ran.err, ran.err.count("\n")) == (2, True, 1), ran.err
