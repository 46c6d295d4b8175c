"""Measures in reports and figures."""

import html

import pandas as pd
import pytest

import gofish_lab as gl
from gofish_lab.api.result import estimates_of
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


def test_many_measures_share_their_panels_among_table_sizes():
    measures = dict.fromkeys("abcde", asks) | {"never": never}
    found = estimates_of(gl.run(CONFIG | {"players": [2, 3, 4]}, measures=measures, jobs=1))
    chart = all_charts(found)["measures"]
    assert list(chart.panels()) == list("abcde") and len(chart.marks) == 5 * 6
    assert chart.missing == "Not shown: 6 results with too few games for an interval."


@pytest.mark.usefixtures("no_figures")
def test_the_report_says_which_figures_may_mislead():
    measures = {"padded": lambda g: g.log.kind.mean(axis=1), "zero": lambda g: 0 * g.share}
    results = gl.run(CONFIG, measures=measures | {"fine": books}, jobs=1)
    for text in repr(results), results.report().read_text():
        assert "figures for padded cannot be trusted" in " ".join(text.split())
        assert "Where zero was always 0" in " ".join(text.split())


def test_the_figure_of_differences_names_a_shared_baseline():
    results = gl.run(CONFIG | {"baseline": "steady"}, measures=[books], jobs=1)
    assert "from steady" in all_charts(estimates_of(results))["measure-differences"].title


@pytest.mark.slow
def test_a_name_that_ends_in_difference_makes_one_panel():
    rows = gl.match("sharp", baseline="casual", deals=50, measures={"a_difference": books}, jobs=1)
    wanted = {"a_difference": rows.a_difference_difference.tolist()}
    assert dots(gl.plot(rows, "measure-differences")) == wanted
