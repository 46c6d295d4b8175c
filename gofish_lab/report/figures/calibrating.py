"""The chart of a calibration."""

from dataclasses import replace
from statistics import quantiles

from gofish_lab.report.figures.charts import Chart, Mark, limited
from gofish_lab.research.calibrating.levels import Levels
from gofish_lab.stats.intervals import interval

# A log axis suits a survey if a quarter of its values lie within this part of the largest.
_CROWDED = 0.1


def dial_chart(found: Levels) -> Chart:
    """Chart the player's share of wins along the dial, with a ring on each level."""
    dial = found.dial
    marks = []
    for table in found.tables:
        panel = f"{table.rules} rules" if found.has_many_rules else ""
        mark = Mark(panel=panel, series=f"{table.players} players", label=dial.name, value=0)
        for value, sample in table.curve.survey.items():
            low, high = interval(sample)
            ends = low / 100, high / 100
            marks.append(replace(mark, x=value, value=sample.mean / 100, interval=ends))
        for level in table.levels:
            marks.append(replace(mark, x=level.value, value=level.wins / 100, is_ring=True))
    title = f"The share of wins of {found.player.name}"
    if not found.has_many_rules:
        title += f", {found.tables[0].rules} rules"
    chart = Chart("curves", title, marks, "wins, with 95% interval", None, is_fraction=True)
    sizes = {abs(value) for table in found.tables for value in table.curve.survey} - {0}
    is_crowded = len(sizes) > 3 and quantiles(sizes, method="inclusive")[0] < _CROWDED * max(sizes)
    notes = ("Rings mark the levels.",)
    return limited(replace(chart, notes=notes, is_log=is_crowded))
