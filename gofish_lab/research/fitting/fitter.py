"""Fitting each model to one player's games, on the run's workers."""

import contextlib
import itertools
import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from gofish_lab.base.errors import UsageError
from gofish_lab.base.progress import OnProgress, show_status
from gofish_lab.base.worker_options import WorkerOptions
from gofish_lab.classic.bots.likelihood import Floats
from gofish_lab.classic.bots.protocol import Bot
from gofish_lab.experiment.roster import Roster
from gofish_lab.research.fitting.games import SeenGame
from gofish_lab.research.fitting.likelihood import Draws, Follow, Followed, Probe, joined
from gofish_lab.research.fitting.models import Model
from gofish_lab.research.fitting.search import (
    LEAST_LAPSE,
    Estimate,
    Point,
    lapse_grid,
    maximise,
    value_inside,
)
from gofish_lab.research.fitting.sources import by_player
from gofish_lab.tournament.chunk import Job
from gofish_lab.tournament.workers import Span, Workers

_GAMES_A_JOB = 64
_MEMORY_DRAWS = 1024
_OTHER_DRAWS = 256
_DRAWS_OF_BOTH = 64, 16
_FEWEST_DRAWS = 4  # in effect, at the end of a typical game


class ModelFit(NamedTuple):
    """One model at its likeliest."""

    model: Model
    bot: Bot
    parameters: dict[str, Estimate]
    log_likelihood: float
    known_hits: Floats  # as in `Followed`
    is_rough: bool  # Too few draws of its luck stayed in effect.

    @property
    def aic(self) -> float:
        return 2 * len(self.parameters) - 2 * self.log_likelihood


class PlayerFit(NamedTuple):
    """All the models of one player, from the lowest AIC."""

    player: str
    games: int
    asks: int
    fits: list[ModelFit]


def fit_players(
    games: Sequence[SeenGame],
    models: Sequence[Model],
    roster: Roster,
    seed: int,
    options: WorkerOptions,
    on_progress: OnProgress,
) -> list[PlayerFit]:
    """Fit each model to each player of some games."""
    players = by_player(games)
    if not players:
        raise UsageError("there is no game to fit, or none of a player who is fitted by default")
    for model in models:  # Workers start with the rules that cells have brought to the roster.
        for rules, size in dict.fromkeys((game.rules, game.players) for game in games):
            roster.cell(rules, seed, [roster.add(model.bot)], [0] * size, "fixed")
    found: list[PlayerFit] = []
    with roster.open_workers(options) as workers:
        fitters = {
            player: _Fitter(sorted(own, key=_table_of), roster, workers, seed)
            for player, own in players.items()
        }
        asks = {player: fitter.count_asks(models[-1]) for player, fitter in fitters.items()}
        if silent := [player for player, count in asks.items() if not count]:
            raise UsageError(f"these games have no ask by {silent[0]}, so there is nothing to fit")
        for player, fitter in fitters.items():
            fits: list[ModelFit] = []
            for model in models:
                show_status(f"{player}: {model.name}")
                on_progress(len(found) * len(models) + len(fits), len(players) * len(models))
                fits.append(fitter.fit(model))
            fits.sort(key=lambda fit: fit.aic)
            found.append(PlayerFit(player, len(fitter.games), asks[player], fits))
    return found


def _table_of(game: SeenGame) -> tuple[str, int, int]:
    """Return what the games of one batch must share."""
    return str(game.rules), game.players, game.chair


@dataclass(frozen=True)
class _Fitter:
    """Fits models to the games of one player, which are sorted by their tables."""

    games: Sequence[SeenGame]
    roster: Roster
    workers: Workers
    seed: int

    def count_asks(self, model: Model) -> int:
        """Return how many asks the player makes, by following any quick model."""
        return self._follow(model, [model.bot], np.ones(1), Draws())[0].asks

    def fit(self, model: Model) -> ModelFit:
        """Find a model's likeliest bot."""
        draws = self._draws_for(model)
        names = [each.name for each in model.ranges]

        def evaluate(points: Sequence[Point]) -> list[Floats]:
            bots = [model.bot_with(dict(zip(names, point, strict=True))) for point in points]
            followed = self._follow(model, bots, lapse_grid(model), draws)
            return [each.log_likelihoods.sum(axis=0) for each in followed]

        is_noisy = draws.lasting * draws.fresh > 1
        log_likelihood, parameters = maximise(model, evaluate, len(self.games) if is_noisy else 0)
        values = {name: each.estimate for name, each in parameters.items()}
        known = {name: value for name, value in values.items() if not math.isnan(value)}
        bot = model.bot_with(known)
        # A lack of draws inflates the lapse, which hides the lack. At half that lapse, it shows.
        lapses = max(bot.lapse, LEAST_LAPSE) * np.array([1, 0.5])
        [followed] = self._follow(model, [bot], lapses, draws, lists_hits=True)
        is_rough = draws.lasting > 1 and bool(np.median(followed.effective_draws) < _FEWEST_DRAWS)
        return ModelFit(model, bot, parameters, log_likelihood, followed.known_hits, is_rough)

    def _follow(
        self,
        model: Model,
        bots: Sequence[Bot],
        lapses: Floats,
        draws: Draws,
        *,
        lists_hits: bool = False,
    ) -> list[Followed]:
        """Follow each of some bots of a model through all the games."""
        job = partial(Follow, lapses=lapses, draws=draws, lists_hits=lists_hits)
        return list(map(joined, self._results(model, bots, job)))

    def _draws_for(self, model: Model) -> Draws:
        """Return enough draws of each kind of luck that sways a model's asks."""
        bot = model.bot_with({each.name: value_inside(each) for each in model.ranges})
        [lucks] = self._results(model, [bot], lambda games, first: Probe(games))
        lasts = any(luck.lasts for luck in lucks)
        if any(luck.is_fresh for luck in lucks):
            lasting, fresh = _DRAWS_OF_BOTH if lasts else (1, _OTHER_DRAWS)
            return Draws(lasting, fresh, self.seed)
        lasting = _MEMORY_DRAWS if bot.is_memory_bot else _OTHER_DRAWS
        return Draws(lasting if lasts else 1, 1, self.seed)

    def _results(
        self, model: Model, bots: Sequence[Bot], job_for: Callable[[Sequence[SeenGame], int], Job]
    ) -> list[list[Any]]:
        """Return for each of some bots of a model the result of a job on each batch of games.

        `job_for` takes a batch, and the number of its first game.
        """
        name = self.roster.add(model.bot)
        jobs = []
        first = 0
        for _, group in itertools.groupby(self.games, _table_of):
            alike = list(group)
            order = [0] * alike[0].players
            cell = self.roster.cell(alike[0].rules, self.seed, [name], order, "fixed")
            for start in range(0, len(alike), _GAMES_A_JOB):
                jobs.append((cell, job_for(alike[start : start + _GAMES_A_JOB], first + start)))
            first += len(alike)
        spans = [Span(cell, 0, 1, bot, job) for bot in bots for cell, job in jobs]
        with contextlib.closing(self.workers.play(spans)) as results:
            parts = [done.result for done in results]
        return [parts[start : start + len(jobs)] for start in range(0, len(parts), len(jobs))]
