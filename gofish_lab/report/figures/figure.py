"""Drawing a whole chart, with its caption and legend: in a new figure, or in the user's axes."""

from collections.abc import Callable, Sequence
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import FigureBase
from matplotlib.layout_engine import ConstrainedLayoutEngine

from gofish_lab.base.errors import UsageError
from gofish_lab.report.figures.charts import Chart, in_a_panel_each, in_one_panel
from gofish_lab.report.figures.drawing import (
    Wrapping,
    draw_panel,
    legend_entries,
    panels_of,
    title_font,
)
from gofish_lab.report.figures.layout import (
    CAPTION_LINES,
    DESKTOP,
    Grid,
    Room,
    screenfuls,
    squeezed_grid,
    whole_grid,
)
from gofish_lab.report.figures.lettering import Font
from gofish_lab.report.figures.style import Plot, for_files, styled
from gofish_lab.report.labels import distinct

_WIDER = Room(1.5 * DESKTOP.width, DESKTOP.height)  # for a chart that must be one figure


def new_figure(
    charts: Sequence[Chart], make: Callable[..., Plot] = Plot, size: Room | None = None
) -> Plot:
    """Draw whole charts side by side in one new figure, of this `size` or else fitted to them."""
    with styled():
        if size:
            each = Room(size.width / len(charts), size.height)
            return _drawn([squeezed_grid(chart, each) for chart in charts], make, size)
        grids = [whole_grid(chart, DESKTOP) for chart in charts]
        if len(grids) == 1 and grids[0].height > DESKTOP.height:
            grids = [whole_grid(charts[0], _WIDER)]
        return _drawn(grids, make)


def screen_figures(chart: Chart, room: Room) -> list[Plot]:
    """Draw a chart in as few figures as each fit a room. Each has the caption and the legend."""
    with styled():
        return [_drawn([grid], Plot) for grid in screenfuls(chart, room)]


def picture_of(charts: Sequence[Chart], format: str = "png", dpi: int = 200) -> bytes:
    """Return charts side by side, as the contents of an image file."""
    with for_files():
        return new_figure(charts).to_bytes(format, dpi)


def draw_into(chart: Chart, axes: Sequence[Axes]) -> None:
    """Draw a chart into the user's axes. One takes the whole chart, and several a panel each."""
    if len(axes) == 1:
        chart = in_one_panel(chart)
    elif chart.kind == "dots" and len(chart.panels()) == 1:
        apart = in_a_panel_each(chart)
        chart = apart if len(apart.panels()) == len(axes) else chart
    panels = panels_of(chart)
    if len(axes) != len(panels):
        each = f", or one for each of its {len(panels)} panels" if len(panels) > 1 else ""
        raise UsageError(f"this figure needs one axes{each}")
    with styled(is_own_figure=False):
        width, height = (side / axes[0].figure.dpi for side in axes[0].bbox.size)
        column = width / len(distinct(chart.marks, "series")) - Font.of().em / 2
        wrapping = Wrapping(width, _label_width(panels[0].rows, width, height), column, height)
        for ax, panel in zip(axes, panels, strict=True):
            draw_panel(ax, chart, panel, wrapping)
        if entries := legend_entries(chart):
            font = Font.of("legend.fontsize")
            names = [font.wrapped(name, max(width - 5 * font.em, 14 * font.em)) for name in entries]
            axes[-1].legend(entries.values(), names, framealpha=0.5)
        if chart.kind == "heat":
            _colour_bar(chart, axes, height)
        title = chart.title if len(axes) == 1 and chart.title else panels[0].title
        title = ". ".join(filter(None, [title, chart.footnotes]))
        axes[0].set_title(title_font().wrapped(title, width, CAPTION_LINES))


