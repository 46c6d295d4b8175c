"""A rule set in plain words, for somebody who is about to play by it."""

from gofish_lab.base.text import counted
from gofish_lab.classic.engine.rules import ENDS_WITH_FIRST_OUT, RANK_NAMES, Rules

_ENDS = {
    "all_books": "all books are laid, or nobody can ask or draw",
    "pond_empty": "the pond is empty",
    "first_out": "any hand is empty",
    "pond_or_hand": "the pond or any hand is empty",
}


def rules_in_words(rules: Rules, players: int) -> list[str]:
    """Return the rules in force at one table, as a paragraph each on the deal, asks and the end."""
    return [_deal(rules, players), f"{_asks(rules)} {_answers(rules)}", _books(rules)]


def _deal(rules: Rules, players: int) -> str:
    """Describe the deck and the deal."""
    return (
        f"The deck has four cards of each of {rules.ranks} ranks, from A to "
        f"{RANK_NAMES[rules.ranks - 1]}. Each player is dealt "
        f"{counted(rules.cards_dealt(players), 'card')}, and the rest form the pond."
    )


def _asks(rules: Rules) -> str:
    """Describe who may be asked, and for what."""
    words = "On your turn, ask one opponent for a rank that you hold."
    if rules.ask == "neighbour":
        words += " Until the pond is empty, you may ask only the next player who has cards."
    if not rules.ask_empty_hands:
        words += " You may not ask a player who has no cards."
    return words


def _answers(rules: Rules) -> str:
    """Describe what follows a hit and a miss."""
    after_hit = "go again" if rules.hit_keeps_turn else "the turn passes to the left"
    after_miss = "the player you asked" if rules.next_player == "target" else "the left"
    words = (
        f"If the player you ask has that rank, you take all those cards and {after_hit}. "
        f"If not, you draw a card, if the pond has one, and the turn passes to {after_miss}."
    )
    if rules.lucky_draw_keeps_turn:
        words += " But a draw of the rank that you asked for is shown, and you go again."
    return words


def _books(rules: Rules) -> str:
    """Describe books, empty hands and the end of the game."""
    size = "Two" if rules.book_size == 2 else "Four"
    sentences = [f"{size} of a rank make a book, which is laid at once."]
    if not rules.refill_mid_turn:
        sentences.append("A book that empties your hand ends your turn.")
    if rules.end not in ENDS_WITH_FIRST_OUT:
        sentences.append(_empty_hand(rules))
    sentences.append(f"The game ends when {_ENDS[rules.end]}.")
    sentences.append("The most books wins, and a tie shares the win.")
    return " ".join(sentences)


def _empty_hand(rules: Rules) -> str:
    """Describe what a player with no cards does."""
    if rules.empty_hand == "out":
        return "With no cards, you take no more turns."
    cards = counted(rules.refill, "card")
    then = "the turn passes to the left" if rules.empty_hand == "draw_and_pass" else "play on"
    words = f"With no cards on your turn, you draw {cards} and {then}, while the pond lasts."
    if rules.refill_at_once:
        words += (
            " If an ask leaves the player who was asked with no cards, they draw likewise at once,"
            " and then so does an asker with none."
        )
    return words
