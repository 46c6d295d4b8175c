"""From a spec or an object to a bot."""

import os
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from importlib import metadata
from pathlib import Path
from typing import NamedTuple

from gofish_lab.base.errors import UsageError, suggest, whole_number
from gofish_lab.base.specs import Spec, parse_spec
from gofish_lab.classic.bots import user
from gofish_lab.classic.bots.counter import counter_bot
from gofish_lab.classic.bots.limited import lifts_every_limit, limited
from gofish_lab.classic.bots.memory.bot import memory_bot, memory_from_spec
from gofish_lab.classic.bots.programs.bot import is_python_program, program_bot, spec_meant_by
from gofish_lab.classic.bots.programs.code import PROGRAM
from gofish_lab.classic.bots.protocol import Bot
from gofish_lab.classic.knowledge.memory import BOT_PARAMETERS, UNLIMITED, Memory
from gofish_lab.loading import finding

ENTRY_POINTS = "gofish_lab.bots"
# Users had these names first, so an installed bot or a display name may still take one.
SHARED_NAMES = {"grandmaster"}
_ROLLOUTS = 64


class _Entry(NamedTuple):
    usage: str
    description: str
    make: Callable[[Spec, Path], Bot]  # The path is where relative paths start.


def _memory_level(name: str, description: str, memory: Memory) -> _Entry:
    """Return the entry of a memory bot whose limits are fixed."""

    def make(spec: Spec, base: Path) -> Bot:
        if key := next((key for key in spec.params if key.lower() in BOT_PARAMETERS), None):
            raise UsageError(
                f"{name} has no parameter '{key}'; it takes none, but limit(bot={name}) does"
            )
        spec.checked(())
        return memory_bot(name, memory)

    return _Entry(name, description, make)


def _limit(spec: Spec, base: Path) -> Bot:
    """Make the bot of a spec such as `limit(bot=sharp, events=6)`."""
    given = spec.checked(("bot", *BOT_PARAMETERS))
    if "bot" not in given:
        raise UsageError("limit needs a bot, as in limit(bot=my_bots.py:hoarder, events=6)")
    bot = resolve_bot(given.pop("bot"), base)
    return bot if lifts_every_limit(given) else limited(bot, given)


def _counter(spec: Spec, base: Path) -> Bot:
    """Make `counter`, which takes no parameters."""
    spec.checked(())
    return counter_bot()


def _search(spec: Spec, base: Path) -> Bot:
    """Make the bot of a spec such as `search(rollouts=64)`."""
    from gofish_lab.classic.bots.search import MAX_ROLLOUTS, search

    rollouts = spec.checked(["rollouts"]).get("rollouts", _ROLLOUTS)
    rollouts = whole_number("rollouts", rollouts, 1, MAX_ROLLOUTS)
    label = Spec("search", {"rollouts": rollouts})
    return Bot(label, partial(partial, search, rollouts=rollouts), spec=str(label), deduces=True)


def _learned(spec: Spec, base: Path) -> Bot:
    """Make `expert`, `master` or the bot of a policy file."""
    from gofish_lab.classic.bots.learned.bot import learned_from_spec, master_from_spec, shipped

    if spec.name == "learned":
        return learned_from_spec(spec, base)
    if spec.name == "master":
        return master_from_spec(spec)
    spec.checked(())
    return shipped(spec.name)


def _grandmaster(spec: Spec, base: Path) -> Bot:
    """Make `grandmaster`, which takes no parameters."""
    from gofish_lab.classic.bots.learned.grandmaster import grandmaster

    spec.checked(())
    return grandmaster()


_ENTRIES = {
    "random": _memory_level("random", "The reference: any legal ask, uniformly.", Memory(events=0)),
    "casual": _memory_level("casual", "Remembers the last 6 events.", Memory(events=6)),
    "steady": _memory_level("steady", "Remembers the last 20 turns.", Memory(turns=20)),
    "sharp": _memory_level("sharp", "Remembers the whole log.", UNLIMITED),
    "memory": _Entry(
        "memory(LIMITS)",
        f"Asks by what it remembers. Limits: {', '.join(BOT_PARAMETERS)}.",
        lambda spec, base: memory_from_spec(spec),
    ),
    "counter": _Entry("counter", "Counts cards, and makes the likeliest ask to hit.", _counter),
    "search": _Entry(
        f"search(rollouts={_ROLLOUTS})",
        "Plays each ask out in sampled hands that fit its view.",
        _search,
    ),
    "expert": _Entry("expert", "A small network, trained against simpler bots.", _learned),
    "master": _Entry(
        "master", "A network trained by self-play, under many rules. Parameter: skill.", _learned
    ),
    "grandmaster": _Entry(
        "grandmaster", "The hardest to beat, at 2 to 4 players and standard rules.", _grandmaster
    ),
    "learned": _Entry("learned(path=FILE)", "A policy from gofish-lab train.", _learned),
    "limit": _Entry("limit(bot=BOT, LIMITS)", "Any stateless bot, under the same limits.", _limit),
}

