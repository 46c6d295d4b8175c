"""Measures in `match`, `run` and `rank`, against the built-in columns and per-game rows."""

import functools
import io
import json
import math

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import gofish_lab as gl
from tests.experiment.measures import asks, awkward, books, hits, never, share

FILE = """
    import gofish_lab as gl

    def books(games, seat=0):
        return games.books[:, seat].sum(axis=1)

    @gl.per_game
    def won(game):
        return game.share == 1
"""


@gl.per_game
def longest_run(game):
    longest = run = 0
    for event in game.log:
        if event.kind == gl.ASK and event.player == 0:
            run = run + 1 if event.cards else 0
            longest = max(longest, run)
    return longest


def longest_run_at_once(games):
    is_own = (games.log.kind == gl.ASK) & (games.log.player == 0)
    so_far = np.cumsum(is_own & (games.log.cards > 0), axis=1)
    at_last_miss = np.maximum.accumulate(so_far * (is_own & (games.log.cards == 0)), axis=1)
    return (so_far - at_last_miss).max(axis=1)


def hoarder(view):
    return view.hand[:, None, :] + 10 * view.knowledge()


def match(measures, bot="sharp", **options):
    return gl.match(bot, measures=measures, **{"deals": 200, "jobs": 1} | options)


def test_the_longest_run_is_an_independent_prototypes():
    found = match({"run": longest_run_at_once}, players=[2, 3, 4], deals=40_000)
    assert found.run.tolist() == pytest.approx([2.480, 2.919, 3.210], abs=0.015)


def test_the_two_forms_agree():
    (row,) = match({"a": longest_run, "b": longest_run_at_once}, players=3).itertuples()
    assert (row.a, row.a_low, row.a_high, row.a_games) == (row.b, row.b_low, row.b_high, 600)


@pytest.mark.parametrize(
    "tables",
    [
        {"bots": ["sharp", hoarder, "memory(capacity=3)"], "players": [2, 5]},
        {"bots": "sharp", "field": "casual + sharp", "rules": ["pairs", "standard(end=first_out)"]},
        {"lineup": [["sharp", "casual", "sharp"], ["random", "random"]]},
        {"lineup": ["sharp", "casual", "steady"], "seatings": "fixed"},
        {"pool": ["sharp", "casual", "random"], "players": 3},
    ],
)
def test_measures_equal_the_built_in_columns_and_change_none(tables):
    config = {"name": "a", "deals": 150} | tables
    plain = gl.run(config, out="plain", jobs=1).summary
    found = gl.run(config, measures=[share, books, asks, hits], jobs=1).summary
    pd.testing.assert_frame_equal(found[plain.columns], plain, check_exact=True)
    assert np.allclose(100 * found.players * found.share, plain.strength)
    assert found.books.equals(plain.mean_books) and found.books_games.equals(plain.games)
    assert np.allclose(found.hits / found.asks, plain.hit_rate)


@pytest.mark.parametrize("stop", [{}, {"within": 9}])
def test_the_interval_and_difference_of_share_are_those_of_strength(stop):
    found = match([share], players=[2, 3], baseline="casual", deals=3000, **stop)
    scale = 100 * found.players
    for column in "ci_low", "ci_high", "difference", "difference_low", "difference_high":
        assert np.allclose(scale * found["share_" + column.removeprefix("ci_")], found[column])


def test_a_mean_over_some_games_has_the_interval_of_a_ratio_over_deals():
    config = {"name": "a", "bots": "sharp", "players": 3, "deals": 500, "per_game": True}
    results = gl.run(config, measures=[awkward], jobs=1)
    games, (row,) = results.games, results.measures.itertuples()
    assert games.awkward[~games.measured].isna().all()
    by_deal = games.groupby("deal").awkward.agg(["sum", "count"]).query("count > 0")
    assert (row.games, row.mean) == (games.awkward.count(), pytest.approx(games.awkward.mean()))
    residuals = (by_deal["sum"] - row.mean * by_deal["count"]) / by_deal["count"].mean()
    wanted = stats.t.interval(0.95, len(by_deal) - 1, row.mean, stats.sem(residuals))
    assert (row.ci_low, row.ci_high) == pytest.approx(wanted)
    assert 0 < row.games < 1500


@pytest.mark.parametrize("scale", [1e-12, 1e13])
def test_a_measure_may_have_any_scale(scale):
    found = match({"a": books, "b": lambda games: scale * books(games)}, baseline="casual")
    for ending in "", "_low", "_high", "_difference", "_difference_low":
        assert found["b" + ending][0] / scale == pytest.approx(found["a" + ending][0], rel=1e-4)


