"""The rules of play, as pure functions that the referee, the solver and the bots all share.

A turn is two moves. An ask is numbered `target * players + suit`; an answer is NO or YES.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gofish_lab.quantum.engine.bits import at, has, in_byte
from gofish_lab.quantum.engine.rules import CARDS, MAX_TURNS, Rules
from gofish_lab.quantum.engine.worlds import (
    Worlds,
    deduce,
    holding,
    known,
    lacking,
    passing,
    possible,
    unknown,
)
from gofish_lab.simd.jit import allocating_kernel, inline

NO, YES = 0, 1
NOBODY = -1
PLAYING, FOUR, COLLAPSE, PARADOX, DRAW = range(5)
REASONS = (None, "four", "collapse", "paradox", "draw")


class TableRules(NamedTuple):
    """What stays the same all game."""

    players: int
    four_beats_collapse: bool
    four_checked_after_ask: bool
    ask_empty_hands: bool
    yes_keeps_turn: bool


class Position(NamedTuple):
    """A game between two moves. After a paradox, `worlds` is the last set that was not empty."""

    rules: TableRules
    worlds: Worlds
    turn: int  # How many turns are complete.
    asker: int
    target: int  # NOBODY, unless an ask awaits its answer.
    suit: int
    reason: int
    winner: int


def opening(players: int, rules: Rules) -> Position:
    """Return the position before the first ask."""
    rules.check(players)
    return _deal(TableRules(int(players), **vars(rules)))


@allocating_kernel
def _deal(rules: TableRules) -> Position:
    """Return the opening position, in which each player has four unknown cards."""
    hands = 0
    for player in range(rules.players):
        hands += in_byte(CARDS, player)
    return turn_start(rules, unknown(rules.players, hands), 0, 0)


@inline
def turn_start(rules: TableRules, worlds: Worlds, turn: int, asker: int) -> Position:
    """Return the position in which `asker` is about to ask."""
    return Position(rules, worlds, turn, asker, NOBODY, 0, PLAYING, NOBODY)


@inline
def is_asking(position: Position) -> bool:
    """Say whether an ask is due, and not an answer."""
    return position.target == NOBODY


@inline
def mover(position: Position) -> int:
    """Return the player who must ask or answer."""
    return position.asker if is_asking(position) else position.target


@inline
def move_count(position: Position) -> int:
    """Return how many moves are numbered in this position, legal or not."""
    return position.rules.players * position.rules.players if is_asking(position) else 2


@inline
def may_be_asked(position: Position, target: int) -> bool:
    """Say whether the rules let the asker ask this player."""
    has_cards = at(possible(position.worlds), target) != 0
    return target != position.asker and (has_cards or position.rules.ask_empty_hands)


@inline
def is_legal(position: Position, move: int) -> bool:
    """Say whether the rules allow a move and some world fits it."""
    if is_asking(position):
        target, suit = divmod(move, position.rules.players)
        may_hold = has(possible(position.worlds), position.asker, suit) != 0
        return may_hold and may_be_asked(position, target)
    if move == YES:
        return has(possible(position.worlds), position.target, position.suit) != 0
    return known(position.worlds, position.target, position.suit) == 0


@allocating_kernel
def legal_moves(position: Position) -> NDArray[np.int64]:
    """Return the number of each move that makes no paradox."""
    moves = np.empty(move_count(position), np.int64)
    found = 0
    for move in range(len(moves)):
        if position.reason == PLAYING and is_legal(position, move):
            moves[found] = move
            found += 1
    return moves[:found]


@inline
def answered(worlds: Worlds, asker: int, target: int, suit: int, answer: int) -> Worlds:
    """Return the worlds after an answer, not yet deduced."""
    if answer == YES:
        return passing(holding(worlds, target, suit), target, asker, suit)
    return lacking(worlds, target, suit)


@allocating_kernel
def step(position: Position, move: int) -> Position:
    """Make a move in an unfinished game. The target of an ask must satisfy `may_be_asked`."""
    rules, before, turn, asker, target, suit, _, _ = position
    if not is_legal(position, move):
        return ended(rules, before, turn, PARADOX, NOBODY)
    if is_asking(position):
        target, suit = divmod(move, rules.players)
        worlds = holding(before, asker, suit)
    else:
        worlds = answered(before, asker, target, suit, move)
    if worlds.hidden != before.hidden or worlds.open != before.open:
        worlds = deduce(worlds, rules.players)

    has_four = _next_in(worlds.fours, rules.players, asker)
    if is_asking(position):
        if has_four != NOBODY and rules.four_checked_after_ask:
            return ended(rules, worlds, turn, FOUR, has_four)
        return Position(rules, worlds, turn, asker, target, suit, PLAYING, NOBODY)
    has_collapsed = worlds.open == 0
    if has_four != NOBODY and (rules.four_beats_collapse or not has_collapsed):
        return ended(rules, worlds, turn, FOUR, has_four)
    if has_collapsed:
        return ended(rules, worlds, turn, COLLAPSE, asker)
    if turn + 1 == MAX_TURNS:
        return ended(rules, worlds, turn, DRAW, NOBODY)
    if move == NO or not rules.yes_keeps_turn:
        asker = _next_in(possible(worlds), rules.players, asker + 1)
    return turn_start(rules, worlds, turn + 1, asker)


@inline
def ended(rules: TableRules, worlds: Worlds, turn: int, reason: int, winner: int) -> Position:
    """Return the position of a game that ended in this turn."""
    return Position(rules, worlds, turn + 1, NOBODY, NOBODY, 0, reason, winner)


@inline
def _next_in(grid: int, players: int, start: int) -> int:
    """Return the first player, clockwise from `start` itself, who has a cell in the grid."""
    if grid:
        for seat in range(start, start + players):
            player = seat - players if seat >= players else seat
            if at(grid, player):
                return player
    return NOBODY
