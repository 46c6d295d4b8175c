"""A game as one player saw it, from a transcript or from the games that a costly bot has kept."""

import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from gofish_lab.base.errors import UsageError, suggest
from gofish_lab.base.names import folded
from gofish_lab.base.progress import logger
from gofish_lab.classic.bots.kept import KeptGame, numbered_games
from gofish_lab.classic.bots.protocol import GameAsks
from gofish_lab.classic.bots.registry import is_built_in
from gofish_lab.classic.bots.seated import as_script, seat
from gofish_lab.classic.engine.rules import Rules, parse_rules
from gofish_lab.classic.notation.reconstruction import Moment


class SeenGame(NamedTuple):
    """One player's game. Its deck has that player's true cards, and any others that fit."""

    player: str
    rules: Rules
    players: int
    chair: int
    deck: Sequence[int]
    asks: GameAsks

    @classmethod
    def of(cls, player: str, moment: Moment) -> "SeenGame":
        """Return the game of a transcript, up to some moment."""
        names, me, rules, *_ = moment.transcript
        asks = [(note.target, note.rank) for note in moment.asks]
        return cls(player, rules, len(names), me, moment.deck, asks)


class Reading:
    """What the user wants of some games, and the faults that have been found in them."""

    def __init__(self, players: Iterable[str], rules: Rules | None) -> None:
        self.rules = rules  # in place of those that a transcript or a table gives
        self.faults: list[str] = []
        self._wanted = {folded(name): name for name in players}
        self._seen: dict[str, str] = {}
        self.kept_asks: dict[object, GameAsks] = {}  # by table and deal, in earlier files

    def wants(self, name: str, *, by_default: bool = True) -> bool:
        """Say whether to fit a player: if it was named, or else as is usual for its source."""
        self._seen.setdefault(folded(name), name)
        return folded(name) in self._wanted if self._wanted else by_default

    def check_players(self) -> None:
        """Raise `UsageError` if a player was named who is in none of the games."""
        for key, name in self._wanted.items():
            if key not in self._seen:
                raise UsageError(
                    f"no game gives the cards of {name!r}; {suggest(name, self._seen.values())}"
                )


def writer_of(moment: Moment) -> str:
    """Return the name of a transcript's writer, less any chair that `replay` added to it."""
    names, me, *_ = moment.transcript
    is_numbered = all(re.fullmatch(f".+-{chair}", name) for chair, name in enumerate(names))
    return names[me].rpartition("-")[0] if is_numbered else names[me]


def check_playable(game: SeenGame, where: str) -> None:
    """Raise `UsageError`, starting with `where`, unless the engine can play a stored game."""
    try:
        seated = seat([None] * game.players, game.rules, 0, [0], 0, [game.deck])
        seated.replay(as_script([game.asks]))
    except ValueError as error:
        raise UsageError(f"{where}: this game cannot have happened: {error}") from None


def read_kept_games(path: Path, reading: Reading) -> Iterator[SeenGame]:
    """Yield the games in a file of kept games, for each bot in them that is not built in."""
    latest: dict[object, tuple[int, KeptGame]] = {}  # A deal is played again if a file changes.
    for number, kept in numbered_games(path):
        if kept:
            latest[*kept.bots, kept.rules, kept.seed, kept.seating, kept.deal] = number, kept
        else:
            logger.warning(f"{path}: line {number} is no sound kept game, and is left out")
    asks = {key: kept.asks for key, (_, kept) in latest.items()}
    if any(reading.kept_asks.get(key, own) != own for key, own in asks.items()):
        logger.warning(
            f"{path} plays another file's deals differently, so it may be of another version of "
            "the bot; they are fitted as one player"
        )
    reading.kept_asks |= asks
    for number, kept in latest.values():
        rules = parse_rules(kept.rules)
        players = len(kept.bots)
        deck = seat([None] * players, rules, kept.seed, [kept.deal]).tables.decks[0].tolist()
        for chair, name in enumerate(kept.bots):
            if reading.wants(name, by_default=not is_built_in(name)):
                game = SeenGame(name, rules, players, chair, deck, kept.asks)
                check_playable(game, f"{path}: line {number}")
                yield game
