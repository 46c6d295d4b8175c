"""The figures of training, exploiting and tuning, against the games played."""

import itertools
from collections.abc import Callable, Sequence
from pathlib import Path
from statistics import fmean

from matplotlib.axes import Axes

from gofish_lab.base.files import write_atomic
from gofish_lab.base.specs import short_name
from gofish_lab.report.charts import MAX_SERIES
from gofish_lab.report.figures import STRENGTH
from gofish_lab.report.lettering import wrapped
from gofish_lab.report.style import Plot, for_files, line_style, literal, styled
from gofish_lab.research.exploiting import Exploited
from gofish_lab.research.training.trainer import YARDSTICK, Trained
from gofish_lab.research.tuning.tuner import Tuned

Draw = Callable[[Sequence[Axes]], None]

_PNG_HEAD = 54  # bytes: a picture's size and resolution, which all our curves share


def draw_learning_curve(trained: Trained, axes: Sequence[Axes]) -> None:
    games, strengths = [p.games for p in trained.curve], [p.strength for p in trained.curve]
    during, after = "in training, while exploring", "final policy, on fresh deals"
    if trained.has_self_play:
        during, after = f"{during} (self: its past)", f"{after} (self: {YARDSTICK})"
    _draw_strength(axes[0], "Learning curve", games, strengths, during, {after: trained.finals})


def draw_replies(exploited: Exploited, axes: Sequence[Axes]) -> None:
    """A curve for each table, and a dashed line in its colour for the reply on fresh deals."""
    ax, rows = axes[0], exploited.estimates.rows
    has_rules = len({row.rules for row in rows}) > 1
    with styled(is_own_figure=False):
        for n, (row, reply) in enumerate(zip(rows[:MAX_SERIES], exploited.replies, strict=False)):
            label = wrapped(f"{row.players} players" + f", {row.rules}" * has_rules, 28)
            ax.plot(*zip(*reply.curve, strict=True), label=label, markevery=5, **line_style(n))
            ax.axhline(row.strength, color=line_style(n)["color"], linestyle="--", linewidth=1)
        ax.plot([], [], "--", color="grey", linewidth=1, label="on fresh deals")
        some = f": the first {MAX_SERIES} of {len(rows)}" * (len(rows) > MAX_SERIES)
        title = wrapped(f"Replies to {short_name(rows[0].field)}, while exploring{some}", 50)
        ax.set(title=title, ylabel=literal(STRENGTH))
        ax.legend(loc="center left", bbox_to_anchor=(1, 0.5), frameon=False, fontsize="small")
        _against_games(ax)


def draw_search(tuned: Tuned, axes: Sequence[Axes]) -> None:
    """The candidates' strength and, if there is a second axes, the centre of the search."""
    games, strengths = [s.games for s in tuned.history], [s.strength for s in tuned.history]
    rows, pairs = tuned.estimates.rows, tuned.study.pairs
    levels = {
        "tuned bot, on fresh deals": [rows[pair.row].strength for pair in pairs],
        "starting bot, on fresh deals": [rows[pair.baseline].strength for pair in pairs],
    }
    _draw_strength(axes[0], "Tuning", games, strengths, "mean of the candidates", levels)
    if len(axes) < 2:
        return
    ax, ranges, every = axes[1], tuned.ranges, max(len(games) // 10, 1)
    with styled(is_own_figure=False):
        for n, r in enumerate(ranges[:MAX_SERIES]):
            values = [r.start, *(step.centre[r.name] for step in tuned.history)]
            label = wrapped(f"{r.name} ({r.low}:{r.high})", 28)
            ax.plot(
                [0, *games],
                list(map(r.place_of, values)),
                label=label,
                markevery=every,
                **line_style(n),
            )
        some = f": the first {MAX_SERIES} of {len(ranges)}" * (len(ranges) > MAX_SERIES)
        ax.set(title=f"Centre of the search{some}", ylabel="place in its range", ylim=(-0.04, 1.04))
        ax.set_yticks([0, 0.5, 1], ["low", "middle", "high"])
        ax.legend(loc="center left", bbox_to_anchor=(1, 0.5), frameon=False, fontsize="small")
        _against_games(ax)


def png_of(draw: Draw, panels: int) -> bytes:
    with for_files(), styled():
        figure = Plot(figsize=size_for(panels), layout="constrained")
        draw(figure.subplots(1, panels, squeeze=False)[0])
        return figure.to_bytes("png")


def write_curve(path: Path, draw: Draw) -> Path:
    """Save a learning curve, and return where: under a numbered name, if `path` is a user's own."""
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
    return 1 + 5 * panels, 3.7


def _draw_strength(
    ax: Axes,
    title: str,
    games: list[int],
    strengths: list[float],
    label: str,
    levels: dict[str, list[float]],
) -> None:
    """Each level has a strength for each table."""
    with styled(is_own_figure=False):
        ax.plot(games, strengths, ".-", color=line_style(0)["color"], label=label)
        for n, (name, each) in enumerate(levels.items(), 1):
            dashes = "--" if n == 1 else ":"
            ax.axhline(fmean(each), color=line_style(n)["color"], linestyle=dashes, label=name)
        title += f", the mean of {len(each)} tables" * (len(each) > 1)
        ax.set(title=title, ylabel=literal(STRENGTH))
        ax.legend(frameon=True, edgecolor="none")
        _against_games(ax)


def _against_games(ax: Axes) -> None:
    ax.set_xlabel("games played")
    ax.xaxis.set_major_formatter("{x:,.0f}")
    ax.locator_params("x", nbins=4)
    ax.grid(True)
