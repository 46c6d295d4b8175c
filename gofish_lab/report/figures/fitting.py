"""The chart of fitted players."""

from collections.abc import Sequence
from dataclasses import replace

from gofish_lab.base.errors import UsageError
from gofish_lab.report.figures.charts import Chart, Mark, limited
from gofish_lab.research.fitting.findings import hit_rates
from gofish_lab.research.fitting.fitter import PlayerFit

_AGE = "age in turns"
_OBSERVED = "observed, with 95% interval"


def hit_rate_chart(players: Sequence[PlayerFit]) -> Chart:
    """Chart each player's rate of taking a known hit against its age, beside each model's."""
    marks = []
    for found in players:
        for rate in hit_rates(found):
            mark = Mark(panel=found.player, label=_AGE, x=rate.age, value=rate.rate)
            marks.append(replace(mark, series=_OBSERVED, interval=(rate.ci_low, rate.ci_high)))
            marks += [
                replace(mark, series=name, value=value) for name, value in rate.expected.items()
            ]
    if not marks:
        raise UsageError("there is nothing to draw: the table never knew of a hit for the player")
    return limited(
        Chart(
            "curves",
            "Taking a known hit, by the age of the newest",
            marks,
            "asks that took one",
            None,
            is_fraction=True,
        )
    )
