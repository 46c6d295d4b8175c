"""Bots in their chairs at a batch of tables: ask each once for all its games, then step."""

import contextlib
from collections.abc import Iterator, Sequence
from functools import cached_property, partial
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

import gofish_lab.classic.bots.protocol as protocol
from gofish_lab.base.errors import BotError
from gofish_lab.classic.bots.choosing import blank_marks, mark_best
from gofish_lab.classic.bots.faults import BatchOfGames, Place
from gofish_lab.classic.bots.memory.lanes import memory_packs, next_asks, times_needed
from gofish_lab.classic.bots.memory.modelled import follow, mark_recalled
from gofish_lab.classic.bots.per_game import FORGOT_MARK, answers_one_game
from gofish_lab.classic.bots.protocol import Bot, GameAsks, Policy, ProtocolError, Scores
from gofish_lab.classic.engine.rules import Rules
from gofish_lab.classic.engine.tables import Tables
from gofish_lab.classic.knowledge.models import FACT_LIST
from gofish_lab.classic.views.batched import View, info_of
from gofish_lab.classic.views.border import Border
from gofish_lab.loading import deadline
from gofish_lab.loading.faults import first_to_raise, own_traceback
from gofish_lab.simd.lanes import LANES
from gofish_lab.simd.packs import Packs, blank_packs

# The asks that some games open with: (asks, 2, games) of target chairs and ranks, padded with -1.
Script = NDArray[np.int16]

BATCH = 4096  # games in lockstep


def seat(
    chairs: Sequence[Bot | None],
    rules: Rules,
    seed: int,
    deals: ArrayLike,
    seatings: ArrayLike = 0,
    decks: ArrayLike | None = None,
) -> "SeatedBots":
    """Deal a batch of games to these chairs."""
    tables = Tables(
        rules, len(chairs), seed, deals, seatings, decks=decks, times=times_needed(chairs)
    )
    return SeatedBots(tables, chairs)


def batch_size(chairs: Sequence[Bot]) -> int:
    """Return the most games that these bots should play in lockstep."""
    return min(BATCH, *(bot.most_games or BATCH for bot in chairs))


def finished_tables(
    chairs: Sequence[Bot], rules: Rules, seed: int, deals: range, seating: int
) -> Iterator[tuple[int, Tables]]:
    """Play some deals in one seating, and yield each batch after its position among them."""
    size = batch_size(chairs)
    for start in range(0, len(deals), size):
        part = deals[start : start + size]
        yield start, seat(chairs, rules, seed, np.arange(part.start, part.stop), seating).play()


@contextlib.contextmanager
def off_the_record(where: str) -> Iterator[None]:
    """Replace the replay command in a bot's fault with a sentence that says `where` it was.

    Games that open with a script are in no tournament, so no command can replay them.
    """
    try:
        yield
    except BotError as error:
        if error.fault:
            raise BotError.of(error.fault._replace(replay_hint=where)) from None
        raise


def as_script(games: Sequence[GameAsks]) -> Script:
    """Return the asks of some games as a script, which ends with a row of padding."""
    script = np.full((1 + max(map(len, games)), 2, len(games)), -1, np.int16)
    for game, asks in enumerate(games):
        script[: len(asks), :, game] = np.reshape(asks, (-1, 2))
    return script


def _script_of(chairs: Sequence[Bot | None], tables: Tables) -> Script | None:
    """Return the whole of some tables' games, if one of their bots has played them ahead."""
    for bot in chairs:
        if bot and bot.scripts is not None:
            games = zip(tables.seatings.tolist(), tables.deals.tolist(), strict=True)
            return as_script([bot.scripts[game] for game in games])
    return None


class Sitter(NamedTuple):
    """A bot in one chair of some packs of a batch.

    It is called for those games alone, so no view shows it another chair's hand from the same deal.
    """

    bot: Bot
    chair: int
    among: Packs


