"""Entering a pool's bots, and dropping those that have a fault."""

import contextlib
import itertools
import re
import shlex
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import NamedTuple

from gofish_lab.base.errors import BotError, RunError, UsageError, suggest
from gofish_lab.base.progress import notify
from gofish_lab.base.text import listed
from gofish_lab.classic.bots.per_game import FORGOT_MARK
from gofish_lab.classic.bots.registry import runs_users_code
from gofish_lab.experiment import folders
from gofish_lab.experiment.blame import blame_key
from gofish_lab.experiment.names import Named, bot_in
from gofish_lab.experiment.roster import Roster
from gofish_lab.experiment.study import Dropped
from gofish_lab.tournament.arenas import AnyRules
from gofish_lab.tournament.pools import MAX_POOL
from gofish_lab.tournament.trial import settings_kept

ON_FAULT = ("stop", "drop")

_LONGEST = 300  # characters of a fault's summary
_SUBJECT = re.compile(r"^.*? (?=(failed|raised|returned|made|took|ended|wrote|answered|exited) )")
_LINE = re.compile(r'^  File "(?!.*-packages)(?!.*lib/python).*", line (\d+)', re.MULTILINE)
_EXCEPTION = re.compile(r"^  .*\n((?!Games?:)[\w.]+(?:: .*)?)$", re.MULTILINE)


class Pool(NamedTuple):
    members: list[str]  # by the names that cells use
    dropped: tuple[Dropped, ...]
    anchor: str | None
    has_folder: bool


def drops_faults(on_fault: object) -> bool:
    """Say whether `on_fault` is "drop", however it was typed. Its other value is "stop"."""
    word = str(on_fault).strip().lower()
    if word not in ON_FAULT:
        raise UsageError(f"on_fault cannot be {on_fault!r:.60}; {suggest(word, ON_FAULT)}")
    return word == "drop"


def pool_of(
    given: Sequence[object],
    roster: Roster,
    tables: Sequence[tuple[AnyRules, int]],
    *,
    may_drop: bool,
    anchor: object,
) -> Pool:
    """Enter a pool's bots in the roster, to play under some rules and table sizes.

    With `may_drop`, a user's bot is left out if it fails now, or if the roster says that it has.
    """
    listings = [folders.files_in(each, roster) for each in given]
    names = folders.names_of(itertools.chain(*listings), roster)
    entrants: list[object] = []
    for each, files in zip(given, listings, strict=True):
        if files:
            entrants += [Named(names[file], f"{file}:bot") for file in files]
        else:
            entrants.append(each)
    if len(entrants) > MAX_POOL:
        raise _wrong_size(len(entrants))
    if not roster.bots:  # This is not a second plan, after a drop.
        folders.warn_of_hidden_modules(names)
        for each in given:
            folders.tell_what_is_not_entered(each, roster)

    members = []
    dropped = []
    for entrant in entrants:
        if not roster.fault_of(entrant) and _is_users(entrant):
            try:
                with settings_kept() if may_drop else contextlib.nullcontext():
                    _load_and_check(entrant, roster, tables, names)
            except (BotError, UsageError) as error:
                if not may_drop:
                    raise
                drop(entrant, error, roster)
        if fault := roster.fault_of(entrant):
            dropped.append(fault)
        else:
            members.append(roster.add(entrant))
    members = list(dict.fromkeys(members))
    dropped = list(dict.fromkeys(dropped))
    if len(members) < 2:
        if not dropped:
            raise _wrong_size(len(members))
        reasons = (each.reason for each in dropped)
        raise RunError("\n".join(["fewer than two bots are left to rank.", *reasons]))
    with blame_key("anchor"):
        held = None if anchor is None else _anchor(anchor, members, dropped, roster)
    return Pool(members, tuple(dropped), held, has_folder=bool(names))


def drop(entrant: object, error: BotError | UsageError, roster: Roster) -> None:
    """Take an entrant out of the roster for a fault, and say so."""
    bot = bot_in(entrant)
    if isinstance(entrant, Named):
        name = entrant.name
    else:
        name = bot if isinstance(bot, str) else getattr(bot, "__name__", type(bot).__name__)
    reason = str(error)
    hint = error.fault.replay_hint if isinstance(error, BotError) and error.fault else ""
    if isinstance(bot, str) and not hint:
        hint = f"Try it alone: {_command_to_try(bot, roster)}"
        reason += f"\n{hint}"
    fault = Dropped(name, _summary(str(error)), reason, replay=hint.partition(": ")[2])
    roster.remove(entrant, fault)
    notify(f"Dropped {name}: {fault.summary}")


def _wrong_size(count: int) -> UsageError:
    return UsageError(f"a pool needs 2 to {MAX_POOL} different bots, not {count:,}")


def _is_users(entrant: object) -> bool:
    """Say whether an entrant is a user's own, and so may be dropped."""
    bot = bot_in(entrant)
    if isinstance(bot, str):
        return bot.lower().endswith(".py:bot") or runs_users_code(bot)
    is_ours = type(bot).__module__.startswith("gofish_lab.")
    return bool(getattr(bot, "code", None)) if is_ours else callable(bot) or hasattr(bot, "ask")


def _load_and_check(
    entrant: object, roster: Roster, tables: Sequence[tuple[AnyRules, int]], files: Collection[str]
) -> None:
    """Load an entrant, and check that it can play. `files` are those that folders entered."""
    bot = bot_in(entrant)
    try:
        name = roster.add(bot)
    except UsageError as error:
        if str(bot).removesuffix(":bot") in files and "has no 'bot'" in str(error):
            raise UsageError(
                f"{error} (if the file is only a helper, start its name with _)"
            ) from None
        raise
    except OSError as error:
        raise UsageError(f"{error.filename}: {error.strerror}") from None
    for rules, players in tables:
        roster.bots[name].check(rules, players)


def _anchor(given: object, members: list[str], dropped: list[Dropped], roster: Roster) -> str:
    """Return the name of the member that `given` stands for, or refuse one that is not ranked."""
    for fault in dropped:
        if fault == roster.fault_of(given) or given == fault.bot:
            raise RunError(
                f"the anchor {fault.bot} has a fault, so no Elo can be held:\n{fault.reason}"
            )
    shown = [roster.display_names.get(name, name) for name in members]
    try:
        name = roster.add(given)
    except UsageError:
        raise UsageError(
            f"the anchor {given} is not in the pool; {suggest(str(given), shown)}"
        ) from None
    if name not in members:
        raise UsageError(
            f"the anchor {name} is not in the pool; add it, or name {listed(shown, 'or')}"
        )
    return name


def _command_to_try(spec: str, roster: Roster) -> str:
    """Return a command that loads and plays one bot, under the same time limit."""
    words = (
        ["check-bot", spec] if roster.game == "classic" else ["match", spec, "--game", "quantum"]
    )
    command = f"gofish-lab {shlex.join(words)} --timeout {roster.timeout:g}"
    return command if roster.base == Path() else f"cd {shlex.quote(str(roster.base))} && {command}"


def _summary(message: str) -> str:
    """Return the first line of a fault without the bot's name, with any line and exception."""
    first = _SUBJECT.sub("", message.partition("\n")[0]).rstrip(":")
    lines = [f"line {number}" for number in _LINE.findall(message)[-1:]]
    summary = ": ".join([", at ".join([first, *lines]), *_EXCEPTION.findall(message)[-1:]])
    if FORGOT_MARK in message:
        summary += f". {FORGOT_MARK}"
    return summary if len(summary) <= _LONGEST else f"{summary[: _LONGEST - 1]}…"
