"""Make the site's navigation from the lists of links that a reader of the Markdown sees."""

import re

from sphinx.application import Sphinx

_OTHER_CONTENTS_PAGES = ("reference/commands", "findings/notebooks")
_LISTED_PAGE = re.compile(r"^- \[.*\]\((.*)\.(?:md|ipynb)\)", re.MULTILINE)


def add_toctrees(_app: Sphinx, name: str, source: list[str]) -> None:
    """Give a contents page a hidden toctree for each section that lists other pages."""
    if not (name.endswith("index") or name in _OTHER_CONTENTS_PAGES):
        return
    title, _, body = source[0].partition("\n")
    toctrees = []
    for section in body.split("\n## "):
        caption = section.partition("\n")[0]
        if pages := _LISTED_PAGE.findall(section):
            options = [":hidden:", f":caption: {caption}"] if caption else [":hidden:"]
            toctrees += ["", "```{toctree}", *options, "", *pages, "```"]
    source[0] = "\n".join([title, *toctrees, body])


def setup(app: Sphinx) -> None:
    app.connect("source-read", add_toctrees)
