"""Our HTML templates, and the short forms that a notebook shows."""

import base64
import re
from collections.abc import Iterable

import jinja2

from gofish_lab.base.text import without_controls
from gofish_lab.report.tables.text_table import TextTable


def _as_shown(value: object) -> object:
    """Strip the control characters from a user's text. HTML of our own is left as it is."""
    is_text = isinstance(value, str) and not hasattr(value, "__html__")
    return without_controls(str(value)) if is_text else value


TEMPLATES = jinja2.Environment(
    loader=jinja2.PackageLoader(__package__, "."),
    autoescape=True,
    trim_blocks=True,
    lstrip_blocks=True,
    finalize=_as_shown,
)

TEMPLATES.filters["pieces"] = re.compile(r"(?<=[(_=:/])").split  # of a name, between which it wraps


def notebook_html(
    tables: Iterable[TextTable], png: bytes = b"", caption: str = "", examples: str = ""
) -> str:
    """Return some tables for a notebook, and then any picture and example games."""
    return TEMPLATES.get_template("notebook.html").render(
        tables=list(tables),
        picture=base64.b64encode(png).decode(),
        caption=caption,
        examples=examples,
    )
