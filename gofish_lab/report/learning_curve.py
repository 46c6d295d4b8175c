"""The figure of a training run."""

from matplotlib.axes import Axes

from gofish_lab.report.figures import STRENGTH
from gofish_lab.report.style import Plot, for_files, line_style, literal, styled
from gofish_lab.research.training.trainer import Trained


def draw_learning_curve(ax: Axes, trained: Trained) -> None:
    games, strengths = [p.games for p in trained.curve], [p.strength for p in trained.curve]
    rows = trained.estimates.rows
    with styled(is_own_figure=False):
        first, second = (line_style(n)["color"] for n in (0, 1))
        ax.plot(games, strengths, ".-", color=first, label="in training, while exploring")
        final = sum(row.strength for row in rows) / len(rows)
        ax.axhline(final, color=second, linestyle="--", label="final policy, on fresh deals")
        title = "Learning curve" + f", the mean of {len(rows)} tables" * (len(rows) > 1)
        ax.set(title=title, xlabel="games played", ylabel=literal(STRENGTH))
        ax.xaxis.set_major_formatter("{x:,.0f}")
        ax.locator_params("x", nbins=5)
        ax.legend(loc="lower right")
        ax.grid(True)


def learning_curve_png(trained: Trained) -> bytes:
    with for_files(), styled():
        figure = Plot(figsize=(6, 3.7), layout="constrained")
        draw_learning_curve(figure.subplots(), trained)
        return figure.to_bytes("png")
