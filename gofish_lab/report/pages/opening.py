"""A study's first sentences: what was played, and how the bots were seated."""

import itertools
from collections.abc import Sequence

from gofish_lab.base.text import counted
from gofish_lab.experiment.estimates import Estimates
from gofish_lab.report.labels import distinct
from gofish_lab.report.pages.glossary import GAMES
from gofish_lab.report.pages.standings import names_of
from gofish_lab.report.pages.wording import STRENGTH_IS, some, tables_of
from gofish_lab.store.entries import Entry, entries
from gofish_lab.store.manifest import Manifest
from gofish_lab.store.reading import Stored

_SEATINGS = {
    "field": "A bot plays against a field, which is another bot in all the other chairs: "
    '"against {field}" means that every opponent is {field}. Each deal is played with the '
    "measured bot in every chair, so that the luck of the cards and of the chair evens out.",
    "pool": "In a pool, each chair is filled from all the bots alike, so a bot may meet copies of "
    "itself. Each deal is played at every such table, or where those are too many at a balanced "
    "sample of them.",
    "all": "In a lineup, the bots share a table, and each deal is played in every order of seats.",
    "rotations": "In a lineup, the bots share a table. They keep their clockwise order, in "
    "which a bot's opponents are listed, and each deal is played with each of them moving first.",
    "fixed": "In a lineup, the bots share a table. Here they never change chairs, so each one's "
    "strength includes what its chair is worth.",
}
_MIXED = "A field with a + in it lists different opponents, clockwise from the measured bot."


def what_was_played(studies: Sequence[Stored], found: Estimates) -> str:
    """Return a report's first paragraph: how many bots and games, at which tables, against whom."""
    every = entries(studies, found.rows)
    by_cell = {(e.row.study, e.cell.key): e.row.deals * len(e.cell.seatings) for e in every}
    games = counted(sum(by_cell.values()), "game")
    bots = len(names_of(every))
    who = f"{counted(bots, 'bot')}, or computer {'players' if bots > 1 else 'player'},"
    tours = [entry for entry in every if entry.cell.mode == "field"]
    shared = [entry for entry in every if entry.cell.mode != "field"]
    sentences = [
        f"This report measures {who} in {games} of {GAMES[found.rows[0].game]}, "
        f"{tables_of(found.rows)}."
    ]
    for group, word in (tours, _fields_faced), (shared, _tables_shared):
        if group:
            subject = _subject(len(names_of(group)), bots, is_first=len(sentences) == 1)
            sentences.append(f"{subject} {word(group)}.")
    return " ".join([*sentences, STRENGTH_IS])


def how_it_was_played(manifests: Sequence[Manifest]) -> str:
    """Explain each way of seating bots that some studies use."""
    cells = [(each.study, cell) for each in manifests for cell in each.study.cells]
    tours = [study.shown(cell) for study, cell in cells if cell.mode == "field"]
    field = next((cell.field(0) for cell in tours if len(cell.bots) == 2), "X")
    words = [_SEATINGS[m].format(field=field) for m in distinct((c for _, c in cells), "mode")]
    is_mixed = any(len(cell.bots) > 2 for cell in tours)
    return " ".join([*words, _MIXED] if is_mixed else words)


def _subject(count: int, bots: int, is_first: bool) -> str:
    """Return the words for `count` of a report's bots, to begin a sentence."""
    if count < bots:
        return f"{count:,} of the bots"
    if bots == 1:
        return "It"
    return "They" if is_first else "All of the bots"


def _fields_faced(tours: Sequence[Entry]) -> str:
    """Say which fields some bots played against."""
    copies = "copies of " if all(len(entry.cell.bots) == 2 for entry in tours) else ""
    return f"played against {copies}{some([entry.row.field for entry in tours])}"


def _tables_shared(shared: Sequence[Entry]) -> str:
    """Say whom the bots of lineups and pools met."""
    tables: dict[object, set[object]] = {}
    for entry in shared:
        tables.setdefault((entry.row.study, entry.cell.key), set()).add(entry.bot)
    met = {
        frozenset(pair) for table in tables.values() for pair in itertools.combinations(table, 2)
    }
    bots = len(names_of(shared))
    pairs = bots * (bots - 1) // 2
    if bots == 1:
        return "played against copies of itself"
    if not met:
        return "played in lineups of a single bot, each against copies of itself"
    if len(met) == pairs:
        return "played against each other"
    return f"shared tables, at which {len(met):,} of the {pairs:,} possible pairs of them met"
