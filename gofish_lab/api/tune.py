"""`tune`."""

from __future__ import annotations

from collections.abc import Mapping, Sequence, Set
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, Unpack

from gofish_lab.api.result import Records, Result
from gofish_lab.api.types import AxesOrFigure, BotLike, Fields, Players, RuleSets, StrPath
from gofish_lab.api.workers import with_worker_options
from gofish_lab.base import defaults
from gofish_lab.base.csv_text import csv_text
from gofish_lab.base.errors import whole_number
from gofish_lab.base.files import write_atomic
from gofish_lab.base.progress import logger, progress_bar
from gofish_lab.base.worker_options import WorkerOptions
from gofish_lab.experiment.columns import as_dicts
from gofish_lab.experiment.estimates import rows_beside_differences, warn_of_trouble
from gofish_lab.experiment.plan import make_plan
from gofish_lab.experiment.roster import Roster
from gofish_lab.report.figures.histories import search_charts
from gofish_lab.report.tables import tuning
from gofish_lab.report.tables.text_table import TextTable
from gofish_lab.research.tuning.journal import HISTORY, PICTURE, Journal
from gofish_lab.research.tuning.ranges import checked_domains
from gofish_lab.research.tuning.start import starting_bot
from gofish_lab.research.tuning.tuner import MAX_GAMES, Tuner
from gofish_lab.store.layout import REPORT
from gofish_lab.store.reading import Stored
from gofish_lab.tournament.arenas import game_name

if TYPE_CHECKING:
    import pandas as pd

    from gofish_lab.report.pages.page import Page


class Tuning(Result):
    """The outcome of `tune`. Its `summary` and `comparisons` are from deals that it never saw.

    Attributes
    ----------
    best
        The tuned bot: a spec if the bot was given as one, and otherwise a bot object.
    parameters
        The tuned value of each parameter.
    on_bounds
        The parameters that ended on or near an end of their range, where a wider one may do better.

    Examples
    --------
    >>> import gofish_lab as gl
    >>> tuned = gl.tune("memory(events=2)", {"events": (0, 60)}, games=20_000)
    >>> tuned.best
    'memory(events=...)'
    """

    def __init__(self, best: BotLike, name: str, journal: Journal, pairing: Stored) -> None:
        super().__init__(pairing.estimates)
        self._name = name
        self._journal = journal
        self._pairing = pairing
        self.best: BotLike = best
        self.parameters: dict[str, Any] = dict(journal.centre)
        self.on_bounds: list[str] = journal.on_bounds

    @cached_property
    def history(self) -> pd.DataFrame:
        """A row for each generation, with its candidates' mean strength and the search's centre.

        Examples
        --------
        >>> import gofish_lab as gl
        >>> list(gl.tune("memory", {"events": (0, 60)}, games=20_000).history)
        ['generation', 'games', 'strength', 'events']
        """
        return Records(self._journal.history_rows()).frame()

    def plot(self, *, ax: AxesOrFigure | None = None) -> AxesOrFigure:
        """Draw the candidates' strength and the centre of the search, against the games played.

        Parameters
        ----------
        ax
            Matplotlib axes: one for the strength alone, or two. Without any, it draws a new figure.

        Returns
        -------
        Figure or Axes
            The new figure, or else `ax`.

        Examples
        --------
        >>> import gofish_lab as gl
        >>> len(gl.tune("memory", {"events": (0, 60)}, games=20_000).plot().axes)
        2
        """
        from gofish_lab.report.figures.plotting import plot_charts

        return plot_charts(search_charts(self._journal, self._pairing), ax)

    def __repr__(self) -> str:
        return f"{super().__repr__()}\n\n{tuning.conclusion(self._name, self._found)}"

    def _tables(self) -> list[TextTable]:
        return tuning.tuning_tables(self._journal, self._found)

    def _page(self) -> Page:
        from gofish_lab.report.pages.tuning import tuning_page

        return tuning_page(self._journal, self._pairing)

    def _report_folder(self) -> Path:
        if self._pairing.report is None:
            return super()._report_folder()
        return self._pairing.folder.parent / REPORT

    def _more_json(self) -> dict[str, Any]:
        return {
            "best": self._name,
            "parameters": self.parameters,
            "on_bounds": self.on_bounds,
            "history": self._journal.history_rows(),
        }

    def _csv(self) -> Records:
        return Records(as_dicts(rows_beside_differences(self._pairing.study, self._found)))


