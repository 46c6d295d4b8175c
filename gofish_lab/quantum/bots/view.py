"""What a user's bot sees. Nothing in this game is secret, so that is everything."""

import functools
import numbers
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import NamedTuple, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

from gofish_lab.base.errors import UsageError
from gofish_lab.base.specs import Spec
from gofish_lab.quantum.engine import worlds
from gofish_lab.quantum.engine.position import (
    PLAYING,
    REASONS,
    Position,
    is_asking,
    legal_moves,
    may_be_asked,
    mover,
    step,
)
from gofish_lab.quantum.engine.rules import MAX_COUNTED, Rules

T = TypeVar("T")


class Turn(NamedTuple):
    asker: int
    target: int
    suit: int
    answer: bool


# A bot in one chair of one game: (position, history, random bits) -> move
Policy: TypeAlias = Callable[[Position, tuple[Turn, ...], int], int]


def recorded(history: tuple[Turn, ...], position: Position, move: int) -> tuple[Turn, ...]:
    """The complete turns, once a move has been made in a position."""
    if is_asking(position):
        return history
    return (*history, Turn(position.asker, position.target, position.suit, bool(move)))


class View:
    """One game, seen from a chair: seat 0 is the viewer and seat 1 is next, clockwise.

    Suits are numbered from 0, and keep their numbers all game.
    """

    def __init__(
        self,
        position: Position,
        history: tuple[Turn, ...],
        chair: int,
        bits: int,
        policies: dict[object, Policy] | None = None,
    ) -> None:
        self._policies = {} if policies is None else policies  # of bots called in this game
        self._position, self._history, self._chair, self._bits = position, history, chair, bits

    @property
    def players(self) -> int:
        return self._position.setup.players

    @property
    def rules(self) -> Rules:
        return Rules(*self._position.setup[1:])

    @property
    def min(self) -> NDArray[np.int64]:
        """(players, suits): the least that each seat can hold of each suit."""
        return self._bounds[0]

    @property
    def max(self) -> NDArray[np.int64]:
        """(players, suits): the most that each seat can hold of each suit."""
        return self._bounds[1]

    @property
    def hand_sizes(self) -> NDArray[np.int64]:
        """(players,): how many cards each seat holds."""
        sizes = [worlds.hand_size(self._position.worlds, self.players, c) for c in self._chairs]
        return np.array(sizes, np.int64)

    @property
    def worlds(self) -> int | None:
        """How many worlds are left, or None above six players."""
        if self.players > MAX_COUNTED:
            return None
        return worlds.count(self._position.worlds, self.players)

    @property
    def history(self) -> list[Turn]:
        """Each complete turn as (asker, target, suit, answer), the oldest first."""
        return [Turn(self._seat(a), self._seat(t), *rest) for a, t, *rest in self._history]  # type: ignore[arg-type]

    @property
    def mover(self) -> int | None:
        """The seat that must ask or answer, or None once the game is over."""
        return self._seat(mover(self._position)) if self.reason is None else None

    @property
    def question(self) -> tuple[int, int] | None:
        """The (asker, suit) that awaits an answer."""
        now = self._position
        return None if is_asking(now) else (self._seat(now.asker), now.suit)

    @property
    def legal_asks(self) -> list[tuple[int, int]]:
        """Each (target, suit) that makes no paradox. Empty unless an ask is due."""
        moves = legal_moves(self._position).tolist() if is_asking(self._position) else []
        return sorted((self._seat(move // self.players), move % self.players) for move in moves)

    @property
    def legal_answers(self) -> list[bool]:
        """Each answer that makes no paradox, True for yes. Empty unless an answer is due."""
        moves = [] if is_asking(self._position) else legal_moves(self._position).tolist()
        return [bool(move) for move in reversed(moves)]

    @property
    def reason(self) -> str | None:
        """How the game ended, in a view from `after`: four, collapse, paradox or draw."""
        return REASONS[self._position.reason]

    @property
    def winner(self) -> int | None:
        """The seat that won, in a view from `after`."""
        return self._seat(self._position.winner) if self._position.winner >= 0 else None

    @property
    def random(self) -> float:
        """This decision's random number, from 0 up to 1. It is the same on every reading."""
        return (self._bits >> 32) / 2**32

    def choice(self, options: Sequence[T]) -> T:
        """Pick one of the options with this decision's random number."""
        return options[int(self.random * len(options))]

    def after(self, move: tuple[int, int] | bool) -> "View":
        """The view from the same chair, were the mover to make this ask or answer."""
        index = read_move(self._position, self._chair, move)
        history = recorded(self._history, self._position, index)
        return View(step(self._position, index), history, self._chair, self._bits, self._policies)

    def _move_of(self, bot: "Playable") -> tuple[int, int] | bool:
        if self.reason:
            raise UsageError("the game is over")
        if (key := (bot, self.mover)) not in self._policies:
            bot.check(self.rules, self.players)
            self._policies[key] = bot.start(self.rules, self.players)
        move = self._policies[key](self._position, self._history, self._bits)
        return written_move(self._position, self._chair, int(move))

    @functools.cached_property
    def _bounds(self) -> NDArray[np.int64]:
        return worlds.bounds(self._position.worlds, self.players)[:, self._chairs]

    @property
    def _chairs(self) -> list[int]:
        return [(self._chair + seat) % self.players for seat in range(self.players)]

    def _seat(self, chair: int) -> int:
        return (chair - self._chair) % self.players


class Playable(ABC):
    """What makes a bot callable on a view, as `gofish_lab.bot` promises."""

    label: Spec  # Its name and parameters as values. They are spelt only for output, by `name`.

    @property
    def name(self) -> str:
        return str(self.label)

    def __repr__(self) -> str:
        return f"<quantum bot {self.name}>"

    @abstractmethod
    def check(self, rules: Rules, players: int) -> None: ...

    @abstractmethod
    def start(self, rules: Rules, players: int) -> Policy: ...

    def __call__(self, view: View) -> tuple[int, int] | bool:
        """Its move in the mover's place, written as `view.after` takes it."""
        if not isinstance(view, View):
            raise UsageError(f"a quantum bot takes a view of the quantum game, not {view!r:.60}")
        return view._move_of(self)  # noqa: SLF001

    ask = answer = __call__


def place_of(view: View) -> tuple[Position, int]:
    """A view's position and chair, for this package."""
    return view._position, view._chair  # noqa: SLF001


def written_move(position: Position, chair: int, move: int) -> tuple[int, int] | bool:
    """A numbered move as seen from a chair."""
    target, suit = divmod(move, players := position.setup.players)
    return ((target - chair) % players, suit) if is_asking(position) else bool(move)


def read_move(position: Position, chair: int, move: object) -> int:
    """Number a move that is written as seen from a chair. It may be a paradox, but no worse."""
    if position.reason != PLAYING:
        raise UsageError("the game is over")
    if not is_asking(position):
        if isinstance(move, bool | np.bool_):
            return int(move)
        if isinstance(move, str) and move in ("yes", "no"):
            return int(move == "yes")
        raise UsageError(f"an answer must be True or False, not {move!r:.60}")
    players = position.setup.players
    pair = move.tolist() if isinstance(move, np.ndarray) else move
    if not (isinstance(pair, tuple | list) and len(pair) == 2 and all(map(_is_index, pair))):
        raise UsageError(f"an ask must be two whole numbers, (target, suit), not {move!r:.60}")
    seat, suit = map(int, pair)
    if not (0 <= seat < players and 0 <= suit < players):
        raise UsageError(
            f"seats and suits run from 0 to {players - 1}, so ({seat}, {suit}) is no ask"
        )
    target = (chair + seat) % players
    if target == position.asker:
        raise UsageError(f"seat {seat} is the asker, and cannot be the target")
    if not may_be_asked(position, target):
        raise UsageError(f"seat {seat} has no cards, and these rules forbid asking an empty hand")
    return target * players + suit


def _is_index(value: object) -> bool:
    return isinstance(value, numbers.Integral) and not isinstance(value, bool)
