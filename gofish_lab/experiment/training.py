"""Training a policy against some fields, and measuring it on deals that it never saw."""

import functools
import itertools
import uuid
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, cast

import numpy as np
from threadpoolctl import ThreadpoolController

from gofish_lab.base.errors import UsageError, suggest, whole_number
from gofish_lab.base.files import write_atomic
from gofish_lab.bots.features import GROUPS
from gofish_lab.bots.learned import from_file, policy_bytes, read_policy
from gofish_lab.bots.learning import Lesson, first_weights, learn
from gofish_lab.bots.network import Layers, Weights
from gofish_lab.bots.protocol import Bot
from gofish_lab.engine.rules import Rules, parse_rules
from gofish_lab.experiment.estimates import Estimates, Record
from gofish_lab.experiment.plan import make_plan
from gofish_lab.experiment.runner import Progress, play_plan
from gofish_lab.loading.shipping import packed
from gofish_lab.tournament.chunk import unpickled
from gofish_lab.tournament.local import Cores
from gofish_lab.tournament.workers import WorkerOptions

DEFAULT_GAMES = 2_000_000
_LESSONS, _LESSON_GAMES = 4, 768  # in one update, however many workers there are
_RATE = 0.01
_CURVE_POINTS = 50

_thread_pools = functools.cache(ThreadpoolController)


@dataclass(frozen=True)
class Trained:
    bot: Bot
    curve: list[Record]  # The strength shown while exploring, against the games played so far.
    estimates: Estimates


def train_policy(
    out: Path,
    *,
    field: Any,
    players: Any,
    rules: Any,
    games: int,
    deals: int,
    seed: int,
    start: Path | None,
    without: Sequence[str],
    force: bool,
    jobs: int | None,
    told: Progress,
) -> Trained:
    """Lists of fields, table sizes and rules train one policy for all their combinations."""
    axes = {"field": field, "players": players, "rules": rules, "seed": seed, "deals": deals}
    plan = make_plan(base=Path(), bots="random", **axes)
    games, jobs = whole_number("games", games, 1, 10**10), WorkerOptions(jobs).jobs
    weights = first_weights(np.random.default_rng(plan.study.cells[0].seed))
    if start is not None:
        weights[0] = read_policy(start)
    blind = _features_in(without)
    if out.is_dir() or (out.exists() and not force):
        raise UsageError(f"{out} exists; choose another --out, or replace it with --force")
    out.parent.mkdir(parents=True, exist_ok=True)

    cells = plan.study.cells
    tables = [
        (cast(Bot, plan.roster.bots[c.bots[1]]), parse_rules(c.rules), c.players) for c in cells
    ]
    curve = _descend(weights, blind, tables, games, cells[0].seed, jobs, told)
    record = {
        "field": list(dict.fromkeys(cell.bots[1] for cell in cells)),
        **{
            key: list(dict.fromkeys(getattr(c, key) for c in cells)) for key in ("players", "rules")
        },
        **{"games": games, "seed": cells[0].seed, "without": list(without)},
        "start": start and start.name,
    }
    write_atomic(out, policy_bytes(weights[0], record))

    bot = from_file(str(out), Path())
    found = play_plan(
        make_plan(base=Path(), bots=bot, roster=plan.roster, **axes), WorkerOptions(jobs), told
    )
    return Trained(bot, curve, found)


def _features_in(groups: Sequence[str]) -> list[int]:
    for name in groups:
        if name.lower() not in GROUPS:
            raise UsageError(f"unknown group of features '{name}'; {suggest(name, GROUPS)}")
    return [feature for name in groups for feature in GROUPS[name.lower()]]


def _descend(
    weights: Weights,
    blind: list[int],
    tables: Sequence[tuple[Bot, Rules, int]],
    games: int,
    seed: int,
    jobs: int | None,
    told: Progress,
) -> list[Record]:
    """Adam, in place, with a rate that warms up and then falls to zero."""
    cores = Cores(min(Cores(jobs, False).workers, _LESSONS), compiled=False)
    fields, run = {bot for bot, _, _ in tables}, uuid.uuid4().hex
    sent = {bot: packed(bot, False) if cores.is_remote else bot for bot in fields}
    rng, size = np.random.default_rng(seed), min(_LESSON_GAMES, -(-games // _LESSONS))
    rota = (tables[n] for _ in itertools.count() for n in rng.permutation(len(tables)))
    updates = -(-games // (_LESSONS * size))
    mean, square, shown = np.zeros_like(weights), np.zeros_like(weights), []
    Layers.of(weights[0]).first[blind] = 0
    for update in range(1, updates + 1):
        lessons = []
        for n in range((update - 1) * _LESSONS, update * _LESSONS):
            bot, rules, players = next(rota)
            chair = int(rng.integers(players))
            lessons.append(
                ((bot.name, sent[bot], run), (weights, rules, players, chair, seed, n * size, size))
            )
        gradients, strengths = zip(*cores.apply(_learn, lessons), strict=True)
        gradient = np.mean(gradients, axis=0)
        Layers.of(gradient[0]).first[blind] = 0
        mean += 0.2 * (gradient - mean)
        square += 0.01 * (gradient**2 - square)
        rate = _RATE * min(update / 10, 1) * (1 - (update - 1) / updates)
        weights += rate * mean / (1 - 0.8**update) / (np.sqrt(square / (1 - 0.99**update)) + 1e-8)
        shown.append(np.mean(strengths))
        told(update, updates)
    parts = np.array_split(np.arange(updates), min(updates, _CURVE_POINTS))
    return [
        {
            "games": int(part[-1] + 1) * _LESSONS * size,
            "strength": float(np.take(shown, part).mean()),
        }
        for part in parts
    ]


def _learn(task: tuple[tuple[str, Any, str], tuple[Any, ...]]) -> tuple[Weights, float]:
    field, (weights, *rest) = task
    with _thread_pools().limit(limits=1):  # More BLAS threads would round differently.
        return learn(Lesson(weights, cast(Bot, unpickled(*field)), *rest))
