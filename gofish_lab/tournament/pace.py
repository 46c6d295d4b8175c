"""How many deals go in a chunk. No result depends on it."""

from gofish_lab.tournament.cell import Cell
from gofish_lab.tournament.chunk import Done

SMALL_BATCH, _FULL_BATCH = 128, 4096


class Pace:
    """Sizes each chunk by how long the cell's last one took, aiming at `seconds`."""

    def __init__(self, seconds: float) -> None:
        self._seconds = seconds
        self._sizes: dict[object, int] = {}  # by cell, and as a first guess by its bots
        self._quickest: dict[str, float] = {}

    def size(self, cell: Cell, is_compiled: bool) -> int:
        """A bot in Python may take any time, so it starts with a single deal."""
        guess = SMALL_BATCH if is_compiled else min(self._sizes.get(cell.bots, 1), SMALL_BATCH)
        return self._sizes.get(cell.key, guess)

    def learn(self, cell: Cell, done: Done) -> None:
        """A bot whose time goes into each call, and not each game, must still get large batches.

        So the quickest chunk so far stands for a fixed cost, and only the rest grows with deals.
        """
        fixed = self._quickest[cell.key] = min(self._quickest.get(cell.key, 1e9), done.seconds)
        most = 32 if 2 * fixed < self._seconds else 2 if done.seconds == fixed else 8
        growth = self._seconds / max(done.seconds, 1e-6)
        if most < 32:
            growth = max(growth, 2 * fixed / max(done.seconds - fixed, 1e-6))
        fitting = max(1, int(done.deals * min(growth, most)))
        unit = next(size for size in (_FULL_BATCH, SMALL_BATCH, 1) if size <= fitting)
        self._sizes[cell.key] = self._sizes[cell.bots] = fitting // unit * unit
