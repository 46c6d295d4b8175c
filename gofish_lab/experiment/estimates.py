"""From sums to estimates: the rows, comparisons and verdicts that users see."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import TypedDict

import numpy as np
from numpy.typing import NDArray

from gofish_lab.base.outcomes import STALL_WARNING, WIN
from gofish_lab.base.progress import logger
from gofish_lab.experiment.matchups import matchup
from gofish_lab.experiment.means import Means, means_of, with_difference, with_mean
from gofish_lab.experiment.pool_scores import pool_scores
from gofish_lab.experiment.rows import (
    PLAIN_COLUMNS,
    ChairRow,
    ClaimRow,
    ComparedRow,
    ComparisonRow,
    CycleRow,
    InvasionRow,
    MeasureComparisonRow,
    MeasureRow,
    RatingRow,
    StrengthRow,
    rounded,
)
from gofish_lab.experiment.study import Claim, Dropped, Evidence, Pair, RowIndex, Study
from gofish_lab.stats.blending import Blend, blend, estimate_of
from gofish_lab.stats.decisions import UNDECIDED, judge_claim, judge_difference
from gofish_lab.stats.intervals import ALPHA, Sample, from_blocks, from_moments, interval
from gofish_lab.stats.ratios import Estimate
from gofish_lab.tournament.cell import Cell
from gofish_lab.tournament.measure_sums import ratio_sums, rollouts_key, sums_key
from gofish_lab.tournament.sums import Sums

EstimatedRow = (
    StrengthRow | ChairRow | ComparisonRow | ClaimRow | RatingRow | InvasionRow | MeasureRow
)


@dataclass(frozen=True)
class Estimates:
    rows: list[StrengthRow]
    chairs: list[ChairRow]
    comparisons: list[ComparisonRow]
    claims: list[ClaimRow]
    is_sequential: bool
    fell_short: bool  # The maximum number of deals came before the stopping rule was met.
    unseeded: tuple[tuple[str, ...], ...] = ()  # The seed does not fix the play of one in each.
    is_unfinished: bool = False
    has_baseline: bool = False  # The study set out to compare its bots with one.
    ratings: list[RatingRow] = field(default_factory=list)  # These three are a pool's.
    invasions: list[InvasionRow] = field(default_factory=list)
    cycles: list[CycleRow] = field(default_factory=list)
    anchors: tuple[str, ...] = ()  # bots whose Elo is held at 0
    dropped: tuple[Dropped, ...] = ()
    measures: list[MeasureRow] = field(default_factory=list)
    measure_comparisons: list[MeasureComparisonRow] = field(default_factory=list)
    unsteady: tuple[str, ...] = ()  # measures that gave one game two values
    namesakes: tuple[str, ...] = ()  # measures whose code differs among combined studies
    rollouts: tuple[int, ...] = ()  # of each study, or 0 for one without, if any has them


class _Interval(TypedDict):
    """Three columns that every estimate has."""

    ci_low: float
    ci_high: float
    std_error: float


def estimate(study: Study, evidence: Evidence) -> Estimates:
    """Work out every row, comparison, measure, claim and rating of a study from its sums."""
    rows: list[StrengthRow] = []
    chairs: list[ChairRow] = []
    for row in study.rows:
        deals = evidence.cell_deals[row.cell]
        rows.append(strength(study, evidence.sums, row, deals))
        chairs += _by_chair(study, evidence.sums, row, deals)
    comparisons = {
        pair: difference(study, evidence.sums, pair, deals)
        for pair, deals in zip(study.pairs, evidence.pair_deals, strict=True)
    }
    means = {measure.name: means_of(study, evidence, measure) for measure in study.measures}
    for each in means.values():
        rows = list(map(with_mean, rows, each.rows))
        comparisons = {
            pair: with_difference(row, each.comparisons[pair]) for pair, row in comparisons.items()
        }
    claims = [_verdict(study, claim, rows, comparisons, means) for claim in study.claims]
    compared = list(comparisons.values())
    is_open = study.margin is not None and any(c.verdict == UNDECIDED for c in compared)
    fell_short = is_open or any(is_too_wide(row, study.within) for row in rows)
    found = Estimates(
        rows,
        chairs,
        compared,
        claims,
        study.is_sequential,
        fell_short,
        anchors=() if study.anchor is None else (study.name_of(study.anchor),),
        dropped=study.dropped,
        rollouts=(study.rollouts,) if study.rollouts else (),
        measures=[row for each in means.values() for row in each.rows],
        measure_comparisons=[row for each in means.values() for row in each.comparisons.values()],
        unsteady=tuple(name for name, each in means.items() if not each.is_steady),
    )
    for index, cell in enumerate(study.cells):
        if cell.pool:
            _add_ranking(found, study, evidence, index)
    return found


def _add_ranking(found: Estimates, study: Study, evidence: Evidence, index: int) -> None:
    """Add the ratings, invasions and cycles of the pool in cell `index` to `found`."""
    from gofish_lab.experiment.ratings import rank_pool  # SciPy's solvers are slow to import.

    cell, own = study.cells[index], [n for n, row in enumerate(study.rows) if row.cell == index]
    pairs = zip(study.pairs, found.comparisons, strict=True)
    ranking = rank_pool(
        pool_scores(cell, evidence.sums[cell.key], evidence.cell_deals[index]),
        [found.rows[n] for n in own],
        [compared for pair, compared in pairs if pair.row in own],
        study.sequence,
        None if study.anchor is None else cell.bots.index(study.anchor),
    )
    columns = {found.rows[n].bot: found.rows[n].more_columns for n in own}
    found.ratings.extend(replace(row, more_columns=columns[row.bot]) for row in ranking.ratings)
    found.invasions.extend(ranking.invasions)
    found.cycles.extend(ranking.cycles)


def rows_with_differences(study: Study, found: Estimates) -> dict[int, ComparedRow]:
    """Return each row that has a baseline, by its number, with the comparison in it."""
    return {
        pair.row: ComparedRow(
            **vars(_with_columns_of(compared, found.rows[pair.row])),
            baseline=compared.baseline,
            baseline_strength=found.rows[pair.baseline].strength,
            difference=compared.difference,
            difference_low=compared.ci_low,
            difference_high=compared.ci_high,
            verdict=compared.verdict,
            difference_deals=compared.deals,
        )
        for pair, compared in zip(study.pairs, found.comparisons, strict=True)
    }


def _with_columns_of(compared: ComparisonRow, row: StrengthRow) -> StrengthRow:
    """Return a row with the columns that a comparison has for its measures."""
    return replace(row, more_columns=row.more_columns + compared.more_columns)


def rows_beside_differences(study: Study, found: Estimates) -> list[StrengthRow]:
    """Return every row, with its comparison in it if it has one."""
    compared = rows_with_differences(study, found)
    return [compared.get(n, row) for n, row in enumerate(found.rows)]


def is_too_wide(row: StrengthRow, within: float | None) -> bool:
    """Say whether a row's interval reaches further than `within` to either side."""
    reach = max(row.ci_high - row.strength, row.strength - row.ci_low)
    return within is not None and reach > within


