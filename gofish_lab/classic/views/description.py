"""One player's view in plain words, as a prompt for a language model."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from gofish_lab.base.text import counted, listed
from gofish_lab.classic.engine.events import DRAW
from gofish_lab.classic.wording.replies import player_name
from gofish_lab.classic.wording.rulebook import rules_in_words
from gofish_lab.classic.wording.words import PLURALS, SINGULARS, YOU, sentence

if TYPE_CHECKING:
    from gofish_lab.classic.views.per_game import GameView


def describe(view: "GameView", *, log: bool, panel: bool, is_log_cut: bool) -> str:
    """Return paragraphs on the rules, what has happened, the position and the legal asks.

    They are made from the view's public attributes, so they show nothing that it hides.
    """
    names = [YOU, *map(player_name, range(1, view.players))]
    paragraphs = [_rules(view, names)]
    if log:
        paragraphs.append(_log(view, names, is_log_cut))
    if panel:
        paragraphs.append(_panel(view, names))
    paragraphs += [_position(view, names), _asks(view, names)]
    return "\n\n".join("\n".join(lines) for lines in paragraphs)


def _rules(view: "GameView", names: Sequence[str]) -> list[str]:
    """Say who plays, and by which rules."""
    opening = f"You are playing Go Fish against {listed(names[1:])}."
    if view.players > 2:
        opening += f" They sit in that order, starting with {names[1]} on your left."
    return [opening, *rules_in_words(view.rules, view.players)]


def _log(view: "GameView", names: Sequence[str], is_cut: bool) -> list[str]:
    """List the events that the viewer may see, with the cards that it drew."""
    if not (events := view.log):
        return ["You remember none of the game so far." if is_cut else "Nobody has asked yet."]
    heading = "The latest events, which are all that you remember" if is_cut else "So far"
    lines = [f"{heading}, with how many cards each ask got:"]
    draws = iter(view.draws.tolist())
    for event in events:
        is_own_draw = event.kind == DRAW and event.player == 0
        lines.append(sentence(event, names, next(draws) if is_own_draw else -1))
    return lines


def _panel(view: "GameView", names: Sequence[str]) -> list[str]:
    """List the ranks that each opponent is known to hold and to lack, of those still in play."""
    is_in_play = view.books.sum(axis=0) * view.rules.book_size < 4
    lines = ["What you remember of the other hands:"]
    for name, facts in zip(names[1:], view.knowledge()[1:] * is_in_play, strict=True):
        known = []
        if holds := _ranks(facts > 0):
            known.append(f"{name} holds {listed(holds)}.")
        if lacks := _ranks(facts < 0):
            known.append(f"{name} has no {listed(lacks, 'or')}.")
        lines += known or [f"You know nothing of {name}'s hand."]
    return lines


def _position(view: "GameView", names: Sequence[str]) -> list[str]:
    """List everyone's cards and books, the pond and the viewer's hand."""
    lines = ["Now:"]
    for name, cards, books in zip(names, view.counts.tolist(), view.books, strict=True):
        verb = "have" if name == YOU else "has"
        laid = f" ({listed(_ranks(books))})" if books.any() else ""
        held = f"{counted(cards, 'card')} and {counted(int(books.sum()), 'book')}"
        lines.append(f"{name} {verb} {held}{laid}.")
    hand = [
        f"one {SINGULARS[rank]}" if count == 1 else f"{SINGULARS[count - 1]} {PLURALS[rank]}"
        for rank, count in enumerate(view.hand.tolist())
        if count
    ]
    lines.append(f"The pond has {counted(int(view.pond), 'card')}.")
    lines.append(f"Your hand: {', '.join(hand) or 'empty'}.")
    return lines


def _asks(view: "GameView", names: Sequence[str]) -> list[str]:
    """Say which asks are legal, and how to answer."""
    if not view.asks:
        return ["It is not your turn."]
    targets = dict.fromkeys(names[target] for target, _ in view.asks)
    ranks = dict.fromkeys(PLURALS[rank] for _, rank in view.asks)
    whom = listed(targets) if len(targets) == 1 else "Player ..."
    return [
        f"It is your turn. You may ask {listed(targets, 'or')} for {listed(ranks, 'or')}.",
        f'Which one ask do you make? End your reply with it, in the form "I ask {whom} for ...".',
    ]


def _ranks(counts: np.ndarray) -> list[str]:
    """Return the plural of each rank, as often as its count says."""
    return [PLURALS[rank] for rank, count in enumerate(counts.tolist()) for _ in range(count)]
