"""Users' objects and classes as bots."""

import contextlib
import functools
import inspect
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

from gofish_lab.base.errors import BotError, UsageError
from gofish_lab.base.specs import Spec
from gofish_lab.loading.code import Loaded, UserCode
from gofish_lab.loading.faults import own_traceback
from gofish_lab.loading.signatures import signature_of
from gofish_lab.quantum.bots.view import Bot, CalledPolicies, Policy, Turn, View, read_move
from gofish_lab.quantum.engine.position import Position, is_asking, mover
from gofish_lab.quantum.engine.rules import Rules


@dataclass(frozen=True, repr=False)
class UserBot(Bot):
    """An object with `ask(view)` and `answer(view)`, or a class or function that makes one."""

    label: Spec
    code: UserCode

    compiled = False

    @property
    def is_named(self) -> bool:
        return self.code.spec is not None

    @property
    def spec(self) -> str | None:
        return str(self.code.spec) if self.code.spec else None

    @property
    def fingerprint(self) -> str:
        return self.code.fingerprint

    def start(self, rules: Rules, players: int) -> Policy:
        """Make the user's bot for one chair of one game, and return it as a policy."""
        loaded, called = self.code.load(), CalledPolicies()
        with _blamed(), loaded.workspace:
            bot = self.maker(loaded)()

        def move(position: Position, history: tuple[Turn, ...], bits: int) -> int:
            view = View(position, history, mover(position), bits, called)
            with _blamed(), loaded.workspace:
                chosen = bot.ask(view) if is_asking(position) else bot.answer(view)
            try:
                return read_move(position, mover(position), chosen)
            except UsageError as error:
                raise BotError(f"it made an illegal move: {error}") from None

        return move

    def maker(self, loaded: Loaded) -> Callable[[], Any]:
        """Return the function that supplies the bot for one chair of one game."""
        _, found, params = loaded
        if inspect.isclass(found) or (callable(found) and not _is_bot(found)):
            return functools.partial(found, **params)
        if params:
            raise UsageError(f"{self.name} takes no parameters, as it is not a class or function")
        return lambda: found


def checked_bot(bot: UserBot) -> UserBot:
    """Make the bot once, so that a mistake shows before any game is played."""
    wanted = "a quantum bot is an object with ask(view) and answer(view), or a class of them"
    loaded = bot.code.load()
    maker = bot.maker(loaded)
    try:
        signature_of(maker).bind()
    except (TypeError, ValueError) as error:
        cause = error.__cause__ or error
        raise UsageError(f"{bot.name} cannot be set up ({cause}); {wanted}") from None
    try:
        with bot.code.timed_load(), loaded.workspace:
            made = maker()
    except (Exception, SystemExit) as error:
        raise UsageError(f"{bot.name} failed to start:\n{own_traceback(error)}") from None
    if not _is_bot(made):
        raise UsageError(f"{bot.name} is not a bot: {wanted}")
    return bot


def _is_bot(thing: object) -> bool:
    return all(callable(getattr(thing, method, None)) for method in ("ask", "answer"))


@contextlib.contextmanager
def _blamed() -> Iterator[None]:
    """Turn any exception from the user's code into a `BotError`."""
    try:
        yield
    except (Exception, SystemExit) as error:
        raise BotError(f"it raised an exception:\n{own_traceback(error)}") from None