def warn_of_trouble(estimates: Estimates) -> None:
    """Warn if the stopping rule was not met, of many stalled games and of unsteady measures."""
    if estimates.fell_short and not estimates.is_unfinished:
        logger.warning("the deals ran out before the stopping rule was met; allow more deals")
    for row in estimates.rows:
        if row.stalled > STALL_WARNING:
            logger.warning(
                f"{row.stalled:.1%} of games stalled and were scored as they stood: {row}"
            )
    for name in estimates.unsteady:
        logger.warning(
            f"measure {name} gave one game two values, so its figures cannot be trusted. It may "
            "count the padding of the log, as mean(axis=1) and [:, -1] do, draw random numbers, "
            "or depend on the other games in its batch."
        )


def strength(study: Study, sums: dict[str, Sums], row: RowIndex, deals: int) -> StrengthRow:
    """Estimate one bot's strength, and its other figures, from the first deals of its cell."""
    cell = study.cells[row.cell]
    total = sums[cell.key].head(deals).totals(row.subject)
    appearances = int((is_own := cell.appearances(row.subject)).sum())
    games, seen = deals * int(is_own.any(axis=1).sum()), deals * appearances
    sample = _sample(cell, deals, appearances, total.score, total.score_squared)
    sample = sample.widened(_sampling_variance(study, sums, row, deals))
    found = _estimate(sample, ALPHA, study)
    plain: tuple[tuple[str, object], ...] = ()
    if study.rollouts:
        plain = tuple(zip(PLAIN_COLUMNS, (found.value, found.ci_low, found.ci_high), strict=True))
        found = _without_luck(_blend(study, sums, row, deals), sample, ALPHA, study)
    return StrengthRow(
        **vars(matchup(study, row)),
        deals=deals,
        games=games,
        strength=found.value,
        **_interval(found),
        sole_win_rate=rounded(total.sole_wins / seen),
        shared_win_rate=rounded(total.shared_wins / seen),
        mean_books=rounded(total.books / seen),
        hit_rate=rounded(total.hits / max(total.asks, 1)),
        mean_asks=rounded(total.table_asks / games),
        tie_rate=rounded(total.table_ties / games),
        stalled=rounded(total.stalled / games),
        draw_rate=rounded(total.draws / games),
        paradox_rate=rounded(total.paradoxes / games),
        more_columns=plain,
    )


