"""`gofish-lab quantum`: `referee`, `solve` and `play`."""

import contextlib
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Annotated

import typer

from gofish_lab.base import defaults
from gofish_lab.base.errors import UsageError
from gofish_lab.base.progress import OnProgress, progress_bar
from gofish_lab.cli import options
from gofish_lab.cli.console import listen, say, tell
from gofish_lab.cli.help import Group, add_commands
from gofish_lab.cli.interrupts import stoppable
from gofish_lab.cli.options import argument, option
from gofish_lab.cli.output import emit

_RULES = (
    "Such as 'standard(four_beats_collapse=false)'. The other switches are four_checked_after_ask, "
    "ask_empty_hands and yes_keeps_turn. Replaces a transcript's own rules."
)
_CHAIRS = "2 to 8, clockwise: each a bot, or else a person's name.  [default: You lookahead random]"

Rules = Annotated[str | None, option("RULES", _RULES, "--rules")]


def referee(
    file: Annotated[Path, argument("FILE", "A transcript.")],
    rules: Rules = None,
    format: options.Format = options.TABLE,
) -> None:
    """Say what each move of a game determines, and who won.

    \b
    A transcript looks like this:
        players: Ann, Bo, Cy
        Ann asks Cy for kings: no
        Bo: Cy, do you have any queens?
        Cy: Yes, I do.

    Examples:
      gofish-lab quantum play random random --seed 1 --save refereed.txt
      gofish-lab quantum referee refereed.txt
    """
    from gofish_lab.quantum.refereeing import display, transcript

    game = transcript.referee(file, rules)
    findings = display.findings_of(game)
    data = {"players": game.players, "rules": game.rules, **findings[-1].status.as_dict()}
    data["steps"] = display.finding_dicts(findings)
    emit(format, data, display.bound_rows(findings), "\n".join(display.story(game, findings)))


def solve(
    file: Annotated[Path | None, argument("[FILE]", "A transcript whose moves to rate.")] = None,
    players: Annotated[int | None, option("N", "2, 3 or 4. Not needed with a transcript.")] = None,
    rules: Rules = None,
    format: options.Format = options.TABLE,
) -> None:
    """Solve the game, or rate the moves of a transcript.

    Four players take minutes and gigabytes the first time. That solution is then cached.

    Examples:
      gofish-lab quantum solve --players 3
    """
    if file is None and players is None:
        raise UsageError("give --players 2, 3 or 4, or a transcript to rate")
    from gofish_lab.quantum.refereeing import rating, solution_display, transcript
    from gofish_lab.quantum.refereeing.game import log_of
    from gofish_lab.quantum.solver import solving, states, values

    game = None if file is None else transcript.referee(file, rules)
    if game is not None:
        if players not in (None, len(game.players)):
            raise UsageError(f"{file} has {len(game.players)} players, but --players is {players}")
        players = len(game.players)
    assert players is not None
    rule_set = log_of(game).rules if game else defaults.RULES if rules is None else rules
    with stoppable(), _stages(announce=players == states.MAX_SOLVED) as progress:
        solution = solving.solve(players, rule_set, progress=progress)
    data, lines = values.summary(solution), solution_display.solution_lines(solution)
    if game is None:
        emit(format, data, solution_display.seat_rows(solution), "\n".join(lines))
    else:
        rated = rating.rate(game, solution)
        moves = [move._asdict() for move in rated]
        lines += ["", *solution_display.rating_lines(rated)]
        emit(format, data | {"moves": moves}, moves, "\n".join(lines))


def play(
    chairs: Annotated[list[str] | None, argument("[CHAIR...]", _CHAIRS)] = None,
    rules: Rules = None,
    seed: Annotated[int | None, option("S", "Fixes the bots' choices.  [default: random]")] = None,
    warn: Annotated[
        bool, typer.Option(help="Warn a person who is about to make a paradox.")
    ] = True,
    save: Annotated[
        Path | None, option("FILE", "A new file for the transcript.  [default: quantum-N.txt]")
    ] = None,
) -> None:
    """Play at the terminal, with people and bots in any chairs.

    Examples:
      gofish-lab quantum play Ann Bo 'lookahead(depth=2)'
    """
    import secrets

    from gofish_lab.base.errors import whole_number
    from gofish_lab.play.terminal.quantum import QuantumTerminal, seat_players
    from gofish_lab.quantum.engine.rules import parse_rules
    from gofish_lab.quantum.refereeing import transcript
    from gofish_lab.simd.streams import MAX_SEED

    seed = whole_number("seed", secrets.randbelow(10**6) if seed is None else seed, 0, MAX_SEED)
    switches = parse_rules(defaults.RULES if rules is None else rules)
    seated = seat_players(chairs or ["You", "lookahead", "random"], switches, Path.cwd())
    terminal = QuantumTerminal(seated, switches, seed, warn=warn, say=say, listen=listen)
    with transcript.recording(save, terminal.description) as record:
        terminal.run(record)


@contextlib.contextmanager
def _stages(*, announce: bool) -> Iterator[Callable[[str, int, int], None]]:
    """Yield a function of (stage, done, total) that gives each stage a bar of its own."""
    bars: dict[str, OnProgress] = {}
    with contextlib.ExitStack() as shown:

        def progress(stage: str, done: int, total: int) -> None:
            if stage not in bars:
                shown.close()
                tell(f"{stage}...")
                bars[stage] = shown.enter_context(progress_bar(""))
            bars[stage](done, total)

        yield progress if announce else lambda stage, done, total: None


app = typer.Typer(
    cls=Group,
    help="Referee, solve or play Quantum Go Fish.",
    epilog="Example: gofish-lab quantum solve --players 3",
    no_args_is_help=True,
)
add_commands(app, "Commands", referee, solve, play)
