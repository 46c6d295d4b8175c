"""Playing a study to its end: a fixed number of deals, or until its stopping rule is met."""

import contextlib
import itertools
from dataclasses import replace

from gofish_lab.base.progress import OnProgress
from gofish_lab.base.worker_options import WorkerOptions
from gofish_lab.experiment.estimates import Estimates, difference, estimate, is_too_wide, strength
from gofish_lab.experiment.plan import Plan
from gofish_lab.experiment.study import Evidence, Study
from gofish_lab.stats.decisions import UNDECIDED, looks
from gofish_lab.tournament.cell import Cell
from gofish_lab.tournament.measure_sums import no_sums, rollouts_key, sums_key
from gofish_lab.tournament.sums import Sums
from gofish_lab.tournament.workers import Span, Workers


def play_plan(plan: Plan, options: WorkerOptions, on_progress: OnProgress) -> Estimates:
    """Play a study from scratch, and store nothing."""
    with plan.open_workers(options) as workers:
        found = estimate(plan.study, play_study(plan.study, workers, {}, on_progress))
    return replace(found, unseeded=plan.study.shown_groups(workers.monitor.unseeded))


def play_study(
    study: Study, workers: Workers, sums: dict[str, Sums], on_progress: OnProgress
) -> Evidence:
    """Play the deals of a study that `sums` lack, and add them. `on_progress` hears of every chunk.

    A stopping rule looks only at fixed numbers of deals, so workers cannot move its decision.
    """
    for cell in study.cells:
        sums.setdefault(cell.key, Sums.empty(cell))
        for key in study.measure_keys:
            sums.setdefault(sums_key(cell, key), no_sums(cell))
    evidence = Evidence(sums, [0] * len(study.cells), [0] * len(study.pairs))
    cells, pairs = set(range(len(study.cells))), set(range(len(study.pairs)))
    for deals in looks(study.deals, study.mixing) if study.is_sequential else [study.deals]:
        playing = [study.cells[index] for index in sorted(cells)]
        _advance(playing, study, deals, workers, sums, on_progress)
        for index in cells:
            evidence.cell_deals[index] = deals
        for index in pairs:
            evidence.pair_deals[index] = deals
        if deals == study.deals:
            break
        cells, pairs = _still_open(study, sums, cells, pairs, deals)
        if not cells:
            break
    return evidence


def _advance(
    cells: list[Cell],
    study: Study,
    deals: int,
    workers: Workers,
    sums: dict[str, Sums],
    on_progress: OnProgress,
) -> None:
    """Play each cell up to `deals`, and add the games and their measures to `sums`.

    If stored sums go further, part of a block is played again, so they can be read at `deals`.
    """
    starts = {key: own.last_cut(deals) for key, own in sums.items()}
    spans = [span for cell in cells for span in _spans(cell, study, starts, deals)]
    games = {cell.key: len(cell.seatings) for cell in cells}
    total = deals * sum(games.values())
    played = total - sum((span.end - span.first) * games[span.cell.key] for span in spans)
    with contextlib.closing(workers.play(spans, checked=True)) as results:
        for done in results:
            for key, new in done.all_sums.items():
                if done.first >= starts[key]:
                    add = sums[key].joined if done.first == sums[key].end else sums[key].split
                    sums[key] = add(new)
            played += done.deals * games[done.key]
            on_progress(played, total)


def _spans(cell: Cell, study: Study, starts: dict[str, int], deals: int) -> list[Span]:
    """Return the spans that a cell lacks, each with the measures and rollouts that lack it.

    `starts` has the first deal that each of the sums needs. A deal is played once for them all.
    """
    firsts = {key: starts[sums_key(cell, key)] for key in study.measure_keys}
    name_of = {measure.key: measure.name for measure in study.measures}  # Two may share their code.
    spans = []
    for first, end in itertools.pairwise(sorted({starts[cell.key], *firsts.values(), deals})):
        lacking = {key for key in firsts if firsts[key] <= first}
        names = tuple(name for key, name in name_of.items() if key in lacking)
        rollouts = study.rollouts if rollouts_key(study.rollouts) in lacking else 0
        spans.append(Span(cell, first, end, measures=names, rollouts=rollouts))
    return spans


def _still_open(
    study: Study, sums: dict[str, Sums], cells: set[int], pairs: set[int], deals: int
) -> tuple[set[int], set[int]]:
    """Return the cells that need more deals, and the comparisons that will use them."""
    wanting = set()
    if study.margin is not None:
        verdicts = {n: difference(study, sums, study.pairs[n], deals).verdict for n in pairs}
        pairs = {n for n in pairs if verdicts[n] == UNDECIDED}
        wanting = {study.rows[row].cell for n in pairs for row in study.pairs[n]}
    for row in study.rows:
        if row.cell in cells and is_too_wide(strength(study, sums, row, deals), study.within):
            wanting.add(row.cell)
    return wanting, {n for n in pairs if all(study.rows[r].cell in wanting for r in study.pairs[n])}
