"""Watching that each user's bot, and each measure, stays the same for a whole run."""

from collections.abc import Iterable, Mapping

import numpy as np

from gofish_lab.base.errors import RunError
from gofish_lab.base.progress import logger
from gofish_lab.base.text import listed, one_of
from gofish_lab.classic.bots.programs.code import ProgramCode
from gofish_lab.classic.bots.protocol import is_costly
from gofish_lab.classic.measuring.measure import Measure
from gofish_lab.loading import finding, staleness
from gofish_lab.loading.digests import file_digest
from gofish_lab.loading.reads import CHANGED, WRITTEN
from gofish_lab.tournament.arenas import AnyBot
from gofish_lab.tournament.cell import Cell
from gofish_lab.tournament.chunk import Chunk, ChunkResult
from gofish_lab.tournament.pace import is_large_pool
from gofish_lab.tournament.sums import Sums

_MOST_REPEATED = 32  # deals. The first 64 are summed one by one, so they compare exactly.
_SHARE_REPEATED = 16  # one deal in this many
_UNSEEDED_PYTHON = (
    "It may draw on random or np.random in place of view.random, change itself between calls, or "
    "depend on the other games in its batch."
)
_UNSEEDED_PROGRAM = (
    "It may draw random numbers of its own in place of each line's random, or keep one game's "
    "notes in globals, which needs concurrency=1."
)


class Monitor:
    """Checks every chunk, to know which files each bot has read and which bots do not repeat."""

    def __init__(self, bots: Mapping[str, AnyBot], measures: Iterable[Measure]) -> None:
        codes = {name: bot.code for name, bot in bots.items() if bot.code}
        self._codes = codes
        self._costly = {name for name, bot in bots.items() if is_costly(bot)}
        self._readers = {name: (name, code) for name, code in codes.items()}
        self._readers |= {measure.key: (measure.name, measure.code) for measure in measures}
        self.reads = {key: dict(code.reads) for key, (_, code) in self._readers.items()}
        self.unseeded: list[tuple[str, ...]] = []  # Each holds the users' bots of one table.
        self._openings: dict[str, Sums] = {}
        self._reloaded: set[str] = set()

    @property
    def users(self) -> tuple[str, ...]:
        """The names of the run's bots that are users' own."""
        return tuple(self._codes)

    def with_checks(self, chunk: Chunk, is_last: bool) -> Chunk:
        """Have the cell's first deals played again: later, in another batch, perhaps elsewhere.

        That shows unseeded random numbers, and a bot that has changed itself.
        """
        suspects = self._suspects(chunk.cell)
        if not suspects or (is_large_pool(chunk.cell) and not is_last):
            return chunk
        # The first deal was played alone, so it takes two to make another batch.
        least = 2 if chunk.first + chunk.deals >= 2 * _SHARE_REPEATED else 1
        repeat = min(max(chunk.deals // _SHARE_REPEATED, least if is_last else 0), _MOST_REPEATED)
        # Numbers drawn as a file loads show only on another load, which may be slow.
        drawing = {name for name in suspects if "random" in self._codes[name].words}
        reload = is_last and not drawing <= self._reloaded
        self._reloaded |= drawing if reload else set()
        return chunk._replace(repeat=repeat, reload=reload)

    def see(self, cell: Cell, done: ChunkResult) -> None:
        """Check a chunk's result: which files its bots read, and that repeated deals agree."""
        for key, reads in done.reads.items():
            for file, digest in reads.items():
                self._check_read(key, file, digest)
        if not (suspects := self._suspects(cell)) or not isinstance(done.result, Sums):
            return
        opening = self._openings.setdefault(cell.key, Sums.empty(cell))
        if opening.end == done.first < _MOST_REPEATED:
            opening = self._openings[cell.key] = opening.joined(done.result)
        for again in done.repeats:
            deals = min(again.end, opening.end)
            if not np.array_equal(again.table[:deals], opening.table[:deals]):
                self.note_unseeded(suspects)
                return

    def note_unseeded(self, suspects: tuple[str, ...]) -> None:
        """Record, with a warning, that the seed does not fix the play of one of these bots."""
        self.unseeded.append(suspects)
        are_programs = all(isinstance(self._codes.get(name), ProgramCode) for name in suspects)
        causes = _UNSEEDED_PROGRAM if are_programs else _UNSEEDED_PYTHON
        which = " To find which, try each with gofish-lab check-bot." if len(suspects) > 1 else ""
        logger.warning(
            f"the seed does not fix the play of {one_of(suspects)}: the same deals came out "
            f"differently, so its figures vary with the run and with jobs. {causes}{which}"
        )

    def warn_of_unseen_changes(self, cells: Iterable[Cell]) -> None:
        """Warn that stored games of these cells are trusted, where they cannot be replayed."""
        played = {name for cell in cells for name in cell.bots}
        for suspects in self.unseeded:
            if played.issuperset(suspects):
                logger.warning(
                    f"the stored games of {listed(suspects)} cannot be replayed, so a change "
                    "outside its Python code and the files that it opens, such as to a script "
                    "that it runs, cannot be seen unless it plainly moves the results. If there "
                    "has been one, start afresh."
                )

    def is_unseeded(self, cell: Cell) -> bool:
        """Say whether the seed is known not to fix a cell's games."""
        return any({*known} <= {*cell.bots} for known in self.unseeded)

    def close(self, is_here: bool) -> None:
        """Note, for the next run, the state of each bot that is an object and so outlives this one.

        `is_here` says whether they played in this process.
        """
        for key, (name, code) in self._readers.items():
            if code.spec is None:
                staleness.warn_of_old_data(name, code, set(map(code.path_of, self.reads[key])))
                if is_here and not any(key in names for names in self.unseeded):
                    finding.forgive_changes(code)

    def _suspects(self, cell: Cell) -> tuple[str, ...]:
        """Return the users' bots at a table, unless its games are kept or known not to repeat."""
        names = tuple(name for name in dict.fromkeys(cell.bots) if name in self._codes)
        return () if self.is_unseeded(cell) or self._costly & {*names} else names

    def _check_read(self, key: str, file: str, digest: str) -> None:
        """Record a file that a bot or measure read, and stop the run if it had other contents."""
        name, code = self._readers[key]
        known = self.reads[key]
        path = code.path_of(file)
        if WRITTEN in (digest, known.get(file)):
            known[file] = WRITTEN
            return
        if file not in known:
            is_copied = any(source.file == path for source in code.sources.values())
            known[file] = digest if is_copied else file_digest(path) or digest
        if digest == CHANGED or known[file] != digest:
            raise RunError(
                f"{code.role} {name} reads {path}, which changed during the run or differs on a "
                f"worker, so its results would be those of two {code.role}s. A file that a "
                "parameter names is copied, and may change."
            )
