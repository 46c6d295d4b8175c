"""`match`, `run` and `rank`."""

from collections.abc import Mapping
from os import PathLike
from pathlib import Path

import pandas as pd

from gofish_lab.base import defaults
from gofish_lab.base.progress import progress_bar
from gofish_lab.experiment.estimates import rows_with_differences, warn_of_trouble
from gofish_lab.experiment.plan import make_plan
from gofish_lab.experiment.resolve import resolve
from gofish_lab.experiment.rows import ComparedRow, StrengthRow
from gofish_lab.experiment.runner import play_plan
from gofish_lab.report.results import Results, as_frame
from gofish_lab.research.ranking import rank_bots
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
    `jobs` defaults to the `n_jobs` of a `joblib.parallel_config`, or else to all cores.
    `scheduler` is a Dask client or address, whose cluster may have no workers for `wait` seconds.
    `timeout` is the most seconds that a bot may take for a decision.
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
