"""Games from a table of events. Each becomes a transcript, and is checked as one."""

import itertools
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence

from gofish_lab.base import defaults
from gofish_lab.base.errors import UsageError, suggest
from gofish_lab.base.names import folded
from gofish_lab.base.transcripts import located
from gofish_lab.classic.engine.events import ASK, BOOK, DRAW
from gofish_lab.classic.engine.rules import MAX_PLAYERS, RANK_NAMES, Rules, parse_rules
from gofish_lab.classic.notation.cards import rank_asked
from gofish_lab.classic.notation.reconstruction import reconstruct
from gofish_lab.classic.notation.transcript import Note, Transcript
from gofish_lab.research.fitting.games import Reading, SeenGame
from gofish_lab.research.fitting.table_rows import Row

_DEAL = 0
_KINDS = {"deal": _DEAL, "ask": ASK, "draw": DRAW, "book": BOOK, "dealt_book": BOOK}
_LAST_EVENT = 10**9


def read_events(
    rows: Iterable[Row], where: str, unnamed: str, reading: Reading
) -> Iterator[SeenGame]:
    """Yield the games of a table, and add each that cannot have happened to the faults.

    A game's only fitted player is called `unnamed`, unless the table names them.
    """
    by_game: dict[str, list[Row]] = defaultdict(list)
    with located(where):
        for row in rows:
            if not row.game_id:
                raise UsageError(f"row {row.number}: it has no game_id")
            by_game[row.game_id].append(row)
        if not by_game:
            raise UsageError("it has no events")
    for game_id, own in by_game.items():
        try:
            yield from _Game(own, reading.rules).as_seen(unnamed, reading)
        except UsageError as error:
            reading.faults.append(f"{where}: game {game_id:.40}, {error}")


