"""Tables and estimates as text: for the terminal, Markdown, LaTeX, JSON and CSV."""

import json
import re
import textwrap

from rich.cells import cell_len

from gofish_lab.base.text import printable
from gofish_lab.experiment.estimates import Estimates
from gofish_lab.report.tables import Table

JSON_VERSION = 1

_LATEX = {char: f"\\{char}" for char in "&%$#_{}"} | {
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "[": "{[}",
    "]": "{]}",
    "±": r"$\pm$",
}


def terminal(table: Table) -> str:
    lines = [[printable(cell) for cell in line] for line in (table.header, *table.rows)]
    widths = [max(map(cell_len, column)) for column in zip(*lines, strict=True)]
    lines.insert(1, ["-" * width for width in widths])

    def padded(column: int, cell: str) -> str:
        pad = " " * (widths[column] - cell_len(cell))
        return cell + pad if column < table.labels else pad + cell

    body = ("  ".join(padded(*item) for item in enumerate(line)).rstrip() for line in lines)
    return "\n".join([printable(table.title), "", *body, "", textwrap.fill(table.note, 80)])


def markdown(table: Table) -> str:
    def plain(text: str) -> str:
        return re.sub(
            r"([\\`*|<>&$~#]|(?<![^\W_])_|_(?![^\W_])|\](?=[(\[]))", r"\\\1", printable(text)
        )

    rule = ["---" if column < table.labels else "---:" for column in range(len(table.header))]
    lines = [map(plain, table.header), rule, *(map(plain, row) for row in table.rows)]
    body = "\n".join(f"| {' | '.join(line)} |" for line in lines)
    return f"{body}\n\n{plain(table.title)}. {plain(table.note)}\n"


def latex(table: Table) -> str:
    """A floating table. It needs the booktabs package."""

    def plain(text: str) -> str:
        return "".join(_LATEX.get(char, char) for char in printable(text))

    header, *rows = (" & ".join(map(plain, line)) + r" \\" for line in (table.header, *table.rows))
    columns = "l" * table.labels + "r" * (len(table.header) - table.labels)
    return "\n".join(
        [
            *(r"\begin{table}", r"\centering"),
            rf"\caption{{{plain(table.title)}. {plain(table.note)}}}",
            rf"\begin{{tabular}}{{{columns}}}",
            *(r"\toprule", header, r"\midrule", *rows, r"\bottomrule"),
            *(r"\end{tabular}", r"\end{table}", ""),
        ]
    )


def json_text(*studies: Estimates) -> str:
    parts = {
        key: [record for found in studies for record in getattr(found, key)]
        for key in ("rows", "comparisons", "claims")
    }
    labels = {
        "unfinished": any(found.is_unfinished for found in studies),
        "unseeded": [bot for found in studies for bots in found.unseeded for bot in bots],
    }
    labels = {key: value for key, value in labels.items() if value}
    return json.dumps(
        {"format_version": JSON_VERSION, **parts, **labels}, indent=2, allow_nan=False
    )
