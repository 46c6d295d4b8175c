"""What a page of a report holds, as plain data, and the parts that every kind of page has."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from gofish_lab.experiment.columns import as_dicts, dropped_dicts
from gofish_lab.experiment.estimates import Estimates
from gofish_lab.experiment.rows import Matchup
from gofish_lab.experiment.study import Dropped
from gofish_lab.report.figures.charts import Chart
from gofish_lab.report.labels import distinct
from gofish_lab.report.pages import glossary, opening
from gofish_lab.report.tables.leaderboard import dropped_name, zero_of_elo
from gofish_lab.report.tables.text_table import TextTable
from gofish_lab.store.manifest import Manifest

Exhibit = tuple[str, TextTable | Chart]  # under the name of its files

_INTERVALS = (
    "Strength is 100 × players × the mean win share, where a tie splits the win. After each "
    "figure, ± or a pair of numbers in brackets gives its 95% interval: the range that the luck of "
    "the deals leaves open."
)
_PAIRED = (
    "A paired difference compares two bots on the very same deals, which cancels much of that "
    "luck. That is how this page judges a lead, wherever two bots played the same deals."
)
_MEASURES = (
    "A measure is a number that the study's author works out from each finished game, as seen from "
    "the measured bot's chair. Its mean is over the games to which it applies. The mean of a "
    "yes-or-no measure is the fraction of yeses."
)
_ROLLOUTS = (
    "Rollouts take much of that luck out of a strength, without bias. Each of the bot's asks is "
    "played out many times with the pond reshuffled, and is credited with what it gains over "
    "sharp's ask. The plain figure counts only the games as they turned out."
)
_SEQUENCES = (
    "A confidence sequence is an interval that allows for stopping once the answer is clear."
)
_RATINGS = (
    "Elo gives each bot one rating, with {}: at any table, a bot that is 400 points above "
    "another is expected to win ten times as often. One rating cannot show that a bot does well "
    "against some opponents and badly against others. So each bot is also measured against each "
    "field: a table whose other chairs all hold copies of one bot."
)


class ExampleGame(NamedTuple):
    """A decision in words, and how to see its game."""

    heading: str
    story: str
    command: str
    link: str  # to a viewer beside the page, if there is one


@dataclass(frozen=True)
class Page:
    """One result, in the order in which it is read."""

    name: str  # in the labels of its LaTeX tables
    title: str
    intro: list[str]  # paragraphs on what was done
    findings: list[str]  # and on what came of it
    lead: list[Exhibit]
    more: list[Exhibit]  # the details
    method: list[str]
    terms: dict[str, dict[str, str]]  # meanings, under headings
    manifests: list[Manifest]
    data: dict[str, Sequence[Mapping[str, object]]]  # the rows of each CSV file
    examples: list[ExampleGame] = field(default_factory=list)
    files: dict[str, bytes] = field(default_factory=dict)  # that it links to
    dropped: list[tuple[str, Dropped]] = field(default_factory=list)  # each after its name
    # For a page without manifests. It needs `gofish-lab`, by which a report is known to be ours.
    made: dict[str, object] = field(default_factory=dict)


def blank_page(manifests: Mapping[str, Manifest], found: Estimates) -> Page:
    """Return a page that has no title, words or exhibits of its own yet.

    It says how to read these estimates and how they were made. `manifests` go by study.
    """
    game = found.rows[0].game
    rules = {"standard": glossary.STANDARD_RULES[game]}
    rules |= glossary.rule_entries(game, distinct(found.rows, "rules"))
    measures = glossary.measure_entries(manifests, found.namesakes)
    method = [_INTERVALS, _ROLLOUTS] if found.rollouts else [_INTERVALS]
    if found.comparisons or any(len(each.config.bots) != 1 for each in manifests.values()):
        method.append(_PAIRED)
    if found.measures:
        method.append(_MEASURES)
    if found.is_sequential:
        method.append(_SEQUENCES)
    paragraphs = [opening.how_it_was_played(list(manifests.values())), " ".join(method)]
    data: dict[str, Sequence[Matchup]] = {
        "strength": found.rows,
        "chairs": found.chairs,
        "comparisons": found.comparisons,
        "measures": found.measures,
        "measure-comparisons": found.measure_comparisons,
        "claims": found.claims,
        "ratings": found.ratings,
        "invasions": found.invasions,
    }
    files = {name: as_dicts(rows, found.rows) for name, rows in data.items() if rows}
    return Page(
        name="-".join(manifest.config.name for manifest in manifests.values()),
        title="",
        intro=[],
        findings=[],
        lead=[],
        more=[],
        method=[*paragraphs, _RATINGS.format(zero_of_elo(found))] if found.ratings else paragraphs,
        terms={
            "The bots": glossary.bot_entries(manifests),
            **({"The measures": measures} if measures else {}),
            f"The rules of {glossary.GAMES[game]}": rules,
        },
        manifests=list(manifests.values()),
        data={**files, "dropped": dropped_dicts(found.dropped)},
        dropped=[(dropped_name(each), each) for each in found.dropped],
    )
