"""Arranging a chart's panels in grids that fit a screen. Sizes are in inches.

Sizes follow from the measured text, so that a larger font or a longer name makes room for itself.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple, TypeVar

from gofish_lab.base.progress import logger
from gofish_lab.report.figures.charts import Chart
from gofish_lab.report.figures.drawing import (
    Panel,
    cell_text,
    legend_entries,
    panels_of,
    title_font,
)
from gofish_lab.report.figures.lettering import Font
from gofish_lab.report.labels import distinct

T = TypeVar("T")


class Room(NamedTuple):
    """The largest size of one figure."""

    width: float
    height: float


# Each is under a screen and a half tall, at 96 pixels to the inch.
DESKTOP = Room(9.9, 12.5)
PHONE = Room(3.5, 11)

CAPTION_LINES = 12
_TALL = 6.0  # A taller figure may not be all in view, so it has its legend and scale at both ends.


@dataclass(frozen=True)
class Sizes:
    """What a chart's text needs."""

    em: float
    label: float  # the width at which a row's label wraps
    margin: float  # left of a panel that has its rows or its scale labelled
    text: float  # the height of the tallest label
    row: float
    column: float  # the width at which a heat map's head wraps
    cell: float  # the width of a heat map's column


@dataclass(frozen=True)
class Grid:
    """The panels of one figure, in bands from top to bottom."""

    chart: Chart
    sizes: Sizes
    panels: list[Panel]
    columns: int
    width: float
    part: str = ""  # which of the chart's figures this is, if it has several

    @property
    def bands(self) -> list[list[Panel]]:
        return [self.panels[n : n + self.columns] for n in range(0, len(self.panels), self.columns)]

    @property
    def caption(self) -> str:
        return " ".join(filter(None, [self.part, self.chart.caption]))

    def has_labels(self, index: int) -> bool:
        """Say whether a panel needs labels at its left, as it cannot share its neighbour's."""
        if index % self.columns == 0:
            return True
        left, own = self.panels[index - 1 : index + 1]
        has_other_scale = distinct(own.marks, "scale") != distinct(left.marks, "scale")
        return own.rows != left.rows or has_other_scale

    @cached_property
    def margins(self) -> float:
        """The width of all that is beside the panels."""
        labelled = {n % self.columns for n in range(len(self.panels)) if self.has_labels(n)}
        return len(labelled) * self.sizes.margin + (self.columns + 1) * self.sizes.em

    @cached_property
    def least_widths(self) -> list[float]:
        """The width that each column of panels needs."""
        if self.chart.kind != "heat":
            return [(15 if self.chart.kind == "dots" else 17) * self.sizes.em] * self.columns
        stacks = (self.panels[n :: self.columns] for n in range(self.columns))
        cells = (max((len(panel.columns) for panel in stack), default=1) for stack in stacks)
        return [max(count * self.sizes.cell, 5 * self.sizes.em) for count in cells]

    @cached_property
    def widths(self) -> list[float]:
        """The width of each column of panels."""
        stretch = (self.width - self.margins) / sum(self.least_widths)
        return [stretch * width for width in self.least_widths]

    @cached_property
    def heights(self) -> list[float]:
        """The height of the data in each band."""
        if self.chart.kind == "curves":
            is_roomy = len(self.chart.panels()) == 1 and self.widths[0] > 25 * self.sizes.em
            return [(20 if is_roomy else 14) * self.sizes.em] * len(self.bands)
        return [self.sizes.row * max(len(panel.rows) for panel in band) for band in self.bands]

    @property
    def has_two_scales(self) -> bool:
        """Whether the panels are so tall that they need their scale at the top too."""
        return max(self.heights) > _TALL / 2 and self.chart.kind != "curves"

    @property
    def has_two_legends(self) -> bool:
        """Whether the figure is so tall that it needs its legend at the top too."""
        return bool(self.legend_names) and sum(self.heights) + len(self.bands) > _TALL

    @cached_property
    def legend_names(self) -> list[str]:
        return list(legend_entries(self.chart))

    @property
    def legend_width(self) -> float:
        """The width at which a legend's entry wraps, beside its sample."""
        return self.width - 5 * Font.of("legend.fontsize").em

    @cached_property
    def legend_columns(self) -> int:
        font = Font.of("legend.fontsize")
        each = font.widest(self.legend_names, self.legend_width) + 3.5 * font.em
        return _balanced(len(self.legend_names), int(self.width / each))

    @cached_property
    def lettering(self) -> float:
        """The height of all that is above, below and between the data."""
        em = self.sizes.em
        width = min(self.widths)
        heads = distinct(self.chart.marks, "series") if self.chart.kind == "heat" else ["0"]
        scale = Font.of("xtick.labelsize").tallest(heads, self.sizes.column) + 0.6 * em
        measure = self.chart.measure if self.chart.kind == "dots" else "x"
        band = title_font().tallest(distinct(self.panels, "title"), width) + 1.8 * em
        band += scale * (1 + self.has_two_scales) + Font.of("axes.labelsize").tallest(
            [measure], width
        )

        font = Font.of("legend.fontsize")
        entry = font.tallest(self.legend_names, self.legend_width) + 0.3 * font.em
        legend = math.ceil(len(self.legend_names) / self.legend_columns) * entry + 1.6 * em
        legends = bool(self.legend_names) + self.has_two_legends
        colour_bar = 5.5 * em if self.chart.kind == "heat" else 0
        caption = Font.of("figure.titlesize").tallest(
            [self.caption], self.width - em, CAPTION_LINES
        )
        return len(self.bands) * band + legends * legend + colour_bar + caption + em

    @property
    def height(self) -> float:
        return sum(self.heights) + self.lettering


