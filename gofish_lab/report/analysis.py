"""A position, its asks and a review of earlier ones, as text."""

from collections.abc import Mapping, Sequence
from itertools import compress

import numpy as np

from gofish_lab.base.text import counted, listed, printable
from gofish_lab.classic.engine.rules import RANK_NAMES
from gofish_lab.classic.knowledge.facts import HOLDS, LACKS
from gofish_lab.classic.notation import panel, words
from gofish_lab.classic.notation.reconstruction import Moment
from gofish_lab.report.rounding import with_interval
from gofish_lab.report.text_table import TextTable
from gofish_lab.research.analysis import Analyst, AskRow, NamedAsk, Reviewed
from gofish_lab.stats.choices import BEST, FORCED, WORSE


def position_text(moment: Moment) -> str:
    (players, me, rules, *_), seated = moment.transcript, moment.seated()
    if (mover := int(seated.tables.mover[0])) >= 0:
        state = f"{players[mover]} {'are' if players[mover] == words.YOU else 'is'} to ask."
    else:
        books = seated.tables.outcomes().books[0, :, 0].tolist()
        state = words.result(books, players, bool(seated.tables.field("stalled")[0]))
    table = panel.table(seated.border.view(chairs=me), moment.transcript.by_seat(players), True)
    title = f"After {counted(len(moment.asks), 'ask')}, under {rules} rules. {state}"
    return "\n".join(map(printable, [title, "", *table]))


def position_record(moment: Moment) -> dict[str, object]:
    (players, me, rules, *_), seated = moment.transcript, moment.seated()
    view, mover = seated.border.view(chairs=me), int(seated.tables.mover[0])
    known = np.roll(view.knowledge()[0], me, axis=0)
    return {
        "players": players,
        "me": players[me],
        "rules": str(rules),
        "mover": players[mover] if mover >= 0 else None,
        "hand": words.cards(view.hand[0]).split(),
        "pond": int(view.pond[0]),
        "knowledge": {
            name: {
                key: list(compress(RANK_NAMES, facts == value))
                for key, value in (("holds", HOLDS), ("lacks", LACKS))
            }
            for name, facts in zip(players, known, strict=True)
        },
    }


def advice_text(advice: Mapping[str, NamedAsk]) -> str:
    return "\n".join(printable(f"{bot} would ask {ask_text(ask)}.") for bot, ask in advice.items())


def asks_table(rows: Sequence[AskRow], moment: Moment, analyst: Analyst) -> TextTable:
    cells = [
        [
            ask_text(row),
            hit_text(row),
            win_text(row),
            behind_text(row) if row is not rows[0] else "",
            row.verdict,
        ]
        for row in rows
    ]
    header = ["ask", "hit %", "win %", "behind the top", "verdict"]
    return TextTable("Your asks", header, cells, 1, _method(moment, analyst))


def conclusion(rows: Sequence[AskRow]) -> str:
    if rows[0].verdict in (BEST, FORCED):
        return printable(f"The {'best' if rows[1:] else 'only'} ask is {ask_text(rows[0])}.")
    contenders = sum(row.verdict != WORSE for row in rows)
    return f"No ask is shown to be best: any of {contenders} may be."


def review_table(review: Sequence[Reviewed], moment: Moment, analyst: Analyst) -> TextTable:
    cells = [
        [
            *(
                str(note.line),
                ask_text(made),
                str(note.cards),
                "" if made is top else ask_text(top),
                hit_text(made),
            ),
            *(win_text(made), "" if made is top else behind_text(made), made.verdict),
        ]
        for note, _, made, top in review
    ]
    header = [
        "line",
        "you asked",
        "got",
        "the top ask",
        "hit %",
        "win %",
        "behind the top",
        "verdict",
    ]
    return TextTable("Your earlier asks", header, cells, 4, review_method(moment, analyst))


def review_method(moment: Moment, analyst: Analyst) -> str:
    return f"Each is judged by what you knew then. {_method(moment, analyst)}"


def _method(moment: Moment, analyst: Analyst) -> str:
    own, *others = moment.transcript.by_seat(analyst.names)
    who = f"{own} plays on for you, against {listed(dict.fromkeys(others))}"
    return (
        f"In each of {analyst.samples:,} samples of the hidden cards, {who}. A tie counts as its "
        "share of a win. 95% intervals; those of a position's differences hold all at once. "
        f"Seed {analyst.cell.seed}."
    )


def ask_text(ask: NamedAsk | AskRow) -> str:
    return f"{ask.target} for {words.PLURALS[RANK_NAMES.index(ask.rank)]}"


def hit_text(row: AskRow) -> str:
    return str(words.percent(row.hit_chance))


def win_text(row: AskRow) -> str:
    return with_interval(100 * row.win, 100 * row.ci_low, 100 * row.ci_high, 1)


def behind_text(row: AskRow) -> str:
    return with_interval(100 * row.behind, 100 * row.behind_low, 100 * row.behind_high, 1)
