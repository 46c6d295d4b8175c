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
from gofish_lab.loading.faults import own_traceback
from gofish_lab.loading.replay_hint import replay_hint

_CHECKED = 64  # One deal in this many is measured twice.


class Measured(NamedTuple):
    """The outcomes of some games, and the measures of them."""

    outcomes: Outcomes
    values: (
        Values  # (measures, seatings, players, deals), with NaN for a chair that is not measured
    )
    unsteady: NDArray[np.bool_]  # (measures, deals): measuring it again gave another value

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
) -> Measured:
    """Play some deals in each seating, and measure the chairs that `is_measured` marks."""
    found = Measured.blank(
        Outcomes.blank(len(seatings), seatings.shape[1], len(deals)), len(measures)
    )
    for seating, order in enumerate(seatings):
        chairs = [bots[index] for index in order]
        for start, tables in finished_tables(chairs, rules, seed, deals, seating):
            found.outcomes.fill(seating, start, tables.outcomes())
            for chair in np.flatnonzero(is_measured[seating]).tolist():
                for games in batches(tables, chair):
                    at = start + rows_of(games)
                    is_checked = tables.deals[rows_of(games)] % _CHECKED == 0
                    sample = padded_further(games[is_checked])
                    for index, measure in enumerate(measures):
                        values = _values(measure, games, tables, chairs)
                        found.values[index, seating, chair, at] = values
                        if len(sample):
                            again = _values(measure, sample, tables, chairs)
                            is_same = np.isclose(again, values[is_checked], equal_nan=True)
                            found.unsteady[index, at[is_checked]] |= ~is_same
    return found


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
