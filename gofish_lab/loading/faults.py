"""Wording a fault in a user's code."""

import contextlib
import functools
import linecache
import os
import traceback
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from types import CodeType

from gofish_lab.base.errors import BotError, Fault, UsageError, bot_error

PACKAGE = f"{Path(__file__).parents[1]}{os.sep}"


def own_traceback(error: BaseException) -> str:
    """Format an exception without the frames of this package, `functools` or the import system."""
    summary = traceback.TracebackException.from_exception(error)
    importlib = str(Path(os.__file__).with_name("importlib"))
    ours = PACKAGE, functools.__file__, "<frozen importlib", importlib
    part: traceback.TracebackException | None = summary
    while part:
        part.stack[:] = [frame for frame in part.stack if not frame.filename.startswith(ours)]
        part = part.__cause__
    return "".join(summary.format()).rstrip()


def first_to_raise(call: Callable[[slice], object], games: int, kind: type[BaseException]) -> int:
    """Bisect a batch for a game that raises alone. If none does, blame the first."""

    def raises(start: int, stop: int) -> bool:
        """Return whether the call raises the same kind of error on these games."""
        try:
            call(slice(start, stop))
        except (Exception, SystemExit) as error:
            return type(error) is kind
        return False

    start, stop = 0, games
    while stop - start > 1:
        middle = (start + stop) // 2
        start, stop = (start, middle) if raises(start, middle) else (middle, stop)
    return start if raises(start, stop) else 0


def line_of(file: str, line: int) -> str:
    """Return one line of source, as a traceback shows it."""
    return f'  File "{file}", line {line}\n    {linecache.getline(file, line).strip()}'.rstrip()


def first_line_of(code: CodeType) -> str:
    """Return a function's `def` line, past any decorators, as a traceback shows it."""
    line = code.co_firstlineno
    while linecache.getline(code.co_filename, line).lstrip().startswith("@"):
        line += 1
    return line_of(code.co_filename, line)


@contextlib.contextmanager
def loading(source: str) -> Iterator[None]:
    """Turn any error that is raised while `source` loads into a `UsageError`."""
    try:
        yield
    except (Exception, SystemExit) as error:
        if isinstance(error, ModuleNotFoundError) and f"{source}.".startswith(f"{error.name}."):
            raise UsageError(f"there is no module '{source}'") from None
        raise UsageError(f"{source} failed to load:\n{own_traceback(error)}") from None


def load_error(name: str, identity: str, what: str, details: Sequence[str]) -> BotError:
    """Return the error for `what` a bot did as it loaded, before any game."""
    return bot_error(Fault(f"bot {name} {what}", tuple(details)), identity)
