"""Adjust what autodoc writes for the Python API: only what is public, with types as written."""

import ast
import inspect
import re
import textwrap
from collections.abc import Callable
from typing import Any

from sphinx.application import Sphinx
from sphinx.config import Config

import gofish_lab as gl
from gofish_lab import env, quantum

CLASSES = [
    f"{module.__name__}.{name}"
    for module in (gl, env, quantum)
    for name in module.__all__
    if isinstance(getattr(module, name), type)
]
_PRIVATE_METHODS = ("Bot.check", "Bot.start", "Rules.check", "Rules.cards_dealt")
_ALIAS = re.compile(r"\b(\w+Like|Bots|Fields|Players|RuleSets|StrPath|AxesOrFigure)\b")


def name_files(_app: Sphinx, config: Config) -> None:
    """Keep `Bot` and `bot` in different files, even where a file's name has no letter case."""
    config.autosummary_filename_map = {name: f"{name}-class" for name in CLASSES}


def is_private(_app: Sphinx, _kind: str, name: str, member: Any, *_: Any) -> bool:
    """Say whether to leave out a member. Fields are left to their class's own docstring."""
    if name.startswith("_") and name != "__call__":
        return True
    function = getattr(member, "fget", None) or getattr(member, "func", member)
    if not (inspect.isfunction(function) and function.__module__.startswith("gofish_lab")):
        return True
    return function.__qualname__ in _PRIVATE_METHODS or not function.__doc__


def hide_constructor(_app: Sphinx, kind: str, _name: str, thing: Any, *_: Any) -> Any:
    """Leave out the signature of a class that only functions make, which lists no parameters."""
    if kind == "class" and "Parameters\n" not in thing.__doc__:
        return "", None
    return None


def add_types(
    _app: Sphinx, _kind: str, _name: str, thing: Any, _options: Any, lines: list[str]
) -> None:
    """Give each entry of a docstring that is a bare parameter's name that parameter's type."""
    if not inspect.isfunction(thing):
        return
    types = _types_as_written(thing)
    for number, line in enumerate(lines):
        if type_ := types.get(line.lstrip("*")):
            linked = _ALIAS.sub(r"`\1 <../python.html#constants-and-types>`__", type_)
            lines[number] = f"{line} : {linked}"


def _types_as_written(function: Callable[..., Any]) -> dict[str, str]:
    """Return each parameter's type as in the source, where aliases still have their short names."""
    types = {
        name: re.sub(r"[\w.]+\.", "", inspect.formatannotation(parameter.annotation))
        for name, parameter in inspect.signature(function).parameters.items()
    }  # Workers' options are only here, since the source has `**workers`.
    for node in ast.walk(ast.parse(textwrap.dedent(inspect.getsource(function)))):
        if isinstance(node, ast.arg) and node.annotation:
            types[node.arg] = ast.unparse(node.annotation)
    return types


def setup(app: Sphinx) -> None:
    before_numpydoc = 400
    app.connect("config-inited", name_files)
    app.connect("autodoc-skip-member", is_private)
    app.connect("autodoc-process-signature", hide_constructor, priority=before_numpydoc)
    app.connect("autodoc-process-docstring", add_types, priority=before_numpydoc)
