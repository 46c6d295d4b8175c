"""The charts of training, exploiting and tuning, against the games played."""

from collections.abc import Sequence
from statistics import fmean

from gofish_lab.base.specs import short_name
from gofish_lab.report.figures.charts import STRENGTH, Chart, Level, Mark, limited
from gofish_lab.report.labels import distinct, phrase
from gofish_lab.research.training.record import Record
from gofish_lab.research.training.schedule import YARDSTICK
from gofish_lab.research.tuning.journal import Journal
from gofish_lab.research.tuning.ranges import Choice
from gofish_lab.store.reading import Stored

_GAMES = "games played"


def learning_curve(record: Record) -> Chart:
    """Chart a policy's strength in training, with a line for its strength on fresh deals."""
    during = "in training, while exploring"
    after = "final policy, on fresh deals"
    if record.has_self_play:
        during += " (self: its past)"
        after += f" (self: {YARDSTICK})"
    if not record.curve:  # A very short self-play may never meet its past.
        end = _points("Learning curve", after, [(record.games, fmean(record.finals))])
        return Chart("curves", "", end, STRENGTH, None)
    return _strength_chart("Learning curve", during, record.curve, {after: record.finals})


def reply_curves(replies: Sequence[Record]) -> Chart:
    """Chart each reply's strength in training, with a line in its colour for fresh deals."""
    rows = [reply.rows[0] for reply in replies]
    title = f"Replies to {short_name(rows[0].field)}, while exploring"
    keys = ["players", "rules"] if len(distinct(rows, "rules")) > 1 else ["players"]
    marks: list[Mark] = []
    levels = []
    for row, reply in zip(rows, replies, strict=True):
        table = phrase(row, keys)
        marks += _points(title, table, reply.curve)
        levels.append(Level("on fresh deals", row.strength, table))
    return limited(Chart("curves", "", marks, STRENGTH, None, levels=tuple(levels)))


def search_charts(journal: Journal, pairing: Stored) -> list[Chart]:
    """Chart the strength of a search's candidates, and then where its centre went."""
    history = journal.history_rows()
    rows = pairing.estimates.rows
    levels = {
        "tuned bot, on fresh deals": [rows[pair.row].strength for pair in pairing.study.pairs],
        "starting bot, on fresh deals": [rows[p.baseline].strength for p in pairing.study.pairs],
    }
    points = [(row["games"], row["strength"]) for row in history]
    strength = _strength_chart("Tuning", "mean of the candidates", points, levels)

    games = [0, *(row["games"] for row in history)]
    marks = []
    for searched in journal.setup.ranges:
        values = [searched.start, *(each.centre[searched.name] for each in journal.generations)]
        name = f"{searched.name} ({searched})"
        steps = list(zip(games, values, strict=True))
        if isinstance(searched, Choice) and searched.start not in searched.options:
            del steps[0]
        places = [(played, searched.fraction_of(value)) for played, value in steps]
        marks += _points("Centre of the search", name, places)
    names = ["low", "middle", "high"]
    if journal.has_choices:
        names = ["first", "middle", "last"]  # These suit a choice's options, and a range's ends.
    ticks = tuple(zip((0, 0.5, 1), names, strict=True))
    return [strength, limited(Chart("curves", "", marks, "place in its range", None, ticks=ticks))]


def _strength_chart(
    title: str, name: str, points: Sequence[tuple[float, float]], levels: dict[str, list[float]]
) -> Chart:
    """Chart strength against games, with a line for each level, at the mean of its tables."""
    tables = max(map(len, levels.values()))
    if tables > 1:
        title += f", the mean of {tables} tables"
    lines = tuple(Level(level, fmean(strengths)) for level, strengths in levels.items())
    return Chart("curves", "", _points(title, name, points), STRENGTH, None, levels=lines)


def _points(title: str, name: str, points: Sequence[tuple[float, float]]) -> list[Mark]:
    """Return the marks of one curve, from its (games, value) points."""
    return [Mark(panel=title, series=name, label=_GAMES, x=x, value=value) for x, value in points]
