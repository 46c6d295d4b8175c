"""What a figure shows, as plain data: its marks, and what had to be left out."""

from dataclasses import KW_ONLY, dataclass, replace
from typing import Literal, NamedTuple

from gofish_lab.report.labels import distinct

STRENGTH = "strength (% of a fair share)"
COLOURS = 8  # that can be told apart
MAX_PANELS = 12
MAX_SERIES = 16
MAX_LABELS = 120
MAX_COLUMNS = 24


@dataclass(frozen=True, kw_only=True)
class Mark:
    """One number: a dot beside a `label`, a point at `x`, or a cell of a heat map."""

    panel: str
    series: str = ""  # In a heat map, its column.
    label: str = ""  # On a curve, what `x` measures.
    x: float = 0
    value: float
    interval: tuple[float, float] | None = None
    published: float | None = None
    scale: str = ""  # The name of what it measures. Curves with the same share a range.
    is_ring: bool = False  # It stands beside its curve, and the line does not join it.


class Level(NamedTuple):
    """A line across a chart of curves. It takes the colour of its `series`, if it has one."""

    name: str
    value: float
    series: str | None = None


@dataclass(frozen=True)
class Chart:
    kind: Literal["dots", "curves", "heat"]
    title: str
    marks: list[Mark]
    measure: str  # what the values are
    reference: float | None  # the value that means no effect
    _: KW_ONLY
    is_fraction: bool = False
    is_log: bool = False  # Its curves need a log axis, even if they reach 0.
    omissions: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()  # sentences that follow the title
    rows_title: str = ""  # what the labels are, if they do not say
    columns_title: str = ""  # of a heat map
    least_reach: float = 10  # A heat map's colours run at least this far, so that noise is pale.
    decimals: int = 1  # in its cells
    most_steps: int | None = None  # between the numbers on a scale of dots
    levels: tuple[Level, ...] = ()
    ticks: tuple[tuple[float, str], ...] = ()  # values that have names, in place of a scale

    @property
    def missing(self) -> str:
        """A sentence on what the chart leaves out, or else nothing."""
        return f"Not shown: {'; '.join(self.omissions)}." if self.omissions else ""

    @property
    def footnotes(self) -> str:
        """All that follows the title."""
        return " ".join(filter(None, [*dict.fromkeys(self.notes), self.missing]))

    @property
    def caption(self) -> str:
        return ". ".join(filter(None, [self.title, self.footnotes]))

    def panels(self) -> dict[str, list[Mark]]:
        """Return the marks of each panel, by its title."""
        found: dict[str, list[Mark]] = {}
        for mark in self.marks:
            found.setdefault(mark.panel, []).append(mark)
        return found


def limited(chart: Chart) -> Chart:
    """Cut a chart down to as many panels, series and labels as can be read, noting the rest."""
    series = (MAX_COLUMNS, "columns") if chart.kind == "heat" else (MAX_SERIES, "lines")
    limits = [("panel", MAX_PANELS, "panels"), ("series", *series), ("label", MAX_LABELS, "rows")]
    for key, most, noun in limits:
        if len(values := distinct(chart.marks, key)) > most:
            kept = set(values[:most])
            marks = [mark for mark in chart.marks if getattr(mark, key) in kept]
            omission = f"{len(values) - most:,} of {len(values):,} {noun}"
            chart = replace(chart, marks=marks, omissions=(*chart.omissions, omission))
    shown = {None, *distinct(chart.marks, "series")}
    return replace(chart, levels=tuple(level for level in chart.levels if level.series in shown))


def in_one_panel(chart: Chart) -> Chart:
    """Merge a chart's panels into one, telling their marks apart by colour or else by label."""
    if len(chart.panels()) == 1:
        return chart
    has_series = len(distinct(chart.marks, "series")) > 1
    key = "label" if chart.kind == "heat" or (chart.kind == "dots" and has_series) else "series"

    def moved(mark: Mark) -> Mark:
        """Return a mark with its panel's title moved into its series or label."""
        words = ", ".join(filter(None, [mark.panel, getattr(mark, key)]))
        return replace(mark, panel="", **{key: words})  # type: ignore[arg-type]

    return limited(replace(chart, marks=list(map(moved, chart.marks))))


def in_a_panel_each(chart: Chart) -> Chart:
    """Give each series of a chart a panel of its own."""
    marks = [replace(mark, panel=mark.series, series="") for mark in chart.marks]
    return replace(chart, marks=marks)
