"""The referee: one game, with named players and suits, and all that follows from its moves."""

from collections.abc import Iterator, Sequence
from typing import Any

from gofish_lab.base import defaults
from gofish_lab.base.errors import UsageError
from gofish_lab.base.names import chair_named, folded, player_names
from gofish_lab.quantum.engine import position as engine
from gofish_lab.quantum.engine import worlds
from gofish_lab.quantum.engine.rules import MAX_COUNTED, Rules, parse_rules
from gofish_lab.quantum.refereeing.log import MoveLog
from gofish_lab.quantum.refereeing.names import ANSWERS, bare, is_same_suit, read_answer, suit_name
from gofish_lab.quantum.refereeing.status import Counts, LegalAsk, Status, UnnamedSuits


class Game:
    """A game of Quantum Go Fish under an exact referee, with named players and suits.

    A move that no world fits ends the game in a paradox. A move that the rules do not have, such
    as asking oneself, raises `UsageError` and changes nothing.

    Parameters
    ----------
    players : int or sequence of str
        The names of 2 to 8 players, clockwise from the first asker. A number names them "1", "2"
        and so on.
    rules : str or Rules, default "standard"
        The rules, such as ``"standard(yes_keeps_turn=true)"``.

    Attributes
    ----------
    players : tuple of str
        The names, clockwise from the first asker.
    fault : str or None
        In a game from `gofish_lab.replay`, the error of any bot that stopped it.

    Examples
    --------
    >>> from gofish_lab import quantum
    >>> game = quantum.Game(["Ann", "Bo"])
    >>> game.ask("Bo", "kings")
    >>> game.answer("no")
    >>> game.winner, game.reason
    ('Ann', 'four')
    """

    def __init__(self, players: int | Sequence[str], rules: str | Rules = defaults.RULES) -> None:
        rules = parse_rules(rules)
        if isinstance(players, str):
            raise UsageError(f"players must be a number or a list of names, not {players!r:.60}")
        rules.check(len(players) if isinstance(players, Sequence) else players)
        if not isinstance(players, Sequence):
            players = [str(chair + 1) for chair in range(int(players))]
        self.players: tuple[str, ...] = player_names(players)
        self._log = MoveLog(self.players, rules)
        self.fault: str | None = None

    def __repr__(self) -> str:
        return f"<Game of {', '.join(self.players)} at turn {self.turn}: {self.reason or 'open'}>"

    def ask(self, target: str, suit: str) -> None:
        """Make the ask of the player whose turn it is.

        Parameters
        ----------
        target : str
            The name of the player who is asked.
        suit : str
            The name of the suit. A new name makes a new suit; letter case does not count.

        Raises
        ------
        UsageError
            If no ask is due, the target may not be asked, or the suit's name is unusable.

        Examples
        --------
        >>> from gofish_lab import quantum
        >>> game = quantum.Game(["Ann", "Bo"])
        >>> game.ask("Bo", "kings")
        >>> game.mover, game.legal_answers
        ('Bo', ['yes', 'no'])
        """
        self._log.expect(asking=True)
        now = self._log.position
        chair, name = chair_named(target, self.players), suit_name(suit)
        if chair == now.asker:
            raise UsageError(f"{self.mover} cannot ask themselves")
        if not engine.may_be_asked(now, chair):
            raise UsageError(f"{self.players[chair]} has no cards, and ask_empty_hands is false")
        named = self._log.suits
        same = [index for index in named if folded(named[index]) == folded(name)]
        index = same[0] if same else min(set(range(len(self.players) + 1)) - set(named))
        self._log.ask(chair, index, name)

    def answer(self, answer: bool | str) -> None:
        """Answer the open ask, for the player who was asked.

        Parameters
        ----------
        answer : bool or str
            True, "yes" or "y", which passes one card; or False, "no", "n" or "go fish".

        Raises
        ------
        UsageError
            If no answer is due, or this is not one.

        Examples
        --------
        >>> from gofish_lab import quantum
        >>> game = quantum.Game(["Ann", "Bo"])
        >>> game.ask("Bo", "kings")
        >>> game.answer("yes")
        >>> game.min["Ann"]
        {'kings': 2}
        """
        self._log.expect(asking=False)
        yes = read_answer(answer) if isinstance(answer, str) else answer
        if yes not in (True, False):
            raise UsageError(f"an answer is yes or no (y, n, go fish), not {answer!r:.60}")
        self._log.answer(bool(yes))

    def undo(self) -> None:
        """Take back the last ask or answer, even one that ended the game.

        Raises
        ------
        UsageError
            If no move has been made.

        Examples
        --------
        >>> from gofish_lab import quantum
        >>> game = quantum.Game(["Ann", "Bo"])
        >>> game.ask("Bo", "kings")
        >>> game.undo()
        >>> game.mover
        'Ann'
        """
        if not self._log.moves:
            raise UsageError("there is no move to undo")
        self._log.moves.pop()

    @property
    def rules(self) -> str:
        """The rules, as a spec that names only the switches which are not standard.

        Examples
        --------
        >>> from gofish_lab import quantum
        >>> quantum.Game(2).rules
        'standard'
        """
        return str(self._log.rules)

    @property
    def turn(self) -> int:
        """The turn being played, counting from 1, or the turn in which the game ended.

        Examples
        --------
        >>> from gofish_lab import quantum
        >>> game = quantum.Game(["Ann", "Bo"])
        >>> game.ask("Bo", "kings")
        >>> game.answer("yes")
        >>> game.turn
        2
        """
        return self._log.position.turn + (self.reason is None)

    @property
    def mover(self) -> str | None:
        """The name of the player who must ask or answer now, or None once the game is over.

        Examples
        --------
        >>> from gofish_lab import quantum
        >>> game = quantum.Game(["Ann", "Bo"])
        >>> game.mover
        'Ann'
        """
        return None if self.reason else self.players[engine.mover(self._log.position)]

    @property
    def reason(self) -> str | None:
        """How the game ended: "four", "collapse", "paradox" or "draw". It is None until then.

        Examples
        --------
        >>> from gofish_lab import quantum
        >>> game = quantum.Game(["Ann", "Bo"])
        >>> game.ask("Bo", "kings")
        >>> game.answer("no")
        >>> game.reason
        'four'
        """
        return engine.REASONS[self._log.position.reason]

    @property
    def winner(self) -> str | None:
        """The name of the winner, or None during play and after a paradox or a draw.

        Examples
        --------
        >>> from gofish_lab import quantum
        >>> game = quantum.Game(["Ann", "Bo"])
        >>> game.ask("Bo", "kings")
        >>> game.answer("no")  # So Ann has all four.
        >>> game.winner
        'Ann'
        """
        chair = self._log.position.winner
        return None if chair == engine.NOBODY else self.players[chair]

    @property
    def paradox(self) -> str | None:
        """Which facts clash, in words, if the game ended in a paradox, and otherwise None.

        Examples
        --------
        >>> from gofish_lab import quantum
        >>> game = quantum.Game(["Ann", "Bo", "Cy"])
        >>> game.ask("Bo", "kings")
        >>> game.answer("no")
        >>> game.ask("Cy", "kings")
        >>> print(game.paradox)
        Paradox in turn 2: Bo cannot ask for kings.
        Turn 1: Bo said no to kings, so was dealt none.
        Turn 2: Bo asked for kings, so was dealt at least 1.
        These cannot both be true.
        """
        paradox = self._log.paradox
        return str(paradox) if paradox else None

    @property
    def worlds(self) -> int | None:
        """How many ways to hold the cards fit all that has been said, or None above six players.

        Examples
        --------
        >>> from gofish_lab import quantum
        >>> game = quantum.Game(["Ann", "Bo"])
        >>> game.worlds  # Ann holds from none to all four of the first suit.
        5
        """
        if len(self.players) > MAX_COUNTED:
            return None
        if self._log.position.reason == engine.PARADOX:
            return 0
        return worlds.count(self._log.position.worlds, len(self.players))

    @property
    def min(self) -> Counts:
        """The least that each player can hold of each named suit, as ``{player: {suit: count}}``.

        A paradox leaves it as it was.

        Examples
        --------
        >>> from gofish_lab import quantum
        >>> game = quantum.Game(["Ann", "Bo"])
        >>> game.ask("Bo", "kings")
        >>> game.min
        {'Ann': {'kings': 1}, 'Bo': {'kings': 0}}
        """
        return self._counts(0)

    @property
    def max(self) -> Counts:
        """The most that each player can hold of each named suit, as ``{player: {suit: count}}``.

        A paradox leaves it as it was.

        Examples
        --------
        >>> from gofish_lab import quantum
        >>> game = quantum.Game(["Ann", "Bo"])
        >>> game.ask("Bo", "kings")
        >>> game.max
        {'Ann': {'kings': 4}, 'Bo': {'kings': 3}}
        """
        return self._counts(1)

    @property
    def legal_asks(self) -> list[tuple[str, str | None]]:
        """Each (target, suit) that makes no paradox, where None is a suit yet to be named.

        The list is empty unless an ask is due.

        Examples
        --------
        >>> from gofish_lab import quantum
        >>> game = quantum.Game(["Ann", "Bo"])
        >>> game.ask("Bo", "kings")
        >>> game.answer("yes")
        >>> game.legal_asks
        [('Ann', 'kings'), ('Ann', None)]
        """
        pairs = (divmod(move, len(self.players)) for move in self._log.legal_moves(asking=True))
        named = self._log.suits
        return list(dict.fromkeys((self.players[who], named.get(suit)) for who, suit in pairs))

    @property
    def legal_answers(self) -> list[str]:
        """The answers to the open ask that make no paradox. A single one is forced.

        The list is empty unless an answer is due.

        Examples
        --------
        >>> from gofish_lab import quantum
        >>> game = quantum.Game(["Ann", "Bo"])
        >>> game.ask("Bo", "kings")
        >>> game.legal_answers
        ['yes', 'no']
        """
        return [ANSWERS[move] for move in reversed(self._log.legal_moves(asking=False))]

    def status(self) -> dict[str, Any]:
        """Return everything that the referee knows now, as plain data that suits JSON.

        Returns
        -------
        dict
            `turn`, `winner`, `reason`, `paradox`, `worlds`, `mover`, `legal_answers`, `min` and
            `max` are the attributes of those names. `legal_asks` holds dicts of `target` and
            `suit`. `forced_answer` is the only legal answer, or None. `hand_sizes` is by player.
            `unnamed` has the number of `suits` with no name, and each player's `min` and `max` of
            any one of them.

        Examples
        --------
        >>> from gofish_lab import quantum
        >>> game = quantum.Game(["Ann", "Bo"])
        >>> game.ask("Bo", "kings")
        >>> game.answer("yes")
        >>> game.status()["hand_sizes"]
        {'Ann': 5, 'Bo': 3}
        """
        return status_of(self).as_dict()

    def _counts(self, side: int) -> Counts:
        """Return each player's least (side 0) or greatest (side 1) count of each named suit."""
        rows = worlds.bounds(self._log.position.worlds, len(self.players))[side].tolist()
        named = self._log.suits.items()
        return {
            player: {name: row[suit] for suit, name in named}
            for player, row in zip(self.players, rows, strict=True)
        }


