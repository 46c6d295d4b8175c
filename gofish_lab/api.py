"""`match`, `run` and `train`, for Python."""

from collections.abc import Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pandas as pd

from gofish_lab.base.progress import progress_bar
from gofish_lab.experiment.estimates import rows_with_differences, warn_of_trouble
from gofish_lab.experiment.plan import DEFAULT_DEALS, make_plan
from gofish_lab.experiment.resolve import resolve
from gofish_lab.experiment.resume import run_into
from gofish_lab.experiment.runner import play_plan
from gofish_lab.experiment.training import DEFAULT_GAMES, Trained, train_policy
from gofish_lab.report.results import Results
from gofish_lab.report.tables import strength_table
from gofish_lab.report.text import terminal
from gofish_lab.tournament.workers import WorkerOptions

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def match(
    bot: Any,
    field: Any = "random",
    *,
    players: Any = 2,
    rules: Any = "standard",
    deals: int = DEFAULT_DEALS,
    seed: int = 0,
    baseline: Any = None,
    within: float | None = None,
    margin: float | None = None,
    game: str = "classic",
    jobs: int | None = None,
    scheduler: Any = None,
    timeout: float | None = None,
    wait: float | None = None,
) -> pd.DataFrame:
    """Measure a bot against a field, playing every deal from every chair.

    `bot`, `field`, `players` and `rules` may each be a list, and every combination gets a row.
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
    with progress_bar("Playing") as told:
        found = play_plan(plan, options, told)
    warn_of_trouble(found)
    if baseline is None:
        return pd.DataFrame(found.rows)
    return pd.DataFrame(list(rows_with_differences(plan.study, found).values()))


def run(
    config: str | PathLike[str] | Mapping[str, Any],
    *,
    out: str | PathLike[str] = "results",
    force: bool = False,
    jobs: int | None = None,
    scheduler: Any = None,
    timeout: float | None = None,
    wait: float | None = None,
) -> Results:
    """Run an experiment into `out/<name>`, playing only what is not stored there already.

    `config` is a TOML file, or a dict of the same keys, in which bots may be objects.
    `force` replaces stored results that differ, and all those of users' bots.
    The other arguments are as for `match`.
    """
    options, experiment = WorkerOptions(jobs, scheduler, timeout, wait), resolve(config)
    with progress_bar(experiment.config.name) as told:
        stored = run_into(Path(out), experiment, options, force=force, told=told)
    warn_of_trouble(stored.estimates)
    return Results(stored)


class Training:
    """What `train` returns: the `bot`, its `curve`, and a `summary` of its play on fresh deals."""

    def __init__(self, trained: Trained) -> None:
        self._trained, self.bot = trained, trained.bot
        self.curve = pd.DataFrame(trained.curve)
        self.summary = pd.DataFrame(trained.estimates.rows)

    def plot(self) -> "Figure":
        """Draw the learning curve."""
        from gofish_lab.report.learning_curve import learning_curve

        return learning_curve(self._trained)

    def __repr__(self) -> str:
        return terminal(strength_table(self._trained.estimates))


def train(
    field: Any = "random",
    *,
    players: Any = 2,
    rules: Any = "standard",
    out: str | PathLike[str] = "policy.json",
    games: int = DEFAULT_GAMES,
    deals: int = 200_000,
    seed: int = 0,
    start: str | PathLike[str] | None = None,
    without: str | Sequence[str] = (),
    force: bool = False,
    jobs: int | None = None,
) -> Training:
    """Learn a policy from `games` games, save it as `out`, and measure it on `deals` fresh deals.

    `field`, `players` and `rules` may be lists, to train one policy for every combination.
    `start` is a policy file to go on from, and `without` names groups of features to hide.
    """
    with progress_bar("Training, then measuring") as told:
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
            told=told,
        )
    warn_of_trouble(trained.estimates)
    return Training(trained)
