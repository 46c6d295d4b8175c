"""Sampling decks in proportion to the chance that some bots would have made the opponents' asks.

It is sequential Monte Carlo. A population of decks starts with all that fit equally likely, and
takes in the asks by degrees. At each degree it is resampled, and each deck then walks on by
Metropolis steps, so that copies part again. The samples are taken along those last walks.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import cast

import numpy as np
from scipy.optimize import brentq

from gofish_lab.base.errors import UsageError
from gofish_lab.classic.bots.likelihood import Floats, chances_along, with_lapse
from gofish_lab.classic.bots.protocol import Bot
from gofish_lab.classic.bots.seated import BATCH, off_the_record, seat
from gofish_lab.classic.knowledge.clues import TRIES_BETWEEN, Decks, DeckWalk
from gofish_lab.classic.notation.reconstruction import Moment
from gofish_lab.stats.resampling import effective_share, resampled
from gofish_lab.tournament.chunk import Chunk

_SAMPLES_A_WALK = 4
_FEWEST_WALKS = 64
_KEPT_SHARE = 0.5  # of the effective sample, at each degree
_STEPS_A_DEGREE = 4
_STEPS_A_SAMPLE = 4
_ACCEPTED = 0.4  # the part of the steps that should be
_LEAST_CHANCE = 1e-12  # It stands in for 0, so that a deck with fewer impossible asks is better.


@dataclass(frozen=True, eq=False)
class WeighDecks:
    """A job that samples the decks of one moment. Neighbouring samples may be alike."""

    moment: Moment
    lapse: float
    samples: int

    def __call__(self, chunk: Chunk, bots: Sequence[Bot]) -> Decks:
        me = self.moment.transcript.me
        order = enumerate(chunk.cell.order)
        chairs = [None if chair == me else bots[index] for chair, index in order]
        walks = max(-(-self.samples // _SAMPLES_A_WALK), _FEWEST_WALKS)
        with off_the_record("That is the transcript's game, with sampled cards."):
            population = _Population(self.moment, chairs, self.lapse, walks, chunk.cell.seed)
            population.take_in_asks()
            population.refuse_impossible_asks()
            found = [population.walk(_STEPS_A_SAMPLE) for _ in range(-(-self.samples // walks))]
        by_walk = np.stack(found, axis=1).reshape(-1, len(self.moment.deck))
        return by_walk[np.arange(self.samples) * len(by_walk) // self.samples]


class _Population:
    """Decks, each with a draw of the bots' luck, whose odds go by their likelihood to a power."""

    def __init__(
        self, moment: Moment, chairs: Sequence[Bot | None], lapse: float, size: int, seed: int
    ) -> None:
        self._moment = moment
        self._chairs = chairs
        self._lapses = [max(lapse, bot.lapse) if bot else 0 for bot in chairs]
        self._seed = seed
        self._rng = np.random.default_rng(seed)
        self._walk = DeckWalk(moment.deck, moment.clues)
        self._power = 0.0
        self._tries = 8.0  # of the walk, in one step
        self._decks = self._walk.sample(size, seed)
        self._lucks = np.arange(size)
        self._logs = self._chances(self._decks, self._lucks).sum(axis=0)

    def take_in_asks(self) -> None:
        """Raise the power to 1, by degrees that each keep enough of the sample."""
        while self._power < 1:
            power = self._next_power()
            kept = resampled(self._weights(power), self._rng)
            self._power = power
            self._decks = self._decks[kept]
            self._lucks = self._lucks[kept]
            self._logs = self._logs[kept]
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

    def refuse_impossible_asks(self) -> None:
        """Raise `UsageError` if the likeliest deck leaves an ask with no chance."""
        best = [self._logs.argmax()]
        logs = self._chances(self._decks[best], self._lucks[best])[:, 0]
        for note, log in zip(self._moment.asks, logs, strict=True):
            if log <= np.log(_LEAST_CHANCE):
                bot = cast(Bot, self._chairs[note.player])
                raise UsageError(
                    f"line {note.line}: no deck was found in which {bot.name} makes this ask and "
                    "the others without a lapse; allow for lapses, as with a lapse of 0.1"
                )

    def _next_power(self) -> float:
        """Return the highest power, up to 1, at which enough of the sample stays in effect."""

        def surplus(power: float) -> float:
            return effective_share(self._weights(power)) - _KEPT_SHARE

        return 1.0 if surplus(1) >= 0 else brentq(surplus, self._power, 1)

    def _weights(self, power: float) -> Floats:
        """Return the weights that would take the population to a higher power."""
        return np.exp((power - self._power) * (self._logs - self._logs.max()))

    def _chances(self, decks: Decks, lucks: np.ndarray) -> Floats:
        """Return (asks, decks): the log of each ask's chance, which is 0 for the writer's own."""
        moment = self._moment
        chances = np.ones((len(moment.asks), len(decks)))
        for start in range(0, len(decks), BATCH):
            part = slice(start, start + BATCH)
            rules = moment.transcript.rules
            seated = seat(self._chairs, rules, self._seed, lucks[part], 0, decks[part])
            for number, found in chances_along(seated, moment.script):
                chances[number, part] = with_lapse(*found, self._lapses[moment.asks[number].player])
        return np.log(np.maximum(chances, _LEAST_CHANCE))
