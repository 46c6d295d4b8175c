"""Following cards through the public log: the first half of deduction.

A hand is some known cards and some unseen ones. A "go fish" rules a rank out for the unseen cards
held at the time but not for later draws, so the cards that may be of a rank are always the newest
few, and one count for each rank says all that is proven. Beside that, each unseen card has a
likelihood for each rank, which falls whenever its holder asks for something else.

Only public events go in, so all viewers of a game share its notes, and each call reads only the
events since the last.
"""

from functools import cached_property

import numpy as np

from gofish_lab.engine.events import ASK, BOOK, DEALT_BOOK, DRAW, NO_RANK, decode
from gofish_lab.engine.floats import FloatRows, flags, float_rows, get, greater, put, spread, total
from gofish_lab.engine.jit import inline, kernel
from gofish_lab.engine.packs import prefetch
from gofish_lab.engine.rules import CARDS, RANKS
from gofish_lab.engine.sight import Ints, Sight
from gofish_lab.engine.state import ALL_RANKS

# Notes are (rows, games, chairs, 16). For each rank: the cards that a chair is known to hold, and
# how many of its unseen cards may be of that rank. Then tallies, and unseen cards, oldest first.
KNOWN, OPEN, TALLIES, LIKELIHOODS = range(4)
# Unseen cards; asks worse than one that everyone knew it had; sure hits taken; asks made.
UNSEEN, LAPSES, TAKEN, ASKED = range(4)

_ONE = np.float32(1)


class Notes:
    """The public logs of a batch of games, and what has been read from them so far."""

    def __init__(self, log: Ints, players: int) -> None:
        self.log, self._players = log, players

    @cached_property
    def _state(self) -> tuple[FloatRows, Ints]:
        games = len(self.log) + 3  # Rows a power of two apart would fight over one cache set.
        return float_rows(LIKELIHOODS + CARDS, games, self._players), np.full((games, 2), -1, "i4")

    def read(self, sight: Sight, book_size: int) -> FloatRows:
        """The notes, made current for the games and windows of a sight."""
        notes, spans = self._state
        _catch_up(self.log, sight, book_size, notes, spans)
        return notes


@inline
def unseen(notes: FloatRows, game: int, chair: int) -> int:
    return int(notes[TALLIES, game, chair, UNSEEN])


@inline
def fetch_ahead(notes: FloatRows, sight: Sight, i: int) -> np.int64:
    """Start loading the notes of a later game, since a batch's outgrow the cache. Returns it."""
    game = np.int64(sight.row[min(i, len(sight.row) - 1)])
    for chair in range(notes.shape[2]):
        for row in range(LIKELIHOODS + 4):
            prefetch(notes, (row, game, chair, np.int64(0)))
    return game


@kernel
def _catch_up(log: Ints, sight: Sight, book_size: int, notes: FloatRows, spans: Ints) -> None:
    for i in range(len(sight.row)):
        game, end = sight.row[i], sight.events[i]
        soon = fetch_ahead(notes, sight, i + 2)
        prefetch(log, (soon, max(spans[soon, 1], 0)))
        if spans[game, 0] != sight.oldest[i] or spans[game, 1] > end:
            _start(log, sight, i, book_size, notes)
            spans[game, 0] = spans[game, 1] = sight.oldest[i]
        for at in range(spans[game, 1], end):
            kind, player, target, rank, cards, _ = decode(log[game, at])
            if kind == ASK:
                _ask(notes, game, player, target, rank, cards)
            elif kind == DRAW:
                if at + 1 < end and decode(log[game, at + 1])[0] == BOOK:
                    rank = decode(log[game, at + 1])[3]  # The book shows what was drawn.
                _draw(notes, game, player, rank)
            elif kind == BOOK:
                _give_up(notes, game, player, rank, book_size)
            else:
                _know_nothing(notes, game, player, unseen(notes, game, player) - book_size)
        spans[game, 1] = end


@inline
def _start(log: Ints, sight: Sight, i: int, book_size: int, notes: FloatRows) -> None:
    """Find the hands' sizes when the window opens, by undoing its events."""
    game, players = sight.row[i], notes.shape[2]
    for seat in range(players):
        chair, size = (sight.chair[i] + seat) % players, sight.counts[i, seat] + 0
        for at in range(sight.oldest[i], sight.events[i]):
            kind, player, target, _, cards, _ = decode(log[game, at])
            gained = cards + (kind == DRAW) - book_size * ((kind == BOOK) | (kind == DEALT_BOOK))
            size += cards * (target == chair) - gained * (player == chair)
        _know_nothing(notes, game, chair, size)


@inline
def _know_nothing(notes: FloatRows, game: int, chair: int, size: int) -> None:
    put(notes, (KNOWN, game, chair), 0)
    put(notes, (OPEN, game, chair), size * flags(ALL_RANKS))
    put(notes, (TALLIES, game, chair), size * flags(1 << UNSEEN))
    for card in range(size):
        put(notes, (LIKELIHOODS + card, game, chair), flags(ALL_RANKS))


