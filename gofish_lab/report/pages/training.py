"""The pages of a trained policy, and of the replies to a bot."""

from collections.abc import Sequence
from dataclasses import replace

from gofish_lab.base.text import counted, listed
from gofish_lab.report.figures.histories import learning_curve, reply_curves
from gofish_lab.report.labels import distinct, phrase
from gofish_lab.report.pages import wording
from gofish_lab.report.pages.page import Page, blank_page
from gofish_lab.report.tables.contents import all_tables
from gofish_lab.report.tables.exploiting import reply_curve_rows, reply_table
from gofish_lab.research.training.record import Record, estimates_in
from gofish_lab.research.training.schedule import SELF, YARDSTICK

_CURVE = (
    "While it learns, a policy explores: it mixes other asks in with those that it likes best. So "
    "its curve is noisy, and usually lies below what it reaches on fresh deals."
)
_SELF_PLAY = (
    "Against itself any policy scores 100. So where it trained against itself, its curve is of "
    f"games against its own past, and it is measured against {YARDSTICK}."
)


def training_page(record: Record) -> Page:
    """Return the page of one policy that `train` made."""
    found = estimates_in([record])
    rows = found.rows
    page = blank_page({record.manifest.config.name: record.manifest}, found)
    fields = ["itself" if field == SELF else field for field in record.fields]
    origin = f"starting from {record.start}" if record.start else "starting afresh"
    hidden = (
        f" It was not shown these features: {listed(record.without)}." if record.without else ""
    )
    intro = (
        f"A policy, which is a small neural network, learned from {counted(record.games, 'game')} "
        f"of Go Fish against {wording.some(fields)}, {wording.tables_of(rows)}, {origin}.{hidden} "
        f"It then played deals that training never saw. {wording.STRENGTH_IS}"
    )
    where = f" against {rows[0].field}" if len(distinct(rows, "field")) == 1 else ""
    reached = f"On fresh deals its strength{where} is {wording.strength_range(rows, rows)}."
    tables = all_tables(found)
    return replace(
        page,
        title=f"Training {rows[0].bot}",
        intro=[intro],
        findings=[f"{reached} {wording.against_par(rows)}"],
        lead=[("curve", learning_curve(record)), ("strength", tables.pop("strength"))],
        more=list(tables.items()),
        method=[f"{_CURVE} {_SELF_PLAY}" if record.has_self_play else _CURVE, *page.method],
        data={**page.data, "curve": [point._asdict() for point in record.curve]},
    )


def replies_page(replies: Sequence[Record]) -> Page:
    """Return the page of the replies that `exploit` found to one bot."""
    found = estimates_in(replies)
    rows = [replace(row, bot="reply", spec="") for row in found.rows]
    chairs = [replace(row, bot="reply", spec="") for row in found.chairs]
    target = rows[0].field
    page = blank_page({reply.rows[0].bot: reply.manifest for reply in replies}, found)
    intro = (
        f"This report asks how far {target} can be beaten, {wording.tables_of(rows)}. In each "
        f"setting a policy, the reply, learned from {counted(replies[0].games, 'game')} against "
        f"copies of it, and then played deals that training never saw. {wording.STRENGTH_IS}"
    )
    reached = f"The reply's strength is {wording.strength_range(rows, rows)}."
    if beaten := sum(row.ci_low > 100 for row in rows):
        where = f" in {wording.settings(beaten, len(rows))}" if len(rows) > 1 else ""
        verdict = f"{target} can be beaten{where}."
        caveat = "A better reply may exist, so it may be beaten by more."
    else:
        verdict = f"No reply was shown to beat {target}."
        caveat = "That does not show that none could."
    details = all_tables(replace(found, rows=rows, chairs=chairs))
    del details["strength"]
    specs = {phrase(row, ["players", "rules"]): f"It plays as {row.bot}" for row in found.rows}
    return replace(
        page,
        name=replies[0].manifest.config.name,
        title=f"Replies to {target}",
        intro=[intro],
        findings=[" ".join([verdict, reached, wording.against_par(rows), caveat])],
        lead=[("replies", reply_table(replies)), ("curve", reply_curves(replies))],
        more=list(details.items()),
        method=[_CURVE, *page.method],
        terms={"The replies": specs, **page.terms},
        data={**page.data, "curve": reply_curve_rows(replies)},
    )
