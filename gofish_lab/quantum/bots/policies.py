"""The built-in bots, compiled, and the loop that plays whole games between them.

A policy scores every move, and the best score is played, with ties broken at random.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gofish_lab.quantum.engine.bits import in_byte
from gofish_lab.quantum.engine.position import (
    PLAYING,
    YES,
    Position,
    answered,
    is_asking,
    is_legal,
    move_count,
    mover,
    step,
)
from gofish_lab.quantum.engine.rules import MAX_PLAYERS, MAX_TURNS
from gofish_lab.quantum.engine.worlds import deduce, hand_size, holding, unknown
from gofish_lab.quantum.solver.states import key_of
from gofish_lab.simd.jit import allocating_kernel, inline
from gofish_lab.simd.streams import Bits, below, game_key, random_bits

RANDOM, FORGETFUL, LOOKAHEAD, BEST_RESPONSE = range(4)

_SHUNNED = -1.0  # The score of a move that the bot believes to be illegal.
_TIE = 1e-9

History = NDArray[np.int64]  # (turns, 4): the asker, target, suit and answer of each turn


class Replies(NamedTuple):
    """The table that `best_response` reads. It is empty when no such bot plays."""

    keys: NDArray[np.int64]
    chances: NDArray[np.float64]


NO_REPLIES = Replies(np.empty(0, np.int64), np.empty((0, 0)))


@allocating_kernel
def decision_bits(seed: int, deal: int, seating: int, position: Position) -> Bits:
    """Return the random bits of the move that is due."""
    key = game_key(np.uint64(seed), np.uint64(deal), np.uint64(seating))
    return random_bits(key, np.uint64(2 * position.turn + (not is_asking(position))))


@allocating_kernel
def choose(
    kind: int, level: int, position: Position, history: History, replies: Replies, bits: Bits
) -> int:
    """Return a built-in bot's move. `level` is the turns that it recalls, or looks ahead."""
    scores = np.full(MAX_PLAYERS * MAX_PLAYERS, _SHUNNED)[: move_count(position)]
    believed = _recalled(position, history, level) if kind == FORGETFUL else position
    options = 0
    for move in range(len(scores)):
        if is_legal(believed, move):
            scores[move] = 0.0
            options += 1
    if options > 1 and kind in (LOOKAHEAD, BEST_RESPONSE):
        _search(position, level, kind == BEST_RESPONSE, replies, scores)
    return _pick(scores, bits)


@allocating_kernel
def play(
    start: Position,
    policies: NDArray[np.int64],
    replies: Replies,
    seed: int,
    first: int,
    seating: int,
    tallies: NDArray[np.int16],
    endings: NDArray[np.int16],
) -> None:
    """Play consecutive deals with a (kind, level) in each chair.

    Fills `tallies`, (deals, players, 2), with asks and hits, and `endings`, (deals, 2), with
    the reason and the winner.
    """
    history = np.empty((MAX_TURNS, 4), np.int64)
    for game in range(len(endings)):
        position = start
        while position.reason == PLAYING:
            chair = mover(position)
            bits = decision_bits(seed, first + game, seating, position)
            move = choose(policies[chair, 0], policies[chair, 1], position, history, replies, bits)
            if is_asking(position):
                tallies[game, chair, 0] += 1
            else:
                tallies[game, position.asker, 1] += move
                for index, value in enumerate((position.asker, chair, position.suit, move)):
                    history[position.turn, index] = value
            position = step(position, move)
        endings[game, 0], endings[game, 1] = position.reason, position.winner


@inline
def _pick(scores: NDArray[np.float64], bits: Bits) -> int:
    """Return the move with the best score, breaking ties with the random bits."""
    good_enough = _SHUNNED
    for score in scores:
        good_enough = max(good_enough, score - _TIE)
    ties = 0
    for score in scores:
        ties += score >= good_enough
    skip = np.int64(below(bits, np.uint64(ties)))
    move = -1
    while skip >= 0:
        move += 1
        skip -= scores[move] >= good_enough
    return move


@allocating_kernel
def _recalled(position: Position, history: History, turns: int) -> Position:
    """Return the position as known from only the hand sizes, the last turns and this one."""
    rules, truth, turn, asker, target, suit, reason, winner = position
    since = max(0, turn - turns)
    hands = 0
    for player in range(rules.players):
        hands += in_byte(hand_size(truth, rules.players, player), player)
    for past in range(since, turn):
        if history[past, 3] == YES:
            hands += in_byte(1, history[past, 1]) - in_byte(1, history[past, 0])
    worlds = unknown(rules.players, hands)
    for past in range(since, turn):
        who, whom, what = history[past, 0], history[past, 1], history[past, 2]
        worlds = answered(holding(worlds, who, what), who, whom, what, history[past, 3])
    if not is_asking(position):
        worlds = holding(worlds, asker, suit)
    return Position(rules, deduce(worlds, rules.players), turn, asker, target, suit, reason, winner)


@allocating_kernel
def _search(
    root: Position, turns: int, solved: bool, replies: Replies, scores: NDArray[np.float64]
) -> None:
    """Score each legal move by the mover's chance of winning, if the others play at random.

    The tree ends after `turns` turns. A game that is unfinished there is worth its value in
    `replies` if `solved`, and otherwise an even share.
    """
    me, players = mover(root), root.rules.players
    # Breadth first: the children of node i are the nodes from firsts[i] up to firsts[i + 1].
    nodes, firsts = [root], [1]
    while len(firsts) <= len(nodes):
        node = nodes[len(firsts) - 1]
        if node.reason == PLAYING and node.turn < root.turn + turns:
            for move in range(move_count(node)):
                if is_legal(node, move):
                    nodes.append(step(node, move))
        firsts.append(len(nodes))
    worth = np.empty(len(nodes))
    for i in range(len(nodes) - 1, 0, -1):
        node = nodes[i]
        best = total = 0.0
        for child in range(firsts[i], firsts[i + 1]):
            best, total = max(best, worth[child]), total + worth[child]
        if node.reason != PLAYING:
            worth[i] = node.winner == me
        elif firsts[i] < firsts[i + 1]:
            worth[i] = best if mover(node) == me else total / (firsts[i + 1] - firsts[i])
        elif solved:
            state = _find(replies.keys, key_of(node))
            worth[i] = replies.chances[state, (me - node.asker) % players]
        else:
            worth[i] = 1 / players
    child = 1
    for move in range(len(scores)):
        if is_legal(root, move):
            scores[move] = worth[child]
            child += 1


@inline
def _find(keys: NDArray[np.int64], key: int) -> int:
    """Return a key's index, by binary search. Numba takes seconds to compile `np.searchsorted`."""
    low, high = 0, len(keys) - 1
    while low < high:
        middle = (low + high) // 2
        low, high = (middle + 1, high) if keys[middle] < key else (low, middle)
    return low
