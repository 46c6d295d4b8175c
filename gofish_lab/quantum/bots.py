"""Turning a spec or a user's object into a bot that can sit at a table."""

import contextlib
import functools
import inspect
import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np

from gofish_lab.base.errors import BotError, UsageError, suggest, whole_number
from gofish_lab.base.specs import Spec, parse_spec
from gofish_lab.loading import finding
from gofish_lab.loading.code import Loaded, UserCode
from gofish_lab.loading.faults import own_traceback
from gofish_lab.quantum import policies
from gofish_lab.quantum.position import Position, is_asking, mover
from gofish_lab.quantum.rules import MAX_TURNS, Rules
from gofish_lab.quantum.solver import best_replies
from gofish_lab.quantum.view import Turn, View, read_move

BUILT_IN = {
    "random": "The reference: any legal ask or answer, at random. Never makes a paradox.",
    "forgetful(turns=2)": "Like random, but recalls only hand sizes and the last few turns.",
    "lookahead(depth=2)": "Searches some turns ahead, expecting the others to play at random.",
    "best_response": "The exact best reply to a field of random bots, for 2 or 3 players.",
}
NAMES = [parse_spec(spec).name for spec in BUILT_IN]

_MAX_LEAVES = 350_000  # in the tree of one decision
_MAX_BEST_RESPONSE = 3

# A bot in one chair of one game: (position, history, random bits) -> move
Player: TypeAlias = Callable[[Position, tuple[Turn, ...], int], int]


@dataclass(frozen=True)
class BuiltInBot:
    name: str
    kind: int
    level: int = 0  # The turns that it recalls, or looks ahead.

    fingerprint = ""
    code = None
    compiled = True

    @property
    def spec(self) -> str:
        return self.name

    def check(self, rules: Rules, players: int) -> None:
        rules.check(players)
        if self.kind == policies.BEST_RESPONSE and players > _MAX_BEST_RESPONSE:
            raise UsageError(f"best_response plays at tables of 2 or 3, not {players}")
        if self.leaves(players) > _MAX_LEAVES:
            deepest = int(math.log(_MAX_LEAVES, _branches(players)))
            raise UsageError(
                f"{self.name} is too deep for {players} players: {deepest} is the most"
            )

    def leaves(self, players: int) -> int:
        """The most positions that one decision weighs."""
        searches = self.kind in (policies.LOOKAHEAD, policies.BEST_RESPONSE)
        return _branches(players) ** self.level if searches else 1

    def replies(self, rules: Rules, players: int) -> policies.Replies:
        if self.kind == policies.BEST_RESPONSE:
            return policies.Replies(*best_replies(players, rules))
        return policies.NO_REPLIES

    def sit(self, rules: Rules, players: int) -> Player:
        replies = self.replies(rules, players)

        def move(position: Position, history: tuple[Turn, ...], bits: int) -> int:
            turns = np.array(history, np.int64).reshape(-1, 4)
            return policies.choose(self.kind, self.level, position, turns, replies, np.uint64(bits))

        return move


@dataclass(frozen=True)
class UserBot:
    """An object with `ask(view)` and `answer(view)`, or a class or function that makes one."""

    name: str
    code: UserCode

    compiled = False

    @property
    def spec(self) -> str | None:
        return str(self.code.spec) if self.code.spec else None

    @property
    def fingerprint(self) -> str:
        return self.code.fingerprint

    def check(self, rules: Rules, players: int) -> None:
        rules.check(players)

    def sit(self, rules: Rules, players: int) -> Player:
        loaded = self.code.load()
        with _blamed(), loaded.workspace:
            bot = self.maker(loaded)()

        def move(position: Position, history: tuple[Turn, ...], bits: int) -> int:
            view = View(position, history, mover(position), bits)
            with _blamed(), loaded.workspace:
                chosen = bot.ask(view) if is_asking(position) else bot.answer(view)
            try:
                return read_move(position, mover(position), chosen)
            except UsageError as error:
                raise BotError(f"it made an illegal move: {error}") from None

        return move

    def maker(self, loaded: Loaded) -> Callable[[], Any]:
        """What supplies the bot for one chair of one game."""
        _, found, params = loaded
        if inspect.isclass(found) or (callable(found) and not _is_bot(found)):
            return functools.partial(found, **params)
        if params:
            raise UsageError(f"{self.name} takes no parameters, as it is not a class or function")
        return lambda: found


Bot: TypeAlias = BuiltInBot | UserBot


def resolve_bot(bot: str | object, base: Path) -> Bot:
    """Find the bot that a spec names, with paths relative to `base`, or wrap a user's object."""
    if isinstance(bot, BuiltInBot | UserBot):
        return bot
    if not isinstance(bot, str):
        names = (getattr(bot, key, None) for key in ("name", "__name__"))
        name = next((name for name in names if isinstance(name, str)), type(bot).__name__)
        return _checked(UserBot(name, finding.from_object(bot)))
    spec = parse_spec(bot)
    if ":" not in spec.name:
        return _built_in(spec)
    return _checked(UserBot(str(spec), finding.from_spec(spec, base)))


def _built_in(spec: Spec) -> BuiltInBot:
    name = spec.name.lower()
    if name == "forgetful":
        turns = whole_number("turns", spec.checked(["turns"]).get("turns", 2), 0, MAX_TURNS)
        return BuiltInBot(f"forgetful(turns={turns})", policies.FORGETFUL, turns)
    if name == "lookahead":
        depth = whole_number("depth", spec.checked(["depth"]).get("depth", 2), 1, 9)
        return BuiltInBot(f"lookahead(depth={depth})", policies.LOOKAHEAD, depth)
    if name not in NAMES:
        hint = "write FILE.py:NAME" if name.endswith(".py") else suggest(name, NAMES)
        raise UsageError(f"Quantum Go Fish has no bot '{spec.name}'; {hint}")
    spec.checked([])
    if name == "random":
        return BuiltInBot(name, policies.RANDOM)
    return BuiltInBot(name, policies.BEST_RESPONSE, 1)


def _branches(players: int) -> int:
    """The most ways that one turn can go."""
    return 2 * players * (players - 1)


def _is_bot(thing: object) -> bool:
    return all(callable(getattr(thing, method, None)) for method in ("ask", "answer"))


def _checked(bot: UserBot) -> UserBot:
    """Make the bot once, so that a mistake shows before any game is played."""
    wanted = "a quantum bot is an object with ask(view) and answer(view), or a class of them"
    loaded = bot.code.load()
    maker = bot.maker(loaded)
    try:
        inspect.signature(maker).bind()
    except (TypeError, ValueError) as error:
        cause = error.__cause__ or error
        raise UsageError(f"{bot.name} cannot be set up ({cause}); {wanted}") from None
    try:
        with loaded.workspace:
            made = maker()
    except (Exception, SystemExit) as error:
        raise UsageError(f"{bot.name} failed to start:\n{own_traceback(error)}") from None
    if not _is_bot(made):
        raise UsageError(f"{bot.name} is not a bot: {wanted}")
    return bot


@contextlib.contextmanager
def _blamed() -> Iterator[None]:
    try:
        yield
    except (Exception, SystemExit) as error:
        raise BotError(f"it raised an exception:\n{own_traceback(error)}") from None
