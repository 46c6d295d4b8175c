"""Names as people write them in transcripts, of either game."""

import bisect
import re
import unicodedata
from collections.abc import Iterable, Sequence

from gofish_lab.base.errors import UsageError, suggest

MAX_NAME = 60
QUOTES = "\"'\u2018\u2019\u201c\u201d\u201e\u00ab\u00bb"
COMMENT = re.compile(r"^#.*| #( .*)?$")


def tidy(text: str) -> str:
    """Return text with single spaces and composed accents."""
    return " ".join(unicodedata.normalize("NFC", text).split())


def folded(name: str) -> str:
    """Return a name as it is compared: without its case, spacing or invisible marks."""
    plain = unicodedata.normalize("NFKC", name.upper().casefold()).replace("\u2019", "'")
    return tidy("".join(char for char in plain if unicodedata.category(char) != "Cf"))


def as_written(text: str, start: int, end: int) -> str:
    """Return the part of a text that is `folded(text)[start:end]`."""
    first, last = (
        bisect.bisect(range(len(text)), place, key=lambda n: len(folded(text[: n + 1])))
        for place in (start, end)
    )
    return text[first:last].strip()


def either(words: Iterable[str]) -> str:
    """Return a pattern for any of some words, which tries the longest first."""
    return f"(?:{'|'.join(map(re.escape, sorted(words, key=len, reverse=True)))})"


def player_names(texts: Iterable[str]) -> tuple[str, ...]:
    """Tidy the players' names, refusing any that a transcript could not tell apart."""
    names = tuple(checked_name("a player", text, ":?,;") for text in texts)
    for index, name in enumerate(names):
        if {"asks", "for"} & set(folded(name).split()):
            raise UsageError(f"a player's name cannot hold the word 'asks' or 'for': '{name}'")
        if folded(name) in map(folded, names[:index]):
            raise UsageError(f"two players are named '{name}'")
    return names


def chair_named(name: str, players: Sequence[str]) -> int:
    """Return the chair of the player with this name, or refuse the name."""
    known, wanted = [folded(player) for player in players], folded(str(name))
    if wanted not in known:
        raise UsageError(f"there is no player {name!r:.70}; {suggest(wanted, players)}")
    return known.index(wanted)


def checked_name(what: str, text: str, forbidden: str) -> str:
    """Tidy a name, refusing one that is empty, too long or holds a `forbidden` character."""
    if not isinstance(text, str):
        raise UsageError(f"the name of {what} must be text, not {text!r:.60}")
    name = tidy(text)
    if len(name) > MAX_NAME or not folded(name):
        raise UsageError(f"the name of {what} needs 1 to {MAX_NAME} characters, not {name!r:.70}")
    for char in name:
        if char in forbidden or unicodedata.category(char) in ("Cc", "Cs"):
            raise UsageError(f"the name of {what} cannot hold {char!r}: {name!r}")
    if COMMENT.search(name):
        raise UsageError(f"the '#' in {name!r} would start a comment, so it cannot name {what}")
    return name
