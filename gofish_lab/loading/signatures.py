"""Reading what a user's function or class takes."""

import inspect
import sys
from collections.abc import Callable


def signature_of(thing: Callable[..., object]) -> inspect.Signature:
    """Return a signature, even if its annotations name what only a type checker imports."""
    if sys.version_info >= (3, 14):
        from annotationlib import Format

        return inspect.signature(thing, annotation_format=Format.FORWARDREF)
    return inspect.signature(thing)
