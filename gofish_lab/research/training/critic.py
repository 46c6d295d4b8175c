"""What the critic is told of a position. It sees every hand, and exists only in training.

First come the features of the learner's asks, averaged by their chances. Then, for each seat, its
books, its cards and a count of its ranks by kind: how many it holds, how many others hold, and who
is known to. Each rank goes its own way, so a sum over kinds is close to the books to come.
"""

import numpy as np
from numpy.typing import NDArray

from gofish_lab.classic.bots.learned.features import books_in_view
from gofish_lab.classic.bots.learned.network import Weights
from gofish_lab.classic.bots.learned.scoring import CHANCE, GAME, NOTE_ROWS
from gofish_lab.classic.engine.rules import MAX_PLAYERS
from gofish_lab.classic.knowledge.info_state import InfoStates, chair_of
from gofish_lab.simd.calls import on_stack
from gofish_lab.simd.floats import WIDTH, FloatRows, flags, get, multiply_add, put, spread
from gofish_lab.simd.jit import kernel
from gofish_lab.simd.lanes import LANES
from gofish_lab.simd.packs import lane, pack
from gofish_lab.simd.sets import take_lowest

HANDS = NOTE_ROWS * WIDTH  # the column at which they start
_EACH_SEAT = 2 * WIDTH
CRITIC_INPUTS = HANDS + MAX_PLAYERS * _EACH_SEAT
USUAL_SHARE = GAME  # A spare column holds what the learner has been winning at such tables.

_FIRST_KIND = np.array([0, 0, 14, 24])  # by the cards held: two kinds if no other holds, then fours
_BOOKS, _CARDS = 30, 31


def positions(packs: NDArray[np.void], infos: InfoStates, notes: Weights) -> Weights:
    """Return the critic's inputs, as (games, inputs). A smaller table has fewer inputs."""
    out = np.zeros((len(infos), HANDS + infos["players"][0] * _EACH_SEAT), np.float32)
    _write_inputs(
        packs, infos, notes.reshape(-1, NOTE_ROWS, WIDTH), out.reshape(len(out), -1, WIDTH)
    )
    out[:, GAME:HANDS] = 0
    return out


@kernel
def _write_inputs(
    packs: NDArray[np.void], infos: InfoStates, notes: FloatRows, out: FloatRows
) -> None:
    """Write the critic's inputs for each game into `out`.

    They are the mean features of its asks and then, for each seat, its hidden ranks tallied by
    kind, its lead and its hand size.
    """
    for n in range(len(notes)):
        i = int(notes[n, GAME // WIDTH, GAME % WIDTH])
        chance = notes[n, CHANCE // WIDTH, CHANCE % WIDTH]
        for row in range(NOTE_ROWS):
            put(out, (i, row), multiply_add(get(notes, (n, row)), chance, get(out, (i, row))))
    sums = on_stack(np.float32, 3, WIDTH)
    for i in range(len(infos)):
        info = infos[i]
        t, game = pack(packs, info.row // LANES), info.row % LANES
        in_hands = shown = spread(0)
        for seat in range(info.players):
            chair = chair_of(info, seat)
            in_hands += flags(lane(t.ones[chair], game)) + 2 * flags(lane(t.twos[chair], game))
            shown += flags(info.holds[seat])
        put(sums, 0, in_hands)
        put(sums, 1, shown)
        for seat in range(info.players):
            chair, row = chair_of(info, seat), NOTE_ROWS + 2 * seat
            ones, twos = int(lane(t.ones[chair], game)), int(lane(t.twos[chair], game))
            ranks = ones | twos
            while ranks:
                rank, ranks = take_lowest(ranks)
                held = (ones >> rank & 1) + 2 * (twos >> rank & 1)
                others, is_shown = int(sums[0, rank]) - held, info.holds[seat] >> rank & 1
                kind = _FIRST_KIND[held] + is_shown
                if others:
                    kind += 4 * others - 2 + 2 * (sums[1, rank] > is_shown)
                out[i, row + kind // WIDTH, kind % WIDTH] += 1
            lead = books_in_view(info, seat) - books_in_view(info, 0)
            out[i, row + 1, _BOOKS - WIDTH] = lead * info.book_size * 0.125
            out[i, row + 1, _CARDS - WIDTH] = info.counts[seat] * 0.125
