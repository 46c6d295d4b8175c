"""A pool's sums, table by table, and the error that comes of playing only a sample of tables."""

import functools
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from gofish_lab.base.outcomes import WIN
from gofish_lab.tournament.cell import Cell
from gofish_lab.tournament.sums import Sums

Floats = NDArray[np.float64]


class PoolScores:
    """Each bot's wins at each table, in the first deals of a pool. A tie splits one win."""

    def __init__(self, cell: Cell, sums: Sums, deals: int) -> None:
        assert cell.pool
        head = sums.head(deals)
        self.pool, self.players = cell.pool, cell.players
        self.sizes, self.bots = head.sizes, cell.subjects
        self.tables = [np.flatnonzero(self.pool.copies[:, bot]) for bot in self.bots]
        # For each bot, (blocks, the tables where it sits).
        self.wins = [head.table_scores(bot, len(self.tables[bot])) / WIN for bot in self.bots]

    def against(self, bot: int, field: int) -> Floats:
        """Return (blocks,): a bot's total strength against copies of another, or of itself."""
        table = self.pool.against[bot, field]
        chairs = self.pool.orders[table] * self.pool.copies[table, bot]
        column = np.searchsorted(self.tables[bot], table)
        return 100 * self.players / chairs * self.wins[bot][:, column]

    def drawn_wins(self, blocks: slice = slice(None)) -> Floats:
        """Return (tables, bots): the wins in some blocks, at the tables that make pool strength."""
        found = np.zeros(self.pool.copies.shape)
        for bot in self.bots:
            found[self.tables[bot], bot] = self.wins[bot][blocks].sum(axis=0)
        return found[: self.pool.drawn]

    def by_block(self) -> tuple[Floats, Floats]:
        """Return the wins that make pool strength, as (blocks, bots) and as (blocks, tables)."""
        by_table = np.zeros((len(self.sizes), len(self.pool.copies)))
        for tables, wins in zip(self.tables, self.wins, strict=True):
            by_table[:, tables] += wins
        by_bot = [w @ (t < self.pool.drawn) for t, w in zip(self.tables, self.wins, strict=True)]
        return np.transpose(by_bot), by_table[:, : self.pool.drawn]

    @cached_property
    def halves(self) -> Floats:
        """(2, tables, bots): the wins a deal, in the even and in the odd blocks.

        Their luck is independent, so the product of two gaps, one from each, is free of it.
        """
        parts = slice(0, None, 2), slice(len(self.sizes) > 1, None, 2)
        return np.array([self.drawn_wins(part) / self.sizes[part].sum() for part in parts])

    @cached_property
    def sampling_variances(self) -> Floats:
        """The variance of each bot's pool strength that comes from the choice of tables.

        More deals do not shrink it.
        """
        squares = self.left_to_luck(self.halves).prod(axis=0).sum(axis=0).clip(0)
        chairs = self.pool.copies[: self.pool.drawn].sum(axis=0)
        return squares * (100 * self.players / chairs) ** 2

    def left_to_luck(self, halves: Floats) -> Floats:
        """Return each table's residual, once a bot's chair and its neighbours are regressed out.

        The sample of tables is balanced in those, so only the residuals add to its error.
        """
        found = np.zeros_like(halves)
        for bot, tables in enumerate(self.tables):
            seatings = self.pool.seatings[own := tables[tables < self.pool.drawn]]
            is_own, sitters = seatings == bot, np.eye(len(self.bots))[seatings]
            met = (
                np.einsum("tc,tcb->tb", is_own, np.roll(sitters, -seat, axis=1))
                for seat in range(1, self.players)
            )
            evened, values = np.hstack([is_own, *met]), halves[:, own, bot].T
            fit, _, rank, _ = np.linalg.lstsq(evened.T @ evened, evened.T @ values, 1e-10)
            found[:, own, bot] = (values - evened @ fit).T * np.sqrt(len(own) / (len(own) - rank))
        return found


@functools.lru_cache(maxsize=1)
def pool_scores(cell: Cell, sums: Sums, deals: int) -> PoolScores:
    """Return a pool's scores, reusing the last if the same are wanted again."""
    return PoolScores(cell, sums, deals)
