"""Which figures suit some estimates, and what goes in each."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace
from statistics import fmean

from gofish_lab.base.text import counted, listed
from gofish_lab.experiment.estimates import Estimates
from gofish_lab.experiment.rows import ChairRow, InvasionRow, Matchup, StrengthRow
from gofish_lab.report.figures.charts import Chart, Mark, limited
from gofish_lab.report.figures.sweeps import MOST_LINES, Point, swept_points
from gofish_lab.report.labels import PHRASES, combinations, distinct, heading, phrase, telling_keys
from gofish_lab.tournament.cell import POOL_FIELD

STRENGTH = "strength (% of a fair share)"
_PARADOXES = "games that end in a paradox"
_MOST = 2 / 3  # A figure with more than this part of a study's rows may speak for it.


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
        if claim.baseline is None and claim.published is not None
    }
    marks = [
        replace(mark, published=published.get(phrase(row, _EVERY_KEY)))
        for row, mark in zip(rows, _dots(rows, "strength"), strict=True)
    ]
    what = "Pool strength" if is_pool else "Strength"
    title = heading(found, f"{what} with 95% intervals", rows)
    bots = distinct(rows, "bot")
    baselines = distinct(found.comparisons, "baseline")
    absent = [f"the baseline, {baseline}" for baseline in baselines if baseline not in bots]
    return limited(Chart("dots", title, marks, STRENGTH, 100, omissions=tuple(absent)))


def differences(found: Estimates) -> Chart | None:
    """Chart each paired difference and its interval."""
    if not (rows := found.comparisons):
        return None
    title = heading(found, "Paired differences with 95% intervals", rows, but="bot")
    marks = _dots(rows, "difference", always=["bot", "baseline"])
    return limited(Chart("dots", title, marks, "difference in strength", 0))


def memory_curve(found: Estimates) -> Chart | None:
    """Chart strength against a number that the study sweeps, such as a memory window."""
    if not (points := swept_points(found.rows)):
        return None
    swept = distinct(points, "parameter")
    title = f"Strength by {listed(swept)}" if len(swept) < 3 else "Strength along each sweep"
    return _curves(found, points, f"{title} with 95% intervals", "strength", STRENGTH)


def paradoxes(found: Estimates) -> Chart | None:
    """Chart the rate of paradoxes: as curves if a sweep holds every row with any, else as dots."""
    if not (troubled := {row for row in found.rows if row.paradox_rate}):
        return None
    points = swept_points(found.rows)
    if troubled <= {point.row for point in points}:
        chart = _curves(found, points, "Paradoxes", "paradox_rate", _PARADOXES)
    else:
        title, marks = heading(found, "Paradoxes", found.rows), _dots(found.rows, "paradox_rate")
        chart = limited(Chart("dots", title, marks, _PARADOXES, None))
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
    marks = [
        Mark(panel=phrase(r, panel), label=phrase(r, label), series=r.field, value=r.strength)
        for r in rows
    ]
    title = heading(found, "Strength of each bot against each field", rows)
    omissions = _missing(every, rows, "whose field no other bot met")
    return limited(Chart("heat", title, _unique(marks), STRENGTH, 100, omissions=omissions))


def chairs(found: Estimates) -> Chart | None:
    """Chart how far each chair is from the same bot's mean over the chairs in which it sat."""
    grouped: dict[object, list[ChairRow]] = defaultdict(list)
    copies: Counter[object] = Counter()  # Two lineups can read alike.
    for row in found.chairs:
        copies[who := phrase(row, _EVERY_KEY), row.chair] += 1
        grouped[who, copies[who, row.chair]].append(row)
    tours = [tour for tour in grouped.values() if len(tour) > 1]
    if not (rows := [row for tour in tours for row in tour]):
        return None
    keys, marks = [key for key in telling_keys(rows) if key != "players"], []
    for tour in sorted(tours, key=lambda tour: tour[0].players):
        mean = sum(row.strength * row.games for row in tour) / sum(row.games for row in tour)
        marks += [
            Mark(
                panel=phrase(row, ["players"]),
                series=phrase(row, keys),
                label="chair (0 moves first)",
                x=row.chair,
                value=row.strength - mean,
                interval=(row.ci_low - mean, row.ci_high - mean),
            )
            for row in tour
        ]
    title = heading(found, "Chair effects with 95% intervals", rows, but="players")
    omissions = _missing(found.chairs, rows, "of bots that kept one chair")
    chart = Chart("curves", title, marks, "strength minus its mean", 0, omissions=omissions)
    return limited(chart, MOST_LINES)


