"""Positions from real play, with the truth beside each view."""

from pathlib import Path

import numpy as np

from gofish_lab.bots.registry import resolve_bot
from gofish_lab.bots.seated import seat
from gofish_lab.engine.rules import parse_rules


def positions(rules, players, games, bot="random"):
    """Yield the movers' view, and everyone's hands by seat, before each ask."""
    seated = seat([resolve_bot(bot, Path())] * players, parse_rules(rules), 5, np.arange(games))
    while (asks := seated.decide()) is not None:
        live = np.flatnonzero(seated.tables.mover >= 0)
        view = seated.tables.view(live)
        chairs = (view.chair[:, None] + np.arange(players)) % players
        yield view, seated.tables.hands[live[:, None], chairs]
        seated.tables.step(asks)
