"""Any spec that a command prints gives, in `match`, the figure that was printed for it."""

import re
import shlex
from pathlib import Path

import pytest
from hypothesis import HealthCheck, example, given, settings
from hypothesis import strategies as st

import gofish_lab as gl

MINE = """
    import gofish_lab as gl

    first_trust = []

    def plain(view, trust=1.0):
        return trust * view.knowledge()

    def caching(view, trust=-1.0):
        first_trust.append(trust)
        return first_trust[0] * view.knowledge()

    held = gl.limit(plain, events=2)
"""
TRUSTING = "mine.py:plain", "mine.py:plain(trust=-0.5)", "mine.py:caching"
RANGES = {"events": (0, 60), "turns": (0, 9), "trust": (-1, 1)}
FIGURES = ["strength", "ci_low", "ci_high", "mean_books", "mean_asks"]

limits = st.sampled_from(["events=2", "events=40", "turns=1", "turns=50", "events=9, turns=3"])


def figures(row):
    return [row[key] for key in FIGURES]


def matched(row, **options):
    table = {key: row[key] for key in ("field", "players", "rules", "seed", "deals")}
    return gl.match(row["bot"], **table, jobs=1, **options).iloc[0]


@pytest.mark.slow
@settings(max_examples=30, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    bot=st.sampled_from([*TRUSTING, "mine.py:held", "sharp", "memory(events=3)"]),
    layers=st.lists(limits, min_size=1, max_size=3),
    names=st.sets(st.sampled_from(list(RANGES)), min_size=1),
)
@example(bot="mine.py:plain", layers=["events=2", "turns=50"], names={"events"})
@example(bot="mine.py:held", layers=["turns=50"], names={"events"})
@example(bot="mine.py:caching", layers=["events=40"], names={"trust"})
def test_tune(write, bot, layers, names):
    write("mine.py", MINE)
    if bot not in TRUSTING:
        names = names - {"trust"} or {"events"}
    for layer in layers:
        bot = f"limit(bot={bot}, {layer})"
    ranges = {name: RANGES[name] for name in sorted(names)}
    tuned = gl.tune(bot, ranges, players=3, games=900, deals=30, jobs=1)
    assert tuned.summary.bot[0] == tuned.best
    for _, row in tuned.summary.iterrows():
        assert figures(matched(row)) == figures(row)


def test_a_limit_cannot_be_tuned_past_the_one_inside_it(write):
    write("mine.py", MINE)
    bot = "limit(bot=limit(bot=mine.py:plain, events=2), turns=50)"
    tuned = gl.tune(bot, {"events": (0, 60)}, players=3, games=6000, deals=300, jobs=1)
    ceiling = gl.match("memory(events=2)", players=3, deals=300).strength[0]
    assert (tuned.summary.strength[0], tuned.comparisons.verdict[0]) == (ceiling, "undecided")


@pytest.mark.xdist_group("learned")
@pytest.mark.parametrize("command", ["train --games 20", "exploit casual --games 20"])
@pytest.mark.usefixtures("no_curves")
def test_a_trained_bot_pasted_into_a_shell(cli, command):
    out = Path("Ann's bots (v2), new") / "a b.json"
    out.parent.mkdir()
    ran = cli(*command.split(), "--deals", 40, "--jobs", 1, "--out", out, "--format", "json")
    row = ran.json["rows"][0]
    quoted = re.search(r"play (?:it )?as:?\s+('.*\)')", ran.err, re.IGNORECASE)[1]
    assert shlex.split(quoted) == [row["bot"]]
    assert figures(matched(row)) == figures(row)


def test_explain(cli, write):
    write("mine.py", MINE)
    bot = "limit( turns=50, bot=limit(EVENTS=2, bot=mine.py:plain(trust=2)) )"
    options = "--baseline sharp --deals 40 --jobs 1 --format json"
    first, second = cli("explain", bot, *options.split()).json["rows"]
    assert [figures(matched(first)), figures(matched(second))] == [figures(first), figures(second)]
