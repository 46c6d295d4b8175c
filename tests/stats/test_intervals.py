import numpy as np
import pytest
from scipy import stats

from gofish_lab.stats.decisions import judge_claim, judge_difference, looks, mixing_for
from gofish_lab.stats.intervals import Sample, from_blocks, from_moments, interval
from gofish_lab.tournament.sums import BLOCK_STARTS


def sample_of(scores, highest):
    return from_moments(len(scores), int(scores.sum()), int((scores**2).sum()), 1, highest)


def test_an_ordinary_interval_is_students():
    scores = np.random.default_rng(0).integers(0, 3, 500)
    expected = stats.ttest_1samp(scores, 0).confidence_interval()
    assert interval(sample_of(scores, 2)) == pytest.approx(tuple(expected))


@pytest.mark.parametrize(("size", "chance"), [(1, 0.5), (5, 0.9), (30, 0.03), (400, 0.998)])
def test_small_and_lopsided_samples_are_still_covered(size, chance):
    wins = np.arange(size + 1)
    ends = np.array([interval(from_moments(size, int(n), int(n), 1, 1)) for n in wins])
    assert (ends[:, 0] < ends[:, 1]).all()
    covers = (ends[:, 0] <= chance) & (chance <= ends[:, 1])
    assert stats.binom.pmf(wins, size, chance)[covers].sum() > 0.94


@pytest.mark.parametrize("size", [10, 50, 200, 1000, 100_000])
@pytest.mark.parametrize("is_losing", [False, True])
def test_every_small_count_of_wins_or_losses_is_covered(size, is_losing):
    counts = np.arange(min(size, 400) + 1)
    wins = (size - counts if is_losing else counts).tolist()
    low, high = np.array([interval(from_moments(size, n, n, 1, 1)) for n in wins]).T
    for expected in np.arange(0.1, min(size, 250), 0.37):
        truth = 1 - expected / size if is_losing else expected / size
        covers = (low <= truth) & (truth <= high)
        coverage = stats.binom.pmf(counts, size, expected / size)[covers].sum()
        assert coverage > (0.95 if expected < 50 else 0.94), expected


def test_ordinary_intervals_looked_at_after_each_of_five_doublings_err_a_fifth_of_the_time():
    sizes = 2 ** np.arange(6)
    steps = np.random.default_rng(3).normal(0, np.diff(sizes, prepend=0) ** 0.5, (100_000, 6))
    misses = np.abs(steps.cumsum(axis=1)) > stats.norm.ppf(0.975) * sizes**0.5
    assert misses.any(axis=1).mean() == pytest.approx(0.2, abs=0.015)


@pytest.mark.parametrize(
    ("size", "ratio"), [(100, 4.1), (1000, 1.9), (10**4, 1.55), (10**7, 2.0), (10**9, 2.3)]
)
def test_the_price_of_a_confidence_sequence(size, ratio):
    sample = Sample(size, 50, 50**2, size - 1, 0, 100)
    fixed, anytime = (sample.mean - interval(sample, mixing=m)[0] for m in (None, 1000))
    assert anytime / fixed == pytest.approx(ratio, abs=0.04)


def block_totals(rng, runs, size, odds):
    """Differences of -1, 0 or 1, summed over the real blocks."""
    sizes = np.diff(np.append(BLOCK_STARTS[size > BLOCK_STARTS], size))
    counts = rng.multinomial(sizes, odds, (runs, len(sizes)))
    return sizes, (counts[..., 2] - counts[..., 0]).astype(float)


@pytest.mark.parametrize("odds", [(0.3, 0.3, 0.4), (0.004, 0.99, 0.006)])
def test_paired_intervals_from_blocks_cover_95_percent(odds):
    sizes, runs = block_totals(np.random.default_rng(1), 2000, 100_000, odds)
    ends = np.array([interval(from_blocks(sizes, totals, 1)) for totals in runs])
    truth = odds[2] - odds[0]
    assert 0.935 < np.mean((ends[:, 0] < truth) & (truth < ends[:, 1])) < 0.965


@pytest.mark.parametrize("differing", [3, 7, 20])
def test_bots_that_seldom_differ_are_covered(differing):
    chance = differing / 1000
    sizes, runs = block_totals(np.random.default_rng(4), 1000, 1000, (0, 1 - chance, chance))
    ends = np.array([interval(from_blocks(sizes, totals, 1)) for totals in runs])
    assert np.mean((ends[:, 0] < chance) & (chance < ends[:, 1])) > 0.95


@pytest.mark.slow
@pytest.mark.parametrize("odds", [(0.3, 0.4, 0.3), (0.005, 0.99, 0.005)])
def test_repeated_looks_keep_the_error_rate_only_with_a_confidence_sequence(odds):
    sizes, runs = block_totals(np.random.default_rng(2), 400, 2**20, odds)
    stops = np.searchsorted(np.cumsum(sizes), list(looks(2**20, 1000))) + 1
    errors = np.zeros(2)
    for totals in runs:
        samples = [from_blocks(sizes[:n], totals[:n], 1) for n in stops]
        for anytime, mixing in enumerate([None, 1000]):
            verdicts = {judge_difference(*interval(s, mixing=mixing), None) for s in samples}
            errors[anytime] += verdicts != {"undecided"}
    assert errors[1] / len(runs) < 0.05 < 0.2 < errors[0] / len(runs)


@pytest.mark.parametrize("chance", [0.8, 0.33, 0.03])
@pytest.mark.parametrize(("most", "within"), [(60, 30), (1000, 30), (1000, 10)])
def test_a_small_runs_sequence_covers_at_every_look_at_once(chance, most, within):
    mixing = mixing_for(most, within)
    runs = np.random.default_rng(5).binomial(3, chance, (300, most))
    sizes = list(looks(most, mixing))
    assert sizes[0] <= 64
    held = 0
    for scores in runs:
        low, high = np.array([interval(sample_of(scores[:n], 3), mixing=mixing) for n in sizes]).T
        held += low.max() <= 3 * chance <= high.min()
    assert held / len(runs) >= 0.95


@pytest.mark.parametrize(("most", "reach"), [(10**7, 2), (8000, 1e-300)])
def test_a_large_run_looks_from_1024_deals(most, reach):
    assert mixing_for(most, reach) == 1000
    assert next(looks(most, 1000)) == 1024


@pytest.mark.parametrize(
    ("ends", "band", "verdict"),
    [
        ((2, 3), (1, 4), "holds"),
        ((0, 3), (1, 4), "too few deals"),
        ((0, 5), (1, 4), "too few deals"),
        ((5, 6), (1, 4), "fails"),
        ((-2, -1), (0, None), "fails"),
        ((0, 1), (0, None), "too few deals"),
    ],
)
def test_verdicts(ends, band, verdict):
    assert judge_claim(*ends, *band) == verdict
