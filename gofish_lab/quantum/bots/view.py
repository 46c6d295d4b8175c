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
from gofish_lab.quantum.engine import position as engine
from gofish_lab.quantum.engine import worlds
from gofish_lab.quantum.engine.position import Position, is_asking
from gofish_lab.quantum.engine.rules import MAX_COUNTED, Rules

T = TypeVar("T")


class Turn(NamedTuple):
    """One complete turn, as in `View.history`.

    Attributes
    ----------
    asker, target : int
        The seat that asked, and the seat that answered.
    suit : int
        The suit that was asked for.
    answer : bool
        True for yes, which passed one card to the asker.

    Examples
    --------
    >>> import gofish_lab as gl
    >>> views = []
    >>> class Watcher:
    ...     def ask(self, view):
    ...         views.append(view)
    ...         return (view.legal_asks or view.legal_answers)[0]
    ...     answer = ask
    >>> game = gl.replay([Watcher, "random"], game="quantum")
    >>> views[0].after((1, 0)).after(False).history
    [Turn(asker=0, target=1, suit=0, answer=False)]
    """

    asker: int
    target: int
    suit: int
    answer: bool


# A bot in one chair of one game: (position, history, random bits) -> move
Policy: TypeAlias = Callable[[Position, tuple[Turn, ...], int], int]
CalledPolicies = dict[tuple["Bot", int | None], Policy]  # by bot and seat


def recorded(history: tuple[Turn, ...], position: Position, move: int) -> tuple[Turn, ...]:
    """Return the complete turns, once a move has been made in a position."""
    if is_asking(position):
        return history
    return (*history, Turn(position.asker, position.target, position.suit, bool(move)))


