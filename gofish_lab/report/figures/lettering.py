"""Measuring a figure's text, and wrapping it to fit. Sizes are in inches."""

import functools
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import matplotlib
from matplotlib.font_manager import FontProperties
from matplotlib.textpath import text_to_path

from gofish_lab.base.text import printable
from gofish_lab.report.figures.style import literal

_POINTS = 72  # in an inch
_LINE_SPACING = 1.25
_HINTING = 1.03  # Text that is fitted to pixels can be this much wider than its outline.
_MOST_LINES = 6  # of one label
# Lines break between words if they can, then within a spec, and at last between any letters.
_PIECES = (*(f"[^{ends}]+[{ends}]*|[{ends}]+" for ends in (" ", "(", "=/:_")), ".")


@dataclass(frozen=True)
class Font:
    """A font in which text can be measured."""

    properties: FontProperties

    @classmethod
    def of(cls, size_key: str = "font.size", weight_key: str = "font.weight") -> "Font":
        """Return the font that these two of Matplotlib's settings give now."""
        settings: Any = matplotlib.rcParams
        return cls(FontProperties(size=settings[size_key], weight=settings[weight_key]))

    @property
    def em(self) -> float:
        return self.properties.get_size_in_points() / _POINTS

    def width(self, text: str) -> float:
        """Return the width of one line of text."""
        return _line_width(text, self.properties)

    def lines(self, text: str, width: float, most: int = _MOST_LINES) -> list[str]:
        """Wrap text into lines of this width. Of more than `most`, the middle ones are dropped."""
        width = max(width, 3 * self.em)
        lines = [""]
        for piece in self._pieces(printable(text), width, _PIECES):
            if lines[-1] and self.width((lines[-1] + piece).rstrip()) > width:
                lines.append("")
            lines[-1] += piece
        lines = [line.rstrip() for line in lines]
        return lines if len(lines) <= most else [*lines[: most - 3], "...", *lines[-2:]]

    def wrapped(self, text: str, width: float, most: int = _MOST_LINES) -> str:
        """Return text wrapped to this width, and escaped for Matplotlib."""
        return "\n".join(map(literal, self.lines(text, width, most)))

    def widest(self, texts: Sequence[str], width: float) -> float:
        """Return the width of the longest line, once each text is wrapped."""
        lines = (line for text in texts for line in self.lines(text, width))
        return max(map(self.width, lines), default=0)

    def tallest(self, texts: Sequence[str], width: float, most: int = _MOST_LINES) -> float:
        """Return the height of the text that wraps into most lines. Empty text has none."""
        counts = (len(self.lines(text, width, most)) for text in texts if text)
        return max(counts, default=0) * _LINE_SPACING * self.em

    def _pieces(self, text: str, width: float, patterns: Sequence[str]) -> Iterator[str]:
        """Split text by the first pattern, and any piece that is still too wide by the next."""
        for piece in re.findall(patterns[0], text):
            if len(patterns) == 1 or self.width(piece.rstrip()) <= width:
                yield piece
            else:
                yield from self._pieces(piece, width, patterns[1:])


@functools.lru_cache(maxsize=16_384)
def _line_width(text: str, font: FontProperties) -> float:
    width, _, _ = text_to_path.get_text_width_height_descent(text, font, ismath=False)
    return _HINTING * width / _POINTS
