"""The games of costly bots, kept as they were played: a line of JSON for each."""

import contextlib
import functools
import json
import zlib
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import cast

from gofish_lab.base import defaults
from gofish_lab.base.errors import UsageError
from gofish_lab.base.progress import notify
from gofish_lab.base.specs import Spec
from gofish_lab.classic.bots.memory.bot import memory_bot
from gofish_lab.classic.bots.programs.code import ProgramCode
from gofish_lab.classic.bots.protocol import Bot, GameAsks
from gofish_lab.classic.engine.rules import ENGINE_VERSION, Rules
from gofish_lab.classic.knowledge.memory import checked_params, memory_of, params_of
from gofish_lab.loading import reads
from gofish_lab.loading.code import UserCode
from gofish_lab.loading.digests import digest

FORMAT_VERSION = 1

# What all versions of some bots' code share in a seating: their names, rules, seed and seating.
Heading = tuple[tuple[str, ...], str, int, int]


@dataclass(kw_only=True)
class KeptGame:
    """One finished game. Its deck follows from its seed and deal, so its asks are all the rest."""

    format_version: int = FORMAT_VERSION
    bots: list[str]  # by chair
    limits: list[Mapping[str, object]]  # on each one's memory
    rules: str
    seed: int
    seating: int
    deal: int
    asks: GameAsks
    files: list[dict[str, str]]  # by chair: the digests of those that its bot had read
    checksum: int = 0

    def true_checksum(self) -> int:
        """Return the checksum of all that makes the game."""
        game = self.rules, self.seed, self.seating, self.deal, self.asks
        return zlib.crc32(json.dumps([*game, self.limits, self.files]).encode())

    def stand_ins(self, names: Sequence[str]) -> list[Bot]:
        """Return bots with these names that repeat the game, and need none of its bots' code."""
        scripts = {(self.seating, self.deal): self.asks}
        memories = (memory_of(checked_params(limits)) for limits in self.limits)
        return [replace(bot, scripts=scripts) for bot in map(memory_bot, names, memories)]


class KeptGames:
    """The file of one seating's games. It lies beside its first costly bot, and only grows."""

    def __init__(self, chairs: Sequence[Bot], rules: Rules, seed: int, seating: int) -> None:
        self._chairs = chairs
        self._rules = str(rules)
        self._seed = int(seed)
        self._seating = int(seating)
        table = ENGINE_VERSION, self._rules, self._seed, self._seating, [*map(_identity, chairs)]
        name = digest(json.dumps(table, sort_keys=True, default=str).encode())
        self.path = folder_of(next(bot for bot in chairs if bot.is_costly)) / f"{name}.jsonl"
        names = tuple(bot.name for bot in chairs)
        self.heading: Heading = names, self._rules, self._seed, self._seating

    def read(self) -> dict[int, KeptGame]:
        """Return the kept games by deal."""
        return self.still_valid(read_games(self.path))

    def still_valid(self, games: Sequence[KeptGame]) -> dict[int, KeptGame]:
        """Return by deal the last of some games whose bots would now read the same files."""
        changes = self.changed_files(games)
        return {game.deal: game for game, files in zip(games, changes, strict=True) if not files}

    def changed_files(self, games: Sequence[KeptGame]) -> list[set[str]]:
        """Return for each of some games the files that its bots had read, and that have changed."""
        changes = [set[str]() for _ in games]
        for chair, bot in enumerate(self._chairs):
            if bot.code:
                by_game = _changed_files(bot.code, [game.files[chair] for game in games])
                for files, more in zip(changes, by_game, strict=True):
                    files.update(more)
        return changes

    @contextlib.contextmanager
    def locked(self) -> Iterator[None]:
        """Wait for any other run that is playing these games, and keep the next one waiting."""
        import filelock  # Every match imports this module, and few need a lock.

        lock = filelock.FileLock(self.path.with_suffix(".lock"))
        with reads.unrecorded():
            try:
                held = lock.acquire(blocking=False)
            except filelock.Timeout:
                notify("Another run is playing the same games. This one waits, to use them too.")
                held = lock.acquire()
        with held:
            yield

    def add(self, deal: int, asks: GameAsks) -> None:
        """Keep a game that the bots have just played."""
        codes = [bot.code for bot in self._chairs]
        game = KeptGame(
            bots=[bot.name for bot in self._chairs],
            limits=[params_of(bot.memory) for bot in self._chairs],
            rules=self._rules,
            seed=self._seed,
            seating=self._seating,
            deal=deal,
            asks=asks,
            files=[code.load().workspace.reads.digests.copy() if code else {} for code in codes],
        )
        game.checksum = game.true_checksum()
        self.append([game])

    def append(self, games: Iterable[KeptGame]) -> None:
        """Add games to the file in one write, so that no other thread's come between."""
        with reads.unrecorded():
            self.path.parent.mkdir(exist_ok=True)
            with self.path.open("ab") as file:
                file.write(as_lines(games))


