"""Playing deals, and taking measures of the games as they finish."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gofish_lab.base.errors import Fault, RunError
from gofish_lab.base.outcomes import Outcomes
from gofish_lab.classic.bots.protocol import Bot, ProtocolError
from gofish_lab.classic.bots.seated import finished_tables
from gofish_lab.classic.engine.rules import Rules
from gofish_lab.classic.engine.tables import Tables
from gofish_lab.classic.measuring.games import Games, batches, padded_further, rows_of
from gofish_lab.classic.measuring.measure import Measure, Values
from gofish_lab.classic.measuring.rollouts import credited_shares
from gofish_lab.loading.faults import own_traceback
from gofish_lab.loading.replay_hint import replay_hint

_CHECKED = 64  # One deal in this many is measured twice.
_ROUNDING = 1e-5  # The two may differ by this part of the largest value, as sums of float32 do.


class Measured(NamedTuple):
    """The outcomes of some games, and the measures of them."""

    outcomes: Outcomes
    values: Values  # (measures, seatings, players, deals), or NaN where a chair is not measured
    unsteady: NDArray[np.bool_]  # (measures, deals): measuring it again gave another value
    credited: Values | None = None  # (seatings, players, deals): shares, by rollouts

    @classmethod
    def blank(cls, outcomes: Outcomes, measures: int) -> "Measured":
        """Return some outcomes, with room for the values of so many measures."""
        values = np.full((measures, *outcomes.share.shape), np.nan)
        return cls(outcomes, values, np.zeros((measures, values.shape[-1]), np.bool_))


def measure_games(
    bots: Sequence[Bot],
    measures: Sequence[Measure],
    seatings: NDArray[np.integer],
    is_measured: NDArray[np.bool_],
    rules: Rules,
    seed: int,
    deals: range,
    rollouts: int = 0,
) -> Measured:
    """Play some deals in each seating, and measure the chairs that `is_measured` marks."""
    outcomes = Outcomes.blank(len(seatings), seatings.shape[1], len(deals))
    found = Measured.blank(outcomes, len(measures))
    credited = np.full(outcomes.share.shape, np.nan) if rollouts else None
    for seating, order in enumerate(seatings):
        chairs = [bots[index] for index in order]
        for start, tables in finished_tables(chairs, rules, seed, deals, seating):
            outcomes.fill(seating, start, tables.outcomes())
            at = slice(start, start + tables.games)
            for chair in np.flatnonzero(is_measured[seating]).tolist():
                if measures:
                    values, unsteady = _measure_chair(measures, tables, chairs, chair)
                    found.values[:, seating, chair, at] = values
                    found.unsteady[:, at] |= unsteady
                if credited is not None:
                    credited[seating, chair, at] = credited_shares(tables, chairs, chair, rollouts)
    return found._replace(credited=credited)


def _measure_chair(
    measures: Sequence[Measure], tables: Tables, chairs: Sequence[Bot], chair: int
) -> tuple[Values, NDArray[np.bool_]]:
    """Return (measures, games): the values from one chair, and whether a second look differed.

    That look is at a few of the games, in a batch of their own and with more padding.
    """
    values = np.empty((len(measures), tables.games))
    again = np.empty_like(values)
    is_checked = tables.deals % _CHECKED == 0
    for games in batches(tables, chair):
        sample = padded_further(games[is_checked[rows_of(games)]])
        for index, measure in enumerate(measures):
            values[index, rows_of(games)] = _values(measure, games, tables, chairs)
            if len(sample):
                again[index, rows_of(sample)] = _values(measure, sample, tables, chairs)
    again[:, ~is_checked] = values[:, ~is_checked]
    rounding = _ROUNDING * np.nan_to_num(abs(values)).max(axis=1, keepdims=True)
    return values, (abs(again - values) > rounding) | (np.isnan(again) != np.isnan(values))


def _values(measure: Measure, games: Games, tables: Tables, chairs: Sequence[Bot]) -> Values:
    """Return a measure's values, or raise a `RunError` that names it and the game."""
    try:
        return measure(games)
    except ProtocolError as breach:
        row = rows_of(games)[breach.game or 0]
        deal = int(tables.deals[row])
        seating = int(tables.seatings[row])
        rules = str(tables.rules)
        details = [own_traceback(breach.__cause__)] if breach.__cause__ else []
        details.append(
            f"Game: seed {tables.seed}, deal {deal}, chair {games.chair[0]}, "
            f"{tables.players} players, {rules} rules."
        )
        hint = replay_hint(chairs, rules=rules, seed=tables.seed, deal=deal, seating=seating)
        fault = Fault(f"measure {measure.name} {breach}", tuple(details), hint)
    raise RunError(str(fault))