def difference(study: Study, sums: dict[str, Sums], pair: Pair, deals: int) -> ComparisonRow:
    """Estimate the paired difference between two rows, from their first deals.

    Bonferroni's correction makes all of a study's differences hold together at 95%.
    """
    row, base = study.rows[pair.row], study.rows[pair.baseline]
    sizes, ours = _blocks(study, sums, row, deals)
    _, theirs = _blocks(study, sums, base, deals)
    cell, alpha = study.cells[row.cell], ALPHA / len(study.pairs)
    sample = from_blocks(sizes, ours - theirs, 100 * cell.players)
    sample = _in_pool(sample, cell, int(cell.appearances(row.subject).sum()), par=0)
    sample = sample.widened(sum(_sampling_variance(study, sums, r, deals) for r in (row, base)))
    found = _estimate(sample, alpha, study)
    if study.rollouts:
        gaps = _blend(study, sums, row, deals).less(_blend(study, sums, base, deals))
        found = _without_luck(gaps, sample, alpha, study)
    return ComparisonRow(
        **vars(matchup(study, row)),
        baseline=study.name_of(study.cells[base.cell].bots[base.subject]),
        deals=deals,
        difference=found.value,
        **_interval(found),
        confidence=1 - alpha,
        verdict=judge_difference(found.ci_low, found.ci_high, study.margin),
    )


def _blocks(
    study: Study, sums: dict[str, Sums], row: RowIndex, deals: int
) -> tuple[NDArray[np.int64], NDArray[np.floating]]:
    """Return the size of each block of a row's first deals, and the total strength in it."""
    cell = study.cells[row.cell]
    head = sums[cell.key].head(deals)
    unit = _unit(cell, int(cell.appearances(row.subject).sum()))
    return head.sizes, unit * head.scores(row.subject)


def _blend(study: Study, sums: dict[str, Sums], row: RowIndex, deals: int) -> Blend:
    """Return those blocks, with the luck that the study's rollouts have found taken out."""
    own = sums[sums_key(study.cells[row.cell], rollouts_key(study.rollouts))].head(deals)
    credited = 100 * ratio_sums(own, row.subject).block_totals
    return blend(*_blocks(study, sums, row, deals), credited)


