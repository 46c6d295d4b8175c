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
    return bot_of(read_policy(SHIPPED[name]), name, name)


def learned_from_spec(spec: Spec, base: Path) -> Bot:
    path = spec.checked(["path"]).get("path")
    if path is None:
        raise UsageError("learned needs a file, as in learned(path=policy.json)")
    return learned_from_file(str(path), base)


def learned_from_file(path: str, base: Path) -> Bot:
    file = base / os.path.expanduser(path)  # noqa: PTH111 - pathlib's raises on ~unknown
    label, spec = (Spec("learned", {"path": str(p)}) for p in (path, file.resolve()))
    return replace(bot_of(read_policy(file), "learned", str(spec)), label=label)


def network_behind(bot: Bot) -> Network | None:
    """Of a bot that was read from a user's policy file."""
    spec = parse_spec(bot.spec) if bot.spec and not bot.code else None
    return read_policy(Path(str(spec.params["path"]))) if spec and spec.name == "learned" else None


def bot_of(network: Network, name: str, spec: str | None = None) -> Bot:
    if network.version == 1:
        weights = flat(network.layers).reshape(version_1.SHAPE)
        start, scorer = partial(_start, weights), partial(_scorer, weights)
    else:
        data = scoring.data_of(network)
        start, scorer = partial(_start_2, data), partial(_scorer_2, data)
    return Bot(Spec(name), start, fingerprint(network), spec=spec, deduces=True, scorer=scorer)


# The names of these four are in the fingerprint of any user's object that holds such a bot.


def _start(weights: Weights) -> Policy:
    return partial(version_1.score_asks, weights)


def _scorer(weights: Weights, rules: Rules) -> Scorer:
    return Scorer(version_1.score_packed, weights, Needs.TRACKING)


def _start_2(data: Weights) -> Policy:
    return lambda view: scoring.score_asks(data, view).scores


def _scorer_2(data: Weights, rules: Rules) -> Scorer:
    return Scorer(scoring.score_packed, data, Needs.TRACKING)
