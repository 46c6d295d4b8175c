"""`calibrate`."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Unpack

from gofish_lab.api.result import Records, Result
from gofish_lab.api.types import AxesOrFigure, BotLike, Players, RuleSets
from gofish_lab.api.workers import with_worker_options
from gofish_lab.base import defaults
from gofish_lab.base.progress import progress_bar
from gofish_lab.base.worker_options import WorkerOptions
from gofish_lab.experiment.estimates import warn_of_trouble
from gofish_lab.experiment.plan import make_plan
from gofish_lab.experiment.roster import Roster
from gofish_lab.report.figures.calibrating import dial_chart
from gofish_lab.report.figures.charts import Chart
from gofish_lab.report.tables import calibrating
from gofish_lab.report.tables.terminal import paragraph, terminal
from gofish_lab.report.tables.text_table import TextTable
from gofish_lab.research.calibrating.calibrator import Calibrator
from gofish_lab.research.calibrating.levels import Levels
from gofish_lab.research.calibrating.request import checked_shares, dial_of
from gofish_lab.tournament.arenas import game_name

if TYPE_CHECKING:
    import pandas as pd

    from gofish_lab.report.pages.page import Page


class Calibration(Result):
    """The outcome of `calibrate`. Its `levels` and `summary` are from deals that it never saw.

    Attributes
    ----------
    bots
        The bot of each row of `levels`: a spec if the bot was given as one, or else a bot object.
    notes
        Sentences on why any level is not reached, and on a dial that does not move one way.

    Examples
    --------
    >>> import gofish_lab as gl
    >>> gl.calibrate("memory", {"lapse": (0, 1)}, players=3, wins=50).bots
    ['memory(lapse=0...)']
    """

    def __init__(self, levels: Levels, is_spec: bool) -> None:
        super().__init__(levels.estimates)
        self._levels = levels
        self.bots: list[BotLike] = [each.bot.name if is_spec else each.bot for each in levels.every]
        self.notes: list[str] = calibrating.notes(levels)

    @cached_property
    def levels(self) -> pd.DataFrame:
        """A row for each `wanted` share at each table, with its `spec` and the player's `wins`.

        Examples
        --------
        >>> import gofish_lab as gl
        >>> found = gl.calibrate("memory", {"lapse": (0, 1)}, players=3, wins=[90, 50])
        >>> found.levels[["wanted", "verdict"]].values.tolist()
        [[90, 'out of reach'], [50, 'reached']]
        """
        return self._csv().frame()

    @cached_property
    def curve(self) -> pd.DataFrame:
        """The data of `plot`: the player's `wins` at each `value` of the search's survey.

        Examples
        --------
        >>> import gofish_lab as gl
        >>> list(gl.calibrate("memory", {"lapse": (0, 1)}, wins=45).curve)
        ['players', 'rules', 'value', 'wins', 'ci_low', 'ci_high']
        """
        return Records(calibrating.curve_rows(self._levels)).frame()

    def plot(self, *, ax: AxesOrFigure | None = None) -> AxesOrFigure:
        """Draw the player's share of wins along the dial, with a ring on each level.

        Parameters
        ----------
        ax
            Matplotlib axes: one, or one for each rule set. Without any, it draws a new figure.

        Returns
        -------
        Figure or Axes
            The new figure, or else `ax`.

        Examples
        --------
        >>> import gofish_lab as gl
        >>> len(gl.calibrate("memory", {"lapse": (0, 1)}, wins=45).plot().axes)
        1
        """
        from gofish_lab.report.figures.plotting import plot_chart

        return plot_chart(chart_of(self), ax)

    def __repr__(self) -> str:
        table = terminal(calibrating.levels_table(self._levels))
        return "\n\n".join([table, *map(paragraph, self.notes)])

    def _tables(self) -> list[TextTable]:
        table = calibrating.levels_table(self._levels)
        return [replace(table, note=" ".join([*self.notes, table.note]))]

    def _page(self) -> Page:
        from gofish_lab.report.pages.calibrating import calibration_page

        return calibration_page(self._levels)

    def _more_json(self) -> dict[str, Any]:
        return {
            "levels": self._csv().rows,
            "curve": calibrating.curve_rows(self._levels),
            "notes": self.notes,
        }

    def _csv(self) -> Records:
        return Records(calibrating.level_rows(self._levels))


def chart_of(found: Calibration) -> Chart:
    """Return the chart that `plot` draws."""
    return dial_chart(found._levels)  # noqa: SLF001


@with_worker_options
def calibrate(
    bot: BotLike = defaults.CALIBRATED,
    ranges: Mapping[str, tuple[float, float]] | None = None,
    *,
    player: BotLike | None = None,
    wins: float | str | Iterable[float | str] = defaults.WINS,
    players: Players = defaults.PLAYERS,
    rules: RuleSets = defaults.RULES,
    deals: int | None = None,
    seed: int = defaults.SEED,
    game: str = defaults.GAME,
    **workers: Unpack[WorkerOptions],
) -> Calibration:
    """Find opponents against which a player wins given shares of games.

    It varies one parameter of a bot, the dial, and finds a value for each share, table size and
    rule set. Each level is then measured on fresh deals.

    Parameters
    ----------
    bot
        The bot in every other chair: a spec such as ``"memory"`` or ``"mine.py:bot"``, or your own
        function, class or object.
    ranges
        The dial, with its lowest and highest value, as in ``{"half_life": (1, 30)}``. For
        ``master``, it defaults to a skill from -2 to 2.
    player
        The bot that stands for your players, such as the `best` of a `fit`. The default is
        ``"casual"``, or ``"random"`` in the quantum game.
    wins
        The percentage of games that the player should win, from 1 to 99, or a list of them.
        Text such as ``"70,50"`` is read as on the command line.
    players
        The table size, or a list of them.
    rules
        A rule set such as ``"pairs"`` or ``"standard(hand_size=4)"``, or a list of them.
    deals
        How many deals try a value, and how many fresh ones measure a level. By default they make
        60,000 games, which is enough to show that a level is within a point.
    seed
        It fixes every deal and every random choice, so the same call gives the same result.
    game
        ``"classic"`` or ``"quantum"``.
    **workers
        Where the games are played, such as ``jobs=2``. See `WorkerOptions`.

    Returns
    -------
    Calibration
        The `levels`, their `bots`, and the `curve` of the dial.

    Examples
    --------
    >>> import gofish_lab as gl
    >>> found = gl.calibrate("memory", {"half_life": (0.1, 30)}, players=3, wins=[60, 40])
    >>> found.levels["reached"].tolist()
    [True, True]
    """
    shares = checked_shares(wins)
    roster = Roster(game_name(game), Path())
    player = defaults.PLAYER[roster.game] if player is None else player
    is_spec = isinstance(bot, str)
    with progress_bar("Calibrating") as on_progress:
        roster.add(player)  # It refuses a sweep.
        start, dial = dial_of(bot, ranges, roster)
        plan = make_plan(
            bots=[player],
            field=[[start]],
            players=players,
            rules=rules,
            deals=defaults.DEALS if deals is None else deals,
            seed=seed,
            roster=roster,
        )
        deals = None if deals is None else plan.study.deals
        levels = Calibrator(plan, player, dial, is_spec, deals, workers).run(shares, on_progress)
    warn_of_trouble(levels.estimates)
    return Calibration(levels, is_spec)
