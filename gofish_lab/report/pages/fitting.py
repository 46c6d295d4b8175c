"""The page of fitted players."""

from collections.abc import Sequence

from gofish_lab import __version__
from gofish_lab.base.text import counted
from gofish_lab.report.figures.fitting import hit_rate_chart
from gofish_lab.report.pages.glossary import PARAMETERS
from gofish_lab.report.pages.page import Exhibit, Page
from gofish_lab.report.tables import fitting as tables
from gofish_lab.research.fitting.fitter import PlayerFit

_METHOD = [
    "Each model is a bot, which prefers asks that it knows will hit unless it is a user's own. Its "
    "likelihood is the chance that it would have made the player's asks, with the player's cards. "
    "Each model's parameters are those that make that chance highest, and the intervals are from "
    "the profile likelihood. AIC then charges each model for its parameters, and ΔAIC is how far "
    "it is behind the best. The best of these models need not be a good one: they are simple, "
    "and have not been tried on people. An estimate from under a dozen games is rough.",
    "A fact is that one opponent holds one rank, or lacks it. "
    "A known hit is an ask that the public events show will succeed. The figure gives each model's "
    "chance of taking one in the player's own positions, given the player's asks until then.",
]


def fitting_page(players: Sequence[PlayerFit], seed: int) -> Page:
    """Return the page of one fitted player, or of several."""
    who = players[0].player if len(players) == 1 else counted(len(players), "player")
    asks = counted(sum(found.asks for found in players), "ask")
    models: list[Exhibit] = [
        (f"models-{number}", tables.models_table(found)) for number, found in enumerate(players, 1)
    ]
    lead: list[Exhibit] = [("players", tables.players_table(players))]
    if len(players) == 1:
        lead = [("models", models.pop()[1])]
    rates = tables.hit_rate_rows(players)
    if rates:
        lead.append(("known-hits", hit_rate_chart(players)))
    names = dict.fromkeys(name for fit in players[0].fits for name in fit.parameters)
    return Page(
        name="fit",
        title=f"Models of the memory of {who}",
        intro=[f"This report fits {len(players[0].fits)} models to {asks} in Go Fish by {who}."],
        findings=[
            f"{found.player}: {' '.join(tables.conclusions(found))} "
            f"As a bot, the best is {found.fits[0].bot.name}."
            for found in players
        ],
        lead=lead,
        more=models,
        method=_METHOD,
        terms={
            "The parameters of a bot": {
                name: f"{PARAMETERS[name].capitalize()}." for name in names if name in PARAMETERS
            }
        },
        manifests=[],
        made={"seed": seed, "gofish-lab": __version__},
        data={
            "fits": tables.fit_rows(players),
            "known-hits": rates,
        },
    )
