"""How loose `exploit`'s bound is: its reply beside the exact best response, with three ranks."""

import pandas as pd

import gofish_lab as gl
from experiments.best_response import exact_strength
from experiments.exploits import GAMES, best_reply
from experiments.stored import ROOT
from gofish_lab.report.rounding import with_interval
from gofish_lab.report.tables.text_table import TextTable

STRENGTHS = ROOT / "results/tiny-deck.csv"
BOTS = ("sharp", "master", "grandmaster")
RANKS = 3
HAND_SIZES = (2, 3)
DEALS = 1_000_000


def compare() -> None:
    """Find both replies to each bot at each hand size, and store their strengths."""
    rows = []
    for hand_size in HAND_SIZES:
        rules = gl.Rules(ranks=RANKS, hand_size=hand_size)
        for bot in BOTS:
            trained = best_reply(bot, 2, str(rules), GAMES, DEALS)
            exact = exact_strength(None, gl.bot(bot), rules)
            rows.append(trained.assign(hand_size=hand_size, best_response=exact))
    pd.concat(rows).to_csv(STRENGTHS, index=False, lineterminator="\n")


def table() -> TextTable:
    stored = pd.read_csv(STRENGTHS)
    run = stored.iloc[0]
    rows = [
        [
            str(row.hand_size),
            row.field,
            with_interval(row.strength, row.ci_low, row.ci_high, 2),
            f"{row.best_response:.2f}",
            f"{(row.strength - 100) / (row.best_response - 100):.0%}",
        ]
        for row in stored.itertuples()
    ]
    header = ["hand size", "reply to", "trained reply", "best response", "part of the gain found"]
    note = (
        f"Each trained reply learned from {run.training_games:,} games, and has a 95% interval "
        f"from {run.deals:,} other deals; seed {run.seed}. A gain is what a strength has over 100. "
        "Experiment: tiny_deck."
    )
    return TextTable(f"Strength heads-up, with {RANKS} ranks", header, rows, 2, note)
