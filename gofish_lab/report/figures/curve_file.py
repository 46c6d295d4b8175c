"""The picture of a learning curve, beside its policy."""

import itertools
from pathlib import Path

from gofish_lab.base.files import write_atomic
from gofish_lab.report.figures import figure
from gofish_lab.report.figures.charts import Chart
from gofish_lab.report.figures.style import SOFTWARE

_SIGNATURE = f"tEXtSoftware\0{SOFTWARE}".encode()


def write_curve(policy: Path, chart: Chart) -> Path:
    """Save a learning curve beside a policy, and return where. A user's own file is passed over."""
    path = policy.with_name(f"{policy.name.removesuffix('.json')}-curve.png")
    numbered = (path.with_stem(f"{path.stem}-{n}") for n in itertools.count(2))
    free = next(
        name
        for name in itertools.chain([path], numbered)
        if not name.exists() or (name.is_file() and _SIGNATURE in name.read_bytes())
    )
    write_atomic(free, figure.picture_of([chart]))
    return free
