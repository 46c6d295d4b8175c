"""Copies of games in progress, each with the same hands and its own order of the pond."""

import copy

import numpy as np
from numpy.typing import NDArray

from gofish_lab.classic.engine.announce import EventLog, blank_log
from gofish_lab.classic.engine.rules import CARDS
from gofish_lab.classic.engine.state import TABLE, card_at
from gofish_lab.classic.engine.tables import Tables
from gofish_lab.simd.calls import on_stack
from gofish_lab.simd.jit import kernel
from gofish_lab.simd.lanes import LANES
from gofish_lab.simd.packs import blank_packs, get_field, set_field
from gofish_lab.simd.streams import branch_keys, random_bits, random_index


def branches(
    tables: Tables,
    games: NDArray[np.intp],
    count: int,
    *,
    has_new_luck: bool,
    keeps_log: bool,
) -> Tables:
    """Return `count` branches of each of some games in turn, where that is a multiple of `LANES`.

    A game that is given twice gets the same branches twice. With `has_new_luck`, each branch has
    its own random numbers from here on. Without `keeps_log`, no view can be made of them.
    """
    rows = games.repeat(count)
    packs = blank_packs(TABLE, len(rows))
    of_pack = rows[::LANES]
    for name in TABLE.names or ():
        packs[name] = tables.packs[name][of_pack // LANES, ..., of_pack % LANES][..., None]

    asks = get_field(packs, "asks", len(rows)).astype(np.uint64)
    numbers = np.arange(len(rows), dtype=np.uint64) % np.uint64(count)
    pond_keys, game_keys = branch_keys(get_field(packs, "key", len(rows)), asks, numbers)
    _shuffle_ponds(packs, pond_keys)
    if has_new_luck:
        set_field(packs, "key", game_keys)
        set_field(packs, "luck", random_bits(game_keys, asks))

    log = EventLog.times_only(tables.log.event_times, tables.log.turn_times)
    if keeps_log:
        events = packs["events"].max()
        log = log._replace(words=blank_log(len(rows)))
        log.words[:events, : len(rows)] = tables.log.words[:events, rows]

    found = copy.copy(tables)
    found.packs = packs
    found.log = log
    found.games = len(rows)
    found.deals = tables.deals[rows]
    found.seatings = tables.seatings[rows]
    found.movers = int(np.bitwise_or.reduce(found.field("mover")))
    return found


@kernel
def _shuffle_ponds(packs: NDArray[np.void], keys: NDArray[np.uint64]) -> None:
    """Shuffle the cards that are yet to be drawn in each game, by the stream of its key."""
    pond = on_stack(np.uint16, CARDS)
    for game in range(len(keys)):
        cells = packs[game // LANES]
        top = np.int64(cells.drawn[game % LANES])
        for card in range(top // 4 * 4, CARDS):
            pond[card] = card_at(packs, game, card)
        for card in range(top, CARDS - 1):
            other = card + random_index(keys[game], card, CARDS - card)
            pond[card], pond[other] = pond[other], pond[card]
        for row in range(top // 4, CARDS // 4):
            word = 0
            for place in range(4):
                word |= pond[4 * row + place] << 4 * place
            cells.deck[row, game % LANES] = word
