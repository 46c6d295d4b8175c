"""Models of forgetting: one viewer's list of facts about its opponents, on lanes.

Every bot and view gets them from here. A list is fed from the public log: as a game goes on, for a
bot in a chair, or from its start, for a view.
"""

import math

import numpy as np
from numpy.typing import NDArray

import gofish_lab.classic.knowledge.luck as luck
from gofish_lab.classic.engine.announce import learn, stamp
from gofish_lab.classic.engine.events import ASK, BOOK, DEALT_BOOK, decode
from gofish_lab.classic.engine.rules import MAX_PLAYERS, RANKS, Ints
from gofish_lab.classic.engine.state import ALL_RANKS
from gofish_lab.classic.knowledge.info_state import InfoState, seat_of
from gofish_lab.classic.knowledge.memory import FOREVER, Memory
from gofish_lab.classic.knowledge.windows import stamped_from
from gofish_lab.simd.jit import inline, kernel
from gofish_lab.simd.lanes import (
    LANES,
    Lanes,
    anywhere,
    narrow,
    popcount,
    where,
    which_lanes,
    widen,
)
from gofish_lab.simd.packs import Pack, lane, pack
from gofish_lab.simd.sets import has, take_lowest
from gofish_lab.simd.streams import random_bits

FactLists = NDArray[np.void]  # packs of `FACT_LIST`

_WIDE, _ONE = (np.uint64, (LANES,)), (np.uint16, (LANES,))
_EACH_SEAT = np.uint16, (MAX_PLAYERS, LANES)
_EACH_FACT = np.uint16, (MAX_PLAYERS * RANKS, LANES)

FACT_LIST = np.dtype(
    [
        # Whose list it is, and how far the game has got. The caller fills these in.
        ("game_key", *_WIDE),
        ("column", *_WIDE),  # of the log
        *((name, *_ONE) for name in ("chair", "players", "book_size", "events", "turn")),
        # The list.
        ("key", *_WIDE),
        ("read", *_ONE),  # how many events it has taken in
        ("booked", *_ONE),  # ranks
        ("holds", *_EACH_SEAT),
        ("lacks", *_EACH_SEAT),
        ("shown_at", *_EACH_FACT),  # twice its event, and 1 more if of the event's player
        ("fades_at", *_EACH_FACT),  # the first turn in which it is not recalled
        # What the viewer recalls of it now.
        ("recalls_holds", *_EACH_SEAT),
        ("recalls_lacks", *_EACH_SEAT),
        # Working space: the event in hand, its turn and luck, and the life of a fact it shows.
        ("luck", *_WIDE),
        *((name, *_ONE) for name in ("word", "word_turn", "life")),
    ]
)


@inline
def clear(facts: Pack) -> None:
    """Empty a pack's lists of facts, and give each the luck of its game and chair."""
    facts.key = luck.luck_key(facts.game_key, widen(facts.chair))
    facts.read = facts.booked = narrow(0)
    for seat in range(MAX_PLAYERS):
        facts.holds[seat] = facts.lacks[seat] = narrow(0)


@kernel
def read_on(lists: FactLists, log: Ints, memory: Memory) -> None:
    """Bring lists up to date with the log, and work out what is recalled."""
    for index in range(len(lists)):
        facts, cells = pack(lists, index), lists[index]
        players = max(2, min(lane(facts.players, 0), MAX_PLAYERS))
        while anywhere(facts.read < facts.events):
            is_new = facts.read < facts.events
            games = which_lanes(is_new)
            while games:
                game, games = take_lowest(games)
                at = np.uint64(game)  # Unsigned, it needs no test for counting from the end.
                word = log[cells.read[at], cells.column[at]]
                cells.word[at], cells.word_turn[at] = word, decode(word)[5]
            _notice(lists, index, players, memory, where(is_new, facts.word, 0))
            if memory.capacity < FOREVER:
                _drop_oldest(facts, players, memory.capacity)
            facts.read += is_new
        _recall(facts, players, memory)


@inline
def copy_recalled(facts: Pack, game: int, info: InfoState) -> None:
    """Overwrite an information state's knowledge of opponents with what one list recalls."""
    for seat in range(1, info.players):
        info.holds[seat] = lane(facts.recalls_holds[seat], game)
        info.lacks[seat] = lane(facts.recalls_lacks[seat], game)


