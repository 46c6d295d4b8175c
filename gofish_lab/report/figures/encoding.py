"""Which columns of some results take a figure's rows, its colours and its panels."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from gofish_lab.experiment.columns import family_of
from gofish_lab.experiment.rows import Matchup
from gofish_lab.report.figures.charts import COLOURS, Mark
from gofish_lab.report.labels import PHRASES, combinations, distinct, phrase, telling_keys, value_of

MOST = 2 / 3  # More than this part of something may speak for all of it.
_FEW_ROWS = 12

Keys = list[str]  # columns that are shown as one, as are a bot and its baseline


class Encoding(NamedTuple):
    panel: Keys
    series: Keys
    label: Keys


def _dimensions(records: Sequence[Matchup]) -> list[Keys]:
    """Return the ways in which some records differ, the one with most values first."""
    keys = telling_keys(records)
    found = [[key] for key in keys]
    if "baseline" in keys:
        found = [["bot", "baseline"], *([key] for key in keys if key not in ("bot", "baseline"))]
    return sorted(found, key=lambda each: -combinations(records, each))


def encoding_for(records: Sequence[Matchup]) -> Encoding:
    """Choose how to show some records as dots, from their shape.

    Table sizes take the panels, as each has its own scale. Of the other columns, the one with most
    values takes the rows, and the next that has few enough takes the colour. A column gets panels
    or colours only if most rows have each of its values; otherwise it joins the rows' labels.
    """
    left = _dimensions(records)

    def fills_grid(keys: Keys) -> bool:
        """Say whether these columns' values fill most of a grid with those of the others."""
        others = [key for each in left if each != keys for key in each]
        cells = combinations(records, others) * combinations(records, keys)
        return bool(others) and combinations(records, [*keys, *others]) > MOST * cells

    panel = ["players"] if ["players"] in left and fills_grid(["players"]) else []
    left = [keys for keys in left if keys != panel]
    few = (keys for keys in left[1:] if combinations(records, keys) <= COLOURS)
    series = next(filter(fills_grid, few), [])
    label = [key for keys in left if keys != series for key in keys]
    if not series and combinations(records, label) > _FEW_ROWS:
        return Encoding([], panel, label)  # With many rows, colours take less room than panels.
    return Encoding(panel, series, label)


class Shorthand:
    """Labels for some records that leave out what the labels share.

    Attributes
    ----------
    title
        What the labels are, where they no longer say.
    notes
        A sentence for each name that is left out, as is `standard` in `standard(refill=5)`.
    """

    def __init__(self, records: Sequence[Matchup], keys: Keys) -> None:
        self._keys = keys
        is_bare = keys == ["field"] or "rules" in keys
        self.title = ", ".join(key for key in PHRASES if key in keys) if is_bare else ""
        self._short: dict[str, dict[str, str]] = {}
        notes = {}
        for group in ("bot", "baseline"), ("field",), ("rules",):
            shown = [key for key in group if key in keys]
            names = dict.fromkeys(name for key in shown for name in distinct(records, key))
            if short := _without_family(list(names)):
                self._short |= dict.fromkeys(shown, short)
                name = next(iter(short))
                notes[family_of(name)] = f"{short[name]} is short for {name}."
        self.notes = tuple(notes.values())

    def of(self, record: Matchup) -> str:
        """Return one record's label."""
        values = {key: getattr(record, key) for key in self._short}
        short = {key: self._short[key].get(value, value) for key, value in values.items()}
        record = replace(record, **short)  # type: ignore[arg-type]
        if self._keys == ["field"]:
            return value_of(record, "field")
        return phrase(record, self._keys, PHRASES | {"rules": "{}"})


def _without_family(names: Sequence[str]) -> dict[str, str]:
    """Return just the parameters of each name, if most have some and those are of one family."""
    specs = [name for name in names if family_of(name) != name and name.endswith(")")]
    families = {family_of(name) for name in specs}
    if len(families) != 1 or len(specs) < max(3, len(names) / 2):
        return {}
    short = {name: name[len(family_of(name)) + 1 : -1] for name in specs}
    return {} if set(short.values()) & set(names) else short


def numbered(marks: Sequence[Mark]) -> list[Mark]:
    """Number the labels of marks that would be drawn on top of each other, as lineups can be."""
    seen: Counter[object] = Counter()
    found = []
    for mark in marks:
        spot = mark.panel, mark.series, mark.label
        seen[spot] += 1
        found.append(
            replace(mark, label=f"{mark.label} ({seen[spot]})") if seen[spot] > 1 else mark
        )
    return found
