"""Classic Go Fish at a prompt."""

import shlex
import textwrap
from collections.abc import Callable

from gofish_lab.base.errors import UsageError
from gofish_lab.base.long_names import short_names, shortened
from gofish_lab.base.text import printable
from gofish_lab.classic.notation import panel
from gofish_lab.classic.wording import words
from gofish_lab.classic.wording.rulebook import rules_in_words
from gofish_lab.play.game import GameInProgress, MovedOnError
from gofish_lab.play.saves import Saves, Settings
from gofish_lab.play.scoreboard import DOES_NOT_COUNT, levels_table
from gofish_lab.play.terminal.asks import read_ask
from gofish_lab.report.tables.terminal import terminal

COLUMNS = 80
_NAME_WIDTH = 14
_RECAP = 8  # The events to show again on resuming.

HELP = """\
Ask a player for a rank that you hold: '2 q' asks player 2 for queens.
With one opponent, the rank alone will do.
  rules  the rules of this game
  hint   what the bot master would ask
  panel  show or hide what the table knows
  log    everything that has happened
  quit   leave; the game is saved after every ask"""


class ClassicTerminal:
    """Runs one game. `listen` shows a prompt and returns a line, or raises EOFError."""

    def __init__(
        self,
        game: GameInProgress,
        saves: Saves,
        settings: Settings,
        say: Callable[[str], None],
        listen: Callable[[str], str],
    ) -> None:
        self._game = game
        self._saves, self._settings = saves, settings
        self._write, self._listen = say, listen
        stems = short_names([printable(bot.name) for bot in game.bots])
        names = [shortened(stem, stems, _NAME_WIDTH, gap="~") for stem in stems]
        self._seats = [words.YOU, *(f"{number} {name}" for number, name in enumerate(names, 2))]
        self._chairs = game.by_chair(self._seats)

    def run(self) -> None:
        """Play until the game ends or the person leaves."""
        game, day = self._game, self._game.saved.daily
        what = f"The daily deal of {day}" if day else f"Go Fish, {game.rules} rules"
        resuming = "Resuming your game. " if game.saved.asks else ""
        self._say(f"{what}. {resuming}Type 'help' for help.")
        if not game.will_count:
            self._say(DOES_NOT_COUNT)
        shown = max(0, len(game.events) - _RECAP) if resuming else 0
        try:
            game.save()
            while True:
                game.play_bots()
                shown = self._show_events(shown)
                self._show_table()
                if game.is_over:
                    break
                game.ask(*self._prompt())
        except (EOFError, KeyboardInterrupt):
            again = f"play --date {day}" if day else "play"
            if game.transcript_file:
                again += f" --transcript {shlex.quote(str(game.transcript_file))}"
            self._write(f"The game is saved. To go on: gofish-lab {again}")
        except MovedOnError as error:
            self._say(str(error))
            self._catch_up()
        else:
            self._show_result()

    def _catch_up(self) -> None:
        """Go on from where another window has left the game."""
        if saved := self._saves.game(self._game.saved.id):
            game = GameInProgress(saved, self._saves)
            game.transcript_file = self._game.transcript_file
            ClassicTerminal(game, self._saves, self._settings, self._write, self._listen).run()
        else:
            self._say("It was finished or given up there.")

    def _prompt(self) -> tuple[int, int]:
        """Obey commands until the person makes a legal ask, and return its (seat, rank)."""
        commands: dict[str, Callable[[], object]] = {
            "hint": lambda: self._say(self._game.hint().in_words(self._seats)),
            "log": self._show_events,
            "rules": self._show_rules,
        }
        commands |= dict.fromkeys(("help", "?"), lambda: self._say(HELP))
        while True:
            line = " ".join(self._listen("Your ask: ").lower().split())
            if line in ("quit", "exit"):
                raise EOFError
            if line in ("panel", "panel on", "panel off"):
                is_on = not self._settings.panel if line == "panel" else line == "panel on"
                self._settings.panel = is_on
                self._saves.change_settings(panel=is_on)
                self._show_table()
            elif line in commands:
                commands[line]()
            else:
                try:
                    seat, rank = read_ask(line, self._game.players)
                    self._game.check_ask(seat, rank, self._seats)
                    return seat, rank
                except UsageError as error:
                    self._say(str(error))

    def _show_events(self, start: int = 0) -> int:
        """Tell the events from `start` on, and return how many there are in all."""
        events = self._game.events
        self._say("")
        for event, drawn in events[start:]:
            self._say(words.sentence(event, self._chairs, drawn))
        return len(events)

    def _show_rules(self) -> None:
        self._say("\n".join(rules_in_words(self._game.rules, self._game.players)))

    def _show_table(self) -> None:
        lines = panel.table(self._game.view, ["1 You", *self._seats[1:]], self._settings.panel)
        self._say("\n".join(["", *lines]))

    def _show_result(self) -> None:
        finished = self._game.finish()
        self._say("\n" + words.result(finished.books, self._chairs, self._game.is_stalled))
        if not finished.counts:
            self._say(DOES_NOT_COUNT)
        if finished.daily:
            self._say("\n" + terminal(levels_table(self._game)))

    def _say(self, text: str) -> None:
        for line in text.split("\n"):
            self._write(textwrap.fill(printable(line), COLUMNS, subsequent_indent="    "))
