"""Who played whom in a row of a study."""

from gofish_lab.base.text import listed
from gofish_lab.experiment.rows import Matchup
from gofish_lab.experiment.study import RowIndex, Study


def matchup(study: Study, row: RowIndex) -> Matchup:
    """Return who played whom in a row, under their display names."""
    cell, subject = study.cells[row.cell], row.subject
    shown = study.shown(cell)
    bot, opponents = shown.bots[subject], shown.field(subject)
    chairs = [str(n) for n, who in enumerate(cell.order) if who == subject and cell.mode == "fixed"]
    return Matchup(
        *(cell.game, bot, opponents, cell.players, cell.rules, cell.seed),
        spec="" if bot == cell.bots[subject] else cell.bots[subject],
        field_spec="" if shown == cell or opponents == cell.field(subject) else cell.field(subject),
        seated=f"{'chairs' if len(chairs) > 1 else 'chair'} {listed(chairs)}" if chairs else "",
    )
