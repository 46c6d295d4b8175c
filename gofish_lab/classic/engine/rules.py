"""Rule sets: the presets, the house-rule switches and their spelling."""

from collections.abc import Mapping
from dataclasses import dataclass, fields, replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gofish_lab.base.errors import UsageError, suggest, whole_number
from gofish_lab.base.specs import Spec, Value, parse_spec
from gofish_lab.base.text import listed
from gofish_lab.simd.jit import inline

# Stored results extend only under this version, so a seed must keep giving the same games.
ENGINE_VERSION = 1

RANK_NAMES = ("A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K")
RANKS = 13
CARDS = 52
MAX_PLAYERS = 6
MAX_ASKS = 1000

Ints = NDArray[np.int32]

_CHOICES: dict[str, tuple[Value, ...]] = {
    "book_size": (4, 2),
    "ask": ("anyone", "neighbour"),
    "empty_hand": ("draw", "out", "draw_and_pass"),
    "end": ("all_books", "pond_empty", "first_out", "pond_or_hand"),
    "next_player": ("left", "target"),
}
NUMBERS = {"hand_size": (1, CARDS // 2), "refill": (1, 1000), "ranks": (2, RANKS)}
_ENDS_WITH_POND = "pond_empty", "pond_or_hand"
ENDS_WITH_FIRST_OUT = "first_out", "pond_or_hand"


class KernelRules(NamedTuple):
    """The rules at one table size, as kernels read them."""

    players: int
    hand_size: int
    ranks: int
    refill: int
    pairs: bool
    hit_keeps_turn: bool
    lucky_draw_keeps_turn: bool
    ask_empty_hands: bool
    neighbour_only: bool
    refills: bool
    refill_mid_turn: bool
    ends_with_pond: bool
    ends_with_first_out: bool
    target_moves_next: bool
    refill_ends_turn: bool
    refill_at_once: bool


@inline
def chairs(rules: KernelRules) -> range:
    """Return the range of the table's chairs.

    The compiler can see its bounds, so it unrolls the loop, and each chair is a constant.
    """
    return seats(rules.players)


@inline
def seats(players: int) -> range:
    """Return the range of a table's seats, which the compiler unrolls as it does `chairs`."""
    return range(max(2, min(players, MAX_PLAYERS)))


@inline
def other_seats(players: int) -> range:
    """Return the range of the seats of a viewer's opponents, which is unrolled too."""
    return range(1, max(2, min(players, MAX_PLAYERS)))


@inline
def top_of_deck(rules: KernelRules) -> int:
    """Return the position of the deck's first card.

    A short deck fills the last of the 52 positions, so that every pond ends at the same one.
    """
    return CARDS - 4 * rules.ranks


@dataclass(frozen=True, kw_only=True)
class Rules:
    """A rule set of classic Go Fish. It is immutable, and has each switch as an attribute.

    It can be given wherever a spec of rules can. `str(rules)` is that spec, such as
    `pairs(end=pond_empty)`. The defaults are the `standard` rules.

    Parameters
    ----------
    book_size : {4, 2}, default 4
        The cards of one rank that make a book.
    hand_size : int, optional
        The cards dealt to each player. By default it is 7 for two players, and otherwise 5.
    hit_keeps_turn : bool, default True
        Whether a player who is given cards asks again.
    lucky_draw_keeps_turn : bool, default False
        Whether a player who draws the rank just asked for shows it and asks again.
    ask_empty_hands : bool, default True
        Whether a player with no cards may be asked.
    ask : {"anyone", "neighbour"}, default "anyone"
        Who may be asked. "neighbour" is the next player with cards, until the pond is empty.
    empty_hand : {"draw", "out", "draw_and_pass"}, default "draw"
        Whether a player with no cards draws and plays on, takes no more turns, or draws and passes.
    refill_mid_turn : bool, default True
        Whether a player whose own book empties their hand keeps the turn.
    end : {"all_books", "pond_empty", "first_out", "pond_or_hand"}, default "all_books"
        When the game ends: once all books are laid, the pond is empty, any hand is empty, or the
        pond or any hand is empty.
    next_player : {"left", "target"}, default "left"
        Who moves after a miss: the next player clockwise, or whoever said "go fish".
    refill : int, default 1
        The cards that a player with none draws.
    refill_at_once : bool, default False
        Whether a hand that an ask leaves empty refills straight away, and not on its own turn.
    ranks : int, default 13
        The ranks in the deck, from 2 to 13, counted from the ace.

    Raises
    ------
    UsageError
        If a switch has a value that it does not take, or two switches contradict each other.

    Examples
    --------
    >>> import gofish_lab as gl
    >>> print(gl.Rules(book_size=2, end="pond_empty"))
    pairs(end=pond_empty)
    """

    book_size: int = 4
    hand_size: int | None = None
    hit_keeps_turn: bool = True
    lucky_draw_keeps_turn: bool = False
    ask_empty_hands: bool = True
    ask: str = "anyone"
    empty_hand: str = "draw"
    refill_mid_turn: bool = True
    end: str = "all_books"
    next_player: str = "left"
    refill: int = 1
    refill_at_once: bool = False
    ranks: int = RANKS

    def __post_init__(self) -> None:
        for name, value in list(vars(self).items()):
            object.__setattr__(self, name, _checked(name, value))
        if clash := refill_clash(vars(self)):
            switch, reason = clash
            if self.empty_hand == "draw_and_pass":
                reason += "; to end the turn of an asker who refills, use refill_mid_turn=false"
            raise UsageError(
                f"refill_at_once=true cannot go with {switch}={getattr(self, switch)}: {reason}"
            )

    def __getstate__(self) -> dict[str, Any]:
        """Return the switches to pickle, without `refill_at_once` unless it is on.

        A bot that holds rules is fingerprinted by this, and its stored results must still extend.
        """
        return {key: value for key, value in vars(self).items() if value or key != "refill_at_once"}

    def __setstate__(self, switches: dict[str, Any]) -> None:
        vars(self).update(vars(Rules(**switches)))

    def __str__(self) -> str:
        """Return the shortest spec of these rules that starts from a preset which may name them."""
        standard = vars(_STEMS["standard"])
        extended = {
            name: preset
            for name, preset in _NAMED.items()
            if all(old in (standard[key], vars(self)[key]) for key, old in vars(preset).items())
        }
        spellings = [
            Spec(name, {key: new for key, new in vars(self).items() if new != getattr(preset, key)})
            for name, preset in (_STEMS | extended).items()
            if preset.book_size == self.book_size
        ]
        return str(min(spellings, key=lambda spec: len(spec.params)))

    def cards_dealt(self, players: int) -> int:
        """Return the size of each hand at the deal.

        Parameters
        ----------
        players : int
            The number of players at the table.

        Returns
        -------
        int
            `hand_size` if it is set, or else 7 for two players and 5 for more.

        Examples
        --------
        >>> import gofish_lab as gl
        >>> gl.Rules().cards_dealt(2), gl.Rules().cards_dealt(4)
        (7, 5)
        """
        return self.hand_size or (7 if players == 2 else 5)

    def check(self, players: int) -> None:
        """Check that a table of some size can play under these rules.

        Parameters
        ----------
        players : int
            The number of players at the table.

        Raises
        ------
        UsageError
            If there are not 2 to 6 players, their hands do not fit the deck, or the game ends
            with the pond and the deal leaves none.

        Examples
        --------
        >>> import gofish_lab as gl
        >>> gl.Rules(ranks=4).check(4)
        Traceback (most recent call last):
        gofish_lab.base.errors.UsageError: 4 hands of 5 need 20 cards, but the deck has 16; ...
        """
        whole_number("players", players, 2, MAX_PLAYERS)
        size, deck = self.cards_dealt(players), 4 * self.ranks
        hands, cure = f"{players} hands of {size}", "give a smaller hand_size"
        if players * size > deck:
            raise UsageError(
                f"{hands} need {players * size} cards, but the deck has {deck}; {cure}"
            )
        if players * size == deck and self.end in _ENDS_WITH_POND:
            raise UsageError(f"end={self.end} needs a pond, but {hands} leave none; {cure}")


def choices_of(name: str) -> tuple[Value, ...]:
    """Return the values of a switch that is not among the `NUMBERS`."""
    return _CHOICES.get(name, (True, False))


def refill_clash(switches: Mapping[str, object]) -> tuple[str, str] | None:
    """Return a switch that contradicts `refill_at_once`, and the reason, if there is one."""
    if not switches.get("refill_at_once"):
        return None
    if switches.get("empty_hand") == "out":
        return "empty_hand", "a player who is out never refills"
    if switches.get("empty_hand") == "draw_and_pass":
        return "empty_hand", "hands that refill at once leave nobody to draw and pass"
    if switches.get("end") in ENDS_WITH_FIRST_OUT:
        return "end", "an empty hand would end the game before it could refill"
    return None


def _checked(name: str, value: object) -> Value:
    """Return a switch's value in its standard spelling, or raise `UsageError`."""
    if name in NUMBERS:
        is_left_open = name == "hand_size" and value is None
        return None if is_left_open else whole_number(name, value, *NUMBERS[name])
    choices = choices_of(name)
    word = value.lower().replace("neighbor", "neighbour") if isinstance(value, str) else value
    if word not in choices:
        wanted = listed((str(choice).lower() for choice in choices), "or")
        raise UsageError(f"{name} must be {wanted}, not {value!r}")
    return choices[choices.index(word)]


# A rule set's name starts from one of these, and results are stored under that name. Add none here.
_STEMS = {
    "standard": Rules(),
    "pairs": Rules(book_size=2),
    "openspiel": Rules(lucky_draw_keeps_turn=True, ask_empty_hands=False),
}
# A name may also start from one of these, if the rule set has all of its switches. So that no
# stored name changes, each needs a switch value that no earlier release had.
_NAMED = {
    "pagat": Rules(lucky_draw_keeps_turn=True, end="pond_or_hand"),
    "gamerulesguru": Rules(lucky_draw_keeps_turn=True, end="pond_or_hand", next_player="target"),
    "australian": Rules(
        book_size=2, hand_size=7, hit_keeps_turn=False, next_player="target", refill=7
    ),
}
_NAMED["australian_fish"] = replace(_NAMED["australian"], refill_at_once=True)
PRESETS = _STEMS | {"bicycle": Rules(lucky_draw_keeps_turn=True)} | _NAMED


def parse_rules(rules: object) -> Rules:
    """Read a preset's name, with any switches to change in brackets."""
    if isinstance(rules, Rules):
        return rules
    if not isinstance(rules, str):
        raise UsageError(f"rules must be a spec such as 'standard', not {rules!r:.60}")
    spec = parse_spec(rules)
    if spec.name.lower() not in PRESETS:
        raise UsageError(f"unknown rules '{spec.name}'; {suggest(spec.name, PRESETS)}")
    switches: dict[str, Any] = spec.checked(field.name for field in fields(Rules))
    return replace(PRESETS[spec.name.lower()], **switches)


def kernel_rules(rules: Rules, players: int) -> KernelRules:
    """Check a table, and put its rules in the kernels' form."""
    rules.check(players)
    return KernelRules(
        players=int(players),
        hand_size=rules.cards_dealt(players),
        ranks=rules.ranks,
        refill=rules.refill,
        pairs=rules.book_size == 2,
        hit_keeps_turn=rules.hit_keeps_turn,
        lucky_draw_keeps_turn=rules.lucky_draw_keeps_turn,
        ask_empty_hands=rules.ask_empty_hands,
        neighbour_only=rules.ask == "neighbour",
        refills=rules.empty_hand != "out",
        refill_mid_turn=rules.refill_mid_turn,
        ends_with_pond=rules.end in _ENDS_WITH_POND,
        ends_with_first_out=rules.end in ENDS_WITH_FIRST_OUT,
        target_moves_next=rules.next_player == "target",
        refill_ends_turn=rules.empty_hand == "draw_and_pass",
        refill_at_once=rules.refill_at_once,
    )
