"""Stored results as DataFrames, tables and plots."""

import io
from collections.abc import Iterable, Sequence
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import Any

import pandas as pd

from gofish_lab.base.errors import UsageError
from gofish_lab.experiment.columns import as_dicts, cycle_dicts, fixed_columns
from gofish_lab.experiment.estimates import Estimates
from gofish_lab.experiment.rows import (
    ChairRow,
    ClaimRow,
    ComparisonRow,
    InvasionRow,
    Matchup,
    RatingRow,
    StrengthRow,
)
from gofish_lab.report import text_table
from gofish_lab.report.contents import main_tables
from gofish_lab.report.document import html_tables, write_report
from gofish_lab.store.combining import combined
from gofish_lab.store.reading import Stored, open_results, read_game_rows

_UNSTORED = "results that were ranked with no out="


class Results:
    """One experiment or several, as `load`, `run` and `rank` return them."""

    def __init__(self, studies: Sequence[Stored], found: Estimates) -> None:
        self._studies, self._found = studies, found

    @property
    def path(self) -> Path:
        """The folder that holds it."""
        if (stored := self._only("path; load one by itself")).report is None:
            raise UsageError(f"{_UNSTORED} have no path")
        return stored.folder

    @property
    def config(self) -> dict[str, Any]:
        """Its config, with defaults filled in."""
        return self._only("config; load one by itself").manifest.config.model_dump()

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
        return as_frame(self._found.comparisons, ComparisonRow, self._found.rows)

    @cached_property
    def claims(self) -> pd.DataFrame:
        """The config's claims, each with a verdict."""
        return as_frame(self._found.claims, ClaimRow, self._found.rows)

    @cached_property
    def chairs(self) -> pd.DataFrame:
        """Strength in each chair."""
        return as_frame(self._found.chairs, ChairRow)

    @cached_property
    def ratings(self) -> pd.DataFrame:
        """The leaderboard of a pool."""
        frame = as_frame(self._found.ratings, RatingRow)
        return frame.astype(dict.fromkeys(frame.loc[:, "equilibrium_weight":"regret_high"], float))

    @cached_property
    def invasions(self) -> pd.DataFrame:
        """Each bot of a pool against a field of each."""
        return as_frame(self._found.invasions, InvasionRow)

    @cached_property
    def cycles(self) -> pd.DataFrame:
        """Rings of a pool's bots, in which each invades a field of the next."""
        records = cycle_dicts(self._found.cycles)
        return pd.DataFrame(
            records, columns=None if records else ["game", "players", "rules", "bots"]
        )

    @cached_property
    def games(self) -> pd.DataFrame:
        """A row for each chair of each game, if the config set `per_game`."""
        frames, first = [], 0
        for stored in self._studies:
            frame = pd.read_parquet(io.BytesIO(read_game_rows(stored.folder, stored.manifest)))
            frame["bot"] = frame["bot"].cat.rename_categories(stored.study.name_of)
            frame["row"] += first
            if study := self._found.rows[first].study:
                frame.insert(0, "study", study)
            frames.append(frame)
            first += len(stored.study.rows)
        return pd.concat(frames, ignore_index=True)

    def plot(self, kind: str | None = None, *, ax: Any = None) -> Any:
        """Draw `ladder`, `differences`, `crosstable`, `memory`, `paradoxes` or `chairs`.

        With no `kind`, it draws the one that suits the results best. It returns a new figure, or
        else `ax`: one of your axes for the whole figure, or an array with one for each panel.
        """
        from gofish_lab.report.plotting import plot_estimates

        return plot_estimates(self._found, kind, ax)

    def report(self, out: str | PathLike[str] | None = None) -> Path:
        """Write the tables, figures and HTML page, as `gofish-lab report` does."""
        folder = self._only("folder; give report one").report if out is None else Path(out)
        if folder is None:
            raise UsageError(f"{_UNSTORED} have no folder; give report one")
        return write_report(self._studies, self._found, folder)

    def _only(self, lacking: str) -> Stored:
        if len(self._studies) > 1:
            raise UsageError(f"combined studies have no one {lacking}")
        return self._studies[0]

    def __repr__(self) -> str:
        return "\n\n".join(map(text_table.terminal, main_tables(self._found).values()))

    def _repr_html_(self) -> str:
        return html_tables(main_tables(self._found).values())


def stored_of(results: Results) -> list[Stored]:
    return list(results._studies)  # noqa: SLF001


def as_frame(
    rows: Iterable[Matchup], kind: type[Matchup], among: Sequence[Matchup] = ()
) -> pd.DataFrame:
    """A parameter that some rows lack gets a type with gaps, so that whole numbers stay whole."""
    records, fixed = as_dicts(rows, among), fixed_columns(kind)
    frame = pd.DataFrame(records, columns=None if records else fixed)
    for name in frame.columns.difference(fixed):
        if None in (values := [record[name] for record in records]):
            frame[name] = pd.array(values)
    return frame


Source = str | PathLike[str] | Results


def load(path: Source | Iterable[Source], *, unfinished: bool = False) -> Results:
    """Open a results folder, or combine a list of them. It plays nothing and runs no bot's code.

    With `unfinished`, a run that was stopped or is still going gives what it has played so far.
    """
    is_one = isinstance(path, str) or not isinstance(path, Iterable)
    studies: dict[Path, Stored] = {}
    for source in [path] if is_one else path:  # type: ignore[union-attr]
        if isinstance(source, Results):
            opened = stored_of(source)
            if any(stored.report is None for stored in opened):
                raise UsageError(f"{_UNSTORED} cannot be loaded or combined")
        elif isinstance(source, str | PathLike):
            opened = [open_results(Path(source), unfinished)]
        else:
            raise UsageError(f"load takes results folders, not {source!r:.60}")
        studies |= {stored.folder.resolve(): stored for stored in opened}
    if not (found := list(studies.values())):
        raise UsageError("load needs at least one results folder")
    return Results(found, found[0].estimates if is_one and len(found) == 1 else combined(found))
