"""Adding commands to an app, and laying out their help."""

import inspect
import itertools
from collections.abc import Callable
from typing import Any

import typer
from typer.core import TyperCommand, TyperGroup

from gofish_lab.base.worker_options import spell_out
from gofish_lab.cli import options


def add_commands(app: typer.Typer, job: str, *commands: Callable[..., None]) -> None:
    """Add commands under one heading. The examples that end a docstring end its help too."""
    for command in commands:
        if "workers" in inspect.signature(command).parameters:
            spell_out(command, options.WORKERS)
        text, heading, examples = (inspect.getdoc(command) or "").partition("Examples:")
        app.command(cls=_Command, help=text, epilog=heading + examples, rich_help_panel=job)(
            command
        )


class Group(TyperGroup):
    """Lists its commands under a heading for each job."""

    def format_commands(self, ctx: Any, formatter: Any) -> None:
        listed: dict[str, Any] = dict(self.commands)
        for job, names in itertools.groupby(listed, lambda name: listed[name].rich_help_panel):
            with formatter.section(job):
                formatter.write_dl([(f"{n:9}", listed[n].help.splitlines()[0]) for n in names])


class _Command(TyperCommand):
    """Shows arguments without their Python types, workers' flags apart, and examples unwrapped."""

    def collect_usage_pieces(self, ctx: Any) -> list[str]:
        arguments = (p for p in self.params if p.param_type_name == "argument")
        return [*(str(argument.metavar) for argument in arguments), "[OPTIONS]"]

    def format_options(self, ctx: Any, formatter: Any) -> None:
        sections: dict[str, list[tuple[str, str]]] = {"Arguments": [], "Options": [], "Workers": []}
        for parameter in self.get_params(ctx):
            flags, text = parameter.get_help_record(ctx) or ("", "")
            if parameter.param_type_name == "argument":
                sections["Arguments"].append((str(parameter.metavar).strip("[.]"), text))
            else:
                title = "Workers" if parameter.name in options.WORKERS else "Options"
                sections[title].append((flags, text))
        for title, rows in sections.items():
            if rows:
                with formatter.section(title):
                    formatter.write_dl(rows)

    def format_epilog(self, ctx: Any, formatter: Any) -> None:
        formatter.write(f"\n{self.epilog}\n")
