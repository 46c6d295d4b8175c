"""A worker's part of one update: play a batch of games, and work out its gradients."""

import functools
from collections.abc import Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from typing import NamedTuple, cast

import numpy as np
from threadpoolctl import ThreadpoolController

from gofish_lab.base.outcomes import WIN
from gofish_lab.classic.bots.learned.bot import bot_of
from gofish_lab.classic.bots.learned.network import Layers, Network, Weights
from gofish_lab.classic.bots.protocol import Bot
from gofish_lab.classic.engine.rules import Rules
from gofish_lab.research.training.games import explore
from gofish_lab.research.training.gradient import Objective, gradients, rewards
from gofish_lab.tournament.chunk import Chunk

_thread_pools = functools.cache(ThreadpoolController)


def on_one_thread() -> AbstractContextManager[object]:
    """Return a context that holds BLAS to one thread, as more would round differently."""
    return _thread_pools().limit(limits=1)


class BatchResult(NamedTuple):
    gradients: list[Weights]
    share: float  # of the wins, for each of the learner's chairs


@dataclass(frozen=True)
class Batch:
    """A job that plays a chunk's deals, and returns the gradients from them.

    The learner plays the field of the chunk's cell, or else a snapshot, or itself.
    """

    actor: Network
    critic: Layers
    objective: Objective
    usual_share: float
    chair: int | None  # None for all of them
    snapshot: Network | None

    def __call__(self, chunk: Chunk, bots: Sequence[Bot]) -> BatchResult:
        cell, rules = chunk.cell, cast(Rules, chunk.rules)
        field = bot_of(self.snapshot, "self") if self.snapshot else bots[-1]
        own = list(range(cell.players)) if self.chair is None else [self.chair]
        chairs = [None if chair in own else field for chair in range(cell.players)]
        deals = chunk.first + np.arange(chunk.deals)
        steps, outcomes = explore(self.actor, chairs, rules, cell.seed, deals)
        ahead = rewards(outcomes, self.objective.lead * rules.book_size / 4)
        with on_one_thread():
            found = gradients(
                self.actor.layers, self.critic, steps, ahead, self.usual_share, self.objective
            )
        return BatchResult(found, float(outcomes.share[0, own].mean()) / WIN)
