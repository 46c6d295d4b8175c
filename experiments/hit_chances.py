"""How often the hit chances of `analyse` come true, against Sharp's real hands."""

import numpy as np
import pandas as pd

import gofish_lab as gl
from experiments.stored import ROOT
from gofish_lab.classic.engine.rules import RANK_NAMES
from gofish_lab.report.tables.text_table import TextTable

TENTHS = ROOT / "results/hit-chances.csv"
POSITIONS = 4000
LAST_ASK = 60
SAMPLES = 1000
LAPSES = 0.01, 0.1, 1
COMMON = 1000  # asks in a tenth


def rated_asks(players: int, deal: int, rng: np.random.Generator) -> list[dict[str, float]]:
    """Rate the legal asks at a random point of one game, and look up which would hit."""
    game = gl.replay("sharp", "sharp", players=players, deal=deal)
    ask = int(rng.integers(1, LAST_ASK + 1))  # A game's own length would tell of its cards.
    if ask > (game.events.kind == "ask").sum():
        return []
    position = gl.position(game.transcript(ask=ask))
    hands = game._recording.frames[ask - 1].hands  # noqa: SLF001
    return [
        {
            "players": players,
            "lapse": lapse,
            "shown": row.hit_chance,
            "true": hands[int(row.target[-1])][RANK_NAMES.index(row.rank)] > 0,
        }
        for lapse in LAPSES
        for row in position.asks(samples=SAMPLES, lapse=lapse, jobs=1).itertuples()
    ]


def check() -> None:
    """Store, for each tenth of the chances shown, their mean and how often they came true."""
    rng = np.random.default_rng(0)
    games = [(players, deal) for players in (2, 3) for deal in range(POSITIONS)]
    asks = pd.DataFrame([row for game in games for row in rated_asks(*game, rng)])
    asks["tenth"] = (10 * asks.shown).astype(int).clip(upper=9)
    tenths = asks.groupby(["players", "lapse", "tenth"])
    found = tenths.agg(asks=("true", "size"), shown=("shown", "mean"), true=("true", "mean"))
    found.round(4).to_csv(TENTHS, lineterminator="\n")


def table() -> TextTable:
    tenths = pd.read_csv(TENTHS).query("asks >= @COMMON")
    tenths["gap"] = 100 * (tenths.shown - tenths["true"]).abs()
    worst = tenths.groupby(["lapse", "players"]).gap.max().unstack()
    rows = [[f"{lapse:g}", *(f"{gap:.1f}" for gap in gaps)] for lapse, gaps in worst.iterrows()]
    note = (
        f"The largest gap, in points, between the chance shown and the true rate, over the tenths "
        f"with {COMMON:,} asks or more. Every legal ask is rated at a random point in "
        f"{POSITIONS:,} games among Sharps, with {SAMPLES:,} samples. Chance alone makes gaps of "
        "about two points. Experiment: hit_chances."
    )
    return TextTable(
        "How far hit chances are out", ["lapse", "2 players", "3 players"], rows, 1, note
    )
