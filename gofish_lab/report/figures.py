"""Figures of estimates, drawn without pyplot so that they need no display."""

import contextlib
import io
import textwrap
import warnings
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence

import matplotlib
import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.colors import TwoSlopeNorm
from matplotlib.figure import Figure

from gofish_lab.base.errors import UsageError
from gofish_lab.base.specs import parse_spec
from gofish_lab.base.text import printable
from gofish_lab.experiment.estimates import Estimates, Record
from gofish_lab.report.tables import distinct, heading

MAX_PANELS, MAX_LINES, MAX_LABELS = 8, 8, 40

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


def ladder(found: Estimates) -> Plot | None:
    """Each row's strength and interval, with any published figure beside it."""
    keys = [key for key in ("bot", "field", "rules") if len(distinct(found.rows, key)) > 1]
    split = keys.pop() if len(keys) > 1 and len(distinct(found.rows, keys[-1])) <= 3 else None
    if len(keys) > 1 and _cross_tables(found):
        return None
    labels = list(_grouped(found.rows, keys or ["bot"]))[:MAX_LABELS]
    marks = [c for c in found.claims if c["published"] is not None and c["baseline"] is None]
    panels = sorted(_grouped(found.rows, ["players"]).items())
    margin = 0.07 * max(len(line) for label in labels for line in _short(label).split("\n"))
    size = margin + 2.4 * len(panels) + 1.2, 1.6 + 0.32 * len(labels)
    figure = Plot(figsize=size)
    axes = figure.subplots(1, len(panels), sharey=True, squeeze=False)[0]
    series = distinct(found.rows, split) if split else [None]

    def height(record: Record) -> float | None:
        label = ", ".join(str(record[key]) for key in keys or ["bot"])
        shift = series.index(record[split]) - (len(series) - 1) / 2 if split else 0
        return labels.index(label) + 0.28 * shift if label in labels else None

    for ax, (players, rows) in zip(axes, panels, strict=True):
        for style, name in enumerate(series):
            mine = [r for r in rows if height(r) is not None and (not split or r[split] == name)]
            label = _short(f"{split}: {name}") if split else "measured"
            x, y = [row["strength"] for row in mine], [height(row) for row in mine]
            ax.errorbar(x, y, xerr=_errors(mine), linestyle="", label=label, **_look(style))
        here = [c for c in marks if str(c["players"]) == players and height(c) is not None]
        if here:
            points = [c["published"] for c in here], [height(c) for c in here]
            ax.plot(*points, "|", color="black", markersize=14, label="published", zorder=3)
        ax.axvline(100, color="grey", linewidth=0.8, linestyle=":")
        ax.set(title=f"{players} players", xlabel=STRENGTH)
        ax.grid(axis="y")
        ax.margins(x=0.08)
    axes[0].set_yticks(range(len(labels)), map(_short, labels))
    axes[0].set(ylim=(len(labels) - 0.5, -0.5), ylabel=", ".join(keys or ["bot"]))
    return _finished(figure, found, "Strength with 95% intervals", found.rows)


def memory_curve(found: Estimates) -> Plot | None:
    """Strength against a numeric parameter that the study sweeps, such as a memory window."""
    return _sweep(found, "strength", STRENGTH)


def paradoxes(found: Estimates) -> Plot | None:
    if not any(row["paradox_rate"] for row in found.rows):
        return None
    return _sweep(found, "paradox_rate", "games that end in a paradox (fraction)")


def crosstable(found: Estimates) -> Plot | None:
    if not (tables := _cross_tables(found)):
        return None
    bots, fields = (distinct(found.rows, key)[:MAX_LABELS] for key in ("bot", "field"))
    figure, axes = _panels(len(tables), 1.9 + 0.42 * len(fields), 1.6 + 0.3 * len(bots))
    for ax, (title, rows) in zip(axes, tables.items(), strict=False):
        known = {(row["bot"], row["field"]): row["strength"] for row in rows}
        grid = np.array([[known.get((bot, field), np.nan) for field in fields] for bot in bots])
        norm = TwoSlopeNorm(100, min(np.nanmin(grid), 99), max(np.nanmax(grid), 101))
        ax.imshow(grid, cmap="RdBu", norm=norm, aspect="auto")
        for (y, x), value in np.ndenumerate(grid):
            ink = "white" if abs(float(norm(value)) - 0.5) > 0.3 else "black"
            ax.text(
                x, y, "" if np.isnan(value) else f"{value:.0f}", ha="center", va="center", color=ink
            )
        ax.set_xticks(range(len(fields)), map(_short, fields), rotation=40, ha="right")
        ax.set_yticks(range(len(bots)), map(_short, bots))
        ax.set(title=_short(title), xlabel="field", ylabel="bot")
    return _finished(
        figure, found, "Strength (blue is over a fair share of 100, red is under)", found.rows
    )


