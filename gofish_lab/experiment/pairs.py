"""Which rows of a study are compared with which."""

import itertools
from collections import defaultdict
from collections.abc import Iterable, Sequence

from gofish_lab.base.errors import UsageError
from gofish_lab.experiment.study import Pair, RowIndex
from gofish_lab.tournament.cell import Cell

MAX_PAIRS = 20_000


def peers(cell: Cell) -> tuple[object, ...]:
    """Return what two cells must have in common for their rows to be paired."""
    return (cell.rules, cell.players, cell.field(0)) if cell.mode == "field" else (cell.key,)


def choose_pairs(
    cells: Sequence[Cell],
    rows: Sequence[RowIndex],
    baseline: str | None,
    compare: str,
    sweeps: Sequence[Sequence[str]],
    alone: bool,
) -> list[Pair]:
    """Return the pairs of rows to compare: each with the baseline, or else as `compare` says.

    If the baseline is `alone` in the study, it is compared with itself. Neighbours are not compared
    if they belong to different `sweeps`, each of which lists some bots.
    """
    lines: dict[str, set[int]] = defaultdict(set)
    for number, sweep in enumerate(sweeps):
        for bot in sweep:
            lines[bot].add(number)

    def is_one_step(pair: tuple[int, int]) -> bool:
        """Say whether two neighbours are of one sweep, or one of them is of none."""
        first, second = (cells[rows[n].cell] for n in pair)
        ours, theirs = lines[first.bots[0]], lines[second.bots[0]]
        return first.mode != "field" or not (ours and theirs) or bool(ours & theirs)

    groups = defaultdict(list)
    for index, row in enumerate(rows):
        groups[peers(cells[row.cell])].append(index)
    pairs: list[Pair] = []
    for group in groups.values():
        found: Iterable[tuple[int, int]] = ()
        if baseline is not None:
            bases = [n for n in group if cells[rows[n].cell].bots[rows[n].subject] == baseline]
            found = [(base, n) for base in bases for n in group if n != base or alone]
        elif compare == "all":
            found = itertools.combinations(group, 2)
        elif compare != "none":
            found = filter(is_one_step, itertools.pairwise(group))
        pairs += (Pair(row, base) for base, row in itertools.islice(found, MAX_PAIRS + 1))
        if len(pairs) > MAX_PAIRS:
            raise UsageError(f"the sweep is over the limit of {MAX_PAIRS:,} comparisons")
    return sorted(pairs)
