"""Figures in a user's own Matplotlib."""

import subprocess
import sys

import matplotlib
import pytest
from matplotlib import pyplot as plt

import gofish_lab as gl
from tests.processes import ROOT

CHAIRS = ROOT / "results/chairs"


def values(*axes):
    return sorted(x for ax in axes for line, *_ in ax.containers for x in line.get_xdata())


def test_it_draws_into_one_axes_or_one_for_each_panel():
    results, (figure, axes) = gl.load(CHAIRS), plt.subplots(1, 4)
    assert results.plot(ax=axes[0]) is axes[0]
    results.plot(ax=axes[1:])
    assert values(axes[0]) == values(*axes[1:]) == sorted(results.summary.strength)
    assert plt.get_fignums() == [figure.number]
    with pytest.raises(gl.UsageError, match="each of its 3 panels"):
        results.plot(ax=axes[:2])
    with pytest.raises(gl.UsageError, match="Matplotlib axes"):
        results.plot(ax=figure)


def test_the_users_style_is_obeyed_and_left_alone():
    mine = {"font.size": 17, "figure.figsize": (11, 5)}
    with plt.style.context(["dark_background", mine]):
        before, figure = dict(matplotlib.rcParams), gl.load(CHAIRS).plot()
        assert dict(matplotlib.rcParams) == before
    ax = figure.axes[0]
    assert plt.get_fignums() == [figure.number]
    assert (tuple(figure.get_size_inches()), ax.xaxis.label.get_size()) == ((11, 5), 17)
    assert ax.get_facecolor() == (0, 0, 0, 1)
    assert ax.lines[0].get_color() == before["axes.prop_cycle"].by_key()["color"][0]


def test_a_size_that_is_too_small_gets_a_warning(caplog):
    for size, warnings in ((12, 4), 0), ((5, 3), 1):
        with plt.rc_context({"figure.figsize": size}):
            gl.load(ROOT / "results/ladder").plot()
        assert caplog.text.count("too small") == warnings


def test_rows_from_match_are_drawn():
    found = gl.match(["casual", "steady"], baseline="sharp", players=[2, 3], deals=100)
    assert values(*gl.plot(found).axes) == sorted(found.difference)
    assert values(*gl.plot(found, "ladder").axes) == sorted(found.strength)
    assert "the baseline, sharp" in " ".join(gl.plot(found, "ladder").get_suptitle().split())
    assert values(*gl.plot(found[:1]).axes) == [found.difference[0]]
    some = found.query("players == 3").set_index("bot")
    assert values(*gl.plot(some, "ladder").axes) == sorted(some.strength)
    for bad, message in (found[["bot"]], "lack field"), (found[:0], "no rows"), ([], "DataFrame"):
        with pytest.raises(gl.UsageError, match=message):
            gl.plot(bad)
    with pytest.raises(gl.UsageError, match="no paradoxes figure"):
        gl.plot(found, "paradoxes")


NOTEBOOK = """
import nbclient, nbformat.v4 as nb
start = "import gofish_lab as gl, matplotlib.pyplot as plt; r = gl.load({folder!r})"
cells = [start, "r.plot()", "r.plot(); plt.show()", "f = r.plot()", "f", "r.plot(ax=plt.gca())"]
book = nbclient.execute(nb.new_notebook(cells=list(map(nb.new_code_cell, cells))))
print([sum("image/png" in out.get("data", ()) for out in cell.outputs) for cell in book.cells])
"""


@pytest.mark.slow
def test_a_figure_shows_once_in_a_notebook():
    code = NOTEBOOK.format(folder=str(ROOT / "results/tie-break"))
    ran = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert ran.stdout.strip() == "[0, 1, 1, 1, 1, 1]", ran.stderr


@pytest.mark.slow
def test_the_chairs_of_many_bots_take_an_axes_for_each_table_size():
    axes = gl.load(ROOT / "results/house-rules").plot("chairs", ax=plt.subplots(1, 3)[1])
    assert [ax.images[0].get_array().shape for ax in axes] == [(100, 2), (100, 3), (100, 4)]


def test_a_long_figure_still_takes_an_axes_for_each_table_size():
    results, (_, axes) = gl.load(ROOT / "results/memory-curve"), plt.subplots(1, 3)
    results.plot("ladder", ax=axes)
    for ax, players in zip(axes, (2, 3, 4), strict=True):
        assert values(ax) == sorted(results.summary.query(f"players == {players}").strength)
