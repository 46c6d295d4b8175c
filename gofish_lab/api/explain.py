"""`explain`."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any, Unpack, cast

import pandas as pd
import pyarrow as pa

from gofish_lab.api.result import Records, Result
from gofish_lab.api.types import AxesOrFigure, BotLike, Bots, Fields, Players, RuleSets
from gofish_lab.api.workers import with_worker_options
from gofish_lab.base import defaults
from gofish_lab.base.errors import UsageError
from gofish_lab.base.progress import progress_bar
from gofish_lab.base.worker_options import WorkerOptions
from gofish_lab.experiment.estimates import Estimates, warn_of_trouble
from gofish_lab.experiment.plan import Plan, make_plan
from gofish_lab.replays.tournament_game import TournamentGame
from gofish_lab.report.figures.charts import Chart
from gofish_lab.report.figures.parts import parts_chart
from gofish_lab.report.tables import parts
from gofish_lab.report.tables.estimates import comparison_table
from gofish_lab.research.explaining.explainer import Example, Split, chairs_at, explain_plan
from gofish_lab.research.explaining.parts import POINTS, Tally, checked_columns
from gofish_lab.store.report_files import PAGE
from gofish_lab.store.resume import manifest_of

if TYPE_CHECKING:
    from gofish_lab.report.pages.page import Page


class Explanation(Result):
    """The outcome of `explain`: each row of `comparisons`, split among kinds of decision.

    Attributes
    ----------
    decisions
        A DataFrame with a row for each decision at which the two bots disagreed, and its
        `contribution` to the difference. It is empty if `keep_decisions` was false.

    Examples
    --------
    >>> import gofish_lab as gl
    >>> why = gl.explain("sharp", baseline="casual", deals=50)
    >>> total = why.decisions["contribution"].sum()
    >>> print(abs(total - why.comparisons.loc[0, "difference"]) < 1e-3)
    True
    """

    def __init__(self, plan: Plan, found: Estimates, splits: list[Split]) -> None:
        super().__init__(found)
        self._manifest = manifest_of("explanation", plan, found)
        self._games = [
            _game_of(plan, pair.row, example)
            for pair, split in zip(plan.study.pairs, splits, strict=True)
            for example in split.examples
        ]
        self._splits = [split._replace(rows=None) for split in splits]
        self.decisions: pd.DataFrame = pd.DataFrame()
        if tables := [split.rows for split in splits if split.rows is not None]:
            self.decisions = pa.concat_tables(tables).to_pandas()
            points = POINTS / splits[0].whole.deals
            self.decisions["contribution"] = self.decisions["charge"] * points

    @cached_property
    def parts(self) -> pd.DataFrame:
        """A row for each part of each difference, with its `contribution` and 95% interval.

        Examples
        --------
        >>> import gofish_lab as gl
        >>> why = gl.explain("sharp", baseline="casual", deals=50)
        >>> "found a sure hit" in why.parts["kind"].tolist()
        True
        """
        return self._csv().frame()

    @cached_property
    def examples(self) -> pd.DataFrame:
        """A few example disagreements, each with the command that shows its game in `replay`.

        Examples
        --------
        >>> import gofish_lab as gl
        >>> why = gl.explain("sharp", baseline="casual", deals=50)
        >>> why.examples.loc[0, "replay"]
        'gofish-lab replay ...'
        """
        return pd.DataFrame(parts.example_records(self._splits))

    def by(self, *columns: str | Sequence[str]) -> pd.DataFrame:
        """Split the differences by other columns of `decisions`.

        Parameters
        ----------
        *columns
            The names of the columns, which may be ones that you have added.

        Returns
        -------
        pandas.DataFrame
            Rows like those of `parts`, one for each combination of the columns' values.

        Examples
        --------
        >>> import gofish_lab as gl
        >>> why = gl.explain("sharp", baseline="casual", deals=50)
        >>> why.decisions["late"] = why.decisions["pond"] < 5
        >>> why.by("late")["late"].tolist()
        [False, True]
        """
        return _part_records(self._regrouped(columns)).frame()

    def plot(self, *columns: str | Sequence[str], ax: AxesOrFigure | None = None) -> AxesOrFigure:
        """Draw each part with its interval.

        Parameters
        ----------
        *columns
            Columns of `decisions` to split by, as for `by`. Without any, it draws `parts`.
        ax
            Matplotlib axes to draw in. Without any, it draws a new figure.

        Returns
        -------
        Figure or Axes
            The new figure, or else `ax`.

        Examples
        --------
        >>> import gofish_lab as gl
        >>> why = gl.explain("sharp", baseline="casual", deals=50)
        >>> why.plot("held").savefig("parts.png")
        """
        from gofish_lab.report.figures.plotting import plot_chart

        return plot_chart(parts_chart(self._found, self._regrouped(columns)), ax)

    def __repr__(self) -> str:
        return parts.explanation_text(self._found, self._splits)

    def _repr_html_(self) -> str:
        from gofish_lab.report.figures.figure import picture_of
        from gofish_lab.report.pages.html import notebook_html

        tables = [comparison_table(self._found), *map(parts.parts_table, self._splits)]
        if not any(split.parts for split in self._splits):
            return notebook_html(tables)
        chart = parts_chart(self._found, self._splits)
        examples = parts.example_games(self._splits)
        return notebook_html(tables, picture_of([chart], dpi=100), chart.caption, examples)

    def __getstate__(self) -> dict[str, Any]:
        """Leave the bots out of a pickle, which may refuse them. Its page then has no links."""
        return vars(self) | {"_games": []}

    def _page(self) -> Page:
        from gofish_lab.api.replay import play_again
        from gofish_lab.replays.page import Link
        from gofish_lab.replays.viewer import Replay, linked_viewer
        from gofish_lab.report.pages.explanation import explanation_page

        back = Link(PAGE, "the report")
        viewers = [linked_viewer(cast(Replay, play_again(game)), back) for game in self._games]
        return explanation_page(self._manifest, self._found, self._splits, viewers)

    def _more_json(self) -> dict[str, Any]:
        return {"parts": self._csv().rows, "examples": parts.example_records(self._splits)}

    def _csv(self) -> Records:
        return _part_records(self._splits)

    def _regrouped(self, columns: Sequence[str | Sequence[str]]) -> list[Split]:
        """Return the splits by some columns of `decisions`, or as they are if none is named."""
        names = [n for c in columns for n in (c if isinstance(c, list | tuple) else [c])]
        if not names or (names == self._splits[0].by and self.decisions.columns.empty):
            return self._splits
        rows = self.decisions
        if rows.columns.empty:
            raise UsageError("these decisions were not kept; give by= to explain itself")
        by = checked_columns(names, [*map(str, rows)])
        splits = []
        for split in self._splits:
            is_own = [rows[key] == getattr(split.whole, key) for key in parts.WHOSE]
            tally = Tally(by, split.whole.deals, split.whole.players)
            tally.add(rows.loc[pd.concat(is_own, axis=1).all(axis=1), [*{*by, "deal", "charge"}]])
            splits.append(split._replace(by=by, parts=tally.parts()))
        return splits


def _game_of(plan: Plan, row: int, example: Example) -> TournamentGame:
    """Return the game in which the bot of one of a plan's rows made an example decision."""
    cell = plan.study.cells[plan.study.rows[row].cell]
    chairs = chairs_at(plan, cell, example.row)
    rules = plan.roster.rules[cell.rules]
    deal = example.row["deal"]
    return TournamentGame(cell.game, chairs, rules, cell.seed, deal, example.row["chair"])


