"""The decisions of a match, chunk by chunk from the workers."""

import contextlib
from dataclasses import replace

from gofish_lab.experiment.matchups import matchup
from gofish_lab.experiment.plan import Plan
from gofish_lab.experiment.study import RowIndex
from gofish_lab.research.arrow import Stream
from gofish_lab.research.explaining.rows import DecisionRows
from gofish_lab.tournament.workers import Workers


def measured_rows(plan: Plan) -> list[RowIndex]:
    """Return a study's rows, without those that are there only as the baseline."""
    study = plan.study
    return [study.rows[pair.row] for pair in study.pairs] if plan.baseline else list(study.rows)


def stream_rows(
    plan: Plan,
    row: RowIndex,
    workers: Workers,
    *,
    observations: bool = False,
    charged: bool = False,
) -> Stream:
    """Play one row's games, giving its decisions as Arrow tables in the order that they came."""
    study, baseline = plan.study, plan.baseline
    cell = study.cells[row.cell]
    job = DecisionRows(
        matchup(study, row), baseline and study.name_of(baseline), observations, charged
    )
    cell = replace(cell, key=f"{cell.key} rows", bots=(*cell.bots, *filter(None, [baseline])))
    return contextlib.closing(workers.stream(cell, study.deals, job))
