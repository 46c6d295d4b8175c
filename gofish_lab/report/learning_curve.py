"""The figure of a training run."""

from gofish_lab.report.style import COLOURS, STRENGTH, Plot, styled
from gofish_lab.research.training.trainer import Trained


def learning_curve(trained: Trained) -> Plot:
    games = [point.games for point in trained.curve]
    rows = trained.estimates.rows
    with styled():
        figure = Plot(figsize=(5.5, 3.4))
        ax = figure.subplots()
        strengths = [point.strength for point in trained.curve]
        ax.plot(games, strengths, ".-", color=COLOURS[0], label="in training, while exploring")
        final = sum(row.strength for row in rows) / len(rows)
        ax.axhline(final, color=COLOURS[1], linestyle="--", label="final policy, on fresh deals")
        title = "Learning curve" + f", the mean of {len(rows)} tables" * (len(rows) > 1)
        ax.set(title=title, xlabel="games played", ylabel=STRENGTH)
        ax.xaxis.set_major_formatter("{x:,.0f}")
        ax.locator_params("x", nbins=5)
        ax.legend(loc="lower right")
        ax.grid()
    return figure
