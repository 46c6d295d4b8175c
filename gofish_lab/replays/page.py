"""The replay viewer as one page that loads nothing, and the names that its drawing code takes."""

import re
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

import jinja2

from gofish_lab.base.long_names import short_names, shortened, split_at_difference
from gofish_lab.base.text import without_controls
from gofish_lab.classic.engine.rules import RANK_NAMES, Rules
from gofish_lab.classic.wording import words
from gofish_lab.replays.recording import Recording

STATIC = Path(__file__).with_name("static")
_LONGEST = 18  # characters of a name in a sentence


@dataclass(frozen=True)
class Player:
    number: int
    name: str
    plate: tuple[str, str]  # what a nameplate shares with another at the table, and the rest
    label: str  # in a sentence


def players_for(bots: Sequence[str], first: int = 0) -> list[Player]:
    """Name the bots of one table, which are numbered from `first`."""
    bots = list(map(without_controls, bots))
    shorts = short_names(bots)
    plates = [
        bot if bot.startswith(short) else f"{short} · {bot}"  # A file's name may be cut off.
        for bot, short in zip(bots, shorts, strict=True)
    ]
    players = []
    for number, (bot, short, plate) in enumerate(zip(bots, shorts, plates, strict=True), first):
        label = f"{shortened(short, shorts, _LONGEST)} ({number})"
        players.append(Player(number, bot, split_at_difference(plate, plates), label))
    return players


@dataclass(frozen=True)
class Rank:
    name: str
    plural: str


def ranks_of(rules: Rules) -> list[Rank]:
    """Return the name and plural of each rank in the deck."""
    return list(map(Rank, RANK_NAMES[: rules.ranks], words.PLURALS))


@dataclass(frozen=True)
class Link:
    address: str
    name: str


def viewer_page(
    game: Recording, players: Sequence[Player], title: str, ending: str, back: Link | None = None
) -> str:
    """Return the HTML of the viewer for one game.

    `players` are by chair. `back` is the page that it came from.
    """
    labels = [player.label for player in players]
    data = {
        "players": list(map(asdict, players)),
        "ranks": list(map(asdict, ranks_of(game.rules))),
        "booksOfRank": 4 // game.rules.book_size,
        "deck": game.deck,
        "log": [
            (event.player, words.sentence(event, labels), words.sentence(event, labels, drawn))
            for event, drawn in game.events
        ],
        "missed": game.missed,
        "frames": [
            frame._asdict() | {"recalled": [each._asdict() for each in frame.recalled]}
            for frame in game.frames
        ],
        "ending": without_controls(ending),
    }
    pages = jinja2.Environment(loader=jinja2.PackageLoader(__package__, "."), autoescape=True)
    pages.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    # As one module, the viewer has the drawing code in scope already.
    script = re.sub(r"(?m)^import [^;]*;", "", _joined("drawing.js", "viewer.js"))
    return pages.get_template("viewer.html").render(
        title=title, back=back, game=data, style=_joined("look.css", "viewer.css"), script=script
    )


def _joined(*names: str) -> str:
    """Return the text of some static files, one after another."""
    return "".join((STATIC / name).read_text(encoding="utf-8") for name in names)
