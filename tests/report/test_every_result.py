"""Each kind of result has a page, from Python and from the folder that its command wrote."""

import html
import json
import pickle
import re
import shutil
from pathlib import Path

import pandas as pd
import pytest

import gofish_lab as gl
from tests.processes import ROOT

pytestmark = [pytest.mark.usefixtures("no_curves"), pytest.mark.xdist_group("learned")]

QUICK = {"games": 64, "deals": 100, "jobs": 1}


def words(page):
    """The text of a page, or of the one in a folder."""
    source = (Path(page) / "report.html" if Path(page).is_dir() else Path(page)).read_text()
    body = re.sub(r"<style>.*?</style>|<wbr>", "", source.partition("<body>")[2], flags=re.S)
    return " ".join(html.unescape(re.sub(r"<[^>]+>", " ", body)).split())


def test_a_search_has_one_page_however_it_is_reached(cli, no_figures):
    tuned = gl.tune("memory(events=1)", {"events": (0, 5)}, players=3, games=20_000, out="search")
    text = words(tuned.report())
    gain = tuned.comparisons.iloc[0]
    for expected in (
        "stronger form of memory(events=1), by varying “events” from 0 to 5",
        f"{tuned.history.games.iloc[-1]:,} games in {len(tuned.history)} generations",
        "The search found a stronger bot. It ended at memory(events=5).",
        f"The difference in strength is {gain.difference:+.1f}",
        "events ended at 5, on or near a bound of 0:5",
    ):
        assert expected in text
    pd.testing.assert_frame_equal(pd.read_csv("search/report/search.csv"), tuned.history)

    assert cli("report", "search", "--out", "a", "--format", "json").json == json.loads(
        tuned.to_json()
    )
    assert cli("report", "search/result", "--out", "b").code == 0
    assert words("a") == words("b") == words(gl.load("search/result").report()) == text

    gl.tune("memory(events=1)", {"events": (0, 6)}, games=400, out="search", force=True)
    assert not Path("search/report").exists()


@pytest.mark.parametrize(
    ("bot", "verdict"),
    [
        ("memory", "The search failed, so keep the starting bot. It ended at memory(events="),
        ("memory(events=2)", "The search found nothing better: it ended where it began"),
    ],
)
def test_a_search_that_failed_says_so(no_figures, bot, verdict):
    gl.tune(bot, {"events": (0, 2)}, players=3, games=20_000, out="search")
    text = words(gl.load("search/result").report())
    assert verdict in text and "has the highest strength" not in text


def test_an_unfinished_search_is_refused(cli):
    shutil.copytree(ROOT / "results/tuning", "search", ignore=shutil.ignore_patterns("result"))
    ran = cli("report", "search")
    assert (ran.code, "same tune command again" in ran.err) == (2, True)


@pytest.mark.slow
def test_an_explanation_says_why_and_links_to_its_games(browser):
    why = gl.explain("counter", baseline="sharp", players=3, deals=1500)
    path = why.report("why").resolve()
    text = words(path)
    gain = why.comparisons.difference[0]
    assert f"counter is stronger than sharp. The difference in strength is {gain:+.1f}" in text
    parts = why.parts.set_index("kind")
    pair = parts.loc[["named a bigger set", "named a smaller set"]].sum(numeric_only=True)
    assert parts.decisions["named a smaller set"] > parts.decisions["named a bigger set"]
    assert f"named a smaller set / named a bigger set {pair.contribution:+.1f}" in text
    assert f"{pair.decisions:,.0f} {pair.per_game:.2f}" in text
    likelier = parts.decisions["made a likelier ask"]
    assert f"from the decisions where it made a likelier ask ({likelier:,} times)" in text
    meanings = text.partition("The kinds of decision")[2]
    assert all(kind in meanings for kind in parts.index)

    page = browser.new_page(offline=True)
    page.goto(path.as_uri())
    assert page.locator("img:visible").count() == 2
    for number, example in enumerate(why.examples.itertuples()):
        page.locator("text=Open the game").nth(number).click()
        assert page.inner_text("h1").startswith(f"Seed 0, deal {example.deal},")
        assert page.inner_text("#status").endswith(f"counter ({example.chair}) to ask.")
        cards = page.locator(".mover .card").all_inner_texts()
        assert " ".join(cards) == example.hand
        page.click("text=Back to the report")


def test_each_table_of_an_explanation_has_its_own_title(no_figures):
    page = gl.explain("sharp", baseline="casual", players=[2, 3], deals=50).report("why")
    titles = re.findall(r'aria-label="([^"]*)"', page.read_text())
    assert len(set(titles)) == len(titles) > 4


