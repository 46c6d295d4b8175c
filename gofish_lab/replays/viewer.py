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
from gofish_lab.classic.notation import transcript
from gofish_lab.classic.views.batched import View
from gofish_lab.classic.wording import words
from gofish_lab.replays.page import Link, players_for, viewer_page
from gofish_lab.replays.recording import Recording

if TYPE_CHECKING:
    import pandas as pd

_KINDS = {ASK: "ask", DRAW: "draw", BOOK: "book", DEALT_BOOK: "dealt book"}


class Replay:
    """One game of classic Go Fish with every card shown, as `gofish_lab.replay` returns it.

    Printing it tells the game in words, and a notebook shows it in the viewer.

    Attributes
    ----------
    bots : list of str
        The name of the bot in each chair.
    books : list of int
        The books that each chair laid.
    shares : list of float
        Each chair's share of the win, which a tie splits. It is empty after a fault.
    fault : str or None
        The error of any bot that stopped the game.

    Examples
    --------
    >>> import gofish_lab as gl
    >>> replay = gl.replay(["sharp", "casual"], seed=1)
    >>> replay.bots, sum(replay.books)
    (['sharp', 'casual'], 13)
    >>> print(replay)
    Seed 1, deal 0, seating 0, standard rules
    <BLANKLINE>
    sharp (0) starts with 3 4 5 6 6 8 10
    ...
    """

    def __init__(self, recording: Recording) -> None:
        self._recording = game = recording
        self._names = [f"{bot} ({chair})" for chair, bot in enumerate(game.bots)]
        self.bots: list[str] = game.bots
        self.shares: list[float] = game.shares
        self.fault: str | None = str(game.fault) if game.fault else None
        self.books: list[int] = [sum(laid) for laid in game.frames[-1].books]

    @property
    def events(self) -> "pd.DataFrame":
        """A DataFrame with a row for each ask, draw and book.

        Its columns are `turn`, `kind`, `player` (a chair), `bot`, `target`, `rank`, `cards` and
        `public`. The rank of a hidden draw is shown too, with `public` false.

        Examples
        --------
        >>> import gofish_lab as gl
        >>> replay = gl.replay(["sharp", "casual"], seed=1)
        >>> int((replay.events["kind"] == "book").sum())
        13
        """
        import pandas as pd

        types = {"target": "Int64"} if self._recording.events else {}
        return pd.DataFrame(event_rows(self)).astype(types)

    def view(self, ask: int) -> View:
        """Return what the mover saw before one ask.

        Parameters
        ----------
        ask : int
            Which ask of the game, counting every player's from 1.

        Returns
        -------
        View
            A batch of this one game, on which any bot can be called. It has the whole log: a bot
            under a memory limit applies that itself.

        Examples
        --------
        >>> import gofish_lab as gl
        >>> replay = gl.replay(["sharp", "casual"], seed=1)
        >>> view = replay.view(1)
        >>> int(view.hand.sum()), gl.bot("sharp")(view).shape
        (7, (1, 2, 13))
        """
        game, made = self._recording, self._asks_before(ask)
        nobody = [None] * len(game.bots)
        seated = seat(nobody, game.rules, game.seed, [game.deal], game.seating)
        asks = [(e.target, e.rank) for e, _ in game.events if e.kind == ASK][:made]
        seated.replay(np.array(asks, np.int16).reshape(-1, 2, 1))
        return seated.border.view()

    def transcript(self, me: int | None = None, ask: int | None = None) -> str:
        """Write the game down as one player would, for `gofish_lab.position` and `analyse`.

        Parameters
        ----------
        me : int, optional
            The chair whose cards are shown. The default is whoever makes `ask`, or without one
            the chair with the seating's number, where a measured bot sits.
        ask : int, optional
            Stop before this ask, counted from 1. The default is the whole game.

        Returns
        -------
        str
            The transcript.

        Examples
        --------
        >>> import gofish_lab as gl
        >>> replay = gl.replay(["sharp", "casual"], seed=1)
        >>> print(replay.transcript(ask=1))
        # Seed 1, deal 0, seating 0, standard rules
        format: 1
        players: sharp-0, casual-1
        me: sharp-0
        rules: standard
        hand: 3 4 5 6 6 8 10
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
        """Return the viewer, in which to step through the game in a browser.

        Parameters
        ----------
        path : str or path-like, optional
            A file to write the page to as well. It is replaced if it exists.

        Returns
        -------
        str
            One HTML page, which loads nothing else.

        Examples
        --------
        >>> import gofish_lab as gl
        >>> replay = gl.replay(["sharp", "casual"], seed=1)
        >>> "Seed 1, deal 0" in replay.to_html()
        True
        """
        page = self._viewer()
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

    def _viewer(self, back: Link | None = None) -> str:
        """Return the viewer's HTML, with a link to any page that it came from."""
        game = self._recording
        return viewer_page(game, players_for(game.bots), self._title(), self._ending(), back)

    def _asks_before(self, ask: object) -> int:
        """Return how many asks came before this one, refusing a number that the game lacks.

        An ask at which a bot failed was never made, but it counts, as it had its view.
        """
        asks = sum(frame.mover >= 0 for frame in self._recording.frames)
        return whole_number("ask", ask, 1, asks) - 1

    def _title(self) -> str:
        game = self._recording
        return f"Seed {game.seed}, deal {game.deal}, seating {game.seating}, {game.rules} rules"

    def _ending(self) -> str:
        """Return a sentence on how the game ended."""
        if fault := self._recording.fault:
            return f"Stopped by a fault: {fault.summary}"
        return words.result(self.books, self._names, self._recording.is_stalled)


def recording_of(replay: Replay) -> Recording:
    """Return the recording behind a replay, for this package."""
    return replay._recording  # noqa: SLF001


def linked_viewer(replay: Replay, back: Link) -> str:
    """Return the HTML of a replay's viewer, with a link back to another page."""
    return replay._viewer(back)  # noqa: SLF001


def event_rows(replay: Replay) -> list[dict[str, object]]:
    """Return a dict for each event, for a DataFrame, JSON or CSV."""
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
