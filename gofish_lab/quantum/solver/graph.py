"""Listing every state of the game, and where each ask and answer leads.

States are numbered as they are found. State 0 stands for any finished game, seen from the
winner's seat. A *link* is `state * 4 + seat`: the seat that becomes seat 0 in that state.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gofish_lab.base.progress import OnProgress
from gofish_lab.quantum.engine.position import (
    NO,
    PLAYING,
    YES,
    Position,
    TableRules,
    is_legal,
    move_count,
    step,
)
from gofish_lab.quantum.solver.states import key_of, position_of
from gofish_lab.simd.jit import allocating_kernel, inline
from gofish_lab.simd.streams import random_bits

FINISHED, OPENING = 0, 1  # The numbers of two states. FINISHED is also the key of the first.
BLOCK = 50_000  # States for each kernel call, few enough for Ctrl-C to be heard.


class Moves(NamedTuple):
    """The legal asks of every state."""

    starts: NDArray[np.int32]  # The asks of state i are starts[i] to starts[i + 1].
    targets: NDArray[np.int8]  # (asks,)
    links: NDArray[np.int32]  # (asks, 2), by answer. Both are the same if there is no choice.


class Graph(NamedTuple):
    players: int
    keys: NDArray[np.int64]
    moves: Moves


def explore(start: Position, progress: OnProgress) -> Graph:
    """Search breadth first from a position, reporting (states expanded, states found)."""
    index = _Index()
    index.add(np.array([FINISHED, key_of(start)]))
    moves = Moves(np.zeros(OPENING + 1, np.int32), np.zeros(0, np.int8), np.zeros((0, 2), np.int32))
    done = OPENING
    while done < index.size:
        keys = index.keys[done : min(done + BLOCK, index.size)]
        starts, targets, children = _expand(start.rules, keys)
        links = index.add(children.ravel() >> 2).reshape(-1, 2) << 2 | children & 3
        _extend(moves.starts, starts[1:] + len(moves.links))
        _extend(moves.targets, targets)
        _extend(moves.links, links)
        done += len(keys)
        progress(done, index.size)
    return Graph(start.rules.players, index.keys[: index.size], moves)


def _extend(whole: NDArray[np.integer], part: NDArray[np.integer]) -> None:
    """Append to an array without a copy, which would double the memory that the links need."""
    whole.resize((len(whole) + len(part), *whole.shape[1:]), refcheck=False)
    whole[len(whole) - len(part) :] = part


class _Index:
    """A hash table that numbers keys in order of arrival."""

    def __init__(self) -> None:
        self.size = 0
        self.keys = np.empty(0, np.int64)
        self.slots = np.empty(0, np.int32)

    def add(self, keys: NDArray[np.int64]) -> NDArray[np.int32]:
        """Return the number of each key, whether new or not."""
        if self.size + len(keys) > len(self.keys):
            self._grow(1 << (self.size + len(keys)).bit_length())
        numbers, self.size = _intern(self.slots, self.keys, self.size, keys)
        return numbers

    def _grow(self, capacity: int) -> None:
        """Make the table larger, and enter its keys again."""
        old, self.size = self.keys[: self.size], 0
        self.keys = np.empty(capacity, np.int64)
        self.slots = np.full(2 * capacity, -1, np.int32)
        for first in range(0, len(old), 20 * BLOCK):
            self.add(old[first : first + 20 * BLOCK])


@allocating_kernel
def _intern(
    slots: NDArray[np.int32], keys: NDArray[np.int64], size: int, wanted: NDArray[np.int64]
) -> tuple[NDArray[np.int32], int]:
    """Return each wanted key's number, adding new keys to the hash table, and its new size."""
    wrap = len(slots) - 1
    numbers = np.empty(len(wanted), np.int32)
    # Hashing in a pass of its own lets the processor wait for many slots at once.
    for i in range(len(wanted)):
        numbers[i] = slots[_hash(wanted[i]) & wrap]
    for i in range(len(wanted)):
        if numbers[i] >= 0 and keys[numbers[i]] == wanted[i]:
            continue
        slot = _hash(wanted[i]) & wrap
        while slots[slot] >= 0 and keys[slots[slot]] != wanted[i]:
            slot = (slot + 1) & wrap
        if slots[slot] < 0:
            slots[slot], keys[size] = size, wanted[i]
            size += 1
        numbers[i] = slots[slot]
    return numbers, size


@inline
def _hash(key: int) -> np.int64:
    return np.int64(random_bits(np.uint64(key), np.uint64(0)))


@allocating_kernel
def _expand(
    rules: TableRules, keys: NDArray[np.int64]
) -> tuple[NDArray[np.int32], NDArray[np.int8], NDArray[np.int64]]:
    """Return the arrays of `Moves` for a block of states. Its links hold keys, not numbers."""
    most = len(keys) * rules.players * (rules.players - 1)
    starts = np.empty(len(keys) + 1, np.int32)
    targets = np.empty(most, np.int8)
    children = np.empty((most, 2), np.int64)
    asks = 0
    for i in range(len(keys)):
        starts[i] = asks
        position = position_of(rules, keys[i])
        for move in range(move_count(position)):
            if is_legal(position, move):
                targets[asks] = move // rules.players
                children[asks, NO], children[asks, YES] = _outcomes(step(position, move))
                asks += 1
    starts[len(keys)] = asks
    return starts, targets[:asks], children[:asks]


@inline
def _outcomes(asked: Position) -> tuple[int, int]:
    """Return the links after a no and after a yes. They are the same if there is no choice."""
    if asked.reason != PLAYING:
        return _link(asked), _link(asked)
    first, last = int(not is_legal(asked, NO)), int(is_legal(asked, YES))
    link = _link(step(asked, first))
    return link, link if last == first else _link(step(asked, last))


@inline
def _link(position: Position) -> int:
    """Return the link to a position, with its key where its state's number will go."""
    if position.reason != PLAYING:
        return FINISHED << 2 | position.winner
    return key_of(position) << 2 | position.asker
