"""`position`."""

from __future__ import annotations

from functools import cached_property
from typing import TYPE_CHECKING, Unpack

from gofish_lab.api.result import Records
from gofish_lab.api.types import BotLike, Bots, Fields, RulesLike, StrPath
from gofish_lab.api.workers import with_worker_options
from gofish_lab.base import defaults
from gofish_lab.base.errors import whole_number
from gofish_lab.base.progress import progress_bar
from gofish_lab.base.worker_options import WorkerOptions
from gofish_lab.classic.engine.rules import RANK_NAMES
from gofish_lab.classic.notation.reconstruction import Reconstruction
from gofish_lab.classic.views.batched import View
from gofish_lab.classic.views.per_game import GameView
from gofish_lab.classic.views.shared import SharedView
from gofish_lab.report.tables.analysis import position_text
from gofish_lab.research import analysis
from gofish_lab.simd.streams import MAX_SEED

if TYPE_CHECKING:
    import pandas as pd


class Position:
    """Where a transcript ends, as the player who noted it down knows it.

    Attributes
    ----------
    me
        The name of that player.
    players
        The players' names by seat, so `me` is first.
    mover
        The name of the player who is to ask, or None once the game is over.
    view
        What `me` sees, as a `View` of this one game.

    Examples
    --------
    >>> import gofish_lab as gl
    >>> now = gl.position(gl.replay("sharp", players=3).transcript(ask=9))
    >>> now.mover == now.me
    True
    """

    def __init__(self, game: Reconstruction, seed: int) -> None:
        self._game = game
        self._seed = seed
        names, me, *_ = game.now.transcript
        seated = game.now.seated(seed=seed)
        mover = seated.tables.mover[0]
        self.me: str = names[me]
        self.players = game.now.transcript.by_seat(names)
        self.mover: str | None = names[mover] if mover >= 0 else None
        self.view: View = seated.border.view(chairs=me)

    @property
    def game_view(self) -> GameView:
        """What `me` sees, as a per-game bot would get it.

        Examples
        --------
        >>> import gofish_lab as gl
        >>> now = gl.position(gl.replay("sharp", players=3).transcript(ask=9))
        >>> now.game_view.hand.shape
        (13,)
        """
        return GameView(SharedView(self.view), 0)

    @cached_property
    def knowledge(self) -> pd.DataFrame:
        """What the table knows: `HOLDS`, `LACKS` or `UNKNOWN`, for each player and rank.

        Examples
        --------
        >>> import gofish_lab as gl
        >>> now = gl.position(gl.replay("sharp", players=3).transcript(ask=9))
        >>> now.knowledge.shape
        (3, 13)
        """
        import pandas as pd

        return pd.DataFrame(self.view.knowledge()[0], [*self.players], [*RANK_NAMES])

    def advice(self, bots: Bots = defaults.ADVISERS) -> dict[str, analysis.NamedAsk]:
        """Say what some bots would ask here.

        Parameters
        ----------
        bots
            A bot, or a list of them. A dict gives them display names.

        Returns
        -------
        dict
            Each bot's named tuple ``(target, rank)``, of names. It is empty unless `me` is to ask.

        Examples
        --------
        >>> import gofish_lab as gl
        >>> now = gl.position(gl.replay("sharp", players=3).transcript(ask=9))
        >>> target, rank = now.advice("sharp")["sharp"]
        >>> target in now.players
        True
        """
        return analysis.advice(self._game.now, bots, self._seed)

    @with_worker_options
    def asks(
        self,
        play_on: BotLike = defaults.PLAY_ON,
        field: Fields | None = None,
        *,
        samples: int = defaults.SAMPLES,
        lapse: float = defaults.LAPSE,
        **workers: Unpack[WorkerOptions],
    ) -> pd.DataFrame:
        """Rate each legal ask, by playing on from samples of the hidden cards.

        Parameters
        ----------
        play_on
            The bot that finishes each sampled game for `me`.
        field
            The bot that does so for the others, or each of them, as in ``"casual + sharp"``. It
            defaults to `play_on`.
        samples
            How many times the hidden cards are sampled. Every ask meets the same samples.
        lapse
            The part of the others' asks that is taken to be random. The rest are taken to be
            `field`'s, and so tell of their cards. At 1, nothing is read into their asks.
        **workers
            Where the games are played, such as ``jobs=2``. See `WorkerOptions`.

        Returns
        -------
        pandas.DataFrame
            A row for each ask, likeliest to win first, with its `hit_chance`, its chance to `win`,
            how far that is `behind` the top ask's, and a `verdict`.

        Examples
        --------
        >>> import gofish_lab as gl
        >>> now = gl.position(gl.replay("sharp", players=3).transcript(ask=9))
        >>> now.asks(samples=100)["win"].is_monotonic_decreasing
        True
        """
        rated = rate(self, play_on, field, samples, lapse, asks=True, review=False, **workers)
        return Records([row._asdict() for row in rated.asks], analysis.ASK_COLUMNS).frame()

    @with_worker_options
    def review(
        self,
        play_on: BotLike = defaults.PLAY_ON,
        field: Fields | None = None,
        *,
        samples: int = defaults.SAMPLES,
        lapse: float = defaults.LAPSE,
        **workers: Unpack[WorkerOptions],
    ) -> pd.DataFrame:
        """Rate each earlier ask by `me`, as `asks` would have rated it at the time.

        Parameters
        ----------
        play_on
            The bot that finishes each sampled game for `me`.
        field
            The bot that does so for the others, or each of them, as in ``"casual + sharp"``. It
            defaults to `play_on`.
        samples
            How many times the hidden cards are sampled. Every ask meets the same samples.
        lapse
            The part of the others' asks that is taken to be random. The rest are taken to be
            `field`'s, and so tell of their cards. At 1, nothing is read into their asks.
        **workers
            Where the games are played, such as ``jobs=2``. See `WorkerOptions`.

        Returns
        -------
        pandas.DataFrame
            A row for each earlier ask, with its `line`, the columns of `asks`, and the top ask.

        Examples
        --------
        >>> import gofish_lab as gl
        >>> now = gl.position(gl.replay("sharp", players=3).transcript(ask=9))
        >>> now.review(samples=100)["line"].is_monotonic_increasing
        True
        """
        rated = rate(self, play_on, field, samples, lapse, asks=False, review=True, **workers)
        return Records([row.record() for row in rated.earlier], analysis.REVIEW_COLUMNS).frame()

    def __repr__(self) -> str:
        return position_text(self._game.now)


