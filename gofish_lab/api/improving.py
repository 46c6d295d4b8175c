"""`tune`, `train` and `exploit`."""

from collections.abc import Mapping, Sequence
from functools import partial
from os import PathLike
from pathlib import Path
from typing import Any

import pandas as pd

from gofish_lab.base import defaults
from gofish_lab.base.progress import progress_bar
from gofish_lab.experiment.estimates import warn_of_trouble
from gofish_lab.experiment.rows import ComparisonRow, StrengthRow
from gofish_lab.report.document import html_tables
from gofish_lab.report.exploiting import reply_table
from gofish_lab.report.results import as_frame
from gofish_lab.report.tables import strength_table
from gofish_lab.report.text_table import terminal
from gofish_lab.report.tuning import tuning_tables, tuning_text, write_history
from gofish_lab.research.exploiting import Exploited, exploit_bot
from gofish_lab.research.training.trainer import Trained, train_policy
from gofish_lab.research.tuning.tuner import Tuned, tune_bot
from gofish_lab.tournament.workers import WorkerOptions


class Tuning:
    """What `tune` returns.

    `best` is the tuned bot, as a spec if it was given as one, and `parameters` has its values.
    `summary` and `comparisons` are from fresh deals. `history` has a row for each generation.
    """

    def __init__(self, tuned: Tuned, is_spec: bool) -> None:
        self._tuned, found = tuned, tuned.estimates
        self.best = tuned.bot.name if is_spec else tuned.bot
        self.parameters, self.on_bounds = dict(tuned.values), tuned.on_bounds
        self.summary = as_frame(found.rows, StrengthRow)
        self.comparisons = as_frame(found.comparisons, ComparisonRow, found.rows)
        self.history = pd.DataFrame(tuned.history_rows())

    def plot(self, *, ax: Any = None) -> Any:
        """Draw the history in a new figure, or else in `ax`: one axes for strength, or two."""
        from gofish_lab.report.histories import draw_search
        from gofish_lab.report.plotting import plot_history

        return plot_history(partial(draw_search, self._tuned), 2, ax)

    def __repr__(self) -> str:
        return tuning_text(self._tuned)

    def _repr_html_(self) -> str:
        return html_tables(tuning_tables(self._tuned))


def tune(
    bot: object,
    ranges: Mapping[str, tuple[float, float]],
    field: object = defaults.FIELD,
    *,
    players: object = None,
    rules: object = defaults.RULES,
    games: int = defaults.TUNING_GAMES,
    deals: int | None = None,
    seed: int = defaults.SEED,
    game: str = defaults.GAME,
    out: str | PathLike[str] | None = None,
    force: bool = False,
    jobs: int | None = None,
    scheduler: object = None,
    timeout: float | None = None,
    wait: float | None = None,
) -> Tuning:
    """Search `ranges`, such as `{"weight": (-3, 3)}`, for a bot's strongest values.

    The search plays up to `games` games. Its result is then paired with the bot as it was given, on
    `deals` fresh deals: by default, a quarter as many games again. `field`, `players` and `rules`
    may be lists, to tune for the mean strength over every combination. With `out`, the search is
    stored in that folder and resumes from it, and `force` replaces what is there.
    The other arguments are as for `match`.
    """
    folder = None if out is None else Path(out)
    with progress_bar("Tuning, then measuring") as on_progress:
        tuned = tune_bot(
            bot,
            ranges,
            field=field,
            players=players,
            rules=rules,
            games=games,
            deals=deals,
            seed=seed,
            game=game,
            out=folder,
            force=force,
            options=WorkerOptions(jobs, scheduler, timeout, wait),
            on_progress=on_progress,
        )
    if folder:
        write_history(tuned, folder)
    warn_of_trouble(tuned.estimates)
    return Tuning(tuned, isinstance(bot, str))


