"""What the transcripts of both games share: a header of `key: value` lines, and then the play."""

import contextlib
import os
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TypeAlias

from gofish_lab.base.errors import UsageError
from gofish_lab.base.names import COMMENT, folded, tidy
from gofish_lab.base.text import MAX_BYTES, read_text

Line: TypeAlias = tuple[int, str]  # its number, and its text


@contextlib.contextmanager
def transcript_text(source: str | os.PathLike[str]) -> Iterator[str]:
    """Yield a file's text, or the string itself if it has a line break. Errors name the file."""
    if not isinstance(source, str | os.PathLike):
        raise UsageError(f"a transcript is a file's path or its text, not {source!r:.60}")
    if isinstance(source, str) and re.search("[\r\n]", source):
        if len(source) > MAX_BYTES:
            raise UsageError("the transcript is over the limit of 1 MB")
        yield source
        return
    text = read_text(Path(source))
    with _located(os.fspath(source)):
        yield text


def sections(
    text: str, keys: Sequence[str], newest: int, lead: str = ""
) -> tuple[dict[str, Line], list[Line]]:
    """The header by key, which has `players`, and the later lines, without comments or blanks.

    `newest` is the last format that can be read. `lead` is a pattern to drop from a line's start.
    """
    is_header = re.compile(f"(format|{'|'.join(keys)}) ?: ?(.*)", re.IGNORECASE).fullmatch
    headers: dict[str, Line] = {}
    lines: list[Line] = []
    for number, raw in enumerate(re.split("\r\n|\r|\n", text), start=1):
        line = COMMENT.sub("", re.sub(f"(?i)^(?:{lead})", "", tidy(raw.lstrip("\ufeff"))))
        if header := is_header(line):
            key = folded(header[1])
            if key in headers or lines:
                where = "once only" if key in headers else "before the first ask"
                raise UsageError(f"line {number}: '{key}:' belongs {where}, in a file of one game")
            headers[key] = number, header[2]
        elif line:
            if "players" not in headers:
                raise UsageError(f"line {number}: expected 'players: Ann, Bo', not {line!r:.70}")
            lines.append((number, line))
    number, version = headers.get("format", (0, "1"))
    if version not in map(str, range(1, newest + 1)):
        known = f"this gofish-lab reads format {newest}"
        raise UsageError(f"line {number}: {known}, not {version!r:.20}; a newer one may read it")
    if "players" not in headers:
        raise UsageError("line 1: there is no game here; start with 'players: Ann, Bo'")
    return headers, lines


def at_line(number: int) -> contextlib.AbstractContextManager[None]:
    return _located(f"line {number}")


@contextlib.contextmanager
def _located(place: str) -> Iterator[None]:
    try:
        yield
    except UsageError as error:
        raise UsageError(f"{place}: {error}") from None
