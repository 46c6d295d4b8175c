"""How many deals go in a chunk. No result depends on it."""

from collections import deque

from gofish_lab.simd.lanes import LANES
from gofish_lab.tournament.cell import Cell
from gofish_lab.tournament.chunk import ChunkResult

SMALL_BATCH, FULL_BATCH = 128, 4096
_MANY_SEATINGS = 100
_BATCH_SECONDS = 0.2  # The most that one seating of a large pool may take, in a trial.
_POOL_SECONDS = 1.0  # at least, as the sums of a pool are large


class Pace:
    """Sizes each chunk by how long the cell's last one took, aiming at `seconds`."""

    def __init__(self, seconds: float) -> None:
        self._seconds = seconds
        self._sizes: dict[object, int] = {}  # by cell, and as a first guess by its bots
        self._singles: dict[tuple[str, ...], deque[ChunkResult]] = {}  # by bots: chunks of one deal
        self._firsts: dict[str, ChunkResult] = {}  # by cell, for large pools

    def size(self, cell: Cell, is_quick: bool) -> int:
        """Return the deals for a cell's next chunk. A bot not known to be quick starts with one."""
        guess = SMALL_BATCH if is_quick else min(self._sizes.get(cell.bots, 1), SMALL_BATCH)
        return self._sizes.get(cell.key, LANES if is_large_pool(cell) else guess)

    def learn(self, cell: Cell, done: ChunkResult, is_compiled: bool = False) -> None:
        """Set the size of a cell's next chunk from the time that this one took.

        A slow bot whose time goes into each call, and not each game, still needs large batches. So
        its chunks also grow for as long as that makes an ask cheaper, up to a point.
        """
        seconds = max(done.seconds, 1e-6)
        wanted = done.deals * self._seconds / seconds
        if is_large_pool(cell):
            wanted = max(wanted, done.deals * _POOL_SECONDS / seconds, LANES)
        if is_large_pool(cell) and not is_compiled:
            # Its first chunk cannot show how much a larger one would save, so one is tried.
            saving = _cost(self._firsts.setdefault(cell.key, done)) / _cost(done)
            trial = done.deals * _BATCH_SECONDS * len(cell.seatings) / seconds
            wanted = max(wanted, trial if done.deals <= LANES else 2 * LANES * saving**2)
        singles = self._singles.setdefault(cell.bots, deque(maxlen=3))
        if done.deals == 1:
            singles.append(done)
        if len(singles) == singles.maxlen:  # By now, some work has been saved.
            alone = sorted(singles, key=_cost)[1]
            saving = _cost(alone) / _cost(done)
            wanted = max(wanted, min(2 * saving**3, done.deals * 16 * alone.seconds / seconds))
        fitting = max(1, min(round(wanted), 32 * done.deals))
        unit = next(size for size in (FULL_BATCH, SMALL_BATCH, LANES, 1) if size <= fitting)
        self._sizes[cell.key] = self._sizes[cell.bots] = fitting // unit * unit


def is_large_pool(cell: Cell) -> bool:
    """Say whether a cell is a pool with so many seatings that a chunk of one deal is too slow."""
    return cell.mode == "pool" and len(cell.seatings) > _MANY_SEATINGS


def _cost(done: ChunkResult) -> float:
    """Return the seconds that a chunk took for each ask."""
    return max(done.seconds, 1e-6) / max(done.asks, 1)