@inline
def _draw(notes: FloatRows, game: int, chair: int, rank: int) -> None:
    if rank == NO_RANK:
        put(notes, (LIKELIHOODS + unseen(notes, game, chair), game, chair), flags(ALL_RANKS))
        _add(notes, OPEN, game, chair, ALL_RANKS, 1)
        _add(notes, TALLIES, game, chair, 1 << UNSEEN, 1)
    else:
        _add(notes, KNOWN, game, chair, 1 << rank, 1)


@inline
def _ask(notes: FloatRows, game: int, asker: int, target: int, rank: int, cards: int) -> None:
    _reveal(notes, game, asker, rank, 1)
    _weigh_choice(notes, game, asker, target, rank)
    _give_up(notes, game, target, rank, cards)
    _add(notes, KNOWN, game, asker, 1 << rank, cards)


@inline
def _weigh_choice(notes: FloatRows, game: int, asker: int, target: int, rank: int) -> None:
    """Doubt the ranks that the asker did not name: with one more rank, this ask was less likely.

    The asker is taken to be either careless, picking any rank, or careful like Sharp. One lapse
    settles that it is careless, and until then each ask makes it look more careful.
    """
    own, sure, hopeful = get(notes, (KNOWN, game, asker)) > 0, spread(0), spread(0)
    for chair in range(notes.shape[2]):
        sure = greater(sure, get(notes, (KNOWN, game, chair)) * (chair != asker) > 0)
        hopeful = greater(hopeful, get(notes, (OPEN, game, chair)) * (chair != asker) > 0)
    is_sure = notes[KNOWN, game, target, rank] > 0
    is_futile = (not is_sure) & (notes[OPEN, game, target, rank] == 0)
    lapsed = (not is_sure) & (total(own * (sure + hopeful * is_futile)) > 0)
    _add(notes, TALLIES, game, asker, lapsed << LAPSES | is_sure << TAKEN | 1 << ASKED, 1)

    odds = notes[TALLIES, game, asker, ASKED] + 3 * notes[TALLIES, game, asker, TAKEN]
    care = (notes[TALLIES, game, asker, LAPSES] == 0) * odds / (odds + 2)
    hidden = unseen(notes, game, asker)
    more = np.float32(0.5) * hidden  # Roughly the ranks that it holds but has not named.
    equals = greater(sure * is_sure + hopeful * (not is_sure), flags(1 << rank))
    betters = (sure + hopeful * is_futile > 0) * (not is_sure)
    few, many = total(equals * (own + more / RANKS)), total(own) + more
    careful, careless = few / (few + equals) * (1 - betters), many / (many + _ONE)
    doubt = greater(care * careful + (1 - care) * careless, own)
    for card in range(LIKELIHOODS, LIKELIHOODS + hidden):
        put(notes, (card, game, asker), get(notes, (card, game, asker)) * doubt)


@inline
def _give_up(notes: FloatRows, game: int, chair: int, rank: int, cards: int) -> None:
    """A chair loses exactly so many cards of a rank, perhaps none, and has no more."""
    _reveal(notes, game, chair, rank, cards)
    others = flags(~(1 << rank))
    put(notes, (KNOWN, game, chair), get(notes, (KNOWN, game, chair)) * others)
    put(notes, (OPEN, game, chair), get(notes, (OPEN, game, chair)) * others)
    for card in range(LIKELIHOODS, LIKELIHOODS + unseen(notes, game, chair)):
        put(notes, (card, game, chair), get(notes, (card, game, chair)) * others)


@inline
def _reveal(notes: FloatRows, game: int, chair: int, rank: int, cards: int) -> None:
    """A chair has at least so many of a rank, so some unseen cards may become known.

    For the bounds, the card is taken to be the oldest that could be it. That loses no possible
    hand, since a newer card can stand in for it as any other rank. For the likelihoods it may be
    any, so each remaining place becomes a blend of the card that was there and the next.
    """
    for _ in range(cards - int(notes[KNOWN, game, chair, rank])):
        last = LIKELIHOODS + unseen(notes, game, chair) - 1
        eligible = notes[OPEN, game, chair, rank]
        oldest, odds, passed = last + 1 - int(eligible), np.float32(0), np.float32(0)
        for card in range(oldest, last + 1):
            odds += _odds(notes, card, game, chair, rank)
        for card in range(oldest, last):
            passed += _odds(notes, card, game, chair, rank) / odds
            here, after = get(notes, (card, game, chair)), get(notes, (card + 1, game, chair))
            blend = here + passed * (after - here)
            put(
                notes, (card, game, chair), greater(blend, flags(1 << rank))
            )  # Doubt of it is gone.
        may_be = get(notes, (OPEN, game, chair))
        put(notes, (OPEN, game, chair), may_be - (may_be >= eligible))
        _add(notes, KNOWN, game, chair, 1 << rank, 1)
        _add(notes, TALLIES, game, chair, 1 << UNSEEN, -1)


@inline
def _odds(notes: FloatRows, card: int, game: int, chair: int, rank: int) -> float:
    tiny = np.float32(1e-9)
    return (notes[card, game, chair, rank] + tiny) / (total(get(notes, (card, game, chair))) + tiny)


@inline
def _add(notes: FloatRows, row: int, game: int, chair: int, places: int, amount: int) -> None:
    put(notes, (row, game, chair), get(notes, (row, game, chair)) + amount * flags(places))
