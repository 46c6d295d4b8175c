"""Ranking a pool of bots, as an experiment whose config is made from arguments."""

from pathlib import Path

from gofish_lab.base.errors import positive
from gofish_lab.base.progress import OnProgress
from gofish_lab.experiment.config import Config, Stop, name_for
from gofish_lab.experiment.resolve import experiment_for
from gofish_lab.store.reading import Stored
from gofish_lab.store.resume import run_into, run_unstored
from gofish_lab.tournament.arenas import game_name
from gofish_lab.tournament.workers import WorkerOptions


def rank_bots(
    bots: object,
    *,
    players: object,
    rules: object,
    deals: int | None,
    seed: int,
    within: float | None,
    game: str,
    out: Path | None,
    force: bool,
    options: WorkerOptions,
    on_progress: OnProgress,
) -> Stored:
    config = Config.model_construct(
        name=name_for(out, "ranking"),
        pool=[bots] if bots is None else bots,
        players=players,
        rules=rules,
        deals=deals,
        seed=seed,
        game=game_name(game),
        stop=Stop(within=positive("within", within)),
    )
    experiment = experiment_for(config, Path())
    if out is None:
        return run_unstored(experiment, options, on_progress)
    return run_into(out, experiment, options, force=force, on_progress=on_progress)
