"""The graph's strongly connected components, in an order in which they can be solved.

What is known never shrinks, so a cycle only passes known cards around, and components are small.
"""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from gofish_lab.quantum.solver.graph import BLOCK, FINISHED, OPENING, Moves
from gofish_lab.simd.jit import allocating_kernel

Ints = NDArray[np.int32]

_ASSIGNED = np.iinfo(np.int32).max  # The `low` of a state whose component is known.


def components(moves: Moves) -> Iterator[tuple[Ints, Ints]]:
    """Yield batches of (states, edges), where a component is `states[edges[n] : edges[n + 1]]`.

    Every link leads into its own component or an earlier one.
    """
    count = len(moves.starts) - 1
    low, states, edges, stack = np.zeros((4, count + 1), np.int32)
    path = np.zeros((count, 3), np.int32)
    low[FINISHED] = _ASSIGNED
    for end in range(count, OPENING, -BLOCK):  # The deepest first, so that each search is short.
        found = _search(moves, max(OPENING, end - BLOCK), end, low, stack, path, states, edges)
        yield states[: edges[found]], edges[: found + 1]


@allocating_kernel
def _search(
    moves: Moves,
    first: int,
    end: int,
    low: Ints,
    stack: Ints,
    path: Ints,
    states: Ints,
    edges: Ints,
) -> int:
    """Run Tarjan's algorithm from some roots, without recursion, and count the components found.

    `low` is 0 for an unseen state, and otherwise the lowest level of the stack, from 1, that it is
    known to reach. A row of `path` is a state, its next link and its own level on the stack.
    """
    found = height = 0
    for root in range(end - 1, first - 1, -1):
        depth, entering = -1, -1 if low[root] else root
        while depth >= 0 or entering >= 0:
            if entering >= 0:
                depth, height = depth + 1, height + 1
                stack[height], low[entering] = entering, height
                path[depth, 0], path[depth, 2] = entering, height
                path[depth, 1], entering = 2 * moves.starts[entering], -1
            state, link, level = path[depth, 0], path[depth, 1], path[depth, 2]
            while link < 2 * moves.starts[state + 1]:
                child = moves.links[link >> 1, link & 1] >> 2
                if not low[child]:
                    path[depth, 1], entering = link, child  # The link is read again on return.
                    break
                low[state] = min(low[state], low[child])
                link += 1
            if entering < 0:
                depth -= 1
                if low[state] == level:
                    edges[found + 1] = edges[found] + height - level + 1
                    for slot in range(edges[found], edges[found + 1]):
                        states[slot], low[stack[height]] = stack[height], _ASSIGNED
                        height -= 1
                    found += 1
    return found
