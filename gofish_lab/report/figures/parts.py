"""The chart of an explanation's parts."""

from gofish_lab.base.errors import UsageError
from gofish_lab.experiment.estimates import Estimates
from gofish_lab.report.figures.charts import Chart, Mark, limited
from gofish_lab.report.labels import heading
from gofish_lab.report.tables.parts import WHOSE, largest
from gofish_lab.research.explaining.explainer import Split
from gofish_lab.research.explaining.kinds import TOGETHER
from gofish_lab.research.explaining.parts import Part

_FEW = 6  # comparisons, in one panel


def parts_chart(found: Estimates, splits: list[Split]) -> Chart:
    """Return a chart of the largest parts, with a series for each comparison."""
    wholes = found.comparisons
    varying = [key for key in WHOSE if len({getattr(whole, key) for whole in wholes}) > 1]
    panel = ["players"] if len(wholes) > _FEW and "players" in varying and varying[1:] else []
    shown = [(split, part) for split in splits for part in largest(split.parts)]
    if splits[0].by == ["kind"]:  # The first split may lack the opposite of one of its kinds.
        pairs = [TOGETHER.get(part.group[0], part.group[0]) for _, part in shown]
        shown = [shown[n] for n in sorted(range(len(shown)), key=lambda n: pairs.index(pairs[n]))]
    marks = []
    for split, part in shown:
        names = vars(split.whole) | {"players": f"{split.whole.players} players"}
        mark = Mark(
            panel=", ".join(names[key] for key in panel),
            series=", ".join(names[key] for key in varying if key not in panel),
            label=_label(split.by, part),
            value=part.contribution,
            interval=(part.ci_low, part.ci_high),
        )
        marks.append(mark)
    if not marks:
        raise UsageError("there are no parts to draw: the bot made the baseline's ask every time")
    title = heading(found, f"Parts of the difference from {wholes[0].baseline}", wholes)
    hidden = sum(len(split.parts) for split in splits) - len(marks)
    omissions = (f"{hidden:,} smaller parts",) if hidden else ()
    measure = "contribution to strength, with 95% interval"
    return limited(Chart("dots", title, marks, measure, 0, omissions=omissions))


def _label(by: list[str], part: Part) -> str:
    """Name a part by its values, each after its column's name unless it is a kind."""
    pairs = zip(by, part.group, strict=True)
    return ", ".join(str(v) if key == "kind" else f"{key} {v}" for key, v in pairs)