def log_of(game: Game) -> MoveLog:
    """Return a game's state, for this package. Moves made on it skip the game's checks."""
    return game._log  # noqa: SLF001


def ask_in_words(game: Game, target: str, words: str) -> None:
    """Ask as people do, where `an owl`, `any owls` and `owls` are one suit, known by its plural."""
    name, named = bare(words), log_of(game).suits.values()
    same = [suit for suit in named if folded(suit) == folded(name)]
    same = same or [suit for suit in named if is_same_suit(suit, name)]
    if len(same) > 1:
        raise UsageError(f"'{name}' could be the suit '{same[0]}' or '{same[1]}'")
    game.ask(target, same[0] if same else name)
    if same and len(folded(name)) > len(folded(same[0])):
        log_of(game).rename(log_of(game).last.suit, suit_name(name))


def status_of(game: Game) -> Status:
    """Return everything that the referee knows of a game now."""
    players, answers = game.players, game.legal_answers
    possible = log_of(game).position.worlds
    size, unnamed = len(players), UnnamedSuits(0, {}, {})
    if spare := sorted(set(range(size)) - set(log_of(game).suits)):
        sides = worlds.bounds(possible, size)[:, :, spare[0]].tolist()
        low, high = (dict(zip(players, side, strict=True)) for side in sides)
        unnamed = UnnamedSuits(len(spare), low, high)
    return Status(
        turn=game.turn,
        winner=game.winner,
        reason=game.reason,
        paradox=log_of(game).paradox,
        worlds=game.worlds,
        mover=game.mover,
        legal_asks=[LegalAsk(*ask) for ask in game.legal_asks],
        legal_answers=answers,
        forced_answer=answers[0] if len(answers) == 1 else None,
        hand_sizes={name: worlds.hand_size(possible, size, n) for n, name in enumerate(players)},
        min=game.min,
        max=game.max,
        unnamed=unnamed,
    )


def stages(game: Game) -> Iterator[Game]:
    """Yield the game as it stood at the opening, and after each move."""
    for count in range(len(log_of(game).moves) + 1):
        earlier = Game(game.players, log_of(game).rules)
        log_of(earlier).moves = log_of(game).moves[:count]
        yield earlier
