"""Random games of both kinds, written in every mix of accepted forms, and with one word changed.

A form is text with slots, such as `{asker}`. So the tests know what each word of a line says.
"""

import random
import re
from collections import Counter

import pytest

from gofish_lab import ASK, BOOK, DRAW, UsageError, quantum
from gofish_lab.classic.engine.rules import parse_rules
from gofish_lab.classic.notation.transcript import read
from gofish_lab.quantum.refereeing.transcript import write
from tests.classic import model

NAMES = "Ann", "Drew", "Zoë"
SHORT = ["A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K"]
SPELT = [
    "ace",
    "two",
    "three",
    "four",
    "five",
    "six",
    "seven",
    "eight",
    "nine",
    "ten",
    "jack",
    "queen",
    "king",
]
SUITS = "owls", "figs", "hats"

NUMBERING = "", "", "7. ", "- ", "Turn 3: ", "Turn #2\n", "[10:02] ", "4\n"
ASKS = [
    "{asker} asks {target} for {wanted}",
    "{asker} asked {target} for any {wanted}",
    "On {asker}'s turn, {asker} asks {target} for {wanted}",
    "{asker} asks {target} if she has any {wanted}",
]
QUESTIONS = [
    "{asker}: {target}, do you have any {wanted}?",
    "{asker}: Got any {wanted}, {target}?",
    '{asker} says "{target}, have you got any {wanted}?"',
    'On {asker}\'s turn, he asks {target} "Do you have any {wanted}?"',
]
ANSWERS = [
    "{answer}",
    "{target}: {answer}.",
    '{target} says "{answer}"',
    "{target} replies {answer}",
    "{target} responds: “{answer}!”",
]
NOES = "{no}", "sorry, {no}", "{no}, go fish", "go fish", "I don't"
COUNTS = "{count} {given}", "{yes} {count}", "{yes}, {count} {given}", "{count} cards"
GIFTS = (
    "{asker} gets {count}",
    "{target} gives {asker} {count} {given}",
    "got {count} from {target}",
)
DRAWS = "draws {card}", "drew the {card}", "picks up a {card} from the pond"
HIDDEN_DRAWS = "draws", "picks up a card", "drew from the pond"
BOOKS = "lays {book}", "laid down a book of {book}", "lays {book} down"


def plural(rank, chance):
    spelt = SPELT[rank] + ("es" if rank == 5 else "s")
    return chance.choice([spelt, f"{SHORT[rank]}'s", f"{SHORT[rank]}s"])


def card(rank, chance):
    return chance.choice([SPELT[rank], SHORT[rank], *(SHORT[rank] + suit for suit in "ds♦")])


def held(rank, count, chance):
    """Return some cards of one rank, as a hand may list them."""
    counted = f"a {SPELT[rank]}" if count == 1 else f"{SPELT[count - 1]} {plural(rank, chance)}"
    return chance.choice([counted, ", ".join(card(rank, chance) for _ in range(count))])


def turn_form(chance, cards, is_classic):
    """Return the form of an ask with its answer."""
    is_question = chance.random() < 0.5
    ask = chance.choice(QUESTIONS if is_question else ASKS)
    joint = chance.choice([" ", "\n"] if is_question else [": ", ", ", " - ", ". ", ".\n"])
    spoken = chance.choice(ANSWERS)
    if cards and "\n" not in joint and chance.random() < 0.2:  # On its own line, it is numbering.
        answer = spoken.replace("{answer}", "{count}")
    elif not cards:
        answer = spoken.replace("{answer}", chance.choice(NOES))
    elif chance.random() < 0.3:
        answer = chance.choice(GIFTS)
    else:
        answer = spoken.replace(
            "{answer}", chance.choice(COUNTS + ("{yes}",) * 4 * (not is_classic))
        )
    return chance.choice(NUMBERING) + ask + joint + answer


def turn_words(chance, asker, target, wanted, cards):
    return {
        "asker": NAMES[asker],
        "target": NAMES[target],
        "wanted": wanted,
        "given": wanted,
        "count": chance.choice([str(cards), ["", "one", "two", "three"][cards]]),
        "yes": chance.choice(["yes", "Yep", "yeah"]),
        "no": chance.choice(["no", "Nope", "nah"]),
    }


def classic_game(seed):
    """Return a header, and for each event its form, its words and the note that it must give."""
    chance = random.Random(seed)
    rules = chance.choice(["standard", "pairs", "australian_fish(hand_size=2, refill=2)"])
    deck, size = model.shuffled(seed, 0), parse_rules(rules).cards_dealt(3)
    game = model.Game(parse_rules(rules), 3, deck)
    while game.asks < 25 and game.legal():
        game.ask(*chance.choice(game.legal()))
    dealt = Counter(deck[: 3 * size : 3])
    hand = ", ".join(held(rank, count, chance) for rank, count in dealt.items())
    head = f"Go Fish\nplayers: {', '.join(NAMES)}\nme: Ann\nrules: {rules}\nmy hand: {hand}\n"
    pond, events = iter(deck[3 * size :]), []
    for kind, player, target, rank, cards, _ in game.log:
        if kind == ASK:
            words = turn_words(chance, player, target, plural(rank, chance), cards)
            events.append(
                (turn_form(chance, cards, True), words, (ASK, player, rank, target, cards))
            )
            continue
        if kind == DRAW:
            drawn = next(pond)
            rank = drawn if player == 0 else -1
            form = chance.choice(HIDDEN_DRAWS if rank < 0 else DRAWS)
        else:
            kind, form = BOOK, chance.choice(BOOKS)
        words = {"asker": NAMES[player], "card": card(rank, chance), "book": plural(rank, chance)}
        events.append(("{asker} " + form, words, (kind, player, rank, -1, -1)))
    return head, list(dealt.elements()), events


