"""`plot`."""

from __future__ import annotations

from dataclasses import fields
from typing import Any, TypeVar

import pandas as pd

from gofish_lab.api.types import AxesOrFigure
from gofish_lab.base.errors import UsageError
from gofish_lab.base.text import listed
from gofish_lab.experiment.estimates import Estimates
from gofish_lab.experiment.rows import ChairRow, ComparisonRow, Matchup, StrengthRow
from gofish_lab.report.figures.plotting import plot_estimates

R = TypeVar("R", bound=Matchup)
_NEEDED = ("bot", "field", "players", "rules", "ci_low", "ci_high")
_TEXT = {column.name for column in fields(ComparisonRow) if column.type is str}


def plot(
    frame: pd.DataFrame, kind: str | None = None, *, ax: AxesOrFigure | None = None
) -> AxesOrFigure:
    """Draw the strengths or differences in a DataFrame, as a report would.

    Parameters
    ----------
    frame
        What `match` returns, or any rows of a result's DataFrames but `claims` and `games`.
    kind
        One of ``"ladder"``, ``"differences"``, ``"crosstable"``, ``"memory"``, ``"paradoxes"`` and
        ``"chairs"``. It defaults to the one that suits the rows best.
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
    measure = "difference" if "difference" in frame and "strength" not in frame else "strength"
    more = ["games"] if "chair" in frame else []
    if measure == "difference":
        more = ["baseline"]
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
    """Turn a frame back into typed rows. Columns that no figure needs may be missing."""
    return [
        kind(**{c.name: _cell(c.name, record.get(c.name)) for c in fields(kind)})
        for record in frame.to_dict("records")
    ]


def _cell(column: str, value: Any) -> Any:
    """Return a frame's value as a row holds it: as text, if its column is of text."""
    return value if column not in _TEXT else "" if pd.isna(value) else str(value)
