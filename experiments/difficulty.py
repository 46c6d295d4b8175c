"""Five levels of difficulty for `casual` at three table sizes, from `master`'s skill."""

import pandas as pd

import gofish_lab as gl
from experiments.stored import ROOT, by_size
from gofish_lab.report.tables.text_table import TextTable

LEVELS = ROOT / "results/difficulty.csv"
WINS = (70, 60, 50, 40, 30)


def calibrate() -> None:
    """Find the levels, and store them."""
    found = gl.calibrate(player="casual", wins=WINS, players=[2, 3, 4])
    found.levels.to_csv(LEVELS, index=False, lineterminator="\n")


def table() -> TextTable:
    stored = pd.read_csv(LEVELS)
    rows = []
    for wanted, levels in stored.groupby("wanted", sort=False):
        cells = [
            f"{level.value:g} ({level.wins:.1f}%{'' if level.reached else f', {level.verdict}'})"
            for level in levels.itertuples()
        ]
        rows.append([f"{wanted}%", *cells])
    run = stored.iloc[0]
    widest = (stored.ci_high - stored.ci_low).max() / 2
    note = (
        f"In brackets is the share that {run.player} won under the {run.rules} rules, on "
        f"{stored.deals.min():,} or more deals that the search never saw. Each 95% interval "
        f"reaches {widest:.1f} points at most to either side; seed {run.seed}. "
        "Experiment: difficulty."
    )
    return by_size("The skill of master for each level", [f"{run.player} wins"], rows, note)
