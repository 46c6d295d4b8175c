"""Following cards through the public log: the first half of deduction.

Each call reads only the events since the last. Counting the known cards is cheap. Following the
unseen ones is not, so it waits until deduction is wanted, and the viewer's own are not weighed
until another chair wants that.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gofish_lab.classic.engine.events import ASK, BOOK, DEALT_BOOK, DRAW, NO_RANK, decode
from gofish_lab.classic.engine.rules import CARDS, Ints, seats
from gofish_lab.classic.knowledge.hands import (
    CardTracker,
    Hand,
    fetch_ahead,
    known_cards,
    known_count,
    likelihood,
    open_cards,
)
from gofish_lab.classic.knowledge.info_state import InfoState, InfoStates, chair_of, deck_ranks
from gofish_lab.simd.calls import assume, on_stack, short_loop
from gofish_lab.simd.floats import (
    FloatRows,
    Floats,
    any_positive,
    flags,
    get,
    greater,
    nibbles,
    put,
    spread,
    total,
)
from gofish_lab.simd.jit import inline, kernel
from gofish_lab.simd.lanes import where

# The opponent model: see `_weigh_choice`. Until its first lapse, the odds that an asker is careful
# are its asks, with extra for each sure hit that it took, against a fixed doubt.
_SURE_HIT_EVIDENCE, _PRIOR_DOUBT = 3, 2
_NEW_RANKS_PER_CARD = np.float32(0.5)  # Roughly the unnamed ranks held, for each unseen card.

_ONE = np.float32(1)
_TINY = np.float32(1e-9)


class _Game(NamedTuple):
    """One game's part of a tracker."""

    log: Ints
    hands: NDArray[np.void]  # by chair
    likelihoods: FloatRows  # (cards, chairs, 16)
    progress: Any
    any_rank: Floats  # 1 for each rank of the deck


@kernel
def catch_up(tracker: CardTracker, infos: InfoStates, deduces: bool) -> None:
    """Read the new events of these games into the tracker, with all that deduction needs or not.

    A game is read again if more is wanted than was kept, or if its window has moved. After a move,
    only what is wanted now is kept.
    """
    log, hands, likelihoods, _ = tracker
    for i in range(len(infos)):
        info = infos[i]
        fetch_ahead(tracker, infos, i + 2)
        row = np.uint64(info.row)
        progress = tracker.progress[row]
        game = _Game(log[:, row], hands[row], likelihoods[:, row], progress, deck_ranks(info))
        wanted = where(deduces, ~(1 << info.chair), 0)
        can_go_on = (progress.oldest == info.oldest) & (0 < progress.end <= info.events)
        if not can_go_on:
            progress.weighed = 0
        if not can_go_on or wanted & ~progress.weighed:
            progress.weighed |= wanted
            _start(game, info)
        events = range(np.uint64(progress.end), np.uint64(info.events))
        if progress.weighed:
            for at in events:
                _follow(game, info, at)
        else:
            for at in events:
                short_loop()
                kind, player, target, rank, cards, _ = decode(game.log[at])
                _count(game, kind, player, target, rank, cards)
        progress.end = info.events


@inline
def _start(game: _Game, info: InfoState) -> None:
    """Start to track a game where its window opens, knowing only the hands' sizes."""
    game.progress.oldest = game.progress.end = info.oldest
    for seat in range(info.players):
        chair = chair_of(info, seat)
        game.hands[chair].known = 0
        if game.progress.weighed:
            _know_nothing(game, chair, info.counts[seat] - _growth(game, info, chair))


@inline
def _growth(game: _Game, info: InfoState, chair: int) -> int:
    """Return the number of cards by which a chair's hand has grown since the window opened."""
    growth = 0
    for at in range(np.uint64(info.oldest), np.uint64(info.events)):
        short_loop()
        kind, player, target, _, cards, _ = decode(game.log[at])
        laid = info.book_size * ((kind == BOOK) | (kind == DEALT_BOOK))
        growth += (cards + (kind == DRAW) - laid) * (player == chair) - cards * (target == chair)
    return growth


@inline
def _know_nothing(game: _Game, chair: int, size: int) -> None:
    """Reset a chair to a hand of so many unseen cards, each of any rank."""
    hand = game.hands[chair]
    hand.unseen = size
    hand.passed = hand.asks = hand.hits = hand.sure_hits = 0
    hand.lapses = hand.repeats = hand.books_left = 0
    put(hand.open, 0, size * game.any_rank)
    for card in range(size):
        short_loop()
        put(game.likelihoods, (card, chair), game.any_rank)


@inline
def _count(game: _Game, kind: int, player: int, target: int, rank: int, cards: int) -> None:
    """Apply one event to the known cards. It has no branch."""
    hand = game.hands[player]
    is_ask = kind == ASK
    is_draw = kind == DRAW
    gained = where(is_ask, (known_count(hand, rank) == 0) + cards, is_draw & (rank != NO_RANK))
    hand.known += gained << 4 * rank
    loser = game.hands[where(is_ask, target, player)]
    loser.known &= ~(where(is_draw, 0, 15) << 4 * rank)