def notes_of(text):
    return [note[1:] for note in read(text).notes]


@pytest.mark.parametrize("seed", range(12))
def test_a_classic_game_reads_back(seed):
    head, hand, events = classic_game(seed)
    chance, text = random.Random(seed), head
    for form, words, note in events:
        may_run_on = note[0] != ASK and text != head
        text += chance.choice(["\n", ", ", " and then "]) if may_run_on else "\n"
        text += form.format(**words)
    assert read(text).hand == hand
    assert notes_of(text) == [note for _, _, note in events]


def quantum_game(seed):
    """Return a random game, and the form and words of each of its turns."""
    chance, game, turns = random.Random(seed), quantum.Game(NAMES), []
    while game.reason is None:
        asker, (target, suit) = game.mover, chance.choice(game.legal_asks)
        suit = suit or SUITS[len(game.min[asker])]
        game.ask(target, suit)
        if game.reason is not None:
            game.undo()
            break
        game.answer(answer := chance.choice(game.legal_answers))
        cards = int(answer == "yes")
        words = turn_words(chance, NAMES.index(asker), NAMES.index(target), suit, cards)
        turns.append((turn_form(chance, cards, False), words))
    return game, turns


@pytest.mark.parametrize("seed", range(25))
def test_a_quantum_game_reads_back(seed):
    game, turns = quantum_game(seed)
    lines = [f"players: {', '.join(NAMES)}", *(form.format(**words) for form, words in turns)]
    assert write(quantum.referee("\n".join(lines) + "\n")) == write(game)


# Each new word, with the slots that it may fill and what it then says.
CHANGES = {
    "Ann": ({"asker", "target"}, 0),
    "Zoë": ({"asker", "target"}, 2),
    "jacks": ({"wanted", "book", "card"}, 10),
    "one": ({"count"}, 1),
    "nope": ({"no"}, 0),
    "never": (set(), None),
}


def changed_lines(form, words, chance):
    """Yield a line with one word changed, the new word, and the slot that it took, if any."""
    start = next(n for n in sorted(NUMBERING, reverse=True) if form.startswith(n))
    for old in re.compile(r"\{\w+\}|[\w']+").finditer(form, len(start)):
        new = chance.choice(list(CHANGES))
        line = form[: old.start()] + new + form[old.end() :]
        if old[0] != "'s":
            yield line.format(**words), new, old[0].strip("{}")


@pytest.mark.parametrize("seed", range(3))
def test_a_changed_word_changes_a_classic_game_as_it_says_or_is_refused(seed):
    head, _, events = classic_game(seed)
    chance, outcomes = random.Random(seed), set()
    for form, words, (kind, player, rank, target, cards) in events:
        for line, new, slot in changed_lines(form, words, chance):
            try:
                found = notes_of(head + line)
            except UsageError as error:
                assert re.match(
                    r"line [6-8]: (there is no player|.*nearest accepted form)", str(error)
                )
                outcomes.add("refused")
                continue
            slots, value = CHANGES[new]
            if slot in slots:
                old = {"asker": player, "rank": rank, "target": target, "count": cards}
                said = old | {slot if slot in old else "count" if slot == "no" else "rank": value}
                assert found == [(kind, *said.values())], line
                outcomes.add("changed")
            else:  # In another word's place, it must still be heeded.
                fields = {"jacks": [2], "one": [4], "nope": [4]}.get(new, [1, 3])
                is_one_card = new == "one" and kind != ASK
                assert is_one_card or value in [n[field] for n in found for field in fields], line
    assert outcomes == {"refused", "changed"}


@pytest.mark.parametrize("seed", range(40))
def test_a_changed_word_changes_a_quantum_game_as_it_says_or_is_refused(seed):
    chance = random.Random(seed)
    cards = chance.randrange(2)
    form, words = turn_form(chance, cards, False), turn_words(chance, 0, 1, "owls", cards)
    for line, new, slot in changed_lines(form, words, chance):
        try:
            game = quantum.referee(f"players: {', '.join(NAMES)}\n{line}")
        except UsageError as error:
            assert re.match(r"line [2-4]: ", str(error))
            continue
        target = new if slot == "target" and new in NAMES else "Drew"
        suit = {"wanted": new, "any": f"{new} owls"}.get(slot, "owls")
        if f"owls, {new}:" in line and new not in NAMES:  # A colon ends any suit.
            suit = f"owls, {new}"
        is_remark = slot in ("go", "fish") and new == "one"
        is_yes = cards if new in suit or is_remark else {"one": 1, "nope": 0}.get(new, cards)
        said = f"Ann asks {target} for {suit}: {'yes' if is_yes else 'no'}"
        assert write(game).splitlines()[-1] == said, line