@with_worker_options
def tune(
    bot: BotLike,
    ranges: Mapping[str, Sequence[str | float | None] | Set[str | float | None]],
    field: Fields = defaults.FIELD,
    *,
    players: Players | None = None,
    rules: RuleSets = defaults.RULES,
    games: int = defaults.TUNING_GAMES,
    deals: int | None = None,
    seed: int = defaults.SEED,
    game: str = defaults.GAME,
    out: StrPath | None = None,
    force: bool = False,
    **workers: Unpack[WorkerOptions],
) -> Tuning:
    """Search a bot's parameters for strength, and measure the gain on fresh deals.

    Given several fields, table sizes or rule sets, it tunes one bot for its mean strength at all.

    Parameters
    ----------
    bot
        A spec such as ``"sharp"``, ``"memory(events=6)"`` or ``"mine.py:bot"``, or your own
        function, class or object.
    ranges
        The lowest and highest value of each parameter to search, as in ``{"weight": (-3, 3)}``.
        Any other list holds options to choose among, as in ``{"mode": ["avoid", "chase"]}``. For a
        choice between just two numbers, give a set.
    field
        The bot in every other chair, or a list of such fields. ``"casual + sharp"``, or
        ``[["casual", my_bot]]``, is one field that names each opponent, clockwise.
    players
        The table size, or a list of them. It defaults to 2, or to what a field of named opponents
        needs.
    rules
        A rule set such as ``"pairs"`` or ``"standard(hand_size=4)"``, or a list of them.
    games
        The most games that the search may play.
    deals
        How many fresh deals pair the tuned bot with the given one. By default, they make a quarter
        as many games as the search had.
    seed
        It fixes every deal and every random choice, so the same call gives the same result.
    game
        ``"classic"`` or ``"quantum"``.
    out
        A folder in which to store the search and its history, so that the same call resumes it.
    force
        Whether to replace stored work that is in the way, which is otherwise refused.
    **workers
        Where the games are played, such as ``jobs=2``. See `WorkerOptions`.

    Returns
    -------
    Tuning
        The `best` bot, its `parameters`, its gain and the `history` of the search.

    Examples
    --------
    >>> import gofish_lab as gl
    >>> tuned = gl.tune("memory(events=2)", {"events": (0, 60)}, players=3, games=20_000)
    >>> tuned.comparisons["verdict"].tolist()
    ['stronger']
    """
    domains = checked_domains(ranges)
    games = whole_number("games", games, 1, MAX_GAMES)
    folder = None if out is None else Path(out)
    roster = Roster(game_name(game), Path())
    plan_for = partial(
        make_plan, field=field, players=players, rules=rules, seed=seed, roster=roster
    )
    with progress_bar("Tuning, then measuring") as on_progress:
        start, searched = starting_bot(bot, domains, roster)
        plan = plan_for(bots=[start], deals=defaults.DEALS if deals is None else deals)
        tuner = Tuner(plan, searched, games, folder, force, workers)
        deals = tuner.usual_deals if deals is None else plan.study.deals
        total = games + 2 * deals * tuner.games_a_deal
        with tuner.telling_of_stop():
            tuner.search(lambda done: on_progress(done, total))
            best, start = tuner.contenders()
            pairing = tuner.pair(
                plan_for(bots=[best], baseline=start, deals=deals),
                lambda done, of: on_progress(games + done, games + of),
            )
    for doubt in tuner.journal.doubts():
        logger.warning(doubt)
    if folder:
        _write_history(tuner.journal, pairing, folder)
    warn_of_trouble(pairing.estimates)
    return Tuning(best.name if isinstance(bot, str) else best, best.name, tuner.journal, pairing)


def _write_history(journal: Journal, pairing: Stored, folder: Path) -> None:
    """Write a search's history into its folder, as a table and as a figure."""
    from gofish_lab.report.figures.figure import picture_of

    write_atomic(folder / HISTORY, csv_text(journal.history_rows()).encode())
    write_atomic(folder / PICTURE, picture_of(search_charts(journal, pairing)))
