"""Following cards through the public log: the first half of deduction.

A hand is some known cards and some unseen ones. A "go fish" rules a rank out for the unseen cards
held at the time but not for later draws, so the cards that may be of a rank are always the newest
few, and one count for each rank says all that is proven. Beside that, each unseen card has a
likelihood for each rank, which falls whenever its holder asks for something else.

Only public events go in, so all viewers of a game share one tracker, and each call reads only the
events since the last.

The array `tracked` has shape (rows, games, chairs, 16). Its rows are:

- `KNOWN`: for each rank, the cards that the chair is known to hold.
- `OPEN`: for each rank, how many of its unseen cards may be of that rank.
- `PASSED`: for each rank, the cards that it left in others' hands, in plain sight, at its last ask.
- `TALLIES`: counts of its unseen cards (`UNSEEN`), asks worse than one that everyone knew it had
  (`LAPSES`), sure hits taken (`TAKEN`), asks made (`ASKED`), hits (`HITS`), asks for a rank that it
  had shown (`REPEATS`), and misses while a book was plainly there to take (`BOOKS_LEFT`).
- From `LIKELIHOODS` on: a row for each unseen card, oldest first.
"""

from typing import NamedTuple

import numpy as np

from gofish_lab.classic.engine.events import ASK, BOOK, DEALT_BOOK, DRAW, NO_RANK, decode
from gofish_lab.classic.engine.rules import CARDS, Ints
from gofish_lab.classic.knowledge.info_state import InfoState, InfoStates, chair_of, deck_ranks
from gofish_lab.simd.floats import (
    FloatRows,
    Floats,
    flags,
    float_rows,
    get,
    greater,
    put,
    spread,
    total,
)
from gofish_lab.simd.jit import inline, kernel
from gofish_lab.simd.lanes import LANES
from gofish_lab.simd.packs import prefetch

KNOWN, OPEN, PASSED, TALLIES, LIKELIHOODS = range(5)
UNSEEN, LAPSES, TAKEN, ASKED, HITS, REPEATS, BOOKS_LEFT = range(7)

# The opponent model: see `_weigh_choice`. Until its first lapse, the odds that an asker is careful
# are its asks, with extra for each sure hit that it took, against a fixed doubt.
_SURE_HIT_EVIDENCE, _PRIOR_DOUBT = 3, 2
_NEW_RANKS_PER_CARD = np.float32(0.5)  # Roughly the unnamed ranks held, for each unseen card.

_ONE = np.float32(1)


class CardTracker(NamedTuple):
    """The public logs of a batch of games, and what has been read from them so far."""

    log: Ints
    tracked: FloatRows
    spans: Ints  # (games, 2): the first event that was read, or -1, and the end

    @classmethod
    def of(cls, log: Ints, players: int) -> "CardTracker":
        """Return a tracker for a log, with nothing read yet."""
        games = log.shape[1] + 3  # Rows a power of two apart would fight over one cache set.
        tracked = float_rows(LIKELIHOODS + CARDS, games, players)
        return cls(log, tracked, np.full((games, 2), -1, np.int32))


@inline
def unseen(tracked: FloatRows, game: int, chair: int) -> int:
    """Return how many of a chair's cards the table has not seen."""
    return int(tracked[TALLIES, game, chair, UNSEEN])


@inline
def proven_of(tracked: FloatRows, info: InfoState, seat: int) -> Floats:
    """Return the cards of each rank that the log proves a seat to hold."""
    return get(tracked, (KNOWN, info.row, chair_of(info, seat)))


@inline
def fetch_ahead(tracked: FloatRows, infos: InfoStates, i: int) -> None:
    """Start loading a later game's rows, if the batch outgrows the cache."""
    if i < len(infos) > LANES:
        for chair in range(tracked.shape[2]):
            for row in range(LIKELIHOODS + 4):
                prefetch(tracked, (row, np.int64(infos[i].row), chair, np.int64(0)))


