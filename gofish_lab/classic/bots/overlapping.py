"""Playing single games on threads, so that the calls of a slow bot overlap."""

import contextlib
import queue
import threading
import time
from collections.abc import Callable, Generator, Sequence
from typing import Generic, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from gofish_lab.base.progress import show_status
from gofish_lab.classic.bots.faults import BatchOfGames, Place
from gofish_lab.classic.bots.protocol import Bot
from gofish_lab.classic.bots.seated import SeatedBots
from gofish_lab.loading import deadline, workspace

G = TypeVar("G")
Decide = Callable[[SeatedBots], NDArray[np.int16] | None]

_MOMENT = 0.05  # seconds between looks at the time


class _Call(NamedTuple):
    """A decision that a user's bot is making."""

    started: float
    seated: SeatedBots
    place: Place

    @property
    def is_to_costly_object(self) -> bool:
        bot = self.seated.chairs[self.place.chair]
        return bool(bot and bot.is_costly and bot.code and bot.code.spec is None)


def overlapping(
    play: Callable[[G, Decide], None], games: Sequence[G], threads: int
) -> Generator[None, None, None]:
    """Call `play` for each game on one of so many threads, and yield as each ends.

    After a fault no game starts, but those in flight are finished, since they are half paid for.
    The fault of the first game that has one is then raised.
    """
    run = _Run(play, games)
    playing = min(threads, len(games))
    try:
        for _ in range(playing):
            threading.Thread(target=run.serve, daemon=True).start()  # A call may never return.
        while playing:
            if run.next_game_ended():
                yield
            else:
                playing -= 1
    except BaseException:
        try:
            run.stop()
        finally:
            workspace.stop_sharing()
        raise
    if run.faults:
        raise run.faults[min(run.faults)]


class _Run(Generic[G]):
    """What the threads of one call of `overlapping` share."""

    def __init__(self, play: Callable[[G, Decide], None], games: Sequence[G]) -> None:
        self.faults: dict[int, BaseException] = {}  # by game
        self._is_stopped = False
        self._play = play
        self._games = enumerate(games)
        self._endings = queue.SimpleQueue[bool]()
        self._calls: dict[int, _Call] = {}  # by thread
        self._slots: dict[str, threading.Semaphore] = {}  # by bot

    def serve(self) -> None:
        """Play one game after another on this thread, for as long as there are any to start."""
        for number, game in self._games:
            if self.faults or self._is_stopped:
                break
            try:
                self._play(game, self._decide)
            except BaseException as error:
                self.faults[number] = error
            self._endings.put(True)
        self._endings.put(False)

    def stop(self) -> None:
        """Start no more calls, and wait for any to a costly bot that was given as an object.

        If it changed after the run had noted its state, it would pass for a new bot.
        """
        self._is_stopped = True
        while any(call.is_to_costly_object for call in list(self._calls.values())):
            show_status("waiting for the calls in flight, so that the kept games still count")
            time.sleep(_MOMENT)

    def next_game_ended(self) -> bool:
        """Wait until a game or a thread ends, and say whether it was a game."""
        while True:
            with self._timing_oldest_call(), contextlib.suppress(queue.Empty):
                return self._endings.get(timeout=min(_MOMENT, (deadline.limit() or 1) / 2))

    def _timing_oldest_call(self) -> contextlib.AbstractContextManager[None]:
        """Hold the calls in flight to this process's time limit, which no other thread keeps."""
        limit = deadline.limit()
        calls = list(self._calls.values())
        if not (limit and calls):
            return contextlib.nullcontext()
        started, seated, place = min(calls, key=lambda call: call.started)
        blame = BatchOfGames.of(seated.tables, seated.chairs).error
        if time.monotonic() - started > limit:
            deadline.run_out(blame, *place)
        return deadline.timing(blame, *place)  # in case the call keeps the GIL

    def _decide(self, seated: SeatedBots) -> NDArray[np.int16] | None:
        """Return the next ask in a game, once its bot may be called, or None to play no more."""
        chair = int(seated.tables.mover[0])
        bot = seated.chairs[chair]
        if not (seated.tables.movers and bot and bot.code):
            return seated.decide()
        place = Place(0, int(seated.tables.field("asks")[0]), 1, 0, chair)
        with self._turn_of(bot):
            self._calls[threading.get_ident()] = _Call(time.monotonic(), seated, place)
            try:
                return None if self._is_stopped else seated.decide()
            finally:
                del self._calls[threading.get_ident()]

    @contextlib.contextmanager
    def _turn_of(self, bot: Bot) -> Generator[None, None, None]:
        """Wait until a user's bot has room for a call, and no other's is being called."""
        assert bot.code is not None
        own = bot.code.load().workspace
        if bot.concurrency:
            slots = self._slots.setdefault(bot.code.identity, threading.Semaphore(bot.concurrency))
            with slots, own.shared():
                yield
        else:
            with own:
                yield
