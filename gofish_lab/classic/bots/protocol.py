"""What every bot is, built in or not: a named way to score the asks in a batch of views."""

import uuid
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple, TypeAlias, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray

from gofish_lab.base.errors import BotError, Fault, UsageError
from gofish_lab.base.specs import Spec
from gofish_lab.classic.bots.choosing import picked_ask
from gofish_lab.classic.engine.rules import RANKS, Rules
from gofish_lab.classic.knowledge.luck import lapse_ticket, tickets_under
from gofish_lab.classic.knowledge.memory import UNLIMITED, Memory
from gofish_lab.classic.views.batched import View, batch_of, info_of, limit_of, read_only
from gofish_lab.classic.views.packed import Needs
from gofish_lab.classic.views.per_game import Ask, GameView, alone
from gofish_lab.loading.code import UserCode
from gofish_lab.simd.floats import FloatRows

Policy: TypeAlias = Callable[[View], ArrayLike]
Scores: TypeAlias = NDArray[np.number]  # (games, players, 13)
GameAsks: TypeAlias = list[tuple[int, int]]  # the target's chair and the rank of each, in one game

# Types of score that are not converted first. Each costs a short compile.
_AS_THEY_ARE = np.dtype(np.float32), np.dtype(np.int64), np.dtype(np.float64)


class ProtocolError(Exception):
    """A breach of the protocol, in one game of a view if `game` is given."""

    def __init__(
        self,
        message: str,
        game: int | None = None,
        *,
        has_cure: bool = False,
        details: Sequence[str] = (),
    ) -> None:
        super().__init__(message)
        self.game = game
        self.has_cure = has_cure
        self.details = details


class Scorer(NamedTuple):
    """A bot as machine code, which the fused loop can call."""

    kernel: Any  # (PackedView, data, scores, marks): it marks the best asks. `scores` may be empty.
    data: FloatRows  # its weights or parameters
    needs: Needs


def _plays_anywhere(rules: Rules, players: int) -> None:
    pass


@dataclass(frozen=True, eq=False)
class Bot:
    """A bot of the classic game, as `bot`, `limit`, `train` and others return it.

    Give it wherever a spec is taken, or call it on a view. Only `name`, `compiled` and the call are
    public: the fields are for the tournament.

    Examples
    --------
    >>> import gofish_lab as gl
    >>> gl.limit("sharp", events=6)
    <bot limit(bot=sharp, events=6)>
    """

    label: Spec  # Its name and parameters as values. They are spelt only for output, by `name`.
    start: Callable[[], Policy]  # Called for each chair of each batch of games.
    fingerprint: str = ""  # Of any code and files from outside this package.
    stateless: bool = True
    spec: str | None = None  # Names it from any folder. An object from Python has none.
    is_named: bool = False  # It was made from a spec, and stands for that spec.
    memory: Memory = UNLIMITED  # What it may recall.
    lapse: float = 0.0  # The chance that an ask is any legal one, whatever its policy prefers.
    inner: "Bot | None" = None  # The bot under its outermost `limit`, if it is a limit.
    deduces: bool = False  # A built-in bot that needs the log, which no memory model keeps.
    # For the fused loop, a bot is a memory bot or has a scorer. It plays alike through `start`.
    is_memory_bot: bool = False
    scorer: Callable[[Rules, int], Scorer] | None = None  # given the rules and the table's size
    logits: Callable[[View], Scores] | None = None  # if it draws its ask from their softmax
    check: Callable[[Rules, int], None] = _plays_anywhere  # It raises if the bot cannot play.
    code: UserCode | None = None  # if it is a user's
    most_games: int | None = None  # that it should be given at once
    concurrency: int | None = None  # The most calls at once, of a per-game bot that is slow.
    is_costly: bool = False
    # By seating and deal: games that it has played, which tables repeat without calling any bot.
    scripts: Mapping[tuple[int, int], GameAsks] | None = None

    @cached_property
    def name(self) -> str:
        """The bot's name in results. For a built-in bot, or one from a file, that is a spec.

        Examples
        --------
        >>> import gofish_lab as gl
        >>> gl.bot("Memory(turns=3, events=6)").name
        'memory(events=6, turns=3)'
        """
        return str(self.label)

    @property
    def compiled(self) -> bool:
        """Whether it plays as machine code, so that threads can stand in for processes.

        Examples
        --------
        >>> import gofish_lab as gl
        >>> gl.bot("sharp").compiled
        True
        """
        return self.is_memory_bot or self.scorer is not None

    @cached_property
    def _key(self) -> uuid.UUID:
        """What a batch files this bot's policies under. A copy of the bot has the same."""
        return uuid.uuid4()

    def __repr__(self) -> str:
        return f"<bot {self.name}>"

    @overload
    def __call__(self, view: View) -> NDArray[np.float64]: ...

    @overload
    def __call__(self, view: GameView) -> Ask: ...

    def __call__(self, view: View | GameView) -> NDArray[np.float64] | Ask:
        """Say how it would play in a view.

        Parameters
        ----------
        view
            A batched `View`, or the `GameView` of one game.

        Returns
        -------
        numpy.ndarray or tuple
            For a `View`, its score for each ask, as (games, players, 13). For a `GameView`, the
            ``(target, rank)`` that it asks.

        Examples
        --------
        >>> import gofish_lab as gl
        >>> view = gl.replay("sharp", players=3).view(1)
        >>> gl.bot("sharp")(view).shape
        (1, 3, 13)
        """
        if isinstance(view, GameView):
            return picked_ask(one := alone(view), self._scores(one))
        if not isinstance(view, View):
            raise UsageError(f"{self.name} takes a view of the classic game, not {view!r:.60}")
        return self._scores(view)

    def _scores(self, view: View) -> NDArray[np.float64]:
        """Score a view's asks. As at a table, the bot starts once for each chair of each batch."""
        policies = batch_of(view).policies
        if not self.stateless and limit_of(view) != UNLIMITED:
            raise UsageError(f"{self.name} could keep old views, so it takes none under a limit")
        scores, chairs = np.empty((len(view), view.players, RANKS)), set(view.chair.tolist())
        for chair in chairs:
            games = slice(None) if len(chairs) == 1 else view.chair == chair
            part = view if len(chairs) == 1 else view[games]
            if (self._key, chair) not in policies:
                policies[self._key, chair] = StartedPolicy(self)
            try:
                scores[games] = checked_scores(policies[self._key, chair](part), part)
            except ProtocolError as breach:
                fault = Fault(f"bot {self.name} {breach}", tuple(breach.details))
                raise BotError.of(fault) from breach.__cause__
        if self.lapse:
            with np.errstate(over="ignore"):  # The generator's arithmetic is meant to wrap.
                scores[lapse_ticket(info_of(view)["luck"]) < tickets_under(self.lapse)] = 0
        return scores


