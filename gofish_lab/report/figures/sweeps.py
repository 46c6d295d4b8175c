"""Finding the numbers that a study sweeps, in its bots, fields or rules, and their curves."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from gofish_lab.experiment.rows import MeasureRow, StrengthRow
from gofish_lab.report.figures.charts import COLOURS
from gofish_lab.report.labels import combinations, phrase, telling_keys

_NUMBER = re.compile(r"(?:(?<=\()|(?<=, ))(\w+)=(-?\d+\.?\d*(?:e[-+]?\d+)?)(?=[,)])")


Row = StrengthRow | MeasureRow


class Point(NamedTuple):
    row: Row
    panel: str
    series: str
    parameter: str
    x: float
    shows_name: bool  # The row's display name, if any, is its curve's with the number in it.


class _SweptRow(NamedTuple):
    row: Row
    rest: Row  # The row without the swept number, which is the same all along a curve.
    x: float
    shows_name: bool


def swept_points(rows: Sequence[Row]) -> list[Point]:
    """Return a point for each row on a sweep.

    A sweep is a number that takes three values or more while all else stays the same.
    """
    curves: dict[tuple[str, str], dict[str, list[_SweptRow]]] = {}
    for row in rows:
        for key, parameter, each in _swept_rows(row):
            line = phrase(each.rest, ["bot", "field", "players", "rules"])
            curves.setdefault((key, parameter), defaultdict(list))[line].append(each)
    points: list[Point] = []
    for (key, parameter), lines in curves.items():
        whole = (curve for line in lines.values() for curve in _by_study(line))
        members = [each for curve in whole if len({s.x for s in curve}) > 2 for each in curve]
        points += _laid_out(members, key, parameter) if members else []
    return points


def _by_study(line: list[_SweptRow]) -> list[list[_SweptRow]]:
    """Split a line into a curve for each study, unless the studies sweep different values."""
    if len({each.x for each in line}) == len(line):
        return [[each._replace(rest=replace(each.rest, study="", seed=0)) for each in line]]
    studies = dict.fromkeys(each.rest.study for each in line)
    return [[each for each in line if each.rest.study == study] for study in studies]


def _swept_rows(row: Row) -> Iterator[tuple[str, str, _SweptRow]]:
    """Yield (column, parameter, row) for each number in a row's bot, field or rules."""
    for key, spec in ("bot", row.spec), ("field", row.field_spec), ("rules", ""):
        shows_name = bool(_NUMBER.search(getattr(row, key)))
        text = getattr(row, key) if shows_name else spec
        for found in _NUMBER.finditer(text):
            before, after = text[: found.start()], text[found.end() :]
            if after.startswith(", "):
                family = before + after[2:]
            else:
                family = before[:-1] + after[1:] if before.endswith("(") else before[:-2] + after
            rest = replace(row, **{key: family})  # type: ignore[arg-type]
            yield key, found[1], _SweptRow(row, rest, float(found[2]), shows_name)


def _laid_out(members: list[_SweptRow], swept: str, parameter: str) -> list[Point]:
    """Give each row of one parameter's sweeps its panel and its series.

    What differs between curves picks the colour while there are enough, and then the panel.
    """
    rests = [each.rest for each in members]
    varying = telling_keys(rests)
    coloured: list[str] = []
    for key in sorted(varying, key=lambda key: key != "players"):
        if combinations(rests, [*coloured, key]) <= COLOURS:
            coloured.append(key)
    titled = [key for key in {swept, *varying} if key not in coloured]
    name = parameter if swept == "bot" else f"{parameter} of the {swept}"
    return [
        Point(s.row, phrase(s.rest, titled), phrase(s.rest, coloured), name, s.x, s.shows_name)
        for s in members
    ]
