"""A policy in training, with its critic and all else that one update leaves for the next."""

from collections.abc import Sequence
from statistics import fmean
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gofish_lab.classic.bots.learned.feature_names import FEATURES, Feature
from gofish_lab.classic.bots.learned.network import Layers, Network, blank_layers
from gofish_lab.research.training.batch import Batch, BatchResult
from gofish_lab.research.training.critic import CRITIC_INPUTS
from gofish_lab.research.training.gradient import Objective
from gofish_lab.research.training.optimiser import Soap
from gofish_lab.research.training.schedule import TableSchedule, is_self_play
from gofish_lab.simd.streams import TRAINING_DEALS
from gofish_lab.tournament.cell import Cell
from gofish_lab.tournament.workers import Span

_BATCH_GAMES = 256
_GAMES_FOR_FOUR_BATCHES, _MOST_BATCHES = 2_500_000, 32  # A longer run has larger updates.
_WARM_UP = 20  # updates
_SNAPSHOTS, _CURVE_POINTS = 24, 50  # in a run


class Recipe(NamedTuple):
    """How a policy learns. `benchmarks/training.py` measures what each part is worth."""

    rate: float = 0.006
    critic_rate: float = 0.006
    entropy: tuple[float, float] = (0.003, 0.0007)  # at the start and the end
    lead: float = 0.05
    gae_lambda: float = 0.85
    sees_hands: bool = True
    rotates: bool = True  # Without, SOAP is Adam.
    past_share: float = 0.2  # of self-play, which is against snapshots


def recipe_for(schedule: TableSchedule) -> Recipe:
    """Return the usual recipe, with a larger entropy bonus for self-play, which could cycle."""
    return Recipe(entropy=(0.008, 0.0015)) if schedule.has_self_play else Recipe()


class CurvePoint(NamedTuple):
    games: int  # played so far
    strength: float  # shown while exploring


