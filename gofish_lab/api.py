"""`match`, `run`, `rank`, `tune` and `train`, for Python."""

from collections.abc import Mapping, Sequence
from functools import partial
from os import PathLike
from pathlib import Path
from typing import Any

import pandas as pd

from gofish_lab.base import defaults
from gofish_lab.base.progress import progress_bar
from gofish_lab.experiment.estimates import rows_with_differences, warn_of_trouble
from gofish_lab.experiment.plan import make_plan
from gofish_lab.experiment.resolve import resolve
from gofish_lab.experiment.rows import ComparedRow, ComparisonRow, StrengthRow
from gofish_lab.experiment.runner import play_plan
from gofish_lab.report.document import html_tables
from gofish_lab.report.results import Results, as_frame
from gofish_lab.report.tables import strength_table
from gofish_lab.report.text_table import terminal
from gofish_lab.report.tuning import tuning_tables, tuning_text, write_history
from gofish_lab.research.ranking import rank_bots
from gofish_lab.research.training.trainer import Trained, train_policy
from gofish_lab.research.tuning.tuner import Tuned, tune_bot
from gofish_lab.store.resume import run_into
from gofish_lab.tournament.workers import WorkerOptions


def match(
    bot: object,
    field: object = defaults.FIELD,
    *,
    players: object = None,
    rules: object = defaults.RULES,
    deals: int = defaults.DEALS,
    seed: int = defaults.SEED,
    baseline: object = None,
    within: float | None = None,
    margin: float | None = None,
    game: str = defaults.GAME,
    jobs: int | None = None,
    scheduler: object = None,
    timeout: float | None = None,
    wait: float | None = None,
) -> pd.DataFrame:
    """Measure a bot against a field, playing every deal from every chair.

    `bot`, `field`, `players` and `rules` may each be a list, and every combination gets a row.
    A field such as `"casual + sharp"`, or `[["casual", my_bot]]`, names each opponent, clockwise.
    `players` defaults to 2, or to what such a field needs.
    A dict gives bots display names, as in `{"Tuned": my_bot}`.
    A `baseline` plays the same deals, and adds the paired difference and its interval as columns.
    `within` stops once each strength is known to within that much, and `margin` once the bot is
    shown stronger than the baseline, weaker, or that close to it; `deals` is then the maximum.
    `jobs` defaults to all cores. `scheduler` is a Dask client or address, whose cluster may have no
    workers for `wait` seconds. `timeout` is the most seconds that a bot may take for a decision.
    """
    options = WorkerOptions(jobs, scheduler, timeout, wait)
    plan = make_plan(
        base=Path(),
        game=game,
        seed=seed,
        deals=deals,
        bots=[bot] if bot is None else bot,
        field=field,
        players=players,
        rules=rules,
        baseline=baseline,
        compare="none",
        within=within,
        margin=margin,
    )
    with progress_bar("Playing") as on_progress:
        found = play_plan(plan, options, on_progress)
    warn_of_trouble(found)
    if baseline is None:
        return as_frame(found.rows, StrengthRow)
    return as_frame(rows_with_differences(plan.study, found).values(), ComparedRow)


def run(
    config: str | PathLike[str] | Mapping[str, object],
    *,
    out: str | PathLike[str] = defaults.RESULTS,
    force: bool = False,
    jobs: int | None = None,
    scheduler: object = None,
    timeout: float | None = None,
    wait: float | None = None,
) -> Results:
    """Run an experiment into `out/<name>`, playing only what is not stored there already.

    `config` is a TOML file, or a dict of the same keys, in which bots may be objects.
    `force` replaces stored results that differ, and all those of users' bots.
    The other arguments are as for `match`.
    """
    options, experiment = WorkerOptions(jobs, scheduler, timeout, wait), resolve(config)
    folder = Path(out, experiment.config.name)
    with progress_bar(experiment.config.name) as on_progress:
        stored = run_into(folder, experiment, options, force=force, on_progress=on_progress)
    warn_of_trouble(stored.estimates)
    return Results([stored], stored.estimates)


def rank(
    bots: object,
    *,
    players: object = defaults.PLAYERS,
    rules: object = defaults.RULES,
    deals: int | None = None,
    seed: int = defaults.SEED,
    within: float | None = None,
    game: str = defaults.GAME,
    out: str | PathLike[str] | None = None,
    force: bool = False,
    jobs: int | None = None,
    scheduler: object = None,
    timeout: float | None = None,
    wait: float | None = None,
) -> Results:
    """Rank a list or dict of bots at mixed tables: see `ratings`, `invasions` and `cycles`.

    Each deal is played at every table, so `deals` defaults to what makes about 20 million games.
    With `out`, the results are stored in that folder, and resume as those of `run` do.
    The other arguments are as for `match` and `run`.
    """
    with progress_bar("Ranking") as on_progress:
        stored = rank_bots(
            bots,
            players=players,
            rules=rules,
            deals=deals,
            seed=seed,
            within=within,
            game=game,
            out=None if out is None else Path(out),
            force=force,
            options=WorkerOptions(jobs, scheduler, timeout, wait),
            on_progress=on_progress,
        )
    warn_of_trouble(stored.estimates)
    return Results([stored], stored.estimates)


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
        self.curve = pd.DataFrame(trained.curve)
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
    force: bool = False,
    jobs: int | None = None,
) -> Training:
    """Learn a policy from `games` games, save it as `out`, and measure it on `deals` fresh deals.

    `field`, `players` and `rules` may be lists, to train one policy for every combination.
    `start` is a policy file to go on from, and `without` names groups of features to hide.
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
            jobs=jobs,
            on_progress=on_progress,
        )
    warn_of_trouble(trained.estimates)
    return Training(trained)