class StartedPolicy:
    """A bot's policy for one chair of one batch. A copy or a pickle has notes of its own."""

    def __init__(self, bot: Bot) -> None:
        self._bot = bot
        self._policy: Policy | None = bot.start()

    def __call__(self, view: View) -> ArrayLike:
        if self._policy is None:
            self._policy = self._bot.start()
        return self._policy(view)

    def __getstate__(self) -> dict[str, object]:
        """Leave out a stateless policy, which may be a closure or machine code, to start anew."""
        return {"_bot": self._bot, "_policy": None if self._bot.stateless else self._policy}


def is_costly(bot: object) -> bool:
    """Say whether a bot, of either game, plays each game once and keeps it."""
    return isinstance(bot, Bot) and bot.is_costly


def is_slow(bot: object) -> bool:
    """Say whether a bot, of either game, has its games played ahead: see `ahead.py`."""
    return isinstance(bot, Bot) and (bot.is_costly or bot.concurrency is not None)


def through_views(bot: Bot) -> Bot:
    """Return the same bot without its shortcut to the fused loop, so that it gets views."""
    return replace(bot, is_memory_bot=False, scorer=None)


def checked_scores(result: object, view: View) -> Scores:
    """Take what a bot returned as scores, or raise `ProtocolError`."""
    full = len(view), view.players, RANKS
    if type(result) is np.ndarray and result.shape == full and result.dtype in _AS_THEY_ARE:
        scores = read_only(np.ascontiguousarray(result))
    else:
        scores = _in_shape(result, view, full)
    if scores.dtype.kind == "f" and np.isnan(scores).any():
        game, target, rank = np.argwhere(np.isnan(scores))[0]
        raise ProtocolError(
            f"returned NaN as the score for target {target}, rank {rank}", int(game)
        )
    return scores


def _in_shape(result: object, view: View, full: tuple[int, ...]) -> Scores:
    """Broadcast a bot's result to a score for each ask, or say what is wrong with it."""
    wanted = f"scores of shape (games, players, 13), here {full}, where any axis may have length 1"
    try:
        scores = np.asarray(result)
    except (TypeError, ValueError, RuntimeError) as error:
        raise ProtocolError(
            f"returned something that is not an array ({error}); expected {wanted}"
        ) from None
    if isinstance(result, tuple) and len(result) == 2 and scores.ndim != 3:
        raise ProtocolError(
            "returned a pair; a bot that returns (target, rank) needs @gl.per_game",
            has_cure=True,
        )
    if scores.dtype.kind not in "biuf":
        raise ProtocolError(f"returned {result!r:.60}; expected real numbers: {wanted}")
    if scores.ndim != 3 or any(n not in (1, size) for n, size in zip(scores.shape, full)):  # noqa: B905
        hints = {
            (len(view), RANKS): ". To score ranks alone, return scores[:, None, :]",
            (len(view), view.players): ". To score targets alone, return scores[:, :, None]",
            (RANKS,): ". To score ranks alike in every game, return scores[None, None, :]",
        }
        raise ProtocolError(
            f"returned shape {scores.shape}; expected {wanted}{hints.get(scores.shape, '')}"
        )
    return read_only(np.ascontiguousarray(np.broadcast_to(scores, full), np.float64))
