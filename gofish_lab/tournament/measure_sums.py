"""A measure's sums over blocks of deals. They are exact, though its values are fractions.

Each deal has a `total` of the measure's values, and a number of those `values`. A float that is to
be summed is cut into whole digits in a large base, and each digit has a column of its own. So the
sums are integers, which add alike in any order.
"""

from fractions import Fraction

import numpy as np
from numpy.typing import NDArray

from gofish_lab.simd.jit import inline, kernel
from gofish_lab.stats.ratios import RatioSums
from gofish_lab.tournament.cell import Cell
from gofish_lab.tournament.sums import Longs, Sums, piece_starts
from gofish_lab.tournament.tallying import measured_bots

Floats = NDArray[np.float64]

_BASE = 2**22  # `MAX_DEALS` digits fit in 63 bits.
_DIGITS = 12  # Half of them come before the point.
_TOP = float(_BASE ** (_DIGITS // 2))
_WORTHS = np.array([_TOP / _BASE ** (place + 1) for place in range(_DIGITS)])

_BY_GAME = "values", "games", "negative", "not_binary"
_COUNTS = *_BY_GAME, "deals", "applied_deals", "values_squared", "unsteady"
_FLOATS = "total", "total_squared", "total_by_values"


def _digit_columns(name: str) -> list[str]:
    return [f"{name}{digit}" for digit in range(_DIGITS)]


_COLUMNS = (*_COUNTS, *(column for name in _FLOATS for column in _digit_columns(name)))


def sums_key(cell: Cell, measure_key: str) -> str:
    """Return the key under which a measure's sums for one cell are stored."""
    return f"{cell.key} {measure_key}"


def rollouts_key(rollouts: int) -> str:
    """Return what stands for a measure's key in the sums of the shares that rollouts credit."""
    return f"rollouts={rollouts}"


def is_of_cell(cell: Cell, key: str) -> bool:
    """Say whether a key is that of a cell's own sums, or of any measure's sums for it."""
    return key.partition(" ")[0] == cell.key


def is_of_measure(key: str, measure_key: str) -> bool:
    """Say whether a key is that of a measure's sums, for any cell."""
    return key.partition(" ")[2] == measure_key


def no_sums(cell: Cell) -> Sums:
    """Return a measure's sums over no deals."""
    table = np.zeros((0, len(cell.subjects), len(_COLUMNS)), np.int64)
    return Sums(np.zeros(0, np.int64), table, _COLUMNS)


def tally_measure(cell: Cell, values: Floats, unsteady: NDArray[np.bool_], first: int) -> Sums:
    """Sum one measure's (seatings, players, deals) values, for the deals that start at `first`."""
    deals = values.shape[2]
    totals, by_deal = _by_deal(cell, values)
    by_deal["deals"] = np.ones(totals.shape, np.int64)
    by_deal["applied_deals"] = np.minimum(by_deal["values"], 1)
    by_deal["values_squared"] = by_deal["values"] ** 2
    by_deal["unsteady"] = by_deal["deals"] * unsteady
    starts = piece_starts(first, deals)
    table = np.zeros((len(starts), len(cell.subjects), len(_COLUMNS)), np.int64)
    for name, column in by_deal.items():
        sums = np.add.reduceat(column, starts - first, axis=1, dtype=np.int64)
        table[..., _COLUMNS.index(name)] = sums.T

    edges = np.append(starts - first, deals)
    for name, floats in zip(_FLOATS, (totals, totals**2, totals * by_deal["values"]), strict=True):
        _add_digits(floats, edges, table, _COLUMNS.index(f"{name}0"))
    return Sums(starts, table, _COLUMNS)


def count_of(sums: Sums, subject: int, name: str) -> int:
    """Return one of a bot's counts over all the pieces, such as its `games`."""
    return int(sums.select([name])[:, subject].sum())


def ratio_sums(sums: Sums, subject: int) -> RatioSums:
    """Return one bot's sums over all the pieces, and in each."""

    def exact(name: str) -> Fraction:
        return _number(sums.select(_digit_columns(name))[:, subject].sum(axis=0).tolist())

    return RatioSums(
        deals=count_of(sums, subject, "applied_deals"),
        values=count_of(sums, subject, "values"),
        values_squared=count_of(sums, subject, "values_squared"),
        total=exact("total"),
        total_squared=exact("total_squared"),
        total_by_values=exact("total_by_values"),
        is_signed=count_of(sums, subject, "negative") > 0,
        is_rate=count_of(sums, subject, "not_binary") == 0,
        block_sizes=sums.sizes,
        block_totals=(sums.select(_digit_columns("total"))[:, subject] * _WORTHS).sum(axis=1),
        block_values=sums.select(["values"])[:, subject, 0],
    )


def _number(digits: list[int]) -> Fraction:
    """Return the number that some sums of digits stand for."""
    whole = 0
    for digit in digits:
        whole = whole * _BASE + digit
    return Fraction(whole, _BASE ** (_DIGITS // 2))


def _by_deal(cell: Cell, values: Floats) -> tuple[Floats, dict[str, Longs]]:
    """Return each measured bot's total in each deal, and its counts: all (subjects, deals).

    Chairs are added one by one, so a total rounds alike however many deals there are.
    """
    totals = np.zeros((len(cell.subjects), values.shape[2]))
    counts = {name: np.zeros(totals.shape, np.int64) for name in _BY_GAME}
    for bots, chairs in zip(measured_bots(cell), values, strict=True):
        for bot in np.unique(bots[bots >= 0]):
            own = chairs[bots == bot]
            applies = ~np.isnan(own)
            for chair in np.where(applies, own, 0):
                totals[bot] += chair
            counts["values"][bot] += applies.sum(axis=0)
            counts["games"][bot] += applies.any(axis=0)
            counts["negative"][bot] += (own < 0).sum(axis=0)
            counts["not_binary"][bot] += (applies & (own != 0) & (own != 1)).sum(axis=0)
    return totals, counts


@kernel
def _add_digits(floats: Floats, edges: Longs, table: Longs, column: int) -> None:
    """Add the digits of (subjects, deals) floats to the columns that start at `column`."""
    for piece in range(len(table)):
        for subject in range(len(floats)):
            for deal in range(edges[piece], edges[piece + 1]):
                _add_number(floats[subject, deal], table[piece, subject, column:])


@inline
def _add_number(number: float, digits: Longs) -> None:
    """Add each digit of a number to its sum. Every step is exact, as the base is a power of two."""
    rest = number / _TOP
    for place in range(_DIGITS):
        if rest == 0:
            break
        rest *= _BASE
        digit = np.trunc(rest)
        digits[place] += int(digit)
        rest -= digit
