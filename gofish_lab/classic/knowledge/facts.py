"""Table knowledge as bots get it: a seat holds a rank, lacks it, or nobody can say."""

from gofish_lab.classic.engine.announce import learn
from gofish_lab.classic.engine.events import decode
from gofish_lab.classic.engine.rules import Ints
from gofish_lab.classic.engine.state import ALL_RANKS
from gofish_lab.classic.knowledge.info_state import InfoState
from gofish_lab.simd.jit import inline

HOLDS, UNKNOWN, LACKS = 1, 0, -1


@inline
def fold(log: Ints, info: InfoState, chair: int) -> tuple[int, int]:
    """Return the ranks that the visible log shows a chair to hold and to lack."""
    holds = lacks = 0
    for at in range(info.oldest, info.events):
        kind, player, target, rank, _, _ = decode(log[at, info.row])
        holds, lacks, _ = learn(
            holds, lacks, chair, kind, 1 << player, 1 << target, (1 << rank) & ALL_RANKS
        )
    return holds, lacks
