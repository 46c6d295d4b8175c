"""The chance that a given bot makes a given ask, along a game.

A bot picks evenly among its best asks, or in a lapse among all the legal ones. So with its cards
and its luck given, the chance of an ask is a matter of counting. Callers lay out as many decks, or
draws of the luck, as they need, and weigh each by these chances. A bot with `logits` needs no
draws, as their softmax gives its chances exactly.
"""

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import softmax

from gofish_lab.classic.bots.choosing import Marks, blank_marks
from gofish_lab.classic.bots.memory.lanes import gather_best, movers_hand
from gofish_lab.classic.bots.seated import SeatedBots
from gofish_lab.classic.engine.announce import EventLog
from gofish_lab.classic.engine.rules import RANKS, KernelRules, chairs
from gofish_lab.classic.views.batched import info_of, restricted
from gofish_lab.simd.jit import inline, kernel
from gofish_lab.simd.lanes import LANES, narrow, popcount, where
from gofish_lab.simd.packs import pack, read_lanes, write_lanes
from gofish_lab.simd.sets import has

Floats = NDArray[np.float64]


class Chances(NamedTuple):
    """For each game, the chance that its mover makes some ask. It is 1 where no bot is to move."""

    attentive: Floats  # if it does not lapse
    lapsing: Floats


@inline
def with_lapse(attentive: Any, lapsing: Any, lapse: float) -> Any:
    """Return the chance of an ask, or an array of them, for a bot that lapses so often."""
    return (1 - lapse) * attentive + lapse * lapsing


def chances_along(
    seated: SeatedBots, script: Iterable[NDArray[np.int16]]
) -> Iterator[tuple[int, Chances]]:
    """Make the asks of a script. Before each that is a bot's, yield its number and its chances.

    The chances are 0 in a game whose script ends where a bot is to move.
    """
    tables = seated.tables
    each_chair = np.arange(tables.players, dtype=np.int16)[:, None]
    asks = tables.no_asks()
    for number, given in enumerate(script):
        asks[:, : tables.games] = given
        if tables.movers & seated.bot_chairs:
            seated.mark()
            yield number, _chances(seated, (asks[0] == each_chair) << (asks[1] & 15))
        tables.step(asks)


def chances_of_any(seated: SeatedBots, wanted: NDArray[np.integer]) -> Chances:
    """Return the chances of making any of some asks, at the place that `chances_along` has reached.

    `wanted` is (chairs, games), and holds the set of ranks for each target.
    """
    marks = blank_marks(*wanted.shape)
    marks[:, : wanted.shape[1]] = wanted
    return _chances(seated, marks)


def _chances(seated: SeatedBots, wanted: Marks) -> Chances:
    """Return the part of each mover's best asks, and of its legal ones, that is wanted."""
    tables = seated.tables
    counts = np.empty((4, wanted.shape[1]), np.int16)
    table = tables.packs, seated.memories, tables.setup, tables.log
    _count_asks(*table, seated.marks, seated.bot_chairs, wanted, counts)
    chances = Chances(*(counts[:2, : tables.games] / counts[2:, : tables.games]))
    for chair, bot in enumerate(seated.chairs):
        if bot and bot.logits and tables.movers >> chair & 1:
            view = seated.border.view_to_ask(chair)
            games = info_of(view)["row"]
            by_ask = softmax(bot.logits(restricted(view, bot.memory)), axis=(1, 2))
            by_seat = np.roll(wanted[:, games], -chair, axis=0).T
            is_wanted = by_seat[:, :, None] >> np.arange(RANKS) & 1
            chances.attentive[games] = (by_ask * is_wanted).sum(axis=(1, 2))
    return chances


@kernel
def _count_asks(
    tables: NDArray[np.void],
    memories: NDArray[np.void],
    rules: KernelRules,
    log: EventLog,
    marks: Marks,
    bots: int,
    wanted: Marks,
    counts: NDArray[np.int16],
) -> None:
    """Write each mover's wanted best and wanted legal asks, and then all of each, into (4, games).

    All four are 1 where the mover is not in the set `bots`.
    """
    for index in range(len(tables)):
        t = pack(tables, index)
        column = index * LANES
        gather_best(t, pack(memories, 0), rules, log, marks, column)
        hand = movers_hand(t, rules)
        wanted_best = wanted_legal = all_best = all_legal = narrow(0)
        for chair in chairs(rules):
            best = pack(memories, 0).best[chair]
            legal = where(has(t.targets, chair), hand, 0)
            ranks = read_lanes(wanted, (chair, column))
            wanted_best += popcount(best & ranks)
            wanted_legal += popcount(legal & ranks)
            all_best += popcount(best)
            all_legal += popcount(legal)
        is_bot = t.mover & bots != 0
        write_lanes(counts, (0, column), where(is_bot, wanted_best, 1))
        write_lanes(counts, (1, column), where(is_bot, wanted_legal, 1))
        write_lanes(counts, (2, column), where(is_bot, all_best, 1))
        write_lanes(counts, (3, column), where(is_bot, all_legal, 1))
