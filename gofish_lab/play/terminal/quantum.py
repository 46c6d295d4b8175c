"""Quantum Go Fish at a prompt, with people and bots in any chairs."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from gofish_lab.base.errors import UsageError
from gofish_lab.base.grammar import Grammar
from gofish_lab.base.names import as_written, either, folded, tidy
from gofish_lab.quantum.bots.built_in import NAMES
from gofish_lab.quantum.bots.registry import SeatableBot, resolve_bot
from gofish_lab.quantum.engine.position import mover
from gofish_lab.quantum.engine.rules import Rules
from gofish_lab.quantum.refereeing import display
from gofish_lab.quantum.refereeing.bot_players import chair_name, play_bot_move
from gofish_lab.quantum.refereeing.dialect import DIALECT
from gofish_lab.quantum.refereeing.game import Game, ask_in_words, log_of, status_of
from gofish_lab.quantum.refereeing.names import read_answer, slips

HELP = """\
To ask, type a player and a suit, such as '{other} kings'. A new name makes a new suit.
To answer, type yes or no. You win by surely holding all four of a suit, or by asking
the question that settles every card. If the moves contradict each other, everybody loses.
  moves     list the legal moves
  undo      go back to the last move that a person made
  warn off  play a paradox without a warning ('warn on' brings it back)
  quit      leave; the transcript is saved after every move"""


@dataclass(frozen=True)
class Chair:
    name: str
    bot: SeatableBot | None = None


def seat_players(texts: Sequence[str], rules: Rules, base: Path) -> list[Chair]:
    """Read each text as a bot if it is a bot's spec, and otherwise as a person's name."""
    rules.check(len(texts))
    chairs = []
    for number, text in enumerate(texts, start=1):
        word = text.strip().lower()
        if word in NAMES or set(word) & set("(:") or word.endswith(".py"):
            bot = resolve_bot(text, base)
            bot.check(rules, len(texts))
            chairs.append(Chair(chair_name(bot, number), bot))
        else:
            chairs.append(Chair(text))
    return chairs


class QuantumTerminal:
    """Runs one game. `listen` shows a prompt and returns a line, or raises EOFError."""

    def __init__(
        self,
        chairs: Sequence[Chair],
        rules: Rules,
        seed: int,
        *,
        warn: bool,
        say: Callable[[str], None],
        listen: Callable[[str], str],
    ) -> None:
        self.game = Game([chair.name for chair in chairs], rules)
        self.seed, self.warn = seed, warn
        self.say, self.listen = say, listen
        self.bots = {i: c.bot.start(rules, len(chairs)) for i, c in enumerate(chairs) if c.bot}
        who = zip(self.game.players, chairs, strict=True)
        seats = [f"{name}: {chair.bot.name if chair.bot else 'a person'}" for name, chair in who]
        self.description = f"{'; '.join(seats)}. Seed {seed}."

    def run(self, save: Callable[[Game], None]) -> None:
        """Play until the game is over or a person leaves, calling `save` after each change."""
        self.say(self.description)
        if len(self.bots) < len(self.game.players):
            self.say("Type 'help' to learn how to play.")
        try:
            while True:
                if self.game.reason:
                    self._conclude()
                elif mover(log_of(self.game).position) in self.bots:
                    self._bot_moves()
                else:
                    self._person_moves()
                save(self.game)
        except EOFError:
            pass

    def _bot_moves(self) -> None:
        """Have the bot whose move it is make it, and announce it."""
        play_bot_move(self.game, self.bots[mover(log_of(self.game).position)], self.seed, 0, 0)
        self._moved()

    def _person_moves(self) -> None:
        """Prompt until the game has changed."""
        game = self.game
        self._show(["", *display.panel(status_of(game))])
        prompt = f"{game.mover}, whom do you ask, and for what? "
        if game.legal_answers:
            prompt = f"{game.mover}, do you have any {log_of(game).last.name}? "
        while True:
            line = tidy(self.listen(prompt))
            try:
                if folded(line) == "undo":
                    return self._undo()
                if line and not self._obeyed(folded(line)) and self._played(line):
                    return self._moved()
            except UsageError as error:
                self.say(f"Sorry, {error}")

    def _obeyed(self, command: str) -> bool:
        """Carry out a command that leaves the game as it is, and say whether it was one."""
        if command in ("quit", "q", "exit"):
            raise EOFError
        if command in ("help", "h", "?"):
            self.say(HELP.format(other=self._an_opponent()))
        elif command == "moves":
            self.say(display.options(status_of(self.game)))
        elif command in ("warn on", "warn off"):
            self.warn = command == "warn on"
            self.say(f"Paradox warnings are {'on' if self.warn else 'off'}.")
        else:
            return False
        return True

    def _played(self, line: str) -> bool:
        """Make a person's move, and say whether it stands: a warning may change their mind."""
        game = self.game
        if game.legal_answers:
            last = log_of(game).last
            grammar = Grammar(DIALECT, game.players)
            cards = grammar.cards_in(folded(line), last.asker, last.target, last.name)
            game.answer(line if cards is None or cards > 1 else cards != 0)
        else:
            known = set(log_of(game).suits.values())
            ask_in_words(game, *self._read_ask(line))
            for pair, warning in slips(log_of(game).suits.values()).items():
                if not known.issuperset(pair):
                    self.say(f"Careful: {warning}. 'undo' takes the ask back.")
        if self.warn and (paradox := log_of(game).paradox):
            self.say("Careful: that would be a paradox, and everybody would lose.")
            self._show([f"    {reason}" for reason in paradox.reasons])
            is_sure = False
            try:
                is_sure = bool(read_answer(self.listen("Play it anyway? [y/N] ")))
            finally:
                if not is_sure:
                    game.undo()
            return is_sure
        return True

    def _read_ask(self, line: str) -> tuple[str, str]:
        """Read (target, suit) from a question, or else from `[ask] PLAYER [for] SUIT`."""
        players = self.game.players
        ask, _, rest = Grammar(DIALECT, players).opening((0, f"{self.game.mover}: {line}"))
        if ask and not re.search(r"\w", rest):
            return players[ask.target], ask.wanted
        name = either(map(folded, players))
        short = rf"(?:(?:.*? )??asks? )?({name})(?>(?: for\b)?) ([^?].*?)\?*"
        found = re.fullmatch(short, folded(line))
        question = "do you have|have you|got any|any$|any .*,"  # The grammar has refused it.
        if found and not ask and not re.match(question, found[2]):
            return found[1], as_written(line, *found.span(2))
        example = f"{self._an_opponent()} kings"
        raise UsageError(f"type a player and a suit, such as '{example}', or 'help'")

    def _undo(self) -> None:
        """Take back the moves since a person last made one, and that one too."""
        game = self.game
        moves = log_of(game).moves
        by_people = [i for i, move in enumerate(moves) if mover(move.before) not in self.bots]
        if not by_people:
            raise UsageError("no person has made a move to undo")
        while len(log_of(game).moves) > by_people[-1]:
            self.say(f"Undone: {display.last_move(game)}.")
            game.undo()

    def _conclude(self) -> None:
        """Show the result, then leave unless a person undoes it."""
        status = status_of(self.game)
        panel = [] if status.paradox else display.panel(status)
        self._show(["", *panel, *display.outcome(status)])
        if all(mover(move.before) in self.bots for move in log_of(self.game).moves):
            raise EOFError
        if folded(self.listen("Type 'undo' to go back, or press Enter to leave. ")) != "undo":
            raise EOFError
        self._undo()

    def _moved(self) -> None:
        """Announce the move that has just been made."""
        self.say(f"Turn {log_of(self.game).last.turn}: {display.last_move(self.game)}.")

    def _an_opponent(self) -> str:
        return next(name for name in self.game.players if name != self.game.mover)

    def _show(self, lines: list[str]) -> None:
        self.say("\n".join(lines))
