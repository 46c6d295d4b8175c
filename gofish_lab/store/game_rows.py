"""Per-game rows, for notebooks. They are played again on request, as sums do not hold them."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa

from gofish_lab.base.outcomes import WIN
from gofish_lab.classic.measuring.playing import Measured
from gofish_lab.experiment.rows import GAME_COLUMNS
from gofish_lab.experiment.study import Study
from gofish_lab.store.parquet import parquet_bytes
from gofish_lab.tournament.cell import Cell
from gofish_lab.tournament.chunk import play_deals
from gofish_lab.tournament.tallying import measured_bots
from gofish_lab.tournament.workers import Span, Workers

_ENDINGS = ("finished", "stalled", "draw", "paradox")


def game_rows(study: Study, deals: Sequence[int], workers: Workers) -> bytes:
    """Play the first deals of each cell, and return Parquet with a row for each chair and game."""
    firsts = ((n, row) for n, row in enumerate(study.rows) if not row.subject)
    first_row = {study.cells[row.cell].key: n for n, row in firsts}
    cells = {cell.key: cell for cell in study.cells}
    ends = zip(study.cells, deals, strict=True)
    names = tuple(measure.name for measure in study.measures)
    spans = [Span(cell, 0, end, job=play_deals, measures=names) for cell, end in ends]
    tables = [
        _table(cells[done.key], first_row[done.key], done.first, done.result, names)
        for done in workers.play(spans)
    ]
    whole = pa.concat_tables(tables).combine_chunks().select([*GAME_COLUMNS, *names])
    others = [name for name in whole.column_names if name != "deal"]
    encoding = {"deal": "DELTA_BINARY_PACKED"}
    return parquet_bytes(whole, use_dictionary=others, column_encoding=encoding)


def _table(cell: Cell, row: int, first: int, played: Measured, measures: Sequence[str]) -> pa.Table:
    """Return the per-game rows of one chunk, whose deals start at `first`."""
    outcomes = played.outcomes
    seatings, players, deals = outcomes.share.shape
    deal, seating, chair = np.indices((deals, seatings, players), np.int32).reshape(3, -1)

    def words(indices: np.ndarray, names: Sequence[str]) -> pa.Array:
        """Return a categorical column of the names at these indices."""
        return pa.DictionaryArray.from_arrays(indices.astype(np.int16), list(names))

    # A bot and its field may share a name, and a dictionary's words must differ.
    names, name_of = np.unique(cell.bots, return_inverse=True)
    bot = cell.seatings[seating, chair]
    return pa.table(
        {
            "row": np.full(len(deal), row, np.int32),
            "rules": words(0 * deal, [cell.rules]),
            "players": np.full(len(deal), players, np.int16),
            "deal": deal + first,
            "seating": seating.astype(np.int16),
            "chair": chair.astype(np.int16),
            "bot": words(name_of[bot], names.tolist()),
            "measured": measured_bots(cell)[seating, chair] >= 0,
            "share": outcomes.share[seating, chair, deal] / WIN,
            **{n: getattr(outcomes, n)[seating, chair, deal] for n in ("books", "asks", "hits")},
            "ending": words(outcomes.ending[seating, deal], _ENDINGS),
            **dict(zip(measures, played.values[:, seating, chair, deal], strict=True)),
        }
    )
