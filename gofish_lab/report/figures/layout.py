"""Fitting a chart's panels, legend and title into a figure of its own, or into the user's axes.

Sizes follow from the text, so that a larger font or a longer name makes room for itself.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.layout_engine import ConstrainedLayoutEngine

from gofish_lab.base.errors import UsageError
from gofish_lab.base.progress import logger
from gofish_lab.report.figures.charts import Chart, Mark, in_one_panel
from gofish_lab.report.figures.drawing import PUBLISHED, draw_curves, draw_dots, draw_heat
from gofish_lab.report.figures.lettering import character, length, lines_of, wrapped
from gofish_lab.report.figures.style import Plot, for_files, literal, styled
from gofish_lab.report.labels import distinct

# In letters of the main font, as are the sizes below.
WIDE, NARROW = 118, 43  # a figure for a desktop, and for a phone
_LINE = 2.1  # the height of a line of text
_TITLE_LINES = 12


@dataclass(frozen=True)
class _Grid:
    panels: list[tuple[str, list[Mark]]]
    columns: int
    width: float
    panel_width: float
    panel_height: float
    label_width: int = 0
    cell_width: int = 0
    least: tuple[float, float] = (0, 0)  # the size at which a panel's text starts to collide

    @property
    def rows(self) -> int:
        return math.ceil(len(self.panels) / self.columns)


def new_figure(
    chart: Chart,
    make: Callable[..., Plot] = Plot,
    room: float = WIDE,
    size: tuple[float, float] | None = None,
) -> Plot:
    """Draw a chart in a new figure: of `size` inches, or else fitted, up to `room` letters wide."""
    with styled():
        unit = character()
        grid = _grid(chart, size[0] / unit if size else room)
        width = size[0] / unit if size else grid.width
        title = wrapped(chart.caption, _letters(width, "figure.titlesize"), _TITLE_LINES)
        names, legend_width = _legend_names(chart), _letters(width, "legend.fontsize")
        entries = [wrapped(name, legend_width - 8) for name in names]
        longest = max((length(line) for entry in entries for line in entry.split("\n")), default=0)
        across = max(1, min(len(names), int(legend_width / (longest + 8))))
        legend_lines = 1.4 * sum(entry.count("\n") + 1 for entry in entries) / across
        lines = title.count("\n") + 2.5 + legend_lines + (4 if chart.kind == "heat" else 0)
        if size:
            grid = _squeezed(grid, width, size[1] / unit - _LINE * lines)
        height = grid.rows * grid.panel_height + _LINE * lines
        spacing = ConstrainedLayoutEngine(h_pad=unit, hspace=0)
        figure = make(figsize=size or (width * unit, height * unit), layout=spacing)
        axes = [figure.add_subplot(grid.rows, grid.columns, n + 1) for n in range(len(grid.panels))]
        _draw(chart, grid, axes)
        for n, ax in enumerate(axes):
            if n % grid.columns:
                ax.tick_params(labelleft=False)
                ax.set_ylabel("")
            if n and chart.kind == "curves":
                ax.sharey(axes[0])
                ax.autoscale_view()
        if names:
            handles = _handles(axes, names)
            figure.legend(handles, entries, loc="outside lower center", ncols=across)
        if chart.kind == "heat":
            shape = {"aspect": min(width, 60) / 2, "shrink": min(1, 60 / width)}
            _colour_bar(chart, axes, location="bottom", pad=0.02, fraction=0.1, **shape)
        figure.suptitle(title)
    return figure


def chart_bytes(chart: Chart, format: str, dpi: int = 200) -> bytes:
    """Return a chart as the contents of an image file."""
    with for_files():
        return new_figure(chart).to_bytes(format, dpi)


def draw_into(chart: Chart, axes: Sequence[Axes]) -> None:
    """Draw a chart into the user's axes. One takes the whole chart, and several a panel each."""
    if len(axes) == 1:
        chart = in_one_panel(chart)
    if len(axes) != len(panels := chart.panels()):
        raise UsageError(f"this figure needs one axes, or one for each of its {len(panels)} panels")
    with styled(is_own_figure=False):
        width, height = (side / axes[0].figure.dpi / character() for side in axes[0].bbox.size)
        cell = int(width / len(distinct(chart.marks, "series"))) - 1
        label_width = _label_width(chart, width, height)
        grid = _Grid([*panels.items()], 1, width, width, height + 6, label_width, cell)
        _draw(chart, grid, axes)
        if names := _legend_names(chart):
            entries = [wrapped(name, max(width - 8, 24)) for name in names]
            axes[-1].legend(_handles(axes, names), entries, framealpha=0.5)
        if chart.kind == "heat":
            _colour_bar(chart, axes)
        title = chart.caption if len(axes) == 1 else chart.marks[0].panel
        if len(axes) > 1 and chart.omissions:
            title += f". {chart.missing}"
        axes[0].set_title(wrapped(title, _letters(width, "axes.titlesize"), _TITLE_LINES))


def _label_width(chart: Chart, width: float, height: float) -> int:
    """Return the least width at which every label fits its row, beside axes of a fixed size."""
    labels = distinct(chart.marks, "label")
    most = max(1, _letters(height, "ytick.labelsize") / _LINE / len(labels) - 0.3)
    widths = range(max(16, min(int(width / 2), 60)), 61)
    return next((n for n in widths if all(len(lines_of(s, n)) <= most for s in labels)), 60)


def _letters(width: float, size_key: str) -> float:
    """Convert a width in letters of the main font to letters of the size that `size_key` sets."""
    return width * character() / character(size_key)


