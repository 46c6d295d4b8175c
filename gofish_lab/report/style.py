"""How every figure looks. They are drawn without pyplot, so that they need no display."""

import contextlib
import io
import warnings
from collections.abc import Iterator

import matplotlib
from matplotlib.figure import Figure

# Okabe and Ito's palette, for colour-blind readers. Markers differ too.
COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000", "#999999")
_MARKERS = "osD^vPX<"
STRENGTH = "strength (% of a fair share)"
_STYLE = {
    "text.parse_math": False,
    "font.size": 9,
    "axes.titlesize": 9,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "grid.color": "#e4e4e4",
    "legend.frameon": False,
    "figure.constrained_layout.use": True,
}


class Plot(Figure):
    """A figure that shows itself in a notebook."""

    def to_bytes(self, format: str, dpi: int = 150) -> bytes:
        out = io.BytesIO()
        with styled(), warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Glyph .* missing")
            undated = {"CreationDate": None} if format == "pdf" else {"Software": None}
            self.savefig(out, format=format, dpi=dpi, metadata=undated)
        return out.getvalue()

    def _repr_png_(self) -> bytes:
        return self.to_bytes("png", dpi=100)


@contextlib.contextmanager
def styled() -> Iterator[None]:
    with matplotlib.rc_context(_STYLE):  # type: ignore[arg-type]
        yield


def line_style(style: int) -> dict:
    return {"color": COLOURS[style], "marker": _MARKERS[style], "markersize": 4, "linewidth": 1.2}
