"""Figures of estimates."""

import textwrap
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import TypeVar

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.colors import TwoSlopeNorm

from gofish_lab.base.specs import Spec
from gofish_lab.base.text import printable
from gofish_lab.experiment.estimates import Estimates
from gofish_lab.experiment.rows import ChairRow, Matchup, StrengthRow
from gofish_lab.report.labels import distinct, heading, values_in
from gofish_lab.report.style import STRENGTH, Plot, line_style, styled

MAX_PANELS, MAX_LINES, MAX_LABELS = 8, 8, 40

R = TypeVar("R", bound=Matchup)


def ladder(found: Estimates) -> Plot | None:
    """Each row's strength and interval, with any published figure beside it."""
    keys = [key for key in ("bot", "field", "rules") if len(distinct(found.rows, key)) > 1]
    split = keys.pop() if len(keys) > 1 and len(distinct(found.rows, keys[-1])) <= 3 else None
    if len(keys) > 1 and _cross_tables(found):
        return None
    labels = list(_grouped(found.rows, keys or ["bot"]))[:MAX_LABELS]
    marks = [c for c in found.claims if c.published is not None and c.baseline is None]
    panels = sorted(_grouped(found.rows, ["players"]).items())
    margin = 0.07 * max(len(line) for label in labels for line in _short(label).split("\n"))
    size = margin + 2.4 * len(panels) + 1.2, 1.6 + 0.32 * len(labels)
    figure = Plot(figsize=size)
    axes = figure.subplots(1, len(panels), sharey=True, squeeze=False)[0]
    series = distinct(found.rows, split) if split else [None]

    def height(record: Matchup) -> float | None:
        label = _label(record, keys or ["bot"])
        shift = series.index(getattr(record, split)) - (len(series) - 1) / 2 if split else 0
        return labels.index(label) + 0.28 * shift if label in labels else None

    for ax, (players, rows) in zip(axes, panels, strict=True):
        for style, name in enumerate(series):
            mine = [
                r
                for r in rows
                if height(r) is not None and (not split or getattr(r, split) == name)
            ]
            label = _short(f"{split}: {name}") if split else "measured"
            x, y = [row.strength for row in mine], [height(row) for row in mine]
            ax.errorbar(x, y, xerr=_errors(mine), linestyle="", label=label, **line_style(style))
        here = [c for c in marks if str(c.players) == players and height(c) is not None]
        if here:
            points = [c.published for c in here], [height(c) for c in here]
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
    if not any(row.paradox_rate for row in found.rows):
        return None
    return _sweep(found, "paradox_rate", "games that end in a paradox (fraction)")


def crosstable(found: Estimates) -> Plot | None:
    if not (tables := _cross_tables(found)):
        return None
    bots, fields = (distinct(found.rows, key)[:MAX_LABELS] for key in ("bot", "field"))
    figure, axes = _panels(len(tables), 1.9 + 0.42 * len(fields), 1.6 + 0.3 * len(bots))
    for ax, (title, rows) in zip(axes, tables.items(), strict=False):
        known = {(row.bot, row.field): row.strength for row in rows}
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
            values = np.array([row.strength for row in rows])
            values -= np.average(values, weights=[row.games for row in rows])
            x, look = [row.chair for row in rows], line_style(lines.index(label))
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


@dataclass(frozen=True)
class _SweptRow(StrengthRow):
    """A row whose `bot` is a family of bots, with `k` in place of one parameter."""

    parameter: str
    k: float


def _families(found: Estimates) -> dict[str, list[_SweptRow]]:
    """The rows of each bot whose numeric parameter takes three values or more."""
    families = defaultdict(list)
    for row in found.rows:
        spec = found.specs.get(row.bot, Spec(row.bot))
        for key, value in spec.params.items():
            if isinstance(value, int | float) and not isinstance(value, bool):
                family = str(Spec(spec.name, {**spec.params, key: "k"}))
                columns = vars(replace(row, bot=family))
                families[family].append(_SweptRow(**columns, parameter=key, k=value))
    return {name: rows for name, rows in families.items() if len(distinct(rows, "k")) > 2}


def _sweep(found: Estimates, column: str, meaning: str) -> Plot | None:
    if not (swept := _families(found)):
        return None
    everything = [row for rows in swept.values() for row in rows]
    keys = ["players", *(key for key in ("field", "rules") if len(distinct(everything, key)) > 1)]
    lines = list(_grouped(everything, keys))[:MAX_LINES]
    figure, axes = _panels(len(swept), 4.0 if len(swept) > 1 else 5.5, 3.4)
    for ax, (family, records) in zip(axes, swept.items(), strict=False):
        for label, rows in _grouped(sorted(records, key=lambda row: row.k), keys).items():
            if label in lines:
                x, y = [row.k for row in rows], [getattr(row, column) for row in rows]
                errors = _errors(rows) if column == "strength" else None
                name = _short(_with_players(rows[0], keys))
                ax.errorbar(x, y, errors, label=name, **line_style(lines.index(label)))
        ax.set(title=_short(family), xlabel=f"k ({records[0].parameter})", ylabel=meaning)
        ax.grid()
    title = "Strength with 95% intervals" if column == "strength" else "Paradoxes"
    return _finished(figure, found, title, everything)


def _cross_tables(found: Estimates) -> dict[str, list[StrengthRow]]:
    keys = ["players", "rules"] if len(distinct(found.rows, "rules")) > 1 else ["players"]
    return {
        _with_players(rows[0], keys): rows
        for rows in _grouped(found.rows, keys).values()
        if 1 < len(distinct(rows, "bot")) < len(rows) and len(distinct(rows, "field")) > 1
    }


def _label(record: Matchup, keys: Sequence[str]) -> str:
    return ", ".join(values_in(record, keys))


def _with_players(record: Matchup, keys: Sequence[str]) -> str:
    """A label whose first key is `players`."""
    return ", ".join([f"{record.players} players", *values_in(record, keys[1:])])


def _grouped(records: Sequence[R], keys: Sequence[str]) -> dict[str, list[R]]:
    groups = defaultdict(list)
    for record in records:
        groups[_label(record, keys)].append(record)
    return groups


def _panels(count: int, width: float, height: float) -> tuple[Plot, list[Axes]]:
    count = min(count, MAX_PANELS)
    columns = 2 if count == 4 else min(count, 3)
    lines = -(-count // columns)
    figure = Plot(figsize=(max(5.5, width * columns), height * lines + 0.4))
    return figure, [figure.add_subplot(lines, columns, n + 1) for n in range(count)]


def _finished(figure: Plot, found: Estimates, title: str, rows: Sequence[Matchup]) -> Plot:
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


def _errors(rows: Sequence[StrengthRow | ChairRow]) -> np.ndarray:
    spans = [(row.strength - row.ci_low, row.ci_high - row.strength) for row in rows]
    return np.abs(spans).reshape(-1, 2).T


def _short(text: str) -> str:
    return textwrap.fill(printable(text), 60, max_lines=2, placeholder=" ...")
