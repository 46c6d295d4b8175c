"""Reading and writing a game as lines such as `Ann asks Cy for kings: no`."""

import contextlib
import itertools
import logging
import os
import re
from collections.abc import Callable, Iterator
from pathlib import Path

from gofish_lab.base import defaults
from gofish_lab.base.errors import UsageError
from gofish_lab.base.files import write_atomic
from gofish_lab.base.names import folded, tidy
from gofish_lab.base.transcripts import Line, at_line, sections, transcript_text
from gofish_lab.quantum.engine.rules import Rules, parse_rules
from gofish_lab.quantum.refereeing.game import Game, log_of
from gofish_lab.quantum.refereeing.names import ANSWERS, read_answer

FORMAT_VERSION = 1

_log = logging.getLogger("gofish_lab")

_ASKS = re.compile(" asks ", re.IGNORECASE)
_FOR = re.compile(" for ", re.IGNORECASE)
_LOOSE_ANSWER = re.compile(r"[ ,;=>\-\u2013\u2014](yes|no|y|n|go fish)[.!]*$", re.IGNORECASE)


def referee(transcript: str | os.PathLike[str], rules: str | Rules | None = None) -> Game:
    """Play through a transcript: a file's path, or the text itself if it has a line break.

    `rules` replaces the transcript's own. A mistake raises `UsageError` with its line number.
    """
    rules = None if rules is None else parse_rules(rules)
    with transcript_text(transcript) as text:
        return _read(text, rules)


def write(game: Game, comment: str = "") -> str:
    """The transcript that `referee` reads back as this game."""
    lines = [f"# {tidy(line)}" for line in comment.splitlines()]
    lines += [f"format: {FORMAT_VERSION}", f"players: {', '.join(game.players)}"]
    lines += [f"rules: {game.rules}"]
    turns = {last.turn: last for last in log_of(game).statements}  # An answer replaces its ask.
    for last in turns.values():
        ask = f"{game.players[last.asker]} asks {game.players[last.target]} for {last.name}"
        if last.answer is not None:
            lines.append(f"{ask}: {ANSWERS[last.answer]}")
        else:
            lines.append(f"{ask}:" if _LOOSE_ANSWER.search(last.name) else ask)
    return "\n".join(lines) + "\n"


@contextlib.contextmanager
def recording(path: Path | None, comment: str) -> Iterator[Callable[[Game], None]]:
    """Yield a function that saves a game in a new file: `path`, or else quantum-N.txt."""
    file = _claim(path)

    def save(game: Game) -> None:
        write_atomic(file, write(game, comment).encode())

    try:
        yield save
    finally:
        if file.is_file() and file.stat().st_size:
            _log.info("The transcript is in %s.", file)
        else:
            file.unlink(missing_ok=True)


def _claim(wanted: Path | None) -> Path:
    """Make an empty file, never in place of another."""
    for number in itertools.count(1):
        path = wanted or Path(f"quantum-{number}.txt")
        try:
            path.touch(exist_ok=False)
            break
        except OSError as error:
            if wanted or not isinstance(error, FileExistsError):
                cause = f"cannot save the transcript as {path}: {error.strerror}"
                raise UsageError(f"{cause}; name a new file with --save") from None
    return path


def _read(text: str, rules: Rules | None) -> Game:
    headers, turns = sections(text, ("players", "rules"), FORMAT_VERSION)
    game = _start(headers, rules)
    for index, (number, line) in enumerate(turns):
        with at_line(number):
            _play(game, line)
            if game.legal_answers and index + 1 < len(turns):
                raise UsageError("only the last ask may lack its answer; add ': yes' or ': no'")
    _warn_of_plurals(game)
    return game


def _start(headers: dict[str, Line], rules: Rules | None) -> Game:
    number, spec = headers.get("rules", (0, defaults.RULES))
    with at_line(number):
        rules = rules or parse_rules(spec)
    number, players = headers["players"]
    with at_line(number):
        if re.fullmatch(r"\d{1,9}", players):
            return Game(int(players), rules)
        names = re.split("[,;]", players.rstrip(",; "))
        if len(names) == 1:
            raise UsageError("give the number of players, or their names with commas between")
        return Game(names, rules)


def _play(game: Game, line: str) -> None:
    if paradox := log_of(game).paradox:
        raise UsageError(
            f"the game is already over. {paradox.headline} End the file there to see why"
        )
    log_of(game).expect(asking=True)
    asker, *rest = _ASKS.split(line, maxsplit=1)
    target, *rest = _FOR.split("".join(rest), maxsplit=1)
    if not rest:
        raise UsageError(f"expected 'ASKER asks TARGET for SUIT: ANSWER', not {line!r:.70}")
    suit, *rest = re.split(r"\? ?:|[:?]", rest[0], maxsplit=1)
    if not rest and _LOOSE_ANSWER.search(suit):
        raise UsageError(f"put a colon after the suit in {suit!r:.70}, as in 'kings: no'")
    asker = game.players[log_of(game).chair_of(asker)]
    if asker != game.mover:
        raise UsageError(f"it is {game.mover}'s turn to ask, not {asker}'s")
    game.ask(target, suit)
    answer = tidy("".join(rest))
    if answer and read_answer(answer) is None:
        raise UsageError(f"an answer is yes or no (y, n, go fish), not {answer!r:.60}")
    if answer and game.reason is None:
        game.answer(answer)


def _warn_of_plurals(game: Game) -> None:
    """'king' beside 'kings' is legal, but more often a slip that changes the whole result."""
    names = {folded(statement.name): statement.name for statement in log_of(game).statements}
    for key, name in names.items():
        for other in (f"{key}s", f"{key}."):
            if other in names:
                _log.warning("'%s' and '%s' count as two different suits", name, names[other])
