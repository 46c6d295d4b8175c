"""The page of an explanation."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace

from gofish_lab.base.text import counted
from gofish_lab.experiment.estimates import Estimates
from gofish_lab.report.figures.parts import parts_chart
from gofish_lab.report.labels import distinct, phrase, telling_keys
from gofish_lab.report.pages import wording
from gofish_lab.report.pages.page import ExampleGame, Exhibit, Page, blank_page
from gofish_lab.report.tables.contents import all_tables
from gofish_lab.report.tables.parts import part_records, parts_table, story_of
from gofish_lab.research.explaining.explainer import Split
from gofish_lab.research.explaining.kinds import MEANINGS, TOGETHER
from gofish_lab.research.explaining.parts import Part
from gofish_lab.store.manifest import Manifest

_FEW = 4  # comparisons, which each get a sentence and a table at the top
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
    deals = counted(wholes[0].deals, "deal")
    bots = distinct(wholes, "bot")
    intro = (
        f"This report compares {wording.some(bots, 'and')} with a baseline, {baseline}, and splits "
        f"the difference among kinds of decision. Each played the same {deals} "
        f"of Go Fish against {wording.some(distinct(wholes, 'field'))}, "
        f"{wording.tables_of(wholes)}. {wording.STRENGTH_IS}"
    )
    tables = all_tables(found)
    lead: list[Exhibit] = [(name, tables.pop(name)) for name in ("comparisons", "strength")]
    kinds = _exhibits("kinds", found, _nets(splits), is_net=True)
    is_few = len(splits) <= _FEW
    shown = len(kinds) if is_few else 1  # Of many, only the chart leads.
    files = {
        f"game-{n}.html": viewer.encode(errors="replace") for n, viewer in enumerate(viewers, 1)
    }
    verb = "differ" if len(bots) > 1 else "differs"
    return replace(
        page,
        title=f"Why {wording.some(bots, 'and')} {verb} from {baseline}",
        intro=[intro],
        findings=[_finding([s for s in splits if s.whole.bot == bot], is_few) for bot in bots],
        lead=kinds[:shown] + lead,
        more=[*kinds[shown:], *_exhibits("parts", found, splits, is_net=False), *tables.items()],
        method=[_METHOD, _KINDS, *page.method],
        terms={"The kinds of decision": MEANINGS, **page.terms},
        data={**page.data, "parts": part_records(splits)},
        examples=_examples(splits, list(files)),
        files=files,
    )


def _nets(splits: list[Split]) -> list[Split]:
    """Return the splits with opposite kinds summed, named by those that arose, commonest first."""
    times: Counter[str] = Counter()
    for split in splits:
        times.update({part.group[0]: part.decisions for part in split.kinds})
    arisen = defaultdict(list)
    for kind, _ in times.most_common():
        arisen[TOGETHER.get(kind, kind)].append(kind)

    def renamed(net: Part) -> Part:
        return net._replace(group=(" / ".join(arisen[net.group[0]]),))

    return [split._replace(by=["kind"], parts=[*map(renamed, split.nets)]) for split in splits]


def _exhibits(name: str, found: Estimates, splits: list[Split], is_net: bool) -> list[Exhibit]:
    """Return the chart of some splits and a table of each. If `is_net`, they pair the kinds."""
    splits = [split for split in splits if split.parts]
    exhibits: list[Exhibit] = [(name, parts_chart(found, splits))] if splits else []
    for number, split in enumerate(splits, 1):
        exhibits.append((f"{name}-{number}" if number > 1 else name, parts_table(split, is_net)))
    return exhibits


def _finding(splits: list[Split], is_few: bool) -> str:
    """Say whether one bot beats the baseline, by how much, and which kinds matter most."""
    wholes = [split.whole for split in splits]
    sentences = [wording.verdicts(wholes, wholes[0].bot, wholes[0].baseline)]
    keys = telling_keys(wholes)
    for split in splits if is_few else ():
        sentences.append(_largest_part(split, f" ({phrase(split.whole, keys)})" if keys else ""))
    return " ".join(sentences)


def _largest_part(split: Split, where: str) -> str:
    """Name the pair of kinds that surely adds most, and which of the two is commoner."""
    if not split.nets:
        return f"It made the baseline's ask every time{where}."
    sure = [part for part in split.nets if part.ci_low > 0 or part.ci_high < 0]
    if not sure:
        return f"No part is more than chance explains{where}."
    net = max(sure, key=lambda part: abs(part.contribution))
    size = wording.estimate(net.contribution, net.ci_low, net.ci_high, "+")
    pair = [part for part in split.kinds if TOGETHER.get(part.group[0]) == net.group[0]]
    pair.sort(key=lambda part: -part.decisions)
    kinds = [f"{part.group[0]} ({counted(part.decisions, 'time')})" for part in pair]
    what = " or ".join(kinds) or net.group[0]
    return f"The largest clear part{where} is {size}, from the decisions where it {what}."


def _examples(splits: list[Split], files: list[str]) -> list[ExampleGame]:
    """Return each example decision, with a link that opens its game just before the ask."""
    keys = telling_keys([split.whole for split in splits])
    found: list[ExampleGame] = []
    for split in splits:
        for example in split.examples:
            heading, *story = story_of(example)
            where = f"{phrase(split.whole, keys)}. " if keys else ""
            link = f"{files[len(found)]}#ask={example.row['ask'] - 1}" if files else ""
            found.append(ExampleGame(where + heading, " ".join(story), example.command, link))
    return found
