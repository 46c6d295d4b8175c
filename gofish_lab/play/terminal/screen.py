"""What a person is shown: the table, made from their view alone, and their record."""

import sys
from collections.abc import Sequence

from gofish_lab.base.columns import aligned
from gofish_lab.classic.engine.rules import RANK_NAMES, RANKS
from gofish_lab.classic.views.batched import View
from gofish_lab.play.record import RecordRow
from gofish_lab.replays import words
from gofish_lab.report.text_table import TextTable, terminal


def table(view: View, names: Sequence[str], panel: bool) -> list[str]:
    """`names` are by seat, so the person's is first."""
    labels = ["1 You", *names[1:]]
    seats = zip(labels, view.counts[0], view.books[0], strict=True)
    rows = [[label, count, laid.sum(), words.cards(laid)] for label, count, laid in seats]
    lines = aligned([["", "cards", "books", ""], *rows], right=[1, 2])
    if panel:
        lacks, _, holds = marks = _marks()
        known = zip(labels[1:], view.knowledge()[0, 1:], strict=True)
        rows = [[label, *(marks[fact + 1] for fact in facts)] for label, facts in known]
        lines += ["", f"What the table knows ({holds} holds, {lacks} lacks, - unknown)"]
        lines += aligned([["", *RANK_NAMES], *rows], right=range(1, RANKS + 1))
    return [*lines, "", f"Pond: {view.pond[0]}. Your hand: {words.cards(view.hand[0]) or 'empty'}"]


def _marks() -> list[str]:
    can_tick = "✓".encode(sys.stdout.encoding or "ascii", "ignore")
    return list("✗-✓" if can_tick else "x-v")


def record_table(rows: Sequence[RecordRow]) -> str:
    if not rows:
        return "You have finished no games yet."
    counts = ["record", "games", "won", "tied", "lost"]
    cells = [
        [
            *map(str, (row.record, row.games, row.won, row.tied, row.lost)),
            f"{row.strength:.0f}",
            f"{row.ci_low:.0f} to {row.ci_high:.0f}",
        ]
        for row in rows
    ]
    note = "Strength is 100 x players x your win share, against whichever bots you played."
    return terminal(TextTable("Your record", [*counts, "strength", "95% interval"], cells, 1, note))
