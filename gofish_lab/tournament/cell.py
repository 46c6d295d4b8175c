"""A cell: one table of bots under one rule set and seed, played in each of its seatings."""

import hashlib
import itertools
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from gofish_lab.tournament.arenas import arena
from gofish_lab.tournament.pools import PoolTables, pool_tables

POOL_FIELD = "the pool"


@dataclass(frozen=True)
class Cell:
    """One table of bots, as plain data that can be stored and sent.

    Attributes
    ----------
    key : str
        A hash of all that decides its games, bots' code and engine version included.
    game, rules, seed, bots
        What is played, and by whom. The rules and the bots appear by name.
    order : tuple of int
        The first seating, as indices into `bots`. A pool's is all zeros.
    mode : str
        With "field", bot 0 takes each chair in turn against the rest. With "pool", any bot may
        sit in any chair. A lineup's mode is "all", "rotations" or "fixed".
    """

    key: str
    game: str
    rules: str
    seed: int
    bots: tuple[str, ...]
    order: tuple[int, ...]
    mode: str

    @property
    def players(self) -> int:
        return len(self.order)

    @property
    def subjects(self) -> range:
        """The bots that are measured."""
        return range(1 if self.mode == "field" else len(self.bots))

    @property
    def is_lineup(self) -> bool:
        return self.mode not in ("field", "pool")

    @property
    def pool(self) -> PoolTables | None:
        return pool_tables(len(self.bots), self.players, self.seed) if self.mode == "pool" else None

    @cached_property
    def seatings(self) -> NDArray[np.int64]:
        """(seatings, players): the bot in each chair. Against a field, seating r is chair r."""
        if pool := self.pool:
            return pool.seatings
        turns = range(1 if self.mode == "fixed" else self.players)
        rotations = (self.order[-turn:] + self.order[:-turn] for turn in turns)
        orders = itertools.permutations(self.order) if self.mode == "all" else rotations
        return np.array(list(dict.fromkeys(orders)))

    def appearances(self, subject: int) -> NDArray[np.bool_]:
        """Return (seatings, players): a mask of the chairs that count towards a bot's strength."""
        is_own = self.seatings == subject
        return is_own & (pool.table < pool.drawn)[:, None] if (pool := self.pool) else is_own

    def key_for(self, fingerprints: Iterable[str]) -> str:
        """Return the key under which this cell's sums are stored, given its bots' fingerprints.

        The text that is hashed can never change. Every part is made a plain `str` or `int`, since
        other types spell themselves otherwise.
        """
        bots, order = tuple(map(str, self.bots)), tuple(map(int, self.order))
        table = str(self.game), str(self.rules), int(self.seed), bots, order, str(self.mode)
        code = int(arena(self.game).ENGINE_VERSION), list(map(str, fingerprints))
        return hashlib.sha256(f"({table}, {code})".encode()).hexdigest()[:16]

    def field(self, subject: int) -> str:
        """Return whom a bot plays against, clockwise, in words."""
        if self.mode == "pool":
            return POOL_FIELD
        if self.mode == "field" and len(self.bots) == 2:
            return self.bots[1]
        orders = dict.fromkeys(
            (*seating[at + 1 :], *seating[:at])
            for seating in self.seatings.tolist()
            for at, bot in enumerate(seating)
            if bot == subject
        )
        words = [" + ".join(self.bots[bot] for bot in order) for order in orders]
        possible = set(itertools.permutations(next(iter(orders))))
        if self.mode != "fixed" and 1 < len(orders) == len(possible):
            return f"{words[0]} in any order"
        return " or ".join(words)
