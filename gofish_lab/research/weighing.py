"""Sampling decks in proportion to the chance that some bots would have made the opponents' asks.

It is sequential Monte Carlo. A population of decks starts with all that fit equally likely, and
takes in the asks by degrees. At each degree it is resampled, and each deck then walks on by
Metropolis steps, so that copies part again. The samples are taken along those last walks.

Decks that descend from the same first ones are a family. Families are all but independent, so
the spread among them shows the error of the whole. Decks are resampled only within their own
island of the population, so that several families always survive.
"""

import itertools
import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import NamedTuple, cast

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import brentq

from gofish_lab.base.errors import UsageError
from gofish_lab.classic.bots.likelihood import Floats, chances_along, with_lapse
from gofish_lab.classic.bots.luck_probe import luck_in, with_fresh_luck
from gofish_lab.classic.bots.protocol import Bot
from gofish_lab.classic.bots.seated import BATCH, SeatedBots, off_the_record, seat
from gofish_lab.classic.knowledge.clues import TRIES_BETWEEN, Decks, DeckWalk
from gofish_lab.classic.notation.reconstruction import Moment
from gofish_lab.simd.lanes import LANES
from gofish_lab.simd.streams import random_bits
from gofish_lab.stats.resampling import effective_share, resampled
from gofish_lab.tournament.chunk import Chunk

_SAMPLES_A_WALK = 4
_FEWEST_WALKS = 64
_FEWEST_WITHOUT_LAPSES = 1024  # or none may find a deck that allows every ask
_FRESH_DRAWS = 32  # at each ask, for bots with random numbers of their own
_USES_WITH_FRESH_DRAWS = 8  # of each deck, which then costs so much more
_FAMILIES = 64
_ISLANDS = 8
_SMALLEST_ISLAND = 32
_KEPT_SHARE = 0.5  # of the effective sample, at each degree
_STEPS_A_DEGREE = 4
_STEPS_A_SAMPLE = 4
_ACCEPTED = 0.4  # the part of the steps that should be
_LEAST_CHANCE = 1e-12  # It stands in for 0, so that a deck with fewer impossible asks is better.


class Sampled(NamedTuple):
    """Samples of the deck. Those of one family may be alike, and lie together."""

    decks: Decks
    families: NDArray[np.intp] | None = None


