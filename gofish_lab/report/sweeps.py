"""Finding the numbers that a study sweeps, in its bots, fields or rules, and their curves."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from gofish_lab.experiment.rows import StrengthRow
from gofish_lab.report.labels import combinations, phrase, telling_keys

MOST_LINES = 8  # in one panel
_NUMBER = re.compile(r"(?:(?<=\()|(?<=, ))(\w+)=(-?\d+\.?\d*(?:e[-+]?\d+)?)(?=[,)])")


class Point(NamedTuple):
    row: StrengthRow
    panel: str
    series: str
    parameter: str
    x: float
    shows_name: bool  # The row's display name, if any, is its curve's with the number in it.


class _Step(NamedTuple):
    row: StrengthRow
    rest: StrengthRow  # The row without the swept number, which is the same all along a curve.
    x: float
    shows_name: bool


def swept_points(rows: Sequence[StrengthRow]) -> list[Point]:
    """A panel or more for each parameter that takes three values while all else stays the same."""
    curves: dict[tuple[str, str], dict[str, list[_Step]]] = defaultdict(lambda: defaultdict(list))
    for row in rows:
        for key, parameter, step in _steps(row):
            line = phrase(step.rest, ["bot", "field", "players", "rules"])
            curves[key, parameter][line].append(step)
    points: list[Point] = []
    for (key, parameter), lines in curves.items():
        whole = (curve for line in lines.values() for curve in _by_study(line))
        steps = [step for curve in whole if len({s.x for s in curve}) > 2 for step in curve]
        points += _laid_out(steps, key, parameter) if steps else []
    return points


def _by_study(line: list[_Step]) -> list[list[_Step]]:
    """Studies that sweep different values make one curve. If they overlap, each has its own."""
    if len({step.x for step in line}) == len(line):
        return [[step._replace(rest=replace(step.rest, study="", seed=0)) for step in line]]
    studies = dict.fromkeys(step.rest.study for step in line)
    return [[step for step in line if step.rest.study == study] for study in studies]


def _steps(row: StrengthRow) -> Iterator[tuple[str, str, _Step]]:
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
            yield key, found[1], _Step(row, rest, float(found[2]), shows_name)


def _laid_out(steps: list[_Step], swept: str, parameter: str) -> list[Point]:
    """What differs between curves picks the colour while there are enough, and then the panel."""
    rests = [step.rest for step in steps]
    varying = telling_keys(rests)
    coloured: list[str] = []
    for key in sorted(varying, key=lambda key: key != "players"):
        if combinations(rests, [*coloured, key]) <= MOST_LINES:
            coloured.append(key)
    titled = [key for key in {swept, *varying} if key not in coloured]
    name = parameter if swept == "bot" else f"{parameter} of the {swept}"
    return [
        Point(s.row, phrase(s.rest, titled), phrase(s.rest, coloured), name, s.x, s.shows_name)
        for s in steps
    ]
