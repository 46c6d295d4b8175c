"""Giving an operation the workers' options."""

import functools
import inspect
import re
from collections.abc import Callable
from typing import Any, ParamSpec, TypeVar

from gofish_lab.base.worker_options import WorkerOptions, checked_options, spell_out
from gofish_lab.tournament.trial import loads_limited

P = ParamSpec("P")
R = TypeVar("R")


def with_worker_options(operation: Callable[P, R]) -> Callable[P, R]:
    """Check an operation's `**workers` at each call, and list them one by one in its help."""

    @functools.wraps(operation)
    def checked(*args: Any, **kwargs: Any) -> R:
        signature = inspect.signature(checked)
        try:
            signature.bind_partial(*args, **kwargs)  # A misspelt keyword is named first.
            signature.bind(*args, **kwargs)
        except TypeError as error:
            raise TypeError(f"{checked.__name__}() {error}") from None
        options = checked_options(kwargs)
        with loads_limited(options["timeout"]):
            return operation(*args, **{**kwargs, **options})

    spell_out(checked, WorkerOptions.__annotations__)
    entries = inspect.cleandoc(WorkerOptions.__doc__ or "").partition("--\n")[2]
    checked.__doc__ = re.sub(r"\*\*workers\n.*", entries, inspect.getdoc(operation) or "")
    return checked
