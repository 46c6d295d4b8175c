"""Measures in reports and figures."""

import html
import itertools

import pandas as pd
import pytest

import gofish_lab as gl
from gofish_lab.api.result import estimates_of, page_of
from gofish_lab.report.figures.estimates import all_charts
from tests.experiment.measures import asks, awkward, books, never

CONFIG = {"name": "a", "bots": ["casual", "sharp"], "players": [2, 3], "deals": 100}
NAME = "=<b>$a_1$ | ../魚"


def dots(figure):
    """Return the values that each panel of a figure shows, by its title."""
    panels = (ax for ax in figure.axes if ax.containers)
    return {ax.get_title(): ax.containers[0][0].get_xdata().tolist() for ax in panels}


@pytest.mark.usefixtures("no_figures")
def test_the_report_has_their_tables_and_names_stay_text():
    results = gl.run(CONFIG, measures={NAME: books, "some": awkward}, jobs=1)
    page = results.report()
    text = page.read_text()
    assert NAME not in text and NAME in html.unescape(text)
    assert "The books that the bot laid." in text and "some applied to" in text
    lowest = results.measures.query("measure == 'some'")["mean"].min()
    assert f"The mean of “some” runs from {lowest:.2f}"[:-1] in text
    stored = pd.read_csv(page.with_name("measures.csv"))
    assert stored["mean"].equals(results.measures["mean"]) and stored.measure[0] == f"'{NAME}"
    assert len(pd.read_csv(page.with_name("measure-comparisons.csv"))) == 4
    gl.run(CONFIG)
    assert not page.parent.exists()


@pytest.mark.slow
def test_every_frame_plots_its_measures_as_the_results_do():
    results = gl.run(CONFIG, measures=[books, never], jobs=1)
    means = results.measures.query("measure == 'books'").groupby("players")
    wanted = {f"books, {size} players": rows["mean"].tolist() for size, rows in means}
    assert dots(results.plot()) == dots(gl.plot(results.measures)) == wanted
    assert dots(gl.plot(results.summary)) == wanted

    kind = "measure-differences"
    matched = gl.match(
        "sharp", baseline="casual", players=[2, 3], deals=100, measures=books, jobs=1
    )
    wanted = {"books": matched.books_difference.tolist()}
    for frame in matched, results.comparisons, results.measures:
        assert dots(gl.plot(frame, kind)) == wanted
    assert dots(results.plot(kind)) == wanted


def test_a_sweep_draws_each_measure_as_a_curve():
    sweep = {"bots": ["memory(events=[0, 2, 16])", "sharp"]}
    results = gl.run(CONFIG | sweep, measures=[books, asks], jobs=1)
    chart = all_charts(estimates_of(results))["measures"]
    assert (chart.kind, chart.missing) == ("curves", "Not shown: the unswept bot sharp.")
    for name, marks in zip(["books", "asks"], chart.panels().values(), strict=True):
        wanted = results.measures.query(f"measure == '{name}' and bot != 'sharp' and players == 3")
        drawn = [(mark.x, mark.value) for mark in marks if mark.series == "3 players"]
        assert drawn == list(zip([0, 2, 16], wanted["mean"], strict=True))
    of_books, of_asks = (ax.get_ylim() for ax in results.plot().axes)
    assert max(of_books) < min(of_asks)


def test_many_measures_share_their_panels_among_table_sizes():
    measures = dict.fromkeys("abcde", asks) | {"never": never}
    found = estimates_of(gl.run(CONFIG | {"players": [2, 3, 4]}, measures=measures, jobs=1))
    chart = all_charts(found)["measures"]
    assert list(chart.panels()) == list("abcde") and len(chart.marks) == 5 * 6
    assert chart.missing == "Not shown: 6 results with too few games for an interval."


@pytest.mark.usefixtures("no_figures")
def test_every_table_says_which_figures_may_mislead():
    measures = {
        "padded": lambda games: games.log.kind.mean(axis=1),
        "zero": lambda games: 0 * games.share,
        "one": lambda games: 1 + 0 * games.share,
        "fine": books,
    }
    claim = {"text": "a", "measure": "padded", "above": 0}
    results = gl.run(CONFIG | {"claim": claim}, measures=measures, jobs=1)
    page = results.report()
    for name in "measures", "measure-comparisons", "claims":
        text = page.with_name(f"{name}.tex").read_text()
        assert "figures for padded cannot be trusted" in text and "measure zero or one was" in text
    assert "figures for padded cannot be trusted" in page_of(results).findings[0]
    both = gl.load([results, gl.run(CONFIG | {"name": "b"})])
    assert "figures for padded in a cannot" in page_of(both).findings[0]


@pytest.mark.slow
def test_long_numbers_on_a_scale_are_whole_and_do_not_overlap():
    measures = dict.fromkeys("abcd", lambda games: 13 + games.share / 20)
    figure = gl.plot(gl.match(["casual", "sharp"], deals=1000, measures=measures, jobs=1))
    figure.draw_without_rendering()
    for ax in figure.axes:
        boxes = [label.get_window_extent() for label in ax.get_xticklabels()]
        assert len(boxes) > 1 and all(a.x1 < b.x0 for a, b in itertools.pairwise(boxes))
        assert all(label.get_text().startswith("13.") for label in ax.get_xticklabels())


def test_the_figure_of_differences_names_a_shared_baseline():
    results = gl.run(CONFIG | {"baseline": "steady"}, measures=[books], jobs=1)
    assert "from steady" in all_charts(estimates_of(results))["measure-differences"].title


@pytest.mark.slow
def test_a_name_that_ends_in_difference_makes_one_panel():
    rows = gl.match("sharp", baseline="casual", deals=50, measures={"a_difference": books}, jobs=1)
    wanted = {"a_difference": rows.a_difference_difference.tolist()}
    assert dots(gl.plot(rows, "measure-differences")) == wanted


@pytest.mark.usefixtures("no_figures")
def test_a_run_says_when_it_removes_a_report(cli, write):
    write("a.toml", 'bots = "sharp"\ndeals = 10')
    assert "Removing" not in cli("run", "a.toml").err
    cli("report", "results/a")
    write("a.toml", 'bots = "sharp"\ndeals = 20')
    assert cli("run", "a.toml").err.count("Removing the report in results/a/report,") == 1
