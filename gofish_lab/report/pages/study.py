"""The page of an experiment or a ranking."""

from collections.abc import Sequence
from dataclasses import replace

from gofish_lab.experiment.estimates import Estimates
from gofish_lab.report.figures.estimates import all_charts
from gofish_lab.report.pages.findings import findings
from gofish_lab.report.pages.opening import what_was_played
from gofish_lab.report.pages.page import Exhibit, Page, blank_page
from gofish_lab.report.pages.standings import leaders_table, standings
from gofish_lab.report.pages.wording import UNFINISHED
from gofish_lab.report.tables.contents import all_tables, main_tables
from gofish_lab.store.combining import study_names
from gofish_lab.store.entries import entries
from gofish_lab.store.reading import Stored

# The table that each of these figures stands before.
_TABLE_OF = {
    "differences": "comparisons",
    "measure-differences": "measure-comparisons",
    "chairs": "chairs",
}


def study_page(studies: Sequence[Stored], found: Estimates) -> Page:
    """Return the page of some studies, whose estimates are `found`."""
    manifests = dict(zip(study_names(studies), (s.manifest for s in studies), strict=True))
    configs = [manifest.config for manifest in manifests.values()]
    intro = [UNFINISHED] if found.is_unfinished else []
    intro += [config.description for config in configs if config.description]
    contests = standings(studies, entries(studies, found.rows))
    lead, more = exhibits(found)
    if len(contests) > 1:
        more.insert(0, ("leaders", leaders_table(contests, found)))
    return replace(
        blank_page(manifests, found),
        title="; ".join(dict.fromkeys(config.title or config.name for config in configs)),
        intro=[*intro, what_was_played(studies, found)],
        findings=[findings(studies, found, contests)],
        lead=lead,
        more=more,
    )


def exhibits(found: Estimates) -> tuple[list[Exhibit], list[Exhibit]]:
    """Return the figure and tables that lead the page of some estimates, and then all others."""
    first, *charts = all_charts(found).items()
    main = main_tables(found)
    more: list[Exhibit] = [(name, chart) for name, chart in charts if name not in _TABLE_OF]
    for name, table in all_tables(found).items():
        more += [(kind, chart) for kind, chart in charts if _TABLE_OF.get(kind) == name]
        if name not in main:
            more.append((name, table))
    own_table_first = sorted(main.items(), key=lambda item: item[0] != first[0])
    return [first, *own_table_first], more