class Training:
    """What `train` returns: the `bot`, its `curve`, and a `summary` of its play on fresh deals."""

    def __init__(self, trained: Trained) -> None:
        self._trained, self.bot = trained, trained.bot
        self.curve = pd.DataFrame(trained.curve, columns=["games", "strength"])
        self.summary = as_frame(trained.estimates.rows, StrengthRow)

    def plot(self, *, ax: Any = None) -> Any:
        """Draw the learning curve in a new figure, or else in `ax`, and return that."""
        from gofish_lab.report.histories import draw_learning_curve
        from gofish_lab.report.plotting import plot_history

        return plot_history(partial(draw_learning_curve, self._trained), 1, ax)

    def __repr__(self) -> str:
        return terminal(strength_table(self._trained.estimates))


def train(
    field: object = defaults.FIELD,
    *,
    players: object = defaults.PLAYERS,
    rules: object = defaults.RULES,
    out: str | PathLike[str] = defaults.POLICY_FILE,
    games: int = defaults.TRAINING_GAMES,
    deals: int = defaults.DEALS_AFTER_TRAINING,
    seed: int = defaults.SEED,
    start: str | PathLike[str] | None = None,
    without: str | Sequence[str] = (),
    temperature: float = 0.0,
    force: bool = False,
    jobs: int | None = None,
    scheduler: object = None,
    timeout: float | None = None,
    wait: float | None = None,
) -> Training:
    """Learn a policy from `games` games, save it as `out`, and measure it on `deals` fresh deals.

    `field`, `players` and `rules` may be lists, to train one policy for every combination.
    The field `"self"` is the learner and its past. `start` is a policy file to go on from, or
    `"expert"` or `"master"`, and `without` names groups of features to hide. With a `temperature`
    above 0 the saved policy mixes its asks. The same call goes on after an interruption.
    The other arguments are as for `match`.
    """
    with progress_bar("Training, then measuring") as on_progress:
        trained = train_policy(
            Path(out),
            field=field,
            players=players,
            rules=rules,
            games=games,
            deals=deals,
            seed=seed,
            start=None if start is None else Path(start),
            without=[without] if isinstance(without, str) else without,
            force=force,
            temperature=temperature,
            options=WorkerOptions(jobs, scheduler, timeout, wait),
            on_progress=on_progress,
        )
    warn_of_trouble(trained.estimates)
    return Training(trained)


class Exploitation:
    """What `exploit` returns.

    `summary` has a row for each table size and rule set, from fresh deals, and `replies` has the
    bot of each row. `curve` has their strengths in training.
    """

    def __init__(self, exploited: Exploited) -> None:
        self._exploited, self.replies = exploited, [reply.bot for reply in exploited.replies]
        self.summary = as_frame(exploited.estimates.rows, StrengthRow)
        self.curve = pd.DataFrame(exploited.curve_rows())

    def plot(self, *, ax: Any = None) -> Any:
        """Draw the learning curves in a new figure, or else in `ax`, and return that."""
        from gofish_lab.report.histories import draw_replies
        from gofish_lab.report.plotting import plot_history

        return plot_history(partial(draw_replies, self._exploited), 1, ax)

    def __repr__(self) -> str:
        return terminal(reply_table(self._exploited))

    def _repr_html_(self) -> str:
        return html_tables([reply_table(self._exploited)])


def exploit(
    bot: object,
    *,
    players: object = defaults.PLAYERS,
    rules: object = defaults.RULES,
    games: int = defaults.REPLY_GAMES,
    deals: int = defaults.DEALS,
    seed: int = defaults.SEED,
    out: str | PathLike[str] = defaults.REPLIES,
    jobs: int | None = None,
    scheduler: object = None,
    timeout: float | None = None,
    wait: float | None = None,
) -> Exploitation:
    """Train a reply to a bot on `games` games, and measure it on `deals` fresh deals.

    Its strength is a lower bound on how far the bot can be beaten. `players` and `rules` may be
    lists, for a reply to each combination. The replies are saved in the folder `out`, and the same
    call goes on after an interruption. The other arguments are as for `match`.
    """
    with progress_bar("Training replies") as on_progress:
        found = exploit_bot(
            bot,
            players=players,
            rules=rules,
            games=games,
            deals=deals,
            seed=seed,
            out=Path(out),
            options=WorkerOptions(jobs, scheduler, timeout, wait),
            on_progress=on_progress,
        )
    warn_of_trouble(found.estimates)
    return Exploitation(found)