def _part_records(splits: list[Split]) -> Records:
    return Records(parts.part_records(splits), parts.part_columns(splits[0].by))


def chart_of(explained: Explanation) -> Chart:
    """Return the chart of the parts."""
    return parts_chart(explained._found, explained._splits)  # noqa: SLF001


@with_worker_options
def explain(
    bot: Bots,
    field: Fields = defaults.FIELD,
    *,
    baseline: BotLike | Mapping[str, BotLike],
    players: Players | None = None,
    rules: RuleSets = defaults.RULES,
    deals: int = defaults.DEALS,
    seed: int = defaults.SEED,
    by: str | Sequence[str] = "kind",
    keep_decisions: bool = True,
    **workers: Unpack[WorkerOptions],
) -> Explanation:
    """Say why a bot beats another, by splitting their difference exactly among kinds of decision.

    Each ask is charged with what it gained over the baseline's, with the baseline playing on.

    Parameters
    ----------
    bot
        A spec such as ``"sharp"`` or ``"mine.py:bot"``, or your own function, class or object. A
        list, or a sweep such as ``"memory(events=[2, 4])"``, gives several. A dict gives them
        display names, as in ``{"Tuned": my_bot}``.
    field
        The bot in every other chair, or a list of such fields. ``"casual + sharp"``, or
        ``[["casual", my_bot]]``, is one field that names each opponent, clockwise.
    baseline
        The bot to compare it with, on the same deals.
    players
        The table size, or a list of them. It defaults to 2, or to what a field of named opponents
        needs.
    rules
        A rule set such as ``"pairs"`` or ``"standard(hand_size=4)"``, or a list of them.
    deals
        How many deals to play, each from every chair.
    seed
        It fixes every deal and every random choice, so the same call gives the same result.
    by
        The column of the decisions to split by, or a list of them.
    keep_decisions
        Whether to keep every disagreement, in about 100 bytes, for the result's `decisions` and
        `by`. Without, memory does not grow with the deals.
    **workers
        Where the games are played, such as ``jobs=2``. See `WorkerOptions`.

    Returns
    -------
    Explanation
        The `parts` of the difference, some `examples`, and the `decisions` behind them.

    Examples
    --------
    >>> import gofish_lab as gl
    >>> why = gl.explain("sharp", baseline="casual", players=3, deals=200)
    >>> why.parts.sort_values("contribution")["kind"].iloc[-1]
    'found a sure hit'
    """
    plan = make_plan(
        bots=bot,
        field=field,
        players=players,
        rules=rules,
        deals=deals,
        seed=seed,
        baseline=baseline,
    )
    columns = [by] if isinstance(by, str) else list(by or ())
    with progress_bar("Explaining") as on_progress:
        found, splits = explain_plan(
            plan, columns or ["kind"], keep_decisions, workers, on_progress
        )
    warn_of_trouble(found)
    return Explanation(plan, found, splits)
