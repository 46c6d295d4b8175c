"""Figures for Python users: through pyplot, in their style, or into their own axes."""

from dataclasses import fields
from typing import Any, TypeVar, cast

import matplotlib
import numpy as np
import pandas as pd
from matplotlib import pyplot
from matplotlib.axes import Axes

from gofish_lab.base.errors import UsageError, suggest
from gofish_lab.base.text import listed
from gofish_lab.experiment.estimates import Estimates
from gofish_lab.experiment.rows import ChairRow, ComparisonRow, Matchup, StrengthRow
from gofish_lab.report.charts import Chart
from gofish_lab.report.figures import FIGURES, all_charts
from gofish_lab.report.histories import Draw, size_for
from gofish_lab.report.layout import draw_into, new_figure
from gofish_lab.report.style import Plot, is_default, styled

R = TypeVar("R", bound=Matchup)
_NEEDED = ("bot", "field", "players", "rules", "ci_low", "ci_high")
_TEXT = {column.name for column in fields(ComparisonRow) if column.type is str}


def plot(frame: pd.DataFrame, kind: str | None = None, *, ax: Any = None) -> Any:
    """Draw what `match` returns, or any rows of a study's DataFrames but `claims` and `games`.

    `kind` and `ax` are as for `Results.plot`.
    """
    if not isinstance(frame, pd.DataFrame):
        raise UsageError(
            f"plot takes a DataFrame, such as match returns, not {type(frame).__name__}"
        )
    frame = frame.reset_index(drop=not any(frame.index.names))
    if "strength" not in frame:
        frame = frame.rename(columns={"pool_strength": "strength"})
    measure = "difference" if "difference" in frame and "strength" not in frame else "strength"
    more = {"difference": ["baseline"], "strength": ["games"] * ("chair" in frame)}[measure]
    if missing := [name for name in (*_NEEDED, measure, *more) if name not in frame]:
        raise UsageError(
            f"plot needs the columns that match returns; these rows lack {listed(missing)}"
        )
    if frame.empty:
        raise UsageError("there are no rows to plot")
    found = Estimates([], [], [], [], False, False, has_baseline="difference_low" in frame)
    if measure == "difference":
        found.comparisons.extend(_rows(frame, ComparisonRow))
    elif "chair" in frame:
        found.chairs.extend(_rows(frame, ChairRow))
    else:
        found.rows.extend(_rows(frame, StrengthRow))
    if {"baseline", "difference", "difference_low", "difference_high"} <= {*frame}:
        compared = frame.dropna(subset="difference").assign(baseline_study=frame.get("study"))
        compared = compared.assign(ci_low=frame.difference_low, ci_high=frame.difference_high)
        found.comparisons.extend(_rows(compared, ComparisonRow))
    return plot_estimates(found, kind, ax)


def _rows(frame: pd.DataFrame, kind: type[R]) -> list[R]:
    """Columns that no figure needs may have been dropped."""
    return [
        kind(**{c.name: _cell(c.name, record.get(c.name)) for c in fields(kind)})
        for record in frame.to_dict("records")
    ]


def _cell(column: str, value: Any) -> Any:
    return value if column not in _TEXT else "" if pd.isna(value) else str(value)


def plot_estimates(found: Estimates, kind: str | None, ax: Any) -> Any:
    if kind is not None and kind not in FIGURES:
        raise UsageError(f"unknown figure '{kind}'; {suggest(str(kind), FIGURES)}")
    charts = all_charts(found)
    if not charts:
        raise UsageError("these rows make no figure: each bot sat in only one chair")
    if kind is not None and kind not in charts:
        raise UsageError(f"these results have no {kind} figure; choose from {', '.join(charts)}")
    return plot_chart(charts[kind or next(iter(charts))], ax)


def plot_chart(chart: Chart, ax: Any) -> Any:
    if ax is None:
        _start_backend()
        return new_figure(chart, _pyplot_figure, size=_users_size())
    draw_into(chart, _axes_in(ax))
    return ax


def plot_history(draw: Draw, panels: int, ax: Any) -> Any:
    if ax is not None:
        draw(_axes_in(ax))
        return ax
    _start_backend()
    with styled():
        figure = _pyplot_figure(figsize=_users_size() or size_for(panels), layout="constrained")
        draw(figure.subplots(1, panels, squeeze=False)[0])
    return figure


def _start_backend() -> None:
    """A notebook's backend sets rcParams as it starts, which leaving our style would undo."""
    pyplot.draw_if_interactive()


def _pyplot_figure(**options: Any) -> Plot:
    """One that `plt.show()` knows of."""
    return cast(Plot, pyplot.figure(FigureClass=Plot, **options))


def _users_size() -> tuple[float, float] | None:
    return None if is_default("figure.figsize") else tuple(matplotlib.rcParams["figure.figsize"])


def _axes_in(ax: Any) -> list[Axes]:
    axes = list(np.ravel(np.array(ax, object)))
    if not axes or not all(isinstance(each, Axes) for each in axes):
        raise UsageError(f"ax must be Matplotlib axes, or an array of them, not {ax!r:.60}")
    return axes
