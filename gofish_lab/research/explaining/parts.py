"""From the charges of decisions to the parts of a paired difference, in any grouping."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from gofish_lab.base.errors import UsageError, suggest
from gofish_lab.base.outcomes import WIN
from gofish_lab.experiment.rows import rounded
from gofish_lab.research.explaining.kinds import OPPOSITE
from gofish_lab.stats.intervals import from_blocks, interval
from gofish_lab.tournament.sums import BLOCK_STARTS

MAX_PARTS = 10_000
POINTS = 100 / WIN  # of strength, for each unit of charge in each deal


class Part(NamedTuple):
    group: tuple[Any, ...]  # its value in each column that the decisions are grouped by
    decisions: int
    per_game: float
    charge: int
    contribution: float
    ci_low: float
    ci_high: float


def checked_columns(wanted: Sequence[object], known: Sequence[str]) -> list[str]:
    """Return the distinct columns to group by, refusing any that cannot be used."""
    for name in wanted:
        if not isinstance(name, str) or name not in known:
            raise UsageError(f"decisions have no column {name!r:.60}; {suggest(str(name), known)}")
        if name in Part._fields:
            raise UsageError(f"parts have a {name} of their own, so they cannot be grouped by it")
    return list(dict.fromkeys(map(str, wanted)))


class Tally:
    """Each group's decisions and charges, in the blocks of deals that a tournament sums over."""

    def __init__(self, by: Sequence[str], deals: int, players: int) -> None:
        self._by = list(by)
        self._games, self._players = deals * players, players
        self._sizes = np.diff(BLOCK_STARTS[deals > BLOCK_STARTS], append=deals)
        self._counts: dict[tuple[Any, ...], int] = {}
        self._charges: dict[tuple[Any, ...], NDArray[np.int64]] = {}
        self._sort_keys: dict[tuple[Any, ...], tuple[Any, ...]] = {}

    def add(self, rows: pd.DataFrame) -> None:
        """Add some decisions, as rows with a `deal` and a `charge`, to their groups."""
        groups = rows.groupby(self._by, observed=True, dropna=False).ngroup().to_numpy()
        _, firsts, counts = np.unique(groups, return_index=True, return_counts=True)
        if max(len(firsts), len(self._counts)) > MAX_PARTS:
            raise UsageError(f"grouping by {', '.join(self._by)} makes over {MAX_PARTS:,} parts")
        blocks = np.searchsorted(BLOCK_STARTS, rows["deal"], "right") - 1
        charges = np.zeros((len(firsts), len(self._sizes)), np.int64)
        np.add.at(charges, (groups, blocks), rows["charge"].to_numpy(np.int64))
        keys = rows[self._by].iloc[firsts]
        names = list(keys.itertuples(index=False, name=None))
        sortable = zip(*(_sortable(keys[key]) for key in self._by), strict=True)
        self._sort_keys |= zip(names, sortable, strict=True)
        for group, count, charge in zip(names, counts.tolist(), charges, strict=True):
            self._counts[group] = self._counts.get(group, 0) + count
            self._charges[group] = self._charges.get(group, 0) + charge

    def merged(self, names: Mapping[str, str]) -> "Tally":
        """Return a tally by one column, in which the groups that get the same name are one."""
        merged = Tally(self._by, self._games // self._players, self._players)
        for (value,), count in self._counts.items():
            group = (names.get(value, value),)
            merged._sort_keys[group] = (group,)
            merged._counts[group] = merged._counts.get(group, 0) + count
            merged._charges[group] = merged._charges.get(group, 0) + self._charges[value,]
        return merged

    @property
    def whole(self) -> NDArray[np.int64]:
        """(blocks,): the charges of all groups together."""
        return sum(self._charges.values(), np.zeros_like(self._sizes))

    def parts(self) -> list[Part]:
        """Return a part for each group, in the order of each column's values.

        Kinds come in opposite pairs, from gains to losses.
        """
        parts, kinds = list(map(self._part, self._counts)), Counter[str]()
        at = self._by.index("kind") if "kind" in self._by else None
        if at is not None:
            for part in parts:
                kinds[part.group[at]] += part.charge

        def sort_key(part: Part) -> list[Any]:
            found = list(self._sort_keys[part.group])
            if at is not None:
                kind, other = part.group[at], OPPOSITE.get(part.group[at], "")
                of_pair = kinds[kind] + kinds[other]
                found[at] = -of_pair, min(str(kind), other), -kinds[kind], found[at]
            return found

        return sorted(parts, key=sort_key)

    def _part(self, group: tuple[Any, ...]) -> Part:
        """Estimate one group's contribution to the difference."""
        count, charges = self._counts[group], self._charges[group]
        # A game may have many charges of one kind, so a part can outreach the whole.
        reach = max(100 * self._players, np.abs(POINTS * charges / self._sizes).max())
        sample = from_blocks(self._sizes, POINTS * charges, reach)
        estimates = map(rounded, (sample.mean, *interval(sample)))
        return Part(group, count, rounded(count / self._games), int(charges.sum()), *estimates)


def _sortable(values: pd.Series) -> list[tuple[Any, ...]]:
    """Return a sort key for each value, with missing ones last."""
    if isinstance(values.dtype, pd.CategoricalDtype):
        keys = values.cat.codes
    else:
        keys = values if pd.api.types.is_numeric_dtype(values) else values.map(str)
    return [(1,) if missing else (0, key) for missing, key in zip(values.isna(), keys, strict=True)]
