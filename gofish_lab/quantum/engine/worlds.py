"""The set of worlds that fit what has been said, held without listing them.

Each card is either *known*, the same in every world, or *hidden*. A world matches the players'
hidden cards with the suits' loose cards, using only the cells that are still open. That is a
transport problem, so Hall's theorem decides everything about it. For a group of players, let

    slack = the loose cards of every suit open to the group - the group's hidden cards

A world exists when no group's slack is negative. Eight players make only 255 groups.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gofish_lab.quantum.engine.bits import at, cell, column, has, in_byte
from gofish_lab.quantum.engine.rules import CARDS
from gofish_lab.simd.jit import allocating_kernel, inline


class Worlds(NamedTuple):
    """A set of worlds. After `deduce`, equal sets have equal fields."""

    ones: int  # Three grids: the binary digits of how many cards of a suit a player surely holds.
    twos: int
    fours: int
    open: int  # A grid: the player's hidden cards may include the suit.
    hidden: int  # A tally by player: cards whose suit is not known.
    loose: int  # A tally by suit: cards whose holder is not known.


@inline
def unknown(players: int, hand_sizes: int) -> Worlds:
    """Return every world that has the hand sizes in a tally."""
    cells = loose = 0
    for index in range(players):
        cells |= in_byte((1 << players) - 1, index)
        loose |= in_byte(CARDS, index)
    return Worlds(0, 0, 0, cells, hand_sizes, loose)


@inline
def known(worlds: Worlds, player: int, suit: int) -> int:
    """Return how many cards of a suit the player surely holds."""
    ones, twos = has(worlds.ones, player, suit), has(worlds.twos, player, suit)
    return ones + 2 * twos + 4 * has(worlds.fours, player, suit)


@inline
def possible(worlds: Worlds) -> int:
    """Return the grid of the suits that each player holds in at least one world."""
    return worlds.ones | worlds.twos | worlds.fours | worlds.open


@inline
def hand_size(worlds: Worlds, players: int, player: int) -> int:
    size = at(worlds.hidden, player)
    for suit in range(players):
        size += known(worlds, player, suit)
    return size


@inline
def holding(worlds: Worlds, player: int, suit: int) -> Worlds:
    """Keep the worlds in which the player has the suit. There must be one."""
    return worlds if known(worlds, player, suit) else _reveal(worlds, player, suit, 1)


@inline
def lacking(worlds: Worlds, player: int, suit: int) -> Worlds:
    """Keep the worlds in which the player lacks the suit. There must be one."""
    return _close(worlds, cell(player, suit))


@inline
def passing(worlds: Worlds, giver: int, taker: int, suit: int) -> Worlds:
    """Move one known card."""
    return _add_known(_add_known(worlds, giver, suit, -1), taker, suit, 1)


@allocating_kernel
def deduce(worlds: Worlds, players: int) -> Worlds:
    """Restate a non-empty set so that `known` is the least count and open cells can vary."""
    revealed = True
    while revealed:
        revealed = False
        unsure = 0
        for index in range(players):
            if at(worlds.loose, index) == 0:
                worlds = _close(worlds, column(index))
            if at(worlds.hidden, index) == 0:
                worlds = _close(worlds, in_byte(0xFF, index))
            else:
                unsure |= 1 << index
        group = unsure
        while group:
            slack, suits, shared = _slack_of(worlds, players, group)
            if slack < CARDS:
                worlds, found = _squeeze(worlds, players, group, slack, suits, shared)
                revealed |= found
            group = (group - 1) & unsure
    return worlds


@allocating_kernel
def bounds(worlds: Worlds, players: int) -> NDArray[np.int64]:
    """Return the least and the greatest counts of a deduced set, as (2, players, suits)."""
    counts = np.empty((2, players, players), np.int64)
    for player in range(players):
        for suit in range(players):
            room = min(at(worlds.hidden, player), at(worlds.loose, suit))
            least = known(worlds, player, suit)
            counts[0, player, suit] = least
            counts[1, player, suit] = least + room * has(worlds.open, player, suit)
    for group in range(1, 1 << players):
        slack, suits, _ = _slack_of(worlds, players, group)
        for outsider in range(players):
            for suit in range(players):
                if (suits >> suit) & 1 and not (group >> outsider) & 1:
                    most = counts[0, outsider, suit] + slack  # Any more would starve the group.
                    counts[1, outsider, suit] = min(counts[1, outsider, suit], most)
    return counts


def count(worlds: Worlds, players: int) -> int:
    """Count the worlds, dealing the hidden cards to one player after another."""
    # ways[a, b, ...] counts the deals so far that used a cards of suit 0, b of suit 1, ...
    ways = np.zeros([at(worlds.loose, suit) + 1 for suit in range(players)], np.int64)
    ways.flat[0] = 1
    used = sum(np.indices(ways.shape, sparse=True))
    dealt = 0
    for player in range(players):
        for suit in range(players):
            if has(worlds.open, player, suit):
                ways = ways.cumsum(axis=suit)
        dealt += at(worlds.hidden, player)
        ways *= used == dealt
    return int(ways.flat[-1])


@inline
def _slack_of(worlds: Worlds, players: int, group: int) -> tuple[int, int, int]:
    """Return a group's slack, the suits open to it, and those open to more than one member."""
    slack = suits = shared = 0
    for player in range(players):
        member = -((group >> player) & 1)  # All ones or all zeros, to spare a branch.
        own = at(worlds.open, player) & member
        shared |= suits & own
        suits |= own
        slack -= at(worlds.hidden, player) & member
    for suit in range(players):
        slack += at(worlds.loose, suit) * ((suits >> suit) & 1)
    return slack, suits, shared


@inline
def _squeeze(
    worlds: Worlds, players: int, group: int, slack: int, suits: int, shared: int
) -> tuple[Worlds, bool]:
    """Use the fact that a group takes all but `slack` of the loose cards of its suits.

    Return the new worlds, and whether any card was revealed.
    """
    revealed = False
    for player in range(players):
        is_member = (group >> player) & 1
        alone = at(worlds.open, player) & ~shared
        if slack == 0 and not is_member:
            worlds = _close(worlds, in_byte(suits, player))
        if is_member and alone:
            for suit in range(players):
                needed = at(worlds.loose, suit) - slack
                if (alone >> suit) & 1 and needed > 0:
                    worlds = _reveal(worlds, player, suit, needed)
                    revealed = True
    return worlds, revealed


@inline
def _add_known(worlds: Worlds, player: int, suit: int, cards: int) -> Worlds:
    """Change how many cards of a suit the player surely holds. `cards` may be negative."""
    total = known(worlds, player, suit) + cards
    here = cell(player, suit)
    ones = worlds.ones & ~here | here * (total & 1)
    twos = worlds.twos & ~here | here * (total >> 1 & 1)
    fours = worlds.fours & ~here | here * (total >> 2)
    return Worlds(ones, twos, fours, worlds.open, worlds.hidden, worlds.loose)


@inline
def _reveal(worlds: Worlds, player: int, suit: int, cards: int) -> Worlds:
    """Settle the suit of some hidden cards."""
    ones, twos, fours, cells, hidden, loose = _add_known(worlds, player, suit, cards)
    hidden, loose = hidden - in_byte(cards, player), loose - in_byte(cards, suit)
    return Worlds(ones, twos, fours, cells, hidden, loose)


@inline
def _close(worlds: Worlds, cells: int) -> Worlds:
    """Rule out a grid of cells for the hidden cards."""
    ones, twos, fours, still_open, hidden, loose = worlds
    return Worlds(ones, twos, fours, still_open & ~cells, hidden, loose)
