"""`check-bot`, on every built-in bot and on bots that should fail it."""

import re

import pytest

import gofish_lab as gl
from tests.classic.built_in import SPECS


@pytest.mark.parametrize("name", SPECS)
def test_every_built_in_bot_passes_the_check(name):
    assert gl.check_bot(SPECS[name], players=3) is None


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
