"""Figures for Python users: through pyplot, in their style, or into their own axes."""

from collections.abc import Sequence
from typing import Any, cast

import matplotlib
import numpy as np
from matplotlib import pyplot
from matplotlib.axes import Axes

from gofish_lab.base.errors import UsageError, suggest
from gofish_lab.experiment.estimates import Estimates
from gofish_lab.report.figures.charts import Chart
from gofish_lab.report.figures.estimates import FIGURES, all_charts
from gofish_lab.report.figures.figure import draw_into, new_figure
from gofish_lab.report.figures.layout import Room
from gofish_lab.report.figures.style import Plot, is_default


def plot_estimates(found: Estimates, kind: str | None, ax: Any) -> Any:
    """Draw one kind of figure of some estimates, or the one that suits them best."""
    if kind is not None and kind not in FIGURES:
        raise UsageError(f"unknown figure '{kind}'; {suggest(str(kind), FIGURES)}")
    charts = all_charts(found)
    if not charts:
        raise UsageError("these rows make no figure: each bot sat in only one chair")
    if kind is not None and kind not in charts:
        raise UsageError(f"these results have no {kind} figure; choose from {', '.join(charts)}")
    return plot_chart(charts[kind or next(iter(charts))], ax)


def plot_chart(chart: Chart, ax: Any) -> Any:
    """Draw a chart into the user's axes and return those, or else return a new figure."""
    if ax is None:
        return plot_charts([chart], None)
    draw_into(chart, _axes_in(ax))
    return ax


def plot_charts(charts: Sequence[Chart], ax: Any) -> Any:
    """Draw a chart into each of the user's axes, while both last, or else all in a new figure."""
    if ax is None:
        _start_backend()
        return new_figure(charts, _pyplot_figure, _users_size())
    for chart, axes in zip(charts, _axes_in(ax), strict=False):
        draw_into(chart, [axes])
    return ax


def _start_backend() -> None:
    """Start pyplot's backend now, as a notebook's sets rcParams that our style would undo."""
    pyplot.draw_if_interactive()


def _pyplot_figure(**options: Any) -> Plot:
    """Return a new figure that `plt.show()` knows of."""
    return cast(Plot, pyplot.figure(FigureClass=Plot, **options))


def _users_size() -> Room | None:
    """Return the figure size that the user has set in rcParams, if they have."""
    return None if is_default("figure.figsize") else Room(*matplotlib.rcParams["figure.figsize"])


def _axes_in(ax: Any) -> list[Axes]:
    """Return one axes, or an array of them, as a flat list."""
    axes = list(np.ravel(np.array(ax, object)))
    if not axes or not all(isinstance(each, Axes) for each in axes):
        raise UsageError(f"ax must be Matplotlib axes, or an array of them, not {ax!r:.60}")
    return axes
