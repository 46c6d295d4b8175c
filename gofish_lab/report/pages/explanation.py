"""The page of an explanation."""

from collections.abc import Sequence
from dataclasses import replace

from gofish_lab.experiment.estimates import Estimates
from gofish_lab.report.figures.parts import parts_chart
from gofish_lab.report.labels import distinct, phrase, telling_keys
from gofish_lab.report.pages import wording
from gofish_lab.report.pages.page import ExampleGame, Exhibit, Page, blank_page
from gofish_lab.report.tables.contents import all_tables
from gofish_lab.report.tables.parts import part_records, parts_table, story_of
from gofish_lab.research.explaining.explainer import Split
from gofish_lab.research.explaining.kinds import MEANINGS
from gofish_lab.store.manifest import Manifest

_METHOD = (
    "Wherever the two bots would ask differently, the game is played out both ways, with the "
    "baseline making every later ask. The change in the result is charged to that decision. The "
    "charges add up exactly to the difference in strength, and a part is the sum of some of them."
)
_KINDS = (
    "A decision's kind is the first in the list below that fits. Two bots that only break ties "
    "differently can gain much by one kind and lose it again by its opposite, so read the two "
    "together. A chance of a hit is worked out from the bot's hand and all that was public."
)


def explanation_page(
    manifest: Manifest, found: Estimates, splits: list[Split], viewers: Sequence[str]
) -> Page:
    """Return the page of an explanation. `viewers` are its example games in HTML, if at hand."""
    page = blank_page({manifest.config.name: manifest}, found)
    wholes = found.comparisons
    baseline = wholes[0].baseline
    bots = distinct(wholes, "bot")
    intro = (
        f"This report compares {wording.some(bots, 'and')} with a baseline, {baseline}, and splits "
        f"the difference among kinds of decision. Each played the same {wholes[0].deals:,} deals "
        f"of Go Fish against {wording.some(distinct(wholes, 'field'))}, "
        f"{wording.tables_of(wholes)}. {wording.STRENGTH_IS}"
    )
    tables = all_tables(found)
    nets = [split._replace(by=["kind"], parts=split.nets) for split in splits]
    whole: list[Exhibit] = [(name, tables.pop(name)) for name in ("comparisons", "strength")]
    lead = _exhibits("kinds", found, nets, "Opposite kinds together") + whole
    files = {
        f"game-{n}.html": viewer.encode(errors="replace") for n, viewer in enumerate(viewers, 1)
    }
    return replace(
        page,
        title=f"Why {wording.some(bots, 'and')} and {baseline} differ",
        intro=[intro],
        findings=[_finding([s for s in splits if s.whole.bot == bot]) for bot in bots],
        lead=lead,
        more=_exhibits("parts", found, splits, "") + list(tables.items()),
        method=[_METHOD, _KINDS, *page.method],
        terms={"The kinds of decision": MEANINGS, **page.terms},
        data={**page.data, "parts": part_records(splits)},
        examples=_examples(splits, list(files)),
        files=files,
    )


def _exhibits(name: str, found: Estimates, splits: list[Split], title: str) -> list[Exhibit]:
    """Return the chart of some splits and a table of each, under any `title` of their own."""
    splits = [split for split in splits if split.parts]
    exhibits: list[Exhibit] = [(name, parts_chart(found, splits))] if splits else []
    for number, split in enumerate(splits, 1):
        exhibits.append(
            (f"{name}-{number}" if number > 1 else name, parts_table(split, bool(title)))
        )
    if title:
        return [(file, replace(each, title=f"{title}. {each.title}")) for file, each in exhibits]
    return exhibits


def _finding(splits: list[Split]) -> str:
    """Say whether one bot beats the baseline, by how much, and which kinds matter most."""
    wholes = [split.whole for split in splits]
    sentences = [wording.verdicts(wholes, wholes[0].bot, wholes[0].baseline)]
    keys = telling_keys(wholes)
    for split in splits if len(splits) <= wording.MOST_SETTINGS else ():
        where = f" ({phrase(split.whole, keys)})" if keys else ""
        if not split.nets:
            sentences.append(f"It made the baseline's ask every time{where}.")
        elif sure := [part for part in split.nets if part.ci_low > 0 or part.ci_high < 0]:
            part = max(sure, key=lambda part: abs(part.contribution))
            size = wording.estimate(part.contribution, part.ci_low, part.ci_high, "+")
            sentences.append(f"The largest clear part{where} is {size}, from “{part.group[0]}”.")
        else:
            sentences.append(f"No part is more than chance explains{where}.")
    return " ".join(sentences)


def _examples(splits: list[Split], files: list[str]) -> list[ExampleGame]:
    """Return each typical decision, with a link that opens its game just before the ask."""
    keys = telling_keys([split.whole for split in splits])
    found: list[ExampleGame] = []
    for split in splits:
        for example in split.examples:
            heading, *story = story_of(example)
            where = f" {phrase(split.whole, keys)}." if keys else ""
            link = f"{files[len(found)]}#ask={example.row['ask'] - 1}" if files else ""
            found.append(ExampleGame(heading + where, " ".join(story), example.command, link))
    return found
