"""`rank`."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Unpack

from gofish_lab.api.load import Results
from gofish_lab.api.types import BotLike, Bots, Measures, Players, RuleSets, StrPath
from gofish_lab.api.workers import with_worker_options
from gofish_lab.base import defaults
from gofish_lab.base.errors import positive
from gofish_lab.base.progress import progress_bar
from gofish_lab.base.worker_options import WorkerOptions
from gofish_lab.experiment.config import Config, Stop, name_for
from gofish_lab.experiment.estimates import warn_of_trouble
from gofish_lab.experiment.resolve import experiment_for
from gofish_lab.store.league import run_dropping
from gofish_lab.tournament.arenas import game_name


@with_worker_options
def rank(
    bots: Bots | StrPath | Iterable[BotLike | StrPath | Mapping[str, BotLike | StrPath]],
    *,
    players: Players = defaults.PLAYERS,
    rules: RuleSets = defaults.RULES,
    deals: int | None = None,
    seed: int = defaults.SEED,
    within: float | None = None,
    measures: Measures | None = None,
    on_fault: str = defaults.ON_FAULT,
    anchor: BotLike | StrPath | None = None,
    game: str = defaults.GAME,
    out: StrPath | None = None,
    force: bool = False,
    **workers: Unpack[WorkerOptions],
) -> Results:
    """Rank a pool of bots, at mixed tables drawn from it.

    Parameters
    ----------
    bots
        A list of two or more specs, functions, classes or objects. A dict gives them display names.
        A folder enters each Python file in it, under the file's name.
    players
        The table size, from 2 to 6, or a list of them.
    rules
        A rule set such as ``"pairs"`` or ``"standard(hand_size=4)"``, or a list of them.
    deals
        How many deals to play at every table. It defaults to what makes about 20 million games, or
        to a million at most if a folder is entered.
    seed
        It fixes every deal and every random choice, so the same call gives the same result.
    within
        Stop once each pool strength is known to within this much. `deals` is then the maximum.
    measures
        Functions that give a number for each finished game, such as its length: a dict of them by
        name, or a list. Each may be a spec such as ``"mine.py:length"``.
    on_fault
        With ``"drop"``, a bot of your own that fails to load or to play is left out, and the rest
        are ranked as if it had never entered. With ``"stop"``, its fault is raised.
    anchor
        A bot of the pool, or its name, whose Elo is held at 0. By default the mean is 0.
    game
        ``"classic"`` or ``"quantum"``.
    out
        A folder in which to store the results, so that the same call resumes or extends them.
    force
        Whether to replace stored work that is in the way, which is otherwise refused.
    **workers
        Where the games are played, such as ``jobs=2``. See `WorkerOptions`.

    Returns
    -------
    Results
        Its `ratings` are the leaderboard, and `invasions` and `cycles` say who beats whom.
        `dropped` lists any entrants that were left out.

    Examples
    --------
    >>> import gofish_lab as gl
    >>> gl.rank(["random", "casual", "sharp"], players=3, deals=200).ratings["bot"].tolist()
    ['sharp', 'casual', 'random']
    """
    folder = None if out is None else Path(out)
    config = Config.model_construct(
        name=name_for(folder, "ranking"),
        pool=[bots] if bots is None else bots,  # None must be refused, not taken for no pool.
        on_fault=on_fault,
        anchor=anchor,
        players=players,
        rules=rules,
        deals=deals,
        seed=seed,
        game=game_name(game),
        measures=measures,
        stop=Stop(within=positive("within", within)),
    )
    with progress_bar("Ranking") as on_progress:
        experiment = experiment_for(config, Path())
        stored = run_dropping(folder, experiment, workers, on_progress, force)
    warn_of_trouble(stored.estimates)
    return Results([stored], stored.estimates)