@dataclass(frozen=True, eq=False)
class WeighDecks:
    """A job that samples the decks of one moment."""

    moment: Moment
    lapses: Sequence[float]  # by chair
    samples: int

    def __call__(self, chunk: Chunk, bots: Sequence[Bot]) -> Sampled:
        me = self.moment.transcript.me
        order = enumerate(chunk.cell.order)
        chairs = [None if chair == me else bots[index] for chair, index in order]
        with off_the_record("That is the transcript's game, with sampled cards."):
            fresh_draws = _FRESH_DRAWS if self._has_fresh_luck(chairs) else 1
            wanted = self.samples / (_USES_WITH_FRESH_DRAWS if fresh_draws > 1 else 1)
            fewest = _FEWEST_WALKS if all(self.lapses) else _FEWEST_WITHOUT_LAPSES
            walks = max(math.ceil(wanted / _SAMPLES_A_WALK), fewest)
            population = _Population(self, chairs, walks, fresh_draws, chunk.cell.seed)
            population.take_in_asks()
            if not all(self.lapses):
                population.drop_impossible_decks()
            found = [population.walk(_STEPS_A_SAMPLE) for _ in range(math.ceil(wanted / walks))]
        by_walk = np.stack(found, axis=1).reshape(-1, len(self.moment.deck))
        used = np.arange(self.samples) * len(by_walk) // self.samples
        return Sampled(by_walk[used], population.families[used // len(found)])

    def _has_fresh_luck(self, chairs: Sequence[Bot | None]) -> bool:
        """Say whether the bots draw random numbers that sway one ask only."""
        moment = self.moment
        decks = DeckWalk(moment.deck, moment.clues).sample(LANES, 0)

        def deal(seed: int) -> SeatedBots:
            return seat(chairs, moment.transcript.rules, seed, range(LANES), 0, decks)

        return luck_in(deal, moment.script).is_fresh


class _Population:
    """Decks, each with a draw of the bots' luck, whose odds go by their likelihood to a power."""

    def __init__(
        self, job: WeighDecks, chairs: Sequence[Bot | None], size: int, fresh_draws: int, seed: int
    ) -> None:
        self._moment = job.moment
        self._lapses = job.lapses
        self._chairs = chairs
        self._fresh_draws = fresh_draws
        self._seed = seed
        self._rng = np.random.default_rng(seed)
        self._walk = DeckWalk(job.moment.deck, job.moment.clues)
        self._power = 0.0
        self._tries = 8.0  # of the walk, in one step
        self._decks = self._walk.sample(size, seed)
        self._lucks = self._rng.integers(2**62, size=size)
        self._logs = self._chances(self._decks, self._lucks).sum(axis=0)
        self.families = np.arange(size) * _FAMILIES // size  # by the first decks' places
        islands = min(size // _SMALLEST_ISLAND, _ISLANDS)
        self._islands = np.array_split(np.arange(size), islands)

    def take_in_asks(self) -> None:
        """Raise the power to 1, by degrees that each keep enough of the sample."""
        while self._power < 1:
            power = self._next_power()
            gains = (power - self._power) * self._logs
            kept = [
                island[resampled(np.exp(gains[island] - gains[island].max()), self._rng)]
                for island in self._islands
            ]
            self._keep(np.concatenate(kept))
            self._power = power
            self.walk(_STEPS_A_DEGREE)

    def walk(self, steps: int) -> Decks:
        """Give each deck some Metropolis steps, and return the decks."""
        size = len(self._decks)
        for _ in range(steps):
            key = self._rng.integers(2**64, dtype=np.uint64)
            decks = self._walk.moved(self._decks, round(self._tries), key)
            is_new_luck = self._rng.random(size) < 0.5
            lucks = np.where(is_new_luck, self._rng.integers(2**62, size=size), self._lucks)
            logs = self._chances(decks, lucks).sum(axis=0)
            is_taken = self._rng.exponential(size=size) > self._power * (self._logs - logs)
            self._decks = np.where(is_taken[:, None], decks, self._decks)
            self._lucks = np.where(is_taken, lucks, self._lucks)
            self._logs = np.where(is_taken, logs, self._logs)
            wanted = self._tries * np.exp(2 * (is_taken[~is_new_luck].mean() - _ACCEPTED))
            self._tries = min(max(wanted, 1), TRIES_BETWEEN / _STEPS_A_SAMPLE)
        return self._decks

    def drop_impossible_decks(self) -> None:
        """Replace any deck that leaves an ask with no chance, or raise `UsageError` if all do."""
        is_impossible = self._chances(self._decks, self._lucks) <= np.log(_LEAST_CHANCE)
        is_sound = ~is_impossible.any(axis=0)
        if not is_sound.any():
            note = self._moment.asks[is_impossible[:, self._logs.argmax()].argmax()]
            bot = cast(Bot, self._chairs[note.player])
            raise UsageError(
                f"line {note.line}: no deck was found in which {bot.name} makes this ask and "
                "the others without a lapse; allow a lapse, such as 0.1, or take more samples"
            )
        self._keep(resampled(is_sound.astype(float), self._rng))

    def _keep(self, kept: NDArray[np.intp]) -> None:
        """Replace the population with the members that have these indices."""
        self._decks = self._decks[kept]
        self._lucks = self._lucks[kept]
        self._logs = self._logs[kept]
        self.families = self.families[kept]

    def _next_power(self) -> float:
        """Return the highest power, up to 1, at which enough of each island stays in effect."""
        by_island = [self._logs[island] - self._logs[island].max() for island in self._islands]

        def surplus(power: float) -> float:
            shares = [effective_share(np.exp((power - self._power) * logs)) for logs in by_island]
            return fmean(shares) - _KEPT_SHARE

        return 1.0 if surplus(1) >= 0 else brentq(surplus, self._power, 1)

    def _chances(self, decks: Decks, lucks: NDArray[np.int64]) -> Floats:
        """Return (asks, decks): the log of each ask's chance, which is 0 for the writer's own."""
        moment = self._moment
        chances = np.ones((len(moment.asks), len(decks)))
        draws = self._fresh_draws
        for start in range(0, len(decks), BATCH // draws):
            part = slice(start, start + BATCH // draws)
            deals = lucks[part].astype(np.uint64).repeat(draws)
            own_decks = decks[part].repeat(draws, axis=0)
            seated = seat(self._chairs, moment.transcript.rules, self._seed, deals, 0, own_decks)
            script: Iterable[NDArray[np.int16]] = moment.script
            if draws > 1:
                keys = random_bits(deals, np.arange(len(deals), dtype=np.uint64) % np.uint64(draws))
                script = with_fresh_luck(seated.tables, script, itertools.repeat(keys))
            for number, found in chances_along(seated, script):
                each = with_lapse(*found, self._lapses[moment.asks[number].player])
                chances[number, part] = each.reshape(-1, draws).mean(axis=1) if draws > 1 else each
        return np.log(np.maximum(chances, _LEAST_CHANCE))
