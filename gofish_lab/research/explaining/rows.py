"""Decisions as rows, made on a worker. Their columns are in docs/reference/columns.md."""

import functools
import itertools
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, cast

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from gofish_lab.base.outcomes import WIN
from gofish_lab.classic.bots.forking import Decisions, charges, follow
from gofish_lab.classic.bots.protocol import Bot
from gofish_lab.classic.engine.rules import RANK_NAMES, RANKS, Ints, Rules
from gofish_lab.classic.views.vectors import action_mask, observe
from gofish_lab.experiment.rows import Matchup
from gofish_lab.research.arrow import matchup_columns, small, words
from gofish_lab.research.explaining.kinds import Prospect, kinds_of, prospect
from gofish_lab.tournament.chunk import Chunk, played_ahead

Columns = dict[str, Any]

_KNOWN = "lacks", "unknown", "holds"
_LOW_RANKS = 6  # A hand is spelt in two halves, each from a table.


@dataclass(frozen=True)
class DecisionRows:
    """A job that makes a row for each decision. Its cell's last bot is the baseline, if any."""

    matchup: Matchup
    baseline: str | None
    observations: bool = False
    charged: bool = False  # Only where the baseline disagrees, and with each decision's charge.

    def __call__(self, chunk: Chunk, bots: Sequence[Bot]) -> pa.Table:
        cell, deals = chunk.cell, range(chunk.first, chunk.first + chunk.deals)
        other, parts = None if self.baseline is None else bots[-1], []
        ready = played_ahead(chunk, bots)
        for chair, seating in enumerate(cell.seatings):
            chairs = [bots[index] for index in seating]
            followed = [ready[index] for index in seating]
            found = follow(followed, chair, other, cast(Rules, chunk.rules), cell.seed, deals)
            found = found.disputed() if self.charged else found
            columns = self._columns(found)
            if self.charged:
                columns["charge"] = charges(found, chairs, chair, bots[-1])
            parts.append(pa.table(columns))
        return pa.concat_tables(parts).sort_by("deal")

    def _columns(self, found: Decisions) -> Columns:
        """Return every column for some decisions, by name."""
        ours = prospect(found, found.asks)
        columns = {
            **matchup_columns(self.matchup, len(found.view)),
            **_position(found),
            **_ask(ours),
            **_result(found),
        }
        if self.baseline is not None:
            theirs = prospect(found, found.others)
            columns["baseline"] = words(np.zeros(len(found.view), np.int8), [self.baseline])
            columns |= {f"baseline_{name}": values for name, values in _ask(theirs).items()}
            columns["kind"] = words(*kinds_of(ours, theirs))
        if self.observations:
            columns["observation"] = _lists(observe(found.view))
            columns["action_mask"] = _lists(action_mask(found.view).astype(bool))
            columns["action"] = small(RANKS * ours.target + ours.rank)
        return columns


def _position(found: Decisions) -> Columns:
    """Return the columns that describe where each decision was made."""
    view, books = found.view, found.view.books.sum(axis=2)
    return {
        "deal": found.tables.deals[found.game].astype(np.int64),
        "chair": small(view.chair),
        "ask": small(found.asks_before + 1),
        "turn": small(view.turn),
        "hand": _hands(view.hand),
        "cards": small(view.counts[:, 0]),
        "pond": small(view.pond),
        "books": small(books[:, 0]),
        "lead": small(books[:, 0] - books[:, 1:].max(axis=1)),
        "sure_hits": small((view.legal & (found.chance == 1)).sum(axis=(1, 2))),
    }


def _ask(ask: Prospect) -> Columns:
    """Return the columns that describe each ask."""
    return {
        "target": small(ask.target),
        "rank": words(ask.rank, RANK_NAMES),
        "held": small(ask.held),
        "shown": ask.shown,
        "target_cards": small(ask.target_cards),
        "known": words(ask.known + 1, _KNOWN),
        "chance": ask.chance,
    }


def _result(found: Decisions) -> Columns:
    """Return the columns that say how each ask, and its game, turned out."""
    ending, own = found.tables.outcomes(), (0, found.view.chair, found.game)
    return {
        "hit": found.cards_taken > 0,
        "taken": small(found.cards_taken),
        "final_books": small(ending.books[own]),
        "share": ending.share[own] / WIN,
    }


def _lists(rows: NDArray[Any]) -> pa.Array:
    """Return a column that holds each row of a matrix as a list."""
    starts = np.arange(len(rows) + 1, dtype=np.int32) * rows.shape[1]
    return pa.ListArray.from_arrays(starts, rows.ravel())


def _hands(hands: Ints) -> pa.Array:
    """Return a column of hands as text, such as `A 7 7 Q`."""
    low, high = (
        _spellings(RANK_NAMES[ranks]).take(np.ravel_multi_index(part.T, [4] * part.shape[1]))
        for ranks in (slice(_LOW_RANKS), slice(_LOW_RANKS, None))
        for part in [hands[:, ranks]]
    )
    return pc.utf8_rtrim_whitespace(pc.binary_join_element_wise(low, high, ""))


@functools.cache
def _spellings(names: tuple[str, ...]) -> pa.Array:
    """Return the text of every hand of these ranks, with up to three cards of each."""
    each_rank = ([f"{name} " * count for count in range(4)] for name in names)
    return pa.array(list(map("".join, itertools.product(*each_rank))))
