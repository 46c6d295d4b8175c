"""What the transcripts of both games share: a header of `key: value` lines, and then the play."""

import contextlib
import difflib
import os
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TypeAlias

from gofish_lab.base.errors import UsageError
from gofish_lab.base.names import COMMENT, folded, tidy
from gofish_lab.base.text import MAX_BYTES, read_text

Line: TypeAlias = tuple[int, str]  # its number, and its text

MAX_LINE = 300  # characters
_GAMES_NAME = {"go", "fish"}  # As a title, these words are no answer.
# This may also be the start of a name, so it stays before a move for the game's grammar to settle.
NUMBERING = (
    r"(?:(?:(?i:turn|move|round) #?|[(\[])?\d+(?::\d\d)* ?(?:[.)\]]|:(?!\d\d)|[-\u2013] ) ?"
    r"|\d+(?::\d\d)*(?: |$)|[-+*>\u00b7\u2013\u2014\u2022\u25e6] ?)"
)
_HASH = r"#\d+(?:[.):] ?| )"  # numbering in a text that has a move after one, and else a comment
_TURN_ALONE = r"\W*(?:turn|move|round) ?#? ?\d+\W*$"
_RULES_LABEL = re.compile(
    r"(?i)^\W*(?:\w+ )?(?:rule|rule ?set|variant|variation|preset)s?(?: ?[:=]| - )"
    r"|\b(?:rules|variant) ?:|\b(?:ask|end|size) ?="
)
_BOLD = re.compile(r"\*\*([^*]+)\*\*")
_AND = "(?i:and|&)"
_REMARK = re.compile(r"(?<![^\r\n])[ \t]*\[[^][]*\][ \t.]*(?![^\r\n])")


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
    with located(os.fspath(source)):
        yield text


def lines_of(text: str) -> list[Line]:
    """Split text into tidied lines, numbered from 1."""
    lines = re.split("\r\n|\r|\n", text)
    return [(number, tidy(raw.lstrip("\ufeff"))) for number, raw in enumerate(lines, start=1)]


def sections(
    text: str, keys: Sequence[str], newest: int, move: str | None, rule_words: set[str]
) -> tuple[dict[str, Line], list[Line]]:
    """Split a transcript into its header, by key, and its later lines.

    The header must have `players`. Comments and blank lines are dropped. `newest` is the last
    format that can be read. `move` is a pattern for how a move starts, so that none is taken for a
    title or a remark. Without one, the text may have neither, nor numbering. A title may hold
    none of the `rule_words`, which name presets and switches, unless the header does too.
    """
    keys = ["format", *keys]
    is_header = re.compile(f"{_header_start(keys)} ?(.*)", re.IGNORECASE).fullmatch
    headers: dict[str, Line] = {}
    lines: list[Line] = []
    for number, raw in _without_prose(text, keys, move, rule_words) if move else lines_of(text):
        line = COMMENT.sub("", raw)
        is_spoken = "me" in headers and re.match("(?i)me ?:", line)
        if (header := is_header(line)) and not is_spoken:
            key = folded(header[1])
            if key in headers or lines:
                where = "once only" if key in headers else "before the first ask"
                raise UsageError(f"line {number}: '{key}:' belongs {where}, in a file of one game")
            headers[key] = number, header[2]
        elif line:
            if "players" not in headers:
                raise UsageError(f"line {number}: expected 'players: Ann, Bo', not {line!r:.70}")
            if move and len(line) > MAX_LINE:
                raise UsageError(f"line {number}: it is over the limit of {MAX_LINE} characters")
            lines.append((number, line))
    number, version = headers.get("format", (0, "1"))
    if version not in map(str, range(1, newest + 1)):
        known = f"this gofish-lab reads format {newest}"
        raise UsageError(f"line {number}: {known}, not {version!r:.20}; a newer one may read it")
    if "players" not in headers:
        raise UsageError("line 1: there is no game here; start with 'players: Ann, Bo'")
    return headers, lines


def listed_players(text: str, play: Sequence[Line]) -> list[str]:
    """Return the names in `Ann, Bo and Cy.`, where the last stays whole if the play uses it so."""
    *names, last = map(str.strip, re.split("[,;]", text.rstrip(",; ")))
    whole = re.escape(folded(last))
    is_used = re.compile(rf"^{NUMBERING}?{whole}[ :]|(?:\bask\w*|:) \W?{whole}[ :,]").search
    if any(is_used(folded(line)) for _, line in play):
        return [*names, last]
    return [*names, *re.split(f" {_AND} ", re.sub(f"^{_AND} ", "", last).rstrip(". "))]


