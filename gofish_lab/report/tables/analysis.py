"""A position, its asks and a review of earlier ones, as text."""

from collections.abc import Mapping, Sequence
from itertools import compress

import numpy as np

from gofish_lab.base.text import counted, listed, printable
from gofish_lab.classic.engine.rules import RANK_NAMES
from gofish_lab.classic.knowledge.facts import HOLDS, LACKS
from gofish_lab.classic.notation import panel
from gofish_lab.classic.notation.reconstruction import Moment
from gofish_lab.classic.wording import words
from gofish_lab.report.rounding import with_interval
from gofish_lab.report.tables.terminal import terminal
from gofish_lab.report.tables.text_table import TextTable
from gofish_lab.research.analysis import Analyst, AskRow, NamedAsk, Rated, Reviewed
from gofish_lab.stats.choices import BEST, FORCED, WORSE
from gofish_lab.stats.decisions import UNDECIDED

_FIGURES = "hit %", "win %", "behind the top", "verdict"
_ALL_BUT_NEVER = 0.02
_FEW_SAMPLES = 100


def position_text(moment: Moment) -> str:
    """Return who is to ask, or who won, and the table as the transcript's writer sees it."""
    players, me, rules, *_ = moment.transcript
    seated = moment.seated()
    if (mover := int(seated.tables.mover[0])) >= 0:
        state = f"{players[mover]} {'are' if players[mover] == words.YOU else 'is'} to ask."
    else:
        books = seated.tables.outcomes().books[0, :, 0].tolist()
        state = words.result(books, players, bool(seated.tables.field("stalled")[0]))
    table = panel.table(seated.border.view(chairs=me), moment.transcript.by_seat(players), True)
    title = f"After {counted(len(moment.asks), 'ask')}, under {rules} rules. {state}"
    return "\n".join(map(printable, [title, "", *table]))


def position_record(moment: Moment) -> dict[str, object]:
    """Return a position's keys for JSON: its players, the writer's hand and what is known."""
    players, me, rules, *_ = moment.transcript
    seated = moment.seated()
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


def analysis_text(rated: Rated, advice: Mapping[str, NamedAsk], is_review: bool) -> str:
    """Return the position, any review, the legal asks and the bots' advice, for the terminal."""
    game, analyst, asks, earlier = rated
    sections = [position_text(game.now)]
    if earlier:
        sections.append(terminal(review_table(earlier, game.now, analyst)))
    elif is_review or not asks:
        hint = "--review rates your earlier asks." if game.earlier else "You have made no asks."
        sections.append(hint)
    if asks:
        told = [printable(f"{bot} would ask {ask_text(ask)}.") for bot, ask in advice.items()]
        sections.append(terminal(asks_table(asks, game.now, analyst)))
        sections.append("\n".join([conclusion(asks), *told]))
    return "\n\n".join(sections)


def asks_table(rows: Sequence[AskRow], moment: Moment, analyst: Analyst) -> TextTable:
    """Return the table of a position's legal asks."""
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
    note = _method(moment, analyst, rows[:1])
    return TextTable("Your asks", ["ask", *_FIGURES], cells, 1, note)


def conclusion(rows: Sequence[AskRow]) -> str:
    """Name the best ask in a sentence, or say that none is shown to be best."""
    if rows[0].verdict in (BEST, FORCED):
        return printable(f"The {'best' if rows[1:] else 'only'} ask is {ask_text(rows[0])}.")
    if outcome := foregone(rows[-1], rows[0]):
        return f"The game is all but {outcome}, whatever you ask."
    contenders = sum(row.verdict != WORSE for row in rows)
    return f"No ask is shown to be best: any of {contenders} may be."


def foregone(made: AskRow, top: AskRow) -> str:
    """Return `lost` or `won` if that is why an ask cannot be told from the top one, or else ''."""
    if made.verdict != UNDECIDED:
        return ""
    if top.ci_high < _ALL_BUT_NEVER:
        return "lost"
    return "won" if made.ci_low > 1 - _ALL_BUT_NEVER else ""


def review_table(review: Sequence[Reviewed], moment: Moment, analyst: Analyst) -> TextTable:
    """Return the table of the writer's earlier asks, each beside the top one."""
    cells = [
        [
            *(str(note.line), ask_text(made), str(note.cards)),
            "" if made is top else ask_text(top),
            *(hit_text(made), win_text(made)),
            "" if made is top else behind_text(made),
            f"already {end}" if (end := foregone(made, top)) else made.verdict,
        ]
        for note, _, made, top in review
    ]
    header = ["line", "you asked", "got", "the top ask", *_FIGURES]
    note = review_method(moment, analyst, [each.made for each in review])
    return TextTable("Your earlier asks", header, cells, 4, note, 3)


def review_method(moment: Moment, analyst: Analyst, rows: Sequence[AskRow]) -> str:
    """Say how a review's figures were made."""
    return f"Each is judged by what you knew then. {_method(moment, analyst, rows)}"


def _method(moment: Moment, analyst: Analyst, rows: Sequence[AskRow]) -> str:
    """Say how some positions' figures were made. There is one of the `rows` for each, or none."""
    own, *others = moment.transcript.by_seat(analyst.names)
    sentences = [
        _assumption(others, moment.transcript.by_seat(analyst.lapses)[1:]),
        f"In each of {analyst.samples:,} samples of the hidden cards, {own} plays on for you, "
        f"against {listed(dict.fromkeys(others))}.",
    ]
    if rows:
        fewest = min(row.effective_samples for row in rows)
        sentences.append(f"They are worth {worth_text(fewest)}{' or more' if rows[1:] else ''}.")
        if fewest < min(_FEW_SAMPLES, analyst.samples / 10):
            sentences.append("Few decks explain the asks, so take more samples or a larger lapse.")
    sentences.append(
        "A tie counts as its share of a win. 95% intervals; those of a position's differences "
        f"hold all at once. Seed {analyst.cell.seed}."
    )
    return " ".join(sentences)


def _assumption(names: Sequence[str], lapses: Sequence[float]) -> str:
    """Say how the opponents, who have these bots and lapses, are taken to have asked."""
    if min(lapses) == 1:
        return "Nothing is read into the opponents' asks."
    by_lapse: dict[float, dict[str, None]] = {}
    for name, lapse in zip(names, lapses, strict=True):
        by_lapse.setdefault(lapse, {})[name] = None
    ways = (
        f"as {listed(bots)} would, with {f'a lapse of {lapse:g}' if lapse else 'no lapse'}"
        for lapse, bots in by_lapse.items()
    )
    return f"The opponents are assumed to have asked {', and '.join(ways)}."


def worth_text(effective_samples: int) -> str:
    """Spell a number of effective samples to two digits."""
    rough = round(float(f"{effective_samples:.2g}"))
    return f"about {counted(rough, 'independent sample')}"


def ask_text(ask: NamedAsk | AskRow) -> str:
    """Spell an ask, as in `Ann for kings`."""
    return f"{ask.target} for {words.PLURALS[RANK_NAMES.index(ask.rank)]}"


def hit_text(row: AskRow) -> str:
    """Spell an ask's chance of a hit, in percent."""
    return str(words.percent(row.hit_chance))


def win_text(row: AskRow) -> str:
    """Spell an ask's chance of winning, in percent, with its interval."""
    return with_interval(100 * row.win, 100 * row.ci_low, 100 * row.ci_high, 1)


def behind_text(row: AskRow) -> str:
    """Spell how far an ask is behind the top one, in points, with its interval."""
    return with_interval(100 * row.behind, 100 * row.behind_low, 100 * row.behind_high, 1)
