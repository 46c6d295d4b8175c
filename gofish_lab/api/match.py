"""`match`."""

from __future__ import annotations

import functools
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, ParamSpec, Unpack

from gofish_lab.api.result import Records, Result, as_frame
from gofish_lab.api.types import BotLike, Bots, Fields, Measures, Players, RuleSets
from gofish_lab.api.workers import with_worker_options
from gofish_lab.base import defaults
from gofish_lab.base.progress import progress_bar
from gofish_lab.base.worker_options import WorkerOptions
from gofish_lab.experiment import estimates
from gofish_lab.experiment.columns import as_dicts
from gofish_lab.experiment.measures import measures_in
from gofish_lab.experiment.plan import Plan, make_plan
from gofish_lab.experiment.rows import ComparedRow
from gofish_lab.experiment.runner import play_plan
from gofish_lab.report.tables.contents import printed_tables
from gofish_lab.report.tables.text_table import TextTable

if TYPE_CHECKING:
    import pandas as pd

P = ParamSpec("P")


class Match(Result):
    """The outcome of a match. The command prints it, and `gofish_lab.match` returns its frame."""

    def __init__(self, plan: Plan, found: estimates.Estimates) -> None:
        super().__init__(found)
        self._plan = plan

    def frame(self) -> pd.DataFrame:
        """Return a row for each measured bot, with its difference from any baseline."""
        if self._plan.baseline is None:
            return self.summary
        rows = estimates.rows_with_differences(self._plan.study, self._found)
        return as_frame(rows.values(), ComparedRow)

    def _tables(self) -> list[TextTable]:
        return printed_tables(self._found, details=True)

    def _csv(self) -> Records:
        return Records(as_dicts(estimates.rows_beside_differences(self._plan.study, self._found)))


def _returning_frame(operation: Callable[P, Match]) -> Callable[P, pd.DataFrame]:
    """Make a function with an operation's arguments and help, which returns only its frame."""

    @functools.wraps(operation)
    def match(*args: P.args, **kwargs: P.kwargs) -> pd.DataFrame:
        return operation(*args, **kwargs).frame()

    signature = vars(match)["__signature__"]
    vars(match)["__signature__"] = signature.replace(return_annotation="pd.DataFrame")
    match.__annotations__ = operation.__annotations__ | {"return": "pd.DataFrame"}
    match.__name__ = match.__qualname__ = "match"
    operation.__name__ = "match"  # It names itself in the error for a wrong argument.
    return match


# Users call this as `match`, at the end of this file, so its docstring is written for them.
@with_worker_options
def play_match(
    bot: Bots,
    field: Fields = defaults.FIELD,
    *,
    players: Players | None = None,
    rules: RuleSets = defaults.RULES,
    deals: int = defaults.DEALS,
    seed: int = defaults.SEED,
    baseline: BotLike | Mapping[str, BotLike] | None = None,
    within: float | None = None,
    margin: float | None = None,
    measures: Measures | None = None,
    rollouts: int | None = None,
    game: str = defaults.GAME,
    **workers: Unpack[WorkerOptions],
) -> Match:
    """Measure a bot's strength against a field, playing every deal from every chair.

    Strength is 100 × players × the share of games won, so 100 is a fair share.

    Parameters
    ----------
    bot
        A spec such as ``"sharp"`` or ``"mine.py:bot"``, or your own function, class or object. A
        list, or a sweep such as ``"memory(events=[2, 4])"``, gives several. A dict gives them
        display names, as in ``{"Tuned": my_bot}``.
    field
        The bot in every other chair, or a list of such fields. ``"casual + sharp"``, or
        ``[["casual", my_bot]]``, is one field that names each opponent, clockwise.
    players
        The table size, or a list of them. It defaults to 2, or to what a field of named opponents
        needs.
    rules
        A rule set such as ``"pairs"`` or ``"standard(hand_size=4)"``, or a list of them.
    deals
        How many deals to play. With `within` or `margin`, it is the most that may be played.
    seed
        It fixes every deal and every random choice, so the same call gives the same result.
    baseline
        A bot to play the same deals, for the paired difference from it and that one's interval.
    within
        Stop once each strength is known to within this much.
    margin
        Stop once the bot is shown stronger than the baseline, weaker, or this close to it.
    measures
        Functions that give a number for each finished game, such as its length: a dict of them by
        name, or a list. Each may be a spec such as ``"mine.py:length"``.
    rollouts
        Take luck out of each strength, by playing out each of the bot's asks so many times, up to
        1,024. With 64, about a third of the games are needed. The bot is called no more often.
    game
        ``"classic"`` or ``"quantum"``.
    **workers
        Where the games are played, such as ``jobs=2``. See `WorkerOptions`.

    Returns
    -------
    pandas.DataFrame
        A row for each combination of bot, field, table size and rules, with its `strength` and
        the 95% interval from `ci_low` to `ci_high`. A baseline adds `difference` and `verdict`.
        A measure adds its mean under its own name, and more columns that start with that name.
        Rollouts add `plain_strength`, `plain_low` and `plain_high`.

    Examples
    --------
    >>> import gofish_lab as gl
    >>> rows = gl.match("sharp", players=[2, 3], baseline="casual", deals=2000)
    >>> rows[["bot", "players", "verdict"]].values.tolist()
    [['sharp', 2, 'stronger'], ['sharp', 3, 'stronger']]
    """
    plan = make_plan(
        game=game,
        seed=seed,
        deals=deals,
        bots=bot,
        field=field,
        players=players,
        rules=rules,
        baseline=baseline,
        within=within,
        margin=margin,
        measures=measures_in(measures, Path(), game),
        rollouts=rollouts,
    )
    with progress_bar("Playing") as on_progress:
        found = play_plan(plan, workers, on_progress)
    estimates.warn_of_trouble(found)
    return Match(plan, found)


match = _returning_frame(play_match)
