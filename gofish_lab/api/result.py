"""What every result offers: its frames, figure, report and JSON, and its forms for reading."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from gofish_lab.api.types import AxesOrFigure, StrPath
from gofish_lab.base.errors import UsageError
from gofish_lab.base.text import json_text
from gofish_lab.experiment.columns import as_dicts, cycle_dicts, dropped_dicts, fixed_columns
from gofish_lab.experiment.estimates import Estimates, warn_of_trouble
from gofish_lab.experiment.rows import ComparisonRow, Matchup, StrengthRow
from gofish_lab.report.tables import contents
from gofish_lab.report.tables.terminal import terminal
from gofish_lab.report.tables.text_table import TextTable

if TYPE_CHECKING:
    import pandas as pd

    from gofish_lab.report.pages.page import Page


class Records(NamedTuple):
    """Rows for a DataFrame or CSV. `columns` heads them even if there are none."""

    rows: Sequence[dict[str, Any]]
    columns: Sequence[str] = ()

    def frame(self) -> pd.DataFrame:
        """Return the rows as a DataFrame."""
        import pandas as pd  # It is slow to import, and most commands never need it.

        return pd.DataFrame(self.rows, columns=self.columns or None)


class Result:
    """The base of every result that has strengths. A subclass overrides what it adds to."""

    def __init__(self, found: Estimates) -> None:
        self._found = found

    @cached_property
    def summary(self) -> pd.DataFrame:
        """A row for each bot at each table, with its strength and 95% interval.

        Examples
        --------
        >>> import gofish_lab as gl
        >>> results = gl.run({"name": "pair", "bots": ["casual", "sharp"], "deals": 200})
        >>> results.summary["bot"].tolist()
        ['casual', 'sharp']
        """
        return as_frame(self._found.rows, StrengthRow)

    @cached_property
    def comparisons(self) -> pd.DataFrame:
        """A row for each paired difference in strength, with its interval and verdict.

        Examples
        --------
        >>> import gofish_lab as gl
        >>> results = gl.run({"name": "pair", "bots": ["casual", "sharp"], "deals": 2000})
        >>> results.comparisons[["bot", "baseline", "verdict"]].values.tolist()
        [['sharp', 'casual', 'stronger']]
        """
        return as_frame(self._found.comparisons, ComparisonRow, self._found.rows)

    def to_json(self) -> str:
        """Return the result as JSON, just as its command prints it with ``--format json``.

        Returns
        -------
        str
            One object, with `format_version`, `rows`, `comparisons`, `claims` and any keys that
            this kind of result adds.

        Examples
        --------
        >>> import json
        >>> import gofish_lab as gl
        >>> ranking = gl.rank(["casual", "sharp"], deals=200)
        >>> json.loads(ranking.to_json())["ratings"][0]["bot"]
        'sharp'
        """
        return json_text(json_record([self]))

    def plot(self, *, ax: AxesOrFigure | None = None) -> AxesOrFigure:
        """Draw the figure that suits these strengths best, in a new figure or else in `ax`."""
        from gofish_lab.report.figures.plotting import plot_estimates

        return plot_estimates(self._found, None, ax)

    def report(self, out: StrPath | None = None) -> Path:
        """Write a web page of this result, with its tables and figures as files beside it.

        Parameters
        ----------
        out
            The folder to write in, where it replaces any earlier report. It defaults to ``report``
            inside the folder that holds the result, or for a training to ``NAME-report`` beside
            the policy. A result that is stored nowhere needs one.

        Returns
        -------
        pathlib.Path
            The web page.

        Examples
        --------
        >>> import gofish_lab as gl
        >>> results = gl.run({"name": "pair", "bots": ["casual", "sharp"], "deals": 200})
        >>> results.report().as_posix()
        'results/pair/report/report.html'
        """
        from gofish_lab.report.pages.writing import write_report

        if not isinstance(out, str | PathLike | None):
            raise UsageError(f"report takes a folder to write in, not {out!r:.60}")
        folder = self._report_folder() if out is None else Path(out)
        warn_of_trouble(self._found)
        return write_report([self._page()], folder, is_own=self._owns(folder))

    def __repr__(self) -> str:
        return "\n\n".join(map(terminal, self._tables()))

    def _repr_html_(self) -> str:
        from gofish_lab.report.pages.html import notebook_html

        return notebook_html(self._tables())

    def _tables(self) -> Iterable[TextTable]:
        """Return the tables that show it, as text and in a notebook."""
        return contents.printed_tables(self._found)

    def _page(self) -> Page:
        """Return what its report shows."""
        raise NotImplementedError

    def _report_folder(self) -> Path:
        """Return where its report goes by default."""
        raise UsageError("this result is not stored, so it has no folder; give report one")

    def _owns(self, folder: Path) -> bool:
        """Say whether this is the `report` in its results folder, where our names are ours."""
        return False

    def _printed(self) -> str:
        """Return what its command prints."""
        return repr(self)

    def _more_json(self) -> dict[str, Any]:
        """Return the keys that it adds to the usual JSON."""
        return {}

    def _csv(self) -> Records | None:
        """Return the rows of its CSV, unless they are just a list in its JSON."""
        return None


def printed(results: Sequence[Result]) -> str:
    """Return the text that a command prints for its results."""
    return "\n\n".join(result._printed() for result in results)  # noqa: SLF001


def csv_records(results: Sequence[Result], key: str) -> Records:
    """Return the rows that a command prints as CSV: a result's own, or a `key` of its JSON."""
    return results[0]._csv() or Records(json_record(results)[key])  # noqa: SLF001


