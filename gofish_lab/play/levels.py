"""How each level of bot does in the person's chair, with their cards."""

import math
import time
from pathlib import Path
from typing import NamedTuple

import numpy as np

from gofish_lab.base.outcomes import WIN
from gofish_lab.classic.bots.registry import resolve_bot
from gofish_lab.play.game import GameInProgress

LEVELS = ("random", "casual", "steady", "sharp", "expert", "master")
_TRIES = 1000
_SECONDS = 10  # for opponents in Python, which may be of any speed


class LevelResult(NamedTuple):
    bot: str
    books: float
    share: float


def play_levels(game: GameInProgress) -> tuple[list[LevelResult], int]:
    """Play each level in the person's chair. Return the results, and the tries that each had."""
    levels, chair = [resolve_bot(level, Path()) for level in LEVELS], game.saved.chair
    is_quick = all(bot.compiled for bot in game.bots)
    totals = np.zeros((len(levels), 2))
    done, deadline = 0, math.inf
    while done < _TRIES and time.monotonic() < deadline:
        tries = range(done, _TRIES if is_quick else min(_TRIES, 2 * done + 1))
        for total, level in zip(totals, levels, strict=True):
            found = game.dealt_again([level, *game.bots], tries).play().outcomes()
            total += found.books[0, chair].sum(), found.share[0, chair].sum() / WIN
        # The first round may compile, so the clock starts after it.
        done, deadline = tries.stop, min(deadline, time.monotonic() + _SECONDS)
    means = (totals / done).tolist()
    return [LevelResult(name, *mean) for name, mean in zip(LEVELS, means, strict=True)], done
