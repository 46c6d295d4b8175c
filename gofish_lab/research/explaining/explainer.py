"""`explain`: play a match with a baseline, and then split its difference among decisions."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa

from gofish_lab.base.errors import RunError, UsageError
from gofish_lab.base.progress import OnProgress
from gofish_lab.base.text import listed
from gofish_lab.base.worker_options import WorkerOptions
from gofish_lab.experiment.calls import refuse_costly
from gofish_lab.experiment.estimates import Estimates, estimate
from gofish_lab.experiment.plan import Plan
from gofish_lab.experiment.rows import ComparisonRow
from gofish_lab.experiment.runner import play_study
from gofish_lab.experiment.study import Pair
from gofish_lab.loading.replay_hint import replay_hint
from gofish_lab.research.explaining.kinds import OPPOSITE, TOGETHER
from gofish_lab.research.explaining.parts import Part, Tally, checked_columns
from gofish_lab.research.explaining.streaming import stream_rows
from gofish_lab.tournament.arenas import AnyBot
from gofish_lab.tournament.cell import Cell
from gofish_lab.tournament.sums import Sums
from gofish_lab.tournament.workers import Workers

_EXAMPLES = 3
_COST = 8  # of a deal's forks beside its match, roughly, for the progress bar

Row = dict[str, Any]


class Example(NamedTuple):
    row: Row
    replay: str  # how to see the game

    @property
    def command(self) -> str:
        """The command or the call that shows the game."""
        return self.replay.partition(": ")[2]


class Split(NamedTuple):
    """One paired difference, the `whole`, and its parts by some columns of the decisions."""

    whole: ComparisonRow
    by: list[str]
    parts: list[Part]
    kinds: list[Part]  # by kind, whatever `by` is
    nets: list[Part]  # the same, with opposite kinds as one
    examples: list[Example]
    rows: pa.Table | None  # the disagreements, if they were kept


def explain_plan(
    plan: Plan, by: list[str], keep_rows: bool, options: WorkerOptions, on_progress: OnProgress
) -> tuple[Estimates, list[Split]]:
    """Play a plan that has a baseline, and return its estimates and each comparison's split."""
    if plan.baseline is None:
        raise UsageError("explain needs a baseline: the bot to compare with")
    study = plan.study
    refuse_costly(plan.roster, [plan.baseline], "be the baseline of an explanation")
    for cell in study.cells:
        refuse_costly(plan.roster, cell.bots[1:], "be the field of an explanation")
    sums: dict[str, Sums] = {}
    splits = []
    total = study.deals * (1 + _COST * len(study.pairs))
    with plan.open_workers(options) as workers:
        if by != ["kind"]:
            by = checked_columns(by, _column_names(plan, workers))

        def on_match(done: int, of: int) -> None:
            if workers.monitor.unseeded:
                raise _unrepeatable(workers.monitor.unseeded[0], "the same deals")
            on_progress(study.deals * done // of, total)

        found = estimate(study, play_study(study, workers, sums, on_match))
        for number, pair in enumerate(study.pairs):

            def on_deals(done: int, before: int = number * study.deals) -> None:
                on_progress(study.deals + _COST * (before + done), total)

            whole = found.comparisons[number]
            splits.append(_split(plan, pair, whole, sums, by, keep_rows, workers, on_deals))
    return found, splits


def _column_names(plan: Plan, workers: Workers) -> list[str]:
    """Return the decisions' columns from one deal, so that a wrong name is refused at once."""
    one_deal = replace(plan, study=replace(plan.study, deals=1))
    row = plan.study.rows[plan.study.pairs[0].row]
    with stream_rows(one_deal, row, workers, charged=True) as results:
        (done,) = results
    return done.result.column_names


def _split(
    plan: Plan,
    pair: Pair,
    whole: ComparisonRow,
    sums: dict[str, Sums],
    by: list[str],
    keep_rows: bool,
    workers: Workers,
    on_deals: Callable[[int], None],
) -> Split:
    """Fork one pair's games at each disagreement, and split its `whole` difference."""
    study = plan.study
    ours, theirs = (study.cells[study.rows[row].cell] for row in pair)
    measured = sums[ours.key]
    difference = measured.scores(0) - sums[theirs.key].scores(0)
    tally, kinds = (Tally(keys, study.deals, ours.players) for keys in (by, ["kind"]))
    kept, firsts = [], dict[tuple[str, int], Row]()
    with stream_rows(plan, study.rows[pair.row], workers, charged=True) as results:
        for done in results:
            rows = done.result.select(list({*by, "kind", "deal", "charge"})).to_pandas()
            tally.add(rows)
            kinds.add(rows)
            is_whole = measured.first + measured.sizes <= done.first + done.deals
            if (kinds.whole != difference)[is_whole].any():
                users = [n for n in (*ours.bots, *theirs.bots) if plan.roster.bots[n].code]
                raise _unrepeatable(users or ours.bots, "games that were forked")
            for key, index in _first_of_each(rows):
                if key not in firsts:
                    (firsts[key],) = done.result.slice(index, 1).to_pylist()
            if keep_rows:
                kept.append(done.result)
            on_deals(done.first + done.deals)
    by_kind = kinds.parts()
    leading = [firsts[key] for key in _leading_kinds(by_kind)[:_EXAMPLES]]
    return Split(
        whole,
        by,
        parts=tally.parts(),
        kinds=by_kind,
        nets=kinds.merged(TOGETHER).parts(),
        examples=[Example(row, _replay_of(plan, ours, row)) for row in leading],
        rows=pa.concat_tables(kept) if keep_rows else None,
    )


def _leading_kinds(parts: list[Part]) -> list[tuple[str, int]]:
    """Return the larger of each two opposite kinds, and its sign, by the size of their sum."""
    charges = Counter({part.group[0]: part.charge for part in parts})
    sums = {
        kind: charge + other
        for kind, charge in charges.items()
        if abs(charge) > abs(other := charges[OPPOSITE.get(kind)])
    }
    return [(kind, np.sign(sums[kind])) for kind in sorted(sums, key=lambda k: -abs(sums[k]))]


def _first_of_each(rows: pd.DataFrame) -> Iterator[tuple[tuple[str, int], int]]:
    """Yield the index of the row at which each kind first gained, and first lost."""
    signs = pd.DataFrame({"kind": rows["kind"], "sign": np.sign(rows["charge"])})
    for index, kind, sign in signs.drop_duplicates().itertuples():
        yield (kind, sign), index


def chairs_at(plan: Plan, cell: Cell, row: Row) -> list[AnyBot]:
    """Return the bot in each chair, in the game of one of a cell's decisions."""
    return [plan.roster.bots[cell.bots[index]] for index in cell.seatings[row["chair"]]]


def _replay_of(plan: Plan, cell: Cell, row: Row) -> str:
    """Say how to replay the game of one decision."""
    where = {"rules": cell.rules, "seed": cell.seed, "deal": row["deal"], "seating": row["chair"]}
    return replay_hint(chairs_at(plan, cell, row), **where)


def _unrepeatable(bots: Sequence[str], games: str) -> RunError:
    """Return the error for bots that did not play some games alike twice."""
    return RunError(
        f"{listed(dict.fromkeys(bots), 'or')} cannot be explained, as {games} did not play alike "
        "twice. A bot's asks must follow from the views of that one game: use view.random, and "
        "keep any notes in a class. gofish-lab check-bot tests this."
    )
