"""A person's record, as a table."""

from collections.abc import Sequence

from gofish_lab.play.record import RecordRow
from gofish_lab.report.text_table import TextTable, terminal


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
