"""The games that the page plays. Their saves are the truth, as other windows may change them."""

import contextlib
import shlex
import threading
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence

from gofish_lab.base.errors import BotError, RunError, UsageError
from gofish_lab.base.progress import logger
from gofish_lab.base.text import listed
from gofish_lab.play.game import DamagedGameError, GameInProgress, MovedOnError
from gofish_lab.play.opening import GameOptions, deal_game, open_game, today
from gofish_lab.play.saves import PastGame, SavedGame, Saves
from gofish_lab.play.scoreboard import levels_table
from gofish_lab.play.web.menu import Menu
from gofish_lab.play.web.table import Table, table_of
from gofish_lab.report.tables.text_table import TextTable


class GoneError(UsageError):
    """The error for a game that does not exist, so that it is no use to try again."""


class Host:
    """Opens, plays and saves games for the page.

    `resumed` is the game that the command opened. Its bots may be off the menu.
    """

    def __init__(self, saves: Saves, menu: Menu, resumed: SavedGame | None) -> None:
        self.saves, self.menu = saves, menu
        self._resumed = resumed
        self._settings_lock = threading.Lock()
        self._locks: dict[str, threading.RLock] = defaultdict(threading.RLock)  # by game
        self._last: GameInProgress | None = None  # Opening a game loads its bots, so it is kept.
        self._levels: dict[tuple[str, ...], TextTable] = {}  # by past game and its bots' code

    def latest(self, games: Sequence[SavedGame]) -> str | None:
        """Return the id of the game to resume, if any.

        Another day's daily deal is not resumed, unless the command opened it.
        """
        for saved in games:
            is_resumed = self._resumed and saved.id == self._resumed.id
            if is_resumed or (saved.daily in (None, today()) and self.may_run(saved)):
                return saved.id
        return None

    def levels(self, id: str) -> TextTable:
        """Return the table of how each level does with the cards of a finished game."""
        with self.finished(id) as game:
            if not self.may_run(game.saved):
                raise UsageError("this game's bots were not named on the command line.")
            codes = [bot.code.fingerprint for bot in game.bots if bot.code]
            key = game.saved.model_dump_json(), *codes
            if key not in self._levels:
                self._levels[key] = levels_table(game)
            return self._levels[key]

    def forget_bots(self) -> None:
        """Have the next request load its game's bots from their files again."""
        self._last = None

    def change_settings(self, changes: dict[str, object]) -> None:
        with self._settings_lock:
            self.saves.change_settings(**changes)

    def deal(self, options: GameOptions) -> str:
        """Start and save a game, and return its id. A daily deal that is begun goes on instead."""
        if unknown := [bot for bot in options.bots if not self.menu.offers(bot)]:
            raise UsageError(f"to play {listed(unknown)}, name it on the command line")
        settings = self.saves.settings()
        game = deal_game(self.saves, settings, options)
        if not self.saves.game(game.saved.id):
            game.save()
            self.change_settings(settings.model_dump(include={"bots", "rules"}))
        return game.saved.id

    def play(
        self, id: str, seen: int | None = None, move: Callable[[GameInProgress], None] | None = None
    ) -> Table:
        """Make any move, and return the table after it."""
        with self.holding(id, seen) as game:
            if move:
                move(game)
            if game.is_over:
                game.finish()
            return table_of(game, self.menu)

    @contextlib.contextmanager
    def finished(self, id: str) -> Iterator[GameInProgress]:
        """Yield a game that is over, refusing any other. This is the only way to hidden cards.

        Such a game no longer changes, so it is not locked.
        """
        with self.holding(id) as game:
            if not game.is_over:
                raise UsageError("This game is not over yet.")
            game.finish()  # The server may have stopped between the last ask and the record.
        with self._blaming(game.saved):
            yield game

    @contextlib.contextmanager
    def holding(self, id: str, seen: int | None = None) -> Iterator[GameInProgress]:
        """Yield a game, locked for this thread. With `seen`, it must be in play at that ask."""
        with self._locks[id]:
            saved = self.saves.game(id) or self.saves.past_game(id)
            if not saved:
                raise GoneError("This game is gone: it was given up, cleared or damaged.")
            if seen is not None and (seen != len(saved.asks) or isinstance(saved, PastGame)):
                raise MovedOnError
            with self._blaming(saved):
                game = self._last
                if not game or game.saved != saved:
                    self._last = game = self._opened(saved)
                yield game

    def may_run(self, saved: SavedGame) -> bool:
        """Say whether this game's bots may be loaded."""
        is_like_resumed = self._resumed is not None and saved.bots == self._resumed.bots
        return self.menu.allows(saved.bots) or is_like_resumed

    def _opened(self, saved: SavedGame) -> GameInProgress:
        """Load a saved game and its bots, or say why that cannot be done."""
        if not isinstance(saved, PastGame) and not self.may_run(saved):
            day = ["--date", str(saved.daily)] if saved.daily else []
            command = shlex.join(["gofish-lab", "play", "--web", *day, *saved.bots])
            raise UsageError(f"This game has a bot that was not named. To open it, run: {command}")
        try:
            return GameInProgress(saved, self.saves)
        except DamagedGameError:
            self.saves.set_aside(saved)
            raise GoneError("This game's file was damaged, and has been set aside.") from None
        except UsageError as error:
            raise UsageError(f"{error}. This game needs it; New game starts another.") from None

    @contextlib.contextmanager
    def _blaming(self, saved: SavedGame) -> Iterator[None]:
        """Turn a bot's fault into an error for the page, which only names the bot.

        A fault's details give the seed and may name cards, so only the terminal gets them.
        """
        try:
            yield
        except BotError as error:
            logger.warning(str(error))
            self.forget_bots()
            specs = (spec for spec in saved.bots if str(error).startswith(f"bot {spec} "))
            who = next((f"The bot {self.menu.name_of(spec)}" for spec in specs), "A bot")
            raise RunError(
                f"{who} failed to make an ask, and the terminal that runs gofish-lab shows why. "
                "Your game is saved: mend the bot and try again, or start a new game."
            ) from None


def open_host(saves: Saves, options: GameOptions, *, new: bool, panel: bool | None) -> Host:
    """Open the game that the terminal would. With no options and no save, deal none."""
    menu, settings = Menu(options.bots), saves.settings()
    resumed = next((saved for saved in saves.games() if not saved.daily), None)
    if new or options != GameOptions():
        (game := open_game(saves, settings, options, new=new)).save()
        resumed = game.saved
    settings.panel = settings.panel if panel is None else panel
    saves.keep_settings(settings)
    return Host(saves, menu, resumed)
