"""`plot`."""

from __future__ import annotations

from dataclasses import fields
from typing import Any, TypeVar

import pandas as pd

from gofish_lab.api.types import AxesOrFigure
from gofish_lab.base.errors import UsageError
from gofish_lab.base.text import listed
from gofish_lab.experiment.estimates import Estimates
from gofish_lab.experiment.measures import MEAN_ENDINGS
from gofish_lab.experiment.rows import (
    ChairRow,
    ComparisonRow,
    Matchup,
    MeasureComparisonRow,
    MeasureRow,
    StrengthRow,
)
from gofish_lab.report.figures.plotting import plot_estimates

R = TypeVar("R", bound=Matchup)
_NEEDED = ("bot", "field", "players", "rules", "ci_low", "ci_high")
_TEXT = {column.name for column in fields(ComparisonRow) if column.type is str}


def plot(
    frame: pd.DataFrame, kind: str | None = None, *, ax: AxesOrFigure | None = None
) -> AxesOrFigure:
    """Draw the strengths, differences or measures in a DataFrame, as a report would.

    Parameters
    ----------
    frame
        What `match` returns, or any rows of a result's DataFrames but `claims` and `games`.
    kind
        One of ``"ladder"``, ``"differences"``, ``"crosstable"``, ``"memory"``, ``"paradoxes"``,
        ``"chairs"``, ``"measures"`` and ``"measure-differences"``. It defaults to the one that
        suits the rows best.
    ax
        Matplotlib axes for the whole figure, or an array of them with one for each panel. Without
        any, it draws a new figure.

    Returns
    -------
    Figure or Axes
        The new figure, or else `ax`.

    Examples
    --------
    >>> import gofish_lab as gl
    >>> gl.plot(gl.match(["casual", "sharp"], deals=200)).savefig("ladder.png")
    """
    if not isinstance(frame, pd.DataFrame):
        raise UsageError(
            f"plot takes a DataFrame, such as match returns, not {type(frame).__name__}"
        )
    frame = frame.reset_index(drop=not any(frame.index.names))
    if "strength" not in frame:
        frame = frame.rename(columns={"pool_strength": "strength"})
    value, *more = _kind_of(frame)
    if missing := [name for name in (*_NEEDED, value, *more) if name not in frame]:
        raise UsageError(
            f"plot needs the columns that match returns; these rows lack {listed(missing)}"
        )
    if frame.empty:
        raise UsageError("there are no rows to plot")
    found = Estimates([], [], [], [], False, False, has_baseline="difference_low" in frame)
    if value == "mean":
        found.measures.extend(_rows(frame, MeasureRow))
        found.measure_comparisons.extend(_rows(_compared(frame), MeasureComparisonRow))
    elif value == "difference":
        found.comparisons.extend(_rows(frame, ComparisonRow))
    elif "chair" in frame:
        found.chairs.extend(_rows(frame, ChairRow))
    else:
        found.rows.extend(_rows(frame, StrengthRow))
        found.comparisons.extend(_rows(_compared(frame), ComparisonRow))
    _add_measures(frame, found)
    return plot_estimates(found, kind, ax)


def _kind_of(frame: pd.DataFrame) -> list[str]:
    """Return the column that holds a frame's figures, and then any more that its rows need."""
    if "strength" in frame:
        return ["strength", "games"] if "chair" in frame else ["strength"]
    if "measure" in frame and "mean" in frame:
        return ["mean"]
    return ["difference", "baseline"] if "difference" in frame else ["strength"]


def _compared(frame: pd.DataFrame, column: str = "difference") -> pd.DataFrame:
    """Return the rows that have a difference in this column, laid out as comparisons."""
    low = f"{column}_low"
    high = f"{column}_high"
    if not {"baseline", column, low, high} <= {*frame}:
        return frame[:0]
    compared = frame.assign(difference=frame[column], ci_low=frame[low], ci_high=frame[high])
    return compared.assign(baseline_study=frame.get("study")).dropna(subset="difference")


def _add_measures(frame: pd.DataFrame, found: Estimates) -> None:
    """Add to `found` the measures that a frame holds in columns of their own."""
    for column in map(str, frame):
        name = column.removesuffix("_games")
        if {name + ending for ending in MEAN_ENDINGS} <= {*frame} and name != column:
            ends = {"ci_low": frame[f"{name}_low"], "ci_high": frame[f"{name}_high"]}
            means = frame.assign(measure=name, mean=frame[name], **ends)
            found.measures.extend(_rows(means, MeasureRow))
        if column.endswith("_difference") and f"{column}_games" not in frame:
            name = column.removesuffix("_difference")
            compared = _compared(frame, column).assign(measure=name)
            found.measure_comparisons.extend(_rows(compared, MeasureComparisonRow))


def _rows(frame: pd.DataFrame, kind: type[R]) -> list[R]:
    """Turn a frame back into typed rows. Columns that no figure needs may be missing."""
    return [
        kind(**{c.name: _cell(c.name, record.get(c.name)) for c in fields(kind)})
        for record in frame.to_dict("records")
    ]


def _cell(column: str, value: Any) -> Any:
    """Return a frame's value as a row holds it: as text, if its column is of text."""
    return value if column not in _TEXT else "" if pd.isna(value) else str(value)
