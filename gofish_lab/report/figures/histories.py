"""The figures of training, exploiting and tuning, against the games played."""

import itertools
from collections.abc import Callable, Sequence
from pathlib import Path
from statistics import fmean

from matplotlib.axes import Axes

from gofish_lab.base.files import write_atomic
from gofish_lab.base.specs import short_name
from gofish_lab.experiment.estimates import Estimates
from gofish_lab.experiment.study import Study
from gofish_lab.report.figures.charts import MAX_SERIES
from gofish_lab.report.figures.estimates import STRENGTH
from gofish_lab.report.figures.lettering import wrapped
from gofish_lab.report.figures.style import Plot, for_files, line_style, literal, styled
from gofish_lab.research.exploiting import Reply
from gofish_lab.research.training.learner import CurvePoint
from gofish_lab.research.training.schedule import YARDSTICK
from gofish_lab.research.tuning.journal import Journal

Draw = Callable[[Sequence[Axes]], None]

_PNG_HEAD = 54  # bytes: a picture's size and resolution, which all our curves share


def draw_learning_curve(
    curve: list[CurvePoint], finals: list[float], has_self_play: bool, axes: Sequence[Axes]
) -> None:
    """Draw a policy's strength in training, and a line for the mean of its `finals`."""
    games, strengths = [p.games for p in curve], [p.strength for p in curve]
    during, after = "in training, while exploring", "final policy, on fresh deals"
    if has_self_play:
        during, after = f"{during} (self: its past)", f"{after} (self: {YARDSTICK})"
    _draw_strength(axes[0], "Learning curve", games, strengths, during, {after: finals})


def draw_replies(replies: list[Reply], found: Estimates, axes: Sequence[Axes]) -> None:
    """Draw a curve for each table, and a dashed line in its colour for the reply on fresh deals."""
    ax, rows = axes[0], found.rows
    has_rules = len({row.rules for row in rows}) > 1
    with styled(is_own_figure=False):
        for n, (row, reply) in enumerate(zip(rows[:MAX_SERIES], replies, strict=False)):
            label = wrapped(f"{row.players} players" + (f", {row.rules}" if has_rules else ""), 28)
            ax.plot(*zip(*reply.curve, strict=True), label=label, markevery=5, **line_style(n))
            ax.axhline(row.strength, color=line_style(n)["color"], linestyle="--", linewidth=1)
        ax.plot([], [], "--", color="grey", linewidth=1, label="on fresh deals")
        title = f"Replies to {short_name(rows[0].field)}, while exploring{_first_of(len(rows))}"
        ax.set(title=wrapped(title, 50), ylabel=literal(STRENGTH))
        ax.legend(loc="center left", bbox_to_anchor=(1, 0.5), frameon=False, fontsize="small")
        _against_games(ax)


def draw_search(journal: Journal, study: Study, found: Estimates, axes: Sequence[Axes]) -> None:
    """Draw the candidates' strength and, if there is a second axes, the centre of the search."""
    history = journal.history_rows()
    games, strengths = [row["games"] for row in history], [row["strength"] for row in history]
    levels = {
        "tuned bot, on fresh deals": [found.rows[p.row].strength for p in study.pairs],
        "starting bot, on fresh deals": [found.rows[p.baseline].strength for p in study.pairs],
    }
    _draw_strength(axes[0], "Tuning", games, strengths, "mean of the candidates", levels)
    if len(axes) < 2:
        return
    ax, ranges = axes[1], journal.setup.ranges
    every = max(len(games) // 10, 1)
    with styled(is_own_figure=False):
        for n, r in enumerate(ranges[:MAX_SERIES]):
            values = [r.start, *(generation.centre[r.name] for generation in journal.generations)]
            fractions = [r.fraction_of(value) for value in values]
            label = wrapped(f"{r.name} ({r.low}:{r.high})", 28)
            ax.plot([0, *games], fractions, label=label, markevery=every, **line_style(n))
        title = f"Centre of the search{_first_of(len(ranges))}"
        ax.set(title=title, ylabel="place in its range", ylim=(-0.04, 1.04))
        ax.set_yticks([0, 0.5, 1], ["low", "middle", "high"])
        ax.legend(loc="center left", bbox_to_anchor=(1, 0.5), frameon=False, fontsize="small")
        _against_games(ax)


def png_of(draw: Draw, panels: int) -> bytes:
    """Draw some panels side by side in our style, and return the picture."""
    with for_files(), styled():
        figure = Plot(figsize=size_for(panels), layout="constrained")
        draw(figure.subplots(1, panels, squeeze=False)[0])
        return figure.to_bytes("png")


def write_curve(policy: Path, draw: Draw) -> Path:
    """Save a learning curve beside a policy, and return where. A user's own file is passed over."""
    path = policy.with_name(f"{policy.stem}-curve.png")
    png = png_of(draw, 1)
    numbered = (path.with_stem(f"{path.stem}-{n}") for n in itertools.count(2))
    free = next(
        name
        for name in itertools.chain([path], numbered)
        if not name.exists() or (name.is_file() and name.read_bytes().startswith(png[:_PNG_HEAD]))
    )
    write_atomic(free, png)
    return free


def size_for(panels: int) -> tuple[float, float]:
    """Return the width and height, in inches, of a figure with so many panels."""
    return 1 + 5 * panels, 3.7


def _first_of(curves: int) -> str:
    """Return the end of a title that says so, if there are too many curves to draw."""
    return f": the first {MAX_SERIES} of {curves}" if curves > MAX_SERIES else ""


def _draw_strength(
    ax: Axes,
    title: str,
    games: Sequence[float],
    strengths: list[float],
    label: str,
    levels: dict[str, list[float]],
) -> None:
    """Draw strength against games, and a line for each level, at the mean of its tables."""
    with styled(is_own_figure=False):
        ax.plot(games, strengths, ".-", color=line_style(0)["color"], label=label)
        for n, (name, each) in enumerate(levels.items(), 1):
            dashes = "--" if n == 1 else ":"
            ax.axhline(fmean(each), color=line_style(n)["color"], linestyle=dashes, label=name)
        if len(each) > 1:
            title += f", the mean of {len(each)} tables"
        ax.set(title=title, ylabel=literal(STRENGTH))
        ax.legend(frameon=True, edgecolor="none")
        _against_games(ax)


def _against_games(ax: Axes) -> None:
    """Label the x axis as games played."""
    ax.set_xlabel("games played")
    ax.xaxis.set_major_formatter("{x:,.0f}")
    ax.locator_params("x", nbins=4)
    ax.grid(True)
