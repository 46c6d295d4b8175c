"""The chart of fitted players."""

from collections.abc import Sequence
from dataclasses import replace

from gofish_lab.base.errors import UsageError
from gofish_lab.report.figures.charts import Chart, Mark, limited
from gofish_lab.research.fitting.findings import hit_rates
from gofish_lab.research.fitting.fitter import PlayerFit
from gofish_lab.research.fitting.models import RANDOM

_AGE = "age in turns"
_OBSERVED = "observed, with 95% interval"


def hit_rate_chart(players: Sequence[PlayerFit]) -> Chart:
    """Chart each player's rate of taking a known hit against its age, beside some models' rates.

    One player gets every model. Each of several gets only their best, and `random`.
    """
    marks = []
    for found in players:
        best = found.fits[0].model.name
        panel = found.player
        models = {fit.model.name: fit.model.name for fit in found.fits}
        if len(players) > 1:
            panel = f"{found.player}: {best}"
            models = {RANDOM: RANDOM, "the best model": best}
        for rate in hit_rates(found):
            mark = Mark(panel=panel, label=_AGE, x=rate.age, value=rate.rate)
            marks.append(replace(mark, series=_OBSERVED, interval=(rate.ci_low, rate.ci_high)))
            for series, model in models.items():
                marks.append(replace(mark, series=series, value=rate.expected[model]))
    if not marks:
        raise UsageError("there is nothing to draw: the table never knew of a hit for the player")
    return limited(
        Chart(
            "curves",
            "How often a known hit was taken, by its age",
            marks,
            "known hits taken",
            None,
            is_fraction=True,
        )
    )
