"""A spec for every built-in bot, so that a new one joins the tests that all must pass."""

from gofish_lab.classic.bots.registry import BUILT_IN
from tests.processes import ROOT

_WITH_PARAMETERS = {
    "memory": "memory(turns=9, half_life=4, capacity=5, attention=0.5)",
    "search": "search(rollouts=2)",
    "limit": "limit(bot=counter, events=9)",
    "learned": f"learned(path='{ROOT}/tests/fixtures/v1/policy.json')",
}
SPECS = {
    name: _WITH_PARAMETERS.get(name, name)
    for name in (usage.partition("(")[0] for usage in BUILT_IN)
}
