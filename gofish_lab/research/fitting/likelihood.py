"""The likelihood of a player's asks under one bot, at each of many lapses.

What a bot recalls may hang on luck that lasts all game: a fact that is old and still unused was
probably forgotten. So each game is followed under many draws of that luck, and each draw is weighed
by the asks so far. For a memory bot, the draws are resampled too, which makes it a particle filter.
"""

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gofish_lab.classic.bots.likelihood import (
    Chances,
    Floats,
    chances_along,
    chances_of_any,
    with_lapse,
)
from gofish_lab.classic.bots.luck_probe import Luck, luck_in, with_fresh_luck
from gofish_lab.classic.bots.protocol import Bot
from gofish_lab.classic.bots.seated import SeatedBots, as_script, off_the_record, seat
from gofish_lab.classic.engine.rules import RANKS
from gofish_lab.classic.knowledge.facts import HOLDS
from gofish_lab.classic.knowledge.models import copy_lists
from gofish_lab.research.fitting.games import SeenGame
from gofish_lab.simd.jit import kernel
from gofish_lab.simd.streams import TRAINING_DEALS
from gofish_lab.stats.resampling import effective_share, resampled
from gofish_lab.tournament.chunk import Chunk

_GAMES_AT_ONCE = 8192  # counting each draw
_PROBED_GAMES = 8
_PROBED_DRAWS = 4
_WHERE = "It was following a fitted game, whatever the seed and deal say."
_RESAMPLED_BELOW = 0.5  # of the draws in effect
_COMMON_LAPSES = 0.02, 0.7  # Resampling serves these best.


class Draws(NamedTuple):
    """How many draws of a bot's luck each game gets."""

    lasting: int = 1  # of the luck that lasts all game
    fresh: int = 1  # for each of those, of the luck that is new at each ask
    seed: int = 0


class Followed(NamedTuple):
    """What following some games shows."""

    log_likelihoods: Floats  # (games, lapses)
    asks: int  # that the player made
    # (asks, 3), where the table knew of a sure hit: the age of the newest, whether the player took
    # one, and the chance that the bot would, at the first lapse.
    known_hits: Floats
    effective_draws: Floats  # (games,): the lasting ones still in effect, at the last lapse


