"""Wording a fault in a user's code."""

import contextlib
import os
import traceback
from collections.abc import Iterator
from pathlib import Path

from gofish_lab.base.errors import UsageError

PACKAGE = f"{Path(__file__).parents[1]}{os.sep}"


def own_traceback(error: BaseException) -> str:
    """Format an exception without the frames of this package or of the import system."""
    summary = traceback.TracebackException.from_exception(error)
    ours = PACKAGE, "<frozen importlib", str(Path(os.__file__).with_name("importlib"))
    summary.stack[:] = [frame for frame in summary.stack if not frame.filename.startswith(ours)]
    return "".join(summary.format()).rstrip()


@contextlib.contextmanager
def loading(source: str) -> Iterator[None]:
    try:
        yield
    except (Exception, SystemExit) as error:
        if isinstance(error, ModuleNotFoundError) and f"{source}.".startswith(f"{error.name}."):
            raise UsageError(f"there is no module '{source}'") from None
        raise UsageError(f"{source} failed to load:\n{own_traceback(error)}") from None
