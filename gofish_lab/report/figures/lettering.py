"""How much room text takes in a figure, and wrapping it to fit. Widths are in ordinary letters."""

import re
import unicodedata
from collections.abc import Iterator, Sequence

import matplotlib
from matplotlib.font_manager import FontProperties

from gofish_lab.base.text import printable
from gofish_lab.report.figures.style import literal

_MOST_LINES = 6  # of one label
# Lines break between words if they can, then within a spec, and at last between any letters.
_PIECES = (*(f"[^{ends}]+[{ends}]*|[{ends}]+" for ends in (" ", "(", "=/:_")), ".")


def character(size_key: str = "font.size") -> float:
    """Return about how wide a letter is, in inches, at the font size that `size_key` sets."""
    points = FontProperties(size=matplotlib.rcParams[size_key]).get_size_in_points()  # type: ignore[index]
    is_bold = size_key == "axes.titlesize" and matplotlib.rcParams["axes.titleweight"] == "bold"
    return (0.66 if is_bold else 0.58) * points / 72


def length(text: str) -> float:
    """Return about how wide some text is, in ordinary letters."""
    return sum(map(_width, text))


def _width(char: str) -> float:
    """Return about how wide one character is, in ordinary letters."""
    if char in "MWmw@%" or ord(char) > 0x2000 or unicodedata.east_asian_width(char) == "W":
        return 1.75
    return 1.25 if char.isupper() else 0.6 if char in " ,.ijl" else 1


def lines_of(text: str, width: float, most: int = _MOST_LINES) -> list[str]:
    """Wrap text into lines of this width. If there are more than `most`, the middle is dropped."""
    lines, width = [""], max(width, 6)
    for piece in _pieces(printable(text), width, _PIECES):
        if lines[-1] and length((lines[-1] + piece).rstrip()) > width:
            lines.append("")
        lines[-1] += piece
    lines = [line.rstrip() for line in lines]
    return lines if len(lines) <= most else [*lines[: most - 3], "...", *lines[-2:]]


def _pieces(text: str, width: float, patterns: Sequence[str]) -> Iterator[str]:
    """Split text by the first pattern, and any piece that is still too wide by the next."""
    for piece in re.findall(patterns[0], text):
        if length(piece.rstrip()) <= width:
            yield piece
        else:
            yield from _pieces(piece, width, patterns[1:])


def wrapped(text: str, width: float, most: int = _MOST_LINES) -> str:
    """Return text wrapped to this width, and escaped for Matplotlib."""
    return "\n".join(map(literal, lines_of(text, width, most)))
