"""Link each mention of a public name to its page."""

import re

from docutils import nodes
from python_pages import CLASSES
from sphinx import addnodes
from sphinx.application import Sphinx

_MENTION = re.compile(r"@?(?:gl|gofish_lab)\.([\w.]+)(\(.*\))?")


def link_names(app: Sphinx, page: nodes.document) -> None:
    """Turn code such as `gl.match`, or a class's name, into a link."""
    for literal in list(page.findall(nodes.literal)):
        if isinstance(literal.parent, nodes.reference | addnodes.pending_xref | nodes.title):
            continue
        if target := _target_of(literal.astext(), app.env.docname):
            link = addnodes.pending_xref("", refdomain="py", reftype="obj", reftarget=target)
            literal.replace_self(link)
            link += literal


def _target_of(code: str, page: str) -> str | None:
    """Return the full name that some code mentions, if any. Both games have a `View`."""
    if mention := _MENTION.fullmatch(code):
        return f"gofish_lab.{mention[1]}"
    modules = ["gofish_lab.quantum"] if "quantum" in page else ["gofish_lab", "gofish_lab.env"]
    return next((f"{module}.{code}" for module in modules if f"{module}.{code}" in CLASSES), None)


def setup(app: Sphinx) -> None:
    app.connect("doctree-read", link_names)
