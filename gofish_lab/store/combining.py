"""Several studies as one set of estimates, paired with each other where they can be."""

import itertools
import logging
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from gofish_lab.base.errors import UsageError
from gofish_lab.experiment.estimates import Estimates, difference
from gofish_lab.experiment.pairs import MAX_PAIRS
from gofish_lab.experiment.rows import ComparisonRow, StrengthRow
from gofish_lab.experiment.study import Pair, RowIndex, Study
from gofish_lab.store.partial import last_common_cut
from gofish_lab.store.reading import Stored
from gofish_lab.tournament.cell import Cell
from gofish_lab.tournament.sums import Sums


class _Entry(NamedTuple):
    """A bot against a field, in one of the studies."""

    row: StrengthRow
    cell: Cell
    sums: Sums


def study_names(studies: Sequence[Stored]) -> list[str]:
    """Studies that share a name are known by their folders."""
    names = [stored.manifest.config.name for stored in studies]
    return [
        name if names.count(name) == 1 else stored.folder.as_posix()
        for name, stored in zip(names, studies, strict=True)
    ]


def combined(studies: Sequence[Stored]) -> Estimates:
    """Each study keeps its own rows, comparisons and claims. No deals are pooled."""
    if len({stored.manifest.config.game for stored in studies}) > 1:
        raise UsageError("classic and quantum studies cannot be combined; load each game's apart")
    parts = [
        _labelled(s.estimates, name) for s, name in zip(studies, study_names(studies), strict=True)
    ]
    between = _between(studies, parts)
    return Estimates(
        rows=[row for part in parts for row in part.rows],
        chairs=[row for part in parts for row in part.chairs],
        comparisons=[*(row for part in parts for row in part.comparisons), *between],
        claims=[row for part in parts for row in part.claims],
        is_sequential=all(part.is_sequential for part in parts),
        fell_short=any(part.fell_short for part in parts),
        unseeded=tuple(dict.fromkeys(bots for part in parts for bots in part.unseeded)),
        is_unfinished=any(part.is_unfinished for part in parts),
    )


def _labelled(found: Estimates, name: str) -> Estimates:
    return replace(
        found,
        rows=[replace(row, study=name) for row in found.rows],
        chairs=[replace(row, study=name) for row in found.chairs],
        comparisons=[replace(row, study=name, baseline_study=name) for row in found.comparisons],
        claims=[replace(row, study=name) for row in found.claims],
    )


def _between(studies: Sequence[Stored], parts: Sequence[Estimates]) -> list[ComparisonRow]:
    """These hold together at 95%, apart from each study's own."""
    pairs = list(itertools.islice(_pairs(studies, parts), MAX_PAIRS + 1))
    if len(pairs) > MAX_PAIRS:
        message = f"the studies are not compared: that is over the limit of {MAX_PAIRS:,} pairs"
        logging.getLogger("gofish_lab").warning(message)
        return []
    entries = [entry for pair in pairs for entry in pair]
    joint = Study(
        cells=tuple(replace(entry.cell, key=str(n)) for n, entry in enumerate(entries)),
        rows=tuple(RowIndex(n, 0) for n in range(len(entries))),
        pairs=tuple(Pair(n + 1, n) for n in range(0, len(entries), 2)),
        deals=0,
        within=0.0 if any(part.is_sequential for part in parts) else None,  # as runs stopped early
        margin=None,
        claims=(),
    )
    sums, found = {str(n): entry.sums for n, entry in enumerate(entries)}, []
    for pair, (base, other) in zip(joint.pairs, pairs, strict=True):
        deals = last_common_cut([base.sums, other.sums], min(base.row.deals, other.row.deals))
        who = {
            key: getattr(other.row, key) for key in ("study", "bot", "spec", "field", "field_spec")
        }
        compared = difference(joint, sums, pair, deals)
        found.append(replace(compared, **who, baseline=base.row.bot, baseline_study=base.row.study))
    return found


def _pairs(
    studies: Sequence[Stored], parts: Sequence[Estimates]
) -> Iterator[tuple[_Entry, _Entry]]:
    """Bots of different studies that met the same field on the same deals, each pair once."""
    tables: dict[object, list[list[_Entry]]] = defaultdict(lambda: [[] for _ in studies])
    seen = set()
    for n, (stored, part) in enumerate(zip(studies, parts, strict=True)):
        study, manifest = stored.study, stored.manifest
        cells = [study.cells[index.cell] for index in study.rows]
        seen |= {frozenset(cells[row].key for row in pair) for pair in study.pairs}
        for cell, row in zip(cells, part.rows, strict=True):
            if cell.mode == "field":
                field = cell.bots[1], manifest.fingerprints.get(cell.bots[1])
                table = manifest.engine_version, cell.seed, cell.rules, cell.players, field
                tables[table][n].append(_Entry(row, cell, stored.sums[cell.key]))
    for by_study in tables.values():
        for earlier, later in itertools.combinations(by_study, 2):
            for other, base in itertools.product(later, earlier):
                if len(keys := frozenset([base.cell.key, other.cell.key])) > 1 and keys not in seen:
                    seen.add(keys)
                    yield base, other
