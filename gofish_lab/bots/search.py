"""Flat Monte Carlo search: try each ask in sampled worlds, and let Sharp play them out."""

import numpy as np
from numpy.typing import NDArray

from gofish_lab.bots.memory_kernels import MINDS, memory_ask
from gofish_lab.bots.sampling import Worlds, sample_worlds
from gofish_lab.engine.jit import inline, kernel
from gofish_lab.engine.knowledge import FOREVER, Records
from gofish_lab.engine.lanes import LANES, anywhere, narrow
from gofish_lab.engine.packs import blank_packs, lane, pack
from gofish_lab.engine.rules import CARDS, RANKS, Setup, setup_for
from gofish_lab.engine.sight import Sight
from gofish_lab.engine.state import TABLE
from gofish_lab.engine.step import books_of, share_of, step
from gofish_lab.engine.streams import number
from gofish_lab.engine.view import View

MAX_ROLLOUTS = 4096
_BOOK_WORTH = 12  # beside 60 for a win: books tell asks apart with less noise than wins alone


def search(view: View, rollouts: int) -> NDArray[np.float64]:
    """Every ask meets the same worlds and the same random numbers."""
    scores = np.zeros((len(view), view.players, RANKS))
    tables, minds = blank_packs(TABLE, 2 * LANES), blank_packs(MINDS, LANES)
    minds["events"] = minds["turns"] = FOREVER
    rules = setup_for(view.rules, view.players)
    records = Records(np.zeros((0, 0), np.int32), False, False)
    games = 4 * MAX_ROLLOUTS // rollouts  # Short calls, since a kernel cannot be interrupted.
    for start in range(0, len(view), games):
        part = view[start : start + games]
        worlds = sample_worlds(part, rollouts)
        _roll_out(tables, minds, rules, records, part._sight, worlds, scores[start : start + games])
    return scores / rollouts


@kernel
def _roll_out(
    tables: NDArray[np.void],
    minds: NDArray[np.void],
    rules: Setup,
    records: Records,
    sight: Sight,
    worlds: Worlds,
    scores: NDArray[np.float64],
) -> None:
    t, samples = pack(tables, 1), worlds.hands.shape[1]
    for i in range(len(scores)):
        for first in range(0, samples, LANES):
            _lay_out(tables, rules, sight, i, worlds, first)
            for ask in range(RANKS, rules.players * RANKS):
                seat, wanted = divmod(ask, RANKS)
                if not sight.legal[i, seat] >> wanted & 1:
                    continue
                tables[1] = tables[0]
                target, rank = narrow(1 << seat), narrow(1 << wanted)
                while anywhere(target != 0):
                    step(t, rules, records, target, rank)
                    target, rank = memory_ask(t, pack(minds, 0), rules, records)
                values = share_of(t, rules, 0) + _BOOK_WORTH * books_of(t, 0)
                for game in range(min(LANES, samples - first)):
                    scores[i, seat, wanted] += lane(values, game)


@inline
def _lay_out(
    tables: NDArray[np.void], rules: Setup, sight: Sight, i: int, worlds: Worlds, first: int
) -> None:
    """Fill the first pack with sampled worlds, in which the viewer has chair 0 and is to ask."""
    t, cells, drawn = pack(tables, 0), tables[0], CARDS - sight.pond[i]
    t.mover, t.drawn, t.asks = narrow(1), narrow(drawn), narrow(sight.asks[i])
    for row in range(CARDS // 4):
        t.deck[row] = narrow(0)
    for seat in range(rules.players):
        t.booked[seat], t.booked_twice[seat] = sight.booked[i, seat], sight.booked_twice[i, seat]
        t.holds[seat], t.lacks[seat] = sight.holds[i, seat], sight.lacks[i, seat]
    for game in range(LANES):
        sample = min(first + game, worlds.hands.shape[1] - 1)
        cells.key[game] = number(~sight.noise[i], np.uint64(sample))
        for seat in range(rules.players):
            ones = twos = 0
            for rank in range(RANKS):
                count = worlds.hands[i, sample, seat, rank]
                ones, twos = ones | (count & 1) << rank, twos | (count >> 1) << rank
            cells.ones[seat, game], cells.twos[seat, game] = ones, twos
        for card in range(drawn, CARDS):
            cells.deck[card >> 2, game] |= worlds.ponds[i, sample, card - drawn] << 4 * (card & 3)
