"""Saying which key of a config a mistake is in. `match` has the same mistakes, but no keys."""

import contextlib
from collections.abc import Iterator

from gofish_lab.base.errors import UsageError


class ConfigKeyError(UsageError):
    def __init__(self, message: str, key: str = "") -> None:
        super().__init__(message)
        self.key = key


@contextlib.contextmanager
def blame_key(key: str) -> Iterator[None]:
    """Charge any mistake in here to a key, unless it is already charged to another."""
    try:
        yield
    except ConfigKeyError:
        raise
    except UsageError as error:
        raise ConfigKeyError(str(error), key) from None
