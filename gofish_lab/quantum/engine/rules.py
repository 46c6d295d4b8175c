"""The switches on which published games differ, and the limits of a table."""

import dataclasses
from dataclasses import dataclass

from gofish_lab.base.errors import UsageError, suggest, whole_number
from gofish_lab.base.specs import Spec, parse_spec

# Stored results extend only under this version, so a seed must keep giving the same games.
ENGINE_VERSION = 1

MIN_PLAYERS, MAX_PLAYERS = 2, 8
MAX_COUNTED = 6  # The most players whose worlds are counted.
CARDS = 4  # in each suit, and in each hand at the deal
MAX_TURNS = 200


@dataclass(frozen=True)
class Rules:
    """The switches on which published versions of Quantum Go Fish differ.

    Wherever rules are taken, a spec such as ``"standard(yes_keeps_turn=true)"`` does as well.
    ``str(rules)`` is that spec.

    Parameters
    ----------
    four_beats_collapse : bool, default True
        If an answer both settles every card and gives someone four of a suit, the holder of the
        four wins. Otherwise the asker does.
    four_checked_after_ask : bool, default True
        Four of a suit wins straight after an ask, and not only after an answer.
    ask_empty_hands : bool, default True
        A player with no cards may be asked.
    yes_keeps_turn : bool, default False
        The asker goes again after a yes.

    Attributes
    ----------
    four_beats_collapse, four_checked_after_ask, ask_empty_hands, yes_keeps_turn : bool
        As given. They cannot be changed.

    Examples
    --------
    >>> from gofish_lab import quantum
    >>> rules = quantum.Rules(yes_keeps_turn=True)
    >>> quantum.Game(2, rules).rules
    'standard(yes_keeps_turn=true)'
    """

    four_beats_collapse: bool = True
    four_checked_after_ask: bool = True
    ask_empty_hands: bool = True
    yes_keeps_turn: bool = False

    def __str__(self) -> str:
        changed = {name: on for name, on in vars(self).items() if on != getattr(Rules, name)}
        return str(Spec("standard", changed))

    def check(self, players: int) -> None:
        """Refuse a table of a size that the game does not have.

        Parameters
        ----------
        players : int
            The size of the table.

        Raises
        ------
        UsageError
            Unless it is a whole number from 2 to 8.

        Examples
        --------
        >>> from gofish_lab import quantum
        >>> try:
        ...     quantum.Rules().check(9)
        ... except ValueError as error:
        ...     print(error)
        players in Quantum Go Fish must be a whole number from 2 to 8, not 9
        """
        whole_number("players in Quantum Go Fish", players, MIN_PLAYERS, MAX_PLAYERS)


def parse_rules(rules: object) -> Rules:
    """Read a spec such as `standard(four_beats_collapse=false)`."""
    if isinstance(rules, Rules):
        return rules
    if not isinstance(rules, str):
        raise UsageError(f"rules must be text such as 'standard', not {rules!r:.60}")
    spec = parse_spec(rules)
    if spec.name.lower() != "standard":
        hint = suggest(spec.name, ["standard"])
        raise UsageError(f"Quantum Go Fish has no rules '{spec.name}'; {hint}")
    switches = spec.checked(field.name for field in dataclasses.fields(Rules))
    for name, value in switches.items():
        if not isinstance(value, bool):
            raise UsageError(f"{name} must be true or false, not {value!r:.60}")
    return Rules(**{name: bool(value) for name, value in switches.items()})
