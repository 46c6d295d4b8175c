"""Explaining a paradox in words.

Every ask and answer is a fact about the deal, once the cards passed before it are allowed for.
Facts are dropped for as long as the rest still clash, so each one that is cited is needed.
"""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from gofish_lab.base.text import counted, listed
from gofish_lab.quantum.engine.rules import CARDS
from gofish_lab.quantum.refereeing.names import look_alikes, named_card_notes


class Statement(NamedTuple):
    """An ask, or the answer to it. Players and the suit are numbers; `name` is the suit's."""

    turn: int
    asker: int
    target: int
    suit: int
    name: str
    answer: bool | None


class Fact(NamedTuple):
    """The player was dealt at least this many cards of the suit, or exactly this many."""

    player: int
    dealt: int
    exactly: bool
    statement: Statement
    passes: tuple[Statement, ...]  # The earlier turns in which the player gave or got the suit.


class Paradox(NamedTuple):
    headline: str
    reasons: list[str]  # a line for each fact, and one for their clash

    def __str__(self) -> str:
        return "\n".join([self.headline, *self.reasons])


def explain(moves: Sequence[Statement], players: Sequence[str]) -> Paradox:
    """Say why no world fits the last move."""
    last = moves[-1]
    suits = {statement.suit: statement.name for statement in moves}
    if last.answer is None:
        claim = f"{players[last.asker]} cannot ask for {last.name}"
    else:
        reply = "yes" if last.answer else "no"
        claim = f"{players[last.target]} cannot answer {reply} about {last.name}"
    headline = f"Paradox in turn {last.turn}: {claim}."
    notes = named_card_notes(suits.values())
    if last.suit == len(players):
        named = listed(name for suit, name in suits.items() if suit != last.suit)
        why = f"There are only {len(players)} suits, and all have names: {named}."
        alike = look_alikes(suits.values(), 0.4)
        hints = [f"'{one}' and '{other}' look alike: are they one suit?" for one, other in alike]
        return Paradox(headline, [why, *(notes or hints)])
    facts = needed_facts(moves, len(players))
    lines = [_in_words(fact, players) for fact in facts]
    return Paradox(headline, [*lines, str(_clash(facts, players, suits)), *notes])


def needed_facts(moves: Sequence[Statement], players: int) -> list[Fact]:
    """Return facts that no deal fits, although one fits them with any one left out."""
    facts = _facts(moves)
    nameless = [""] * players
    for fact in facts[-2::-1]:
        others = [other for other in facts if other is not fact]
        if _clash(others, nameless, defaultdict(str)):
            facts = others
    return facts


def _facts(moves: Sequence[Statement]) -> list[Fact]:
    """Return the facts in order, without those that repeat earlier ones."""
    passes: dict[tuple[int, int], list[Statement]] = defaultdict(list)
    facts: dict[tuple[int, int, int, bool], Fact] = {}
    for statement in moves:
        player = statement.asker if statement.answer is None else statement.target
        earlier = tuple(passes[player, statement.suit])
        given = sum(1 if turn.target == player else -1 for turn in earlier)
        exactly = statement.answer is False
        fact = Fact(player, given + (not exactly), exactly, statement, earlier)
        if exactly or fact.dealt > 0:
            facts.setdefault((player, statement.suit, fact.dealt, exactly), fact)
        if statement.answer:
            passes[statement.asker, statement.suit].append(statement)
            passes[statement.target, statement.suit].append(statement)
    return list(facts.values())


def _clash(facts: Sequence[Fact], players: Sequence[str], suits: dict[int, str]) -> str | None:
    """Say why no deal fits the facts, or return None if one does."""
    size = len(players)
    least, is_open = np.zeros((size, size), int), np.ones((size, size), bool)
    for fact in facts:
        cell = fact.player, fact.statement.suit
        least[cell] = max(least[cell], fact.dealt)
        is_open[cell] &= not fact.exactly
    for fact in facts:
        if fact.exactly and fact.dealt < 0:
            return f"But {players[fact.player]} still holds a card that was passed to them."
        if fact.exactly and fact.dealt < least[fact.player, fact.statement.suit]:
            return "These cannot both be true."
    hidden, loose = CARDS - least.sum(axis=1), CARDS - least.sum(axis=0)
    if loose.min() < 0:
        name = suits[int(loose.argmin())]
        return f"That makes {CARDS - loose.min()} cards of {name}, but a suit has only {CARDS}."
    if hidden.min() < 0:
        name = players[hidden.argmin()]
        dealt = CARDS - hidden.min()
        return f"That makes {dealt} cards dealt to {name}, but a deal has only {CARDS}."
    groups = np.arange(1, 2**size)[:, None] >> np.arange(size) & 1
    slack = (groups @ is_open > 0) @ loose - groups @ hidden
    if slack.min() >= 0:
        return None
    group = min(np.flatnonzero(slack < 0), key=lambda index: groups[index].sum())
    members = np.flatnonzero(groups[group])
    return _shortage(members.tolist(), int(-slack[group]), is_open, players, suits)


def _shortage(
    group: list[int], short: int, is_open: np.ndarray, players: Sequence[str], suits: dict[int, str]
) -> str:
    """Word a group's lack of cards, or the same thing as a suit's lack of holders."""
    barred = np.flatnonzero(~is_open[group].any(axis=0)).tolist()
    if len(barred) < len(group):
        cards = CARDS * len(barred)
        names = listed(suits[suit] for suit in barred)
        return f"That leaves room in the deal for only {cards - short} of the {cards} {names}."
    cards = CARDS * len(group)
    names = listed(players[player] for player in group)
    left = counted(cards - short, "card")
    return f"That leaves only {left} for {names}, who started with {cards}."


def _in_words(fact: Fact, players: Sequence[str]) -> str:
    """Word one fact, with the turns that it rests on."""
    statement = fact.statement
    deed = {None: "asked for", True: "said yes to", False: "said no to"}[statement.answer]
    text = f"Turn {statement.turn}: {players[fact.player]} {deed} {statement.name}"
    gave = [str(turn.turn) for turn in fact.passes if turn.target == fact.player]
    got = [str(turn.turn) for turn in fact.passes if turn.asker == fact.player]
    passes = [
        f"{verb} {len(turns)} ({'turns' if len(turns) > 1 else 'turn'} {', '.join(turns)})"
        for verb, turns in (("getting", got), ("giving", gave))
        if turns
    ]
    if passes:
        text += f" after {listed(passes)}"
    if fact.dealt < 0:
        return f"{text}."
    amount = f"exactly {fact.dealt}" if fact.exactly else f"at least {fact.dealt}"
    return f"{text}, so was dealt {amount if fact.dealt else 'none'}."
