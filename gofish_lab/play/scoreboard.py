"""How a person has done, as tables that either front end can show."""

from collections.abc import Sequence

from gofish_lab.base.text import counted
from gofish_lab.play.game import GameInProgress
from gofish_lab.play.levels import play_levels
from gofish_lab.play.record import RecordRow
from gofish_lab.play.saves import PastGame
from gofish_lab.report.tables.text_table import TextTable

DOES_NOT_COUNT = "Your record already has this deal, so this game does not count."


def record_table(rows: Sequence[RecordRow]) -> TextTable:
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
    return TextTable("Your record", [*counts, "strength", "95% interval"], cells, 1, note)


def levels_table(game: GameInProgress) -> TextTable:
    """Return a table of how the person did in a past game, beside each level with their cards."""
    past = game.saved
    levels, tries = play_levels(game)
    assert isinstance(past, PastGame)
    own = "you", past.books[past.chair], past.share
    rows = [[bot, f"{books:.1f}", f"{share:.0%}"] for bot, books, share in (own, *levels)]
    has_files = any(bot.fingerprint for bot in game.bots)
    whom = "your opponents as their files are now" if has_files else "your opponents"
    note = f"Each played this deal {counted(tries, 'time')} in your chair, against {whom}."
    return TextTable("Each level with your cards", ["player", "books", "win share"], rows, 1, note)