def _header_start(keys: Sequence[str]) -> str:
    """Return a pattern for how a line of the header starts, with a group for its key."""
    return f"(?:my )?({'|'.join(keys)}) ?:"


def _without_prose(
    text: str, keys: Sequence[str], move: str, rule_words: set[str]
) -> Iterator[Line]:
    """Drop a title, remarks, Markdown's bold and rules, and numbering that cannot start a name.

    A title that could change the game is refused.
    """
    key = _header_start(keys)
    has_move = re.compile(rf"(?i){NUMBERING}?(?:{move})").match

    def blanked(remark: re.Match[str]) -> str:
        """Return only a remark's line breaks, unless it holds a move or rules."""
        is_move = any(has_move(line.strip("[")[:MAX_LINE]) for _, line in lines_of(remark[0]))
        sets_rule = "=" in remark[0] and _words_of(remark[0]) & rule_words
        if is_move or sets_rule or _RULES_LABEL.search(remark[0]):
            return remark[0]
        return re.sub(r"[^\r\n]", "", remark[0])

    lines = lines_of(_REMARK.sub(blanked, text))
    lead = rf"{NUMBERING}(?=#|{key}|$)|[-=*_`~]{{3,}}$|{_TURN_ALONE}"
    if any(re.match(f"(?i){_HASH}(?:{move})", line[:MAX_LINE]) for _, line in lines):
        lead += f"|{_HASH}"
    lines = [(n, re.sub(f"(?i)^(?:{lead})", "", _BOLD.sub(r"\1", line))) for n, line in lines]
    start = next((n for n, line in lines if re.match(f"(?i){key}", line)), 0)
    specs = [line.partition(":")[2] for _, line in lines if re.match("(?i)rules ?:", line)]
    stated = _words_of(" ".join(specs))
    for number, line in lines:
        if number >= start:
            yield number, line
        elif not line.startswith("#"):
            title = line[:MAX_LINE]
            is_move = bool(has_move(title)) and _words_of(title) != _GAMES_NAME
            _check_title((number, title), keys, is_move, stated, rule_words)


def _check_title(
    line: Line, keys: Sequence[str], is_move: bool, stated: set[str], rule_words: set[str]
) -> None:
    """Refuse a title that looks like rules, a move or a misspelt header."""
    number, title = line
    if _gives_other_rules(title, stated, rule_words):
        doubt = "did you mean 'rules: ...'?"
    elif is_move:
        doubt = "expected 'players: Ann, Bo'."
    elif near := _near_keys(title, keys):
        doubt = f"did you mean '{near[0]}: ...'?"
    else:
        return
    raise UsageError(f"line {number}: {doubt} If {title!r:.70} is a title, start it with '# '")


def _gives_other_rules(title: str, stated: set[str], rule_words: set[str]) -> bool:
    """Return whether a title may give rules beyond those whose words are `stated` in the header."""
    words = _words_of(title)
    if _RULES_LABEL.search(title) and not words & stated:
        return True
    return bool(re.search(r"\w=\w", title) or (words & rule_words) - stated)


def _words_of(line: str) -> set[str]:
    return set(re.findall(r"\w+", folded(line)))


def _near_keys(title: str, keys: Sequence[str]) -> list[str]:
    """Return the keys that a title's label may be a slip for, as in `Player: Ann, Bo`."""
    label = re.match(r"(?:\W*(\w+) )?\W*(\w+)\W*?(?:[:=]| [-\u2013\u2014] )", folded(title))
    words = label.groups("") if label else ()
    return [key for word in words for key in difflib.get_close_matches(word, keys, cutoff=0.8)]


def at_line(number: int) -> contextlib.AbstractContextManager[None]:
    """Return a context in which each `UsageError` gets this line number in front."""
    return located(f"line {number}")


@contextlib.contextmanager
def located(where: str) -> Iterator[None]:
    """Put `where` in front of the message of any `UsageError` that is raised inside."""
    try:
        yield
    except UsageError as error:
        raise UsageError(f"{where}: {error}") from None
