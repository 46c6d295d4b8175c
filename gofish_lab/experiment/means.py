"""From the sums of measures to their means and paired differences."""

import math
from collections import Counter
from dataclasses import replace
from typing import NamedTuple, TypeVar

from gofish_lab.experiment.matchups import matchup
from gofish_lab.experiment.measures import DIFFERENCE_ENDINGS, MEAN_ENDINGS
from gofish_lab.experiment.rows import (
    MeasureComparisonRow,
    MeasureRow,
    WideRow,
    decimals_to_keep,
    rounded,
)
from gofish_lab.experiment.study import Evidence, Pair, Study, StudyMeasure
from gofish_lab.stats.decisions import judge_measure
from gofish_lab.stats.intervals import ALPHA
from gofish_lab.stats.ratios import Estimate, difference_of, mean_of
from gofish_lab.tournament.measure_sums import count_of, no_sums, ratio_sums, sums_key
from gofish_lab.tournament.sums import Sums, last_common_cut

R = TypeVar("R", bound=WideRow)


class Means(NamedTuple):
    """All that is estimated of one measure."""

    rows: list[MeasureRow]  # one for each row of the study
    comparisons: dict[Pair, MeasureComparisonRow]
    is_steady: bool  # Every game that was measured twice got the same value.


def means_of(study: Study, evidence: Evidence, measure: StudyMeasure) -> Means:
    """Estimate a measure in every row and pair. In an unfinished run it may have fewer deals."""
    sums = [evidence.sums.get(sums_key(cell, measure.key)) or no_sums(cell) for cell in study.cells]
    ends = zip(sums, evidence.cell_deals, strict=True)
    counted = [own.head(own.last_cut(deals)) for own, deals in ends]
    rows = [_mean(study, n, measure.name, counted[row.cell]) for n, row in enumerate(study.rows)]
    comparisons = {
        pair: _difference(study, pair, measure.name, sums, deals)
        for pair, deals in zip(study.pairs, evidence.pair_deals, strict=True)
    }
    shown = {pair.row: comparisons[pair] for pair in _one_pair_a_row(study)}
    rows = [replace(row, more_columns=_beside(shown.get(n))) for n, row in enumerate(rows)]
    return Means(rows, comparisons, not any(count_of(own, 0, "unsteady") for own in counted))


def with_mean(row: R, mean: MeasureRow) -> R:
    """Return a row with the columns of a measure's mean added."""
    values = mean.mean, mean.ci_low, mean.ci_high, mean.games
    return _with_columns(row, mean.measure, MEAN_ENDINGS, values)


def with_difference(row: R, compared: MeasureComparisonRow) -> R:
    """Return a row with the columns of a measure's paired difference added."""
    values = compared.difference, compared.ci_low, compared.ci_high
    return _with_columns(row, compared.measure, DIFFERENCE_ENDINGS, values)


def _with_columns(row: R, name: str, endings: tuple[str, ...], values: tuple[float, ...]) -> R:
    added = [(name + ending, value) for ending, value in zip(endings, values, strict=True)]
    return replace(row, more_columns=(*row.more_columns, *added))


def _beside(compared: MeasureComparisonRow | None) -> tuple[tuple[str, object], ...]:
    """Return the columns that a comparison has in its mean's row. Without one, they are empty."""
    return (
        ("baseline", compared.baseline if compared else None),
        ("difference", compared.difference if compared else math.nan),
        ("difference_low", compared.ci_low if compared else math.nan),
        ("difference_high", compared.ci_high if compared else math.nan),
        ("verdict", compared.verdict if compared else None),
    )


def _one_pair_a_row(study: Study) -> list[Pair]:
    """Return a pair for each row that has any: the one whose baseline has most comparisons."""
    uses = Counter(pair.baseline for pair in study.pairs)
    chosen = {pair.row: pair for pair in sorted(study.pairs, key=lambda p: uses[p.baseline])}
    return list(chosen.values())


def _mean(study: Study, row: int, name: str, sums: Sums) -> MeasureRow:
    """Estimate a measure's mean in one row, from all these sums."""
    subject = study.rows[row].subject
    found = _rounded(mean_of(ratio_sums(sums, subject), ALPHA, mixing=study.sequence))
    return MeasureRow(
        measure=name,
        **vars(matchup(study, study.rows[row])),
        deals=sums.end,
        games=count_of(sums, subject, "games"),
        mean=found.value,
        ci_low=found.ci_low,
        ci_high=found.ci_high,
        std_error=found.std_error,
    )


def _difference(
    study: Study, pair: Pair, name: str, sums: list[Sums], deals: int
) -> MeasureComparisonRow:
    """Estimate a measure's paired difference, from the sums of each cell.

    Bonferroni's correction makes all the differences in one measure hold together at 95%.
    """
    row, base = (study.rows[n] for n in pair)
    deals = last_common_cut([sums[row.cell], sums[base.cell]], deals)
    ours, theirs = (ratio_sums(sums[each.cell].head(deals), each.subject) for each in (row, base))
    alpha = ALPHA / len(study.pairs)
    found = _rounded(difference_of(ours, theirs, alpha, mixing=study.sequence))
    return MeasureComparisonRow(
        measure=name,
        **vars(matchup(study, row)),
        baseline=study.name_of(study.cells[base.cell].bots[base.subject]),
        deals=deals,
        difference=found.value,
        ci_low=found.ci_low,
        ci_high=found.ci_high,
        std_error=found.std_error,
        confidence=1 - alpha,
        verdict=judge_measure(found.ci_low, found.ci_high),
    )


def _rounded(found: Estimate) -> Estimate:
    """Round an estimate as a strength is, but keep six digits of one that is very small."""
    size = max((abs(x) for x in found if not math.isnan(x)), default=0)
    decimals = decimals_to_keep(size)
    return Estimate(*(math.nan if math.isnan(x) else rounded(x, decimals) for x in found))
