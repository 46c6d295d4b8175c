"""Drawing one panel of a chart into Matplotlib axes, and the entries of its legend."""

import itertools
import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import CenteredNorm
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator, NullLocator

from gofish_lab.report.figures.charts import Chart, Level, Mark
from gofish_lab.report.figures.lettering import Font
from gofish_lab.report.figures.style import line_style, literal
from gofish_lab.report.labels import distinct

_PUBLISHED = "published"
_MEASURED = "measured"
_REFERENCE: dict[str, Any] = {"color": "#707070", "linewidth": 1, "zorder": 1.8}
_AMONG_MODELS = {"linewidth": 3, "elinewidth": 1.2, "zorder": 3}  # data, beside exact curves
_RING: dict[str, Any] = {"ls": "", "marker": "o", "ms": 12, "fillstyle": "none", "zorder": 3}
_SCALES = {"log": " (log scale)", "symlog": " (log scale, but linear near 0)"}
_MOST_TICKS = 7  # on a log axis
_MOST_MARKERS = 60  # on one curve


class Panel(NamedTuple):
    """What one axes shows: a panel of a chart, or a part of one that is too long or too wide."""

    title: str
    marks: list[Mark]
    rows: list[str]  # the labels down its side, which curves lack

    @property
    def columns(self) -> list[str]:
        """The heads of a heat map."""
        return distinct(self.marks, "series")


class Wrapping(NamedTuple):
    """The widths, in inches, at which a panel's text wraps."""

    title: float
    label: float
    column: float
    upright: float  # text that runs up the side


def panels_of(chart: Chart) -> list[Panel]:
    """Return a chart's panels, whole."""
    rows = [] if chart.kind == "curves" else distinct(chart.marks, "label")
    return [Panel(title, marks, rows) for title, marks in chart.panels().items()]


def draw_panel(ax: Axes, chart: Chart, panel: Panel, wrapping: Wrapping) -> None:
    """Draw a panel's marks, labels and title."""
    {"dots": _draw_dots, "curves": _draw_curves, "heat": _draw_heat}[chart.kind](
        ax, chart, panel, wrapping
    )
    if panel.rows:
        font = Font.of("ytick.labelsize")
        labels = [font.wrapped(label, wrapping.label) for label in panel.rows]
        ax.set_yticks(range(len(labels)), labels)
        ax.set_ylim(len(labels) - 0.5, -0.5)
        ax.set_ylabel(chart.rows_title)
    ax.set_title(title_font().wrapped(panel.title, wrapping.title))


def title_font() -> Font:
    return Font.of("axes.titlesize", "axes.titleweight")


def cell_text(chart: Chart, value: float) -> str:
    """Spell the value in a cell of a heat map."""
    return f"{value:z.{chart.decimals}f}"


def legend_entries(chart: Chart) -> dict[str, Line2D]:
    """Return a sample of each kind of mark, by its name, or none if the chart needs no legend."""
    names = distinct(chart.marks, "series")
    line = "" if chart.kind == "dots" else "-"
    styles = {name or _MEASURED: {"ls": line, **line_style(n)} for n, name in enumerate(names)}
    if any(mark.published is not None for mark in chart.marks):
        styles[_PUBLISHED] = _published_style()
    for level in chart.levels:
        styles[level.name] = _level_style(chart, level)
        if level.series is not None:
            styles[level.name]["color"] = "grey"
    if chart.kind == "heat" or list(styles) == [_MEASURED]:
        return {}
    return {name: Line2D([], [], **style) for name, style in styles.items()}