class SeatedBots:
    """Plays the bots' asks at tables made with `times_needed(chairs)`.

    A chair that holds None is the caller's: its games wait until the caller steps them.
    """

    def __init__(self, tables: Tables, chairs: Sequence[Bot | None]) -> None:
        self.tables = tables
        self.border = Border(tables)
        self.chairs = chairs
        self.memories, self._sitters = self._arranged()
        self.lists = {
            key: blank_packs(FACT_LIST, len(among) * LANES)
            for key, (bot, _, among) in self._sitters.items()
            if bot.is_memory_bot and not bot.memory.keeps_log
        }
        self._policies: dict[int, Policy] = {}  # by sitter, as `lists` are
        self.bot_chairs = sum(1 << chair for chair, bot in enumerate(chairs) if bot)
        self.marks = blank_marks(tables.players, tables.games)
        self._script = _script_of(chairs, tables)

    def _arranged(self) -> tuple[NDArray[np.void], dict[int, Sitter]]:
        """Return the packs of memories, and the sitters, whose keys are their chairs."""
        every_pack = np.arange(len(self.tables.packs))
        sitters = {n: Sitter(bot, n, every_pack) for n, bot in enumerate(self.chairs) if bot}
        return memory_packs(self.chairs), sitters

    def _chairs_in(self, row: int) -> Sequence[Bot | None]:
        """Return the bots at one game of the batch."""
        return self.chairs

    def decide(self) -> NDArray[np.int16] | None:
        """Return the next ask of each game where a bot is to move, or None if there are none."""
        tables, movers = self.tables, self.tables.movers
        if not movers & self.bot_chairs:
            return None
        if self._script is not None:
            asks = tables.no_asks()
            asks[:, : tables.games] = self._script[tables.field("asks"), :, range(tables.games)].T
            return asks
        self.mark()
        asks = tables.no_asks()
        next_asks(tables.packs, self.memories, tables.setup, tables.log, self.marks, asks)
        if waiting := movers & ~self.bot_chairs:
            asks[:, np.flatnonzero(tables.field("mover") & waiting)] = -1
        return asks

    def mark(self) -> None:
        """Put in `marks` the best asks of each bot that is to move and has more than a window."""
        tables = self.tables
        for key, (bot, chair, among) in self._sitters.items():
            if not tables.movers >> chair & 1:
                continue
            if key in self.lists:
                lists, rules = self.lists[key], tables.setup
                follow(tables.packs, among, lists, tables.log.words, rules, chair, bot.memory)
                mark_recalled(tables.packs, among, lists, rules, chair, self.marks)
            elif not bot.is_memory_bot and len(view := self.border.view_to_ask(chair, among)):
                mark_best(info_of(view), self._scores(key, view), self.marks)

    def play(self) -> Tables:
        """Play on until every game is over or waits for the caller."""
        with deadline.lingering():
            while (asks := self.decide()) is not None:
                self.tables.step(asks)
                deadline.between_decisions()
        return self.tables

    def replay(self, script: Script) -> None:
        """Make the given asks, whatever the bots would. Games with fewer may play on meanwhile.

        A bot in Python may keep notes, so it is shown each of its positions, as in any game. A
        costly function is spared that.
        """
        tables = self.tables
        in_python = [bot for bot in self.chairs if bot and bot.code and not bot.compiled]
        is_watched = not all(bot.is_costly and bot.stateless for bot in in_python)
        for given in script:
            if not is_watched or (asks := self.decide()) is None:
                asks = tables.no_asks()
            np.copyto(asks[:, : tables.games], given, where=given >= 0)
            tables.step(asks)

    @cached_property
    def _blame(self) -> deadline.Blame:
        return BatchOfGames.of(self.tables, self.chairs).error

    def _timing(
        self, chair: int, view: View, *, is_load: bool = False
    ) -> contextlib.AbstractContextManager[None]:
        """Hold the bot in a chair to this process's time limit, if there is one."""
        if not deadline.limit():
            return contextlib.nullcontext()
        return deadline.timing(self._blame, *Place.of(view, chair), is_load=is_load)

    def _scores(self, key: int, view: View) -> Scores:
        """Return a sitter's checked scores, or raise a `BotError` that names the game."""
        bot, chair, _ = self._sitters[key]
        try:
            if key not in self._policies:
                with self._timing(chair, view, is_load=True):
                    self._policies[key] = protocol.StartedPolicy(bot)
            with self._timing(chair, view):
                return protocol.checked_scores(self._policies[key](view), view)
        except ProtocolError as breach:
            what, cause = str(breach), breach.__cause__
            game = breach.game or 0
            is_unmarked = breach.game is None and not breach.has_cure
            details = list(breach.details)
        except (Exception, SystemExit) as error:
            what, cause = "raised an exception", error
            game = first_to_raise(partial(self._retry, bot, chair, view), len(view), type(error))
            is_unmarked = True
            details = []
        if cause:
            details.append(own_traceback(cause))
        if is_unmarked and (policy := self._policies.get(key)):
            with self._timing(chair, view[game]):
                if answers_one_game(policy, view[game], cause):
                    details.append(FORGOT_MARK)
        place = Place.of(view[game], chair)
        raise BatchOfGames.of(self.tables, self._chairs_in(place.row)).error(what, details, *place)

    def _retry(self, bot: Bot, chair: int, view: View, part: slice) -> None:
        """Start a bot afresh, and show it part of a view on which it failed."""
        with self._timing(chair, view[part], is_load=True):
            policy = bot.start()
        with self._timing(chair, view[part]):
            policy(view[part])
