"""Each figure plots its table's numbers, can be read, and says what it leaves out."""

import functools
import itertools
from collections import Counter

import numpy as np
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure

import gofish_lab as gl
from gofish_lab.report.figures.estimates import all_charts
from gofish_lab.report.figures.figure import screen_figures
from gofish_lab.report.figures.layout import DESKTOP, PHONE, screenfuls
from gofish_lab.report.figures.lettering import Font
from gofish_lab.report.figures.style import styled
from gofish_lab.store.reading import read_results
from tests.processes import ROOT

SHIPPED = sorted(path.parent.name for path in ROOT.glob("results/*/manifest.json"))


def shipped(name):
    return gl.load(ROOT / "results" / name)


@functools.cache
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
@pytest.mark.parametrize("room", [DESKTOP, PHONE])
@pytest.mark.parametrize(
    ("name", "kind"),
    [("advice", "crosstable"), ("quantum-ladder", "paradoxes"), ("house-rules", "ladder")],
)
def test_no_text_runs_into_other_text(name, kind, room):
    figure, *_ = screen_figures(charts_of(name)[kind], room)
    FigureCanvasAgg(figure).draw()
    for ax in figure.axes:
        low, high = ax.get_xlim()
        ticks = [tick for tick in ax.get_xticklabels() if low <= tick.get_position()[0] <= high]
        ticks += ax.get_yticklabels() if ax.get_label() != "<colorbar>" else []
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
    found = gl.match(f"memory(events={list(range(1, 126))})", deals=2, jobs=1)
    assert "Not shown: 5 of 125 rows" in " ".join(gl.plot(found, "ladder").get_suptitle().split())
    assert charts_of("quantum-ladder")["memory"].missing == (
        "Not shown: the unswept bots forgetful(turns=2), random and best_response."
    )


def test_what_has_most_values_takes_the_rows_and_what_has_few_the_colour():
    results = shipped("house-rules")
    figure = results.plot()
    labels = list(map(plain, figure.axes[0].get_yticklabels()))
    assert (len(labels), labels[2], labels[-1]) == (25, "standard(hand_size=5)", "australian_fish")
    drawn = {
        (ax.get_title(), series, labels[round(y)]): x
        for ax in figure.axes
        for series, x, y, _, _ in points(ax)
    }
    assert drawn == {
        (f"{r.players} players", r.bot, r.rules): r.strength for r in results.summary.itertuples()
    }


def test_labels_leave_out_the_one_preset_that_they_change():
    rules = ["pairs", "standard(hand_size=2)", "standard(ask=neighbour)", "standard(refill=5)"]
    config = {"name": "hands", "bots": ["sharp"], "players": [2], "rules": rules, "deals": 30}
    figure = gl.run(config, jobs=1).plot()
    assert plain(figure.axes[0].get_yticklabels()[1]) == "hand_size=2"
    assert "hand_size=2 is short for standard(hand_size=2)" in " ".join(
        figure.get_suptitle().split()
    )


def test_a_tall_figure_has_its_scale_and_legend_at_both_ends():
    figure = shipped("memory-models").plot("ladder")
    assert len(figure.legends) == len(figure.subfigs[0].legends) == 1
    for ax in figure.axes:
        tick = ax.xaxis.get_major_ticks()[1]
        assert all(part.get_visible() for part in (tick.label1, tick.label2, tick.gridline))
    assert len({ax.get_xlim() for ax in figure.axes}) == 1 < len(figure.axes)
    assert sum(len(list(points(ax))) for ax in figure.axes) == 275


@pytest.mark.parametrize("name", SHIPPED)
def test_no_shipped_study_loses_a_row_or_outgrows_the_screen(name):
    found = read_results(ROOT / "results" / name).estimates
    sizes = {"ladder": found.rows, "differences": found.comparisons, "chairs": found.chairs}
    for kind, chart in charts_of(name).items():
        assert len(chart.marks) == len(sizes.get(kind, chart.marks))
        for room, pixels in (DESKTOP, 1.5 * 800), (PHONE, 1.5 * 720):
            with styled():
                grids = screenfuls(chart, room)
                assert max(grid.height for grid in grids) * 96 <= pixels
            shown = Counter(m for grid in grids for panel in grid.panels for m in panel.marks)
            assert shown == Counter(chart.marks)


def test_chairs_of_many_bots_are_a_heat_map_of_the_tables_numbers():
    results = shipped("memory-curve")
    *axes, _ = results.plot("chairs").axes
    drawn = {
        (f"memory({plain(bot)})", ax.get_title(), chair): pytest.approx(value)
        for ax in axes
        for bot, row in zip(axes[0].get_yticklabels(), ax.images[0].get_array(), strict=True)
        for chair, value in enumerate(row)
    }
    table = results.chairs
    table["effect"] = table.strength - table.groupby(["bot", "players"]).strength.transform("mean")
    assert drawn == {(r.bot, f"{r.players} players", r.chair): r.effect for r in table.itertuples()}


@pytest.mark.parametrize(
    "text", ["W" * 40, "il." * 30, "bot(weight=0.25, other=1) " * 3, "ßÆ—" * 20]
)
def test_wrapped_text_is_drawn_no_wider_than_asked(text):
    figure = Figure()
    drawn = figure.text(0, 0, Font.of().wrapped(text, 2))
    width = drawn.get_window_extent(FigureCanvasAgg(figure).get_renderer()).width / figure.dpi
    assert 1.2 < width <= 2.02
