"""Fingerprints as release 0.1 made them, by which its results folders are recognised."""

import inspect
import marshal
import sys
from pathlib import Path
from typing import Any

from gofish_lab.loading import reads
from gofish_lab.loading.code import UserCode
from gofish_lab.loading.digests import digest


def fingerprints(code: UserCode) -> set[str]:
    """Return each fingerprint that release 0.1 could have given this code.

    There are several, as they depended on how a bot was found and on what was imported.
    """
    if code.spec and not code.module:  # It is a program, and that release had none.
        return set()
    workspace, thing, _ = code.load()
    with workspace, reads.unrecorded():
        if code.spec is None:
            return {_of_object(thing)}
        file = getattr(sys.modules.get(code.module), "__file__", None)
        script = Path(file or "")
        text = script.read_bytes() if file and script.is_file() else b""
        as_module = [text, _of_object(thing).encode()]
    beside = {script: text} | {
        Path(source.file): source.data
        for name, source in workspace.imported.items()
        for stem in [script.parent.joinpath(*name.split("."))]
        if source.file and Path(source.file) in (stem.with_suffix(".py"), stem / "__init__.py")
    }
    texts = [data.replace(b"\r\n", b"\n") for _, data in sorted(beside.items())]
    ways = texts, [text.replace(b"\r\n", b"\n")], as_module
    return {digest(*way, *code.files.values()) for way in ways}


def _of_object(bot: Any) -> str:
    """Return release 0.1's fingerprint of an object: a hash of its function's or class's source."""
    for _ in range(2):  # a functools.partial, perhaps within `as_bot`
        bot = getattr(bot, "func", bot)
    subject: Any = bot if inspect.isclass(bot) or inspect.isroutine(bot) else type(bot)
    try:
        return digest(inspect.getsource(subject).encode())
    except (OSError, TypeError):
        code = getattr(subject, "__code__", None)
        return digest(marshal.dumps(code.co_code) if code else subject.__qualname__.encode())
