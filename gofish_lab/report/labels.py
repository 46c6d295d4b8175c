"""What tells some rows apart, and what they have in common, in words."""

from collections.abc import Iterable, Sequence

from gofish_lab.experiment.estimates import Estimates
from gofish_lab.experiment.rows import Matchup

PHRASES = {"bot": "{}", "field": "against {}", "players": "{} players", "rules": "{} rules"}


def distinct(records: Iterable[object], key: str) -> list:
    """The values of one column, in order of first appearance."""
    return list(dict.fromkeys(getattr(record, key) for record in records))


def values_in(record: Matchup, keys: Sequence[str]) -> list[str]:
    return [str(getattr(record, key)) for key in keys]


def _in_common(records: Sequence[Matchup]) -> str:
    """What all the records share, such as "sharp against random, standard rules"."""
    shared = {
        k: p.format(getattr(records[0], k))
        for k, p in PHRASES.items()
        if len(distinct(records, k)) == 1
    }
    who = " ".join(shared.pop(key) for key in ("bot", "field") if key in shared)
    return ", ".join(filter(None, [who, *shared.values()]))


def heading(found: Estimates, title: str, records: Sequence[Matchup]) -> str:
    shared, title = _in_common(records), "Unfinished run. " * found.is_unfinished + title
    return f"{title}{' ' if shared.startswith('against ') else ': '}{shared}" if shared else title
