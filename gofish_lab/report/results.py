"""Stored results as DataFrames, tables and plots."""

import io
from collections.abc import Iterable
from dataclasses import fields
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pandas as pd

from gofish_lab.base.errors import UsageError, suggest
from gofish_lab.experiment.rows import (
    ChairRow,
    ClaimRow,
    ComparisonRow,
    Matchup,
    StrengthRow,
    as_dicts,
)
from gofish_lab.report import text_table
from gofish_lab.report.document import html_tables, write_report
from gofish_lab.report.tables import strength_table
from gofish_lab.store.reading import Stored, open_results, read_game_rows

if TYPE_CHECKING:
    from matplotlib.figure import Figure


class Results:
    """One experiment, as `load` and `run` return it."""

    def __init__(self, stored: Stored) -> None:
        self._stored, self._found = stored, stored.estimates

    @property
    def path(self) -> Path:
        """The folder that holds it."""
        return self._stored.folder

    @property
    def config(self) -> dict[str, Any]:
        """Its config, with defaults filled in."""
        return self._stored.manifest.config.model_dump()

    @property
    def unfinished(self) -> bool:
        """Whether these are only the deals that a run has played so far."""
        return self._found.is_unfinished

    @cached_property
    def summary(self) -> pd.DataFrame:
        """A row for each bot in each cell."""
        return as_frame(self._found.rows, StrengthRow)

    @cached_property
    def comparisons(self) -> pd.DataFrame:
        """The paired differences."""
        return as_frame(self._found.comparisons, ComparisonRow)

    @cached_property
    def claims(self) -> pd.DataFrame:
        """The config's claims, each with a verdict."""
        return as_frame(self._found.claims, ClaimRow)

    @cached_property
    def chairs(self) -> pd.DataFrame:
        """Strength in each chair."""
        return as_frame(self._found.chairs, ChairRow)

    @cached_property
    def games(self) -> pd.DataFrame:
        """A row for each chair of each game, if the config set `per_game`."""
        return pd.read_parquet(io.BytesIO(read_game_rows(self.path, self._stored.manifest)))

    def plot(self, kind: str | None = None) -> "Figure":
        """Draw `ladder`, `memory`, `crosstable`, `chairs` or `paradoxes`, or else the best fit."""
        from gofish_lab.report.figures import FIGURES, all_figures

        if kind is not None and kind not in FIGURES:
            raise UsageError(f"unknown figure '{kind}'; {suggest(kind, FIGURES)}")
        suited = []
        for name, figure in all_figures(self._found):
            if kind in (None, name):
                return figure
            suited.append(name)
        raise UsageError(f"these results have no {kind} figure; choose from {', '.join(suited)}")

    def report(self, out: str | PathLike[str] | None = None) -> Path:
        """Write the tables, figures and HTML page, as `gofish-lab report` does."""
        return write_report(self._stored, self._stored.report if out is None else Path(out))

    def __repr__(self) -> str:
        return text_table.terminal(strength_table(self._found))

    def _repr_html_(self) -> str:
        return html_tables([strength_table(self._found)])


def stored_of(results: Results) -> Stored:
    return results._stored  # noqa: SLF001


def as_frame(rows: Iterable[Matchup], kind: type[Matchup]) -> pd.DataFrame:
    return pd.DataFrame(as_dicts(rows), columns=[column.name for column in fields(kind)])


def load(path: str | PathLike[str], *, unfinished: bool = False) -> Results:
    """Open a results folder. It simulates nothing and runs no bot's code.

    With `unfinished`, a run that was stopped or is still going gives what it has played so far.
    """
    return Results(open_results(Path(path), unfinished))
