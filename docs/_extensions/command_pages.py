"""Write a page for each command from its help, and list those pages in `reference/commands.md`."""

import contextlib
import re
import textwrap
from collections.abc import Iterator
from typing import Any

import typer.main
from generated import emptied, with_names_expanded
from sphinx.application import Sphinx

from gofish_lab.cli.main import app as command_line

_FOLDER = "reference/commands"
_TOP = typer.main.get_command(command_line).commands
# Each command, under the words that follow `gofish-lab`.
_COMMANDS = {name: command for name, command in _TOP.items() if name != "quantum"} | {
    f"quantum {name}": command for name, command in _TOP["quantum"].commands.items()
}


class MarkdownHelp:
    """Collects a command's arguments and options as Markdown, in place of Click's formatter."""

    def __init__(self) -> None:
        self.lines: list[str] = []

    @contextlib.contextmanager
    def section(self, title: str) -> Iterator[None]:
        self.lines += ["", f"## {title}", ""]
        yield

    def write_dl(self, rows: list[tuple[str, str]]) -> None:
        for flags, text in rows:
            self.lines += [f"`{flags}`", f": {_as_markdown(text)}", ""]


def _as_markdown(text: str) -> str:
    """Set a help text's flags, files and specs as code, and escape any other markup."""
    parts = re.split(r"(--[\w-]+|(?<!\w)'[^']+'|\w+\.py(?::\w+)?|\w+_\w+)", text)
    parts[::2] = [re.sub(r"([\\`*_<\[\]])", r"\\\1", part) for part in parts[::2]]
    parts[1::2] = [f"`{part}`" for part in parts[1::2]]
    return "".join(parts)


def _page(name: str, command: Any) -> str:
    """Return a command's page: its description, usage, options and examples."""
    context = command.context_class(command)
    usage = " ".join(["gofish-lab", name, *command.collect_usage_pieces(context)])
    description, _, sample = command.help.replace("\b\n", "").partition("\n    ")
    lines = [f"# gofish-lab {name}", "", _as_markdown(description)]
    if sample:
        lines += ["```text", textwrap.dedent(f"    {sample}").strip(), "```"]
    lines += ["", "## Usage", "```text", usage, "```"]
    options = MarkdownHelp()
    command.format_options(context, options)
    examples = textwrap.dedent(command.epilog.partition("\n")[2])
    return "\n".join([*lines, *options.lines, "## Examples", "```sh", examples, "```", ""])


def _file(name: str) -> str:
    return f"{name.replace(' ', '-')}.md"


def write_pages(app: Sphinx) -> None:
    """Write a page for each command."""
    folder = emptied(app.srcdir / _FOLDER)
    for name, command in _COMMANDS.items():
        (folder / _file(name)).write_text(_page(name, command), encoding="utf-8")


def list_pages(_app: Sphinx, page: str, source: list[str]) -> None:
    """Turn each list of commands' names into links, with the first line of each one's help."""
    if page == _FOLDER:
        source[0] = with_names_expanded(source[0], lambda names: "\n".join(map(_list_item, names)))


def _list_item(name: str) -> str:
    summary = _as_markdown(_COMMANDS[name].help.splitlines()[0])
    return f"- [`{name}`](commands/{_file(name)}): {summary}"


def setup(app: Sphinx) -> None:
    app.connect("builder-inited", write_pages)
    app.connect("source-read", list_pages)
