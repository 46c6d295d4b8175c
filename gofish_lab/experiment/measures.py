"""From what users give as `measures` to named measures, and the columns that those names take."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from pathlib import Path

from gofish_lab.base.errors import UsageError
from gofish_lab.base.specs import expand
from gofish_lab.classic.measuring.measure import Measure, resolve_measure
from gofish_lab.experiment.axes import one_or_many
from gofish_lab.experiment.names import named_bots
from gofish_lab.tournament.arenas import game_name

MAX_MEASURES = 100

# Each measure adds columns whose names are its own with these endings.
MEAN_ENDINGS = "", "_low", "_high", "_games"
DIFFERENCE_ENDINGS = "_difference", "_difference_low", "_difference_high"


def measures_in(given: object, base: Path, game: str) -> list[Measure]:
    """Load the measures in a spec, an object, a dict of them by name, or a list of any of those."""
    wanted = list(_named(given))
    if wanted and game_name(game) != "classic":
        raise UsageError("measures are for the classic game only; a quantum study takes none")
    _limit(len(wanted))
    return [resolve_measure(measure, name, base) for name, measure in wanted]


def by_name(measures: Iterable[Measure]) -> dict[str, Measure]:
    """Return measures by their names, refusing two that differ and have the same."""
    found: dict[str, Measure] = {}
    for measure in measures:
        if found.setdefault(measure.name, measure).key != measure.key:
            raise UsageError(
                f"two measures are named '{measure.name}'; give each its own name, in a dict or in "
                "a config's table"
            )
    _limit(len(found))
    return found


def check_names(names: Iterable[str], columns: Collection[str]) -> None:
    """Refuse a measure that would take one of these `columns`, or one of another measure's."""
    taken = set(columns)
    for name in names:
        for column in (name + ending for ending in MEAN_ENDINGS + DIFFERENCE_ENDINGS):
            if column in taken:
                raise UsageError(
                    f"measure {name} needs another name, as '{column}' is already a column"
                )
            taken.add(column)


def _named(given: object) -> Iterator[tuple[str | None, object]]:
    """Yield each measure that was given, after any name that it was given. Sweeps are spelt out."""
    if given is None:
        return
    for item in one_or_many(given):
        if isinstance(item, Mapping) and not callable(item):
            yield from (named for line in named_bots(item, "measure") for named in line)
        elif isinstance(item, str):
            yield from ((None, spec) for spec in expand(item))
        else:
            yield None, item


def _limit(count: int) -> None:
    if count > MAX_MEASURES:
        raise UsageError(f"a study may have {MAX_MEASURES} measures, not {count:,}")
