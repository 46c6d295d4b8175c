"""What is kept in the user's data folder: settings, games in progress and finished games.

Every game is a small JSON file of its own, so damage to one cannot reach another.
"""

import contextlib
import datetime
import itertools
import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Literal, Self, TypeVar

import platformdirs
from pydantic import AfterValidator, Field, model_validator

from gofish_lab.base import defaults
from gofish_lab.base.errors import UsageError
from gofish_lab.classic.engine.rules import CARDS, MAX_PLAYERS, RANKS, parse_rules
from gofish_lab.classic.knowledge.memory import checked_params
from gofish_lab.play import data_files
from gofish_lab.play.data_files import DataFile
from gofish_lab.simd.streams import MAX_SEED

_SETTINGS = "settings.json", "gofish-lab-settings.json"
_ID = r"[\w-]{1,60}"

Chair = Annotated[int, Field(ge=0, lt=MAX_PLAYERS)]
Rank = Annotated[int, Field(ge=0, lt=RANKS)]
Seed = Annotated[int, Field(ge=0, le=MAX_SEED)]
RulesSpec = Annotated[str, AfterValidator(lambda spec: str(parse_rules(spec)))]
Opponents = Annotated[list[str], Field(min_length=1, max_length=MAX_PLAYERS - 1)]
Limits = Annotated[dict[str, object], AfterValidator(checked_params)]
Pace = Literal["slow", "normal", "fast", "instant"]


class Settings(DataFile):
    bots: Opponents = Field(default=["steady"])
    rules: RulesSpec = defaults.RULES
    panel: bool = True
    pace: Pace = "normal"
    sound: bool = False


class SavedGame(DataFile):
    """A game in progress. With its deck and all asks, it resumes as it stood under any bots."""

    id: Annotated[str, Field(pattern=f"^{_ID}$")]
    bots: Opponents  # clockwise from the person
    rules: RulesSpec
    daily: datetime.date | None
    chair: Chair
    seed: Seed
    deal: Seed
    deck: Annotated[list[Rank], Field(min_length=8, max_length=CARDS)]
    asks: list[tuple[Chair, Rank]]


class FinishedGame(DataFile):
    bots: Opponents
    rules: RulesSpec
    daily: datetime.date | None
    chair: Chair
    books: list[int]
    share: Annotated[float, Field(ge=0, le=1)]


class PastGame(SavedGame, FinishedGame):
    """A finished game in full, so that its replay needs none of its bots."""

    counts: bool  # unless it repeated a daily deal
    ended: datetime.date
    limits: list[Limits]  # on each bot's memory

    @model_validator(mode="after")
    def _covers_the_table(self) -> Self:
        """Refuse a game whose lists do not all fit one size of table."""
        if not self.chair < len(self.books) == len(self.bots) + 1 == len(self.limits) + 1:
            raise ValueError("its lists are for tables of different sizes")
        return self


G = TypeVar("G", bound=SavedGame)


