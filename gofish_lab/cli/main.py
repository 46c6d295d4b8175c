"""The `gofish-lab` command: gathers the subcommands and turns errors into exit codes."""

import atexit
import gc
import io
import logging
import os
import sys
from typing import NoReturn

import typer

from gofish_lab.base.errors import RunError, UsageError
from gofish_lab.cli import quantum
from gofish_lab.cli.analyse import analyse
from gofish_lab.cli.bots import bots
from gofish_lab.cli.check_bot import check_bot
from gofish_lab.cli.console import say
from gofish_lab.cli.explain import explain
from gofish_lab.cli.exploit import exploit
from gofish_lab.cli.match import match
from gofish_lab.cli.play import play
from gofish_lab.cli.rank import rank
from gofish_lab.cli.replay import replay
from gofish_lab.cli.report import report
from gofish_lab.cli.reproduce import reproduce
from gofish_lab.cli.run import run
from gofish_lab.cli.train import train
from gofish_lab.cli.tune import tune

app = typer.Typer(
    help="Measure the strength of Go Fish bots.",
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    no_args_is_help=True,
    context_settings={"help_option_names": ["-h", "--help"]},
)


for _command in (
    *(reproduce, match, tune, rank, explain, run, report),
    *(bots, check_bot, train, exploit, replay, play, analyse),
):
    app.command()(_command)
app.add_typer(quantum.app, name="quantum")


class _Messages(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        say("warning: " * (record.levelno >= logging.WARNING) + record.getMessage(), sys.stderr)


def _fail(message: str, code: int) -> NoReturn:
    say(f"error: {message}", sys.stderr)
    sys.exit(code)


def main() -> None:
    """Exit with 0 on success, 1 if a run or a claim failed, 2 on a mistake, 130 on Ctrl-C."""
    logger = logging.getLogger("gofish_lab")
    logger.handlers[:] = [_Messages()]
    logger.setLevel(logging.INFO)
    logger.propagate = False
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # for terminals that have no ±
    atexit.register(gc.freeze)  # Spares a last sweep of all that Numba and SciPy have loaded.
    try:
        app(prog_name="gofish-lab")
    except UsageError as error:
        _fail(str(error), 2)
    except RunError as error:
        _fail(str(error), 1)
    except OSError as error:
        _fail(f"{os.fspath(error.filename)}: {error.strerror}" if error.filename else str(error), 1)
