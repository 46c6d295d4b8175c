"""`decisions` and `explain`."""

import contextlib
from collections.abc import Sequence
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow as pa

from gofish_lab.base import defaults
from gofish_lab.base.progress import progress_bar
from gofish_lab.experiment.estimates import warn_of_trouble
from gofish_lab.experiment.plan import Plan, make_plan
from gofish_lab.experiment.rows import ComparisonRow, StrengthRow
from gofish_lab.report import explanation
from gofish_lab.report.results import as_frame
from gofish_lab.research.explaining.explainer import Explained, explain_plan
from gofish_lab.research.explaining.parts import POINTS, Tally, checked_columns
from gofish_lab.research.explaining.streaming import all_decisions, write_parquet
from gofish_lab.tournament.workers import WorkerOptions


def decisions(
    bot: object,
    field: object = defaults.FIELD,
    *,
    players: object = None,
    rules: object = defaults.RULES,
    deals: int = defaults.DECISION_DEALS,
    seed: int = defaults.SEED,
    baseline: object = None,
    observations: bool = False,
    out: str | PathLike[str] | None = None,
    jobs: int | None = None,
    scheduler: object = None,
    timeout: float | None = None,
    wait: float | None = None,
) -> Any:
    """A DataFrame with a row for each decision that a bot makes in the games of `match`.

    A `baseline` adds what that bot would have asked. `observations` adds `observation`,
    `action_mask` and `action`, as the environments have them. With `out`, the rows go to that
    Parquet file as they come, and its path is returned. The other arguments are as for `match`.
    """
    options = WorkerOptions(jobs, scheduler, timeout, wait)
    plan = _plan(
        bot, field, players=players, rules=rules, deals=deals, seed=seed, baseline=baseline
    )
    with (
        progress_bar("Playing") as on_progress,
        contextlib.closing(all_decisions(plan, observations, options, on_progress)) as tables,
    ):
        if out is None:
            return pa.concat_tables(tables).to_pandas()
        write_parquet(Path(out), tables)
        return Path(out)


class Explanation:
    """What `explain` returns.

    `parts` splits each row of `comparisons` by kind of decision, and `summary` has the strengths.
    `decisions` has a row for each disagreement, and `examples` has a few typical ones.
    """

    def __init__(self, explained: Explained) -> None:
        found, tables = explained.estimates, [split.rows for split in explained.splits]
        self._explained = replace(
            explained, splits=[split._replace(rows=None) for split in explained.splits]
        )
        self.summary = as_frame(found.rows, StrengthRow)
        self.comparisons = as_frame(found.comparisons, ComparisonRow, found.rows)
        self.parts = _parts(explained)
        self.examples = pd.DataFrame(explanation.example_records(explained))
        self.decisions = pa.concat_tables(tables).to_pandas()
        self.decisions["contribution"] = self.decisions["charge"] * (POINTS / explained.study.deals)

    def by(self, *columns: str | Sequence[str]) -> pd.DataFrame:
        """The parts by other columns of `decisions`, which may be ones that you have added."""
        return _parts(self._regrouped(columns))

    def plot(self, *columns: str | Sequence[str], ax: Any = None) -> Any:
        """Draw the parts, by kind or as `by` would give them, in a new figure or else in `ax`."""
        from gofish_lab.report.plotting import plot_chart

        return plot_chart(explanation.parts_chart(self._regrouped(columns)), ax)

    def __repr__(self) -> str:
        return explanation.explanation_text(self._explained)

    def _repr_html_(self) -> str:
        return explanation.explanation_html(self._explained)

    def _regrouped(self, columns: Sequence[str | Sequence[str]]) -> Explained:
        explained, rows, splits = self._explained, self.decisions, []
        names = [
            n for name in columns for n in (name if isinstance(name, list | tuple) else [name])
        ]
        if not (by := checked_columns(names, [*map(str, rows)])):
            return explained
        for whole, split in zip(explained.estimates.comparisons, explained.splits, strict=True):
            is_own = [rows[key] == getattr(whole, key) for key in explanation.WHOSE]
            tally = Tally(by, whole.deals, whole.players)
            tally.add(rows.loc[pd.concat(is_own, axis=1).all(axis=1), [*{*by, "deal", "charge"}]])
            splits.append(split._replace(parts=tally.parts()))
        return replace(explained, by=by, splits=splits)


def _parts(explained: Explained) -> pd.DataFrame:
    columns = explanation.part_columns(explained)
    return pd.DataFrame(explanation.part_records(explained), columns=columns)


def _plan(bot: object, field: object, **options: Any) -> Plan:
    """A bot of None must be refused as a bot, and not taken for a study without any."""
    bots = [bot] if bot is None else bot
    return make_plan(base=Path(), bots=bots, field=field, compare="none", **options)


def explain(
    bot: object,
    field: object = defaults.FIELD,
    *,
    baseline: object,
    players: object = None,
    rules: object = defaults.RULES,
    deals: int = defaults.DEALS,
    seed: int = defaults.SEED,
    jobs: int | None = None,
    scheduler: object = None,
    timeout: float | None = None,
    wait: float | None = None,
) -> Explanation:
    """Split a bot's paired difference from a baseline among kinds of decision, exactly.

    The arguments are as for `match`. Every disagreement is kept, in about 100 bytes.
    """
    options = WorkerOptions(jobs, scheduler, timeout, wait)
    plan = _plan(
        bot, field, players=players, rules=rules, deals=deals, seed=seed, baseline=baseline
    )
    with progress_bar("Explaining") as on_progress:
        explained = explain_plan(plan, ["kind"], True, options, on_progress)
    warn_of_trouble(explained.estimates)
    return Explanation(explained)
