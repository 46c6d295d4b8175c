"""Trained policies as bots."""

import os
from dataclasses import replace
from functools import partial
from pathlib import Path

from gofish_lab.base.errors import UsageError
from gofish_lab.base.specs import Spec, parse_spec
from gofish_lab.classic.bots.learned import grandmaster, scoring, version_1
from gofish_lab.classic.bots.learned.network import Network, Weights, flat
from gofish_lab.classic.bots.learned.policy_file import fingerprint, read_policy
from gofish_lab.classic.bots.protocol import Bot, Policy, Scorer, Scores
from gofish_lab.classic.engine.rules import Rules
from gofish_lab.classic.views.batched import View
from gofish_lab.classic.views.packed import Needs

SHIPPED = {name: Path(__file__).with_name(f"{name}.json") for name in ("expert", "master")}
MAX_SKILL = 1000


def shipped(name: str) -> Bot:
    """Return `expert` or `master`, from the policy file in this package."""
    return bot_of(read_policy(SHIPPED[name]), name, name)


def master_from_spec(spec: Spec) -> Bot:
    """Return `master`, which with a skill draws its ask from the softmax of skill × its scores."""
    skill = spec.checked(["skill"]).get("skill")
    if skill is None:
        return shipped("master")
    if isinstance(skill, bool) or not (isinstance(skill, int | float) and abs(skill) <= MAX_SKILL):
        raise UsageError(
            f"skill must be a number from -{MAX_SKILL} to {MAX_SKILL}, not {skill!r:.40}"
        )
    label = Spec("master", {"skill": int(skill) if skill == int(skill) else skill})
    scaled = read_policy(SHIPPED["master"]).scaled(skill + 0.0)
    bot = bot_of(scaled._replace(temperature=1.0), "master", str(label))
    return replace(bot, label=label, logits=partial(_scores, scoring.data_of(scaled)))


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


def network_behind(bot: Bot, players: int) -> Network | None:
    """Return the network that `grandmaster` or a user's policy plays at a table, or else None."""
    if bot.code or not bot.spec:
        return None
    spec = parse_spec(bot.spec)
    if spec.name == "learned":
        return read_policy(Path(str(spec.params["path"])))
    if spec.name == grandmaster.NAME:
        return read_policy(grandmaster.file_for(players))
    return None


def bot_of(network: Network, name: str, spec: str | None = None) -> Bot:
    """Return a bot that plays a network, through the kernel for its version."""
    if network.version == 1:
        weights = flat(network.layers).reshape(version_1.SHAPE)
        start, scorer = partial(_start, weights), partial(_scorer, weights)
    else:
        data = scoring.data_of(network)
        start, scorer = partial(_start_2, data), partial(_scorer_2, data)
    return Bot(Spec(name), start, fingerprint(network), spec=spec, deduces=True, scorer=scorer)


def _scores(data: Weights, view: View) -> Scores:
    """Return a network's scores, which are -inf for each ask that it never makes."""
    return scoring.score_asks(data, view).scores


# Do not rename these four: they are in the fingerprint of any user's object that holds such a bot.


def _start(weights: Weights) -> Policy:
    """Return the policy of a network of version 1."""
    return partial(version_1.score_asks, weights)


def _scorer(weights: Weights, rules: Rules, players: int) -> Scorer:
    """Return the scorer of a network of version 1."""
    return Scorer(version_1.score_packed, weights, Needs.BELIEFS)


def _start_2(data: Weights) -> Policy:
    """Return the policy of a network of version 2."""
    return partial(_scores, data)


def _scorer_2(data: Weights, rules: Rules, players: int) -> Scorer:
    """Return the scorer of a network of version 2."""
    return Scorer(scoring.score_packed, data, Needs.BELIEFS)
