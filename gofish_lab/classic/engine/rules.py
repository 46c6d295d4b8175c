"""Rule sets: the presets, the house-rule switches and their spelling."""

from dataclasses import dataclass, fields, replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gofish_lab.base.errors import UsageError, suggest, whole_number
from gofish_lab.base.specs import Spec, Value, parse_spec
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
    "empty_hand": ("draw", "out"),
    "end": ("all_books", "pond_empty", "first_out", "pond_or_hand"),
    "next_player": ("left", "target"),
}
NUMBERS = {"hand_size": (1, CARDS // 2), "refill": (1, 1000), "ranks": (2, RANKS)}
_ENDS_WITH_POND = "pond_empty", "pond_or_hand"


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


@inline
def chairs(rules: KernelRules) -> range:
    """With bounds that the compiler can see, it unrolls the loop, and each chair is a constant."""
    return range(max(2, min(rules.players, MAX_PLAYERS)))


@inline
def top_of_deck(rules: KernelRules) -> int:
    """A short deck fills the last of the 52 places, so every pond ends at the same one."""
    return CARDS - 4 * rules.ranks


@dataclass(frozen=True, kw_only=True)
class Rules:
    """A rule set. `str(rules)` is its spec, such as `pairs(end=pond_empty)`."""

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
    ranks: int = RANKS

    def __post_init__(self) -> None:
        for name, value in list(vars(self).items()):
            object.__setattr__(self, name, _checked(name, value))

    def __str__(self) -> str:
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
        """The size of each hand at the deal."""
        return self.hand_size or (7 if players == 2 else 5)

    def check(self, players: int) -> None:
        """Refuse a table that cannot play under these rules."""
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
    """The values of a switch that is not among the `NUMBERS`."""
    return _CHOICES.get(name, (True, False))


def _checked(name: str, value: object) -> Value:
    if name in NUMBERS:
        is_left_open = name == "hand_size" and value is None
        return None if is_left_open else whole_number(name, value, *NUMBERS[name])
    choices = choices_of(name)
    word = value.lower().replace("neighbor", "neighbour") if isinstance(value, str) else value
    if word not in choices:
        wanted = " or ".join(str(choice).lower() for choice in choices)
        raise UsageError(f"{name} must be {wanted}, not {value!r}")
    return choices[choices.index(word)]


# Results are stored under their rules' spelling, which starts from one of these. So add none here.
_STEMS = {
    "standard": Rules(),
    "pairs": Rules(book_size=2),
    "openspiel": Rules(lucky_draw_keeps_turn=True, ask_empty_hands=False),
}
# Or from one of these whose switches it all has. So each needs one that no earlier release had.
_NAMED = {
    "pagat": Rules(lucky_draw_keeps_turn=True, end="pond_or_hand"),
    "gamerulesguru": Rules(lucky_draw_keeps_turn=True, end="pond_or_hand", next_player="target"),
    "australian": Rules(
        book_size=2, hand_size=7, hit_keeps_turn=False, next_player="target", refill=7
    ),
}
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
        refills=rules.empty_hand == "draw",
        refill_mid_turn=rules.refill_mid_turn,
        ends_with_pond=rules.end in _ENDS_WITH_POND,
        ends_with_first_out=rules.end in ("first_out", "pond_or_hand"),
        target_moves_next=rules.next_player == "target",
    )
