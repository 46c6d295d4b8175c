"""Each figure plots its table's numbers, can be read, and says what it leaves out."""

import itertools

import numpy as np
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg

import gofish_lab as gl
from gofish_lab.report.figures.estimates import all_charts
from gofish_lab.report.figures.figure import screen_figures
from gofish_lab.report.figures.layout import DESKTOP, PHONE
from gofish_lab.store.reading import read_results
from tests.processes import ROOT


def shipped(name):
    return gl.load(ROOT / "results" / name)


def charts_of(name):
    return all_charts(read_results(ROOT / "results" / name).estimates)


def plain(text):
    return " ".join(text.get_text().split())


def points(ax):
    """As (series, x, y, low end, high end)."""
    for container in ax.containers:
        line, _, (bars,) = container
        for (x, y), ends in zip(line.get_xydata(), bars.get_segments(), strict=True):
            yield container.get_label(), x, y, *ends[:, int(ends[0, 0] == ends[1, 0])]


@pytest.mark.parametrize(
    ("kind", "table", "column", "label"),
    [
        ("ladder", "summary", "strength", "{0.bot}"),
        ("differences", "comparisons", "difference", "{0.bot} minus {0.baseline}"),
    ],
)
def test_dots_are_the_tables_numbers(kind, table, column, label):
    results = shipped("ladder")
    axes = results.plot(kind).axes
    labels = list(map(plain, axes[0].get_yticklabels()))
    drawn = {
        (ax.get_title(), series, labels[round(y)]): pytest.approx((x, low, high))
        for ax in axes
        for series, x, y, low, high in points(ax)
    }
    assert drawn == {
        (f"{row.players} players", f"{row.rules} rules", label.format(row)): (
            *(getattr(row, column), row.ci_low, row.ci_high),
        )
        for row in getattr(results, table).itertuples()
    }


def test_curves_are_the_tables_numbers():
    results = shipped("memory-curve")
    drawn = {
        (f"memory({ax.get_xlabel()}={x:g})", series): pytest.approx((y, low, high))
        for ax in results.plot().axes
        for series, x, y, low, high in points(ax)
    }
    assert drawn == {
        (row.bot, f"{row.players} players"): (row.strength, row.ci_low, row.ci_high)
        for row in results.summary.itertuples()
    }


def test_chair_effects_are_the_tables_numbers():
    results = shipped("chairs")
    drawn = {
        (series, ax.get_title(), x): pytest.approx(y)
        for ax in gl.plot(results.chairs.sort_values("strength")).axes
        for series, x, y, _, _ in points(ax)
    }
    table = results.chairs
    table["effect"] = table.strength - table.groupby(["bot", "players"]).strength.transform("mean")
    assert drawn == {(r.bot, f"{r.players} players", r.chair): r.effect for r in table.itertuples()}


def test_heat_maps_hold_every_row_on_one_scale():
    results = shipped("strong-bots-range")
    *axes, bar = results.plot("crosstable").axes
    drawn = {
        (plain(ax.title), plain(bot), plain(field)): ax.images[0].get_array()[y, x]
        for ax in axes
        for y, bot in enumerate(axes[0].get_yticklabels())
        for x, field in enumerate(ax.get_xticklabels())
    }
    assert drawn == {
        (f"{row.players} players, {row.rules} rules", row.bot, row.field): row.strength
        for row in results.summary.itertuples()
    }
    (colour,) = {ax.images[0].to_rgba(99.1) for ax in axes}
    assert min(colour) > 0.9
    assert "strength" in bar.get_xlabel()


@pytest.mark.parametrize(
    ("name", "lead"),
    [
        ("memory-curve", "memory"),
        ("quantum-ladder", "ladder"),
        ("quantum-paradox", "paradoxes"),
        ("lineup", "ladder"),
        ("crosstable", "crosstable"),
        ("strong-bots-ablation", "differences"),
    ],
)
def test_the_figure_that_suits_the_study_leads(name, lead):
    charts = charts_of(name)
    assert next(iter(charts)) == lead
    assert len({chart.title for chart in charts.values()}) == len(charts)


def test_every_paradox_is_plotted():
    results = shipped("quantum-ladder")
    drawn = [x for ax in results.plot("paradoxes").axes for x in ax.lines[0].get_xdata()]
    assert sorted(drawn) == sorted(results.summary.paradox_rate)


@pytest.mark.slow
@pytest.mark.parametrize("room", [WIDE, NARROW])
@pytest.mark.parametrize(
    ("name", "kind"), [("advice", "crosstable"), ("quantum-ladder", "paradoxes")]
)
def test_no_text_runs_into_other_text(name, kind, room):
    figure = new_figure(charts_of(name)[kind], room=room)
    FigureCanvasAgg(figure).draw()
    for ax in figure.axes:
        low, high = ax.get_xlim()
        ticks = [tick for tick in ax.get_xticklabels() if low <= tick.get_position()[0] <= high]
        boxes = [text.get_window_extent() for text in (*ax.texts, *ticks, ax.title)]
        assert not any(a.overlaps(b) for a, b in itertools.combinations(boxes, 2))
    drawn = figure.get_tightbbox()
    assert drawn.x0 >= 0 and drawn.x1 <= figure.get_figwidth()


def test_a_sweep_has_its_own_name_and_whole_ticks(write):
    write("my.py", "def bot(view, k=0, p=0):\n    return view.legal\n")
    bots = ["my.py:bot(k=[1, 2, 3])", "my.py:bot(p=[0.1, 0.2, 0.4])"]
    k, p = gl.plot(gl.match(bots, deals=10, jobs=1)).axes
    assert (k.get_xlabel(), p.get_xlabel()) == ("k", "p")
    assert np.all(k.get_xticks() % 1 == 0)


@pytest.mark.slow
def test_a_fixed_lineup_has_no_chair_effects():
    config = {"name": "a", "lineup": ["sharp", "casual", "random"], "deals": 50}
    results = gl.run(config | {"seatings": "fixed"})
    page = results.report().read_text()
    assert {path.stem for path in results.path.glob("report/*.png")} == {"ladder", "differences"}
    assert "never change chairs" in page and "every order" not in page


def test_what_does_not_fit_is_said_to_be_missing():
    found = gl.match(f"memory(events={list(range(1, 66))})", deals=2, jobs=1)
    assert "Not shown: 5 of 65 rows" in " ".join(gl.plot(found, "ladder").get_suptitle().split())
    assert charts_of("quantum-ladder")["memory"].missing == (
        "Not shown: the unswept bots forgetful(turns=2), random and best_response."
    )