class Saves:
    def __init__(self) -> None:
        named = os.environ.get("GOFISH_LAB_DATA")
        self.folder = Path(named or platformdirs.user_data_dir("gofish-lab"))
        self._games, self._record = self.folder / "games", self.folder / "record"
        self._past = self.folder / "past"

    def settings(self) -> Settings:
        return data_files.read(self._settings, Settings) or Settings()

    def keep_settings(self, settings: Settings) -> None:
        """Save the settings."""
        data_files.write(self._settings, settings)

    def change_settings(self, **changes: object) -> None:
        """Save some settings, leaving the rest as on disk, where another window may change them."""
        self.keep_settings(self.settings().model_copy(update=changes))

    def games(self) -> list[SavedGame]:
        """Return the games in progress, the most recently played first."""
        return list(_latest_first(self._games, SavedGame))

    def past_games(self, most: int | None = None) -> list[PastGame]:
        return list(itertools.islice(_latest_first(self._past, PastGame), most))

    def game(self, id: str) -> SavedGame | None:
        """Return the game in progress with this id, if there is one."""
        return _read_game(self._games, id, SavedGame)

    def past_game(self, id: str) -> PastGame | None:
        """Return a finished game, if it is kept. For a daily deal, it is the latest attempt."""
        return _read_game(self._past, [id, *self._attempts(id)][-1], PastGame)

    def keep(self, game: SavedGame) -> None:
        """Save a game in progress."""
        data_files.write(self._games / f"{game.id}.json", game)

    def drop(self, game: SavedGame) -> None:
        """Delete a game in progress."""
        (self._games / f"{game.id}.json").unlink(missing_ok=True)

    def set_aside(self, game: SavedGame) -> None:
        """Rename the file of a game that has turned out to be damaged."""
        folder = self._past if isinstance(game, PastGame) else self._games
        data_files.set_aside(folder / f"{game.id}.json")

    def finish(self, game: SavedGame, finished: FinishedGame, limits: list[Limits]) -> PastGame:
        """Add a game to the record, unless it is there: each day's daily deal counts once."""
        if is_new := not self.is_counted(game.id):
            data_files.write(self._record / f"{game.id}.json", finished)
        id = f"{game.id}-{len(self._attempts(game.id)) + 1}" if game.daily else game.id
        past = PastGame(
            **dict(game.model_copy(update={"id": id})) | dict(finished),
            counts=is_new or not game.daily,
            ended=datetime.date.today(),
            limits=limits,
        )
        data_files.write(self._past / f"{id}.json", past)
        self.drop(game)
        return past

    def is_counted(self, id: str) -> bool:
        """Say whether the record has this game.

        A damaged entry is set aside, and does not count.
        """
        path = self._record / f"{id}.json"
        with contextlib.suppress(UsageError):  # An entry from a newer release stands.
            data_files.read(path, FinishedGame)
        return path.exists()

    def record(self) -> list[FinishedGame]:
        """Return the finished games that count towards the person's record."""
        paths = sorted(self._record.glob("*.json"))
        return [game for path in paths if (game := data_files.read(path, FinishedGame))]

    def reset(self) -> None:
        """Delete all our files, unless one is from a newer release. Others' files stay."""
        patterns: list[tuple[Path, str, type[DataFile]]] = [
            *((self.folder, name, Settings) for name in _SETTINGS),
            (self._games, "*.json", SavedGame),
            (self._record, "*.json", FinishedGame),
            (self._past, "*.json", PastGame),
        ]
        paths = [
            path
            for folder, name, kind in patterns
            for path in (*folder.glob(name), *folder.glob(f"{name}.damaged*"))
            if data_files.is_ours(path, kind)
        ]
        for path in paths:
            data_files.check_not_newer(path)
        for path in paths:
            path.unlink()

    @property
    def _settings(self) -> Path:
        """The file of settings, which has a longer name where the usual one is somebody else's."""
        usual, other = (self.folder / name for name in _SETTINGS)
        is_taken = usual.exists() and not data_files.is_ours(usual, Settings)
        return other if is_taken or other.exists() else usual

    def _attempts(self, id: str) -> list[str]:
        """Return the past games of a daily deal, each of which has an id of its own."""
        ids = (f"{id}-{n}" for n in itertools.count(1))
        return list(itertools.takewhile(lambda id: _has_game(self._past, id), ids))


def _latest_first(folder: Path, kind: type[G]) -> Iterator[G]:
    """Yield the sound games in a folder, the most recently written first."""
    paths = sorted(folder.glob("*.json"), key=lambda path: -path.stat().st_mtime_ns)
    return filter(None, (_read_game(folder, path.stem, kind) for path in paths))


def _has_game(folder: Path, id: str) -> bool:
    return bool(re.fullmatch(_ID, id)) and (folder / f"{id}.json").exists()


def _read_game(folder: Path, id: str, kind: type[G]) -> G | None:
    """Read the game with this id from a folder, or return None if it has no sound one."""
    game = data_files.read(folder / f"{id}.json", kind) if _has_game(folder, id) else None
    return game if game and game.id == id else None