@kernel
def catch_up(tracker: CardTracker, infos: InfoStates) -> None:
    """Read the new events of these games into the tracker, or start again if a window has moved."""
    log, tracked, spans = tracker
    for i in range(len(infos)):
        info = infos[i]
        game, end = info.row, info.events
        fetch_ahead(tracked, infos, i + 2)
        if spans[game, 0] != info.oldest or spans[game, 1] > end:
            _start(log, info, tracked)
            spans[game, 0] = spans[game, 1] = info.oldest
        for at in range(spans[game, 1], end):
            kind, player, target, rank, cards, _ = decode(log[at, game])
            if kind == ASK:
                _ask(tracked, info, player, target, rank, cards)
            elif kind == DRAW:
                if at + 1 < end and decode(log[at + 1, game])[0] == BOOK:
                    rank = decode(log[at + 1, game])[3]  # The book shows what was drawn.
                _draw(tracked, info, player, rank)
            elif kind == BOOK:
                _give_up(tracked, game, player, rank, info.book_size)
            else:
                _know_nothing(tracked, info, player, unseen(tracked, game, player) - info.book_size)
        spans[game, 1] = end


@inline
def _start(log: Ints, info: InfoState, tracked: FloatRows) -> None:
    """Start tracking a game where its window opens, finding the hands' sizes by undoing events."""
    game, book_size = info.row, info.book_size
    for seat in range(info.players):
        chair, size = chair_of(info, seat), info.counts[seat] + 0
        for at in range(info.oldest, info.events):
            kind, player, target, _, cards, _ = decode(log[at, game])
            gained = cards + (kind == DRAW) - book_size * ((kind == BOOK) | (kind == DEALT_BOOK))
            size += cards * (target == chair) - gained * (player == chair)
        _know_nothing(tracked, info, chair, size)


@inline
def _know_nothing(tracked: FloatRows, info: InfoState, chair: int, size: int) -> None:
    """Reset a chair to a hand of so many unseen cards, each of any rank."""
    game, any_rank = info.row, deck_ranks(info)
    put(tracked, (KNOWN, game, chair), 0)
    put(tracked, (PASSED, game, chair), 0)
    put(tracked, (OPEN, game, chair), size * any_rank)
    put(tracked, (TALLIES, game, chair), size * flags(1 << UNSEEN))
    for card in range(size):
        put(tracked, (LIKELIHOODS + card, game, chair), any_rank)


@inline
def _draw(tracked: FloatRows, info: InfoState, chair: int, rank: int) -> None:
    """Track a draw: of a known rank, or of one more unseen card."""
    game, any_rank = info.row, deck_ranks(info)
    if rank == NO_RANK:
        put(tracked, (LIKELIHOODS + unseen(tracked, game, chair), game, chair), any_rank)
        put(tracked, (OPEN, game, chair), get(tracked, (OPEN, game, chair)) + any_rank)
        _add(tracked, TALLIES, game, chair, 1 << UNSEEN, 1)
    else:
        _add(tracked, KNOWN, game, chair, 1 << rank, 1)


@inline
def _ask(
    tracked: FloatRows, info: InfoState, asker: int, target: int, rank: int, cards: int
) -> None:
    """Track an ask: what it shows of both hands, the cards that move, and the asker's habits."""
    game = info.row
    is_repeat = tracked[KNOWN, game, asker, rank] > 0
    _reveal(tracked, game, asker, rank, 1)
    _weigh_choice(tracked, info, asker, target, rank)
    _give_up(tracked, game, target, rank, cards)
    _add(tracked, KNOWN, game, asker, 1 << rank, cards)
    _note_habits(tracked, info, asker, cards > 0, is_repeat)


@inline
def _note_habits(
    tracked: FloatRows, info: InfoState, asker: int, is_hit: bool, is_repeat: bool
) -> None:
    """Tally the asker's habits, and note the cards that it left in others' hands.

    Deduction has no use for these. They are features of learned bots.
    """
    game = info.row
    own, shown = get(tracked, (KNOWN, game, asker)), spread(0)
    for chair in range(tracked.shape[2]):
        shown += get(tracked, (KNOWN, game, chair))
    put(tracked, (PASSED, game, asker), shown - own)
    left_book = (not is_hit) & (total(own * (shown >= info.book_size)) > 0)
    habits = is_hit << HITS | is_repeat << REPEATS | left_book << BOOKS_LEFT
    _add(tracked, TALLIES, game, asker, habits, 1)