def test_an_explanation_of_nothing_or_from_a_pickle_has_a_page(no_figures):
    same = gl.explain("sharp", baseline="sharp", deals=20)
    assert "made the baseline's ask every time" in words(same.report("same"))
    with pytest.raises(gl.UsageError, match="give report one"):
        same.report()
    why = gl.explain(lambda view: view.legal, baseline="sharp", deals=50, jobs=1, by="held")
    text = words(pickle.loads(pickle.dumps(why)).report("why"))
    assert "gofish_lab.replay([<lambda>" in text and "Open the game" not in text


@pytest.mark.slow
def test_a_training_shows_its_curve_and_what_it_reached(cli):
    trained = gl.train({"Keen": "sharp"}, players=3, without="pond", out="p/mine.json", **QUICK)
    page = trained.report()
    assert page == Path("p/mine-report/report.html")
    assert "learned from 64 games of Go Fish against Keen, with 3 players" in words(page)
    assert f"its strength against Keen is {trained.summary.strength[0]:.1f}" in words(page)
    assert (page.parent / "curve.png").exists()
    pd.testing.assert_frame_equal(pd.read_csv(page.parent / "curve.csv"), trained.curve)
    for source in "p", "p/mine.json":
        found = cli("report", source, "--out", "out", "--format", "json").json
        assert (found, words("out")) == (json.loads(trained.to_json()), words(page))


@pytest.mark.slow
def test_a_folder_of_replies_and_policies_is_one_report(cli, no_figures):
    replies = gl.exploit("random", players=[2, 3], **QUICK)
    text = words(replies.report())
    assert "random can be beaten in both settings" in text
    assert all(f"{strength:.1f}" in text for strength in replies.summary.strength)
    assert cli("report", "replies").out == f"{replies!r}\n"
    assert words("replies/report") == text

    gl.exploit("casual", **QUICK)
    gl.train(out="replies/mine.json", **QUICK)
    assert len(cli("report", "replies", "--format", "json").json["rows"]) == 4
    text = words("replies/report")
    assert all(title in text for title in ("to random", "to casual", "Training learned("))
    assert not Path("replies/report/curve.csv").exists()


def test_a_new_training_removes_the_old_ones_report(cli, no_figures):
    gl.train(out="mine.v2", **QUICK)
    assert "mine.v2-report" in cli("report", "mine.v2").err
    gl.train("sharp", out="mine.v2", force=True, **QUICK)
    assert not Path("mine.v2-report").exists()


def test_replies_that_do_not_win_prove_nothing(no_figures):
    text = words(gl.exploit("master", **QUICK).report())
    assert "No reply was shown to beat master" in text and "does not show that none" in text


def test_results_beside_a_damaged_search_are_still_reported(cli, no_figures):
    shutil.copytree(ROOT / "results/tuning", "search")
    Path("search/tuning.json").write_text("x")
    ran = cli("report", "search/result")
    assert (ran.code, "says nothing of the search" in ran.err) == (0, True)


def test_opposite_kinds_stay_together_across_many_comparisons():
    many = {"players": [2, 3], "rules": ["standard", "pairs"], "deals": 100}
    axes = gl.explain(["sharp", "expert"], baseline="casual", **many).plot().axes
    assert {ax.get_title() for ax in axes} == {"2 players", "3 players"}
    rows = [label.get_text() for label in axes[0].get_yticklabels()]
    assert abs(rows.index("found a sure hit") - rows.index("passed over a sure hit")) == 1


def test_a_record_of_another_policy_is_not_reported(cli):
    gl.train(out="p/mine.json", **QUICK)
    shutil.copy(ROOT / "experiments/policies/sharp-2.json", "p/mine.json")
    for source in "p", "p/mine.json":
        ran = cli("report", source)
        assert (ran.code, "record of another policy" in ran.err) == (2, True)
    Path("p/mine.json.record").unlink()
    assert "has no record of its training" in cli("report", "p/mine.json").err


def test_the_folder_given_to_run_is_reported_if_it_holds_one_study(cli, no_figures):
    gl.run({"name": "a", "bots": "sharp", "deals": 10})
    assert "Wrote results/a/report" in cli("report", "results").err
    gl.run({"name": "b", "bots": "sharp", "deals": 10})
    for source, message in ("results", "results/a or results/b"), ("results/a/report", "already"):
        ran = cli("report", source)
        assert (ran.code, message in ran.err) == (2, True)
