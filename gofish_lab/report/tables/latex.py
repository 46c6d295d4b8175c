"""Tables for pdflatex, which need only the booktabs package whatever their text holds."""

import math
import re
import unicodedata

from gofish_lab.base.text import printable
from gofish_lab.report.tables.text_table import TextTable


def _table(pairs: str) -> dict[str, str]:
    """Read words that are each a character and then its command, as a dict."""
    return {pair[0]: pair[1:] for pair in pairs.split()}


_MATHS = _table(
    "±pm \u00d7times ÷div ·cdot ≤le ≥ge ≠ne ≈approx ∞infty →to ←leftarrow ↔leftrightarrow √surd "
    "∑Sigma µmu ½frac12 ♠spadesuit ♥heartsuit ♦diamondsuit ♣clubsuit $mathdollar "
    "\u03b1alpha βbeta \u03b3gamma δdelta εepsilon ζzeta ηeta θtheta \u03b9iota κkappa λlambda μmu "
    "\u03bdnu ξxi πpi \u03c1rho \u03c3sigma τtau \u03c5upsilon φphi χchi ψpsi ωomega "
    "ΓGamma ΔDelta ΘTheta ΛLambda ΞXi ΠPi ΣSigma ΦPhi ΨPsi ΩOmega"
)
_COMMANDS = _table(
    "\\textbackslash ~textasciitilde ^textasciicircum <textless >textgreater |textbar …dots "
    "\u2013textendash —textemdash ßss æae ÆAE œoe ŒOE øo ØO łl ŁL \u0131i"
)
_SPELLINGS = (
    {char: f"\\{char}" for char in "&%#_{}"}
    | {char: f"{{{char}}}" for char in "[]*`"}
    | {char: f"\\{command}{{}}" for char, command in _COMMANDS.items()}
    | {char: f"$\\{command}$" for char, command in _MATHS.items()}
    | {"\u2212": "$-$", "°": r"$^\circ$", "²": "$^2$", "³": "$^3$"}
    | {'"': r"\texttt{\char34}", "\u2018": "{`}", "\u2019": "{'}", "“": "{``}", "”": "{''}"}
)
_ACCENTS = _table(
    "\u0300` \u0301' \u0302^ \u0303~ \u0304= \u0306u \u0307. \u0308\" \u030ar \u030bH \u030cv "
    "\u0327c"
)

# For the article class: a type size, and the letters across and lines down that then fit.
_SIZES = (("", 68, 36), (r"\small", 74, 40), (r"\footnotesize", 80, 46), (r"\scriptsize", 86, 54))
_CAPTION_LINES = 2  # that those heights leave room for
_GAP = 2.2  # between columns, in letters
_NARROWEST = 18
_PIECE = re.compile(r"[^(=/:]{1,16}[(=/:]*|[(=/:]+")  # of a long cell, which may break after it


def escaped(text: str) -> str:
    """Return text as LaTeX source.

    A character that pdflatex has no way to set appears as its code, such as [U+9B5A].
    """
    spelt = "".join(map(_spelling, unicodedata.normalize("NFC", printable(text))))
    return re.sub(r"([-',])(?=\1)", r"\1{}", spelt)  # A pair would become a dash or a quote.


def _spelling(char: str) -> str:
    """Return the LaTeX source for one character."""
    if char in _SPELLINGS or char.isascii():
        return _SPELLINGS.get(char, char)
    parts = unicodedata.normalize("NFD", char)
    if parts[0].isascii() and parts[0].isalpha() and parts[1:] in _ACCENTS:
        return f"\\{_ACCENTS[parts[1:]]}{{{parts[0]}}}"
    return f"{{[}}U+{ord(char):04X}{{]}}"


def latex(table: TextTable, label: str) -> str:
    """Return a table as one float, or as several if it is too long or too wide for a page."""
    widths = [max(map(len, column)) for column in zip(table.header, *table.rows, strict=True)]
    labels, numbers = range(table.labels), range(table.labels, len(widths))
    spare = _SIZES[-1][1] - sum(min(widths[n], _NARROWEST) + _GAP for n in labels)
    groups = math.ceil(sum(min(widths[n], _NARROWEST) + _GAP for n in numbers) / max(spare, 20))
    each = math.ceil(len(numbers) / groups)
    parts = [
        part
        for start in range(0, len(numbers), each)
        for part in _parts(table, [*labels, *numbers[start : start + each]], widths)
    ]
    title, name = escaped(table.title), re.sub(r"[^A-Za-z0-9]+", "-", label).strip("-")
    captions = [rf"\caption{{{title}. {escaped(table.note)}}}" + f"\n\\label{{tab:{name}}}"]
    captions += [
        rf"\caption{{{title} (continued).}}" + f"\n\\label{{tab:{name}-{n}}}"
        for n in range(2, len(parts) + 1)
    ]
    return "".join(
        "\n".join([r"\begin{table}[htbp]", r"\centering", caption, *part, r"\end{table}", ""])
        + ("\\clearpage\n" if n % 10 == 9 else "")  # LaTeX can hold only so many floats.
        for n, (caption, part) in enumerate(zip(captions, parts, strict=True))
    )


def _parts(table: TextTable, columns: list[int], natural: list[int]) -> list[list[str]]:
    """Return the lines of a `tabular` for each page that some columns of a table need.

    They are set in the largest type that fits. Where none does, the longest text wraps.
    """
    most = max(natural)
    while most > _NARROWEST and sum(min(natural[n], most) + _GAP for n in columns) > _SIZES[-1][1]:
        most -= 1
    needed = sum(min(natural[n], most) + _GAP for n in columns)
    size, _, height = next((size for size in _SIZES if needed <= size[1]), _SIZES[-1])
    kinds = "".join("l" if n < table.labels else "r" for n in columns)

    def cell(text: str, column: int) -> str:
        """Return a cell's source, wrapped in a box if it is too long for its column."""
        if column >= table.labels:
            text = re.sub(r"(?:^|(?<=[ \[]))-(?=\d)", "\u2212", text)
        if len(text) <= most:
            return escaped(text)
        words = r"\allowbreak{}".join(map(escaped, _PIECE.findall(text)))
        side = "right" if column < table.labels else "left"
        return rf"\parbox[t]{{{most / 2:g}em}}{{\ragged{side} {words}\strut}}"

    def line(row: list[str]) -> str:
        return " & ".join(cell(row[n], n) for n in columns) + r" \\"

    rows = [row for row in table.rows if any(row[n] for n in columns[table.labels :])]
    tallest = max(_lines(row[n], most) for row in rows for n in columns)
    caption = len(table.title + table.note) / _SIZES[0][1] * height / _SIZES[0][2]  # in such lines
    room = max(height + _CAPTION_LINES - caption, height / 2)
    each = math.ceil(len(rows) / math.ceil(len(rows) * tallest / min(room, height)))
    return [
        [
            size + r"\setlength{\tabcolsep}{0.5em}",
            rf"\begin{{tabular}}{{@{{}}{kinds}@{{}}}}",
            *(r"\toprule", line(table.header), r"\midrule"),
            *map(line, rows[start : start + each]),
            *(r"\bottomrule", r"\end{tabular}"),
        ]
        for start in range(0, len(rows), each)
    ]


def _lines(text: str, width: int) -> int:
    """Return about how many lines a cell takes, in a column of so many letters."""
    lines = 1
    used = 0
    for piece in _PIECE.findall(text):
        if used + len(piece) > width:
            lines += 1
            used = 0
        used += len(piece)
    return lines
