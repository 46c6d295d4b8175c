"""The models that are fitted. Each is a bot, with a range for each parameter that is free."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import cast

from gofish_lab.base.errors import UsageError, fraction, suggest
from gofish_lab.classic.bots.limited import limited, limits_of
from gofish_lab.classic.bots.protocol import Bot
from gofish_lab.classic.bots.varying import limit_keys, varied
from gofish_lab.classic.knowledge.memory import LAPSE
from gofish_lab.experiment.calls import refuse_costly
from gofish_lab.experiment.roster import Roster
from gofish_lab.research.tuning.ranges import Bounds, Range
from gofish_lab.research.tuning.start import starting_bot

PERFECT = "perfect"
RANDOM = "random"
MOST_PARAMETERS = 3  # besides the lapse

# At the high end of each, next to nothing is forgotten.
FAMILIES: Bounds = {
    "events": (0, 250),
    "turns": (0, 120),
    "half_life": (0.25, 256.0),
    "capacity": (0, 65),
    "attention": (0.0, 1.0),
}


@dataclass(frozen=True)
class Model:
    """A family of bots. It has no `lapses` if its lapse is not fitted."""

    name: str
    bot: Bot
    ranges: list[Range]
    lapses: Range | None

    @property
    def free(self) -> list[Range]:
        """The ranges of all that is fitted."""
        return [*self.ranges, self.lapses] if self.lapses else self.ranges

    def bot_with(self, values: Mapping[str, float]) -> Bot:
        """Return the family's bot with these values."""
        if not self.lapses or LAPSE not in values:
            return varied(self.bot, values)
        lapse = {LAPSE: values[LAPSE]}
        bot = varied(self.bot, {name: value for name, value in values.items() if name != LAPSE})
        if bot.inner:
            return limited(bot.inner, limits_of(bot) | lapse)
        is_memory = bot.label.name == "memory" and not bot.code
        return varied(bot, lapse) if is_memory else limited(bot, lapse)


def models_of(names: object, bot: object, bounds: Bounds, roster: Roster) -> list[Model]:
    """Return the named models and that of any bot, and then perfect memory and random play.

    With neither names nor a bot, each family is a model. Any bot takes all the `bounds`.
    """
    if names is None:
        names = list(FAMILIES) if bot is None else []
    if isinstance(names, str) or not isinstance(names, Iterable):
        names = [names]
    families = list(dict.fromkeys(filter(None, map(_families_in, names))))
    own = {} if bot is not None else bounds
    if unused := own.keys() - {LAPSE, *(name for each in families for name in each)}:
        raise UsageError(f"no model has the parameter {min(unused)}; give the bot that has it")
    lapse = {LAPSE: own[LAPSE]} if LAPSE in own else {}
    models = [] if bot is None else [_model(None, bot, bounds, roster)]
    for each in families:
        ranges = {name: own.get(name, FAMILIES[name]) for name in each}
        models.append(_model(",".join(each), "memory", ranges | lapse, roster))
    models.append(_model(PERFECT, "memory", lapse, roster))
    return [*models, Model(RANDOM, cast(Bot, roster.bots[roster.add(RANDOM)]), [], None)]


def _families_in(name: object) -> tuple[str, ...]:
    """Return the families that a name such as `capacity,attention` combines."""
    if not isinstance(name, str) or not name.strip():
        raise UsageError(f"a model is a name such as 'capacity,attention', not {name!r:.60}")
    words = re.findall(r"[^\s,+]+", name.lower().replace("-", "_"))
    for word in words:
        if word not in (*FAMILIES, PERFECT, RANDOM, LAPSE):  # The last three are always there.
            raise UsageError(f"unknown model {word!r:.60}; {suggest(word, FAMILIES)}")
    return tuple(family for family in FAMILIES if family in words)


def _model(name: str | None, given: object, bounds: Bounds, roster: Roster) -> Model:
    """Return the model of a bot with some ranges. It is named after the bot by default."""
    others = {key: ends for key, ends in bounds.items() if key != LAPSE}
    if len(others) > MOST_PARAMETERS:
        raise UsageError(
            f"a model may have {MOST_PARAMETERS} parameters and a lapse, not {len(others)}"
        )
    own = _with_own_lapse(given, bounds, roster) if LAPSE in bounds else None
    bot, ranges = own or starting_bot(given, others, roster)
    assert isinstance(bot, Bot)
    refuse_costly(roster, [roster.add(bot)], "be a model")
    low, high = (fraction(LAPSE, end) for end in ((0, 1) if own else bounds.get(LAPSE, (0, 1))))
    is_held = own or (LAPSE not in bounds and (bot.lapse or LAPSE in bot.label.params))
    lapses = None if is_held else Range(LAPSE, low, high, False, None)
    if name is None:
        name = given if isinstance(given, str) else bot.name
        name += " (bot)" if name in (*FAMILIES, PERFECT, RANDOM) else ""
    model = Model(name, bot, ranges, lapses)
    for end in "low", "high":
        model.bot_with({each.name: getattr(each, end) for each in ranges})  # It may be refused.
    return model


def _with_own_lapse(
    given: object, bounds: Bounds, roster: Roster
) -> tuple[object, list[Range]] | None:
    """Return a user's bot and its ranges, if it has a parameter `lapse` of its own."""
    try:
        bot, ranges = starting_bot(given, bounds, roster)
    except UsageError:
        return None
    assert isinstance(bot, Bot)
    return None if LAPSE in limit_keys(bot) else (bot, ranges)
