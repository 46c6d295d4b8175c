"""Batches that several seatings share, so that a bot in Python is called for many games at once.

A pool has hundreds of seatings, each with few deals, and a call costs much the same however few
its games.
"""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from gofish_lab.base.outcomes import Outcomes
from gofish_lab.classic.bots.memory.lanes import memory_packs, times_needed
from gofish_lab.classic.bots.programs.code import ProgramCode
from gofish_lab.classic.bots.protocol import Bot
from gofish_lab.classic.bots.seated import BATCH, SeatedBots, Sitter
from gofish_lab.classic.engine.rules import Rules
from gofish_lab.classic.engine.tables import Tables
from gofish_lab.loading import deadline
from gofish_lab.simd.lanes import LANES

Numbers = NDArray[np.integer]


def may_share(bots: Sequence[Bot], seatings: Numbers, deals: range) -> NDArray[np.bool_]:
    """Return whether each seating may share a batch.

    None may under a time limit, which a larger batch could run out.
    """
    has_room = 2 * _lanes_for(deals) <= BATCH and not deadline.limit()
    is_apart = np.array([_plays_apart(bot) for bot in bots])
    return np.all(~is_apart[seatings] & has_room, axis=1)


def _plays_apart(bot: Bot) -> bool:
    """Say whether a bot is a program, wants small batches, or has had its games played ahead."""
    return isinstance(bot.code, ProgramCode) or bool(bot.most_games) or bot.scripts is not None


def shared_outcomes(
    bots: Sequence[Bot], seatings: Numbers, numbers: Numbers, rules: Rules, seed: int, deals: range
) -> Iterator[tuple[Numbers, Outcomes]]:
    """Play the seatings that have these numbers, and yield each batch's numbers and outcomes."""
    # Seatings with the same bots in Python, in the same chairs, go side by side.
    is_in_python = np.array([not bot.compiled for bot in bots])[seatings[numbers]]
    in_order = numbers[np.lexsort(np.where(is_in_python, seatings[numbers], -1).T)]
    lanes = _lanes_for(deals)
    for part in np.array_split(in_order, -(-len(in_order) // (BATCH // lanes))):
        lane_deals = np.tile(deals.start + np.arange(lanes), len(part))
        times = times_needed([bots[index] for index in np.unique(seatings[part])])
        tables = Tables(rules, seatings.shape[1], seed, lane_deals, part.repeat(lanes), times=times)
        tables.play_only(lane_deals < deals.stop)
        outcomes = _SharedSeats(tables, bots, seatings[part]).play().outcomes()
        yield part, outcomes.split(len(part)).first(len(deals))


def _lanes_for(deals: range) -> int:
    """Return the games that one seating takes up in a batch, which is a whole number of packs."""
    return -(-len(deals) // LANES) * LANES


class _SharedSeats(SeatedBots):
    """Plays tables whose packs are divided equally among some seatings, in order."""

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
