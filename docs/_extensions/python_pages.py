"""Give each public function and class a page, with its public members and its types as written."""

import ast
import inspect
import re
import textwrap
from collections.abc import Callable
from typing import Any

from generated import emptied, with_names_expanded
from sphinx.application import Sphinx
from sphinx.config import Config

import gofish_lab as gl
from gofish_lab import env, quantum

_FOLDER = "reference/python"
_PUBLIC = {
    f"{module.__name__}.{name}": getattr(module, name)
    for module in (gl, env, quantum)
    for name in module.__all__
}
CLASSES = [name for name, thing in _PUBLIC.items() if isinstance(thing, type)]
_PRIVATE_METHODS = ("Bot.check", "Bot.start", "Rules.check", "Rules.cards_dealt")
_ALIAS = re.compile(r"\b(\w+Like|Bots|Fields|Players|RuleSets|StrPath|AxesOrFigure)\b")


def name_files(_app: Sphinx, config: Config) -> None:
    """Keep `Bot` and `bot` in different files, even where a file's name has no letter case."""
    config.autosummary_filename_map = {name: f"{name}-class" for name in CLASSES}


def write_pages(app: Sphinx) -> None:
    """Write a page for each function and class, which autodoc fills from its docstring."""
    folder = emptied(app.srcdir / _FOLDER)
    for full_name, thing in _PUBLIC.items():
        if not (directive := _directive_for(thing)):
            continue
        module, _, name = full_name.rpartition(".")
        title = f"gl.{name}" if module == "gofish_lab" else full_name.removeprefix("gofish_lab.")
        lines = [title, "=" * len(title), "", f".. currentmodule:: {module}", ""]
        lines.append(f".. {directive}:: {name}")
        if directive == "autoclass":
            lines += ["   :members:", "   :inherited-members:"]
        file = app.config.autosummary_filename_map.get(full_name, full_name)
        (folder / f"{file}.rst").write_text("\n".join(lines), encoding="utf-8")


def _directive_for(thing: object) -> str | None:
    """Return autodoc's directive for a public thing, or None for a constant or a type alias."""
    if isinstance(thing, type):
        return "autoexception" if issubclass(thing, Exception) else "autoclass"
    return "autofunction" if inspect.isfunction(thing) else None


def list_pages(_app: Sphinx, page: str, source: list[str]) -> None:
    """Turn each list of names into a table of links, with each one's first sentence."""
    if page == _FOLDER:
        source[0] = with_names_expanded(source[0], _summary_table)


def _summary_table(names: list[str]) -> str:
    body = textwrap.indent("\n".join([":toctree: python", ":nosignatures:", "", *names]), "   ")
    return f"```{{eval-rst}}\n.. currentmodule:: gofish_lab\n\n.. autosummary::\n{body}\n```"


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
    app.connect("builder-inited", write_pages)
    app.connect("source-read", list_pages)
    app.connect("autodoc-skip-member", is_private)
    app.connect("autodoc-process-signature", hide_constructor, priority=before_numpydoc)
    app.connect("autodoc-process-docstring", add_types, priority=before_numpydoc)
