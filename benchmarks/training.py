"""What each part of the training recipe is worth, and what PPO would add."""

import statistics
import time
from functools import partial
from typing import Any

import joblib
import numpy as np

import gofish_lab as gl
from benchmarks.timing import Rows
from gofish_lab.base.worker_options import WorkerOptions
from gofish_lab.classic.bots.learned.bot import bot_of
from gofish_lab.classic.bots.learned.feature_names import FEATURES
from gofish_lab.classic.bots.learned.network import Weights
from gofish_lab.classic.bots.learned.scoring import CHANCE, GAME, IS_CHOSEN
from gofish_lab.classic.engine.rules import Rules
from gofish_lab.research.training import gradient
from gofish_lab.research.training.batch import BatchResult
from gofish_lab.research.training.critic import USUAL_SHARE
from gofish_lab.research.training.games import explore
from gofish_lab.research.training.learner import Learner, Recipe
from gofish_lab.research.training.schedule import TableSchedule
from gofish_lab.research.training.trainer import Trainer

_FIELD, _PLAYERS, _GAMES, _DEALS, _SEEDS = "expert", 3, 100_000, 20_000, (1, 2)
_PASSES, _CLIP = 3, 0.2

_Step = tuple[Weights, Weights, Weights, Weights]  # positions, notes, targets and advantages

_USUAL = Recipe()
_VARIANTS = {
    "as shipped": _USUAL,
    "five times the entropy bonus": _USUAL._replace(entropy=tuple(5 * x for x in _USUAL.entropy)),
    "a critic that sees no hands": _USUAL._replace(sees_hands=False),
    "no principal axes": _USUAL._replace(rotates=False),
    f"PPO, with {_PASSES} passes": None,
}


def training() -> Rows:
    rows = [["recipe", "games", "strength, for each seed", "seconds on one core"]]
    trials = [(name, _GAMES) for name in _VARIANTS] + [("as shipped", 2 * _GAMES)]
    for name, games in trials:
        run = partial(_run, _VARIANTS[name], games)
        runs = joblib.Parallel(-1)(joblib.delayed(run)(seed) for seed in _SEEDS)
        strengths, seconds = zip(*runs, strict=True)
        rows.append([name, f"{games:,}", ", ".join(strengths), f"{statistics.fmean(seconds):.0f}"])
    return rows


def _run(recipe: Recipe | None, games: int, seed: int) -> tuple[str, float]:
    schedule, options = TableSchedule.of(_FIELD, _PLAYERS, "standard", seed), WorkerOptions(jobs=1)
    warm_up = Trainer(schedule, 4, None, recipe=_USUAL)  # This compiles it.
    warm_up.run(None, options, lambda _: None)
    started = time.process_time()
    if recipe:
        trainer = Trainer(schedule, games, None, recipe=recipe)
        trainer.run(None, options, lambda _: None)
    learner = trainer.learner if recipe else _by_ppo(schedule, games)
    seconds, bot = time.process_time() - started, bot_of(learner.network(), "trained")
    row = gl.match(bot, _FIELD, players=_PLAYERS, deals=_DEALS, jobs=1).iloc[0]
    return f"{row.strength:.1f} ± {row.ci_high - row.strength:.1f}", seconds


def _by_ppo(schedule: TableSchedule, games: int) -> Learner:
    """The same games, each learned from several times under a clipped ratio of chances."""
    learner = Learner(schedule, _PASSES * games, None, [], _USUAL)
    while learner.done < learner.updates:
        fresh = learner.next_batches()
        if learner.done % _PASSES == 0:
            batches, played = fresh, [_experience(span) for _, span in fresh]
        job = fresh[0][1].job
        learner.learn(
            batches, [BatchResult(_clipped(job, steps), share) for steps, share in played]
        )
    return learner


def _experience(span: Any) -> tuple[list[_Step], float]:
    job, cell, steps = span.job, span.cell, []
    chairs = [None if chair == job.chair else gl.bot(_FIELD) for chair in range(cell.players)]
    found, outcomes = explore(
        job.actor, chairs, Rules(), cell.seed, np.arange(span.first, span.end)
    )
    ahead = gradient.rewards(outcomes, job.objective.lead)[job.chair] - job.usual_share
    for _, games, positions, notes in reversed(found):
        positions[:, USUAL_SHARE] = job.usual_share
        targets = ahead[games]
        advantages = targets - gradient.forward(job.critic, positions)[1]
        ahead[games] -= (1 - job.objective.gae_lambda) * advantages
        steps.append((positions, notes, targets, advantages))
    return steps, float(gradient.rewards(outcomes, 0)[job.chair].mean())


def _clipped(job: Any, steps: list[_Step]) -> list[Weights]:
    actor, critic = job.actor.layers, job.critic
    found = [np.zeros_like(layer) for layer in (*actor, *critic)]
    for positions, notes, targets, advantages in steps:
        hidden, values = gradient.forward(critic, positions)
        gradient.backward(critic, positions, hidden, targets - values, found[3:])
        logits, games = gradient.forward(actor, notes[:, :FEATURES])[1], notes[:, GAME].astype(int)
        is_chosen = notes[:, IS_CHOSEN] == 1
        new = 1 / np.bincount(games, np.exp(logits - logits[is_chosen][games]))
        ratios = new / (notes[is_chosen, CHANCE] / np.bincount(games, notes[:, CHANCE]))
        weights = (ratios * (np.sign(advantages) * (ratios - 1) < _CLIP)).astype(np.float32)
        gradient.climb(actor, notes, weights * advantages, job.objective.entropy, found[:3])
    return found
