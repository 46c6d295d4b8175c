"""The axes of a sweep, from one value or many."""

from collections.abc import Iterable, Mapping, Sequence

from gofish_lab.base.errors import UsageError
from gofish_lab.base.specs import MAX_CELLS, sweep_lines
from gofish_lab.experiment.blame import blame_key
from gofish_lab.experiment.names import named_bots


def axis(key: str, given: object) -> list[object]:
    """Return the values that a key sweeps, with each `key=[a, b]` in a spec spelt out.

    A dict gives its bots display names.
    """
    return [value for line in axis_lines(key, given) for value in line]


def axis_lines(key: str, given: object) -> list[Sequence[object]]:
    """Return the values of `axis` in order, as the lines of its sweeps. Any other stands alone."""
    lines: list[Sequence[object]] = []
    count = 0
    with blame_key(key):
        for item in one_or_many(given):
            added: Sequence[Sequence[object]]
            if isinstance(item, Mapping) and not callable(item):
                if key in ("rules", "players"):
                    raise UsageError(f"{key} cannot be given names; only bots can")
                added = list(named_bots(item))
            else:
                added = sweep_lines(item) if isinstance(item, str) else [[item]]
            lines += added
            count += sum(map(len, added))
            limit_cells(count)
        if not lines:
            raise UsageError(f"{key} must not be empty")
    return lines


def one_or_many(given: object) -> Iterable[object]:
    """Return the items of a list, or else the one value. Text, a dict or a function is one."""
    is_one = isinstance(given, str | Mapping) or callable(given)
    return given if isinstance(given, Iterable) and not is_one else [given]


def limit_cells(count: int) -> None:
    """Refuse a sweep that has too many cells."""
    if count > MAX_CELLS:
        raise UsageError(f"the sweep is over the limit of {MAX_CELLS:,} cells")
