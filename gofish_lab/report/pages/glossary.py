"""What a report's game, bots, measures and rule sets are, for a reader new to them."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence

from gofish_lab.base.specs import short_name
from gofish_lab.base.text import listed
from gofish_lab.experiment.columns import family_of, rule_switches, spec_parameters
from gofish_lab.store.manifest import Manifest
from gofish_lab.tournament.arenas import arena

GAMES = {"classic": "Go Fish", "quantum": "Quantum Go Fish"}
STANDARD_RULES = {
    "classic": "Each player gets seven cards, or five if more than two play, and the rest form the "
    "pond. In turn, a player asks one opponent for a rank that they hold themselves. If the "
    "opponent has any, the asker takes them and goes again; if not, the asker draws a card and the "
    "turn passes. A player with no cards draws one. Four of a rank make a book, and once all books "
    "are laid the most books wins.",
    "quantum": "Each player has four cards, but nobody knows any card, not even their own. Players "
    "ask each other for suits, and may give any answer that fits all that has been said. Whoever "
    "must hold all four of a suit wins, as does an asker whose turn settles every card. A move "
    "that contradicts earlier ones is a paradox, and everybody loses.",
}
# By switch, or by switch and value, for what differs from the standard rules.
SWITCHES = {
    "book_size": "two of a rank make a book",
    "hand_size": "each player is dealt {} cards",
    "hit_keeps_turn": "the turn passes after a successful ask too",
    "lucky_draw_keeps_turn": "a player who draws the rank just asked for goes again",
    "ask_empty_hands": "a player with no cards may not be asked",
    "ask": "only the next player may be asked, until the pond is empty",
    "empty_hand=out": "a player with no cards takes no more turns",
    "empty_hand=draw_and_pass": "an empty hand draws and passes",
    "refill_mid_turn": "laying one's last cards as a book ends the turn",
    "end=pond_empty": "the game ends when the pond is empty",
    "end=first_out": "the game ends when any hand is empty",
    "end=pond_or_hand": "the game ends when the pond or any hand is empty",
    "next_player": "after a miss the turn goes to the player who was asked",
    "refill": "a player with no cards draws {} cards",
    "refill_at_once": "an empty hand refills at once, without waiting for its turn",
    "ranks": "the deck has {} ranks",
    "yes_keeps_turn": "a player who is answered yes asks again",
    "four_beats_collapse": "settling every card wins ahead of holding four",
    "four_checked_after_ask": "holding four wins only after an answer",
}
PARAMETERS = {
    "events": "how many of the latest asks, draws and books it remembers",
    "turns": "how many of the latest turns it remembers",
    "half_life": "the turns after which it has forgotten half of what it saw",
    "capacity": "how many facts it can keep",
    "attention": "its chance of noticing an ask between two others",
    "facts": "whether it keeps what others hold, what they lack, or both",
    "lapse": "its chance of making any ask at random",
    "skill": "how strongly it favours its best asks, or below 0 its worst",
    "rollouts": "how many games it plays out for each ask",
    "depth": "how many turns it looks ahead",
}
_MEMORY_BOTS = ("casual", "steady", "sharp", "memory")
_MEMORY_PLAY = "It prefers asks that it knows will hit, and avoids those that it knows will miss."
_USERS_OWN = "A bot that the study's author supplied."
_PROGRAM = "A separate program that the study's author supplied, known by the command that runs it."
# These are built in, but have fingerprints.
_READ_FILES = ("learned", "limit", "expert", "master", "grandmaster")


def bot_entries(manifests: Mapping[str, Manifest]) -> dict[str, str]:
    """Return a description of each bot of some studies, by its name.

    Bots that differ only in their parameters share an entry.
    """
    game = next(iter(manifests.values())).config.game
    bots = [
        (study, manifest.study.name_of(spec), spec, spec in manifest.fingerprints)
        for study, manifest in manifests.items()
        for spec in dict.fromkeys(bot for cell in manifest.study.cells for bot in cell.bots)
    ]
    uses = Counter(shown for shown, _ in {(shown, spec) for _, shown, spec, _ in bots})
    families: dict[tuple[str, str, str], dict[str, str]] = defaultdict(dict)
    for study, shown, spec, has_code in bots:
        where = f" in {study}" if uses[shown] > 1 else ""
        families[family_of(shown), where, _kind_of(game, spec, has_code)][shown] = spec
    entries = {}
    for (stem, where, about), specs in families.items():
        (shown, spec), *others = specs.items()
        source = f"{spec.partition('(')[0]}(...)" if others else spec
        words = [f"Stands for {source}."] if shown != spec else []
        words.append(_described(about, list(specs.values())))
        entries[(f"{stem}(...)" if others else shown) + where] = " ".join(words)
    return entries


def about_bot(game: str, spec: str, has_code: bool) -> str:
    """Describe one bot and its parameters."""
    return _described(_kind_of(game, spec, has_code), [spec])


def _kind_of(game: str, spec: str, has_code: bool) -> str:
    """Say what a bot is, whatever its parameters."""
    stem = spec.partition("(")[0]
    if has_code and stem not in _READ_FILES:
        return _PROGRAM if stem == "program" else _USERS_OWN
    built_in = {short_name(usage): text for usage, text in arena(game).BUILT_IN.items()}
    return built_in.get(stem, "")


def _described(about: str, specs: Sequence[str]) -> str:
    """Add to what is said of some bots of one family: how they play, and what they are given."""
    words = [re.split(" (?:Limits|Parameter): ", about)[0]]
    if specs[0].partition("(")[0] in _MEMORY_BOTS:
        words.append(_MEMORY_PLAY)
    explained = [] if about in (_USERS_OWN, _PROGRAM) else specs
    keys = dict.fromkeys(key for each in explained for key in spec_parameters(each))
    if meanings := [f"{key} is {PARAMETERS[key]}" for key in keys if key in PARAMETERS]:
        words.append(f"Here {'; '.join(meanings)}.")
    return " ".join(words)


def measure_entries(manifests: Mapping[str, Manifest], namesakes: Sequence[str]) -> dict[str, str]:
    """Return a description of each measure of some studies, from its docstring.

    The `namesakes` differ between the studies, so they get an entry for each.
    """
    every = [(study, each) for study, m in manifests.items() for each in m.study.measures]
    entries = {}
    for study, measure in every:
        source = (
            f"Its code is {measure.spec}." if measure.spec else "It was given as a Python object."
        )
        name = f"{measure.name} in {study}" if measure.name in namesakes else measure.name
        entries[name] = f"{measure.about} {source}".strip()
    return entries


def rule_entries(game: str, rule_sets: Sequence[str]) -> dict[str, str]:
    """Return a sentence for each rule set but the standard one, on how it differs from that."""
    standard, entries = rule_switches(game, "standard"), {}
    for rules in rule_sets:
        changes = [
            (SWITCHES.get(f"{key}={value}") or SWITCHES[key]).format(value)
            for key, value in rule_switches(game, rules).items()
            if value != standard[key]
        ]
        if changes:
            entries[rules] = f"As standard, but {listed(changes)}."
    return entries
