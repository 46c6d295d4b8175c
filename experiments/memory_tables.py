"""The tables of the findings on memory models."""

import itertools
from collections.abc import Sequence
from functools import cache

import numpy as np

from experiments.stored import ROOT, by_size, results_of, rows_of
from gofish_lab.classic.bots.registry import resolve_bot
from gofish_lab.classic.bots.seated import seat
from gofish_lab.classic.engine.rules import Rules
from gofish_lab.report.rounding import half_width
from gofish_lab.report.tables.text_table import TextTable

MODELS, SIZES = "memory-models", (2, 3, 4, 5, 6)

_COUNTED_DEALS = 500


def _edge(bot: str, players: int, name: str = MODELS) -> tuple[float, float]:
    """Its percentage of Sharp's lead over a fair share, and half of a 95% interval for that.

    The two bots' errors are taken as independent, which is cautious, as they share their deals.
    """
    (row,), (sharp,) = (rows_of(name, bot=b, players=players) for b in (bot, "sharp"))
    ratio = (row.strength - 100) / (sharp.strength - 100)
    error = np.hypot(row.std_error, ratio * sharp.std_error) / (sharp.strength - 100)
    return 100 * ratio, 196 * error


def _edges(bots: Sequence[str], name: str = MODELS) -> TextTable:
    edges = np.array([[_edge(bot, players, name) for players in SIZES] for bot in bots])
    rows = [
        [bot, *(f"{e:.0f}%" for e in row)] for bot, row in zip(bots, edges[..., 0], strict=True)
    ]
    heads_up, others = edges[:, 0, 1].max(), edges[:, 1:, 1].max()
    note = f"At 95%, within {heads_up:.1f} points heads-up and {others:.1f} otherwise."
    return by_size("Share of Sharp's edge", ["bot"], rows, f"{note} Experiment: {name}.")


def kinds() -> TextTable:
    facts = "", ", facts=holds", ", facts=lacks"
    limited = [f"memory(capacity={k}{kind})" for k in (1, 4, 8) for kind in facts]
    return _edges([*limited, "memory(facts=holds)", "memory(facts=lacks)"])


def attention() -> TextTable:
    return _edges([f"memory(attention={p})" for p in (0, 0.25, 0.5, 0.75)])


def ladder() -> TextTable:
    fading = [f"memory(half_life={h})" for h in (0.75, 2.25, 8)]
    return _edges(["casual", "steady", *fading], "memory-ladder")


def places() -> TextTable:
    def fewest(kind: str, players: int) -> str:
        possible = []
        for k in itertools.count(1):
            edge, half = _edge(f"memory(capacity={k}{kind})", players)
            possible += [str(k)] * bool(edge + half >= 90)
            if edge - half >= 90:
                break
        return " or ".join(possible)

    kinds = {"both kinds": "", "holds only": ", facts=holds"}
    rows = [[name, *(fewest(kind, players) for players in SIZES)] for name, kind in kinds.items()]
    note = f"Two are given where the 95% interval cannot tell. Experiment: {MODELS}."
    return by_size("The least capacity that gives 90% of Sharp's edge", ["facts"], rows, note)


@cache
def _facts_held(spec: str, players: int) -> float:
    """The mean at a bot's own asks, of facts about opponents on ranks still in play."""
    bot, field = resolve_bot(spec, ROOT), resolve_bot("random", ROOT)
    seated = seat([bot, *[field] * (players - 1)], Rules(), 0, np.arange(_COUNTED_DEALS))
    facts = decisions = 0
    while (asks := seated.decide()) is not None:
        view = seated.border.view_to_ask(0)
        facts += np.count_nonzero(bot(view)[:, 1:] * ~view.books.any(axis=1, keepdims=True))
        decisions += len(view)
        seated.tables.step(asks)
    return facts / decisions


def fading() -> TextTable:
    def point(bot: str, players: int) -> tuple[float, float]:
        return _facts_held(bot, players), rows_of(MODELS, bot=bot, players=players)[0].strength

    bots, rows = dict.fromkeys(row.bot for row in results_of(MODELS).rows), []
    for players, half_life in itertools.product((2, 3, 4), (1, 4, 16)):
        facts, strength = point(f"memory(half_life={half_life})", players)
        windows = (
            np.interp(facts, *zip(*(point(b, players) for b in bots if unit in b), strict=True))
            for unit in ("events", "turns")
        )
        rows.append(
            [str(players), str(half_life), *(f"{n:.1f}" for n in (facts, strength, *windows))]
        )
    heads = ["players", "half-life", "facts held", "fading", "window of events", "window of turns"]
    half = max(row.ci_high - row.strength for row in rows_of(MODELS) if row.players <= 4)
    note = (
        "A window's is read off straight lines between those measured, each within "
        f"{half_width(half, 1)} at 95%. Facts about opponents are counted at the bot's asks, over "
        f"{_COUNTED_DEALS} deals in chair 0. Experiment: {MODELS}."
    )
    return TextTable("Strength at the same mean number of facts", heads, rows, 2, note)
