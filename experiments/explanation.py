"""Why `expert` beats Sharp, on the deals of `patience.toml`."""

import tomllib

import pandas as pd

import gofish_lab as gl
from experiments.stored import ROOT
from gofish_lab.report.rounding import with_interval
from gofish_lab.report.tables.text_table import TextTable

PARTS = ROOT / "results/explanation.csv"
CONFIG = tomllib.loads((ROOT / "experiments/patience.toml").read_text(encoding="utf-8"))


def explain() -> None:
    deals = {key: CONFIG[key] for key in ("seed", "deals")}
    found = gl.explain("expert", "sharp", baseline="sharp", players=3, **deals)
    found.parts.to_csv(PARTS, index=False, lineterminator="\n")


def table() -> TextTable:
    parts = pd.read_csv(PARTS)
    large, small = parts[parts.contribution.abs() >= 1], parts[parts.contribution.abs() < 1]
    rows = [
        [p.kind, f"{p.per_game:.2f}", with_interval(p.contribution, p.ci_low, p.ci_high, 1, "+")]
        for p in large.itertuples()
    ]
    rest = f"{small.per_game.sum():.2f}", f"{small.contribution.sum():+.1f}"
    note = f"Three players, in a field of sharp; 95% intervals over {CONFIG['deals']:,} deals. "
    note += f"The parts add up to {parts.contribution.sum():+.1f}. Experiment: explanation."
    header = ["where Sharp would ask otherwise, expert", "times a game", "contribution"]
    rows.append([f"{len(small)} smaller kinds", *rest])
    return TextTable("Parts of expert's lead over Sharp", header, rows, 1, note)
