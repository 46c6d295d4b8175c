"""`gofish-lab bots`."""

from gofish_lab.cli import common
from gofish_lab.cli.common import Format, FormatOption, GameOption


def bots(game: GameOption = "classic", format: FormatOption = Format.TABLE) -> None:
    """List the built-in and installed bots."""
    from gofish_lab.bots.registry import installed
    from gofish_lab.tournament.games import arena, game_name

    listed = dict(arena(game).BUILT_IN)
    if game_name(game) == "classic":
        listed |= {name: f"Installed, from {source}." for name, source in installed().items()}
    records = [{"bot": name, "about": about} for name, about in listed.items()]
    lines = [f"{name}\n    {about}" for name, about in listed.items()]
    lines.append("FILE.py:NAME(KEY=VALUE, ...)\n    Your own. Naming it runs that file.")
    common.emit(format, {"bots": records}, records, "\n".join(lines))
