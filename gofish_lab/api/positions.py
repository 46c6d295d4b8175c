"""`position`."""

from contextlib import AbstractContextManager
from os import PathLike

import pandas as pd

from gofish_lab.base import defaults
from gofish_lab.base.progress import progress_bar
from gofish_lab.classic.engine.rules import RANK_NAMES
from gofish_lab.classic.notation.reconstruction import Reconstruction
from gofish_lab.classic.views.per_game import GameView, SharedView
from gofish_lab.report.analysis import position_text
from gofish_lab.research import analysis
from gofish_lab.tournament.workers import WorkerOptions


class Position:
    """Where a transcript ends, as its writer, `me`, knows it.

    `view` is a `View` of this one game, and `game_view` is what a per-game bot gets. `players` has
    the names by seat, so `me` is first. `mover` is who is to ask, or None once the game is over.
    `knowledge` is the memory panel, as a DataFrame of HOLDS, LACKS and UNKNOWN.
    """

    def __init__(self, game: Reconstruction, seed: int) -> None:
        (names, me, *_), seated = game.now.transcript, game.now.seated(seed=seed)
        self._game, self._seed, mover = game, seed, seated.tables.mover[0]
        self.players, self.me = game.now.transcript.by_seat(names), names[me]
        self.mover = names[mover] if mover >= 0 else None
        self.view = seated.border.view(chairs=me)
        self.knowledge = pd.DataFrame(self.view.knowledge()[0], [*self.players], [*RANK_NAMES])

    @property
    def game_view(self) -> GameView:
        return GameView(SharedView(self.view), 0)

    def advice(self, bots: object = defaults.ADVISERS) -> dict[str, analysis.NamedAsk]:
        """What a bot, or each of a list or dict, would ask: `{bot: (target, rank)}`, by name."""
        return analysis.advice(self._game.now, bots, self._seed)

    def asks(
        self,
        play_on: object = defaults.PLAY_ON,
        field: object = None,
        *,
        samples: int = defaults.SAMPLES,
        jobs: int | None = None,
    ) -> pd.DataFrame:
        """Each legal ask's chances of a hit and of winning, on shared samples of the hidden cards.

        `play_on` finishes each game for `me`, and for the others too unless there is a `field`.
        """
        with (
            self._analyst(play_on, field, samples, jobs) as analyst,
            progress_bar("Analysing") as on_progress,
        ):
            rows = analyst.asks(self._game.now, on_progress)
        return pd.DataFrame(rows, columns=analysis.ASK_COLUMNS)

    def review(
        self,
        play_on: object = defaults.PLAY_ON,
        field: object = None,
        *,
        samples: int = defaults.SAMPLES,
        jobs: int | None = None,
    ) -> pd.DataFrame:
        """A row for each earlier ask by `me`, as `asks` would have rated it at the time."""
        with (
            self._analyst(play_on, field, samples, jobs) as analyst,
            progress_bar("Reviewing") as on_progress,
        ):
            review = analyst.review(self._game, on_progress)
        return pd.DataFrame([row.record() for row in review], columns=analysis.REVIEW_COLUMNS)

    def __repr__(self) -> str:
        return position_text(self._game.now)

    def _analyst(
        self, play_on: object, field: object, samples: int, jobs: int | None
    ) -> AbstractContextManager[analysis.Analyst]:
        options = WorkerOptions(jobs)
        return analysis.open_analyst(self._game, play_on, field, samples, self._seed, options)


def position(
    text_or_path: str | PathLike[str], *, rules: object = None, seed: int = defaults.SEED
) -> Position:
    """Read a game as one player noted it down: a file's path, or text that has a line break.

    `rules` replaces the transcript's own. `seed` fixes the samples, and how bots break ties.
    A mistake, or a game that cannot have happened, raises `UsageError` with its line number.
    """
    return Position(analysis.read_game(text_or_path, rules), analysis.checked_seed(seed))