def test_a_constant_and_a_masked_array():
    masked = lambda games: np.ma.masked_equal(games.chair, 0)  # noqa: E731
    constant = lambda games: np.full(len(games), 0.1)  # noqa: E731
    one = gl.per_game(lambda game: np.ma.masked_equal([game.chair], 0).mean())
    (row,) = match({"c": constant, "m": masked, "one": one}).itertuples()
    assert (row.one, row.one_games) == (1, 200)
    assert (row.c_low < row.c == 0.1 < row.c_high < 0.11, row.m, row.m_games) == (True, 1, 200)


def test_the_command_prints_them_in_every_format(cli, write):
    write("m.py", FILE)
    command = [
        "match",
        "sharp",
        "--baseline",
        "casual",
        "--deals",
        "500",
        "--jobs",
        "1",
        "--measure",
        "m.py:won",
    ]
    command += "--measure", "m.py:books(seat=[0, 1])"
    printed = cli(*command, "--format", "json").json
    sharp = {item["measure"]: item for item in printed["measures"] if item["bot"] == "sharp"}
    assert [item["verdict"] for item in sharp.values()] == ["higher", "higher", "lower"]
    assert sharp["won"]["mean"] == printed["rows"][0]["sole_win_rate"]
    assert sharp["books(seat=0)"]["mean"] + sharp["books(seat=1)"]["mean"] == pytest.approx(13)
    assert printed["comparisons"][0]["won_difference"] == sharp["won"]["difference"]
    table = pd.read_csv(io.StringIO(cli(*command, "--format", "csv").out))
    assert table.won_difference.tolist()[0] == sharp["won"]["difference"]
    assert "Paired differences in measures" in cli(*command).out


def test_a_ranking_has_them_beside_its_ratings(cli, write):
    write("m.py", FILE)
    command = [
        "rank",
        "random",
        "casual",
        "sharp",
        "--deals",
        "300",
        "--jobs",
        "1",
        "--measure",
        "m.py:books",
    ]
    ratings = pd.read_csv(io.StringIO(cli(*command, "--format", "csv").out))
    printed = cli(*command, "--format", "json").json
    means = {item["bot"]: item["mean"] for item in printed["measures"]}
    assert ratings.set_index("bot").books.to_dict() == means
    assert means == {row["bot"]: row["mean_books"] for row in printed["rows"]}
    assert [item["baseline"] for item in printed["measures"]] == [None, "random", "random"]


@pytest.mark.parametrize(("deals", "shown"), [(1, "(one deal)"), (50, "no games")])
def test_too_few_values_leave_gaps(cli, deals, shown):
    claims = [{"text": "x", "measure": name, "above": 0} for name in ("never", "books")]
    config = {"name": "a", "bots": ["casual", "sharp"], "deals": deals, "claim": claims}
    results = gl.run(config, measures=[never, books], jobs=1)
    first, *_ = json.loads(results.to_json())["measures"]
    assert (first["games"], first["mean"], first["ci_low"]) == (0, None, None)
    assert results.claims.verdict[0] == "too few deals"
    assert results.summary.never.dtype == float and shown in repr(results)
    assert "nan" not in (results.path / "summary.csv").read_text()


def test_claims_about_measures(write):
    write("sub/m.py", FILE)
    config = """
        bots = ["casual", "sharp"]
        deals = 1000
        claim = [
            { text = "a", measure = "Books", bot = "sharp", about = 7.2, within = 0.5 },
            { text = "b", measure = "Books", bot = "sharp", baseline = "casual", below = 0 },
            { text = "c", bot = "sharp", above = 100 },
        ]

        [measures]
        Books = "m.py:books"
    """
    results = gl.run(write("sub/a.toml", config), jobs=1)
    sharp = results.measures.iloc[1]
    assert results.claims.verdict.tolist() == ["holds", "fails", "holds"]
    assert results.claims.estimate[:2].tolist() == [sharp["mean"], sharp.difference]
    assert results.claims.measure.isna().tolist() == [False, False, True]


class Scaled:
    def __init__(self, by=1):
        self.by = by

    def __call__(self, games):
        return self.by * books(games)


def test_classes_objects_and_partials():
    (row,) = match([Scaled, {"twice": Scaled(2)}, functools.partial(Scaled, by=3)]).to_dict(
        "records"
    )
    assert [row["Scaled"], row["twice"] / 2, row["Scaled(by=3)"] / 3] == pytest.approx(
        [row["mean_books"]] * 3
    )


def test_a_parameter_keeps_its_column_beside_measures(write):
    write("b.py", "def bot(view, mean=0, measure=0):\n    return view.knowledge()")
    config = {"name": "a", "bots": "b.py:bot(mean=[1, 2], measure=[3, 4])", "deals": 5}
    results = gl.run(config, measures=[books], jobs=1)
    assert results.summary["mean"].tolist() == results.measures.bot_mean.tolist() == [1, 1, 2, 2]
    assert results.measures["mean"].equals(results.summary.books)