FIGURES: dict[str, Callable[[Estimates], Chart | None]] = {
    "ladder": ladder,
    "differences": differences,
    "crosstable": crosstable,
    "memory": memory_curve,
    "paradoxes": paradoxes,
    "chairs": chairs,
}
_EVERY_KEY = [key for key in PHRASES if key != "baseline"]


def all_charts(found: Estimates) -> dict[str, Chart]:
    """Return every chart that suits these estimates, the most suitable first."""
    charts = {name: chart for name, make in FIGURES.items() if (chart := make(found))}
    swept = {point.row for point in swept_points(found.rows) if point.shows_name}
    is_sweep = len(swept) > _MOST * len(set(found.rows))
    grid = charts["crosstable"].marks if "crosstable" in charts else []
    leads = {
        "ladder": bool(found.ratings),
        "paradoxes": is_sweep and "paradoxes" in charts and charts["paradoxes"].kind == "curves",
        "memory": is_sweep,
        "differences": found.has_baseline and (len(found.comparisons) > 1 or len(found.rows) == 1),
        "crosstable": len(distinct(grid, "series")) > 2 and len(grid) > _MOST * len(found.rows),
    }
    return {name: charts[name] for name, does in leads.items() if does and name in charts} | charts


def _dots(rows: Sequence[Matchup], column: str, always: Sequence[str] = ()) -> list[Mark]:
    """Return a mark for each row's value in `column`, labelled by what tells the rows apart.

    Table sizes get a panel each, and one more column gets colours, where they fill a grid.
    """
    keys = telling_keys(rows)

    def is_crossed(key: str) -> bool:
        """Say whether this column's values fill most of a grid with the other columns' values."""
        others = [other for other in keys if other != key]
        cells = combinations(rows, others) * combinations(rows, [key])
        return key in keys and len(keys) > 1 and combinations(rows, keys) > _MOST * cells

    panel = ["players"] if is_crossed("players") else []
    keys = [key for key in keys if key not in panel]
    colours = [k for k in ("rules", "field", "study") if is_crossed(k)]
    series = [k for k in colours if combinations(rows, [k]) <= MOST_LINES][:1]
    label = [key for key in [*keys, *always] if key not in series]
    return _unique(
        [
            Mark(
                panel=phrase(row, panel),
                series=phrase(row, series),
                label=phrase(row, label if set(label) - {"players"} else ["bot", *label]),
                value=getattr(row, column),
                interval=(row.ci_low, row.ci_high),  # type: ignore[attr-defined]
            )
            for row in rows
        ]
    )


def _unique(marks: list[Mark]) -> list[Mark]:
    """Number the labels of marks that would be drawn on top of each other, as lineups can be."""
    seen: dict[object, int] = defaultdict(int)
    for n, mark in enumerate(marks):
        seen[spot := (mark.panel, mark.series, mark.label)] += 1
        if seen[spot] > 1:
            marks[n] = replace(mark, label=f"{mark.label} ({seen[spot]})")
    return marks


def _curves(found: Estimates, points: list[Point], title: str, column: str, measure: str) -> Chart:
    """Chart a `column` along the sweeps, and note the rows that lie outside them."""
    marks = [
        Mark(
            panel=": ".join(filter(None, [point.panel, point.parameter])),
            series=point.series,
            label=point.parameter,
            x=point.x,
            value=getattr(point.row, column),
            interval=(point.row.ci_low, point.row.ci_high),
        )
        for point in points
    ]
    rows = [point.row for point in points]
    absent = distinct(_left_out(found.rows, rows), "bot")
    if 0 < len(absent) <= 3 and not any(row.bot in absent for row in rows):
        noun = "bots" if len(absent) > 1 else "bot"
        omissions: tuple[str, ...] = (f"the unswept {noun} {listed(absent)}",)
    else:
        omissions = _missing(found.rows, rows, "outside the sweeps")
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
