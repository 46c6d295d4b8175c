"""How figures look, wherever the user's own Matplotlib style says nothing."""

import contextlib
import io
import re
import warnings
from collections.abc import Iterator
from typing import Any

import matplotlib
import matplotlib.style
from matplotlib.backends.backend_pdf import PdfPages
from matplotlib.figure import Figure
from matplotlib.rcsetup import cycler

from gofish_lab.base.progress import logger
from gofish_lab.base.text import printable
from gofish_lab.report.tables.latex import escaped

SOFTWARE = "gofish-lab"  # Our pictures name it, so that we know which are ours to replace.

# Okabe and Ito's palette, for colour-blind readers. Markers differ too.
_COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000", "#999999")
_MARKERS = "osD^vPX<>"
_STYLE = {
    "axes.prop_cycle": cycler(color=_COLOURS),
    "axes.titlesize": "medium",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "figure.titlesize": "medium",
    "grid.color": "#d2d2d2",
    "lines.linewidth": 1.2,
    "lines.markersize": 4.5,
}
_TRUE_TYPE = {"pdf.fonttype": 42, "ps.fonttype": 42}  # Publishers refuse the default, Type 3.
_FONT_KEYS = ("font.family", "font.sans-serif", "font.serif")


class Plot(Figure):
    """A figure that is fit to print, and shows once in a notebook."""

    def savefig(self, fname: Any, **options: Any) -> None:
        # PdfPages embeds its fonts later, and they must be of the type that the text was set in.
        with matplotlib.rc_context({} if isinstance(fname, PdfPages) else _TRUE_TYPE):  # type: ignore[arg-type]
            super().savefig(fname, **options)

    def to_bytes(self, format: str, dpi: int = 200) -> bytes:
        out = io.BytesIO()
        undated = {"CreationDate": None} if format == "pdf" else {"Software": SOFTWARE}
        self.savefig(out, format=format, dpi=dpi, metadata=undated)
        return out.getvalue()

    def _repr_png_(self) -> bytes:
        return self.to_bytes("png", dpi=100)

    def _repr_mimebundle_(self, **options: object) -> None:
        """Close a figure that is shown as a cell's value, so that it is not shown a second time."""
        from matplotlib import pyplot

        if "inline" in matplotlib.get_backend():
            pyplot.close(self)


def is_default(key: str) -> bool:
    """Say whether the user has left a Matplotlib setting at its default."""
    return bool(matplotlib.rcParams[key] == matplotlib.rcParamsDefault[key])  # type: ignore[index]


def styled(is_own_figure: bool = True) -> contextlib.AbstractContextManager[None]:
    """Return a context in which our style applies, wherever the user's says nothing.

    Only a figure of our own gets a bold title and a legend with no frame. Among a user's other axes
    that title would stand out, and the legend lies on the data.
    """
    own = {"axes.titleweight": "bold", "legend.frameon": False}
    style = _STYLE | own if is_own_figure else _STYLE
    return matplotlib.rc_context({key: ours for key, ours in style.items() if is_default(key)})  # type: ignore[misc]


@contextlib.contextmanager
def for_files() -> Iterator[None]:
    """Draw in the default style but with the user's fonts, and warn once of missing glyphs."""
    fonts = {key: matplotlib.rcParams[key] for key in _FONT_KEYS}  # type: ignore[index]
    with matplotlib.style.context(["default", fonts]), warnings.catch_warnings(record=True) as seen:
        warnings.simplefilter("always")
        yield
    glyphs = [re.match(r"Glyph (\d+)", str(warning.message)) for warning in seen]
    if missing := "".join(dict.fromkeys(chr(int(glyph[1])) for glyph in glyphs if glyph)):
        logger.warning(
            f"the figures' font lacks {missing:.20}; choose another with Matplotlib's font.family"
        )
    for warning in (w for w, glyph in zip(seen, glyphs, strict=True) if not glyph):
        warnings.warn(warning.message, stacklevel=1)


def line_style(index: int) -> dict[str, Any]:
    """Return the colour and marker of the series with this index."""
    colours = matplotlib.rcParams["axes.prop_cycle"].by_key().get("color", ["C0"])
    return {"color": colours[index % len(colours)], "marker": _MARKERS[index % len(_MARKERS)]}


def literal(text: str) -> str:
    """Escape users' text so that Matplotlib neither reads it as maths nor hides it."""
    if matplotlib.rcParams["text.usetex"]:
        return escaped(text)
    text = printable(f" {text}" if text.startswith("_") else text)
    return text.replace("$", r"\$") if matplotlib.rcParams["text.parse_math"] else text
