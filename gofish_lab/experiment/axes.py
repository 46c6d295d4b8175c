"""The axes of a sweep, from one value or many."""

from collections.abc import Iterable, Mapping

from gofish_lab.base.errors import UsageError
from gofish_lab.base.specs import MAX_CELLS, expand
from gofish_lab.experiment.blame import blame_key
from gofish_lab.experiment.names import named_bots


def axis(key: str, given: object) -> list[object]:
    """Return the values that a key sweeps, with each `key=[a, b]` in a spec spelt out.

    A dict gives its bots display names.
    """
    is_one = isinstance(given, str | Mapping) or callable(given)
    values: list[object] = []
    with blame_key(key):
        for item in given if isinstance(given, Iterable) and not is_one else [given]:
            if isinstance(item, Mapping) and not callable(item):
                if key in ("rules", "players"):
                    raise UsageError(f"{key} cannot be given names; only bots can")
                values += named_bots(item)
            else:
                values += expand(item) if isinstance(item, str) else [item]
            limit_cells(len(values))
        if not values:
            raise UsageError(f"{key} must not be empty")
    return values


def limit_cells(count: int) -> None:
    """Refuse a sweep that has too many cells."""
    if count > MAX_CELLS:
        raise UsageError(f"the sweep is over the limit of {MAX_CELLS:,} cells")
