"""The `gofish-lab` command: gathers the subcommands and turns errors into exit codes."""

import atexit
import gc
import io
import logging
import os
import sys
from typing import Annotated, NoReturn

import typer

from gofish_lab import __version__
from gofish_lab.base.errors import RunError, UsageError
from gofish_lab.base.progress import logger
from gofish_lab.cli import quantum
from gofish_lab.cli.analyse import analyse
from gofish_lab.cli.bots import bots
from gofish_lab.cli.calibrate import calibrate
from gofish_lab.cli.check_bot import check_bot
from gofish_lab.cli.console import say
from gofish_lab.cli.explain import explain
from gofish_lab.cli.exploit import exploit
from gofish_lab.cli.fit import fit
from gofish_lab.cli.help import Group, add_commands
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
    cls=Group,
    epilog="Example: gofish-lab match sharp --players 3",
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    no_args_is_help=True,
    context_settings={"help_option_names": ["-h", "--help"]},
)
add_commands(app, "Measure bots", match, rank, explain, exploit)
add_commands(app, "Run experiments", run, report, reproduce)
add_commands(app, "Make a bot", bots, check_bot, tune, calibrate, train)
add_commands(app, "Look at games", replay, analyse, fit, play)
app.add_typer(quantum.app, name="quantum", rich_help_panel="Quantum Go Fish")


def _show_version(is_wanted: bool) -> None:
    if is_wanted:
        say(f"gofish-lab {__version__}")
        raise typer.Exit


_VERSION = typer.Option("--version", callback=_show_version, help="Show the version and exit.")


@app.callback()
def _gofish_lab(_version: Annotated[bool, _VERSION] = False) -> None:
    """Measure the strength of Go Fish bots. Each command has its own --help."""


class _Messages(logging.Handler):
    """Prints the package's log on standard error."""

    def emit(self, record: logging.LogRecord) -> None:
        prefix = "warning: " if record.levelno >= logging.WARNING else ""
        say(prefix + record.getMessage(), sys.stderr)


def _fail(message: str, code: int) -> NoReturn:
    """Print an error, and exit with this code."""
    say(f"error: {message}", sys.stderr)
    sys.exit(code)


def main() -> None:
    """Run the command, and exit: 1 if a run or claim failed, 2 on a mistake, 130 on Ctrl-C."""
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