BUILT_IN = {entry.usage: entry.description for entry in _ENTRIES.values()}


def installed() -> dict[str, str]:
    """Return the bots that other packages offer, as name: `module:attribute`."""
    points = metadata.entry_points(group=ENTRY_POINTS)
    return {point.name.lower(): f"{point.module}:{point.attr}" for point in points}


def _is_entry(name: str) -> bool:
    """Say whether a name in lower case stands for a built-in bot."""
    return name in _ENTRIES and not (name in SHARED_NAMES and name in installed())


def resolve_bot(bot: object, base: Path) -> Bot:
    """Make a bot. Naming a user's bot runs the module that holds it."""
    if isinstance(bot, Bot):
        return user.renewed(bot)
    if type(bot).__module__.startswith("gofish_lab.quantum."):
        raise UsageError(f"{bot!r} does not play the classic game; give game='quantum'")
    if not isinstance(bot, str):
        return user.from_object(bot)
    try:
        spec = parse_spec(bot)
    except UsageError:
        _refuse_a_program(bot, base)
        raise
    return from_spec(spec, base)


def from_spec(spec: Spec, base: Path) -> Bot:
    """Make the built-in, installed or user's bot that a spec names, with paths from `base`."""
    if ":" in spec.name:
        file = spec.name.removesuffix(":bot")
        if is_python_program(file, base):
            raise UsageError(f"{file} seems to be a program: write {spec_meant_by(file, base)}")
        return user.from_code(spec, finding.from_spec(spec, base))
    as_typed = spec.name
    spec = Spec(spec.name.lower(), spec.params)
    if _is_entry(spec.name):
        return replace(_ENTRIES[spec.name].make(spec, base), is_named=True)
    if spec.name in (plugins := installed()):
        code = finding.from_spec(Spec(plugins[spec.name], spec.params), base)
        return user.from_code(spec, code)
    if spec.name == PROGRAM:
        return program_bot(spec, base)
    _refuse_a_program(as_typed, base)
    if os.path.isdir(base / as_typed):  # noqa: PTH112 - pathlib's raises on a long name
        raise UsageError(f"{as_typed} is a folder, which only a pool takes; name one of its files")
    known = [*_ENTRIES, PROGRAM, *plugins]
    raise UsageError(f"unknown bot '{spec.name}'; {suggest(spec.name, known)}")


def _refuse_a_program(text: str, base: Path) -> None:
    """Say how to write the spec, if some text that names no bot seems to name a program."""
    if meant := spec_meant_by(text, base):
        raise UsageError(
            f"a command, or a file that is not Python, plays as a program: write {meant}"
        )


def runs_users_code(bot: str) -> bool:
    """Say whether the bot of this spec is a user's code, or holds some. It makes nothing."""
    try:
        spec = parse_spec(bot)
    except UsageError:
        return False
    inner = (value for key, value in spec.params.items() if key.lower() == "bot")
    if _is_entry(spec.name.lower()):
        return any(runs_users_code(str(each)) for each in inner)
    return ":" in spec.name or spec.name.lower() in (PROGRAM, *installed())


def runs_python(bot: str) -> bool:
    """Say whether making the bot of this spec runs a user's Python. A program starts only later."""
    return runs_users_code(bot) and parse_spec(bot).name.lower() != PROGRAM


def is_built_in(name: str) -> bool:
    """Say whether a bot's name is that of a built-in bot, with or without limits."""
    try:
        spec = parse_spec(name)
    except UsageError:
        return False
    if spec.name == "limit":
        return is_built_in(str(spec.params.get("bot")))
    return _is_entry(spec.name)
