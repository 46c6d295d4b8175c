"""Every event of a match's games as rows. Their columns are in docs/reference/events.md."""

import contextlib
from collections.abc import Sequence
from dataclasses import dataclass
from typing import cast

import numpy as np
import pandas as pd
import pyarrow as pa

from gofish_lab.classic.bots.protocol import Bot
from gofish_lab.classic.bots.seated import finished_tables
from gofish_lab.classic.engine.events import ASK, DRAW, NO_RANK, Log, decode
from gofish_lab.classic.engine.rules import RANK_NAMES, Rules
from gofish_lab.classic.engine.tables import Tables
from gofish_lab.classic.measuring.games import all_games
from gofish_lab.experiment.matchups import matchup
from gofish_lab.experiment.plan import Plan
from gofish_lab.experiment.rows import Matchup
from gofish_lab.experiment.study import RowIndex
from gofish_lab.research.arrow import Stream, matchup_columns, small, words
from gofish_lab.tournament.chunk import Chunk, played_ahead
from gofish_lab.tournament.workers import Workers

_KINDS = "deal", "ask", "draw", "book", "dealt_book"  # by the log's numbers, which start at 1
_DEAL = 0

# pandas would read whole numbers with gaps as floats.
_PANDAS_TYPES = pa.Schema.from_pandas(
    pd.DataFrame({"target": pd.array([], "Int16")}), preserve_index=False
).metadata


def stream_events(plan: Plan, row: RowIndex, workers: Workers) -> Stream:
    """Play one row's games, giving their events as Arrow tables."""
    study = plan.study
    cell = study.cells[row.cell]
    earlier = study.deals * sum(before.players for before in study.cells[: row.cell])
    job = _EventRows(matchup(study, row), study.shown(cell).bots, earlier)
    return contextlib.closing(workers.stream(cell, study.deals, job))


@dataclass(frozen=True)
class _EventRows:
    """A job that makes a row for each event of each game."""

    matchup: Matchup
    names: tuple[str, ...]  # of the cell's bots
    earlier_games: int  # in the cells before this one

    def __call__(self, chunk: Chunk, bots: Sequence[Bot]) -> pa.Table:
        cell = chunk.cell
        deals = range(chunk.first, chunk.first + chunk.deals)
        rules = cast(Rules, chunk.rules)
        bots = played_ahead(chunk, bots)
        parts = []
        for chair, seating in enumerate(cell.seatings):
            chairs = [bots[index] for index in seating]
            for _, tables in finished_tables(chairs, rules, cell.seed, deals, chair):
                parts.append(self._table(tables, chair, seating))
        whole = pa.concat_tables(parts).combine_chunks().sort_by("game_id")
        return whole.replace_schema_metadata(_PANDAS_TYPES)

    def _table(self, tables: Tables, chair: int, seating: np.ndarray) -> pa.Table:
        """Return the rows of one batch, in which the measured bot had this chair."""
        log, is_event, is_shown = _with_deal(tables)
        game, event = np.nonzero(is_event)
        kind, player, target, rank, taken, turn = (field[is_event] for field in log)
        deal = tables.deals[game].astype(np.int64)
        names, name_of = np.unique(self.names, return_inverse=True)  # A bot may be its own field.
        cards = np.select([kind == ASK, kind <= DRAW], [taken, 1], tables.rules.book_size)
        return pa.table(
            {
                "game_id": self.earlier_games + deal * tables.players + chair,
                **matchup_columns(self.matchup, len(game)),
                "deal": deal,
                "chair": small(np.full(len(game), chair)),
                "event": small(event),
                "turn": small(turn),
                "kind": words(kind, _KINDS),
                "player": small(player),
                "name": words(name_of[seating[player]], names.tolist()),
                "target": pa.array(small(target), mask=target < 0),
                "rank": words(rank, RANK_NAMES),
                "cards": small(cards),
                "shown": is_shown[is_event],
            }
        )


def _with_deal(tables: Tables) -> tuple[Log, np.ndarray, np.ndarray]:
    """Return the log by chairs, with an event at its start for each card that was dealt.

    Two masks follow it: of the events, as against padding, and of those whose rank all could see.
    """
    log = all_games(tables).log
    dealt = tables.decks[:, : tables.players * tables.setup.hand_size]
    owners = np.arange(dealt.shape[1]) % tables.players
    opening = Log(*np.broadcast_arrays(_DEAL, owners, -1, dealt, 0, 0))
    _, _, _, public_ranks, _, _ = decode(tables.logs[:, : log.kind.shape[1]])  # type: ignore[arg-type]
    is_event = np.hstack([np.ones(dealt.shape, np.bool_), log.kind != 0])
    is_shown = np.hstack([np.zeros(dealt.shape, np.bool_), public_ranks != NO_RANK])
    return Log(*map(np.hstack, zip(opening, log, strict=True))), is_event, is_shown
