"""Users' functions, classes and objects as bots."""

import copy
import inspect
import pickle
import re
from collections import UserString
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any
from weakref import WeakKeyDictionary

import cloudpickle
from numpy.typing import ArrayLike

from gofish_lab.base.errors import BotError, UsageError
from gofish_lab.base.progress import logger
from gofish_lab.base.specs import Spec, Value
from gofish_lab.base.text import listed
from gofish_lab.classic.bots.compiled.mark import is_switched_off, marked_function
from gofish_lab.classic.bots.limited import limited, limits_of, start_limited
from gofish_lab.classic.bots.per_game import OneAtATime, calling_of, is_async, is_per_game
from gofish_lab.classic.bots.programs.bot import with_program
from gofish_lab.classic.bots.programs.code import ProgramCode, program_code
from gofish_lab.classic.bots.protocol import Bot, Policy, ProtocolError, Scorer
from gofish_lab.classic.engine.rules import Rules
from gofish_lab.classic.knowledge.memory import UNLIMITED
from gofish_lab.classic.views.batched import View
from gofish_lab.loading import finding
from gofish_lab.loading.code import UserCode
from gofish_lab.loading.signatures import signature_of
from gofish_lab.loading.workspace import Workspace

if TYPE_CHECKING:
    from gofish_lab.classic.bots.compiled.bot import CompiledBot

# By workspace, and so for one run, and then by parameters: finding a bot's kernel means hashing all
# that it uses.
_compiled_in: WeakKeyDictionary[object, dict[str, "CompiledBot"]] = WeakKeyDictionary()


def from_object(thing: object) -> Bot:
    """Make a bot of a user's function, class or object."""
    return _playing(outline(thing), finding.from_object(thing))


def outline(thing: Any) -> Bot:
    """Check and name an object, without the cost of its fingerprint. It cannot play yet."""
    inner = getattr(thing, "func", thing)  # through a functools.partial
    keywords = thing.keywords if isinstance(thing, partial) else {}
    label = Spec(_name(inner), {key: _as_labelled(value) for key, value in keywords.items()})
    _check_callable(str(label), thing, {})
    return Bot(label, thing, stateless=_is_function(thing))


def _name(thing: object) -> str:
    return getattr(thing, "__name__", type(thing).__name__)


def _as_labelled(value: Any) -> Any:
    """Return a keyword's value for a bot's label, which must not change, even in the next process.

    A value that prints its address gives way to its name, and any other object to its text.
    """
    if isinstance(value, str | int | float | None):
        return value
    has_address = re.search(r"\b0x[0-9a-fA-F]{6}", str(value))
    return _name(value) if has_address else UserString(str(value))


def from_code(label: Spec, code: UserCode) -> Bot:
    """Make a bot of the code that a user's spec names."""
    _, thing, params = code.load()
    if isinstance(thing, Bot) and not params:
        bot = replace(thing, label=label, inner=None)
    else:
        _check_callable(str(label), thing, params)
        bot = Bot(label, thing, stateless=_is_function(thing))
    return replace(_playing(bot, code), spec=str(code.spec), is_named=True)


def renewed(bot: Bot) -> Bot:
    """Return a bot with its user's code read again, as its data may have changed since."""
    if bot.inner and bot.code:
        return replace(limited(renewed(bot.inner), limits_of(bot)), is_named=bot.is_named)
    if isinstance(bot.code, ProgramCode) and bot.code.spec:
        return with_program(bot, program_code(bot.code.spec, Path()))
    return _playing(bot, finding.renewed(bot.code)) if bot.code else bot


def with_code(bot: Bot, code: UserCode) -> Bot:
    """Return a bot that plays this code, once its parameters have been checked."""
    if isinstance(code, ProgramCode):
        return with_program(bot, code)
    _, thing, params = code.load()
    if params:
        _check_callable(bot.name, thing, params)
    return _playing(bot, code)


def _playing(bot: Bot, code: UserCode) -> Bot:
    """Give a bot the policy, kernel and fingerprint of a user's code."""
    is_compiled = bot.scorer is not None
    if marked_function(code.load().thing):
        _compiled(code)  # to check its parameters
        is_compiled = not is_switched_off()
    start = partial(_start_code, code, is_compiled)
    scorer = partial(_scorer, code) if is_compiled else None
    if bot.memory != UNLIMITED:
        start = partial(start_limited, start, bot.memory)
    check = partial(_compile_now, bot.name, scorer)
    bot = replace(bot, **calling_of(code.load().thing)._asdict())
    return replace(
        bot, start=start, scorer=scorer, check=check, fingerprint=code.fingerprint, code=code
    )


def _compile_now(
    name: str, scorer: Callable[[Rules, int], Scorer] | None, rules: Rules, players: int
) -> None:
    """Compile a bot, so that code which Numba refuses stops a run before any worker starts."""
    try:
        if scorer:
            scorer(rules, players)
    except ProtocolError as breach:
        raise BotError(f"bot {name} {breach}") from None


