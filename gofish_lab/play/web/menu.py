"""The opponents that the page may choose. Naming a bot runs code, so it can name no others."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from gofish_lab.classic.bots.registry import BUILT_IN, resolve_bot, runs_users_code
from gofish_lab.classic.knowledge.memory import UNLIMITED

_LEVELS = {
    "random": "Remembers nothing, and asks at random.",
    **{name: BUILT_IN[name] for name in ("casual", "steady")},
    "sharp": "Remembers the whole game.",
    "counter": "Remembers the whole game, and counts cards.",
    "search": "Remembers the whole game, and plays each ask out.",
    "expert": "Remembers the whole game, counts cards, and has learned when to wait.",
    "master": "Remembers the whole game, and has learned by playing itself.",
    "grandmaster": "Remembers the whole game, and is the hardest to beat under the standard rules.",
}
# The stops of the slider for `master`. They lie closest where its strength changes fastest.
_SKILLS = (-2, -0.5, -0.2, -0.1, -0.05, -0.02, 0, 0.02, 0.05, 0.1, 0.15, 0.2, 0.5)


@dataclass(frozen=True)
class Opponent:
    spec: str  # as a saved game holds it
    name: str  # as it was typed
    memory: str


def _at_skill(skill: float) -> Opponent:
    """Return `master` at one stop of its slider, named by that skill."""
    about = "Asks at random."
    if skill:
        about = f"Leans towards its {'best' if skill > 0 else 'worst'} asks."
    if skill <= 0:
        about += " But it plays the end well, so with four or more players random is easier."
    return Opponent(f"master(skill={skill})", str(skill), about)


SKILLS = [*map(_at_skill, _SKILLS), Opponent("master", "full", _LEVELS["master"])]


class Menu:
    def __init__(self, named: Sequence[str]) -> None:
        self.opponents: dict[str, Opponent] = {}
        levels = [name for name in _LEVELS if not runs_users_code(name)]  # A plugin may have one.
        for name in *levels, *named:
            bot = resolve_bot(name, Path())
            memory = "the whole game" if bot.memory == UNLIMITED else "only what its limits allow"
            about = _LEVELS[name] if name in levels else f"{name} can remember {memory}."
            if bot.lapse:
                about += " It sometimes asks at random."
            spec = bot.spec or name
            self.opponents.setdefault(spec, Opponent(spec, name, about))

    def offers(self, spec: str) -> bool:
        """Say whether the form can choose this opponent, from its list or with the slider."""
        return spec in self.opponents or any(spec == stop.spec for stop in SKILLS)

    def name_of(self, spec: str) -> str:
        """Return an opponent's name as it was typed, or else its spec."""
        return self.opponents[spec].name if spec in self.opponents else spec

    def allows(self, specs: Sequence[str]) -> bool:
        """Say whether a saved game's bots run only code that the command named."""
        return all(spec in self.opponents or not runs_users_code(spec) for spec in specs)