def _label_width(labels: Sequence[str], width: float, height: float) -> float:
    """Return the least width at which every label fits its row, beside axes of a fixed size."""
    font = Font.of("ytick.labelsize")
    row = max(height / max(len(labels), 1) - font.em / 3, font.tallest(["x"], width))
    widths = [ems * font.em for ems in range(max(9, min(int(width / 2 / font.em), 35)), 36)]
    return next((each for each in widths if font.tallest(labels, each) <= row), widths[-1])


def _drawn(grids: Sequence[Grid], make: Callable[..., Plot], size: Room | None = None) -> Plot:
    """Draw some grids side by side in a new figure."""
    widths = [grid.width for grid in grids]
    size = size or Room(sum(widths), max(grid.height for grid in grids))
    em = grids[0].sizes.em
    spacing = ConstrainedLayoutEngine(h_pad=em / 2, w_pad=em / 2, hspace=0, wspace=0)
    figure = make(figsize=size, layout=spacing)
    if len(grids) == 1:
        _fill(figure, grids[0], size.height)
    else:
        parts = figure.subfigures(1, len(grids), squeeze=False, width_ratios=widths)[0]
        for part, grid in zip(parts, grids, strict=True):
            _fill(part, grid, size.height)
    return figure


def _fill(figure: FigureBase, grid: Grid, height: float) -> None:
    """Draw a grid's caption, panels and legend into a figure that is this tall."""
    chart = grid.chart
    if grid.caption:
        font = Font.of("figure.titlesize")
        figure.suptitle(font.wrapped(grid.caption, grid.width - font.em, CAPTION_LINES))
    _legend(figure, grid, "outside lower center")
    if grid.has_two_legends:  # Matplotlib would put a legend of the figure itself on the caption.
        figure = figure.add_subfigure(figure.add_gridspec(1, 1)[0])
        _legend(figure, grid, "outside upper center")
    places = figure.add_gridspec(
        len(grid.bands), grid.columns, width_ratios=grid.widths, height_ratios=grid.heights
    )
    upright = (height - grid.lettering) / len(grid.bands) + 2 * grid.sizes.em
    axes = []
    for index, panel in enumerate(grid.panels):
        ax = figure.add_subplot(places[index])
        width = grid.widths[index % grid.columns]
        draw_panel(ax, chart, panel, Wrapping(width, grid.sizes.label, grid.sizes.column, upright))
        if grid.has_two_scales:
            ax.tick_params(labeltop=True)
        if not grid.has_labels(index):
            ax.tick_params(labelleft=False)
            ax.set_ylabel("")
        axes.append(ax)
    if chart.kind == "heat":
        length = min(grid.width, 35 * grid.sizes.em)
        shape = {"aspect": length / grid.sizes.em, "shrink": length / grid.width}
        gap = grid.sizes.em / 2 / sum(grid.heights)
        _colour_bar(chart, axes, sum(grid.widths), location="bottom", pad=gap, **shape)


def _legend(figure: FigureBase, grid: Grid, place: Any) -> None:
    """Add the chart's legend to a figure, if it needs one."""
    if entries := legend_entries(grid.chart):
        names = [Font.of("legend.fontsize").wrapped(name, grid.legend_width) for name in entries]
        spacing = {"columnspacing": 1, "handlelength": 1.8, "handletextpad": 0.4}
        figure.legend(entries.values(), names, loc=place, ncols=grid.legend_columns, **spacing)


def _colour_bar(chart: Chart, axes: Sequence[Axes], length: float, **options: Any) -> None:
    """Add a heat map's colour bar, which runs only over the values shown and those of no effect."""
    image = axes[0].images[-1]
    label = Font.of("axes.labelsize").wrapped(chart.measure, length)
    bar = axes[0].figure.colorbar(image, ax=list(axes), label=label, **options)
    centre = chart.reference or 0
    values = [mark.value for mark in chart.marks]
    ends = min(*values, centre - chart.least_reach), max(*values, centre + chart.least_reach)
    bar.ax.set(**{"xlim" if bar.orientation == "horizontal" else "ylim": ends})