class Learner:
    """An actor and a critic in training: it says which games to play next, and learns from them.

    Its arrays change in place, so that a checkpoint can be read into them.
    """

    def __init__(
        self,
        schedule: TableSchedule,
        games: int,
        start: Network | None,
        blind: Sequence[int],
        recipe: Recipe,
    ) -> None:
        self._schedule = schedule
        self._recipe = recipe
        self._blind = list(blind)
        self._batches = min(4 * -(-games // _GAMES_FOR_FOUR_BATCHES), _MOST_BATCHES)
        self.updates = -(-games // (self._batches * _BATCH_GAMES))
        self._size = -(-games // (self._batches * self.updates))
        rng = np.random.default_rng(schedule.cells[0].seed)
        self._actor, self._critic = first_actor(rng, start), random_layers(rng, CRITIC_INPUTS)
        self._actor[0][self._blind] = self._critic[2][:] = 0
        self._soaps = [Soap.of(layer) for layer in (*self._actor, *self._critic)]
        self._snapshots = [np.repeat(layer[None], _SNAPSHOTS, axis=0) for layer in self._actor]
        self._shares = np.array([1 / cell.players for cell in schedule.cells])
        self._visits = np.zeros(len(schedule.cells))
        self._points = min(self.updates, _CURVE_POINTS)
        self._shown = np.zeros((self._points, len(schedule.cells), 2))  # strengths: sum and number
        self._done = np.zeros((), np.int64)

    @property
    def done(self) -> int:
        """How many updates have been made."""
        return int(self._done)

    def arrays(self) -> list[NDArray[Any]]:
        """Return every array of its state, in the order that a checkpoint stores them."""
        soaps = [array for soap in self._soaps for array in vars(soap).values()]
        tallies = self._shares, self._visits, self._shown, self._done
        return [*self._actor, *self._critic, *soaps, *self._snapshots, *tallies]

    def network(self, temperature: float = 0.0) -> Network:
        """Return a copy of the policy, without the features that it never saw."""
        seen = [feature for feature in Feature if feature not in self._blind]
        first, second, output = self._actor
        layers = first[[*seen, -1]], second.copy(), output.copy()
        return Network(tuple(seen), layers, temperature)

    def tables_in_curve(self) -> list[Cell]:
        """Return the tables at which its strength has been seen so far."""
        counts = self._shown[..., 1].sum(axis=0)
        return [cell for cell, count in zip(self._schedule.cells, counts, strict=True) if count]

    def curve(self) -> list[CurvePoint]:
        """Return the learning curve. Each point averages the most recent strength at every table.

        So the luck of which tables were drawn does not move it. A table that has not yet been met
        counts with its first strength. Games in which the learner takes every chair are left out.
        """
        figures = [
            (point, table, float(total / count))
            for point, tallies in enumerate(self._shown)
            for table, (total, count) in enumerate(tallies)
            if count
        ]
        latest = {table: figure for _, table, figure in reversed(figures)}
        curve = {}
        for point, table, figure in figures:
            latest[table] = figure
            done = -(-(point + 1) * self.updates // self._points)
            curve[point] = CurvePoint(done * self._batches * self._size, fmean(latest.values()))
        return list(curve.values())

    def next_batches(self) -> list[tuple[int, Span]]:
        """Return the next update's batches, each with its table's index. No worker affects them."""
        recipe, progress = self._recipe, self.done / self.updates
        entropy = recipe.entropy[0] ** (1 - progress) * recipe.entropy[1] ** progress
        objective = Objective(entropy, recipe.lead, recipe.gae_lambda, recipe.sees_hands)
        rng, batches = np.random.default_rng([self._schedule.cells[0].seed, self.done]), []
        for n, table in enumerate(self._schedule.draw(rng, self._batches)):
            cell = self._schedule.cells[table]
            chair, snapshot = int(rng.integers(cell.players)), None
            if is_self_play(cell) and rng.random() < recipe.past_share:
                newest = self._newest_snapshot()
                snapshot = self._snapshot(int(rng.integers(newest // 2, newest + 1)))
            job = Batch(
                Network(tuple(Feature), self._actor),
                self._critic,
                objective,
                float(self._shares[table]),
                None if is_self_play(cell) and not snapshot else chair,
                snapshot,
            )
            first = TRAINING_DEALS + (self.done * self._batches + n) * self._size
            batches.append((table, Span(cell, first, first + self._size, job=job, is_whole=True)))
        return sorted(batches, key=lambda batch: not is_self_play(batch[1].cell))  # longest first

    def learn(self, batches: Sequence[tuple[int, Span]], results: Sequence[BatchResult]) -> None:
        """Make one update from the gradients of some batches, and note their strengths."""
        point = self.done * self._points // self.updates
        for (table, span), result in zip(batches, results, strict=True):
            assert isinstance(span.job, Batch)
            if span.job.chair is not None:
                self._shown[point, table] += 100 * span.cell.players * result.share, 1
            if not is_self_play(span.cell):
                self._visits[table] += 1
                self._shares[table] += (result.share - self._shares[table]) / min(
                    self._visits[table], 20
                )
        left, newest = 1 - self.done / self.updates, self._newest_snapshot()
        self._done += 1
        rates = self._recipe.rate * min(self.done / _WARM_UP, 1), self._recipe.critic_rate
        slopes = [
            np.sum(parts, axis=0) for parts in zip(*(x.gradients for x in results), strict=True)
        ]
        slopes[0][self._blind] = 0
        for n, layer in enumerate((*self._actor, *self._critic)):
            slope = slopes[n] / (self._batches * self._size)
            way = self._soaps[n].direction(slope, self.done, rotates=self._recipe.rotates)
            layer += rates[n // 3] * left * way
        self._actor[0][self._blind] = 0
        if self._newest_snapshot() > newest:
            for snapshots, layer in zip(self._snapshots, self._actor, strict=True):
                snapshots[newest + 1 :] = layer

    def _newest_snapshot(self) -> int:
        """Return the index of the latest copy of the actor that self-play may meet."""
        return self.done * _SNAPSHOTS // self.updates

    def _snapshot(self, index: int) -> Network:
        """Return a past copy of the actor, which mixes its asks as it did in training."""
        first, second, output = (layers[index] for layers in self._snapshots)
        return Network(tuple(Feature), (first, second, output), temperature=1.0)


def first_actor(rng: np.random.Generator, start: Network | None) -> Layers:
    """Return the actor's first weights: those of `start`, or else ones that favour likely hits."""
    first, second, output = random_layers(rng, FEATURES)
    if start is None:
        first[Feature.HIT_CHANCE, 0] = second[0, 0] = output[0] = 1.5
    else:
        inner, outer = start.sizes
        wide = start.widened()
        first[:, :inner] = wide[0][:, :inner]
        second[:, :outer] = wide[1][:, :outer]
        output = wide[2]
    return first, second, output


def random_layers(rng: np.random.Generator, inputs: int) -> Layers:
    """Return the weights of an untrained network with so many inputs."""
    first, second, output = blank_layers(inputs)
    first[:] = rng.normal(0, inputs**-0.5, first.shape)
    second[:] = rng.normal(0, (2 / len(second)) ** 0.5, second.shape)
    output[:] = rng.normal(0, 0.1, output.shape)
    first[-1] = second[-1] = 0.1
    return first, second, output
