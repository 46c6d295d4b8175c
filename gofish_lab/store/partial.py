"""The part of a study that an unfinished run has played."""

from dataclasses import replace

from gofish_lab.experiment.study import Evidence, Pair, RowIndex, Study
from gofish_lab.tournament.sums import Sums, last_common_cut


def played_part(study: Study, sums: dict[str, Sums]) -> tuple[Study, Evidence]:
    """Return the part of a study that has deals so far, and its evidence.

    Comparisons and claims that need any other cell are left out.
    """
    played = [n for n, cell in enumerate(study.cells) if cell.key in sums and sums[cell.key].end]
    cell_at = {old: new for new, old in enumerate(played)}
    kept = [n for n, row in enumerate(study.rows) if row.cell in cell_at]
    row_at: dict[int | None, int] = {old: new for new, old in enumerate(kept)}
    part = replace(
        study,
        cells=tuple(study.cells[n] for n in played),
        rows=tuple(RowIndex(cell_at[study.rows[n].cell], study.rows[n].subject) for n in kept),
        pairs=tuple(Pair(*map(row_at.__getitem__, p)) for p in study.pairs if {*p} <= {*row_at}),
        claims=tuple(
            replace(c, row=row_at[c.row], baseline=row_at.get(c.baseline))
            for c in study.claims
            if c.row in row_at and (c.baseline is None or c.baseline in row_at)
        ),
    )
    own = [sums[cell.key] for cell in part.cells]
    shared = [last_common_cut([own[part.rows[n].cell] for n in p], part.deals) for p in part.pairs]
    return part, Evidence(sums, [each.last_cut(part.deals) for each in own], shared)