def test_a_measure_shares_no_globals_with_a_bot_from_its_file(write):
    code = """
        SEEN = []

        def spy(games):
            SEEN.append(games.hands)
            return games.share

        def bot(view):
            assert not SEEN
            return view.knowledge()
    """
    write("both.py", code)
    assert match("both.py:spy", "both.py", players=3).spy_games[0] == 600


@pytest.mark.parametrize(
    ("measure", "words"),
    [
        (lambda g: g.shares, "raised an exception.*AttributeError"),
        (lambda g: sum(e.kind == gl.ASK for e in g.log), "mark it @gl.per_game"),
        (lambda g: g.books[:, 0], r"returned shape \(1, 13\) for 1 game"),
        (lambda g: g.share.sum(), "axis=1"),
        (lambda g: None, "returned None"),
        (lambda g: ["a"] * len(g), "expected one number for each game"),
        (lambda g: [[1], [1, 2]], "returned no array"),
        (lambda g: 1 / g.chair, "infinity"),
        (lambda g: g.share - 1e300, "too large to sum"),
        (gl.per_game(lambda g: None), "math.nan"),
        (gl.per_game(lambda g: g.books), "expected a number"),
        (gl.per_game(lambda g: 10**400), "too large to sum"),
        (gl.per_game(lambda g: -math.inf), "infinity"),
        (lambda g: exit(3), "raised an exception"),
    ],
)
def test_a_fault_names_the_measure(measure, words):
    with pytest.raises(gl.RunError, match=f"(?s)^measure mine .*{words}"):
        match({"fine": share, "mine": measure})


def test_a_fault_names_the_game_that_caused_it(cli, write):
    code = """
        def fussy(games):
            assert games.books[:, 0].sum(axis=1).max() < 11
            return games.share
    """
    write("m.py", code)
    ran = cli("match", "sharp", "--jobs", 1, "--measure", "m.py:fussy")
    assert (ran.code, "line 2, in fussy" in ran.err) == (1, True)
    deal, chair = (int(ran.err.split(word)[1].split(",")[0]) for word in (", deal ", ", chair "))
    rows = gl.decisions("sharp", deals=deal + 1).query(f"deal == {deal} and chair == {chair}")
    assert rows.final_books.min() >= 11
    assert cli(*ran.err.split("Replay it: gofish-lab ")[1].split()).code == 0


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ({"measures": {"strength": share}}, "measure strength needs another name"),
        ({"measures": {"ci": share}}, "'ci_low' is already a column"),
        ({"measures": {"a": share, "a_low": books}}, "measure a_low needs another name"),
        ({"measures": {"events": share}, "bots": "memory(events=[1, 2])"}, "measure events"),
        ({"measures": [asks], "per_game": True}, "'asks' is already a column"),
        ({"measures": [share, {"share": books}]}, "two measures are named 'share'"),
        ({"measures": [lambda games: 0]}, "a lambda needs a name"),
        ({"measures": [share], "game": "quantum", "bots": "random"}, "classic game only"),
        ({"measures": "m.py"}, "names no function"),
        ({"measures": "books"}, "FILE.py:NAME"),
        ({"measures": "n.py:books"}, "no measure file"),
        ({"measures": "m.py:bokos"}, "did you mean 'books'"),
        ({"measures": "m.py:books(chair=1)"}, "measure books.* cannot be called"),
        ({"measures": [3]}, "3 is not a measure"),
        ({"measures": [gl.bot("sharp")]}, "is not a measure"),
        ({"measures": {str(n): share for n in range(101)}}, "100 measures"),
        ({"measures": [share], "claim": {"text": "", "measure": "shar", "above": 0}}, "'share'"),
    ],
)
def test_mistakes_are_refused_before_any_game(write, tmp_path, keys, words):
    write("m.py", FILE)
    with pytest.raises(gl.UsageError, match=words):
        gl.run({"name": "a", "bots": "sharp"} | keys)
    assert not (tmp_path / "results").exists()


@pytest.mark.parametrize(
    ("measure", "is_warned"),
    [
        (lambda g: (g.log.kind == gl.ASK).mean(axis=1), True),
        (lambda g: 1e-12 * np.random.default_rng().random(len(g)), True),
        (lambda g: books(g) - books(g).mean(), True),
        (awkward, False),
    ],
)
def test_a_measure_that_is_no_function_of_its_game_brings_a_warning(caplog, measure, is_warned):
    match({"mine": measure})
    assert ("measure mine gave one game two values" in caplog.text) == is_warned


def test_a_file_may_end_in_capitals(write):
    write("M.PY", FILE)
    write("B.PY", "def bot(view):\n    return view.knowledge()")
    (row,) = match("M.PY:books", "B.PY").itertuples()
    assert row.books == row.mean_books
