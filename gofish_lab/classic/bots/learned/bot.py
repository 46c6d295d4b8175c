"""Trained policies as bots."""

import os
from functools import partial
from pathlib import Path

from gofish_lab.base.errors import UsageError
from gofish_lab.base.specs import Spec
from gofish_lab.classic.bots.learned.network import Weights, score_asks, score_packed
from gofish_lab.classic.bots.learned.policy_file import read_policy, weights_checksum
from gofish_lab.classic.bots.protocol import Bot, Policy, Scorer
from gofish_lab.classic.engine.rules import Rules
from gofish_lab.classic.views.packed import Needs

EXPERT = Path(__file__).with_name("expert.json")


def expert() -> Bot:
    return _bot("expert", read_policy(EXPERT), "expert")


def learned_from_spec(spec: Spec, base: Path) -> Bot:
    path = spec.checked(["path"]).get("path")
    if path is None:
        raise UsageError("learned needs a file, as in learned(path=policy.json)")
    return learned_from_file(str(path), base)


def learned_from_file(path: str, base: Path) -> Bot:
    file = base / os.path.expanduser(path)  # noqa: PTH111 - pathlib's raises on ~unknown
    name, spec = (str(Spec("learned", {"path": str(p)})) for p in (path, file.resolve()))
    return _bot(name, read_policy(file), spec)


def _bot(name: str, weights: Weights, spec: str) -> Bot:
    start, scorer = partial(_start, weights), partial(_scorer, weights)
    return Bot(name, start, weights_checksum(weights), spec=spec, deduces=True, scorer=scorer)


def _scorer(weights: Weights, rules: Rules) -> Scorer:
    return Scorer(score_packed, weights, Needs.TRACKING)


def _start(weights: Weights) -> Policy:
    return lambda view: score_asks(weights, view).scores
