"""The commands of `gofish-lab`, as Typer builds them."""

import typer.main

from gofish_lab.cli.main import app

TOP = typer.main.get_command(app).commands
# Each command, under the words that follow `gofish-lab`.
COMMANDS = {name: command for name, command in TOP.items() if name != "quantum"}
COMMANDS |= {f"quantum {name}": command for name, command in TOP["quantum"].commands.items()}
