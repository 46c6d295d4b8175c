"""Which figures suit some estimates, and what goes in each."""

import math
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from statistics import fmean

from gofish_lab.base.text import counted, listed
from gofish_lab.experiment.estimates import Estimates
from gofish_lab.experiment.rows import (
    ComparisonRow,
    InvasionRow,
    Matchup,
    MeasureComparisonRow,
    MeasureRow,
    StrengthRow,
)
from gofish_lab.report.figures.chairs import chairs
from gofish_lab.report.figures.charts import MAX_PANELS, STRENGTH, Chart, Mark, limited
from gofish_lab.report.figures.encoding import MOST, Encoding, Shorthand, encoding_for, numbered
from gofish_lab.report.figures.sweeps import Point, swept_points
from gofish_lab.report.labels import (
    PHRASES,
    combinations,
    distinct,
    heading,
    luck_notes,
    phrase,
    telling_keys,
    value_of,
)
from gofish_lab.tournament.cell import POOL_FIELD

_STEPS = 3  # on the scale of a measure, whose numbers may be long
_PARADOXES = "games that end in a paradox"


def ladder(found: Estimates) -> Chart | None:
    """Chart each row's strength and interval, with any published figure beside it."""
    if not (rows := found.rows):
        return None
    if is_pool := all(row.field == POOL_FIELD for row in rows):
        means = {b: fmean(r.strength for r in rows if r.bot == b) for b in distinct(rows, "bot")}
        rows = sorted(rows, key=lambda row: -means[row.bot])
    published = {
        phrase(claim, _EVERY_KEY): claim.published
        for claim in found.claims
        if claim.baseline is None and claim.published is not None and not claim.measure
    }
    what = "Pool strength" if is_pool else "Strength"
    chart = _dots(heading(found, f"{what} with 95% intervals", rows), rows, "strength", STRENGTH)
    marks = [
        replace(mark, published=published.get(phrase(row, _EVERY_KEY)))
        for row, mark in zip(rows, chart.marks, strict=True)
    ]
    bots = distinct(rows, "bot")
    baselines = distinct(found.comparisons, "baseline")
    absent = [f"the baseline, {baseline}" for baseline in baselines if baseline not in bots]
    chart = replace(chart, marks=marks, reference=100, omissions=tuple(absent))
    return limited(_telling_of_luck(found, chart))


def differences(found: Estimates) -> Chart | None:
    """Chart each paired difference and its interval."""
    if not (rows := found.comparisons):
        return None
    title = heading(found, f"Paired differences{_from_baseline(rows)} with 95% intervals", rows)
    chart = _dots(title, rows, "difference", "difference in strength")
    return limited(_telling_of_luck(found, chart))


def _telling_of_luck(found: Estimates, chart: Chart) -> Chart:
    """Return a chart of strengths or their differences, with a note on any rollouts."""
    return replace(chart, notes=chart.notes + luck_notes(found))


def _from_baseline(rows: Sequence[ComparisonRow]) -> str:
    """Return the words for a title that name a baseline which several rows share, or else none."""
    is_shared = len(rows) > 1 and combinations(rows, ["baseline"]) == 1
    return f" from {value_of(rows[0], 'baseline')}," if is_shared else ""


def measures(found: Estimates) -> Chart | None:
    """Chart each measure in panels of its own: as curves if sweeps hold most rows, else as dots."""
    rows = [row for row in found.measures if not math.isnan(row.ci_low)]
    points = [
        point._replace(panel=", ".join(filter(None, [name, point.panel])))
        for name in distinct(rows, "measure")
        for point in swept_points([row for row in rows if row.measure == name])
    ]
    if _is_sweep(points, found.measures):
        title = f"Measures{_along(points)} with 95% intervals"
        return _curves(found, found.measures, points, title, "mean", "mean")
    chart = _by_measure(found, "Measures", found.measures, "mean")
    return chart and replace(chart, reference=None)


