"""Batches that several seatings share, so that a bot in Python is called for many games at once.

A pool has hundreds of seatings, each with few deals, and a call costs much the same however few
its games.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from gofish_lab.base.errors import BotError, Fault, bot_error, culprit_of
from gofish_lab.base.outcomes import Outcomes
from gofish_lab.classic.bots.memory.lanes import memory_packs, times_needed
from gofish_lab.classic.bots.programs.code import ProgramCode
from gofish_lab.classic.bots.protocol import Bot
from gofish_lab.classic.bots.seated import BATCH, SeatedBots, Sitter, seat
from gofish_lab.classic.engine.rules import Rules
from gofish_lab.classic.engine.tables import Tables
from gofish_lab.loading import deadline
from gofish_lab.simd.lanes import LANES

Numbers = NDArray[np.integer]


def may_share(bots: Sequence[Bot], seatings: Numbers, deals: range) -> NDArray[np.bool_]:
    """Return whether each seating may share a batch.

    None may under a time limit, which a larger batch could run out.
    """
    has_room = 0 < 2 * _lanes_for(deals) <= BATCH and not deadline.limit()
    is_apart = np.array([_plays_apart(bot) for bot in bots])
    return np.all(~is_apart[seatings] & has_room, axis=1)


def _plays_apart(bot: Bot) -> bool:
    """Say whether a bot is a program, wants small batches, or has had its games played ahead."""
    return isinstance(bot.code, ProgramCode) or bool(bot.most_games) or bot.scripts is not None


def shared_outcomes(
    bots: Sequence[Bot], seatings: Numbers, numbers: Numbers, rules: Rules, seed: int, deals: range
) -> Iterator[tuple[Numbers, Outcomes]]:
    """Play the seatings that have these numbers, and yield each batch's numbers and outcomes."""
    for part in _batches(bots, seatings, numbers, BATCH // _lanes_for(deals)):
        yield part, _play_or_blame(bots, seatings[part], part, rules, seed, deals)


def _batches(bots: Sequence[Bot], seatings: Numbers, numbers: Numbers, size: int) -> list[Numbers]:
    """Divide some seatings, by their numbers, into batches of at most so many.

    Those with the same bots in Python, in the same chairs, go side by side. Classes and objects
    have the same chairs throughout a batch, so that each chair has one instance, as in a match.
    """
    python_seatings = _only([not bot.compiled for bot in bots], seatings)
    class_seatings = _only([not bot.stateless for bot in bots], seatings)
    groups = defaultdict(list)
    for number in sorted(numbers, key=python_seatings.__getitem__):
        groups[class_seatings[number]].append(number)
    return [
        part for group in groups.values() for part in np.array_split(group, -(-len(group) // size))
    ]


def _only(is_kept: Sequence[bool], seatings: Numbers) -> list[tuple[int, ...]]:
    """Return the seatings with -1 in place of each bot that is not kept."""
    return list(map(tuple, np.where(np.array(is_kept)[seatings], seatings, -1).tolist()))


def _play_or_blame(
    bots: Sequence[Bot], seatings: Numbers, numbers: Numbers, rules: Rules, seed: int, deals: range
) -> Outcomes:
    """Return the outcomes of `_play`. After a fault, raise it from a seating that plays alone.

    An error that no one game explains names the first of its view, so that view should be small.
    """
    try:
        return _play(bots, seatings, numbers, rules, seed, deals)
    except BotError as error:
        fault = error.fault or Fault(str(error))
        culprit = culprit_of(error)
    for n in np.argsort(numbers):
        chairs = [bots[index] for index in seatings[n]]
        seat(chairs, rules, seed, np.array(deals), numbers[n]).play()
    hint = "It happened in a batch of several seatings, and not when each was played alone."
    raise bot_error(fault._replace(replay_hint=hint), culprit)


def _play(
    bots: Sequence[Bot], seatings: Numbers, numbers: Numbers, rules: Rules, seed: int, deals: range
) -> Outcomes:
    """Play some seatings, which have these numbers, as one batch."""
    lanes = _lanes_for(deals)
    lane_deals = np.tile(deals.start + np.arange(lanes), len(seatings))
    times = times_needed([bots[index] for index in np.unique(seatings)])
    tables = Tables(rules, seatings.shape[1], seed, lane_deals, numbers.repeat(lanes), times=times)
    tables.play_only(lane_deals < deals.stop)
    outcomes = _SharedSeats(tables, bots, seatings).play().outcomes()
    return outcomes.split(len(seatings)).first(len(deals))


def _lanes_for(deals: range) -> int:
    """Return the games that one seating takes up in a batch, which is a whole number of packs."""
    return -(-len(deals) // LANES) * LANES


class _SharedSeats(SeatedBots):
    """Plays tables whose packs are divided equally among some seatings, in order.

    Its `chairs` are the first seating's. Only scripts and time limits would need each game's, and
    `may_share` keeps those out.
    """

    def __init__(self, tables: Tables, bots: Sequence[Bot], seatings: Numbers) -> None:
        self._bots = bots
        self._seatings = seatings
        self._by_pack = seatings.repeat(len(tables.packs) // len(seatings), axis=0)
        super().__init__(tables, self._chairs_in(0))

    def _arranged(self) -> tuple[NDArray[np.void], dict[int, Sitter]]:
        """Return each seating's pack of memories, and a sitter for each bot in each chair."""
        sitters = [
            Sitter(self._bots[index], chair, np.flatnonzero(column == index))
            for chair, column in enumerate(self._by_pack.T)
            for index in np.unique(column)
        ]
        return memory_packs(self._bots, self._seatings), dict(enumerate(sitters))

    def _chairs_in(self, row: int) -> Sequence[Bot]:
        """Return the bots at one game of the batch."""
        return [self._bots[index] for index in self._by_pack[row // LANES]]
