"""The moves of one game, with the numbers that the engine uses for its players and suits."""

from typing import NamedTuple

from gofish_lab.base.errors import UsageError
from gofish_lab.quantum.engine import position as engine
from gofish_lab.quantum.engine.position import Position
from gofish_lab.quantum.engine.rules import Rules
from gofish_lab.quantum.refereeing.clash import Paradox, Statement, explain


class Move(NamedTuple):
    """An ask or an answer. `statement.answer` is None for an ask."""

    before: Position
    after: Position
    statement: Statement

    @property
    def engine_move(self) -> int | None:
        """The move as `engine.step` takes it, or None for a suit too many."""
        if self.statement.answer is not None:
            return int(self.statement.answer)
        players, suit = self.before.rules.players, self.statement.suit
        return self.statement.target * players + suit if suit < players else None


class MoveLog:
    """The state of a `Game`."""

    def __init__(self, players: tuple[str, ...], rules: Rules) -> None:
        self.players, self.rules = players, rules
        self.moves: list[Move] = []
        self._opening = engine.opening(len(players), rules)

    @property
    def position(self) -> Position:
        return self.moves[-1].after if self.moves else self._opening

    @property
    def last(self) -> Statement:
        return self.moves[-1].statement

    @property
    def statements(self) -> list[Statement]:
        return [move.statement for move in self.moves]

    @property
    def suits(self) -> dict[int, str]:
        """The name of each suit that has one, in the order of naming."""
        return {s.suit: s.name for s in self.statements if s.suit < len(self.players)}

    @property
    def paradox(self) -> Paradox | None:
        is_paradox = self.position.reason == engine.PARADOX
        return explain(self.statements, self.players) if is_paradox else None

    def legal_moves(self, *, asking: bool) -> list[int]:
        """Return the numbers of the legal asks, or else answers. None are legal unless due."""
        now = self.position
        return engine.legal_moves(now).tolist() if engine.is_asking(now) == asking else []

    def expect(self, *, asking: bool) -> None:
        """Refuse a move of a kind that is not due."""
        now = self.position
        if reason := engine.REASONS[now.reason]:
            raise UsageError(f"the game already ended in turn {now.turn}, by {reason}")
        if engine.is_asking(now) != asking:
            due = "answer" if asking else "ask"
            raise UsageError(f"{self.players[engine.mover(now)]} must {due} first")

    def ask(self, target: int, suit: int, name: str) -> None:
        """Make an ask, unchecked. `name` counts only if the suit has none yet."""
        now, size = self.position, len(self.players)
        if suit < size:
            after = engine.step(now, target * size + suit)
        else:
            after = engine.ended(now.rules, now.worlds, now.turn, engine.PARADOX, engine.NOBODY)
        name = self.suits.get(suit, name)
        asked = Statement(now.turn + 1, now.asker, target, suit, name, None)
        self.moves.append(Move(now, after, asked))

    def rename(self, suit: int, name: str) -> None:
        """Give a suit another name, in every move so far."""
        for n, move in enumerate(self.moves):
            if move.statement.suit == suit:
                self.moves[n] = move._replace(statement=move.statement._replace(name=name))

    def answer(self, yes: bool) -> None:
        """Answer the open ask, unchecked."""
        now = self.position
        self.moves.append(Move(now, engine.step(now, int(yes)), self.last._replace(answer=yes)))
