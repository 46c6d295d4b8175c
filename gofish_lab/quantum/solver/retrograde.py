"""Working backwards from the finished games to the value of every state.

The graph has cycles, so no order of states solves it in one pass. Forced results sweep all the
states until nothing changes. Chances need many more sweeps, so they take one small component at
a time. Seats count from the state's asker.
"""

import numpy as np
from numpy.typing import NDArray

from gofish_lab.base.progress import OnProgress
from gofish_lab.quantum.solver.components import Ints, components
from gofish_lab.quantum.solver.graph import BLOCK, FINISHED, OPENING, Graph, Moves
from gofish_lab.simd.jit import allocating_kernel, inline

# A state's verdict has two bits for each seat, shifted left by the seat.
WINS = 0x01  # The seat can force a win.
LOSES = 0x10  # The other seats together can force a win for one of them.

TOLERANCE = 1e-12


def verdicts(graph: Graph, progress: OnProgress) -> NDArray[np.uint8]:
    """Return what each seat can force in each state, as the bits `WINS` and `LOSES`.

    With neither bit set, a seat can at best go on for ever.
    """
    players = graph.players
    everyone = (1 << players) - 1
    found = np.zeros(len(graph.keys), np.uint8)
    found[FINISHED] = WINS | LOSES * (everyone - 1)
    every = np.arange(256)
    turned = np.zeros((players, 256), np.uint8)  # A verdict as seen from before a link.
    for shift in range(players):
        for seat in range(players):
            bits = (every >> seat & (WINS | LOSES)) << (seat + shift) % players
            turned[shift] |= bits.astype(np.uint8)
    most, ends = 0, range(len(found), OPENING, -BLOCK)
    while changed := sum(_force(graph.moves, end, turned, found) for end in ends):
        most = max(most, changed.bit_length())
        progress(most - changed.bit_length(), most)
    return found


def random_play(graph: Graph, progress: OnProgress) -> NDArray[np.float64]:
    """Return (states, players + 1): each seat's chance under random play, then the turns left."""
    values = np.full((len(graph.keys), graph.players + 1), 1 / graph.players)
    return _converge(graph, values, False, progress)


def best_replies(graph: Graph) -> NDArray[np.float64]:
    """Return (states, players): each seat's chance if it plays its best and the rest at random."""
    values = np.zeros((len(graph.keys), graph.players + 1))
    return _converge(graph, values, True, lambda done, total: None)[:, :-1]


def _converge(
    graph: Graph, values: NDArray[np.float64], best: bool, progress: OnProgress
) -> NDArray[np.float64]:
    """Iterate `values` to their fixed point, one component of the graph at a time."""
    values[FINISHED] = 0
    values[FINISHED, 0] = 1
    seats = tuple(range(graph.players))  # A tuple's length is compiled in, which unrolls loops.
    done = 0
    for states, edges in components(graph.moves):
        _settle(graph.moves, states, edges, seats, best, values)
        done += len(states)
        progress(done, len(values) - OPENING)
    return values


@allocating_kernel
def _force(moves: Moves, end: int, turned: NDArray[np.uint8], found: NDArray[np.uint8]) -> int:
    """Sweep the block of states before `end`, and count the verdicts that changed."""
    starts, targets, links = moves
    changed = 0
    for i in range(end - 1, max(OPENING, end - BLOCK) - 1, -1):
        some, every = 0, 0xFF
        for ask in range(starts[i], starts[i + 1]):
            no = turned[links[ask, 0] & 3, found[links[ask, 0] >> 2]]
            yes = turned[links[ask, 1] & 3, found[links[ask, 1] >> 2]]
            after = _chosen_by(targets[ask], no | yes, no & yes)
            some, every = some | after, every & after
        verdict = _chosen_by(0, some, every)
        changed += verdict != found[i]
        found[i] = verdict
    return changed


@inline
def _chosen_by(seat: int, some: int, every: int) -> int:
    """Return the verdict before a choice, from the bits set after some move and after every move.

    One move is enough for the chooser's win, and for the loss of anybody else.
    """
    wanted = WINS << seat | 0xF0 & ~(LOSES << seat)
    return every | some & wanted


@allocating_kernel
def _settle(
    moves: Moves,
    states: Ints,
    edges: Ints,
    seats: tuple[int, ...],
    best: bool,
    values: NDArray[np.float64],
) -> None:
    """Sweep each component of a batch until its values stop changing."""
    total = np.empty(len(seats) + 1)
    for n in range(len(edges) - 1):
        members = states[edges[n] : edges[n + 1]]
        while _expect(moves, members, seats, best, values, total) >= TOLERANCE:
            pass


@inline
def _expect(
    moves: Moves,
    members: Ints,
    seats: tuple[int, ...],
    best: bool,
    values: NDArray[np.float64],
    total: NDArray[np.float64],
) -> float:
    """Sweep some states, and return the largest change: in a chance, or relative in the turns."""
    starts, targets, links = moves
    players = len(seats)
    change = 0.0
    for i in members:
        for column in range(players + 1):
            total[column] = 0.0
        best_ask = 0.0
        for ask in range(starts[i], starts[i + 1]):
            if_no, if_yes = links[ask, 0], links[ask, 1]
            for seat in range(players):
                no = values[if_no >> 2, (seat - (if_no & 3)) % players]
                yes = values[if_yes >> 2, (seat - (if_yes & 3)) % players]
                chance = max(no, yes) if best and seat == targets[ask] else (no + yes) / 2
                total[seat] += chance
                if seat == 0:
                    best_ask = max(best_ask, chance)
            total[players] += 1 + (values[if_no >> 2, players] + values[if_yes >> 2, players]) / 2
        asks = starts[i + 1] - starts[i]
        for seat in range(players):
            chance = best_ask if best and seat == 0 else total[seat] / asks
            change = max(change, abs(chance - values[i, seat]))
            values[i, seat] = chance
        turns = total[players] / asks
        change = max(change, abs(1 - values[i, players] / turns))
        values[i, players] = turns
    return change