@with_worker_options
def rate(
    where: Position,
    play_on: BotLike,
    field: Fields | None,
    samples: int,
    lapse: float,
    *,
    asks: bool,
    review: bool,
    **workers: Unpack[WorkerOptions],
) -> analysis.Rated:
    """Rate a position's legal asks, its player's earlier asks, or both, on one set of workers."""
    game, seed = where._game, where._seed  # noqa: SLF001
    with (
        analysis.open_analyst(game, play_on, field, samples, lapse, seed, workers) as analyst,
        progress_bar("Analysing") as on_progress,
    ):
        legal = analyst.asks(game.now, on_progress) if asks else []
        earlier = analyst.review(game, on_progress) if review else []
    return analysis.Rated(game, analyst, legal, earlier)


def position(
    text_or_path: StrPath, *, rules: RulesLike | None = None, seed: int = defaults.SEED
) -> Position:
    """Read a game as one player noted it down, to ask what they should do next.

    Parameters
    ----------
    text_or_path
        A transcript's path, or its text, which has a line break.
    rules
        A rule set to use in place of the transcript's own.
    seed
        It fixes the samples of the hidden cards, and how bots break ties.

    Returns
    -------
    Position
        Where the game stands, with `advice`, `asks` and `review`.

    Raises
    ------
    UsageError
        For a mistake, or a game that cannot have happened. The message gives the line.

    Examples
    --------
    >>> import gofish_lab as gl
    >>> print(gl.position(gl.replay("sharp", players=3).transcript(ask=9)))
    After 8 asks, under standard rules. ...
    """
    game = analysis.read_game(text_or_path, rules)
    return Position(game, whole_number("seed", seed, 0, MAX_SEED))
