"""Shortening long names so that those shown together can still be told apart."""

import itertools
import re
from collections import Counter
from collections.abc import Iterable, Sequence

from rich.cells import cell_len, chop_cells

from gofish_lab.base.specs import short_name

_ALWAYS_SEEN = 4  # characters at the start of a name, however little room there is
_WORD_SO_FAR = re.compile(r"((?<==)-?[\d.]{0,8}|[^\W_]{0,4})\Z")


def short_names(bots: Sequence[str]) -> list[str]:
    """Drop each spec's file and parameters, unless another bot would then have the same name."""
    shorts = {bot: short_name(bot) or bot for bot in bots}
    uses = Counter(shorts.values())
    return [shorts[bot] if uses[shorts[bot]] == 1 else bot for bot in bots]


def split_at_difference(name: str, others: Iterable[str]) -> tuple[str, str]:
    """Split a name into what it shares with the most similar other name, and the rest.

    The cut falls before a short word or number, so `n=10` beside `n=12` keeps its `10` whole. A
    value keeps its sign and its decimals too.
    """
    starts = [_shared_start(name, other) for other in others if other != name]
    shared = _WORD_SO_FAR.sub("", max(starts, key=len, default=""))
    if len(shared) < _ALWAYS_SEEN:
        return "", name
    return shared, name[len(shared) :]


def shortened(name: str, others: Iterable[str], width: int, gap: str = "…") -> str:
    """Fit a name into `width` columns, and keep the part in which it differs from the others."""
    if cell_len(name) <= width:
        return name
    shared, rest = split_at_difference(name, others)
    room = max(width - cell_len(rest), width // 2)
    start = _cut(shared, room, gap)
    return start + _cut(rest, width - cell_len(start), gap)


def _shared_start(one: str, other: str) -> str:
    pairs = itertools.takewhile(lambda pair: pair[0] == pair[1], zip(one, other, strict=False))
    return "".join(character for character, _ in pairs)


def _cut(text: str, width: int, gap: str) -> str:
    """Cut text to `width` columns, ending it with `gap` if any is lost."""
    if cell_len(text) <= width:
        return text
    return chop_cells(text, width - len(gap))[0] + gap