def json_record(results: Sequence[Result]) -> dict[str, Any]:
    """Return the JSON object of one result, or of several with their rows joined."""
    studies = [estimates_of(result) for result in results]
    rows = [row for found in studies for row in found.rows]
    record = {
        "rows": as_dicts(rows),
        "comparisons": as_dicts((row for found in studies for row in found.comparisons), rows),
        "claims": as_dicts((row for found in studies for row in found.claims), rows),
        **(results[0]._more_json() if len(results) == 1 else {}),  # noqa: SLF001
    }
    if ratings := [row for found in studies for row in found.ratings]:
        record["ratings"] = as_dicts(ratings)
        record["invasions"] = as_dicts(row for found in studies for row in found.invasions)
        record["cycles"] = cycle_dicts(row for found in studies for row in found.cycles)
        record["dropped"] = dropped_dicts(each for found in studies for each in found.dropped)
    if measures := [row for found in studies for row in found.measures]:
        record["measures"] = as_dicts(measures, rows)
    if any(found.is_unfinished for found in studies):
        record["unfinished"] = True
    if unseeded := [bot for found in studies for bots in found.unseeded for bot in bots]:
        record["unseeded"] = unseeded
    return record


def page_of(result: Result) -> Page:
    """Return what a result's report shows."""
    return result._page()  # noqa: SLF001


def estimates_of(result: Result) -> Estimates:
    """Return the typed rows behind a result."""
    return result._found  # noqa: SLF001


def as_frame(
    rows: Iterable[Matchup], kind: type[Matchup], among: Sequence[Matchup] = ()
) -> pd.DataFrame:
    """Return rows of one kind as a DataFrame, with the columns that `as_dicts` gives them.

    A parameter that some rows lack gets a type with gaps, so that whole numbers stay whole.
    """
    import pandas as pd

    records = as_dicts(rows, among)
    fixed = fixed_columns(kind)
    frame = pd.DataFrame(records, columns=None if records else fixed)
    for name in frame.columns.difference(fixed):
        values = [record.get(name, math.nan) for record in records]  # Studies' measures differ.
        if None in values:
            frame[name] = pd.array(values)
    return frame
