"""Finished games as a measure sees them. They hide nothing, so no bot may be given one."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from gofish_lab.base.outcomes import WIN
from gofish_lab.classic.engine.events import DRAW, NO_TARGET, Event, Log, decode
from gofish_lab.classic.engine.rules import RANKS, Ints, KernelRules, Rules, top_of_deck
from gofish_lab.classic.engine.state import card_at
from gofish_lab.classic.engine.tables import Tables
from gofish_lab.classic.views.batched import read_only
from gofish_lab.simd.jit import inline, kernel
from gofish_lab.simd.lanes import LANES

Rows = NDArray[np.intp]

PADDING = 32  # A log is padded to a multiple of this many events.
_EVENTS_AT_ONCE = 2**16  # A batch's arrays stay in the processor's cache.


@dataclass(frozen=True, eq=False)
class Games:
    """Some finished games, from one chair: that is seat 0. Each array is made when it is read.

    The attributes are in docs/reference/measures.md.
    """

    _tables: Tables
    _shares: NDArray[np.int16]  # of every game of the tables
    _chair: int
    _rows: Rows
    _width: int  # of the log

    def __len__(self) -> int:
        return len(self._rows)

    def __getitem__(self, games: int | slice | list[int] | np.ndarray) -> Games:
        """Return some of the games, picked by a slice, a mask or indices."""
        return replace(self, _rows=np.ravel(self._rows[games]))

    def __repr__(self) -> str:
        return f"<{len(self)} finished games, {self.players} players, {self.rules} rules>"

    @property
    def players(self) -> int:
        return self._tables.players

    @property
    def rules(self) -> Rules:
        return self._tables.rules

    @cached_property
    def chair(self) -> Ints:
        """(games,): where seat 0 sat."""
        return read_only(np.full(len(self), self._chair, np.int32))

    @cached_property
    def share(self) -> NDArray[np.float64]:
        """(games,): seat 0's share of the win, from 0 to 1."""
        return read_only(self._shares[self._rows] / WIN)

    @cached_property
    def hands(self) -> Ints:
        """(games, players, 13): the cards that each seat was dealt, before any book was laid."""
        hands = np.zeros((len(self), self.players, RANKS), np.int32)
        _write_hands(self._tables.packs, self._tables.setup, self._chair, self._rows, hands)
        return read_only(hands)

    @cached_property
    def books(self) -> Ints:
        """(games, players, 13): the books that each seat had laid at the end."""
        books = np.empty((len(self), self.players, RANKS), np.int32)
        _write_books(self._tables.packs, self._chair, self._rows, books)
        return read_only(books)

    @cached_property
    def log(self) -> Log:
        """Every event, with the rank of every draw: six arrays of (games, events)."""
        tables = self._tables
        fields = np.empty((len(Log._fields), len(self), self._width), np.int32)
        _write_log(tables.packs, tables.setup, tables.log.words, self._chair, self._rows, fields)
        return Log(*read_only(fields))


class Game:
    """One finished game, for a `@per_game` measure. It is `Games` without the axis of games."""

    def __init__(self, games: Games, index: int) -> None:
        self._games = games
        self._index = index
        self.players = games.players
        self.rules = games.rules

    def __repr__(self) -> str:
        return f"<a finished game, {self.players} players, {self.rules} rules>"

    @property
    def chair(self) -> int:
        return int(self._games.chair[self._index])

    @property
    def share(self) -> float:
        return float(self._games.share[self._index])

    @property
    def hands(self) -> Ints:
        return self._games.hands[self._index]

    @property
    def books(self) -> Ints:
        return self._games.books[self._index]

    @cached_property
    def log(self) -> list[Event]:
        log = self._games.log
        length = np.count_nonzero(log.kind[self._index])
        columns = (column[self._index, :length].tolist() for column in log)
        return list(map(Event._make, zip(*columns, strict=True)))


def batches(tables: Tables, chair: int) -> Iterator[Games]:
    """Yield the games of finished tables from one chair, in batches of like length.

    A game's padding so depends on that game alone, and a measure's sums round alike in any batch.
    """
    shares = tables.outcomes().share[0, chair]
    widths = (tables.field("events").astype(np.intp) // PADDING + 1) * PADDING
    for width in np.unique(widths).tolist():
        rows = np.flatnonzero(widths == width)
        size = _EVENTS_AT_ONCE // width
        for start in range(0, len(rows), size):
            yield Games(tables, shares, chair, rows[start : start + size], width)


def all_games(tables: Tables) -> Games:
    """Return every game of finished tables from chair 0, so that each seat is that chair."""
    width = int(tables.field("events").max())
    return Games(tables, tables.outcomes().share[0, 0], 0, np.arange(tables.games), width)


def rows_of(games: Games) -> Rows:
    """Return each game's position among its tables."""
    return games._rows  # noqa: SLF001


def padded_further(games: Games) -> Games:
    """Return the same games, with more padding in their logs."""
    return replace(games, _width=games._width + PADDING)  # noqa: SLF001


@inline
def _seat(chair: int, viewer: int, players: int) -> int:
    """Return a chair's seat, counted clockwise from the viewer's."""
    return chair - viewer + players * (chair < viewer)


@kernel
def _write_hands(
    packs: NDArray[np.void], rules: KernelRules, chair: int, rows: Rows, out: Ints
) -> None:
    """Add each dealt card to (games, players, 13)."""
    for game in range(len(rows)):
        position = top_of_deck(rules)
        for _ in range(rules.hand_size):
            for owner in range(rules.players):
                seat = _seat(owner, chair, rules.players)
                out[game, seat, card_at(packs, rows[game], position)] += 1
                position += 1


@kernel
def _write_books(packs: NDArray[np.void], chair: int, rows: Rows, out: Ints) -> None:
    """Write the books that were laid into (games, players, 13)."""
    players = out.shape[1]
    for game in range(len(rows)):
        table = packs[rows[game] // LANES]
        for owner in range(players):
            once = table.booked[owner, rows[game] % LANES]
            twice = table.booked_twice[owner, rows[game] % LANES]
            seat = _seat(owner, chair, players)
            for rank in range(RANKS):
                out[game, seat, rank] = (once >> rank & 1) + (twice >> rank & 1)


@kernel
def _write_log(
    packs: NDArray[np.void], rules: KernelRules, log: Ints, chair: int, rows: Rows, out: Ints
) -> None:
    """Write the six fields of each event into (6, games, events), and pad them."""
    for game in range(len(rows)):
        row = rows[game]
        length = packs[row // LANES].events[row % LANES]
        next_card = top_of_deck(rules) + rules.players * rules.hand_size
        for at in range(length):
            kind, player, target, rank, cards, turn = decode(log[at, row])
            if kind == DRAW:
                rank = card_at(packs, row, next_card)
                next_card += 1
            out[0, game, at] = kind
            out[1, game, at] = _seat(player, chair, rules.players)
            out[2, game, at] = -1 if target == NO_TARGET else _seat(target, chair, rules.players)
            out[3, game, at] = rank
            out[4, game, at] = cards
            out[5, game, at] = turn
        for at in range(length, out.shape[2]):
            out[0, game, at] = 0
            for field in range(1, len(out)):
                out[field, game, at] = -1
