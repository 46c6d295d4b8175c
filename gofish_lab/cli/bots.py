"""`gofish-lab bots`."""

from gofish_lab.base import defaults
from gofish_lab.cli import options
from gofish_lab.cli.output import emit


def bots(game: options.Game = defaults.GAME, format: options.Format = options.TABLE) -> None:
    """List the built-in and installed bots.

    Examples:
      gofish-lab bots --game quantum
    """
    from gofish_lab.classic.bots.programs import bot as program
    from gofish_lab.classic.bots.registry import installed
    from gofish_lab.tournament.arenas import arena, game_name

    listed = dict(arena(game).BUILT_IN)
    if game_name(game) == "classic":
        listed[program.USAGE] = program.DESCRIPTION
        listed |= {name: f"Installed, from {source}." for name, source in installed().items()}
    records = [{"bot": name, "about": text} for name, text in listed.items()]
    lines = [f"{name}\n    {text}" for name, text in listed.items()]
    lines.append("FILE.py:NAME(KEY=VALUE, ...)\n    Your own. Naming it runs that file.")
    emit(format, {"bots": records}, records, "\n".join(lines))
