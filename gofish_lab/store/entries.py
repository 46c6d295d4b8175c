"""Rows of stored studies with the sums behind them, so that any two on one seed can be paired."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from gofish_lab.experiment.estimates import difference
from gofish_lab.experiment.pairs import peers
from gofish_lab.experiment.rows import ComparisonRow, StrengthRow
from gofish_lab.experiment.study import Pair, RowIndex, Study
from gofish_lab.stats.decisions import MOST_MIXING
from gofish_lab.store.reading import Stored
from gofish_lab.tournament.cell import Cell
from gofish_lab.tournament.measure_sums import sums_key
from gofish_lab.tournament.sums import last_common_cut


class Entry(NamedTuple):
    row: StrengthRow
    stored: Stored
    cell: Cell
    subject: int

    @property
    def bot(self) -> object:
        """Who was measured, whatever its display name."""
        return self._identity(self.subject)

    @property
    def table(self) -> object:
        """A key that is equal for entries which met the same opponents under the same rules."""
        return peers(self.cell), tuple(map(self._identity, range(1, len(self.cell.bots))))

    @property
    def deals(self) -> object:
        """A key that is equal for entries of one table which played the same deals."""
        return self.stored.manifest.engine_version, self.cell.seed

    @property
    def key(self) -> tuple[str, int]:
        return self.cell.key, self.subject

    def _identity(self, index: int) -> object:
        """Return the spec and fingerprint of one of the cell's bots."""
        return (spec := self.cell.bots[index]), self.stored.manifest.fingerprints.get(spec)


def entries(studies: Sequence[Stored], rows: Sequence[StrengthRow]) -> list[Entry]:
    """Return an entry for each of `rows`, which are those of the studies, in order."""
    origins = [(s, s.study.cells[at.cell], at.subject) for s in studies for at in s.study.rows]
    return [Entry(row, *origin) for row, origin in zip(rows, origins, strict=True)]


def own_comparisons(stored: Stored) -> dict[tuple[object, object], ComparisonRow]:
    """Return a study's comparisons, by the keys of the baseline's entry and the other's."""
    keys = [entry.key for entry in entries([stored], stored.estimates.rows)]
    pairs = zip(stored.study.pairs, stored.estimates.comparisons, strict=True)
    return {(keys[pair.baseline], keys[pair.row]): row for pair, row in pairs}


def paired(pairs: Sequence[tuple[Entry, Entry]]) -> list[ComparisonRow]:
    """Compare the second entry of each pair with the first. The intervals hold together at 95%.

    Luck is taken out of a pair whose studies have as many rollouts.
    """
    flat = [entry for pair in pairs for entry in pair]
    joint = Study(
        cells=tuple(replace(entry.cell, key=str(n)) for n, entry in enumerate(flat)),
        rows=tuple(RowIndex(n, entry.subject) for n, entry in enumerate(flat)),
        pairs=tuple(Pair(n + 1, n) for n in range(0, len(flat), 2)),
        deals=0,
        within=0.0 if any(e.stored.study.is_sequential for e in flat) else None,  # stopped early
        margin=None,
        claims=(),
        mixing=min((entry.stored.study.mixing for entry in flat), default=MOST_MIXING),
    )
    found = []
    for pair, (base, other) in zip(joint.pairs, pairs, strict=True):
        counts = {base.stored.study.rollouts, other.stored.study.rollouts}
        study = replace(joint, rollouts=counts.pop() if len(counts) == 1 else 0)
        sums = {}
        for cell, entry in ((joint.cells[n], flat[n]) for n in pair):
            sums[cell.key] = entry.stored.sums[entry.cell.key]
            for key in study.measure_keys:
                sums[sums_key(cell, key)] = entry.stored.sums[sums_key(entry.cell, key)]
        deals = last_common_cut(list(sums.values()), min(base.row.deals, other.row.deals))
        who = {k: getattr(other.row, k) for k in ("study", "bot", "spec", "field", "field_spec")}
        compared = difference(study, sums, pair, deals)
        found.append(replace(compared, **who, baseline=base.row.bot, baseline_study=base.row.study))
    return found
