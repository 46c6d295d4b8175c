"""Drawing one panel of a chart into Matplotlib axes."""

import itertools
import math
from collections.abc import Sequence

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import CenteredNorm
from matplotlib.ticker import MaxNLocator, NullLocator

from gofish_lab.report.figures.charts import Chart, Mark
from gofish_lab.report.figures.lettering import wrapped
from gofish_lab.report.figures.style import line_style, literal
from gofish_lab.report.labels import distinct

PUBLISHED = "published"


def draw_dots(ax: Axes, chart: Chart, marks: Sequence[Mark], label_width: int) -> None:
    """Draw a dot with its interval for each mark, in a row for each label."""
    labels, series = distinct(chart.marks, "label"), distinct(chart.marks, "series")

    def height(mark: Mark) -> float:
        """Return a dot's position down the axis: its label's row, shifted by its series."""
        shift = series.index(mark.series) - (len(series) - 1) / 2
        return labels.index(mark.label) + 0.7 / len(series) * shift

    for index, name in enumerate(series):
        if own := [mark for mark in marks if mark.series == name]:
            x, y = [mark.value for mark in own], list(map(height, own))
            ax.errorbar(
                x, y, None, _errors(own), ls="", label=name or "measured", **line_style(index)
            )
    if known := [(mark.published, height(mark)) for mark in marks if mark.published is not None]:
        ink, size = matplotlib.rcParams["text.color"], 3 * matplotlib.rcParams["lines.markersize"]
        ax.plot(*zip(*known, strict=True), "|", color=ink, ms=size, label=PUBLISHED, zorder=3)
    if chart.reference is not None:
        ax.axvline(chart.reference, color="grey", linewidth=0.8, linestyle=":")
    if chart.is_fraction:
        ax.xaxis.set_major_formatter(_percent)
    ax.set_yticks(range(len(labels)), [wrapped(label, label_width) for label in labels])
    ax.set_ylim(len(labels) - 0.5, -0.5)
    ax.grid(True, axis="y", color=matplotlib.rcParams["grid.color"])
    ax.margins(x=0.08)


def draw_curves(ax: Axes, chart: Chart, marks: Sequence[Mark]) -> None:
    """Draw a line with intervals for each series, on a log axis if that suits its steps."""
    for index, name in enumerate(distinct(chart.marks, "series")):
        if own := sorted((mark for mark in marks if mark.series == name), key=lambda mark: mark.x):
            x, y = [mark.x for mark in own], [mark.value for mark in own]
            ax.errorbar(x, y, _errors(own), label=name or "measured", **line_style(index))
    if chart.reference is not None:
        ax.axhline(chart.reference, color="grey", linewidth=0.8, linestyle=":")
    if chart.is_fraction:
        ax.yaxis.set_major_formatter(_percent)
    steps = sorted(distinct(marks, "x"))
    if _is_geometric(steps):
        ax.set_xscale("log")
        shown = steps[:: math.ceil(len(steps) / 6)]
        ax.set_xticks(shown, [f"{step:g}" for step in shown])
        ax.xaxis.set_minor_locator(NullLocator())
    elif all(float(step).is_integer() for step in steps):
        ax.xaxis.set_major_locator(MaxNLocator("auto", integer=True, steps=[1, 2, 5, 10]))
    ax.set_xlabel(literal(" or ".join(distinct(marks, "label"))))
    ax.grid(True, color=matplotlib.rcParams["grid.color"])


def draw_heat(
    ax: Axes, chart: Chart, marks: Sequence[Mark], label_width: int, cell_width: int
) -> None:
    """Draw a heat map of bots by fields, with the value in each cell."""
    bots, fields = distinct(chart.marks, "label"), distinct(marks, "series")
    known, scale = {(mark.label, mark.series): mark.value for mark in marks}, _colour_scale(chart)
    grid = np.array([[known.get((bot, field), np.nan) for field in fields] for bot in bots])
    ax.imshow(grid, cmap="RdBu", norm=scale, aspect="auto")
    for (y, x), value in np.ndenumerate(grid):
        if not np.isnan(value):
            ink = "white" if abs(float(scale(value)) - 0.5) > 0.3 else "black"
            ax.text(x, y, f"{value:.1f}", ha="center", va="center", color=ink)
    ax.set_xticks(range(len(fields)), [wrapped(field, cell_width) for field in fields])
    ax.set_yticks(range(len(bots)), [wrapped(bot, label_width) for bot in bots])
    ax.set(xlabel="field", ylabel="bot")
    ax.tick_params(length=0)
    ax.spines[:].set_visible(False)
    ax.grid(False)


def _colour_scale(chart: Chart) -> CenteredNorm:
    """Return one scale for all panels, centred on a fair share, in which noise is pale."""
    centre = chart.reference or 0
    reach = max(10, *(abs(mark.value - centre) for mark in chart.marks))
    return CenteredNorm(centre, reach)


def _percent(value: float, position: float) -> str:
    """Format an axis tick that is a fraction as a percentage."""
    return f"{round(100 * value, 9):g}%"


def _errors(marks: Sequence[Mark]) -> np.ndarray | None:
    """Return the lengths of the marks' error bars, below and above, or None if they have none."""
    spans = [np.subtract(mark.interval, mark.value) for mark in marks if mark.interval]
    return np.abs(spans).T if spans else None


def _is_geometric(steps: Sequence[float]) -> bool:
    """Say whether each value is a good deal more than the last, over a wide range."""
    is_wide = steps[0] > 0 and steps[-1] >= 16 * steps[0]
    return is_wide and all(later >= 1.7 * step for step, later in itertools.pairwise(steps))
