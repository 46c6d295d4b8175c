"""A program in one chair of one batch of games."""

import itertools
import math
import threading
from collections import defaultdict
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from gofish_lab.base import defaults
from gofish_lab.base.progress import logger
from gofish_lab.classic.bots.per_game import why_illegal
from gofish_lab.classic.bots.programs import running
from gofish_lab.classic.bots.programs.code import ProgramCode
from gofish_lab.classic.bots.programs.lines import lines_for, marks_in
from gofish_lab.classic.bots.programs.process import SILENCE_SECONDS, ProgramError
from gofish_lab.classic.bots.protocol import ProtocolError
from gofish_lab.classic.engine.rules import MAX_PLAYERS, RANKS
from gofish_lab.classic.views.batched import View, info_of
from gofish_lab.loading import deadline

_GROUP = 64  # lines that are sent together. They about half fill a pipe.
_OUT_OF_STEP = (
    "Other games' lines were sent with it. If it skipped, repeated or held back an answer, the "
    "fault may be in one of those, and concurrency=1 shows which."
)


class ProgramPolicy:
    """Sends a program each decision of a view, and scores the asks that it answers with.

    Under limited concurrency, a batch may have more games than the process can hold. A game that
    has lost its place is then sent again from its first line, and only the last answer counts.
    """

    def __init__(self, code: ProgramCode) -> None:
        self._code = code
        self._running: running.Running | None = None
        self._key = object()
        self._seen: dict[int, int] = {}  # by row: how many events the game has been sent
        self._history: dict[int, list[bytes]] = defaultdict(list)  # by row, if games take turns
        self._sent: list[tuple[int, bytes]] = []  # in this call: each line, after its game
        self._has_warned = False

    def __getstate__(self) -> dict[str, object]:
        """Leave out the process. A copy enters its games afresh."""
        return vars(self) | {"_running": None, "_sent": []}

    def __call__(self, view: View) -> NDArray[np.float64]:
        scores = np.zeros((len(view), view.players, RANKS))
        asking = np.flatnonzero(info_of(view)["targets"])
        if not len(asking):
            return scores
        try:
            with deadline.paused():
                scores[asking] = self._marks(view if len(asking) == len(view) else view[asking])
        except BaseException as error:
            if self._running:  # Its next line would answer no question of ours.
                self._running.process.close()
            if isinstance(error, _LineError):
                game, line = self._sent[error.line]
                details = self._details(line)
                raise ProtocolError(error.what, int(asking[game]), details=details) from None
            raise
        finally:
            self._sent = []
        return scores

    def _marks(self, view: View) -> NDArray[np.bool_]:
        """Return (games, players, 13): the asks that the program answers with, which are legal."""
        answers: list[bytes] = []
        groups = self._groups(view)
        try:
            process = self._enter(view).process
            seconds = deadline.limit() or (math.inf if self._code.is_costly else defaults.TIMEOUT)
            if not process.has_answered:
                seconds = max(seconds, deadline.LEAST_TO_LOAD)
            for answer in process.exchange(groups, seconds, self._warn_of_silence):
                answers.append(marks_in(answer))
        except ProgramError as error:
            if not self._sent:
                next(groups)
            raise _LineError(str(error), min(len(answers), len(self._sent) - 1)) from None
        marks = np.frombuffer(b"".join(answers), np.bool_).reshape(-1, MAX_PLAYERS, RANKS)
        last_lines = list({game: at for at, (game, _) in enumerate(self._sent)}.values())
        marks = marks[last_lines]
        is_illegal = marks.copy()
        is_illegal[:, : view.players] &= ~view.legal
        if is_illegal.any():
            game, target, rank = np.argwhere(is_illegal)[0].tolist()
            raise _LineError(why_illegal(view, game, target, rank), last_lines[game])
        return marks[:, : view.players]

    def _enter(self, view: View) -> running.Running:
        """Return the process that has these games. If there is none, enter them in one."""
        if not (self._running and self._running.process.is_open):
            self._running = None
            code = self._code
            chair = int(view.chair[0]) if code.concurrency else None
            use = threading.get_ident(), repr(code.given), chair
            self._key = object()
            if not code.concurrency:
                self._seen = {}
            self._running = running.take(code.identity, use, self, view.batch_size, code.start)
        return self._running

    def _groups(self, view: View) -> Iterator[list[bytes]]:
        """Yield the lines to send, some at a time, and note each with its game."""
        lines = self._lines(view)
        while group := list(itertools.islice(lines, _GROUP)):
            self._sent += group
            yield [line for _, line in group]

    def _lines(self, view: View) -> Iterator[tuple[int, bytes]]:
        """Yield each line after its game's index in the view."""
        most = self._code.concurrency
        given = self._code.given
        if not most:
            first = self._running.batches[self].start if self._running else 0
            yield from enumerate(lines_for(view, (first + view.index).tolist(), self._seen, given))
            return
        holders = self._running.holders if self._running else {}
        numbers = (view.index % most).tolist()
        rows = info_of(view)["row"].tolist()
        for game, line in enumerate(lines_for(view, numbers, self._seen, given)):
            history = self._history[rows[game]]
            history.append(line)
            holder = self._key, rows[game]
            is_held = holders.get(numbers[game]) == holder
            holders[numbers[game]] = holder
            for each in [line] if is_held else history:
                yield game, each

    def _details(self, line: bytes) -> list[str]:
        """Return the line at which the program failed, and the end of its standard error."""
        details = [f"It was sent: {line.decode().strip()}"]
        if self._running and (tail := self._running.process.error_tail.rstrip()):
            details.append("Its standard error ended:")
            details += [f"  {each}" for each in tail.splitlines()]
        if len({game for game, _ in self._sent}) > 1:
            details.append(_OUT_OF_STEP)
        return details

    def _warn_of_silence(self) -> None:
        """Say what the run is waiting for, if the program has never answered."""
        if self._running and not (self._running.process.has_answered or self._has_warned):
            self._has_warned = True
            logger.warning(
                f"{self._code.command} has not answered in {SILENCE_SECONDS:g} s. Unless it is "
                "still starting, it may have forgotten to flush its output after each answer."
            )


class _LineError(Exception):
    """What a program did wrong at one of the lines that it was sent in this call."""

    def __init__(self, what: str, line: int) -> None:
        super().__init__(what)
        self.what = what
        self.line = line
