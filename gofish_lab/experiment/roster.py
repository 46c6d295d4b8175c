"""The bots, measures and rule sets of one run, under the names that its cells use."""

import difflib
import itertools
from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import AbstractContextManager
from dataclasses import replace
from pathlib import Path

from gofish_lab.base.errors import UsageError
from gofish_lab.base.specs import short_name
from gofish_lab.base.worker_options import WorkerOptions
from gofish_lab.classic.bots.registry import SHARED_NAMES, runs_python
from gofish_lab.classic.measuring.measure import Measure
from gofish_lab.experiment.blame import blame_key
from gofish_lab.experiment.names import Named, bot_in
from gofish_lab.experiment.study import Dropped
from gofish_lab.loading import legacy
from gofish_lab.tournament.arenas import AnyBot, AnyRules, arena
from gofish_lab.tournament.cell import Cell
from gofish_lab.tournament.trial import load_limit, try_loading
from gofish_lab.tournament.workers import Workers, open_workers


class Roster:
    """Gives each distinct bot one name. Two objects that share a name become `x` and `x#2`."""

    def __init__(self, game: str, base: Path) -> None:
        self.game, self.base = game, base
        self.bots: dict[str, AnyBot] = {}
        self.measures: dict[str, Measure] = {}
        self.rules: dict[str, AnyRules] = {}
        self.display_names: dict[str, str] = {}  # by the names that cells use
        self.timeout = load_limit()  # for loading a user's bot
        self._faults: dict[object, Dropped] = {}
        self._names: dict[object, str] = {}
        self._given: dict[object, tuple[object, str]] = {}

    @property
    def built_in_names(self) -> set[str]:
        """The names of this game's built-in bots."""
        return set(map(short_name, arena(self.game).BUILT_IN))

    def add(self, given: object) -> str:
        """Add a spec or an object, and return its name. A user's bot is loaded only once."""
        if isinstance(given, Named):
            return self._add_named(given)
        given = bot_in(given)
        if (key := _key(given)) in self._given:
            return self._given[key][1]
        try:
            if self.timeout and isinstance(given, str) and runs_python(given):
                try_loading(self.game, given, self.base, self.timeout)
            bot = arena(self.game).resolve_bot(given, self.base)
        except UsageError as error:
            if meant := difflib.get_close_matches(str(key), self.display_names.values(), 1):
                raise UsageError(f"{error}. Or did you mean the name '{meant[0]}'?") from None
            raise
        return self._add_made(bot, key, given)

    def enter(self, bot: AnyBot) -> None:
        """Let a bot that this run has made be given as it is, without loading it again."""
        if name := next((name for name, known in self.bots.items() if known is bot), None):
            self._given[id(bot)] = bot, name
        else:
            self._add_made(bot, id(bot), bot)

    def _add_made(self, bot: AnyBot, key: object, given: object) -> str:
        """Name a bot that has been made, unless the same one has a name already."""
        identity = (bot.name, bot.fingerprint) if bot.is_named else key
        if identity not in self._names:
            numbered = (f"{bot.name}#{n}" for n in itertools.count(2))
            name = next(n for n in itertools.chain([bot.name], numbered) if n not in self.bots)
            self._names[identity], self.bots[name] = name, bot
        self._given[key] = given, self._names[identity]  # Held, so that its id stays its own.
        return self._names[identity]

    def _add_named(self, named: Named) -> str:
        """Add a bot with a display name, which from now on stands for it as its spec does."""
        shown, name = named.name, self.add(named.bot)
        if (other := self.display_names.setdefault(name, shown)) != shown:
            raise UsageError(f"'{other}' and '{shown}' are both names for {name}; keep one")
        is_built_in = shown != name and shown in self.built_in_names - SHARED_NAMES
        if is_built_in or self._given.setdefault(shown, (shown, name))[1] != name:
            raise UsageError(f"'{shown}' is already the name of another bot")
        return name

    def knows(self, text: str) -> bool:
        """Say whether some text is a display name, or a spec that has been added."""
        return text in self._given

    def remove(self, given: object, fault: Dropped) -> None:
        """Forget a bot, however it was given, and remember the fault for which it was dropped."""
        self._faults[_key(given)] = fault
        if _key(given) not in self._given:
            return
        _, name = self._given[_key(given)]
        for key in [key for key, (_, known) in self._given.items() if known == name]:
            del self._given[key]
            self._faults[key] = fault
        self._names = {key: known for key, known in self._names.items() if known != name}
        self.display_names.pop(name, None)
        del self.bots[name]

    def fault_of(self, given: object) -> Dropped | None:
        """Return the fault for which a bot was dropped, if it was."""
        return self._faults.get(_key(given))

    def entrant_with(self, identity: str) -> Named | None:
        """Return the user's bot whose code has this identity, as it was given and is shown."""
        for given, name in self._given.values():
            if (code := self.bots[name].code) and code.identity == identity:
                return Named(self.display_names.get(name, name), given)
        return None

    def check_names(self) -> None:
        """Refuse two bots that would be shown under one name."""
        shown = Counter(self.display_names.get(name, name) for name in self.bots)
        if clashes := [name for name, count in shown.items() if count > 1]:
            raise UsageError(f"'{clashes[0]}' is already the name of another bot")

    def distinct(self, bots: Iterable[object]) -> list[str]:
        """Add some bots, and return their names without repeats."""
        return list(dict.fromkeys(map(self.add, bots)))

    def cell(
        self, rules: AnyRules, seed: int, bots: Sequence[str], order: Sequence[int], mode: str
    ) -> Cell:
        """Return the cell of some bots in an order, once they and the rules allow that table."""
        with blame_key("players" if mode in ("field", "pool") else "lineup"):
            rules.check(len(order))
        with blame_key({"field": "bots", "pool": "pool"}.get(mode, "lineup")):
            for name in bots:
                self.bots[name].check(rules, len(order))
        cell = Cell("", self.game, str(rules), seed, tuple(bots), tuple(order), mode)
        self.rules[cell.rules] = rules
        return replace(cell, key=cell.key_for(self.bots[name].fingerprint for name in bots))

    def open_workers(
        self, options: WorkerOptions, rollouts: int = 0
    ) -> AbstractContextManager[Workers]:
        return open_workers(self.game, self.bots, self.measures, self.rules, options, rollouts)

    def earlier_keys(self, cell: Cell) -> set[str]:
        """Return the keys under which the first release may have stored a cell."""
        bots = [self.bots[name] for name in cell.bots]
        ways = (legacy.fingerprints(bot.code) if bot.code else [bot.fingerprint] for bot in bots)
        return set(map(cell.key_for, itertools.product(*ways)))


def _key(given: object) -> object:
    """Return what a spec or an object is filed under, with or without a display name."""
    bot = bot_in(given)
    return bot if isinstance(bot, str) else id(bot)
