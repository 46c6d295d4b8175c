"""Bring the notebooks into the manual, and show `findings/notebooks.md` as a gallery."""

import base64
import re
import shutil

import nbformat
from generated import emptied
from sphinx.application import Sphinx

_FOLDER = "findings/notebooks"


def copy_notebooks(app: Sphinx) -> None:
    """Copy each notebook among the pages, with its first figure beside it as a thumbnail."""
    folder = emptied(app.srcdir / _FOLDER)
    for notebook in (app.srcdir.parent / "notebooks").glob("*.ipynb"):
        shutil.copy2(notebook, folder)
        cells = nbformat.read(notebook, as_version=4).cells
        outputs = [output.get("data", {}) for cell in cells for output in cell.get("outputs", [])]
        figures = [output["image/png"] for output in outputs if "image/png" in output]
        if not figures:
            raise ValueError(f"{notebook} needs a figure among its outputs, for the gallery")
        (folder / f"{notebook.stem}.png").write_bytes(base64.b64decode(figures[0]))


def link_to_copies(_app: Sphinx, name: str, source: list[str]) -> None:
    """Point the findings' links at the copies, and put a thumbnail in each link of the gallery."""
    source[0] = source[0].replace("](../../notebooks/", "](notebooks/")
    if name == _FOLDER:
        source[0] = re.sub(r"\[(.*)\]\((.*)\.ipynb\)", r"[![](\2.png)\1](\2.ipynb)", source[0])


def setup(app: Sphinx) -> None:
    app.connect("builder-inited", copy_notebooks)
    app.connect("source-read", link_to_copies)