def chairs(found: Estimates) -> Plot | None:
    """How far each chair is from the same bot's mean over all chairs."""
    panels = _grouped(found.chairs, ["players"])
    keys = [key for key in ("bot", "field", "rules") if len(distinct(found.rows, key)) > 1]
    lines = list(_grouped(found.chairs, keys or ["bot"]))
    if len(lines) > MAX_LINES:
        return None
    figure, axes = _panels(len(panels), 2.8, 2.9)
    for ax, (players, records) in zip(axes, sorted(panels.items()), strict=False):
        for label, rows in _grouped(records, keys or ["bot"]).items():
            values = np.array([row["strength"] for row in rows])
            values -= np.average(values, weights=[row["games"] for row in rows])
            x, look = [row["chair"] for row in rows], _look(lines.index(label))
            ax.errorbar(x, values, _errors(rows), label=_short(label), **look)
        ax.axhline(0, color="grey", linewidth=0.8, linestyle=":")
        ax.set_xticks(range(int(players)))
        ax.set(title=f"{players} players", xlabel="chair (0 moves first)")
        ax.set_ylabel("strength minus its mean")
    return _finished(figure, found, "Chair effects with 95% intervals", found.rows)


FIGURES: dict[str, Callable[[Estimates], Plot | None]] = {
    "paradoxes": paradoxes,
    "memory": memory_curve,
    "crosstable": crosstable,
    "ladder": ladder,
    "chairs": chairs,
}


def all_figures(found: Estimates) -> Iterator[tuple[str, Plot]]:
    """Every figure that suits these estimates, the most particular first."""
    for name, draw in FIGURES.items():
        with styled():
            figure = draw(found)
        if figure is not None:
            yield name, figure


def _sweep(found: Estimates, column: str, meaning: str) -> Plot | None:
    families: dict[str, list[Record]] = defaultdict(list)
    for row in found.rows:
        with contextlib.suppress(UsageError):
            spec = parse_spec(row["bot"])
            for key, value in spec.params.items():
                if type(value) in (int, float):
                    family = str(type(spec)(spec.name, {**spec.params, key: "k"}))
                    families[family].append(row | {"k": value, "bot": family, "key": key})
    swept = {name: rows for name, rows in families.items() if len(distinct(rows, "k")) > 2}
    if not swept:
        return None
    everything = [row for rows in swept.values() for row in rows]
    keys = ["players", *(key for key in ("field", "rules") if len(distinct(everything, key)) > 1)]
    lines = list(_grouped(everything, keys))[:MAX_LINES]
    figure, axes = _panels(len(swept), 4.0 if len(swept) > 1 else 5.5, 3.4)
    for ax, (family, records) in zip(axes, swept.items(), strict=False):
        for label, rows in _grouped(sorted(records, key=lambda row: row["k"]), keys).items():
            if label in lines:
                x, y = [row["k"] for row in rows], [row[column] for row in rows]
                errors = _errors(rows) if column == "strength" else None
                name = _short(f"{label[0]} players{label[1:]}")
                ax.errorbar(x, y, errors, label=name, **_look(lines.index(label)))
        ax.set(title=_short(family), xlabel=f"k ({records[0]['key']})", ylabel=meaning)
        ax.grid()
    title = "Strength with 95% intervals" if column == "strength" else "Paradoxes"
    return _finished(figure, found, title, everything)


def _cross_tables(found: Estimates) -> dict[str, list[Record]]:
    keys = ["players", "rules"] if len(distinct(found.rows, "rules")) > 1 else ["players"]
    return {
        f"{label[0]} players{label[1:]}": rows
        for label, rows in _grouped(found.rows, keys).items()
        if 1 < len(distinct(rows, "bot")) < len(rows) and len(distinct(rows, "field")) > 1
    }


def _grouped(records: Sequence[Record], keys: Sequence[str]) -> dict[str, list[Record]]:
    groups = defaultdict(list)
    for record in records:
        groups[", ".join(str(record[key]) for key in keys)].append(record)
    return groups


def _panels(count: int, width: float, height: float) -> tuple[Plot, list[Axes]]:
    count = min(count, MAX_PANELS)
    columns = 2 if count == 4 else min(count, 3)
    lines = -(-count // columns)
    figure = Plot(figsize=(max(5.5, width * columns), height * lines + 0.4))
    return figure, [figure.add_subplot(lines, columns, n + 1) for n in range(count)]


def _finished(figure: Plot, found: Estimates, title: str, rows: Sequence[Record]) -> Plot:
    entries: dict[str, Artist] = {}
    for ax in figure.axes:
        handles, labels = ax.get_legend_handles_labels()
        entries |= dict(zip(labels, handles, strict=True))
    if len(entries) > 1:
        columns = max(1, int(figure.get_figwidth() / (0.8 + 0.07 * max(map(len, entries)))))
        figure.legend(
            list(entries.values()), list(entries), loc="outside lower center", ncols=columns
        )
    title = printable(heading(found, title, rows))
    figure.suptitle(textwrap.fill(title, int(12 * figure.get_figwidth())), fontsize=10)
    return figure


def _errors(rows: Sequence[Record]) -> np.ndarray:
    spans = [(row["strength"] - row["ci_low"], row["ci_high"] - row["strength"]) for row in rows]
    return np.abs(spans).reshape(-1, 2).T


def _look(style: int) -> dict:
    return {"color": COLOURS[style], "marker": _MARKERS[style], "markersize": 4, "linewidth": 1.2}


def _short(text: str) -> str:
    return textwrap.fill(printable(text), 60, max_lines=2, placeholder=" ...")