class _Game:
    """The rows of one game, as notes."""

    def __init__(self, rows: Sequence[Row], rules: Rules | None) -> None:
        rows = _in_order(rows)
        self._first = first = rows[0]
        self._players = _table_size(rows)
        with located(f"row {first.number}"):
            self._rules = rules or parse_rules(
                first.rules if first.has("rules") else defaults.RULES
            )
            self._rules.check(self._players)
        self._notes: list[Note] = []
        self._hands: dict[int, list[Note]] = {chair: [] for chair in range(self._players)}
        self._names: dict[int, str] = {}
        self._participants = {
            int(row.player): row.participant for row in rows if row.has("participant")
        }
        for row in rows:
            self._add(row)

    def as_seen(self, unnamed: str, reading: Reading) -> Iterator[SeenGame]:
        """Yield the game as each player saw it who is to be fitted.

        By default that is the one in the column `chair`, or else each whose deal is given.
        """
        chairs = range(self._players)
        known = [chair for chair in chairs if any(note.rank >= 0 for note in self._hands[chair])]
        usual = known or chairs
        if self._first.has("chair"):
            usual = [self._first.whole("chair", 0, self._players - 1)]
        for chair in chairs:
            is_alone = list(usual) == [chair]
            default = self._participants.get(chair, unnamed) if is_alone else f"chair {chair}"
            name = self._names.get(chair, default)
            if reading.wants(name, by_default=chair in usual):
                yield self._seen_by(chair, name)

    def _add(self, row: Row) -> None:
        """Take in one row."""
        kind = _KINDS.get(row.kind.lower().replace(" ", "_"))
        if kind is None:
            raise UsageError(
                f"row {row.number}: unknown kind {row.kind!r:.20}; {suggest(row.kind, _KINDS)}"
            )
        note = Note(row.number, kind, int(row.player), self._rank(row, kind))
        if row.has("name"):
            name = self._names.setdefault(note.player, row.name)
            if name != row.name and folded(name) != folded(row.name):
                names = f"both {name!r:.60} and {row.name!r:.60}"
                raise UsageError(
                    f"row {row.number}: chair {note.player} is called {names}; "
                    "each game needs its own game_id"
                )
        if kind == ASK:
            note = note._replace(target=int(row.target), cards=row.whole("cards", 0, 3))
        if kind != _DEAL:
            self._notes.append(note)
        elif self._notes or len(self._hands[note.player]) == self._rules.cards_dealt(self._players):
            raise UsageError(f"row {row.number}: the deal is over; each game needs its own game_id")
        else:
            self._hands[note.player].append(note)

    def _rank(self, row: Row, kind: int) -> int:
        """Return a row's rank, or -1 for a card that is not known."""
        if not row.has("rank"):
            if kind in (ASK, BOOK):
                raise UsageError(f"row {row.number}: it has no rank")
            is_lucky = kind == DRAW and row.shown.lower() in ("true", "1") and self._notes
            return self._notes[-1].rank if is_lucky else -1
        with located(f"row {row.number}"):
            rank = rank_asked(row.rank)
            if rank >= self._rules.ranks:
                raise UsageError(
                    f"these rules have only {' '.join(RANK_NAMES[: self._rules.ranks])}"
                )
        return rank

    def _check_known(self, chair: int) -> None:
        """Raise `UsageError` unless all of a player's cards are known."""
        hand = self._hands[chair]
        size = self._rules.cards_dealt(self._players)
        cure = "the fitted player's cards must be known"
        if len(hand) < size:
            dealt = f"chair {chair} is dealt {len(hand)} of {size} cards"
            raise UsageError(f"row {self._first.number}: {dealt}; {cure}")
        for note in [*hand, *self._notes]:
            if note.player == chair and note.rank < 0:
                raise UsageError(f"row {note.line}: this card of chair {chair} has no rank; {cure}")

    def _seen_by(self, chair: int, name: str) -> SeenGame:
        """Check the game with all the cards that are known, and return it for one player."""
        self._check_known(chair)
        names = tuple(f"chair {each}" for each in range(self._players))
        hands = {each: [note.rank for note in hand] for each, hand in self._hands.items()}
        last_dealt = max(note.line for hand in self._hands.values() for note in hand)
        transcript = Transcript(names, chair, self._rules, hands[chair], last_dealt, self._notes)
        try:
            return SeenGame.of(name, reconstruct(transcript, hands, self._deck()).now)
        except UsageError as error:
            raise UsageError(self._for_a_table(str(error))) from None

    def _for_a_table(self, message: str) -> str:
        """Reword an error that was written for a transcript."""
        message = re.sub("; (say which|list the players).*", "", message)
        message = re.sub(r"\bline\b", "row", message)
        if "turn to ask" in message and self._rules.lucky_draw_keeps_turn:
            return f"{message}; a draw that was shown needs its row, with its rank"
        return message

    def _deck(self) -> list[int]:
        """Return the deck if every card that was dealt or drawn is known, and else nothing."""
        dealt = itertools.chain(*zip(*self._hands.values(), strict=False))
        top = [note.rank for note in [*dealt, *self._notes] if note.kind in (_DEAL, DRAW)]
        rest = Counter(list(range(self._rules.ranks)) * 4) - Counter(top)
        deck = [*top, *rest.elements()]
        return deck if len(deck) == 4 * self._rules.ranks else []


def _table_size(rows: Sequence[Row]) -> int:
    """Check the chairs in a game's rows, and return how many players it has."""
    first = rows[0]
    chairs = [row.whole("player", 0, MAX_PLAYERS - 1) for row in rows]
    chairs += [row.whole("target", 0, MAX_PLAYERS - 1) for row in rows if row.kind.lower() == "ask"]
    if 0 not in chairs:
        raise UsageError(f"row {first.number}: the game has no chair 0; number the chairs from 0")
    fewest = 1 + max(chairs)
    return first.whole("players", fewest, MAX_PLAYERS) if first.has("players") else fewest


def _in_order(rows: Sequence[Row]) -> Sequence[Row]:
    """Return a game's rows in the order of the column `event`, if they all have it."""
    if not all(row.has("event") for row in rows):
        return rows
    by_event: dict[int, Row] = {}
    for row in rows:
        earlier = by_event.setdefault(row.whole("event", 0, _LAST_EVENT), row)
        if earlier is not row:
            raise UsageError(
                f"row {row.number}: event {row.event} is also in row {earlier.number}; "
                "each game needs its own game_id"
            )
    return [by_event[event] for event in sorted(by_event)]