def _squeezed(grid: _Grid, width: float, height: float) -> _Grid:
    """Fit a grid to a size that the user chose, in the columns that leave panels most room."""
    across = width - (grid.width - grid.columns * grid.panel_width)

    def slack(option: _Grid) -> float:
        """Return a panel's room as a multiple of the least it needs, in its tighter direction."""
        return min(option.panel_width / grid.least[0], option.panel_height / grid.least[1])

    counts = range(1, len(grid.panels) + 1)
    options = [replace(grid, columns=n, panel_width=across / n) for n in counts]
    best = max((replace(o, panel_height=height / o.rows) for o in options), key=slack)
    if slack(best) < 1:
        logger.warning(
            "figure.figsize is too small for this figure at this font size; "
            "enlarge it, plot fewer rows, or leave it at the default"
        )
    return best


def _grid(chart: Chart, room: float) -> _Grid:
    """Work out the columns and sizes of a chart's panels, within `room` letters across."""
    panels, labels = list(chart.panels().items()), distinct(chart.marks, "label")
    series, ticks = distinct(chart.marks, "series"), character("ytick.labelsize") / character()
    share = 0.38 if chart.kind == "heat" else 0.45
    label_width, cell_width = int(min(36, share * room) / ticks), 0
    label_lines = [lines_of(label, label_width) for label in labels]
    margin = 3 + ticks * max(length(line) for lines in label_lines for line in lines)
    row = _LINE * ticks * (max(map(len, label_lines)) + 0.6)
    least: float  # the width of a panel
    ideal: float
    body: float  # the height of its data
    if chart.kind == "curves":
        margin, least = 9, 30
        ideal, body = (60, 36) if len(panels) == 1 else (42, 27)
    elif chart.kind == "dots":
        least, ideal = 26, 50 if len(panels) == 1 else 34
        body = len(labels) * max(row, 1.2 * len(series) + 1.2) + 2
    else:
        margin += 3
        cell_width = int(min(max(6, *map(length, series)) + 0.99, 16, (room - margin) / ticks - 1))
        cell = ticks * cell_width + 1.2
        panels = _split(panels, series, max(1, int((room - margin) / cell)))
        widest = max(len(distinct(marks, "series")) for _, marks in panels)
        least = ideal = max(14, cell * widest + 2)
        body = len(labels) * row + _LINE * max(len(lines_of(s, cell_width)) - 1 for s in series)
    fit = max(1, min(len(panels), int((room - margin) / least)))
    columns = math.ceil(len(panels) / math.ceil(len(panels) / fit))
    width = min(room, max(margin + columns * ideal, 56))
    panel_width = (width - margin) / columns
    title_width = int(_letters(panel_width, "axes.titlesize"))
    title_lines = max(len(lines_of(title, title_width)) for title, _ in panels)
    wraps_measure = chart.kind == "dots" and length(chart.measure) > panel_width
    height = body + _LINE * (3.9 + title_lines + wraps_measure)
    text = 12 if chart.kind == "curves" else len(labels) * (row - 0.6 * _LINE * ticks)
    tight = least * (0.85 if chart.kind == "heat" else 0.65), height - body + text
    return _Grid(panels, columns, width, panel_width, height, label_width, cell_width, tight)


def _split(
    panels: list[tuple[str, list[Mark]]], fields: list[str], most: int
) -> list[tuple[str, list[Mark]]]:
    """Split each heat map that has more than `most` columns into several panels."""
    each = math.ceil(len(fields) / math.ceil(len(fields) / most))
    groups = [fields[start : start + each] for start in range(0, len(fields), each)]
    parts = (
        (title, [mark for field in group for mark in marks if mark.series == field])
        for title, marks in panels
        for group in groups
    )
    return [part for part in parts if part[1]]


def _draw(chart: Chart, grid: _Grid, axes: Sequence[Axes]) -> None:
    """Draw each panel of a grid into its axes, with its title."""
    for ax, (title, marks) in zip(axes, grid.panels, strict=True):
        if chart.kind == "dots":
            draw_dots(ax, chart, marks, grid.label_width)
            ax.set_xlabel(wrapped(chart.measure, _letters(grid.panel_width, "axes.labelsize") + 2))
        elif chart.kind == "curves":
            draw_curves(ax, chart, marks)
            ax.set_ylabel(wrapped(chart.measure, _letters(grid.panel_height - 6, "axes.labelsize")))
        else:
            draw_heat(ax, chart, marks, grid.label_width, grid.cell_width)
        ax.set_title(wrapped(title, _letters(grid.panel_width, "axes.titlesize")))


def _legend_names(chart: Chart) -> list[str]:
    """Return the entries of a chart's legend, or none if it needs no legend."""
    names = [name or "measured" for name in distinct(chart.marks, "series")]
    if any(mark.published is not None for mark in chart.marks):
        names.append(PUBLISHED)
    return names if chart.kind != "heat" and len(names) > 1 else []


def _handles(axes: Sequence[Axes], names: Sequence[str]) -> list[Artist]:
    """Return the artist that was drawn under each name, for the legend."""
    artists: list[Any] = [artist for ax in axes for artist in (*ax.lines, *ax.containers)]
    drawn = {artist.get_label(): artist for artist in artists}
    return [drawn[name] for name in names]


def _colour_bar(chart: Chart, axes: Sequence[Axes], **options: Any) -> None:
    """Add a heat map's colour bar, which runs only over the values shown and a fair share."""
    image, label = axes[0].images[-1], literal(chart.measure)
    bar = axes[0].figure.colorbar(image, ax=list(axes), label=label, **options)
    values = [mark.value for mark in chart.marks]
    ends = min(*values, 90), max(*values, 110)
    bar.ax.set(**{"xlim" if bar.orientation == "horizontal" else "ylim": ends})