def copy_lists(lists: FactLists, first: int, sources: NDArray[np.intp]) -> None:
    """Overwrite the lists of one game's draws, each with that of its source among them.

    They fill whole packs, from the lane `first`. Each keeps its own luck.
    """
    part = lists[first // LANES : (first + len(sources)) // LANES]
    players = int(part["players"][0, 0])
    for name, rows in ("holds", 1), ("lacks", 1), ("shown_at", RANKS), ("fades_at", RANKS):
        field = part[name][:, rows : players * rows]
        copies = field[sources // LANES, :, sources % LANES]
        field[...] = copies.reshape(len(part), LANES, -1).swapaxes(1, 2)


@inline
def _notice(lists: FactLists, index: int, players: int, memory: Memory, word: Lanes) -> None:
    """Take in one event in each game, or none where its kind is 0."""
    facts = pack(lists, index)
    kind, player, target, rank, _, _ = decode(word)
    player = where(kind != 0, 1 << seat_of(facts, player), 0)
    target = where(kind == ASK, 1 << seat_of(facts, target), 0)
    rank = (1 << rank) & ALL_RANKS

    is_last_book = (kind == BOOK) & ((facts.book_size == 4) | (facts.booked & rank != 0))
    in_play = ~where(is_last_book, rank, 0)
    facts.booked |= where((kind == BOOK) | (kind == DEALT_BOOK), rank, 0)

    tickets = luck.tickets_under(memory.attention)
    is_chancy = tickets < luck.TICKETS or memory.half_life < math.inf
    if is_chancy and anywhere((kind != 0) & (rank & in_play != 0)):
        facts.luck = random_bits(facts.key, widen(facts.read))
    if tickets < luck.TICKETS:
        is_between_others = (kind == ASK) & ~has(player | target, 0)
        is_missed = is_between_others & (narrow(facts.luck >> luck.NOTICING) >= tickets)
        player, target = where(is_missed, 0, player), where(is_missed, 0, target)

    for seat in range(1, players):
        holds, lacks, shown = learn(
            facts.holds[seat], facts.lacks[seat], seat, kind, player, target, rank
        )
        facts.holds[seat] = holds = where(memory.keeps_holds, holds & in_play, 0)
        facts.lacks[seat] = lacks = where(memory.keeps_lacks, lacks & in_play, 0)
        shown &= holds | lacks
        if anywhere(shown != 0):
            if memory.capacity < FOREVER or memory.events < FOREVER:
                stamp(facts.shown_at, seat, shown, 2 * facts.read + has(player, seat))
            if _fades(memory):
                life = _life(lists, index, memory, has(player, seat))
                stamp(facts.fades_at, seat, shown, facts.word_turn + life)


@inline
def _fades(memory: Memory) -> bool:
    """Return whether facts stop being recalled as turns pass."""
    return memory.half_life < math.inf or memory.turns < FOREVER


@inline
def _life(lists: FactLists, index: int, memory: Memory, is_player: Lanes) -> Lanes:
    """Return the turns for which a new fact is recalled: while its luck < 2^(-age / half-life)."""
    if memory.half_life == math.inf:
        return narrow(memory.turns)
    facts, cells = pack(lists, index), lists[index]
    of_player, of_target = facts.luck >> luck.OF_PLAYER, facts.luck >> luck.OF_TARGET
    facts.life = where(is_player, narrow(of_player), narrow(of_target))
    for game in range(LANES):
        life = 1 + memory.half_life * luck.HALF_LIVES[cells.life[game]]
        cells.life[game] = np.int32(life if life < memory.turns else memory.turns)
    return facts.life


@inline
def _drop_oldest(facts: Pack, players: int, capacity: int) -> None:
    """Drop the oldest facts from each list until it is within the capacity."""
    count = narrow(0)
    for seat in range(1, players):
        count += popcount(facts.holds[seat] | facts.lacks[seat])
    while anywhere(count > capacity):
        oldest = ~narrow(0)
        its_seat = its_rank = narrow(0)
        for seat in range(1, players):
            listed = where(count > capacity, facts.holds[seat] | facts.lacks[seat], 0)
            before = oldest
            for rank in range(RANKS):
                shown_at = facts.shown_at[seat * RANKS + rank]
                is_older = has(listed, rank) & (shown_at < oldest)
                oldest = where(is_older, shown_at, oldest)
                its_rank = where(is_older, 1 << rank, its_rank)
            its_seat = where(oldest != before, seat, its_seat)
        for seat in range(1, players):
            kept = ~where(its_seat == seat, its_rank, 0)
            facts.holds[seat] &= kept
            facts.lacks[seat] &= kept
        count -= count > capacity


@inline
def _recall(facts: Pack, players: int, memory: Memory) -> None:
    """Work out which of the listed facts are recalled now.

    A fact that has faded, or lies outside a window, stays in the list but is not recalled.
    """
    for seat in range(1, players):
        recalled = narrow(ALL_RANKS)
        if memory.events < FOREVER:
            oldest = where(facts.events > memory.events, facts.events - memory.events, 0)
            recalled &= stamped_from(facts.shown_at, seat, 2 * oldest)
        if _fades(memory):
            recalled &= stamped_from(facts.fades_at, seat, facts.turn + 1)
        facts.recalls_holds[seat] = facts.holds[seat] & recalled
        facts.recalls_lacks[seat] = facts.lacks[seat] & recalled
