"""The chart of what each chair is worth."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace

from gofish_lab.base.text import counted
from gofish_lab.experiment.estimates import Estimates
from gofish_lab.experiment.rows import ChairRow, matchup_of
from gofish_lab.report.figures.charts import COLOURS, Chart, Mark, limited
from gofish_lab.report.figures.encoding import Shorthand, numbered
from gofish_lab.report.labels import combinations, heading, phrase, telling_keys
from gofish_lab.report.rounding import half_width

_MEASURE = "strength minus its mean"


def chairs(found: Estimates) -> Chart | None:
    """Chart how far each chair is from the same bot's mean over the chairs in which it sat.

    It is a curve for each bot, or a heat map if those would be too many to tell apart.
    """
    rows = _effects(found.chairs)
    if not rows:
        return None
    keys = [key for key in telling_keys(rows) if key != "players"]
    make = _curves if combinations(rows, keys) <= COLOURS else _heat
    chart = make(found, rows, keys)
    if fixed := len(found.chairs) - len(rows):
        omission = f"{counted(fixed, 'result')} of bots that kept one chair"
        chart = replace(chart, omissions=(omission,))
    return limited(chart)


def _effects(chairs: Sequence[ChairRow]) -> list[ChairRow]:
    """Return the rows of bots that sat in several chairs, each less its bot's mean."""
    grouped: dict[object, list[ChairRow]] = defaultdict(list)
    copies: Counter[object] = Counter()  # Two lineups can read alike.
    for row in chairs:
        who = matchup_of(row)
        copies[who, row.chair] += 1
        grouped[who, copies[who, row.chair]].append(row)
    effects = []
    for tour in sorted(grouped.values(), key=lambda tour: tour[0].players):
        if len(tour) > 1:
            mean = sum(row.strength * row.games for row in tour) / sum(row.games for row in tour)
            effects += [
                replace(
                    r, strength=r.strength - mean, ci_low=r.ci_low - mean, ci_high=r.ci_high - mean
                )
                for r in tour
            ]
    return effects


def _curves(found: Estimates, rows: list[ChairRow], keys: list[str]) -> Chart:
    marks = [
        Mark(
            panel=phrase(row, ["players"]),
            series=phrase(row, keys),
            label="chair (0 moves first)",
            x=row.chair,
            value=row.strength,
            interval=(row.ci_low, row.ci_high),
        )
        for row in rows
    ]
    title = heading(found, "Chair effects with 95% intervals", rows, but="players")
    return Chart("curves", title, marks, _MEASURE, 0)


def _heat(found: Estimates, rows: list[ChairRow], keys: list[str]) -> Chart:
    labels = Shorthand(rows, keys)
    marks = [
        Mark(
            panel=phrase(r, ["players"]), series=str(r.chair), label=labels.of(r), value=r.strength
        )
        for r in sorted(rows, key=lambda row: row.chair)
    ]
    reach = max(max(row.ci_high - row.strength, row.strength - row.ci_low) for row in rows)
    note = "Each number is the strength in one chair less the mean. Chair 0 moves first. "
    note += f"No 95% interval is wider than ± {half_width(reach, 1)}."
    return Chart(
        "heat",
        heading(found, "Chair effects", rows, but="players"),
        numbered(marks),
        _MEASURE,
        0,
        notes=(note, *labels.notes),
        rows_title=labels.title,
        columns_title="chair",
        least_reach=3 * reach,
        decimals=int(reach < 0.5 and max(abs(row.strength) for row in rows) < 10),
    )
