"""Who made each draw, as the log tells it. Each call reads only the events since the last."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from gofish_lab.classic.engine.events import DRAW, decode
from gofish_lab.classic.engine.rules import CARDS, MAX_PLAYERS, Ints
from gofish_lab.classic.knowledge.info_state import InfoState
from gofish_lab.simd.calls import short_loop
from gofish_lab.simd.jit import inline

Drawers = NDArray[np.void]  # a record of `DRAWERS` for each game

# With an `end` of 0, the next reading starts afresh.
DRAWERS = np.dtype(
    [
        ("end", np.int64),  # the events that have been read
        ("draws", np.int64),  # how many of them were draws
        ("by_chair", np.int64, (MAX_PLAYERS,)),  # a set: which of those draws each chair made
    ]
)


@inline
def own_draws(log: Ints, drawers: Any, info: InfoState) -> int:
    """Return the set of deck positions that the viewer drew, as far as its visible log goes.

    `log` and `drawers` are those of this one game.
    """
    if not 0 < drawers.end <= info.events:
        drawers.end = 0
        drawers.draws = 0
        for chair in range(MAX_PLAYERS):
            drawers.by_chair[chair] = 0
    draws = drawers.draws
    for at in range(np.uint64(drawers.end), np.uint64(info.events)):
        short_loop()
        kind, player, _, _, _, _ = decode(log[at])
        drawers.by_chair[player] |= (kind == DRAW) << draws
        draws += kind == DRAW
    drawers.end = info.events
    drawers.draws = draws
    top_of_pond = CARDS - info.pond
    first_drawn = top_of_pond - draws
    positions = drawers.by_chair[np.uint64(info.chair)] << first_drawn
    if info.oldest:
        first_visible = top_of_pond
        for at in range(info.oldest, info.events):
            short_loop()
            first_visible -= decode(log[at])[0] == DRAW
        positions &= -1 << first_visible
    return positions