def _draw_dots(ax: Axes, chart: Chart, panel: Panel, wrapping: Wrapping) -> None:
    """Draw a dot with its interval for each mark, in a row for each label."""
    series = distinct(chart.marks, "series")

    def height(mark: Mark) -> float:
        """Return a dot's position down the axis: its label's row, shifted by its series."""
        shift = series.index(mark.series) - (len(series) - 1) / 2
        return panel.rows.index(mark.label) + 0.8 / (len(series) + 0.5) * shift

    for index, name in enumerate(series):
        if own := [mark for mark in panel.marks if mark.series == name]:
            x = [mark.value for mark in own]
            y = list(map(height, own))
            ax.errorbar(
                x, y, None, _errors(own), ls="", label=name or _MEASURED, **line_style(index)
            )
    if known := [(m.published, height(m)) for m in panel.marks if m.published is not None]:
        ax.plot(*zip(*known, strict=True), label=_PUBLISHED, zorder=3, **_published_style())
    if chart.reference is not None:
        ax.axvline(chart.reference, **_REFERENCE)
    if chart.is_fraction:
        ax.xaxis.set_major_formatter(_percent)
    if chart.most_steps:
        ax.locator_params(axis="x", nbins=chart.most_steps)
        ax.ticklabel_format(axis="x", useOffset=False)
    for row in range(0, len(panel.rows), 2) if len(panel.rows) > 1 else ():
        ax.axhspan(row - 0.5, row + 0.5, color="grey", alpha=0.09, linewidth=0, zorder=0)
    whole = chart.panels()[panel.title]  # Each part of a panel has the same scale.
    ax.update_datalim([(end, 0) for end in _ends(whole)])
    ax.margins(x=0.08)
    ax.grid(True, axis="x")
    ax.set_axisbelow(True)
    ax.tick_params(axis="y", length=0)
    ax.set_xlabel(Font.of("axes.labelsize").wrapped(chart.measure, wrapping.title))


def _draw_curves(ax: Axes, chart: Chart, panel: Panel, wrapping: Wrapping) -> None:
    """Draw a line with intervals for each series, and the chart's levels."""
    for index, name in enumerate(distinct(chart.marks, "series")):
        marks = sorted((m for m in panel.marks if m.series == name), key=lambda mark: mark.x)
        if rings := [(mark.x, mark.value) for mark in marks if mark.is_ring]:
            ax.plot(*zip(*rings, strict=True), color=line_style(index)["color"], **_RING)
        if own := [mark for mark in marks if not mark.is_ring]:
            x = [mark.x for mark in own]
            y = [mark.value for mark in own]
            every = math.ceil(len(own) / _MOST_MARKERS)
            style = {"label": name or _MEASURED, "markevery": every, **line_style(index)}
            if own[0].interval and not all(mark.interval or mark.is_ring for mark in chart.marks):
                style |= _AMONG_MODELS
            ax.errorbar(x, y, _errors(own), **style)
    for level in chart.levels:
        ax.axhline(level.value, label=level.name, **_level_style(chart, level))
    if chart.reference is not None:
        ax.axhline(chart.reference, **_REFERENCE)
    if chart.is_fraction:
        ax.yaxis.set_major_formatter(_percent)
    if chart.ticks:
        ax.set_yticks(*zip(*chart.ticks, strict=True))
    scales = distinct(panel.marks, "scale")
    ends = [*_ends([mark for mark in chart.marks if mark.scale in scales]), *dict(chart.ticks)]
    ax.update_datalim([(0, end) for end in ends], updatex=False)
    steps = sorted(distinct(panel.marks, "x"))
    if chart.is_log:
        _set_log_scale(ax, steps)
    else:
        _set_x_scale(ax, steps, wrapping.title)
    ax.autoscale_view()
    ax.grid(True)
    scale = _SCALES.get(ax.get_xscale(), "")
    ax.set_xlabel(literal(" or ".join(distinct(panel.marks, "label")) + scale))
    ax.set_ylabel(Font.of("axes.labelsize").wrapped(chart.measure, wrapping.upright))


def _set_log_scale(ax: Axes, steps: Sequence[float]) -> None:
    """Give a curve a log axis, which is linear near 0 if the curve reaches that."""
    small = steps[0]
    if small > 0:
        ax.set_xscale("log")
    else:
        quartile = np.quantile([abs(step) for step in steps if step], 0.25)
        small = 10 ** math.ceil(math.log10(quartile))
        ax.set_xscale("symlog", linthresh=small)
    large = max(-steps[0], steps[-1])
    powers = range(math.floor(math.log10(small)), math.floor(math.log10(large)) + 1)
    for digits in (1, 2, 5), (1, 3), (1,):
        sizes = [float(f"{digit}e{power}") for power in powers for digit in digits]
        if steps[0] <= 0 and 5 in digits:
            sizes.append(small / 2)
        both_sides = sorted([0, *sizes, *(-size for size in sizes)])
        ticks = [tick for tick in both_sides if steps[0] <= tick <= steps[-1]]
        if len(ticks) <= _MOST_TICKS:
            break
    ticks = ticks or [steps[0], steps[-1]]
    stride = math.ceil(len(ticks) / _MOST_TICKS)
    first = ticks.index(0) % stride if 0 in ticks else 0
    ticks = ticks[first::stride]
    ax.set_xticks(ticks, [f"{tick:g}" for tick in ticks])
    ax.xaxis.set_minor_locator(NullLocator())