@dataclass(frozen=True, eq=False)
class Follow:
    """A job that follows a bot through games which have the same rules, table and chair."""

    games: Sequence[SeenGame]
    first: int  # the number of the first, among the player's games
    lapses: Floats
    draws: Draws
    lists_hits: bool = False

    def __call__(self, chunk: Chunk, bots: Sequence[Bot]) -> Followed:
        step = max(_GAMES_AT_ONCE // (self.draws.lasting * self.draws.fresh), 1)
        parts = []
        with off_the_record(_WHERE):
            for start in range(0, len(self.games), step):
                games = self.games[start : start + step]
                parts.append(_Filter(self, bots[0], games, self.first + start).run())
        return joined(parts)


@dataclass(frozen=True, eq=False)
class Probe:
    """A job that finds which kinds of luck sway a bot, in games such as `Follow` takes."""

    games: Sequence[SeenGame]

    def __call__(self, chunk: Chunk, bots: Sequence[Bot]) -> Luck:
        games = self.games[:_PROBED_GAMES]
        script = as_script([game.asks for game in games]).repeat(_PROBED_DRAWS, axis=2)

        def deal(seed: int) -> SeatedBots:
            return _seated(bots[0], games, 0, Draws(_PROBED_DRAWS, 1, seed))

        with off_the_record(_WHERE):
            return luck_in(deal, script)


def joined(parts: Sequence[Followed]) -> Followed:
    """Return what all of some parts show."""
    log_likelihoods, asks, known_hits, draws = zip(*parts, strict=True)
    return Followed(np.vstack(log_likelihoods), sum(asks), np.vstack(known_hits), np.hstack(draws))


def _seated(bot: Bot, games: Sequence[SeenGame], first: int, draws: Draws) -> SeatedBots:
    """Deal each game once for each draw. A seating's number picks the luck that lasts.

    The deals' numbers are no tournament's, or one draw could be a simulated player's true luck.
    """
    game, lasting, _ = np.indices((len(games), draws.lasting, draws.fresh)).reshape(3, -1)
    one = games[0]
    chairs = [bot if chair == one.chair else None for chair in range(one.players)]
    decks = np.array([each.deck for each in games], np.int8)[game]
    return seat(chairs, one.rules, draws.seed, TRAINING_DEALS + first + game, lasting, decks)


class _Filter:
    """Some games, each with its draws side by side. Weights are (games, lapses, lasting draws)."""

    def __init__(self, job: Follow, bot: Bot, games: Sequence[SeenGame], first: int) -> None:
        self._job = job
        self._chair = games[0].chair
        self._shape = len(games), job.draws.lasting, job.draws.fresh
        self._each = job.draws.lasting * job.draws.fresh
        self._script = as_script([game.asks for game in games])
        self._seated = _seated(bot, games, first, job.draws)
        self._rng = np.random.default_rng([job.draws.seed, first])
        self._weights = np.full(
            (len(games), len(job.lapses), job.draws.lasting), 1 / job.draws.lasting
        )
        is_common = (job.lapses >= _COMMON_LAPSES[0]) & (job.lapses <= _COMMON_LAPSES[1])
        self._guides = is_common / is_common.sum() if is_common.any() else np.ones(len(is_common))

    def run(self) -> Followed:
        """Make the games' asks, and weigh the draws by each of the player's."""
        log_likelihoods = np.zeros((self._shape[0], len(self._job.lapses)))
        known_hits = [np.zeros((0, 3))]
        asks = 0
        for number, chances in chances_along(self._seated, self._steps()):
            is_mover = self._seated.tables.mover[:: self._each] == self._chair
            asking = np.flatnonzero(is_mover & (self._script[number, 0] >= 0))
            if self._job.lists_hits and len(asking):
                known_hits.append(self._known_hits(asking, self._script[number][:, asking]))
            by_draw = self._by_draw(chances, asking)
            _weigh(asking, *by_draw, self._job.lapses, self._weights, log_likelihoods)
            asks += len(asking)
            if self._seated.lists and self._each > 1:
                self._resample(asking)
        effective_draws = 1 / np.square(self._weights[:, -1]).sum(axis=1)
        return Followed(log_likelihoods, asks, np.vstack(known_hits), effective_draws)

    def _steps(self) -> Iterator[NDArray[np.int16]]:
        """Return the steps of the script for all the draws, which get any fresh luck on the way."""
        steps = (np.repeat(made, self._each, axis=1) for made in self._script)
        if self._job.draws.fresh == 1:
            return steps
        tables = self._seated.tables
        keys = self._rng.integers(2**64, size=tables.games, dtype=np.uint64)
        return with_fresh_luck(tables, steps, itertools.repeat(keys))

    def _by_draw(self, chances: Chances, games: NDArray[np.intp]) -> Chances:
        """Return some games' chances as (games, lasting draws), averaged over the fresh luck."""
        return Chances(*(each.reshape(self._shape)[games].mean(axis=2) for each in chances))

    def _resample(self, games: NDArray[np.intp]) -> None:
        """Replace unlikely draws with copies of likely ones, in games where few are in effect.

        A copy takes what has been remembered so far, and keeps its own luck for what is to come.
        """
        for game in games.tolist():
            guide = self._guides @ self._weights[game]
            if effective_share(guide) < _RESAMPLED_BELOW:
                kept = resampled(guide, self._rng)
                copy_lists(self._seated.lists[self._chair], game * self._each, kept)
                weights = self._weights[game].take(kept, axis=1) / guide[kept]
                self._weights[game] = weights / weights.sum(axis=1, keepdims=True)

    def _known_hits(self, games: NDArray[np.intp], made: NDArray[np.int16]) -> Floats:
        """Return the rows of `Followed.known_hits` for some games' next asks."""
        view = self._seated.border.view(games * self._each)
        is_hit = (view.knowledge() == HOLDS) & view.legal
        ages = view.age.min(axis=(1, 2), where=is_hit, initial=np.iinfo(np.int16).max)
        by_chair = np.roll(is_hit, self._chair, axis=1)
        took = by_chair[np.arange(len(games)), *made]
        wanted = np.zeros((view.players, self._shape[0]), np.int16)
        wanted[:, games] = (by_chair << np.arange(RANKS)).sum(axis=2).T
        chances = self._by_draw(chances_of_any(self._seated, wanted.repeat(self._each, 1)), games)
        expected = (self._weights[games, 0] * with_lapse(*chances, self._job.lapses[0])).sum(axis=1)
        return np.column_stack([ages, took, expected])[is_hit.any(axis=(1, 2))]


@kernel
def _weigh(
    games: NDArray[np.intp],
    attentive: Floats,
    lapsing: Floats,
    lapses: Floats,
    weights: Floats,
    log_likelihoods: Floats,
) -> None:
    """Weigh some games' draws by their chances of an ask, and add the log of its mean chance."""
    for row, game in enumerate(games):
        for index, lapse in enumerate(lapses):
            own = weights[game, index]
            total = 0.0
            for draw in range(len(own)):
                own[draw] *= with_lapse(attentive[row, draw], lapsing[row, draw], lapse)
                total += own[draw]
            log_likelihoods[game, index] += np.log(total)
            scale = 1 / total
            for draw in range(len(own)):
                own[draw] *= scale
