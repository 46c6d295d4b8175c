"""Flat Monte Carlo search: try each ask in sampled worlds, and let Sharp play them out."""

import numpy as np
from numpy.typing import NDArray

from gofish_lab.classic.bots.choosing import pick_ask
from gofish_lab.classic.bots.memory.bot import memory_bot
from gofish_lab.classic.bots.memory.lanes import mark_remembered, memory_packs
from gofish_lab.classic.engine.announce import EventLog
from gofish_lab.classic.engine.rules import CARDS, RANKS, KernelRules, kernel_rules
from gofish_lab.classic.engine.state import TABLE
from gofish_lab.classic.engine.step import books_of, share_of, step
from gofish_lab.classic.knowledge.info_state import InfoState, InfoStates, legal_ranks, noise_of
from gofish_lab.classic.knowledge.sampling import HiddenCards, sample_hidden_cards
from gofish_lab.classic.views.batched import View, info_of, tracked_cards
from gofish_lab.simd.jit import inline, kernel
from gofish_lab.simd.lanes import LANES, anywhere, narrow
from gofish_lab.simd.packs import blank_packs, lane, pack
from gofish_lab.simd.streams import random_bits

MAX_ROLLOUTS = 4096
_BOOK_WORTH = 12  # beside 60 for a win: books tell asks apart with less noise than wins alone


def search(view: View, rollouts: int) -> NDArray[np.float64]:
    """Score each ask by its mean result over rollouts in sampled worlds.

    Every ask meets the same worlds and the same random numbers.
    """
    scores = np.zeros((len(view), view.players, RANKS))
    tables = blank_packs(TABLE, 2 * LANES)
    memories = memory_packs([memory_bot("sharp")] * view.players)
    rules = kernel_rules(view.rules, view.players)
    log = EventLog.times_only()
    games = 4 * MAX_ROLLOUTS // rollouts  # Short calls, since a kernel cannot be interrupted.
    for start in range(0, len(view), games):
        part = view[start : start + games]
        infos = info_of(part)
        worlds = sample_hidden_cards(tracked_cards(part), infos, view.rules.book_size, rollouts)
        _roll_out(tables, memories, rules, log, infos, worlds, scores[start : start + games])
    return scores / rollouts


@kernel
def _roll_out(
    tables: NDArray[np.void],
    memories: NDArray[np.void],
    rules: KernelRules,
    log: EventLog,
    infos: InfoStates,
    worlds: HiddenCards,
    scores: NDArray[np.float64],
) -> None:
    """Play each legal ask to the end in every sampled world, and add the results to `scores`."""
    t, samples = pack(tables, 1), worlds.hands.shape[1]
    for i in range(len(scores)):
        for first in range(0, samples, LANES):
            _lay_out(tables, rules, infos[i], i, worlds, first)
            for ask in range(RANKS, rules.players * RANKS):
                seat, wanted = divmod(ask, RANKS)
                if not legal_ranks(infos[i], seat) >> wanted & 1:
                    continue
                tables[1] = tables[0]
                target, rank = narrow(1 << seat), narrow(1 << wanted)
                while anywhere(target != 0):
                    step(t, rules, log, target, rank)
                    mark_remembered(t, pack(memories, 0), rules, log)
                    target, rank = pick_ask(t, pack(memories, 0).best, rules)
                values = share_of(t, rules, 0) + _BOOK_WORTH * books_of(t, 0)
                for game in range(min(LANES, samples - first)):
                    scores[i, seat, wanted] += lane(values, game)


@inline
def _lay_out(
    tables: NDArray[np.void],
    rules: KernelRules,
    info: InfoState,
    i: int,
    worlds: HiddenCards,
    first: int,
) -> None:
    """Fill the first pack with sampled worlds, in which the viewer has chair 0 and is to ask."""
    t, cells = pack(tables, 0), tables[0]
    drawn = CARDS - info.pond
    t.mover = narrow(1)
    t.drawn = narrow(drawn)
    t.asks = narrow(info.asks)
    for row in range(CARDS // 4):
        t.deck[row] = narrow(0)
    for seat in range(rules.players):
        t.booked[seat], t.booked_twice[seat] = info.booked[seat], info.booked_twice[seat]
        t.holds[seat], t.lacks[seat] = info.holds[seat], info.lacks[seat]
    for game in range(LANES):
        sample = min(first + game, worlds.hands.shape[1] - 1)
        cells.key[game] = random_bits(~noise_of(info.luck), np.uint64(sample))
        for seat in range(rules.players):
            ones = twos = 0
            for rank in range(RANKS):
                count = worlds.hands[i, sample, seat, rank]
                ones, twos = ones | (count & 1) << rank, twos | (count >> 1) << rank
            cells.ones[seat, game], cells.twos[seat, game] = ones, twos
        for card in range(drawn, CARDS):
            cells.deck[card >> 2, game] |= worlds.ponds[i, sample, card - drawn] << 4 * (card & 3)
