"""How many deals go in a chunk. No result depends on it."""

from gofish_lab.tournament.cell import Cell
from gofish_lab.tournament.chunk import Done

SMALL_BATCH, _FULL_BATCH = 128, 4096


class Pace:
    """Sizes each chunk by how long the cell's last one took, aiming at `seconds`."""

    def __init__(self, seconds: float) -> None:
        self._seconds = seconds
        self._sizes: dict[object, int] = {}  # by cell, and as a first guess by its bots
        self._alone: dict[tuple[str, ...], Done] = {}  # by bots: their chunk of a single deal

    def size(self, cell: Cell, is_compiled: bool) -> int:
        """A bot in Python may take any time, so it starts with a single deal."""
        guess = SMALL_BATCH if is_compiled else min(self._sizes.get(cell.bots, 1), SMALL_BATCH)
        return self._sizes.get(cell.key, guess)

    def learn(self, cell: Cell, done: Done) -> None:
        """A slow bot whose time goes into each call, and not each game, still needs large batches.

        So its chunks also grow for as long as that makes an ask cheaper, up to a point.
        """
        seconds = max(done.seconds, 1e-6)
        wanted = done.deals * self._seconds / seconds
        if done.deals == 1:
            self._alone[cell.bots] = done
        if alone := self._alone.get(cell.bots):
            saving = (alone.seconds / max(alone.asks, 1)) / (seconds / max(done.asks, 1))
            wanted = max(wanted, min(2 * saving**3, done.deals * 16 * alone.seconds / seconds))
        fitting = max(1, min(round(wanted), 32 * done.deals))
        unit = next(size for size in (_FULL_BATCH, SMALL_BATCH, 1) if size <= fitting)
        self._sizes[cell.key] = self._sizes[cell.bots] = fitting // unit * unit