def whole_grid(chart: Chart, room: Room) -> Grid:
    """Arrange all of a chart within a room's width. Long panels are cut, so that each band fits."""
    sizes = _sizes(chart, room.width)
    whole = panels_of(chart)
    if chart.kind == "heat":
        most = max(1, int((room.width - sizes.margin - 1.4 * sizes.em) / sizes.cell))
        whole = [part for panel in whole for part in _by_columns(panel, most)]
    labels = whole[0].rows
    for cuts in range(1, max(len(labels), 1) + 1):
        blocks = _even_parts(labels, cuts)
        panels = [_with_rows(panel, block) for block in blocks for panel in whole]
        grid = _widest_grid(Grid(chart, sizes, panels, len(panels), room.width))
        if grid.columns % len(whole):  # A band holds whole blocks, or else panels of one block.
            grid = _widest_grid(Grid(chart, sizes, panels, len(whole), room.width))
        if grid.columns == 1:  # In a single column, a panel's parts follow on, with no empty rows.
            panels = [_filled(_with_rows(panel, block)) for panel in whole for block in blocks]
        grid = replace(grid, panels=[panel for panel in panels if panel.marks])
        tallest = max(grid.bands, key=lambda band: max(len(panel.rows) for panel in band))
        if replace(grid, panels=tallest, part="Part 1 of 2.").height <= room.height:
            break
    return grid


def screenfuls(chart: Chart, room: Room) -> list[Grid]:
    """Arrange a chart in as few figures as each fit a room."""
    whole = whole_grid(chart, room)
    for count in range(1, len(whole.bands) + 1):
        groups = _even_parts(whole.bands, count)
        grids = [
            replace(
                whole,
                panels=[panel for band in bands for panel in band],
                part=f"Part {number} of {len(groups)}." if len(groups) > 1 else "",
            )
            for number, bands in enumerate(groups, 1)
        ]
        if all(grid.height <= room.height for grid in grids):
            break
    return grids


