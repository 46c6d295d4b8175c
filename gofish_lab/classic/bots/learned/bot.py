"""Trained policies as bots."""

import os
from functools import partial
from pathlib import Path

from gofish_lab.base.errors import UsageError
from gofish_lab.base.specs import Spec
from gofish_lab.classic.bots.learned.network import Weights, score_asks
from gofish_lab.classic.bots.learned.policy_file import read_policy, weights_checksum
from gofish_lab.classic.bots.protocol import Bot, Policy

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
    return Bot(name, partial(_start, weights), weights_checksum(weights), spec=spec)


def _start(weights: Weights) -> Policy:
    return lambda view: score_asks(weights, view).scores
