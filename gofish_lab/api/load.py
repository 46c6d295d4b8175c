"""`Results`, and `load`, which opens stored ones."""

from __future__ import annotations

import io
from collections.abc import Iterable, Sequence
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

from gofish_lab.api.result import Records, Result, as_frame
from gofish_lab.api.types import AxesOrFigure, StrPath
from gofish_lab.base.errors import UsageError
from gofish_lab.experiment.columns import DROPPED_COLUMNS, cycle_dicts, dropped_dicts
from gofish_lab.experiment.estimates import Estimates
from gofish_lab.experiment.rows import ChairRow, ClaimRow, InvasionRow, MeasureRow, RatingRow
from gofish_lab.report.tables.contents import main_tables
from gofish_lab.report.tables.leaderboard import dropped_tables
from gofish_lab.report.tables.terminal import terminal
from gofish_lab.report.tables.text_table import TextTable
from gofish_lab.store.combining import combined
from gofish_lab.store.reading import Stored, open_results, read_game_rows

if TYPE_CHECKING:
    import pandas as pd

    from gofish_lab.report.pages.page import Page

_UNSTORED = "results that were ranked with no out="


class Results(Result):
    """The results of one experiment or several, as `run`, `rank` and `load` return them.

    Each table is a DataFrame, which is empty where it does not apply.

    Examples
    --------
    >>> import gofish_lab as gl
    >>> results = gl.run({"name": "pair", "bots": ["casual", "sharp"], "deals": 200})
    >>> print(results)
    Strength against random, 2 players, standard rules
    ...
    """

    def __init__(self, studies: Sequence[Stored], found: Estimates) -> None:
        super().__init__(found)
        self._studies = studies

    @property
    def path(self) -> Path:
        """The folder that holds these results.

        Examples
        --------
        >>> import gofish_lab as gl
        >>> results = gl.run({"name": "pair", "bots": ["casual", "sharp"], "deals": 200})
        >>> results.path.as_posix()
        'results/pair'
        """
        if (stored := self._only("path; load one by itself")).report is None:
            raise UsageError(f"{_UNSTORED} have no path")
        return stored.folder

    @property
    def config(self) -> dict[str, Any]:
        """The experiment's config as a dict, with its defaults filled in.

        Examples
        --------
        >>> import gofish_lab as gl
        >>> results = gl.run({"name": "pair", "bots": ["casual", "sharp"], "deals": 200})
        >>> results.config["seed"]
        0
        """
        return self._only("config; load one by itself").manifest.config.model_dump()

    @property
    def unfinished(self) -> bool:
        """Whether these are only the deals that a stopped or running run has played so far.

        Examples
        --------
        >>> import gofish_lab as gl
        >>> results = gl.run({"name": "pair", "bots": ["casual", "sharp"], "deals": 200})
        >>> results.unfinished
        False
        """
        return self._found.is_unfinished

    @cached_property
    def claims(self) -> pd.DataFrame:
        """A row for each claim in the config, with its estimate and verdict.

        Examples
        --------
        >>> import gofish_lab as gl
        >>> claim = {"text": "Sharp beats random", "bot": "sharp", "above": 100}
        >>> results = gl.run({"name": "one", "bots": ["sharp"], "deals": 500, "claim": [claim]})
        >>> results.claims["verdict"].tolist()
        ['holds']
        """
        return as_frame(self._found.claims, ClaimRow, self._found.rows)

    @cached_property
    def measures(self) -> pd.DataFrame:
        """A row for each measure of each bot at each table, with its mean and any difference.

        Examples
        --------
        >>> import gofish_lab as gl
        >>> def books(games):
        ...     return games.books[:, 0].sum(axis=1)
        >>> config = {"name": "pair", "bots": ["casual", "sharp"], "deals": 500}
        >>> gl.run(config, measures=[books], jobs=1).measures.iloc[-1]["verdict"]
        'higher'
        """
        return as_frame(self._found.measures, MeasureRow, self._found.rows)

    @cached_property
    def chairs(self) -> pd.DataFrame:
        """A row for each bot in each chair, with its strength there. Chair 0 moves first.

        Examples
        --------
        >>> import gofish_lab as gl
        >>> results = gl.run({"name": "pair", "bots": ["casual", "sharp"], "deals": 200})
        >>> results.chairs["chair"].tolist()
        [0, 1, 0, 1]
        """
        return as_frame(self._found.chairs, ChairRow)

    @cached_property
    def ratings(self) -> pd.DataFrame:
        """The leaderboard of a pool: a row for each bot, with its pool strength and Elo rating.

        Examples
        --------
        >>> import gofish_lab as gl
        >>> results = gl.rank(["random", "casual", "sharp"], players=3, deals=200)
        >>> results.ratings["bot"].tolist()
        ['sharp', 'casual', 'random']
        """
        frame = as_frame(self._found.ratings, RatingRow)
        return frame.astype(dict.fromkeys(frame.loc[:, "equilibrium_weight":"regret_high"], float))

    @cached_property
    def invasions(self) -> pd.DataFrame:
        """A row for each bot of a pool against a field of each, with its strength there.

        Examples
        --------
        >>> import gofish_lab as gl
        >>> results = gl.rank(["random", "casual", "sharp"], players=3, deals=200)
        >>> by_field = results.invasions.pivot(index="bot", columns="field", values="strength")
        >>> print(by_field.loc["sharp"].idxmax())
        random
        """
        return as_frame(self._found.invasions, InvasionRow)

    @cached_property
    def cycles(self) -> pd.DataFrame:
        """A row for each ring of a pool's bots in which each beats a field of the next.

        Examples
        --------
        >>> import gofish_lab as gl
        >>> results = gl.rank(["random", "casual", "sharp"], players=3, deals=200)
        >>> len(results.cycles)
        0
        """
        records = cycle_dicts(self._found.cycles)
        return Records(records, () if records else ["game", "players", "rules", "bots"]).frame()

    @cached_property
    def dropped(self) -> pd.DataFrame:
        """A row for each entrant that a pool dropped: its `bot`, `reason` and `replay` command.

        Examples
        --------
        >>> import gofish_lab as gl
        >>> results = gl.rank(["casual", "sharp", "missing.py"], on_fault="drop", deals=200)
        >>> results.dropped["bot"].tolist()
        ['missing.py']
        """
        records = dropped_dicts(self._found.dropped)
        return Records(records, () if records else DROPPED_COLUMNS).frame()

    @cached_property
    def games(self) -> pd.DataFrame:
        """A row for each chair of each game, if the config set `per_game`.

        Examples
        --------
        >>> import gofish_lab as gl
        >>> results = gl.run({"name": "one", "bots": ["sharp"], "deals": 10, "per_game": True})
        >>> len(results.games)  # 10 deals, 2 seatings and 2 chairs
        40
        """
        import pandas as pd

        frames = []
        first = 0
        for stored in self._studies:
            frame = pd.read_parquet(io.BytesIO(read_game_rows(stored.folder, stored.manifest)))
            frame["bot"] = frame["bot"].cat.rename_categories(stored.study.name_of)
            frame["row"] += first
            if study := self._found.rows[first].study:
                frame.insert(0, "study", study)
            frames.append(frame)
            first += len(stored.study.rows)
        return pd.concat(frames, ignore_index=True)

    def plot(self, kind: str | None = None, *, ax: AxesOrFigure | None = None) -> AxesOrFigure:
        """Draw one of the report's figures.

        Parameters
        ----------
        kind
            One of ``"ladder"``, ``"differences"``, ``"crosstable"``, ``"memory"``, ``"paradoxes"``,
            ``"chairs"``, ``"measures"`` and ``"measure-differences"``. It defaults to the one that
            suits the results best.
        ax
            Matplotlib axes for the whole figure, or an array of them with one for each panel.
            Without any, it draws a new figure.

        Returns
        -------
        Figure or Axes
            The new figure, or else `ax`.

        Examples
        --------
        >>> import gofish_lab as gl
        >>> results = gl.run({"name": "pair", "bots": ["casual", "sharp"], "deals": 200})
        >>> results.plot("ladder").savefig("ladder.png")
        """
        from gofish_lab.report.figures.plotting import plot_estimates

        return plot_estimates(self._found, kind, ax)

    def _page(self) -> Page:
        from gofish_lab.report.pages.study import study_page
        from gofish_lab.report.pages.tuning import tuning_page
        from gofish_lab.research.tuning.journal import search_behind

        if len(self._studies) == 1 and (journal := search_behind(self._studies[0])):
            return tuning_page(journal, self._studies[0])
        return study_page(self._studies, self._found)

    def _report_folder(self) -> Path:
        if (folder := self._only("folder; give report one").report) is None:
            raise UsageError(f"{_UNSTORED} have no folder; give report one")
        return folder

    def _owns(self, folder: Path) -> bool:
        return [folder] == [stored.report for stored in self._studies]

    def _tables(self) -> Iterable[TextTable]:
        return [*main_tables(self._found).values(), *dropped_tables(self._found)]

    def _printed(self) -> str:
        return "\n\n".join(map(terminal, super()._tables()))

    def _only(self, lacking: str) -> Stored:
        """Return the one study, or say what combined studies are `lacking`."""
        if len(self._studies) > 1:
            raise UsageError(f"combined studies have no one {lacking}")
        return self._studies[0]


def stored_of(results: Results) -> list[Stored]:
    """Return the opened folder of each study in some results."""
    return list(results._studies)  # noqa: SLF001


def load(
    path: StrPath | Results | Iterable[StrPath | Results], *, unfinished: bool = False
) -> Results:
    """Open a results folder, or combine several. It plays nothing and runs no bot's code.

    Combined experiments must be of one game, and their deals are not pooled. `comparisons` gains a
    row for each two bots of different experiments that met the same field, at the same table size,
    rules and seed, over the deals that both played. Those rows hold together at 95%. Lineups are
    not compared. The result has no `path` or `config`, so its `report` needs a folder.

    Parameters
    ----------
    path
        A folder that `run` or `rank` wrote, or a list of such folders or their `Results`.
    unfinished
        Whether to open what a stopped or running run has played so far.

    Returns
    -------
    Results
        The stored results. If they are combined, each table has a `study` column.

    Examples
    --------
    >>> import gofish_lab as gl
    >>> _ = gl.run({"name": "pair", "bots": ["casual", "sharp"], "deals": 200})
    >>> gl.load("results/pair").summary["deals"].tolist()
    [200, 200]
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