def measure_differences(found: Estimates) -> Chart | None:
    """Chart each measure's paired differences and intervals, in panels of its own."""
    rows = found.measure_comparisons
    what = f"Measures' paired differences{_from_baseline(rows)}"
    return _by_measure(found, what, rows, "difference")


def _by_measure(
    found: Estimates, what: str, every: Sequence[MeasureRow | MeasureComparisonRow], column: str
) -> Chart | None:
    """Chart a `column` as dots, with a panel for each measure and, if there is room, table size."""
    if not (rows := [row for row in every if not math.isnan(row.ci_low)]):
        return None
    panel, series, label = encoding_for(rows)
    if combinations(rows, ["measure", *panel]) > MAX_PANELS:
        encoding = Encoding([], series, [*label, *panel]) if series else Encoding([], panel, label)
    else:
        encoding = Encoding(panel, series, label)
    chart = _dots(
        heading(found, f"{what} with 95% intervals", rows), rows, column, column, encoding
    )
    omissions = _missing(every, rows, "with too few games for an interval")
    return limited(replace(chart, omissions=omissions, most_steps=_STEPS))


def memory_curve(found: Estimates) -> Chart | None:
    """Chart strength against a number that the study sweeps, such as a memory window."""
    if not (points := swept_points(found.rows)):
        return None
    title = f"Strength{_along(points)} with 95% intervals"
    return _telling_of_luck(found, _curves(found, found.rows, points, title, "strength", STRENGTH))


def _along(points: Sequence[Point]) -> str:
    """Return the words for a title that name what is swept."""
    swept = distinct(points, "parameter")
    return f" by {listed(swept)}" if len(swept) < 3 else " along each sweep"


def _is_sweep(points: Sequence[Point], rows: Sequence[Matchup]) -> bool:
    """Say whether most of some rows are points of sweeps."""
    return len({point.row for point in points if point.shows_name}) > MOST * len(set(rows))


def paradoxes(found: Estimates) -> Chart | None:
    """Chart the rate of paradoxes: as curves if a sweep holds every row with any, else as dots."""
    if not (troubled := {row for row in found.rows if row.paradox_rate}):
        return None
    points = swept_points(found.rows)
    if troubled <= {point.row for point in points}:
        chart = _curves(found, found.rows, points, "Paradoxes", "paradox_rate", _PARADOXES)
    else:
        title = heading(found, "Paradoxes", found.rows)
        chart = limited(_dots(title, found.rows, "paradox_rate", _PARADOXES))
    marks = [replace(mark, interval=None) for mark in chart.marks]
    return replace(chart, marks=marks, reference=0, is_fraction=True)


def crosstable(found: Estimates) -> Chart | None:
    """Chart bots by fields as a heat map, for the fields that several bots met."""
    table = ["field", "players", "rules"]
    every: list[StrengthRow | InvasionRow]
    every = [*(row for row in found.rows if row.field != POOL_FIELD), *found.invasions]
    bots = Counter(phrase(row, table) for row in every)
    rows = [row for row in every if bots[phrase(row, table)] > 1]
    if len(distinct(rows, "bot")) < 2 or len(distinct(rows, "field")) < 2:
        return None
    keys = telling_keys(rows)
    panel, label = ([k for k in keys if (k in table) is is_panel] for is_panel in (True, False))
    panel.remove("field")
    labels = Shorthand(rows, label)
    heads = Shorthand([replace(row, seated="") for row in rows], ["field"])
    marks = [
        Mark(
            panel=phrase(row, panel),
            label=labels.of(row),
            series=heads.of(replace(row, seated="")),
            value=row.strength,
        )
        for row in rows
    ]
    chart = Chart(
        "heat",
        heading(found, "Strength of each bot against each field", rows),
        numbered(marks),
        STRENGTH,
        100,
        omissions=_missing(every, rows, "whose field no other bot met"),
        notes=labels.notes + heads.notes + luck_notes(found),
        rows_title="bot",
        columns_title="field",
    )
    return limited(chart)