def _start_code(code: UserCode, is_compiled: bool) -> Policy:
    """Start the policy of a user's code, for one chair of one batch."""
    workspace, thing, params = code.load()
    if is_compiled and marked_function(thing):
        return _compiled(code)  # It imports and opens nothing, so it needs no workspace.
    with workspace:
        if marked_function(thing):
            policy: Policy = _compiled(code).uncompiled()
        else:
            policy = thing.start() if isinstance(thing, Bot) else _start(thing, params)
    return _InWorkspace(code, workspace, policy)


class _InWorkspace:
    """A user's policy, whose classes can be found only while its workspace is entered."""

    def __init__(self, code: UserCode, workspace: Workspace, policy: Policy) -> None:
        self._code = code
        self._workspace = workspace
        self._policy = policy
        self._is_shared = calling_of(code.load().thing).concurrency is not None

    def __call__(self, view: View) -> ArrayLike:
        with self._workspace.shared() if self._is_shared else self._workspace:
            return self._policy(view)

    def __deepcopy__(self, memo: dict[int, object]) -> "_InWorkspace":
        with self._workspace:
            policy = copy.deepcopy(self._policy, memo)
        return _InWorkspace(copy.deepcopy(self._code, memo), self._workspace, policy)

    def __reduce__(self) -> tuple[object, ...]:
        if self._code.spec is None:  # Its classes are the caller's own.
            return _unpickled, (self._code, self._policy)
        with self._workspace:
            return _unpickled, (self._code, cloudpickle.dumps(self._policy))


def _unpickled(code: UserCode, policy: Policy | bytes) -> _InWorkspace:
    """Rebuild an `_InWorkspace` from its pickled parts."""
    workspace = code.load().workspace
    with workspace:
        return _InWorkspace(
            code, workspace, pickle.loads(policy) if isinstance(policy, bytes) else policy
        )


def _scorer(code: UserCode, rules: Rules, players: int) -> Scorer:
    """Return the kernel of a user's compiled bot, which is found once for each run."""
    workspace, thing, params = code.load()
    if isinstance(thing, Bot) and thing.scorer:
        return thing.scorer(rules, players)
    known = _compiled_in.setdefault(workspace, {})
    if (key := repr(params)) not in known:
        known[key] = _compiled(code)
    return known[key].scorer(rules)


def _compiled(code: UserCode) -> "CompiledBot":
    """Return a user's `@compiled` function as a bot, with its parameters checked."""
    from gofish_lab.classic.bots.compiled.bot import CompiledBot

    _, thing, params = code.load()
    return CompiledBot(marked_function(thing), {**getattr(thing, "keywords", {}), **params})


def _start(thing: Any, params: Mapping[str, Value]) -> Policy:
    """Start a policy from a user's function, class or object, of either Python form."""
    is_plain = is_per_game(thing)
    new_player = partial(_new_player, thing, params, is_plain)
    return OneAtATime(new_player) if is_plain else new_player()


def _new_player(thing: Any, params: Mapping[str, Value], is_plain: bool) -> Any:
    """Return what to call with each view: a function, or a new instance or copy."""
    if inspect.isclass(getattr(thing, "func", thing)):
        return _playing_method(thing(**params))
    player = copy.deepcopy(thing) if is_plain and not _is_function(thing) else thing
    return partial(_playing_method(player), **params) if params else _playing_method(player)


def _playing_method(player: Any) -> Any:
    """Return what takes a view: the object itself, or else its `ask`."""
    return player if callable(player) else player.ask


def _is_function(thing: Any) -> bool:
    """Say whether it is a function, perhaps in a partial, and so can keep no notes."""
    return inspect.isfunction(inspect.unwrap(getattr(thing, "func", thing)))


def _check_callable(name: str, thing: Any, params: Mapping[str, Value]) -> None:
    """Refuse an object that is no bot, or does not take these parameters."""
    inner = getattr(thing, "func", thing)
    is_class = inspect.isclass(inner)
    if not {"__call__", "ask"} & set(dir(inner)):
        if is_class:
            raise UsageError(f"{name} is not a bot: it has no __call__(view) or ask(view)")
        raise UsageError(f"{thing!r:.60} is not a bot: expected a spec, a function or a class")
    if is_async(thing) and not is_per_game(thing):
        raise UsageError(f"{name} is async, so mark it @gl.per_game: no other form may be")
    try:
        signature = signature_of(thing if is_class else _playing_method(thing))
    except ValueError:  # Compiled callables may not say what they take.
        return
    given = () if is_class else ("view", "target", "rank") if marked_function(thing) else ("view",)
    try:
        signature.bind(*given, **params)
    except TypeError as error:
        how = f"called with a {listed(given)}" if given else "made with these parameters"
        is_unmarked = len(given) == 1 and {"target", "rank"} <= signature.parameters.keys()
        cure = ". To score one ask at a time, mark it @gl.compiled" if is_unmarked else ""
        raise UsageError(f"{name} cannot be {how}: {error}; it takes {signature}{cure}") from None
    for key, value in params.items():
        if isinstance(value, str) and re.fullmatch(r"\([-+.\d\se]*,[-+.,\d\se]*\)", value):
            logger.warning(
                f"{key}={value} reaches the bot as text; for numbers, write {key}=[[{value[1:-1]}]]"
            )
