"""A results folder's own copy of its costly bots' games, so that they go wherever it goes."""

from pathlib import Path

from gofish_lab.base import defaults
from gofish_lab.base.files import write_atomic
from gofish_lab.classic.bots.kept import KeptGame, as_lines, read_games
from gofish_lab.experiment.calls import kept_games
from gofish_lab.experiment.plan import Plan
from gofish_lab.tournament.cell import Cell


def copied_games(folder: Path, cell: Cell, seating: int) -> list[KeptGame]:
    """Return the games of one seating that a results folder has a copy of."""
    return read_games(_path(folder, cell, seating))


def copy_kept_games(folder: Path, plan: Plan) -> None:
    """Bring a results folder's copy of the kept games up to date."""
    for cell in plan.study.cells:
        for seating, kept in kept_games(cell, plan.roster):
            games = kept.still_valid(copied_games(folder, cell, seating)) | kept.read()
            if games:
                path = _path(folder, cell, seating)
                path.parent.mkdir(exist_ok=True)
                write_atomic(path, as_lines(games[deal] for deal in sorted(games)))


def restore_kept_games(folder: Path, plan: Plan) -> None:
    """Give costly bots the games of a results folder, in place of any others of the same deals."""
    for cell in plan.study.cells:
        for seating, kept in kept_games(cell, plan.roster):
            present = kept.read()
            copies = kept.still_valid(copied_games(folder, cell, seating))
            if lacking := [game for deal, game in copies.items() if present.get(deal) != game]:
                kept.append(lacking)


def _path(folder: Path, cell: Cell, seating: int) -> Path:
    return folder / defaults.KEPT_GAMES / f"{cell.key}-{seating}.jsonl"