FIGURES: dict[str, Callable[[Estimates], Chart | None]] = {
    "ladder": ladder,
    "differences": differences,
    "crosstable": crosstable,
    "memory": memory_curve,
    "paradoxes": paradoxes,
    "measures": measures,
    "measure-differences": measure_differences,
    "chairs": chairs,
}
_EVERY_KEY = [key for key in PHRASES if key != "baseline"]


def all_charts(found: Estimates) -> dict[str, Chart]:
    """Return every chart that suits these estimates, the most suitable first."""
    charts = {name: chart for name, make in FIGURES.items() if (chart := make(found))}
    is_sweep = _is_sweep(swept_points(found.rows), found.rows)
    grid = charts["crosstable"].marks if "crosstable" in charts else []
    leads = {
        "ladder": bool(found.ratings),
        "measures": True,
        "paradoxes": is_sweep and "paradoxes" in charts and charts["paradoxes"].kind == "curves",
        "memory": is_sweep,
        "differences": found.has_baseline and (len(found.comparisons) > 1 or len(found.rows) == 1),
        "crosstable": len(distinct(grid, "series")) > 2 and len(grid) > MOST * len(found.rows),
    }
    return {name: charts[name] for name, does in leads.items() if does and name in charts} | charts


def _dots(
    title: str,
    rows: Sequence[StrengthRow | ComparisonRow | MeasureRow],
    column: str,
    measure: str,
    encoding: Encoding | None = None,
) -> Chart:
    """Chart a dot for each row's value in `column`, labelled by what tells the rows apart."""
    panel, series, label = encoding or encoding_for(rows)
    labels = Shorthand(rows, label or [key for key in ("bot", "baseline") if hasattr(rows[0], key)])
    marks = [
        Mark(
            panel=", ".join(filter(None, [getattr(row, "measure", ""), phrase(row, panel)])),
            series=phrase(row, series),
            label=labels.of(row),
            value=getattr(row, column),
            interval=(row.ci_low, row.ci_high),
        )
        for row in rows
    ]
    marks = numbered(marks)
    return Chart("dots", title, marks, measure, 0, notes=labels.notes, rows_title=labels.title)


def _curves(
    found: Estimates,
    every: Sequence[Matchup],
    points: list[Point],
    title: str,
    column: str,
    measure: str,
) -> Chart:
    """Chart a `column` along the sweeps, and note which of `every` row lie outside them."""
    marks = [
        Mark(
            panel=": ".join(filter(None, [point.panel, point.parameter])),
            series=point.series,
            label=point.parameter,
            x=point.x,
            value=getattr(point.row, column),
            interval=(point.row.ci_low, point.row.ci_high),
            scale=getattr(point.row, "measure", ""),
        )
        for point in points
    ]
    rows = [point.row for point in points]
    absent = distinct(_left_out(every, rows), "bot")
    if 0 < len(absent) <= 3 and not any(row.bot in absent for row in rows):
        noun = "bots" if len(absent) > 1 else "bot"
        omissions: tuple[str, ...] = (f"the unswept {noun} {listed(absent)}",)
    else:
        omissions = _missing(every, rows, "outside the sweeps")
    title = heading(found, title, rows)
    return limited(Chart("curves", title, marks, measure, None, omissions=omissions))


def _left_out(rows: Sequence[Matchup], shown: Sequence[Matchup]) -> list[Matchup]:
    """Return the rows that are not among those shown."""
    kept = set(shown)
    return [row for row in rows if row not in kept]


def _missing(rows: Sequence[Matchup], shown: Sequence[Matchup], why: str) -> tuple[str, ...]:
    """Return a note of how many rows are not shown and why, or no note if all are."""
    count = len(_left_out(rows, shown))
    return (f"{counted(count, 'result')} {why}",) if count else ()
