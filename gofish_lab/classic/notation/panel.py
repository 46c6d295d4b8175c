"""The table as one player sees it, in text, made from their view alone."""

import sys
from collections.abc import Sequence

from gofish_lab.base.columns import aligned
from gofish_lab.classic.engine.rules import RANK_NAMES
from gofish_lab.classic.views.batched import View
from gofish_lab.classic.wording import words


def table(view: View, labels: Sequence[str], panel: bool) -> list[str]:
    """Return lines that show each seat's cards and books, the pond and the viewer's hand.

    `labels` are by seat. With `panel`, they also show what the table knows.
    """
    seats = zip(labels, view.counts[0], view.books[0], strict=True)
    rows = [[label, count, laid.sum(), words.cards(laid)] for label, count, laid in seats]
    lines = aligned([["", "cards", "books", ""], *rows], right=[1, 2])
    if panel:
        lacks, _, holds = marks = _marks()
        ranks = view.rules.ranks
        known = zip(labels[1:], view.knowledge()[0, 1:, :ranks], strict=True)
        rows = [[label, *(marks[fact + 1] for fact in facts)] for label, facts in known]
        lines += ["", f"What the table knows ({holds} holds, {lacks} lacks, - unknown)"]
        lines += aligned([["", *RANK_NAMES[:ranks]], *rows], right=range(1, ranks + 1))
    return [*lines, "", f"Pond: {view.pond[0]}. Your hand: {words.cards(view.hand[0]) or 'empty'}"]


def _marks() -> list[str]:
    """Return the marks for lacks, unknown and holds, in ASCII if the output has no ticks."""
    can_tick = "✓".encode(sys.stdout.encoding or "ascii", "ignore")
    return list("✗-✓" if can_tick else "x-v")
