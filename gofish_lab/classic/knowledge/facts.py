"""Table knowledge as bots get it: a seat holds a rank, lacks it, or nobody can say."""

import numpy as np
from numpy.typing import NDArray

from gofish_lab.classic.engine.announce import learn
from gofish_lab.classic.engine.events import decode
from gofish_lab.classic.engine.state import ALL_RANKS
from gofish_lab.simd.jit import inline

HOLDS, UNKNOWN, LACKS = 1, 0, -1


@inline
def fold(words: NDArray[np.int32], chair: int) -> tuple[int, int]:
    """The ranks that a stretch of one game's log shows a chair to hold and to lack."""
    holds = lacks = 0
    for word in words:
        kind, player, target, rank, _, _ = decode(word)
        holds, lacks, _ = learn(
            holds, lacks, chair, kind, 1 << player, 1 << target, (1 << rank) & ALL_RANKS
        )
    return holds, lacks
