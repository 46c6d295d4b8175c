"""The table as a person sees it. Everything here is made from their view alone."""

import sys
from collections.abc import Sequence

from rich.cells import set_cell_size

from gofish_lab.engine.rules import RANK_NAMES
from gofish_lab.engine.view import View
from gofish_lab.play import words

NAME_WIDTH = 16


def table(view: View, names: Sequence[str], panel: bool) -> list[str]:
    """`names` are by seat, so the person's is first."""
    labels = [set_cell_size(name, NAME_WIDTH) for name in ("1 You", *names[1:])]
    lines = [f"{'':{NAME_WIDTH}}  cards  books"]
    for label, count, laid in zip(labels, view.counts[0], view.books[0], strict=True):
        lines.append(f"{label}  {count:>5}  {laid.sum():>5}  {words.cards(laid)}".rstrip())
    if panel:
        lacks, _, holds = marks = _marks()
        ranks = "".join(f"{rank:>3}" for rank in RANK_NAMES)
        lines += ["", f"What the table knows ({holds} holds, {lacks} lacks, - unknown)"]
        lines.append(" " * NAME_WIDTH + ranks)
        for label, facts in zip(labels[1:], view.knowledge()[0, 1:], strict=True):
            lines.append(label + "".join(f"{marks[fact + 1]:>3}" for fact in facts))
    return [*lines, "", f"Pond: {view.pond[0]}. Your hand: {words.cards(view.hand[0]) or 'empty'}"]


def _marks() -> list[str]:
    can_tick = "✓".encode(sys.stdout.encoding or "ascii", "ignore")
    return list("✗-✓" if can_tick else "x-v")
