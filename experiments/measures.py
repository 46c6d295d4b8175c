"""What the shipped experiments measure of each game, besides who won."""

import numpy as np

import gofish_lab as gl


def books_left(games):
    """The books that nobody had laid when the game ended."""
    return 13 - games.books.sum(axis=(1, 2))


def several_left(games):
    """Whether three books or more had not been laid when the game ended."""
    return books_left(games) >= 3


def names_biggest_set(games):
    """The fraction of the bot's asks from a hand of unequal sets that named a biggest one."""
    log = games.log
    hands = hand_before_each_event(games)
    biggest = hands.max(axis=2, keepdims=True)
    is_unequal = ((hands > 0) & (hands < biggest)).any(axis=2)
    has_choice = (log.kind == gl.ASK) & (log.player == 0) & is_unequal
    is_biggest = (np.take_along_axis(hands, log.rank[:, :, None], axis=2) == biggest)[:, :, 0]
    return (has_choice & is_biggest).sum(axis=1) / has_choice.sum(axis=1)


def hand_before_each_event(games):
    """Return the measured bot's cards of each rank, as (games, events, 13)."""
    log = games.log
    is_book = (log.kind == gl.BOOK) | (log.kind == gl.DEALT_BOOK)
    gained = log.cards + (log.kind == gl.DRAW) - games.rules.book_size * is_book
    change = gained * (log.player == 0) - log.cards * (log.target == 0)
    by_rank = change[:, :, None] * (log.rank[:, :, None] == np.arange(13))
    return games.hands[:, :1] + by_rank.cumsum(axis=1) - by_rank
