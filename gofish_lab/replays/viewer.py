"""A recorded game as text, as a DataFrame and in the viewer."""

import html
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from gofish_lab.base.errors import whole_number
from gofish_lab.base.files import write_atomic
from gofish_lab.base.text import printable
from gofish_lab.classic.bots.seated import seat
from gofish_lab.classic.engine.events import ASK, BOOK, DEALT_BOOK, DRAW
from gofish_lab.classic.engine.rules import RANK_NAMES
from gofish_lab.classic.notation import transcript, words
from gofish_lab.classic.views.batched import View
from gofish_lab.replays.page import players_for, viewer_page
from gofish_lab.replays.recording import Recording

if TYPE_CHECKING:
    import pandas as pd

_KINDS = {ASK: "ask", DRAW: "draw", BOOK: "book", DEALT_BOOK: "dealt book"}


class Replay:
    """One game. `str` tells it with all cards shown, and a notebook shows the viewer."""

    def __init__(self, recording: Recording) -> None:
        self._recording = game = recording
        self._names = [f"{bot} ({chair})" for chair, bot in enumerate(game.bots)]
        self.bots, self.shares = game.bots, game.shares
        self.fault = str(game.fault) if game.fault else None
        self.books = [sum(laid) for laid in game.frames[-1].books]

    @property
    def events(self) -> "pd.DataFrame":
        """A row for each event. Here the rank of a hidden draw is shown, with `public` false."""
        import pandas as pd

        return pd.DataFrame(event_rows(self)).astype(
            {"target": "Int64"} if self._recording.events else {}
        )

    def view(self, ask: int) -> View:
        """What the mover saw before an ask, counted from 1, as a `View` of this one game.

        It has the whole log. A bot under a memory limit applies that itself, when it is called.
        """
        game, made = self._recording, self._asks_before(ask)
        nobody = [None] * len(game.bots)
        seated = seat(nobody, game.rules, game.seed, [game.deal], game.seating)
        asks = [(e.target, e.rank) for e, _ in game.events if e.kind == ASK][:made]
        seated.replay(np.array(asks, np.int16).reshape(-1, 2, 1))
        return seated.border.view()

    def transcript(self, me: int | None = None, ask: int | None = None) -> str:
        """The game as the player in chair `me` would note it down, for `position` and `analyse`.

        With `ask`, it stops before that one, and `me` defaults to who makes it.
        """
        game = self._recording
        frame = game.frames[-1 if ask is None else self._asks_before(ask)]
        if me is None:
            me = game.seating % len(game.bots) if ask is None else frame.mover
        me = whole_number("me", me, 0, len(game.bots) - 1)
        names = [transcript.bot_name(bot, chair) for chair, bot in enumerate(game.bots)]
        events = game.events[: frame.events]
        return transcript.write(names, me, game.rules, game.deck, events, self._title())

    def to_html(self, path: str | PathLike[str] | None = None) -> str:
        """The viewer as one self-contained page, which is also written to `path` if given."""
        game = self._recording
        page = viewer_page(game, players_for(game.bots), self._title(), self._ending())
        if path is not None:
            write_atomic(Path(path), page.encode())
        return page

    def __repr__(self) -> str:
        lines, turn = [self._title(), ""], None
        for name, hand in zip(self._names, self._recording.frames[0].hands, strict=True):
            lines.append(f"{name} starts with {words.cards(hand) or 'no cards'}")
        for event, drawn in self._recording.events:
            if event.turn != turn:
                lines += ["", f"Turn {event.turn}"]
            lines.append(f"  {words.sentence(event, self._names, drawn)}")
            turn = event.turn
        books = ", ".join(f"{name} {n}" for name, n in zip(self._names, self.books, strict=True))
        return "\n".join(map(printable, [*lines, "", f"Books: {books}.", self._ending()]))

    def _repr_html_(self) -> str:
        style = f"width: 100%; height: {620 + 25 * len(self.bots)}px; border: 0"
        page = html.escape(self.to_html())
        frame = f'<iframe title="Replay" sandbox="allow-scripts" style="{style}" srcdoc="{page}">'
        return f"{frame}</iframe>"

    def _asks_before(self, ask: object) -> int:
        """A fault's ask was never made, but it had its view."""
        asks = sum(frame.mover >= 0 for frame in self._recording.frames)
        return whole_number("ask", ask, 1, asks) - 1

    def _title(self) -> str:
        game = self._recording
        return f"Seed {game.seed}, deal {game.deal}, seating {game.seating}, {game.rules} rules"

    def _ending(self) -> str:
        if fault := self._recording.fault:
            return f"Stopped by a fault: {fault.summary}"
        return words.result(self.books, self._names, self._recording.is_stalled)


def recording_of(replay: Replay) -> Recording:
    return replay._recording  # noqa: SLF001


def event_rows(replay: Replay) -> list[dict[str, object]]:
    """For a DataFrame, JSON or CSV."""
    game = recording_of(replay)
    return [
        {
            "turn": event.turn,
            "kind": _KINDS[event.kind],
            "player": event.player,
            "bot": game.bots[event.player],
            "target": event.target if event.kind == ASK else None,
            "rank": RANK_NAMES[max(event.rank, drawn)],
            "cards": event.cards,
            "public": event.rank >= 0,
        }
        for event, drawn in game.events
    ]
