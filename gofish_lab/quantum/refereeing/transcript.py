"""Reading and writing a game as lines such as `Ann asks Cy for kings: no`."""

import contextlib
import itertools
import os
import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import cast

from gofish_lab.base import defaults, transcripts
from gofish_lab.base.errors import UsageError
from gofish_lab.base.files import write_atomic
from gofish_lab.base.grammar import ANY_ASK, Ask, Grammar
from gofish_lab.base.names import folded, tidy
from gofish_lab.base.progress import logger
from gofish_lab.base.transcripts import Line, at_line
from gofish_lab.quantum.engine.rules import Rules, parse_rules
from gofish_lab.quantum.refereeing import dialect
from gofish_lab.quantum.refereeing.game import Game, ask_in_words, log_of
from gofish_lab.quantum.refereeing.names import ANSWERS, named_card_notes, slips

FORMAT_VERSION = 1


def referee(transcript: str | os.PathLike[str], rules: str | Rules | None = None) -> Game:
    """Play through a transcript, and return the game as it then stands.

    Parameters
    ----------
    transcript : str or path-like
        A file's path, or the text itself if it has a line break. It starts with a line such as
        ``players: Ann, Bo``, and each later line is an ask, an answer or both.
    rules : str or Rules, optional
        Rules to use instead of the transcript's own, which are standard unless it says otherwise.

    Returns
    -------
    Game
        The game after the last line. It can be played on.

    Raises
    ------
    UsageError
        For a mistake in the transcript, with its line number. A paradox is a result, not an error.

    Examples
    --------
    >>> from gofish_lab import quantum
    >>> game = quantum.referee('''players: Ann, Bo
    ... Ann asks Bo for kings: yes
    ... Bo asks Ann for queens''')
    >>> game.mover, game.min["Ann"]
    ('Ann', {'kings': 2, 'queens': 1})
    """
    rules = None if rules is None else parse_rules(rules)
    with transcripts.transcript_text(transcript) as text:
        return _read(text, rules)


def write(game: Game, comment: str = "") -> str:
    """Return the transcript that `referee` reads back as this game."""
    lines = [f"# {tidy(line)}" for line in comment.splitlines()]
    lines += [f"format: {FORMAT_VERSION}", f"players: {', '.join(game.players)}"]
    lines += [f"rules: {game.rules}"]
    turns = {last.turn: last for last in log_of(game).statements}  # An answer replaces its ask.
    for last in turns.values():
        ask = f"{game.players[last.asker]} asks {game.players[last.target]} for {last.name}"
        if last.answer is not None:
            lines.append(f"{ask}: {ANSWERS[last.answer]}")
        else:
            lines.append(f"{ask}:" if dialect.LOOSE_ANSWER.search(last.name) else ask)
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
            logger.info("The transcript is in %s.", file)
        else:
            file.unlink(missing_ok=True)


def _claim(wanted: Path | None) -> Path:
    """Create an empty file for a transcript, never over another, and return its path."""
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
    """Play through the text of a transcript, and return the game."""
    is_exact = any(re.match("(?i)format ?:", line) for _, line in transcripts.lines_of(text))
    move = None if is_exact else f"{ANY_ASK}|{dialect.ANSWER_ALONE}"
    keys, switches = ("players", "rules"), set(vars(Rules()))
    headers, lines = transcripts.sections(text, keys, FORMAT_VERSION, move, switches)
    game = _start(headers, lines, rules, is_exact)
    if is_exact:
        asks = [dialect.read_exactly(line, game.players) for line in lines]
    else:
        asks = cast(list[Ask], Grammar(dialect.DIALECT, game.players).read(lines))
    for ask in asks:
        with at_line(ask.line[0]):
            if ask.cards is None and not is_exact:
                dialect.check_open_suit(ask)
            _ask(game, ask, is_exact)
            if game.reason is None:
                _answer(game, ask.cards, ask is asks[-1])
    _warn_of_slips(game, is_exact)
    return game


def _start(headers: dict[str, Line], play: list[Line], rules: Rules | None, is_exact: bool) -> Game:
    """Return the game that a transcript's header sets up, before any move."""
    number, spec = headers.get("rules", (0, defaults.RULES))
    with at_line(number):
        rules = rules or parse_rules(spec)
    number, text = headers["players"]
    with at_line(number):
        if re.fullmatch(r"\d{1,9}", text):
            return Game(int(text), rules)
        as_written = re.split("[,;]", text.rstrip(",; "))
        names = as_written if is_exact else transcripts.listed_players(text, play)
        if len(names) == 1:
            raise UsageError("give the number of players, or their names with commas between")
        return Game(names, rules)


def _ask(game: Game, ask: Ask, is_exact: bool) -> None:
    """Make the ask of a line, refusing one that is out of turn."""
    if paradox := log_of(game).paradox:
        raise UsageError(
            f"the game is already over. {paradox.headline} End the file there to see why"
        )
    log_of(game).expect(asking=True)
    asker, target = game.players[ask.asker], game.players[ask.target]
    if asker != game.mover:
        last = log_of(game).moves and log_of(game).last
        asks_again = last and last.answer and last.asker == ask.asker
        rules = replace(log_of(game).rules, yes_keeps_turn=True)
        hint = f"; if a yes keeps the turn, write 'rules: {rules}'" if asks_again else ""
        raise UsageError(f"it is {game.mover}'s turn to ask, not {asker}'s{hint}")
    if is_exact:
        game.ask(target, ask.wanted)
    else:
        ask_in_words(game, target, ask.wanted)


def _answer(game: Game, cards: int | None, is_last: bool) -> None:
    """Give an ask's answer, which only the last may lack."""
    if cards is None and not is_last:
        raise UsageError("only the last ask may lack its answer; add ': yes' or ': no'")
    if cards is not None:
        if cards > 1:
            raise UsageError(f"a yes hands over one card in this game, not {cards}; write ': yes'")
        game.answer(cards != 0)


def _warn_of_slips(game: Game, is_exact: bool) -> None:
    """Warn of suits that look alike, or like cards. They are legal, but more often a slip."""
    suits = [said.name for said in log_of(game).statements]
    if not log_of(game).paradox:  # Its explanation has the note.
        for note in named_card_notes(suits):
            logger.warning("%s", note)
    for pair, warning in slips(suits).items():
        one, other = map(folded, pair)
        if not is_exact or other in (f"{one}s", f"{one}."):
            logger.warning("%s", warning)