def squeezed_grid(chart: Chart, size: Room) -> Grid:
    """Fit a chart to a size that the user chose, in the columns that leave its panels most room."""
    usual = whole_grid(chart, Room(size.width, math.inf))

    def slack(grid: Grid) -> float:
        """Return a panel's room as a multiple of the least it needs, in its tighter direction."""
        across = grid.widths[0] / grid.least_widths[0] / (0.85 if chart.kind == "heat" else 0.65)
        least = len(grid.panels[0].rows) * grid.sizes.text or 7 * grid.sizes.em
        return min(across, (size.height - grid.lettering) / len(grid.bands) / least)

    counts = range(1, len(usual.panels) + 1)
    best = max((replace(usual, columns=n, width=size.width) for n in counts), key=slack)
    if slack(best) < 1:
        logger.warning(
            "figure.figsize is too small for this figure at this font size; "
            "enlarge it, plot fewer rows, or leave it at the default"
        )
    return best


def _sizes(chart: Chart, width: float) -> Sizes:
    """Measure a chart's labels and cells, for a figure up to this wide."""
    em = Font.of().em
    if chart.kind == "curves":
        return Sizes(em, label=0, margin=5 * em, text=0, row=0, column=width, cell=0)
    font = Font.of("ytick.labelsize")
    labels = distinct(chart.marks, "label")
    series = distinct(chart.marks, "series")
    label = min(21 * font.em, 0.42 * width)
    margin = font.widest(labels, label) + (2 if chart.rows_title else 0.5) * em
    text = font.tallest(labels, label)
    row = text + (0.2 if len(labels) > 12 else 0.7) * em
    if chart.kind == "dots":
        row = max(row, (0.7 + 0.38 * len(series)) * em)
        return Sizes(em, label, margin, text, row, column=width, cell=0)
    column = min(9 * em, width - margin - 2 * em)
    values = Font.of().widest(list({cell_text(chart, mark.value) for mark in chart.marks}), width)
    cell = max(values, Font.of("xtick.labelsize").widest(series, column)) + 0.5 * em
    return Sizes(em, label, margin, text, row, column, cell)


def _widest_grid(grid: Grid) -> Grid:
    """Return a grid with as many of its columns as fit its width, and no wider than looks well."""
    most = grid.columns
    while grid.columns > 1 and grid.margins + sum(grid.least_widths) > grid.width:
        grid = replace(grid, columns=grid.columns - 1)
    grid = replace(grid, columns=_balanced(most, grid.columns))
    stretch = 1.2 if grid.chart.kind == "heat" else 2 if len(grid.chart.panels()) == 1 else 1.4
    ideal = max(grid.margins + stretch * sum(grid.least_widths), 33 * grid.sizes.em)
    return replace(grid, width=min(grid.width, ideal))


def _balanced(count: int, most: int) -> int:
    """Return the fewest columns that set `count` things in as few lines as `most` columns do."""
    lines = math.ceil(count / max(most, 1))
    return math.ceil(count / lines) if lines else 1


def _even_parts(items: Sequence[T], count: int) -> list[list[T]]:
    """Cut a list into so many parts of nearly equal length, the longest first."""
    ends = [math.ceil(len(items) * n / count) for n in range(count + 1)]
    return [list(items[ends[n] : ends[n + 1]]) for n in range(count)]


def _with_rows(panel: Panel, rows: list[str]) -> Panel:
    """Return the part of a panel that is in these rows. One of curves has none, and is whole."""
    if not panel.rows:
        return panel
    return Panel(panel.title, [mark for mark in panel.marks if mark.label in rows], rows)


def _filled(panel: Panel) -> Panel:
    """Return a panel without its empty rows."""
    labels = set(distinct(panel.marks, "label"))
    return panel._replace(rows=[row for row in panel.rows if row in labels])


def _by_columns(panel: Panel, most: int) -> list[Panel]:
    """Split a heat map that has more than `most` columns into several."""
    groups = _even_parts(panel.columns, math.ceil(len(panel.columns) / most))
    return [
        panel._replace(marks=[mark for mark in panel.marks if mark.series in group])
        for group in groups
    ]
