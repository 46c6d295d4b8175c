"""Reading what users typed, and showing it again safely."""

import codecs
import json
import math
import re
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from gofish_lab.base.errors import UsageError

JSON_VERSION = 1
MAX_BYTES = 1_000_000
SMART_QUOTE = re.compile("[\u2018-\u201f\u00ab\u00bb]")
_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
STRAIGHT_QUOTES = "it has smart quotes, as word processors type them; use straight ones, \" or '"


def read_text(path: Path, megabytes: int = 1) -> str:
    """Read a hand-written file of up to so many megabytes, with any BOM and any line ends."""
    try:
        with path.open("rb") as file:
            data = file.read(megabytes * MAX_BYTES + 1)
    except OSError as error:
        raise UsageError(f"{path}: {error.strerror}") from None
    if len(data) > megabytes * MAX_BYTES:
        raise UsageError(f"{path}: the file is over the limit of {megabytes} MB")
    is_utf16 = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    try:
        text = data.decode("utf-16" if is_utf16 else "utf-8-sig")
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise UsageError(f"{path}: line {line} is not UTF-8 text; save the file as UTF-8") from None
    return text.replace("\r\n", "\n").replace("\r", "\n").replace("\xa0", " ")


def printable(text: str) -> str:
    """Spell out control characters, so that users' text cannot drive the terminal."""
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)


def listed(words: Iterable[str], joint: str = "and") -> str:
    """Join words as in a sentence: a, b and c."""
    *others, last = words
    return f"{', '.join(others)} {joint} {last}" if others else last


def counted(number: int, noun: str) -> str:
    """Return a number with its noun, such as "1 card" or "1,200 cards"."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def json_text(record: Mapping[str, object]) -> str:
    """Return a result as the JSON that commands print, with its format's version."""
    whole = _without_nan({"format_version": JSON_VERSION, **record})
    return json.dumps(whole, indent=2, allow_nan=False)


def _without_nan(value: object) -> object:
    """Return plain data with None in place of each NaN, which JSON lacks."""
    if isinstance(value, dict):
        return {key: _without_nan(item) for key, item in value.items()}
    if isinstance(value, list):
        return list(map(_without_nan, value))
    return None if isinstance(value, float) and math.isnan(value) else value


def without_controls(text: str) -> str:
    """Strip the characters that a web page cannot show, or that would turn its text around."""
    return _CONTROLS.sub("", text)


def one_of(suspects: Sequence[str]) -> str:
    """Name the only suspect, or else list them, as in "at least one of Ann and Bo"."""
    return suspects[0] if len(suspects) == 1 else f"at least one of {listed(suspects)}"
