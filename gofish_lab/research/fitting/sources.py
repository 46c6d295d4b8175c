"""Finding and reading all the games that a user gives."""

import os
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import TypeAlias

from gofish_lab.base.errors import UsageError
from gofish_lab.base.names import folded
from gofish_lab.base.progress import OnProgress, logger, notify
from gofish_lab.base.text import counted, listed, printable
from gofish_lab.research.analysis import read_game
from gofish_lab.research.arrow import PARQUET
from gofish_lab.research.fitting import table_rows
from gofish_lab.research.fitting.event_table import read_events
from gofish_lab.research.fitting.games import Reading, SeenGame, read_kept_games, writer_of

Reader: TypeAlias = Callable[[Path, Reading], Iterable[SeenGame]]

_TABLES = ".csv", ".tsv"
_SUFFIXES = ".txt", ".md", ".log", *_TABLES, *PARQUET, ".jsonl", ".json"  # that a folder may hold
_MOST_NAMED = 10
_TELLING_ASKS = 20  # Longer games are not alike by chance.


def read_sources(
    sources: object, reading: Reading, read_past_game: Reader, on_progress: OnProgress
) -> list[SeenGame]:
    """Read paths, transcripts' texts and DataFrames. Any impossible game raises `UsageError`."""
    is_one = isinstance(sources, str | bytes) or hasattr(sources, "columns")
    given = list(sources) if isinstance(sources, Iterable) and not is_one else [sources]
    found = _without_folders(given)
    games: list[SeenGame] = []
    for number, source in enumerate(found, 1):
        try:
            games += _read(source, number, reading, read_past_game)
        except UsageError as error:
            reading.faults.append(str(error))
        on_progress(number, len(found))
    if len(reading.faults) == 1:
        raise UsageError(reading.faults[0])
    if reading.faults:
        lines = "".join(f"\n  {printable(fault)}" for fault in _some(reading.faults))
        raise UsageError(f"nothing was fitted, as there are {len(reading.faults):,} faults:{lines}")
    return games


def by_player(games: Iterable[SeenGame]) -> dict[str, list[SeenGame]]:
    """Group games by their player, under the first spelling of each name. Warn of any repeats."""
    names: dict[str, str] = {}
    found: dict[str, list[SeenGame]] = {}
    for game in games:
        name = names.setdefault(folded(game.player), game.player)
        found.setdefault(name, []).append(game)
    for name, own in found.items():
        long = [(game.chair, *game.asks) for game in own if len(game.asks) > _TELLING_ASKS]
        if repeats := len(long) - len(set(long)):
            logger.warning(f"{name} has {counted(repeats, 'repeated game')}; each copy counts")
    return found


def _without_folders(sources: Sequence[object]) -> list[object]:
    """Turn each path into a `Path` and each folder into its files, with no file twice."""
    found: dict[object, object] = {}
    for number, source in enumerate(sources):
        is_text = isinstance(source, str) and re.search("[\r\n]", source)
        if is_text or not isinstance(source, str | os.PathLike):
            found[number] = source
            continue
        path = Path(source)
        for file in _files_in(path) if os.path.isdir(path) else [path]:  # noqa: PTH112
            found.setdefault(os.path.realpath(file), file)
    return list(found.values())


def _files_in(folder: Path) -> list[Path]:
    """Return the files of games in a folder and those below it, and name any others."""
    if (folder / "past").is_dir() and (folder / "record").is_dir():  # the data folder of `play`
        folder /= "past"
    files = [
        path
        for path in sorted(folder.rglob("*"))
        if path.is_file()
        and path.suffix != ".lock"
        and not any(part.startswith(".") for part in path.relative_to(folder).parts)
    ]
    games = [p for p in files if p.suffix.lower() in _SUFFIXES and p.stem.lower() != "readme"]
    if others := [str(path) for path in sorted({*files} - {*games})]:
        notify(f"Not read, as their names are not those of games: {listed(_some(others))}.")
    if not games:
        raise UsageError(f"{folder} holds no games: no name in it ends {listed(_SUFFIXES, 'or')}")
    return games


def _read(
    source: object, number: int, reading: Reading, read_past_game: Reader
) -> Iterable[SeenGame]:
    """Read one source, which is the user's `number`th."""
    if isinstance(source, str):
        return _read_transcript(source, f"transcript {number}: ", reading)
    if hasattr(source, "columns") and hasattr(source, "itertuples"):
        return read_events(table_rows.frame_rows(source), f"table {number}", "player", reading)
    if not isinstance(source, Path):
        raise UsageError(
            f"games are paths, transcripts or DataFrames of events, not {source!r:.60}"
        )
    suffix = source.suffix.lower()
    if not os.path.exists(source):  # noqa: PTH110
        raise UsageError(f"{source}: there is no such file or folder")
    if suffix in _TABLES:
        return read_events(table_rows.csv_rows(source), str(source), source.stem, reading)
    if suffix in PARQUET:
        return read_events(table_rows.parquet_rows(source), str(source), source.stem, reading)
    if suffix == ".jsonl":
        return read_kept_games(source, reading)
    if suffix == ".json":
        return read_past_game(source, reading)
    if suffix == ".py":
        raise UsageError(f"{source} is code; give the folder kept-games beside it, or its games")
    if suffix in (".xlsx", ".xls", ".ods"):
        raise UsageError(f"{source}: save the sheet as CSV")
    return _read_transcript(source, "", reading)


def _read_transcript(source: str | Path, where: str, reading: Reading) -> Iterator[SeenGame]:
    """Yield a transcript's game, if its writer is wanted. `where` starts any error."""
    try:
        moment = read_game(source, reading.rules).now
    except UsageError as error:
        raise UsageError(f"{where}{error}") from None
    if reading.wants(name := writer_of(moment)):
        yield SeenGame.of(name, moment)


def _some(words: Sequence[str]) -> list[str]:
    """Return the first few of some words, and a count of the rest."""
    rest = len(words) - _MOST_NAMED
    return [*words[:_MOST_NAMED], *([counted(rest, "other")] if rest > 0 else [])]