@inline
def _weigh_choice(tracked: FloatRows, info: InfoState, asker: int, target: int, rank: int) -> None:
    """Doubt the ranks that the asker did not name: with one more rank, this ask was less likely.

    The asker is taken to be either careless, picking any rank, or careful like Sharp. One lapse
    settles that it is careless, and until then each ask makes it look more careful.
    """
    game = info.row
    own = get(tracked, (KNOWN, game, asker)) > 0
    sure = hopeful = spread(0)
    for chair in range(tracked.shape[2]):
        sure = greater(sure, get(tracked, (KNOWN, game, chair)) * (chair != asker) > 0)
        hopeful = greater(hopeful, get(tracked, (OPEN, game, chair)) * (chair != asker) > 0)
    is_sure = tracked[KNOWN, game, target, rank] > 0
    is_futile = (not is_sure) & (tracked[OPEN, game, target, rank] == 0)
    lapsed = (not is_sure) & (total(own * (sure + hopeful * is_futile)) > 0)
    _add(tracked, TALLIES, game, asker, lapsed << LAPSES | is_sure << TAKEN | 1 << ASKED, 1)
    hidden = unseen(tracked, game, asker)
    if not hidden:
        return

    asked, taken = tracked[TALLIES, game, asker, ASKED], tracked[TALLIES, game, asker, TAKEN]
    odds = asked + _SURE_HIT_EVIDENCE * taken
    care = (tracked[TALLIES, game, asker, LAPSES] == 0) * odds / (odds + _PRIOR_DOUBT)
    more = _NEW_RANKS_PER_CARD * hidden
    equals = greater(sure * is_sure + hopeful * (not is_sure), flags(1 << rank))
    betters = (sure + hopeful * is_futile > 0) * (not is_sure)
    few, many = total(equals * (own + more / np.int64(info.ranks))), total(own) + more
    careful, careless = few / (few + equals) * (1 - betters), many / (many + _ONE)
    doubt = greater(care * careful + (1 - care) * careless, own)
    for card in range(LIKELIHOODS, LIKELIHOODS + hidden):
        put(tracked, (card, game, asker), get(tracked, (card, game, asker)) * doubt)


@inline
def _give_up(tracked: FloatRows, game: int, chair: int, rank: int, cards: int) -> None:
    """Track a chair's loss of all its cards of a rank: exactly `cards`, which may be 0."""
    _reveal(tracked, game, chair, rank, cards)
    others = flags(~(1 << rank))
    put(tracked, (KNOWN, game, chair), get(tracked, (KNOWN, game, chair)) * others)
    put(tracked, (OPEN, game, chair), get(tracked, (OPEN, game, chair)) * others)
    for card in range(LIKELIHOODS, LIKELIHOODS + unseen(tracked, game, chair)):
        put(tracked, (card, game, chair), get(tracked, (card, game, chair)) * others)


@inline
def _reveal(tracked: FloatRows, game: int, chair: int, rank: int, cards: int) -> None:
    """Track that a chair has at least so many of a rank, making unseen cards known as needed.

    For the bounds, the card is taken to be the oldest that could be it. That loses no possible
    hand, since a newer card can stand in for it as any other rank. For the likelihoods it may be
    any, so each remaining row becomes a blend of the card that was there and the next.
    """
    for _ in range(cards - int(tracked[KNOWN, game, chair, rank])):
        last = LIKELIHOODS + unseen(tracked, game, chair) - 1
        eligible = tracked[OPEN, game, chair, rank]
        oldest = last + 1 - int(eligible)
        odds = passed = np.float32(0)
        for card in range(oldest, last + 1):
            odds += _odds(tracked, card, game, chair, rank)
        for card in range(oldest, last):
            passed += _odds(tracked, card, game, chair, rank) / odds
            here, after = get(tracked, (card, game, chair)), get(tracked, (card + 1, game, chair))
            blend = greater(here + passed * (after - here), flags(1 << rank))  # It is not in doubt.
            put(tracked, (card, game, chair), blend)
        may_be = get(tracked, (OPEN, game, chair))
        put(tracked, (OPEN, game, chair), may_be - (may_be >= eligible))
        _add(tracked, KNOWN, game, chair, 1 << rank, 1)
        _add(tracked, TALLIES, game, chair, 1 << UNSEEN, -1)


@inline
def _odds(tracked: FloatRows, card: int, game: int, chair: int, rank: int) -> float:
    """Return the share of an unseen card's likelihood that falls on one rank."""
    tiny = np.float32(1e-9)
    whole = total(get(tracked, (card, game, chair)))
    return (tracked[card, game, chair, rank] + tiny) / (whole + tiny)


@inline
def _add(tracked: FloatRows, row: int, game: int, chair: int, columns: int, amount: int) -> None:
    """Add an amount to a set of columns in one row of a chair's tracked values."""
    put(tracked, (row, game, chair), get(tracked, (row, game, chair)) + amount * flags(columns))