class View:
    """One game as a bot sees it from its chair: seat 0 is the bot and seat 1 is next, clockwise.

    A bot's `ask` and `answer` are each given one. Suits are numbered from 0, and keep their
    numbers all game.

    Attributes
    ----------
    players, rules
        The size of the table, and its rule switches.
    min, max, hand_sizes, worlds
        What is determined about the cards.
    history, mover, question
        The turns so far, who moves now, and any ask that awaits its answer.
    legal_asks, legal_answers
        The moves that make no paradox.
    reason, winner
        How the game ended, in a view from `after`.
    random
        This decision's random number.

    Examples
    --------
    >>> import gofish_lab as gl
    >>> class Greedy:
    ...     def ask(self, view):
    ...         wins = [ask for ask in view.legal_asks if view.after(ask).winner == 0]
    ...         return view.choice(wins or view.legal_asks)
    ...     def answer(self, view):
    ...         return view.choice(view.legal_answers)
    >>> gl.replay([Greedy, "random"], game="quantum").players
    ('Greedy1', 'random2')
    """

    def __init__(
        self,
        position: Position,
        history: tuple[Turn, ...],
        chair: int,
        bits: int,
        policies: CalledPolicies | None = None,
    ) -> None:
        self._policies = {} if policies is None else policies  # of bots called in this game
        self._position, self._history = position, history
        self._chair = chair
        self._bits = bits

    @property
    def players(self) -> int:
        """The number of players, which is also the number of suits.

        Examples
        --------
        >>> import gofish_lab as gl
        >>> views = []
        >>> class Watcher:
        ...     def ask(self, view):
        ...         views.append(view)
        ...         return (view.legal_asks or view.legal_answers)[0]
        ...     answer = ask
        >>> game = gl.replay([Watcher, "random"], game="quantum")
        >>> views[0].players
        2
        """
        return self._position.rules.players

    @property
    def rules(self) -> Rules:
        """The rule switches of this game, as `Rules`.

        Examples
        --------
        >>> import gofish_lab as gl
        >>> views = []
        >>> class Watcher:
        ...     def ask(self, view):
        ...         views.append(view)
        ...         return (view.legal_asks or view.legal_answers)[0]
        ...     answer = ask
        >>> game = gl.replay([Watcher, "random"], game="quantum")
        >>> views[0].rules.yes_keeps_turn
        False
        """
        return Rules(*self._position.rules[1:])

    @property
    def min(self) -> NDArray[np.int64]:
        """The least that each seat can hold of each suit, as an array of (players, suits).

        Examples
        --------
        >>> import gofish_lab as gl
        >>> views = []
        >>> class Watcher:
        ...     def ask(self, view):
        ...         views.append(view)
        ...         return (view.legal_asks or view.legal_answers)[0]
        ...     answer = ask
        >>> game = gl.replay([Watcher, "random"], game="quantum")
        >>> views[0].after((1, 0)).min.tolist()  # To ask for suit 0 is to hold one.
        [[1, 0], [0, 1]]
        """
        return self._bounds[0]

    @property
    def max(self) -> NDArray[np.int64]:
        """The most that each seat can hold of each suit, as an array of (players, suits).

        Examples
        --------
        >>> import gofish_lab as gl
        >>> views = []
        >>> class Watcher:
        ...     def ask(self, view):
        ...         views.append(view)
        ...         return (view.legal_asks or view.legal_answers)[0]
        ...     answer = ask
        >>> game = gl.replay([Watcher, "random"], game="quantum")
        >>> views[0].after((1, 0)).max.tolist()
        [[4, 3], [3, 4]]
        """
        return self._bounds[1]

    @property
    def hand_sizes(self) -> NDArray[np.int64]:
        """How many cards each seat holds, as an array of (players,).

        Examples
        --------
        >>> import gofish_lab as gl
        >>> views = []
        >>> class Watcher:
        ...     def ask(self, view):
        ...         views.append(view)
        ...         return (view.legal_asks or view.legal_answers)[0]
        ...     answer = ask
        >>> game = gl.replay([Watcher, "random"], game="quantum")
        >>> views[0].after((1, 0)).after(True).hand_sizes.tolist()
        [5, 3]
        """
        sizes = [worlds.hand_size(self._position.worlds, self.players, c) for c in self._chairs]
        return np.array(sizes, np.int64)

    @property
    def worlds(self) -> int | None:
        """How many ways to hold the cards fit all that has been said, or None above six players.

        Examples
        --------
        >>> import gofish_lab as gl
        >>> views = []
        >>> class Watcher:
        ...     def ask(self, view):
        ...         views.append(view)
        ...         return (view.legal_asks or view.legal_answers)[0]
        ...     answer = ask
        >>> game = gl.replay([Watcher, "random"], game="quantum")
        >>> views[0].worlds, views[0].after((1, 0)).worlds
        (5, 4)
        """
        if self.players > MAX_COUNTED:
            return None
        return worlds.count(self._position.worlds, self.players)

    @property
    def history(self) -> list[Turn]:
        """Each complete turn as a `Turn` of (asker, target, suit, answer), the oldest first.

        Examples
        --------
        >>> import gofish_lab as gl
        >>> views = []
        >>> class Watcher:
        ...     def ask(self, view):
        ...         views.append(view)
        ...         return (view.legal_asks or view.legal_answers)[0]
        ...     answer = ask
        >>> game = gl.replay([Watcher, "random"], game="quantum")
        >>> views[0].after((1, 0)).after(True).history
        [Turn(asker=0, target=1, suit=0, answer=True)]
        """
        return [Turn(self._seat(a), self._seat(t), *rest) for a, t, *rest in self._history]  # type: ignore[arg-type]

    @property
    def mover(self) -> int | None:
        """The seat that must ask or answer, or None once the game is over.

        Examples
        --------
        >>> import gofish_lab as gl
        >>> views = []
        >>> class Watcher:
        ...     def ask(self, view):
        ...         views.append(view)
        ...         return (view.legal_asks or view.legal_answers)[0]
        ...     answer = ask
        >>> game = gl.replay([Watcher, "random"], game="quantum")
        >>> views[0].mover, views[0].after((1, 0)).mover
        (0, 1)
        """
        return self._seat(engine.mover(self._position)) if self.reason is None else None

    @property
    def question(self) -> tuple[int, int] | None:
        """The (asker, suit) that awaits an answer, or None if no answer is due.

        Examples
        --------
        >>> import gofish_lab as gl
        >>> views = []
        >>> class Watcher:
        ...     def ask(self, view):
        ...         views.append(view)
        ...         return (view.legal_asks or view.legal_answers)[0]
        ...     answer = ask
        >>> game = gl.replay([Watcher, "random"], game="quantum")
        >>> views[0].after((1, 0)).question
        (0, 0)
        """
        now = self._position
        return None if is_asking(now) else (self._seat(now.asker), now.suit)

    @property
    def legal_asks(self) -> list[tuple[int, int]]:
        """Each (target, suit) that makes no paradox. The list is empty unless an ask is due.

        Examples
        --------
        >>> import gofish_lab as gl
        >>> views = []
        >>> class Watcher:
        ...     def ask(self, view):
        ...         views.append(view)
        ...         return (view.legal_asks or view.legal_answers)[0]
        ...     answer = ask
        >>> game = gl.replay([Watcher, "random"], game="quantum")
        >>> views[0].legal_asks
        [(1, 0), (1, 1)]
        """
        moves = engine.legal_moves(self._position).tolist() if is_asking(self._position) else []
        return sorted((self._seat(move // self.players), move % self.players) for move in moves)

    @property
    def legal_answers(self) -> list[bool]:
        """Each answer that makes no paradox, True for yes. The list is empty unless one is due.

        Examples
        --------
        >>> import gofish_lab as gl
        >>> views = []
        >>> class Watcher:
        ...     def ask(self, view):
        ...         views.append(view)
        ...         return (view.legal_asks or view.legal_answers)[0]
        ...     answer = ask
        >>> game = gl.replay([Watcher, "random"], game="quantum")
        >>> views[0].after((1, 0)).legal_answers
        [True, False]
        """
        moves = [] if is_asking(self._position) else engine.legal_moves(self._position).tolist()
        return [bool(move) for move in reversed(moves)]

    @property
    def reason(self) -> str | None:
        """How the game ended, in a view from `after`: four, collapse, paradox or draw; or None.

        Examples
        --------
        >>> import gofish_lab as gl
        >>> views = []
        >>> class Watcher:
        ...     def ask(self, view):
        ...         views.append(view)
        ...         return (view.legal_asks or view.legal_answers)[0]
        ...     answer = ask
        >>> game = gl.replay([Watcher, "random"], game="quantum")
        >>> views[0].after((1, 0)).after(False).reason
        'four'
        """
        return engine.REASONS[self._position.reason]

    @property
    def winner(self) -> int | None:
        """The seat that won, in a view from `after`, or None if nobody has.

        Examples
        --------
        >>> import gofish_lab as gl
        >>> views = []
        >>> class Watcher:
        ...     def ask(self, view):
        ...         views.append(view)
        ...         return (view.legal_asks or view.legal_answers)[0]
        ...     answer = ask
        >>> game = gl.replay([Watcher, "random"], game="quantum")
        >>> views[0].after((1, 0)).after(False).winner
        0
        """
        return self._seat(self._position.winner) if self._position.winner >= 0 else None

    @property
    def random(self) -> float:
        """This decision's random number, from 0 up to 1.

        The seed fixes it, and it is the same on every reading.

        Examples
        --------
        >>> import gofish_lab as gl
        >>> views = []
        >>> class Watcher:
        ...     def ask(self, view):
        ...         views.append(view)
        ...         return (view.legal_asks or view.legal_answers)[0]
        ...     answer = ask
        >>> game = gl.replay([Watcher, "random"], game="quantum")
        >>> 0 <= views[0].random < 1
        True
        """
        return (self._bits >> 32) / 2**32

    def choice(self, options: Sequence[T]) -> T:
        """Pick one of some options with this decision's random number.

        Parameters
        ----------
        options : sequence
            What to choose from, each with the same chance.

        Returns
        -------
        option
            One of them. The same options give the same choice throughout one decision.

        Examples
        --------
        >>> import gofish_lab as gl
        >>> views = []
        >>> class Watcher:
        ...     def ask(self, view):
        ...         views.append(view)
        ...         return (view.legal_asks or view.legal_answers)[0]
        ...     answer = ask
        >>> game = gl.replay([Watcher, "random"], game="quantum")
        >>> views[0].choice(views[0].legal_asks) in views[0].legal_asks
        True
        """
        return options[int(self.random * len(options))]

    def after(self, move: tuple[int, int] | bool) -> "View":
        """Look one move ahead, without changing this view.

        Parameters
        ----------
        move : (int, int) or bool
            The mover's ask as (target, suit), or their answer. It may make a paradox.

        Returns
        -------
        View
            The game after that move, from the same chair.

        Raises
        ------
        UsageError
            If the game is over, or the rules have no such move.

        Examples
        --------
        >>> import gofish_lab as gl
        >>> views = []
        >>> class Watcher:
        ...     def ask(self, view):
        ...         views.append(view)
        ...         return (view.legal_asks or view.legal_answers)[0]
        ...     answer = ask
        >>> game = gl.replay([Watcher, "random"], game="quantum")
        >>> asked = views[0].after((1, 0))
        >>> [asked.after(answer).winner for answer in (True, False)]
        [None, 0]
        """
        index = read_move(self._position, self._chair, move)
        history = recorded(self._history, self._position, index)
        position = engine.step(self._position, index)
        return View(position, history, self._chair, self._bits, self._policies)

    def _move_of(self, bot: "Bot") -> tuple[int, int] | bool:
        """Return the move that another bot would make as the mover."""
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
        """The chair of each seat."""
        return [(self._chair + seat) % self.players for seat in range(self.players)]

    def _seat(self, chair: int) -> int:
        """Return a chair's seat, counting clockwise from the viewer."""
        return (chair - self._chair) % self.players


class Bot(ABC):
    """A bot of the quantum game, as `gofish_lab.bot` returns it.

    Give it wherever a spec is taken, or call it on a view. Its `check` and `start` are private.

    Examples
    --------
    >>> import gofish_lab as gl
    >>> bot = gl.bot("lookahead", game="quantum")
    >>> bot
    <quantum bot lookahead(depth=2)>
    """

    label: Spec  # Its name and parameters as values. They are spelt only for output, by `name`.

    @property
    def name(self) -> str:
        """The bot's name in results.

        Examples
        --------
        >>> import gofish_lab as gl
        >>> bot = gl.bot("lookahead", game="quantum")
        >>> bot.name
        'lookahead(depth=2)'
        """
        return str(self.label)

    def __repr__(self) -> str:
        return f"<quantum bot {self.name}>"

    def check(self, rules: Rules, players: int) -> None:
        """Refuse a table at which this bot cannot play."""
        rules.check(players)

    @abstractmethod
    def start(self, rules: Rules, players: int) -> Policy:
        """Return the bot's policy for one chair of one game."""

    def __call__(self, view: View) -> tuple[int, int] | bool:
        """Return the move that this bot would make as the mover. `ask` and `answer` do the same.

        Parameters
        ----------
        view
            A view of the quantum game.

        Returns
        -------
        tuple or bool
            Its ``(target, suit)`` or its answer, whichever is due, as `View.after` takes it.

        Examples
        --------
        >>> import gofish_lab as gl
        >>> bot = gl.bot("lookahead", game="quantum")
        >>> class Copier:
        ...     def ask(self, view):
        ...         return bot(view)
        ...     answer = ask
        >>> gl.match(Copier, game="quantum", deals=2)["bot"].tolist()
        ['Copier']
        """
        if not isinstance(view, View):
            raise UsageError(f"a quantum bot takes a view of the quantum game, not {view!r:.60}")
        return view._move_of(self)  # noqa: SLF001

    ask = answer = __call__


def inside_of(view: View) -> tuple[Position, int]:
    """Return a view's position and chair, for this package."""
    return view._position, view._chair  # noqa: SLF001


def written_move(position: Position, chair: int, move: int) -> tuple[int, int] | bool:
    """Return a numbered move as seen from a chair."""
    target, suit = divmod(move, players := position.rules.players)
    return ((target - chair) % players, suit) if is_asking(position) else bool(move)


def read_move(position: Position, chair: int, move: object) -> int:
    """Return the number of a move that is written as seen from a chair.

    A move that makes a paradox is accepted, and any other illegal one is refused.
    """
    if position.reason != engine.PLAYING:
        raise UsageError("the game is over")
    if not is_asking(position):
        if isinstance(move, bool | np.bool_):
            return int(move)
        if isinstance(move, str) and move in ("yes", "no"):
            return int(move == "yes")
        raise UsageError(f"an answer must be True or False, not {move!r:.60}")
    players = position.rules.players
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
    if not engine.may_be_asked(position, target):
        raise UsageError(f"seat {seat} has no cards, and these rules forbid asking an empty hand")
    return target * players + suit


def _is_index(value: object) -> bool:
    """Say whether a value is a whole number, and not a truth value."""
    return isinstance(value, numbers.Integral) and not isinstance(value, bool)
