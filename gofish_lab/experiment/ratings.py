"""What a pool's tables say beyond pool strength: Elo, invasions, cycles and an equilibrium."""

import itertools
import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from gofish_lab.experiment.pool_scores import Floats, PoolScores
from gofish_lab.experiment.rows import (
    ComparisonRow,
    CycleRow,
    InvasionRow,
    RatingRow,
    StrengthRow,
    matchup_of,
    rounded,
)
from gofish_lab.stats.decisions import STRONGER, WEAKER
from gofish_lab.stats.equilibria import cycles, equilibrium
from gofish_lab.stats.intervals import ALPHA, Sample, errors_for, from_blocks, interval
from gofish_lab.stats.luce import fit_luce


class Ranking(NamedTuple):
    ratings: list[RatingRow]  # the strongest first
    invasions: list[InvasionRow]
    cycles: list[CycleRow]


def rank_pool(
    scores: PoolScores,
    rows: Sequence[StrengthRow],
    comparisons: Sequence[ComparisonRow],
    mixing: float | None,
    anchor: int | None = None,
) -> Ranking:
    """Rate each bot of a pool, and find its invasions and their cycles.

    `rows` has one for each bot of the cell, and `comparisons` are among those. The Elo of the
    bot `anchor` is 0.
    """
    invasions = _invasions(scores, rows, mixing)
    verdicts = {(c.bot, c.baseline) for c in comparisons if c.verdict == STRONGER}
    verdicts |= {(c.baseline, c.bot) for c in comparisons if c.verdict == WEAKER}
    order, ratings = sorted(scores.bots, key=lambda bot: -rows[bot].strength), []
    elos, regrets = _elos(scores, mixing, anchor), _regrets(scores, mixing)
    for bot in order:
        row, others = rows[bot], (invasions[bot, field] for field in order if field != bot)
        worst = min(others, key=lambda met: met.strength)
        ratings.append(
            RatingRow(
                **vars(matchup_of(row)),
                deals=row.deals,
                best_place=1 + sum(loser == row.bot for _, loser in verdicts),
                worst_place=len(rows) - sum(winner == row.bot for winner, _ in verdicts),
                pool_strength=row.strength,
                ci_low=row.ci_low,
                ci_high=row.ci_high,
                **elos[bot],
                worst_field=worst.field,
                worst_strength=worst.strength,
                **regrets[bot],
            )
        )
    beats = np.array([[invasions[bot, field].invades for field in order] for bot in order])
    table = rows[0].game, rows[0].players, rows[0].rules
    return Ranking(
        ratings,
        [invasions[pair] for pair in itertools.product(order, order)],
        [CycleRow(*table, tuple(ratings[n].bot for n in cycle)) for cycle in cycles(beats)],
    )


def _invasions(
    scores: PoolScores, rows: Sequence[StrengthRow], mixing: float | None
) -> Mapping[tuple[int, int], InvasionRow]:
    """Return the result of each bot against a field of each, by (bot, field).

    A bot invades a field if it does better there than one more of the field's own kind.
    """
    found, ceiling = {}, 100 * scores.players
    alpha = ALPHA / math.perm(len(rows), 2)
    for bot, field in itertools.product(scores.bots, scores.bots):
        totals, resident = scores.against(bot, field), rows[field]
        sample = from_blocks(scores.sizes, totals, ceiling)._replace(lowest=0)
        gain = from_blocks(scores.sizes, totals - scores.against(field, field), ceiling)
        low, high = interval(sample, mixing=mixing)
        who = replace(matchup_of(rows[bot]), field=resident.bot, field_spec=resident.spec)
        found[bot, field] = InvasionRow(
            **vars(who),
            deals=resident.deals,
            strength=rounded(sample.mean),
            ci_low=rounded(low),
            ci_high=rounded(high),
            invades=bool(gain.mean > 0 and interval(gain, alpha, mixing=mixing)[0] > 0),
        )
    return found


def _elos(scores: PoolScores, mixing: float | None, anchor: int | None) -> list[dict[str, Any]]:
    """Return each bot's Elo columns: its rating, the interval and the model's misfit."""
    pool, deals = scores.pool, int(scores.sizes.sum())
    copies = pool.copies[: pool.drawn]
    fit = fit_luce(copies, scores.drawn_wins())
    if anchor is not None:
        fit = fit.anchored(anchor)
    surprises = scores.halves - scores.halves.sum(axis=2, keepdims=True) * fit.chances

    chairs = copies * pool.orders[: pool.drawn, None]
    squares = (surprises.prod(axis=0) / chairs.clip(1)).sum(axis=0) / chairs.sum(axis=0)
    misfits = 100 * scores.players * np.sqrt(squares.clip(0))

    variances = fit.prior_variance
    if pool.is_sample:
        by_table = deals * scores.left_to_luck(surprises) @ fit.response
        variances += by_table.prod(axis=0).sum(axis=0).clip(0)
    found, shifts = [], fit.shifts(*scores.by_block())
    for bot in scores.bots:
        sample = from_blocks(scores.sizes, deals * shifts[:, bot], 0)
        if not sample.freedom:  # One deal shows no spread, so its games are taken as independent.
            sample = Sample(1, 0, fit.binomial_variance[bot], 1, 0, 0)
        reach = errors_for(sample, mixing=mixing) * sample.widened(variances[bot]).std_error
        elo = fit.elo[bot]
        values = {"elo": elo, "elo_low": elo - reach, "elo_high": elo + reach}
        found.append(_columns(**values, elo_misfit=misfits[bot]))
    return found


def _regrets(scores: PoolScores, mixing: float | None) -> list[dict[str, Any]]:
    """Return each bot's columns for the equilibrium: its weight in the mix, and its regret.

    A bot's regret is what it loses by not following the mix, when all others do.
    """
    if scores.pool.is_sample:
        return [{} for _ in scores.bots]
    # Every bot's tables have the same opponents, in the same order.
    opponents = scores.pool.copies[scores.tables[0]] - np.eye(len(scores.bots), dtype=np.int64)[0]
    totals = 100 * np.array(scores.wins)  # (bots, blocks, opponents), over all their orders
    mix = equilibrium(_payoffs(totals.sum(axis=1), opponents, scores.players))
    each = totals @ np.prod(mix**opponents, axis=1)
    found = []
    for weight, regrets in zip(mix, mix @ each - each, strict=True):
        sample = from_blocks(scores.sizes, regrets, 100 * scores.players)
        low, high = interval(sample, mixing=mixing) if weight < 1 else (0, 0)
        values = {"regret": sample.mean, "regret_low": low, "regret_high": high}
        found.append(_columns(equilibrium_weight=weight, **values))
    return found


def _payoffs(totals: Floats, opponents: np.ndarray, players: int) -> Floats:
    """Return the payoff tensor, with an axis for the bot and one for each opponent.

    The total against a set of opponents is shared among all their orders.
    """
    bots, number = len(totals), {tuple(copies): n for n, copies in enumerate(opponents.tolist())}
    orders = itertools.product(range(bots), repeat=players - 1)
    kinds = np.array([number[tuple(map(order.count, range(bots)))] for order in orders])
    return (totals / np.bincount(kinds))[:, kinds].reshape([bots] * players)


def _columns(**values: float) -> dict[str, float]:
    """Round a solver's figures, on which machines agree to fewer decimals than on sums."""
    return {name: rounded(value, 4) for name, value in values.items()}