def _sampling_variance(study: Study, sums: dict[str, Sums], row: RowIndex, deals: int) -> float:
    """Return the variance that a pool's sample of tables adds to a row, or 0 for no sample."""
    cell = study.cells[row.cell]
    if not (cell.pool and cell.pool.is_sample):
        return 0.0
    return pool_scores(cell, sums[cell.key], deals).sampling_variances[row.subject]


def _by_chair(study: Study, sums: dict[str, Sums], row: RowIndex, deals: int) -> Iterator[ChairRow]:
    """Yield a bot's strength in each chair in which it sat, unless its pool was sampled."""
    cell = study.cells[row.cell]
    if cell.pool and cell.pool.is_sample:  # It does not even out opponents chair by chair.
        return
    head, who = sums[cell.key].head(deals), matchup(study, row)
    for chair, appearances in enumerate((cell.seatings == row.subject).sum(axis=0).tolist()):
        if appearances:
            sample = _sample(cell, deals, appearances, *head.chair_totals(row.subject, chair))
            yield ChairRow(
                **vars(who),
                chair=chair,
                deals=deals,
                games=deals * appearances,
                strength=rounded(sample.mean),
                **_interval(_estimate(sample, ALPHA, study)),
            )


def _verdict(
    study: Study,
    claim: Claim,
    rows: list[StrengthRow],
    comparisons: dict[Pair, ComparisonRow],
    means: dict[str, Means],
) -> ClaimRow:
    """Judge a claim by the interval of its row or comparison, in strength or in its measure."""
    found: StrengthRow | MeasureRow | ComparisonRow
    measured = means.get(claim.measure)
    if claim.baseline is not None:
        found = (measured.comparisons if measured else comparisons)[Pair(claim.row, claim.baseline)]
        value = found.difference
    elif measured:
        found = measured.rows[claim.row]
        value = found.mean
    else:
        found = rows[claim.row]
        value = found.strength
    return ClaimRow(
        claim=claim.text,
        **vars(matchup(study, study.rows[claim.row])),
        baseline=found.baseline if isinstance(found, ComparisonRow) else None,
        published=claim.published,
        band_low=claim.low,
        band_high=claim.high,
        estimate=value,
        ci_low=found.ci_low,
        ci_high=found.ci_high,
        verdict=judge_claim(found.ci_low, found.ci_high, claim.low, claim.high),
        measure=claim.measure,
    )


def _unit(cell: Cell, appearances: int) -> float:
    """Return the points of strength for a point of score, given a bot's appearances in a deal."""
    return 100 * cell.players / (WIN * appearances)


def _sample(cell: Cell, deals: int, appearances: int, score: int, score_squared: int) -> Sample:
    """Return a bot's strength as a `Sample`, from the sums of its scores and their squares."""
    sample = from_moments(deals, score, score_squared, _unit(cell, appearances), 100 * cell.players)
    return _in_pool(sample, cell, appearances, par=100)


def _in_pool(sample: Sample, cell: Cell, appearances: int, par: float) -> Sample:
    """Tell a pool's sample how many games make each score, and its par.

    Leave others as they are.
    """
    return sample._replace(games=appearances, par=par) if cell.pool else sample


def _estimate(sample: Sample, alpha: float, study: Study) -> Estimate:
    """Return a sample's mean, interval and standard error, rounded as rows hold them."""
    low, high = interval(sample, alpha, mixing=study.sequence)
    return Estimate(*map(rounded, (sample.mean, low, high, sample.std_error)))


def _without_luck(found: Blend, plain: Sample, alpha: float, study: Study) -> Estimate:
    """Return a blend's mean, interval and standard error, rounded as rows hold them."""
    return Estimate(*map(rounded, estimate_of(found, plain, alpha, mixing=study.sequence)))


def _interval(found: Estimate) -> _Interval:
    return _Interval(ci_low=found.ci_low, ci_high=found.ci_high, std_error=found.std_error)
