"""The referee: one game, with named players and suits, and all that follows from its moves."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from gofish_lab.base.errors import UsageError, suggest
from gofish_lab.quantum import worlds
from gofish_lab.quantum.clash import Said, explain
from gofish_lab.quantum.names import ANSWERS, folded, player_names, read_answer, suit_name
from gofish_lab.quantum.position import (
    NOBODY,
    PARADOX,
    REASONS,
    Position,
    ended,
    is_asking,
    legal_moves,
    may_be_asked,
    mover,
    opening,
    step,
)
from gofish_lab.quantum.rules import MAX_COUNTED, Rules, parse_rules

Counts = dict[str, dict[str, int]]


class Move(NamedTuple):
    """An ask or an answer. `said.answer` is None for an ask."""

    before: Position
    after: Position
    said: Said

    @property
    def number(self) -> int | None:
        """The move as `position.step` takes it, or None for a suit too many."""
        if self.said.answer is not None:
            return int(self.said.answer)
        players = self.before.setup.players
        return self.said.target * players + self.said.suit if self.said.suit < players else None


class Game:
    """A game in progress. `players` is a list of names, clockwise, or a number of players.

    A move that no world fits ends the game in a paradox. A move that the rules have no place
    for, such as asking oneself, raises `UsageError` and changes nothing.
    """

    def __init__(self, players: int | Sequence[str], rules: str | Rules = "standard") -> None:
        self._rules = parse_rules(rules)
        if isinstance(players, str):
            raise UsageError(f"players must be a number or a list of names, not {players!r:.60}")
        self._opening = opening(
            len(players) if isinstance(players, Sequence) else players, self._rules
        )
        numbers = (str(seat + 1) for seat in range(self._opening.setup.players))
        self.players = player_names(players if isinstance(players, Sequence) else numbers)
        self._moves: list[Move] = []
        self.fault: str | None = None  # In a replay: the error of the bot that stopped the game.

    def __repr__(self) -> str:
        return f"<Game of {', '.join(self.players)} at turn {self.turn}: {self.reason or 'open'}>"

    def ask(self, target: str, suit: str) -> None:
        """The player whose turn it is asks for a suit. A new name makes a new suit."""
        self._expect(asking=True)
        now, chair, name = self._position, self._chair_of(target), suit_name(suit)
        if chair == now.asker:
            raise UsageError(f"{self.mover} cannot ask themselves")
        if not may_be_asked(now, chair):
            raise UsageError(f"{self.players[chair]} has no cards, and ask_empty_hands is false")
        named = self._suits
        same = [index for index in named if folded(named[index]) == folded(name)]
        index = same[0] if same else min(set(range(len(self.players) + 1)) - set(named))
        self._ask(chair, index, name)

    def answer(self, answer: bool | str) -> None:
        """The target answers the open ask, with True, False, 'yes' or 'no'."""
        self._expect(asking=False)
        yes = read_answer(answer) if isinstance(answer, str) else answer
        if yes not in (True, False):
            raise UsageError(f"an answer is yes or no (y, n, go fish), not {answer!r:.60}")
        said = self._moves[-1].said._replace(answer=bool(yes))
        self._moves.append(Move(self._position, step(self._position, int(bool(yes))), said))

    def undo(self) -> None:
        """Take back the last ask or answer."""
        if not self._moves:
            raise UsageError("there is no move to undo")
        self._moves.pop()

    @property
    def rules(self) -> str:
        return str(self._rules)

    @property
    def turn(self) -> int:
        """The turn being played, counting from 1, or the turn in which the game ended."""
        return self._position.turn + (self.reason is None)

    @property
    def mover(self) -> str | None:
        """Who must ask or answer now."""
        return None if self.reason else self.players[mover(self._position)]

    @property
    def reason(self) -> str | None:
        """How the game ended: four, collapse, paradox or draw."""
        return REASONS[self._position.reason]

    @property
    def winner(self) -> str | None:
        return None if self._position.winner == NOBODY else self.players[self._position.winner]

    @property
    def paradox(self) -> str | None:
        """Which facts clash, in words, if the game ended in a paradox."""
        if self._position.reason != PARADOX:
            return None
        return explain([move.said for move in self._moves], self.players)

    @property
    def worlds(self) -> int | None:
        """How many worlds are left, or None above six players."""
        if len(self.players) > MAX_COUNTED:
            return None
        if self._position.reason == PARADOX:
            return 0
        return worlds.count(self._position.worlds, len(self.players))

    @property
    def min(self) -> Counts:
        """The least that each player can hold of each named suit. A paradox leaves it as it was."""
        return self._counts(0)

    @property
    def max(self) -> Counts:
        """The most that each player can hold of each named suit. A paradox leaves it as it was."""
        return self._counts(1)

    @property
    def legal_asks(self) -> list[tuple[str, str | None]]:
        """Each (target, suit) that makes no paradox. None stands for a suit yet to be named."""
        moves = legal_moves(self._position).tolist() if is_asking(self._position) else []
        pairs = (divmod(move, len(self.players)) for move in moves)
        named = self._suits
        return list(dict.fromkeys((self.players[who], named.get(suit)) for who, suit in pairs))

    @property
    def legal_answers(self) -> list[str]:
        """The answers to the open ask that make no paradox. A single one is forced."""
        moves = [] if is_asking(self._position) else legal_moves(self._position).tolist()
        return [ANSWERS[move] for move in reversed(moves)]

    def status(self) -> dict[str, Any]:
        """Everything that the referee knows now, as plain data."""
        size, answers = len(self.players), self.legal_answers
        spare = sorted(set(range(size)) - set(self._suits))
        unnamed: dict[str, Any] = {"suits": len(spare), "min": {}, "max": {}}
        if spare:  # Nothing tells unnamed suits apart, so one speaks for all.
            low, high = worlds.bounds(self._position.worlds, size)[:, :, spare[0]].tolist()
            unnamed |= {"min": self._by_player(low), "max": self._by_player(high)}
        hands = [worlds.hand_size(self._position.worlds, size, chair) for chair in range(size)]
        return {
            "turn": self.turn,
            "winner": self.winner,
            "reason": self.reason,
            "paradox": self.paradox,
            "worlds": self.worlds,
            "mover": self.mover,
            "legal_asks": [{"target": target, "suit": suit} for target, suit in self.legal_asks],
            "legal_answers": answers,
            "forced_answer": answers[0] if len(answers) == 1 else None,
            "hand_sizes": self._by_player(hands),
            "min": self.min,
            "max": self.max,
            "unnamed": unnamed,
        }

    # The rest is for this package only.

    @property
    def _position(self) -> Position:
        return self._moves[-1].after if self._moves else self._opening

    @property
    def _suits(self) -> dict[int, str]:
        """The name of each suit that has one, in the order of naming."""
        return {m.said.suit: m.said.name for m in self._moves if m.said.suit < len(self.players)}

    def _ask(self, target: int, suit: int, name: str) -> None:
        """Ask by numbers. The name counts only if the suit has none yet."""
        now, size = self._position, len(self.players)
        if suit < size:
            after = step(now, target * size + suit)
        else:
            after = ended(now.setup, now.worlds, now.turn, PARADOX, NOBODY)
        said = Said(now.turn + 1, now.asker, target, suit, self._suits.get(suit, name), None)
        self._moves.append(Move(now, after, said))

    def _replay(self) -> Iterator["Game"]:
        """The game as it stood after each move."""
        for count in range(1, len(self._moves) + 1):
            earlier = Game(self.players, self._rules)
            earlier._moves = self._moves[:count]
            yield earlier

    def _chair_of(self, name: str) -> int:
        known = [folded(player) for player in self.players]
        wanted = folded(str(name))
        if wanted not in known:
            raise UsageError(f"there is no player {name!r:.70}; {suggest(wanted, self.players)}")
        return known.index(wanted)

    def _expect(self, *, asking: bool) -> None:
        if self.reason:
            raise UsageError(f"the game already ended in turn {self.turn}, by {self.reason}")
        if is_asking(self._position) != asking:
            raise UsageError(f"{self.mover} must {'answer' if asking else 'ask'} first")

    def _counts(self, side: int) -> Counts:
        rows = worlds.bounds(self._position.worlds, len(self.players))[side].tolist()
        named = self._suits.items()
        return self._by_player([{name: row[suit] for suit, name in named} for row in rows])

    def _by_player(self, values: list[Any]) -> dict[str, Any]:
        return dict(zip(self.players, values, strict=True))
