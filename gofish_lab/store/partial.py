"""The part of a study that an unfinished run has played."""

from dataclasses import replace

from gofish_lab.experiment.study import Evidence, Pair, RowIndex, Study
from gofish_lab.tournament.cell import Cell
from gofish_lab.tournament.measure_sums import rollouts_key, sums_key
from gofish_lab.tournament.sums import Sums, last_common_cut


def played_part(study: Study, sums: dict[str, Sums]) -> tuple[Study, Evidence]:
    """Return the part of a study that has deals so far, and its evidence.

    Comparisons and claims that need any other cell are left out.
    """
    needed = (_needed_sums(study, cell, sums) for cell in study.cells)
    played = [n for n, own in enumerate(needed) if all(each.end for each in own)]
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
    own = [_needed_sums(study, cell, sums) for cell in part.cells]
    pairs = ([each for n in pair for each in own[part.rows[n].cell]] for pair in part.pairs)
    shared = [last_common_cut(both, part.deals) for both in pairs]
    return part, Evidence(sums, [last_common_cut(each, part.deals) for each in own], shared)


def _needed_sums(study: Study, cell: Cell, sums: dict[str, Sums]) -> list[Sums]:
    """Return the sums on which a cell's strengths rest: its own, and those of any rollouts."""
    keys = [cell.key]
    if study.rollouts:
        keys.append(sums_key(cell, rollouts_key(study.rollouts)))
    return [sums.get(key) or Sums.empty(cell) for key in keys]