def folder_of(bot: Bot) -> Path:
    """Return the folder in which a costly bot's games are kept."""
    return Path(cast(UserCode, bot.code).origin.home, defaults.KEPT_GAMES)


def as_lines(games: Iterable[KeptGame]) -> bytes:
    """Return a line for each game. Its line break comes first, to end any that a kill cut short."""
    lines = (json.dumps(vars(game), separators=(",", ":")) for game in games)
    return "".join(f"\n{line}" for line in lines).encode()


def read_games(path: Path) -> list[KeptGame]:
    """Return the sound games in a file, which may be missing."""
    with reads.unrecorded():
        return [game for _, game in numbered_games(path) if game] if path.is_file() else []


def headings_in(folder: Path) -> set[Heading]:
    """Return the heading of each file of kept games in a folder."""
    headings = set()
    with reads.unrecorded():
        for path in folder.glob("*.jsonl"):
            with contextlib.suppress(OSError, UsageError):
                if game := next((game for _, game in numbered_games(path) if game), None):
                    headings.add((tuple(game.bots), game.rules, game.seed, game.seating))
    return headings


def numbered_games(path: Path) -> Iterator[tuple[int, KeptGame | None]]:
    """Yield each line's number and its game, which is None if it is damaged or cut short."""
    for number, line in enumerate(path.read_bytes().splitlines(), 1):
        if not line.strip():
            continue
        try:
            keys = json.loads(line)
            is_newer = keys["format_version"] > FORMAT_VERSION
            game = None if is_newer else _validator()(keys)
        except (ValueError, LookupError, TypeError):
            yield number, None
            continue
        if game is None:
            raise UsageError(f"{path} is from a newer gofish-lab; upgrade to use it")
        yield number, game if game.checksum == game.true_checksum() else None


@functools.cache
def _validator() -> Callable[[object], KeptGame]:
    """Return the function that checks a line's keys and makes its game."""
    from pydantic import TypeAdapter  # It would slow the start of every match.

    return TypeAdapter(KeptGame).validate_python


def _identity(bot: Bot) -> object:
    """Return what tells a bot from all others, however it is named and wherever it is moved."""
    if bot.lapse:
        return _identity(replace(bot, lapse=0)), float(bot.lapse)
    limits = params_of(bot.memory)
    code = bot.code
    if code is None:
        return bot.fingerprint or bot.name, limits
    if isinstance(code, ProgramCode):
        return bot.fingerprint, code.given
    if code.spec is None:
        return bot.fingerprint, limits, code.tuned
    bare = replace(code, spec=Spec(code.spec.name))
    usual = {key: repr(_tidy(parameter.default)) for key, parameter in bare.parameters().items()}
    params = {key: _tidy(value) for key, value in code.spec.params.items()}
    given = {
        key: value
        for key, value in params.items()
        if repr(value) != usual.get(key) and value not in code.files  # The fingerprint has those.
    }
    return bot.fingerprint, limits, code.spec.name.rpartition(":")[2], given


def _tidy(value: object) -> object:
    """Return a parameter's value, with 1 for 1.0, since either spelling makes the same bot."""
    return int(value) if isinstance(value, float) and value.is_integer() else value


def _changed_files(code: UserCode, seen: Sequence[dict[str, str]]) -> list[list[str]]:
    """Return the changed ones among the files that a bot had read by each of its games.

    A file that it went on to write is its own, such as a cache, and does not count.
    """
    changed = functools.cache(lambda name, was: code.changed_files({name: was}))
    written: set[str] = set()
    found = []
    with reads.unrecorded():
        for files in reversed(seen):
            written.update(name for name, was in files.items() if was == reads.WRITTEN)
            inputs = files.keys() - written
            found.append([file for name in inputs for file in changed(name, files[name])])
    return found[::-1]