@inline
def _follow(game: _Game, info: InfoState, at: int) -> None:
    """Apply one event to the unseen cards and to the players' habits, and count it."""
    kind, player, target, rank, cards, _ = decode(game.log[at])
    hand = game.hands[player]
    if kind == ASK:
        hand.repeats += known_count(hand, rank) > 0
        _reveal(game, player, rank, 1)
        if game.progress.weighed >> player & 1:
            _weigh_choice(game, info, player, target, rank)
        _give_up(game, target, rank, cards)
        _count(game, ASK, player, target, rank, cards)
        _note_habits(game, info, hand, cards > 0)
    elif kind == DRAW:
        after = np.int64(at) + 1
        if after < info.events and decode(game.log[after])[0] == BOOK:
            rank = decode(game.log[after])[3]  # The book shows what was drawn.
        if rank == NO_RANK:
            put(game.likelihoods, (hand.unseen, player), game.any_rank)
            put(hand.open, 0, open_cards(hand) + game.any_rank)
            hand.unseen += 1
        _count(game, DRAW, player, target, rank, cards)
    elif kind == BOOK:
        _give_up(game, player, rank, info.book_size)
        _count(game, BOOK, player, target, rank, cards)
    else:
        _know_nothing(game, player, hand.unseen - info.book_size)


@inline
def _all_known(game: _Game) -> int:
    """Return the known cards of all hands together, packed as those of one are."""
    known = 0
    for chair in seats(len(game.hands)):
        short_loop()
        known += game.hands[chair].known
    return known


@inline
def _note_habits(game: _Game, info: InfoState, asker: Hand, is_hit: bool) -> None:
    """Tally the asker's hits, and note the cards and books that it left, for learned bots."""
    shown = _all_known(game)
    asker.passed = shown - asker.known
    asker.hits += is_hit
    is_book_there = any_positive(known_cards(asker) * (nibbles(shown) >= info.book_size))
    asker.books_left += is_book_there & (not is_hit)


@inline
def _weigh_choice(game: _Game, info: InfoState, asker: int, target: int, rank: int) -> None:
    """Doubt the ranks that the asker did not name: with one more rank, this ask was less likely.

    The asker is taken to be either careless, picking any rank, or careful like Sharp. One lapse
    settles that it is careless, and until then each ask makes it look more careful.
    """
    hand = game.hands[asker]
    own = known_cards(hand) > 0
    sure = nibbles(_all_known(game) - hand.known) > 0
    all_open = spread(0)
    for chair in seats(len(game.hands)):
        all_open += open_cards(game.hands[chair])
    hopeful = all_open > open_cards(hand)
    is_sure = known_count(game.hands[target], rank) > 0
    is_futile = game.hands[target].open[0, rank] == 0
    betters = greater(sure, hopeful * is_futile) * (not is_sure)
    hand.asks += 1
    hand.sure_hits += is_sure
    hand.lapses += any_positive(own * betters)
    if not hand.unseen:
        return

    odds = hand.asks + _SURE_HIT_EVIDENCE * hand.sure_hits
    care = (hand.lapses == 0) * odds / (odds + _PRIOR_DOUBT)
    more = _NEW_RANKS_PER_CARD * np.int64(hand.unseen)
    equals = greater(sure * is_sure + hopeful * (not is_sure), flags(1 << rank))
    few = total(equals * (own + more / np.int64(info.ranks)))
    many = total(own) + more
    careful = few / (few + equals) * (1 - betters)
    careless = many / (many + _ONE)
    doubt = greater(care * careful + (1 - care) * careless, own)
    for card in range(np.int64(hand.unseen)):
        short_loop()
        put(game.likelihoods, (card, asker), get(game.likelihoods, (card, asker)) * doubt)


@inline
def _give_up(game: _Game, chair: int, rank: int, cards: int) -> None:
    """Track that a chair had exactly so many of a rank, which may be 0, before it lost them."""
    _reveal(game, chair, rank, cards)
    hand = game.hands[chair]
    put(hand.open, 0, open_cards(hand) * flags(~(1 << rank)))


@inline
def _reveal(game: _Game, chair: int, rank: int, cards: int) -> None:
    """Track that a chair has at least so many of a rank, making unseen cards known as needed.

    For the bounds, the card is taken to be the oldest that could be it. That loses no possible
    hand, since a newer card can stand in for it as any other rank.
    """
    hand = game.hands[chair]
    while known_count(hand, rank) < cards:
        eligible = hand.open[0, rank]
        if eligible > 1 and game.progress.weighed >> chair & 1:
            _blend(hand, game.likelihoods[:, chair], rank, hand.unseen - int(eligible))
        put(hand.open, 0, open_cards(hand) - (open_cards(hand) >= eligible))
        hand.known += 1 << 4 * rank
        hand.unseen -= 1


@inline
def _blend(hand: Hand, likelihoods: FloatRows, rank: int, oldest: int) -> None:
    """Take a card of this rank out of a hand's likelihoods. It is any from the `oldest` on.

    So each row that remains becomes a blend of the card that was there and the next.
    """
    assume(oldest >= 0)
    last = hand.unseen - 1
    shares = on_stack(np.float32, CARDS)  # of each card's likelihood, that fall on this rank
    odds = passed = np.float32(0)
    for card in range(oldest, last + 1):
        short_loop()
        whole = total(likelihood(hand, likelihoods, card))
        shares[card] = (likelihoods[card, rank] + _TINY) / (whole + _TINY)
        odds += shares[card]
    here = likelihood(hand, likelihoods, oldest)
    for card in range(oldest, last):
        short_loop()
        passed += shares[card] / odds
        after = likelihood(hand, likelihoods, card + 1)
        blend = greater(here + passed * (after - here), flags(1 << rank))  # It is not in doubt.
        put(likelihoods, card, blend)
        here = after
