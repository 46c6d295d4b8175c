"""The page of a search."""

from dataclasses import replace

from gofish_lab.base.specs import spelt
from gofish_lab.base.text import counted, listed
from gofish_lab.report.figures.histories import search_charts
from gofish_lab.report.labels import distinct
from gofish_lab.report.pages import wording
from gofish_lab.report.pages.page import Page, blank_page
from gofish_lab.report.pages.study import exhibits
from gofish_lab.report.tables.tuning import tuning_tables, with_short_names
from gofish_lab.research.tuning.journal import Journal
from gofish_lab.research.tuning.ranges import Choice, Searched
from gofish_lab.stats.decisions import STRONGER, WEAKER
from gofish_lab.store.reading import Stored

_METHOD = (
    "The search is CMA-ES. In each generation it plays some candidates, drawn from around its "
    "centre, and moves that centre towards the strongest. The tuned bot is the last centre. The "
    "candidates' mean strength is noisy and counts the poor ones too, so the verdict comes only "
    "from deals that the search never saw."
)


def tuning_page(journal: Journal, pairing: Stored) -> Page:
    """Return the page of a finished search, and of the `pairing` that measured its result."""
    found = pairing.estimates
    page = blank_page({pairing.manifest.config.name: pairing.manifest}, found)
    start = found.comparisons[0].baseline
    parameters, strengths, differences = tuning_tables(journal, found)
    if not all(searched.has_start for searched in journal.setup.ranges):
        unset = "Where the start is blank, the starting bot sets no value."
        parameters = replace(parameters, note=f"{parameters.note} {unset}")
    history, centre = search_charts(journal, pairing)
    lead, more = exhibits(with_short_names(found))
    more = [exhibit for exhibit in lead + more if exhibit[0] not in ("strength", "comparisons")]
    intro = [wording.UNFINISHED] if found.is_unfinished else []
    return replace(
        page,
        title=f"Tuning {start}",
        intro=[*intro, _what_was_searched(journal, pairing)],
        findings=[_verdict(pairing), *_doubts(journal)],
        lead=[
            ("parameters", parameters),
            ("strength", strengths),
            ("comparisons", differences),
            ("search", history),
            ("centre", centre),
        ],
        more=more,
        method=[_METHOD, *page.method],
        data={**page.data, "search": journal.history_rows()},
    )


def _what_was_searched(journal: Journal, pairing: Stored) -> str:
    found = pairing.estimates
    names = list(map(_range_in_words, journal.setup.ranges))
    searched = listed(names) if len(names) <= wording.MOST_SETTINGS else f"{len(names)} parameters"
    steps = len(journal.generations)
    return (
        f"This search looked for a stronger form of {found.comparisons[0].baseline}, by varying "
        f"{searched}. It played {journal.games_played:,} games in "
        f"{counted(steps, 'generation')}, against {wording.some(distinct(found.rows, 'field'))}, "
        f"{wording.tables_of(found.rows)}. The bot that it ended with, “tuned”, and the one that "
        f"it began with, “start”, then played the same fresh deals. {wording.STRENGTH_IS}"
    )


def _range_in_words(searched: Searched) -> str:
    if isinstance(searched, Choice):
        return f"“{searched.name}” among {listed(map(spelt, searched.options))}"
    return f"“{searched.name}” from {searched.low} to {searched.high}"


def _verdict(pairing: Stored) -> str:
    """Say first whether the search found a better bot, and then which one and by how much."""
    rows = pairing.estimates.comparisons
    tuned, start = rows[0].bot, rows[0].baseline
    if tuned == start:
        return f"The search found nothing better: it ended where it began, at {start}."
    seen = set(distinct(rows, "verdict"))
    if seen == {WEAKER}:
        first = "The search failed, so keep the starting bot."
    elif STRONGER not in seen:
        first = "The search found nothing that is shown to be better."
    elif WEAKER in seen:
        first = "The search gained in some settings and lost in others."
    else:
        first = "The search found a stronger bot."
    how_much = wording.verdicts(rows, "On fresh deals, that", "the starting bot")
    own = [row for row in pairing.estimates.rows if row.bot == tuned]
    reached = f"Its strength is {wording.strength_range(own, own)}. {wording.against_par(own)}"
    return f"{first} It ended at {tuned}. {how_much} {reached}"


def _doubts(journal: Journal) -> list[str]:
    """Return a paragraph on any bounds that were hit, and other reasons for doubt."""
    doubts = journal.doubts()
    return [f"Beware: {'. Also, '.join(doubts)}."] if doubts else []
