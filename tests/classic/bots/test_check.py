"""`check-bot`, on every built-in bot and on bots that should fail it."""

import re

import pytest

import gofish_lab as gl
from gofish_lab.classic.bots.registry import BUILT_IN
from tests.processes import ROOT

EXAMPLES = {
    "memory": "memory(turns=2)",
    "search": "search(rollouts=1)",
    "limit": "limit(bot=counter, events=9)",
    "learned": f"learned(path='{ROOT}/tests/fixtures/v1/policy.json')",
}


@pytest.mark.parametrize("name", [usage.partition("(")[0] for usage in BUILT_IN])
def test_every_built_in_bot_passes_the_check(name):
    assert gl.check_bot(EXAMPLES.get(name, name), players=3) is None


@pytest.mark.parametrize(
    ("body", "check"),
    [
        ("view.hand", "output"),
        ("np.random.default_rng().random(view.legal.shape)", "determinism"),
        ("view.hand[:1, None, :]", "independence"),
    ],
)
def test_the_check_catches(cli, write, body, check):
    write("mine.py", f"import numpy as np\ndef bot(view):\n    return {body}")
    ran = cli("check-bot", "mine.py:bot", "--players", 2)
    assert (ran.code, re.findall(r"FAIL +(\w+)", ran.out)) == (1, [check])
    with pytest.raises(AssertionError, match=check):
        gl.check_bot("mine.py:bot", players=2)
