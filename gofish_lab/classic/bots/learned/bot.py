"""Trained policies as bots."""

import os
from dataclasses import replace
from functools import partial
from pathlib import Path

from gofish_lab.base.errors import UsageError
from gofish_lab.base.specs import Spec, parse_spec
from gofish_lab.classic.bots.learned import scoring, version_1
from gofish_lab.classic.bots.learned.network import Network, Weights, flat
from gofish_lab.classic.bots.learned.policy_file import fingerprint, read_policy
from gofish_lab.classic.bots.protocol import Bot, Policy, Scorer
from gofish_lab.classic.engine.rules import Rules
from gofish_lab.classic.views.packed import Needs

SHIPPED = {name: Path(__file__).with_name(f"{name}.json") for name in ("expert", "master")}


def shipped(name: str) -> Bot:
    """Return `expert` or `master`, from the policy file in this package."""
    return bot_of(read_policy(SHIPPED[name]), name, name)


def learned_from_spec(spec: Spec, base: Path) -> Bot:
    """Return the bot for a spec such as `learned(path=policy.json)`."""
    path = spec.checked(["path"]).get("path")
    if path is None:
        raise UsageError("learned needs a file, as in learned(path=policy.json)")
    return learned_from_file(str(path), base)


def learned_from_file(path: str, base: Path) -> Bot:
    """Return the bot in a policy file, whose path may be relative to `base`."""
    file = base / os.path.expanduser(path)  # noqa: PTH111 - pathlib's raises on ~unknown
    label, spec = (Spec("learned", {"path": str(p)}) for p in (path, file.resolve()))
    return replace(bot_of(read_policy(file), "learned", str(spec)), label=label)


def network_behind(bot: Bot) -> Network | None:
    """Return the network of a bot that was read from a user's policy file, or else None."""
    spec = parse_spec(bot.spec) if bot.spec and not bot.code else None
    return read_policy(Path(str(spec.params["path"]))) if spec and spec.name == "learned" else None


def bot_of(network: Network, name: str, spec: str | None = None) -> Bot:
    """Return a bot that plays a network, through the kernel for its version."""
    if network.version == 1:
        weights = flat(network.layers).reshape(version_1.SHAPE)
        start, scorer = partial(_start, weights), partial(_scorer, weights)
    else:
        data = scoring.data_of(network)
        start, scorer = partial(_start_2, data), partial(_scorer_2, data)
    return Bot(Spec(name), start, fingerprint(network), spec=spec, deduces=True, scorer=scorer)


# Do not rename these four: they are in the fingerprint of any user's object that holds such a bot.


def _start(weights: Weights) -> Policy:
    """Return the policy of a network of version 1."""
    return partial(version_1.score_asks, weights)


def _scorer(weights: Weights, rules: Rules) -> Scorer:
    """Return the scorer of a network of version 1."""
    return Scorer(version_1.score_packed, weights, Needs.TRACKING)


def _start_2(data: Weights) -> Policy:
    """Return the policy of a network of version 2."""
    return lambda view: scoring.score_asks(data, view).scores


def _scorer_2(data: Weights, rules: Rules) -> Scorer:
    """Return the scorer of a network of version 2."""
    return Scorer(scoring.score_packed, data, Needs.TRACKING)
