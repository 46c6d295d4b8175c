"""What tells some rows apart, and what they have in common, in words."""

from collections.abc import Iterable, Mapping, Sequence

from gofish_lab.base.text import listed
from gofish_lab.experiment.estimates import Estimates
from gofish_lab.experiment.rows import ClaimRow, ComparisonRow, Matchup
from gofish_lab.tournament.cell import POOL_FIELD

PHRASES = {
    "bot": "{}",
    "baseline": "minus {}",
    "field": "against {}",
    "players": "{} players",
    "rules": "{} rules",
    "study": "in {}",
    "seed": "seed {}",
}
_MATCHUP = ("bot", "field", "players", "rules")


def distinct(records: Iterable[object], key: str) -> list:
    """Return the values of one column, in order of first appearance."""
    return list(dict.fromkeys(getattr(record, key) for record in records))


def value_of(record: object, key: str) -> str:
    """Return one column of a record as text.

    A baseline from another study says so, as does a bot that kept its chair.
    """
    if key == "field" and isinstance(record, Matchup) and record.seated:
        return f"{record.field} from {record.seated}"
    if key == "measure":
        return getattr(record, key) or "strength"  # A claim may name no measure.
    if key == "baseline" and isinstance(record, ComparisonRow):
        is_foreign = record.baseline_study != record.study
        return f"{record.baseline} in {record.baseline_study}" if is_foreign else record.baseline
    return str(getattr(record, key))


def values_in(record: object, keys: Sequence[str]) -> list[str]:
    """Return these columns of a record as text."""
    return [value_of(record, key) for key in keys]


def combinations(records: Iterable[object], keys: Sequence[str]) -> int:
    """Return how many different records there are, going by these columns."""
    return len({tuple(values_in(record, keys)) for record in records})


def telling_keys(records: Sequence[Matchup]) -> list[str]:
    """Return the columns that vary, with the study and seed only if the rest are not enough."""
    own = [key for key in PHRASES if hasattr(records[0], key) and key not in ("study", "seed")]
    keys = [key for key in own if combinations(records, [key]) > 1]
    for key in "study", "seed":
        if combinations(records, [*keys, key]) > combinations(records, keys):
            keys.append(key)
    return keys


def phrase(record: Matchup, keys: Sequence[str], forms: Mapping[str, str] = PHRASES) -> str:
    """Describe a record by these columns, as in "sharp against random, 3 players"."""
    words = {k: form.format(value_of(record, k)) for k, form in forms.items() if k in keys}
    if not record.study:
        words.pop("study", "")
    if "bot" in words and "study" in words:
        words["bot"] += f" {words.pop('study')}"
    who = " ".join(words.pop(key) for key in ("bot", "baseline", "field") if key in words)
    return ", ".join(filter(None, [who, *words.values()]))


def heading(found: Estimates, title: str, records: Sequence[Matchup], but: str = "") -> str:
    """Return a title, with what all the records share."""
    keys = [key for key in _MATCHUP if key != but and combinations(records, [key]) == 1]
    if records[0].field == POOL_FIELD and "field" in keys:
        keys.remove("field")
    if isinstance(first := records[0], ComparisonRow | ClaimRow) and "field" in keys:
        keys.remove("field")  # "Differences against random" would read as differences from it.
        field = f"in a field of {value_of(first, 'field')}"
        shared = ", ".join(filter(None, [phrase(first, keys), field]))
    else:
        shared = phrase(first, keys)
    joint = " " if shared.startswith(("against ", "in a field ")) else ": "
    title = f"Unfinished run. {title}" if found.is_unfinished else title
    return f"{title}{joint}{shared}" if shared else title


def luck_notes(found: Estimates) -> tuple[str, ...]:
    """Return the sentences that go with strengths or differences from which luck is taken out."""
    if not found.rollouts:
        return ()
    counts = listed([f"{count:,}" for count in found.rollouts if count], "or")
    where = " in the studies that have them" if 0 in found.rollouts else ""
    note = f"Luck is taken out by rollouts{where}, {counts} for each decision."
    if len(found.rollouts) > 1:
        return note, "A difference between studies is plain, unless they have as many rollouts."
    return (note,)
