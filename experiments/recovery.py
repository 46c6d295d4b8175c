"""How well `fit` recovers simulated players, whose true memory is known."""

import pandas as pd

import gofish_lab as gl
from experiments.stored import ROOT
from gofish_lab.report.tables.text_table import TextTable

FITS = ROOT / "results/recovery.csv"
TRUTHS = {"capacity": 4, "half_life": 4, "events": 10, "turns": 5, "attention": 0.5}
LAPSE = 0.1
GAMES = 50
TRIALS = 20


def recover() -> None:
    """Fit every default model to each simulated player, and store the true family's fit."""
    rows = []
    for trial in range(TRIALS):
        for number, (family, truth) in enumerate(TRUTHS.items()):
            bot = f"memory({family}={truth}, lapse={LAPSE})"
            seed = 1 + trial * len(TRUTHS) + number
            events = gl.events(bot, players=3, deals=GAMES // 3 + 1, seed=seed)
            fits = gl.fit(events[events.game_id < GAMES]).fits
            own = fits.set_index("model").loc[family]
            row = {"family": family, "seed": seed, "winner": fits.model[0]}
            for end in "", "_low", "_high":
                row |= {f"value{end}": own[family + end], f"lapse{end}": own[f"lapse{end}"]}
            rows.append(row)
            print(row, flush=True)
    pd.DataFrame(rows).to_csv(FITS, index=False, lineterminator="\n")


def table() -> TextTable:
    fits = pd.read_csv(FITS)
    rows = []
    for family, truth in TRUTHS.items():
        own = fits[fits.family == family]
        rows.append(
            [
                f"{family}={truth}",
                f"{own.value.min():g} to {own.value.max():g}",
                f"{own.lapse.min():.2f} to {own.lapse.max():.2f}",
                str(((own.value_low <= truth) & (truth <= own.value_high)).sum()),
                str(((own.lapse_low <= LAPSE) & (own.lapse_high >= LAPSE)).sum()),
                str((own.winner == family).sum()),
            ]
        )
    header = ["the player", "estimates", "lapses", "value covered", "lapse covered", "family won"]
    note = (
        f"Each row is {TRIALS} players with a lapse of {LAPSE}, each fitted from {GAMES} games "
        "against random at three players. The last three columns count players. "
        "Experiment: recovery."
    )
    return TextTable("Recovering simulated players", header, rows, 1, note)