def _set_x_scale(ax: Axes, steps: Sequence[float], width: float) -> None:
    """Choose the ticks that suit a curve's steps, on a log axis if they keep doubling."""
    is_wide = steps[0] > 0 and steps[-1] >= 16 * steps[0]
    if is_wide and all(later >= 1.7 * step for step, later in itertools.pairwise(steps)):
        ax.set_xscale("log")
        shown = steps[:: math.ceil(len(steps) / 6)]
        ax.set_xticks(shown, [f"{step:g}" for step in shown])
        ax.xaxis.set_minor_locator(NullLocator())
    elif all(float(step).is_integer() for step in steps):
        font = Font.of("xtick.labelsize")
        bins = min(max(int(width / (font.width(f"{steps[-1]:,.0f}") + 1.5 * font.em)), 2), 8)
        ax.xaxis.set_major_locator(MaxNLocator(bins, integer=True, steps=[1, 2, 5, 10]))
        ax.xaxis.set_major_formatter("{x:z,.0f}")


def _draw_heat(ax: Axes, chart: Chart, panel: Panel, wrapping: Wrapping) -> None:
    """Draw a heat map, with the value in each cell."""
    known = {(mark.label, mark.series): mark.value for mark in panel.marks}
    columns = panel.columns
    grid = np.array([[known.get((row, head), np.nan) for head in columns] for row in panel.rows])
    centre = chart.reference or 0
    reach = max(chart.least_reach, *(abs(mark.value - centre) for mark in chart.marks))
    scale = CenteredNorm(centre, reach)
    ax.imshow(grid, cmap="RdBu", norm=scale, aspect="auto")
    for (y, x), value in np.ndenumerate(grid):
        if not np.isnan(value):
            ink = "white" if abs(value - centre) > 0.6 * reach else "black"
            text = cell_text(chart, value)
            ax.text(x, y, text, ha="center", va="center", color=ink, in_layout=False)
    font = Font.of("xtick.labelsize")
    ax.set_xticks(range(len(columns)), [font.wrapped(head, wrapping.column) for head in columns])
    ax.set_xlabel(chart.columns_title)
    ax.tick_params(length=0)
    ax.spines[:].set_visible(False)
    ax.grid(False)


def _published_style() -> dict[str, Any]:
    size = 3 * matplotlib.rcParams["lines.markersize"]
    return {"ls": "", "marker": "|", "color": matplotlib.rcParams["text.color"], "ms": size}


def _level_style(chart: Chart, level: Level) -> dict[str, Any]:
    """Return a level's dashes, and its colour: that of its series, or else one of its own."""
    series = distinct(chart.marks, "series")
    number = distinct(chart.levels, "name").index(level.name)
    index = len(series) + number if level.series is None else series.index(level.series)
    return {"color": line_style(index)["color"], "ls": ":" if number % 2 else "--"}


def _percent(value: float, position: float) -> str:
    """Format an axis tick that is a fraction as a percentage."""
    return f"{round(100 * value, 9):g}%"


def _errors(marks: Sequence[Mark]) -> np.ndarray | None:
    """Return the lengths of the marks' error bars, below and above, or None if they have none."""
    spans = [np.subtract(mark.interval, mark.value) for mark in marks if mark.interval]
    return np.abs(spans).T if spans else None


def _ends(marks: Sequence[Mark]) -> tuple[float, float]:
    """Return the least and the greatest value that some marks reach."""
    values = [end for mark in marks for end in (mark.value, *(mark.interval or ()))]
    values += [mark.published for mark in marks if mark.published is not None]
    return min(values), max(values)
