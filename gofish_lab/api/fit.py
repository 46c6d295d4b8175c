"""`fit`."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Unpack

from gofish_lab.api.result import Records, Result
from gofish_lab.api.types import AxesOrFigure, BotLike, RulesLike, StrPath
from gofish_lab.api.workers import with_worker_options
from gofish_lab.base import defaults
from gofish_lab.base.errors import UsageError, whole_number
from gofish_lab.base.progress import progress_bar
from gofish_lab.base.text import printable
from gofish_lab.base.worker_options import WorkerOptions
from gofish_lab.classic.engine.rules import parse_rules
from gofish_lab.experiment.estimates import Estimates
from gofish_lab.experiment.roster import Roster
from gofish_lab.play.own_games import own_games, read_past_game
from gofish_lab.play.saves import Saves
from gofish_lab.report.figures.charts import Chart
from gofish_lab.report.figures.fitting import hit_rate_chart
from gofish_lab.report.tables import fitting as tables
from gofish_lab.report.tables.text_table import TextTable
from gofish_lab.research.fitting.findings import is_near_chance, rivals
from gofish_lab.research.fitting.fitter import PlayerFit, fit_players
from gofish_lab.research.fitting.games import Reading
from gofish_lab.research.fitting.models import models_of
from gofish_lab.research.fitting.sources import read_sources
from gofish_lab.research.tuning.ranges import checked_bounds
from gofish_lab.simd.streams import MAX_SEED

if TYPE_CHECKING:
    import pandas as pd

    from gofish_lab.report.pages.page import Page


class Fit(Result):
    """The outcome of `fit`: each model of each player, at its likeliest.

    Attributes
    ----------
    bots
        Each player's best model, by the player's name. It is a spec, unless the model's bot was
        given as an object.

    Examples
    --------
    >>> import gofish_lab as gl
    >>> games = gl.events("memory(capacity=4, lapse=0.1)", players=3, deals=10)
    >>> gl.fit(games, models="capacity").best
    'memory(capacity=4, lapse=...)'
    """

    def __init__(self, players: Sequence[PlayerFit], seed: int, is_spec: bool) -> None:
        super().__init__(Estimates([], [], [], [], is_sequential=False, fell_short=False))
        self._players = players
        self._seed = seed
        best = {found.player: found.fits[0].bot for found in players}
        self.bots: dict[str, BotLike] = {
            name: bot.name if is_spec or not bot.code else bot for name, bot in best.items()
        }

    @property
    def best(self) -> BotLike:
        """The best model of the only player, as a bot for a tournament. For several, use `bots`.

        Examples
        --------
        >>> import gofish_lab as gl
        >>> fitted = gl.fit(gl.events("casual", players=3, deals=10), models="events")
        >>> fitted.best
        'memory(events=6, lapse=0)'
        """
        if len(self.bots) > 1:
            raise UsageError(f"{len(self.bots)} players were fitted; each one's best is in `bots`")
        return next(iter(self.bots.values()))

    @cached_property
    def summary(self) -> pd.DataFrame:
        """A row for each player, with the best model and any `rivals` that fit about as well.

        Examples
        --------
        >>> import gofish_lab as gl
        >>> games = gl.events(["casual", "random"], players=3, deals=10)
        >>> gl.fit(games, models="events").summary[["player", "near_chance"]].values.tolist()
        [['casual', False], ['random', True]]
        """
        rows = [_verdict(found) | tables.fit_row(found, found.fits[0]) for found in self._players]
        return Records(rows).frame()

    @cached_property
    def fits(self) -> pd.DataFrame:
        """A row for each model of each player, from the best, with its parameters and `aic`.

        Examples
        --------
        >>> import gofish_lab as gl
        >>> fitted = gl.fit(gl.events("casual", players=3, deals=10), models="events")
        >>> fitted.fits["model"].tolist()
        ['events', 'perfect', 'random']
        """
        return self._csv().frame()

    @cached_property
    def known_hits(self) -> pd.DataFrame:
        """The data of `plot`: the player's `rate` at each `age`, and what each model `expected`.

        Examples
        --------
        >>> import gofish_lab as gl
        >>> fitted = gl.fit(gl.events("casual", players=3, deals=10), models="events")
        >>> list(fitted.known_hits)
        ['player', 'model', 'age', 'rate', 'ci_low', 'ci_high', 'asks', 'expected']
        """
        return Records(tables.hit_rate_rows(self._players)).frame()

    def plot(self, *, ax: AxesOrFigure | None = None) -> AxesOrFigure:
        """Draw the rate of taking a known hit against the fact's age, beside each model's.

        Parameters
        ----------
        ax
            Matplotlib axes: one, or one for each player. Without any, it draws a new figure.

        Returns
        -------
        Figure or Axes
            The new figure, or else `ax`.

        Examples
        --------
        >>> import gofish_lab as gl
        >>> len(gl.fit(gl.events("casual", players=3, deals=10), models="events").plot().axes)
        1
        """
        from gofish_lab.report.figures.plotting import plot_chart

        return plot_chart(chart_of(self), ax)

    def __repr__(self) -> str:
        is_one = len(self._players) == 1
        specs = (
            f"{'Best' if is_one else found.player}: {found.fits[0].bot.name}"
            for found in self._players
        )
        return "\n".join([super().__repr__(), "", *map(printable, specs)])

    def _tables(self) -> list[TextTable]:
        if len(self._players) == 1:
            return [tables.concluding_table(self._players[0])]
        return [tables.players_table(self._players)]

    def _page(self) -> Page:
        from gofish_lab.report.pages.fitting import fitting_page

        return fitting_page(self._players, self._seed)

    def _more_json(self) -> dict[str, Any]:
        return {
            "fits": [
                tables.fit_record(found, fit) for found in self._players for fit in found.fits
            ],
            "players": [
                _verdict(found)
                | {"best": found.fits[0].bot.name, "notes": tables.conclusions(found)}
                for found in self._players
            ],
        }

    def _csv(self) -> Records:
        return Records(tables.fit_rows(self._players))


def _verdict(found: PlayerFit) -> dict[str, object]:
    """Return how one player's models compare."""
    return {
        "player": found.player,
        "model": found.fits[0].model.name,
        "rivals": [fit.model.name for fit in rivals(found)],
        "near_chance": is_near_chance(found),
    }


