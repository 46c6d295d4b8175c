"""`grandmaster`: a policy for each table size, each of which mixes its asks."""

from collections.abc import Mapping
from functools import partial
from pathlib import Path

from gofish_lab.base.specs import Spec
from gofish_lab.classic.bots.learned import scoring
from gofish_lab.classic.bots.learned.network import Weights
from gofish_lab.classic.bots.learned.policy_file import fingerprint, read_policy
from gofish_lab.classic.bots.protocol import Bot, Policy, Scorer, Scores
from gofish_lab.classic.engine.rules import Rules
from gofish_lab.classic.views.batched import View
from gofish_lab.classic.views.packed import Needs

NAME = "grandmaster"
SIZES = (2, 3, 4)  # of the tables at which it trained

# At larger tables `master`'s policy is stronger than its own, so it plays that, slightly mixed.
_LARGE = 5
_LARGE_TEMPERATURE = 0.2


def file_for(players: int) -> Path:
    """Return the file of the policy that it plays at a table of some size."""
    stem = f"{NAME}-{players}" if players in SIZES else "master"
    return Path(__file__).with_name(f"{stem}.json")


def grandmaster() -> Bot:
    """Return the bot, from the policy files in this package."""
    networks = {size: read_policy(file_for(size)) for size in SIZES}
    networks[_LARGE] = read_policy(file_for(_LARGE))._replace(temperature=_LARGE_TEMPERATURE)
    data = {size: scoring.data_of(network) for size, network in networks.items()}
    logit_data = {
        size: scoring.data_of(network.scaled(1 / network.temperature)._replace(temperature=0.0))
        for size, network in networks.items()
    }
    return Bot(
        Spec(NAME),
        partial(_start, data),
        "-".join(map(fingerprint, networks.values())),
        spec=NAME,
        deduces=True,
        scorer=partial(_scorer, data),
        logits=partial(_scores, logit_data),
    )


# Do not rename these three: they are in the fingerprint of any user's object that holds this bot.


def _start(data: Mapping[int, Weights]) -> Policy:
    """Return its policy, for views of any table."""
    return partial(_scores, data)


def _scores(data: Mapping[int, Weights], view: View) -> Scores:
    """Return the scores of the network for a view's table size."""
    return scoring.score_asks(data[min(view.players, _LARGE)], view).scores


def _scorer(data: Mapping[int, Weights], rules: Rules, players: int) -> Scorer:
    """Return the scorer of the network for a table size."""
    return Scorer(scoring.score_packed, data[min(players, _LARGE)], Needs.BELIEFS)
