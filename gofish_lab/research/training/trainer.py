"""Training a policy against some fields, and measuring it on deals that it never saw."""

import functools
import itertools
import uuid
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple, cast

import numpy as np
from threadpoolctl import ThreadpoolController

from gofish_lab.base.errors import UsageError, suggest, whole_number
from gofish_lab.base.files import write_atomic
from gofish_lab.base.progress import OnProgress
from gofish_lab.classic.bots.learned.bot import learned_from_file
from gofish_lab.classic.bots.learned.feature_names import GROUPS
from gofish_lab.classic.bots.learned.network import Layers, Weights
from gofish_lab.classic.bots.learned.policy_file import policy_bytes, read_policy
from gofish_lab.classic.bots.protocol import Bot
from gofish_lab.classic.engine.rules import Rules
from gofish_lab.experiment.estimates import Estimates
from gofish_lab.experiment.plan import Plan, make_plan
from gofish_lab.experiment.runner import play_plan
from gofish_lab.loading.shipping import packed
from gofish_lab.research.training.adam import Adam
from gofish_lab.research.training.gradient import TrainingBatch, first_weights, policy_gradient
from gofish_lab.tournament.arenas import AnyBot
from gofish_lab.tournament.chunk import unpickled
from gofish_lab.tournament.local import LocalExecutor
from gofish_lab.tournament.workers import WorkerOptions

_BATCHES, _BATCH_GAMES = 4, 768  # in one update, however many workers there are
_CURVE_POINTS = 50

_thread_pools = functools.cache(ThreadpoolController)


class CurvePoint(NamedTuple):
    games: int  # played so far
    strength: float  # shown while exploring


@dataclass(frozen=True)
class Trained:
    bot: Bot
    curve: list[CurvePoint]
    estimates: Estimates


class _Task(NamedTuple):
    """What a worker needs for one batch."""

    weights: Weights
    field_name: str
    field: AnyBot | bytes
    run: str
    batch: TrainingBatch


def train_policy(
    out: Path,
    *,
    field: object,
    players: object,
    rules: object,
    games: int,
    deals: int,
    seed: int,
    start: Path | None,
    without: Sequence[str],
    force: bool,
    jobs: int | None,
    on_progress: OnProgress,
) -> Trained:
    """Lists of fields, table sizes and rules train one policy for all their combinations."""
    plan_for = functools.partial(
        make_plan, base=Path(), field=field, players=players, rules=rules, seed=seed, deals=deals
    )
    plan = plan_for(bots="random")
    cells = plan.study.cells
    for cell in cells:
        if len(cell.bots) > 2:
            raise UsageError(
                f"training takes no mixed field, such as {cell.field(0)}; give each as a field"
            )
    games, jobs = whole_number("games", games, 1, 10**10), WorkerOptions(jobs).jobs
    weights = first_weights(np.random.default_rng(cells[0].seed))
    if start is not None:
        weights[0] = read_policy(start)
    blind = _features_in(without)
    if out.is_dir() or (out.exists() and not force):
        raise UsageError(f"{out} exists; choose another --out, or replace it with --force")
    out.parent.mkdir(parents=True, exist_ok=True)

    curve = _climb(weights, blind, plan, games, jobs, on_progress)
    record = {
        "field": list(dict.fromkeys(cell.bots[1] for cell in cells)),
        "players": list(dict.fromkeys(cell.players for cell in cells)),
        "rules": list(dict.fromkeys(cell.rules for cell in cells)),
        "games": games,
        "seed": cells[0].seed,
        "without": list(without),
        "start": start and start.name,
    }
    write_atomic(out, policy_bytes(weights[0], record))

    bot = learned_from_file(str(out), Path())
    found = play_plan(plan_for(bots=bot, roster=plan.roster), WorkerOptions(jobs), on_progress)
    return Trained(bot, curve, found)


def _features_in(groups: Sequence[str]) -> list[int]:
    for name in groups:
        if name.lower() not in GROUPS:
            raise UsageError(f"unknown group of features '{name}'; {suggest(name, GROUPS)}")
    return [feature for name in groups for feature in GROUPS[name.lower()]]


def _climb(
    weights: Weights,
    blind: list[int],
    plan: Plan,
    games: int,
    jobs: int | None,
    on_progress: OnProgress,
) -> list[CurvePoint]:
    """Improve the weights in place, taking the plan's tables in shuffled rounds."""
    cells, roster, run = plan.study.cells, plan.roster, uuid.uuid4().hex
    cores = LocalExecutor(min(LocalExecutor(jobs, False).workers, _BATCHES), compiled=False)
    fields = {name: roster.bots[name] for name in {cell.bots[1] for cell in cells}}
    sent = {name: packed(bot, False) if cores.is_remote else bot for name, bot in fields.items()}
    rng, size = np.random.default_rng(cells[0].seed), min(_BATCH_GAMES, -(-games // _BATCHES))
    rota = (cells[n] for _ in itertools.count() for n in rng.permutation(len(cells)))
    updates = -(-games // (_BATCHES * size))

    def task(index: int) -> _Task:
        cell = next(rota)
        rules, chair = cast(Rules, roster.rules[cell.rules]), int(rng.integers(cell.players))
        batch = TrainingBatch(rules, cell.players, chair, cell.seed, index * size, size)
        return _Task(weights, cell.bots[1], sent[cell.bots[1]], run, batch)

    adam, shown = Adam(weights, updates), []
    Layers.of(weights[0]).first[blind] = 0
    for update in range(updates):
        tasks = [task(update * _BATCHES + n) for n in range(_BATCHES)]
        gradients, strengths = zip(*cores.apply(_gradient, tasks), strict=True)
        gradient = np.mean(gradients, axis=0)
        Layers.of(gradient[0]).first[blind] = 0
        adam.step(gradient)
        shown.append(np.mean(strengths))
        on_progress(update + 1, updates)
    return [
        CurvePoint(int(part[-1] + 1) * _BATCHES * size, float(np.take(shown, part).mean()))
        for part in np.array_split(np.arange(updates), min(updates, _CURVE_POINTS))
    ]


def _gradient(task: _Task) -> tuple[Weights, float]:
    field = cast(Bot, unpickled(task.field_name, task.field, task.run))
    with _thread_pools().limit(limits=1):  # More BLAS threads would round differently.
        return policy_gradient(task.weights, field, task.batch)