def chart_of(fitted: Fit) -> Chart:
    """Return the chart that `plot` draws."""
    return hit_rate_chart(fitted._players)  # noqa: SLF001


@with_worker_options
def fit(
    games: StrPath | pd.DataFrame | Iterable[StrPath | pd.DataFrame] | None = None,
    *,
    models: str | Iterable[str] | None = None,
    bot: BotLike | None = None,
    ranges: Mapping[str, tuple[float, float]] | None = None,
    player: str | Iterable[str] | None = None,
    rules: RulesLike | None = None,
    seed: int = defaults.SEED,
    **workers: Unpack[WorkerOptions],
) -> Fit:
    """Estimate a player's memory from their asks, and compare models of it.

    Each model has a lapse, and stands beside perfect memory and random play.

    Parameters
    ----------
    games
        A transcript's path or text, a table of events as a DataFrame or a CSV or Parquet file, a
        costly bot's kept games, a folder of any of these, or a list. By default, they are the games
        that ``gofish-lab play`` has kept.
    models
        A model or a list of them, each ``"events"``, ``"turns"``, ``"half_life"``, ``"capacity"``
        or ``"attention"``, or several together, as in ``"capacity,attention"``. The default is
        each of the five, unless `bot` is given.
    bot
        A model of your own: a spec such as ``"mine.py:bot"``, or your function, class or object.
    ranges
        The lowest and highest value of each of `bot`'s parameters that is to be fitted, as in
        ``{"decay": (0, 1)}``. Without a bot, they replace the ranges of the `models`.
    player
        The name of the player to fit, or a list of them. The default is each transcript's writer,
        a table's measured bot, and each bot of kept games that is not built in.
    rules
        A rule set to use in place of those that transcripts and tables give.
    seed
        It fixes the draws of a model's luck.
    **workers
        Where the games are followed, such as ``jobs=2``. See `WorkerOptions`.

    Returns
    -------
    Fit
        The `best` bot, and the `fits` of all the models.

    Raises
    ------
    UsageError
        For a mistake, or a game that cannot have happened. The message gives the line or row.

    Examples
    --------
    >>> import gofish_lab as gl
    >>> games = gl.events("memory(capacity=4, lapse=0.1)", players=3, deals=10)
    >>> gl.fit(games, models=["capacity", "turns"]).summary["model"].tolist()
    ['capacity']
    """
    seed = whole_number("seed", seed, 0, MAX_SEED)
    roster = Roster("classic", Path())
    candidates = models_of(models, bot, checked_bounds(ranges) if ranges else {}, roster)
    names = player if isinstance(player, Iterable) and not isinstance(player, str) else [player]
    reading = Reading(
        [str(name) for name in names if name is not None],
        None if rules is None else parse_rules(rules),
    )
    with progress_bar("Reading") as on_progress:
        if games is None:
            seen = own_games(Saves(), reading)
        else:
            seen = read_sources(games, reading, read_past_game, on_progress)
    reading.check_players()
    with progress_bar("Fitting") as on_progress:
        players = fit_players(seen, candidates, roster, seed, workers, on_progress)
    return Fit(players, seed, is_spec=isinstance(bot, str))
