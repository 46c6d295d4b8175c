"""Crediting a bot with what its asks were worth, in place of how its games turned out.

An ask is charged with the mean result after it, less that after Sharp's ask, with Sharp playing on
from the true hands and a reshuffled pond. In expectation, a game's charges add up to the bot's
share less Sharp's (the performance difference lemma). Sharp's own share, on other deals, is added.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from gofish_lab.base.outcomes import WIN
from gofish_lab.classic.bots.ahead import asks_made
from gofish_lab.classic.bots.memory.bot import memory_bot
from gofish_lab.classic.bots.memory.lanes import times_needed
from gofish_lab.classic.bots.protocol import Bot
from gofish_lab.classic.bots.seated import (
    BATCH,
    SeatedBots,
    as_script,
    finished_tables,
    off_the_record,
)
from gofish_lab.classic.engine.branches import branches
from gofish_lab.classic.engine.tables import Tables
from gofish_lab.simd.lanes import LANES
from gofish_lab.simd.streams import BASELINE_DEALS

MOST_ROLLOUTS = 1024

_BASELINE_GAMES = 4  # for each rollout. Their error is then a small part of the whole.


def credited_shares(
    tables: Tables, chairs: Sequence[Bot], chair: int, rollouts: int
) -> NDArray[np.float64]:
    """Return the share of a win with which a chair is credited, in each of some finished games.

    The games are those of consecutive deals in one seating. Their bot is not called.
    """
    stand_in = [*chairs[:chair], memory_bot("sharp"), *chairs[chair + 1 :]]
    with off_the_record(f"That game is a rollout: sharp took over from {chairs[chair].name}."):
        charges = _charges(tables, stand_in, chair, rollouts)
        own = _baseline_totals(tables, stand_in, chair, _BASELINE_GAMES * rollouts)
    return (charges + own / _BASELINE_GAMES) / (WIN * rollouts)


def _baseline_totals(
    tables: Tables, stand_in: Sequence[Bot], chair: int, count: int
) -> NDArray[np.int64]:
    """Return for each game the baseline's total share in `count` games, on deals of their own."""
    first = BASELINE_DEALS + count * int(tables.deals[0])
    deals = range(first, first + count * tables.games)
    played = finished_tables(stand_in, tables.rules, tables.seed, deals, int(tables.seatings[0]))
    shares = np.concatenate([each.outcomes().share[0, chair] for _, each in played])
    return shares.reshape(tables.games, count).sum(axis=1, dtype=np.int64)


def _charges(
    tables: Tables, stand_in: Sequence[Bot], chair: int, rollouts: int
) -> NDArray[np.int64]:
    """Return each game's charges, summed over its decisions and their rollouts."""
    script = as_script([asks_made(tables, game) for game in range(tables.games)])
    deal = tables.rules, tables.players, tables.seed, tables.deals, tables.seatings
    again = Tables(*deal, times=times_needed(stand_in))
    at_once = max(BATCH // (2 * _in_whole_packs(rollouts)), 1)
    totals = np.zeros(tables.games, np.int64)
    for made in script:
        deciding = np.flatnonzero(again.mover == chair)
        for start in range(0, len(deciding), at_once):
            games = deciding[start : start + at_once]
            totals[games] += _gains(again, games, made[:, games], stand_in, chair, rollouts)
        asks = again.no_asks()
        asks[:, : again.games] = made
        again.step(asks)
    return totals


def _gains(
    tables: Tables,
    games: NDArray[np.intp],
    made: NDArray[np.int16],
    stand_in: Sequence[Bot],
    chair: int,
    rollouts: int,
) -> NDArray[np.int64]:
    """Return by how much the asks that were `made` beat the baseline's, over pairs of rollouts."""
    count = _in_whole_packs(rollouts)
    # What an opponent has forgotten may hang on the game's random numbers, which must then stay.
    has_lasting_luck = any(bot.code or not bot.memory.keeps_log for bot in stand_in)
    needs_log = not all(bot.is_memory_bot and bot.memory.keeps_log for bot in stand_in)
    pairs = branches(
        tables, np.tile(games, 2), count, has_new_luck=not has_lasting_luck, keeps_log=needs_log
    )
    seated = SeatedBots(pairs, stand_in)
    asks = seated.decide()
    assert asks is not None
    asks[:, : len(games) * count] = made.repeat(count, axis=1)
    pairs.step(asks)
    shares = seated.play().outcomes().share[0, chair].reshape(2, len(games), count)
    ours, theirs = shares[:, :, :rollouts].sum(axis=2, dtype=np.int64)
    return ours - theirs


def _in_whole_packs(games: int) -> int:
    return -(-games // LANES) * LANES
