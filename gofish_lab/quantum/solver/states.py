"""Packing a start-of-turn position of up to four players into one integer, its key.

Positions that differ only in the names of suits, or by a rotation of the table, share a key.
From the top, it holds each seat's hidden cards and then the four suits in sorted order. A suit
takes three bits for each seat: two for the known cards and one for an open cell. Seat 0 asks.
"""

from gofish_lab.quantum.engine.bits import at, cell, has, in_byte
from gofish_lab.quantum.engine.position import Position, TableRules, turn_start
from gofish_lab.quantum.engine.rules import CARDS
from gofish_lab.quantum.engine.worlds import Worlds, known
from gofish_lab.simd.jit import inline

MAX_SOLVED = 4
_SUIT_BITS = 3 * MAX_SOLVED
_HANDS = MAX_SOLVED * _SUIT_BITS


@inline
def key_of(position: Position) -> int:
    """Pack a start-of-turn position into its key."""
    worlds = position.worlds
    hands = a = b = c = d = 0
    for seat in range(position.rules.players):
        player = position.asker + seat
        if player >= position.rules.players:
            player -= position.rules.players
        hands |= at(worlds.hidden, player) << 3 * seat
        a |= _cell_code(worlds, player, 0) << 3 * seat
        b |= _cell_code(worlds, player, 1) << 3 * seat
        c |= _cell_code(worlds, player, 2) << 3 * seat
        d |= _cell_code(worlds, player, 3) << 3 * seat
    # A sorting network. The suits that a small table lacks are zero, and so come last.
    a, b, c, d = max(a, b), min(a, b), max(c, d), min(c, d)
    a, c, b, d = max(a, c), min(a, c), max(b, d), min(b, d)
    b, c = max(b, c), min(b, c)
    return hands << _HANDS | d << 3 * _SUIT_BITS | c << 2 * _SUIT_BITS | b << _SUIT_BITS | a


@inline
def position_of(rules: TableRules, key: int) -> Position:
    """Unpack a key into a position in which player 0 asks."""
    ones = twos = cells = hidden = loose = 0
    for index in range(rules.players):
        hidden |= in_byte(key >> (_HANDS + 3 * index) & 7, index)
        loose |= in_byte(CARDS, index)
    for suit in range(rules.players):
        for seat in range(rules.players):
            code = key >> (_SUIT_BITS * suit + 3 * seat)
            ones |= cell(seat, suit) * (code & 1)
            twos |= cell(seat, suit) * (code >> 1 & 1)
            cells |= cell(seat, suit) * (code >> 2 & 1)
            loose -= in_byte(code & 3, suit)
    return turn_start(rules, Worlds(ones, twos, 0, cells, hidden, loose), 0, 0)


@inline
def _cell_code(worlds: Worlds, player: int, suit: int) -> int:
    """Return the three bits that a key has for one player and suit."""
    return known(worlds, player, suit) | has(worlds.open, player, suit) << 2
