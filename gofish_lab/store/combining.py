"""Several studies as one set of estimates, paired with each other where they can be."""

import itertools
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from gofish_lab.base.errors import UsageError
from gofish_lab.base.progress import logger
from gofish_lab.experiment.estimates import Estimates
from gofish_lab.experiment.pairs import MAX_PAIRS
from gofish_lab.experiment.rows import ComparisonRow, StrengthRow
from gofish_lab.store.entries import Entry, entries, own_comparisons, paired
from gofish_lab.store.reading import Stored


def study_names(studies: Sequence[Stored]) -> list[str]:
    """Return each study's name, or its folder if two share a name."""
    names = [stored.manifest.config.name for stored in studies]
    return [
        name if names.count(name) == 1 else stored.folder.as_posix()
        for name, stored in zip(names, studies, strict=True)
    ]


def combined(studies: Sequence[Stored]) -> Estimates:
    """Return several studies as one set of estimates, with comparisons between them.

    Each study keeps its own rows, comparisons and claims. No deals are pooled.
    """
    if len({stored.manifest.config.game for stored in studies}) > 1:
        raise UsageError("classic and quantum studies cannot be combined; load each game's apart")
    names = study_names(studies)
    parts = [_labelled(s.estimates, name) for s, name in zip(studies, names, strict=True)]
    rows = [row for part in parts for row in part.rows]
    between = _between(studies, rows)
    rollouts = sorted({stored.study.rollouts for stored in studies})
    return Estimates(
        rows=rows,
        chairs=[row for part in parts for row in part.chairs],
        comparisons=[*(row for part in parts for row in part.comparisons), *between],
        claims=[row for part in parts for row in part.claims],
        is_sequential=all(part.is_sequential for part in parts),
        fell_short=any(part.fell_short for part in parts),
        unseeded=tuple(dict.fromkeys(bots for part in parts for bots in part.unseeded)),
        is_unfinished=any(part.is_unfinished for part in parts),
        ratings=[row for part in parts for row in part.ratings],
        invasions=[row for part in parts for row in part.invasions],
        cycles=[row for part in parts for row in part.cycles],
        anchors=tuple(dict.fromkeys(bot for part in parts for bot in part.anchors)),
        dropped=tuple(each for part in parts for each in part.dropped),
        measures=[row for part in parts for row in part.measures],
        measure_comparisons=[row for part in parts for row in part.measure_comparisons],
        unsteady=tuple(name for part in parts for name in part.unsteady),
        rollouts=tuple(rollouts) if any(rollouts) else (),
        namesakes=_namesakes(studies),
    )


def _namesakes(studies: Sequence[Stored]) -> tuple[str, ...]:
    """Return, with a warning, the names that stand for different measures in different studies."""
    measures = {(each.name, each.key) for stored in studies for each in stored.study.measures}
    uses = Counter(name for name, _ in measures)
    names = tuple(sorted(name for name in uses if uses[name] > 1))
    for name in names:
        logger.warning(
            f"measure {name} is defined differently in these studies, so its figures may not be "
            "comparable"
        )
    return names


def _labelled(found: Estimates, name: str) -> Estimates:
    """Return estimates in which every row names its study."""
    return replace(
        found,
        rows=[replace(row, study=name) for row in found.rows],
        chairs=[replace(row, study=name) for row in found.chairs],
        comparisons=[replace(row, study=name, baseline_study=name) for row in found.comparisons],
        claims=[replace(row, study=name) for row in found.claims],
        ratings=[replace(row, study=name) for row in found.ratings],
        invasions=[replace(row, study=name) for row in found.invasions],
        cycles=[replace(row, study=name) for row in found.cycles],
        anchors=tuple(f"{bot} in {name}" for bot in found.anchors),
        dropped=tuple(replace(each, study=name) for each in found.dropped),
        unsteady=tuple(f"{measure} in {name}" for measure in found.unsteady),
        measures=[replace(row, study=name) for row in found.measures],
        measure_comparisons=[
            replace(row, study=name, baseline_study=name) for row in found.measure_comparisons
        ],
    )


def _between(studies: Sequence[Stored], rows: Sequence[StrengthRow]) -> list[ComparisonRow]:
    """Return the comparisons between studies, or none, with a warning, if they are too many."""
    pairs = list(itertools.islice(_pairs(studies, rows), MAX_PAIRS + 1))
    if len(pairs) > MAX_PAIRS:
        message = f"the studies are not compared: that is over the limit of {MAX_PAIRS:,} pairs"
        logger.warning(message)
        return []
    return paired(pairs)


def _pairs(studies: Sequence[Stored], rows: Sequence[StrengthRow]) -> Iterator[tuple[Entry, Entry]]:
    """Yield each pair of bots, of different studies, that met the same field on the same deals."""
    tables: dict[object, dict[str, list[Entry]]] = defaultdict(lambda: defaultdict(list))
    for entry in entries(studies, rows):
        if entry.cell.mode == "field":
            tables[entry.table, entry.deals][entry.row.study].append(entry)
    seen = {frozenset(keys) for stored in studies for keys in own_comparisons(stored)}
    for by_study in tables.values():
        for earlier, later in itertools.combinations(by_study.values(), 2):
            for other, base in itertools.product(later, earlier):
                if len(keys := frozenset([base.key, other.key])) > 1 and keys not in seen:
                    seen.add(keys)
                    yield base, other
