"""report.html, as a stranger meets it."""

import base64
import dataclasses

import pytest

import gofish_lab as gl
from gofish_lab.report import glossary, opening
from gofish_lab.store.reading import read_results
from gofish_lab.tournament.arenas import arena
from tests.processes import ROOT

NASTY = '</style></title><img src="x.png" onerror="alert(1)"> &amp; $x^2$ ' + "W" * 80


@pytest.mark.filterwarnings("error::UserWarning")
def test_the_page_in_a_browser(browser):
    bots = {NASTY: "casual", "Window": "memory(events=[1, 2, 3])"}
    config = {"name": "a", "title": NASTY, "description": NASTY, "bots": bots, "deals": 50}
    claim = {"text": NASTY, "above": 0}
    path = gl.run(config | {"field": ["random", "sharp"], "claim": [claim]}).report().resolve()
    page, requests, trouble = browser.new_page(offline=True), [], []
    page.on("request", lambda request: requests.append(request.url))
    page.on("dialog", lambda dialog: (trouble.append(dialog), dialog.dismiss()))
    page.goto(path.as_uri())

    written = {base64.b64encode(png.read_bytes()).decode() for png in path.parent.glob("*.png")}
    sources = page.eval_on_selector_all("img", "all => all.map(img => img.src.split(',')[1])")
    assert sorted(sources) == sorted(written) and len(written) == 5
    assert page.title() == page.inner_text("h1") == NASTY
    assert NASTY in page.locator("td").all_inner_texts()
    assert NASTY in page.locator("dt").all_inner_texts()

    for width in 1280, 768, 320:
        page.set_viewport_size({"width": width, "height": 700})
        page.reload()
        assert page.evaluate("document.documentElement.scrollWidth") == width
        # Figures have 200 dots an inch, and 10-point text.
        sizes = "all => all.map(img => img.clientWidth / img.naturalWidth * 200 * 10 / 72)"
        assert min(page.eval_on_selector_all("img", sizes)) > 11
    assert (set(requests), trouble) == ({path.as_uri()}, [])


def findings(folder):
    stored = read_results(folder)
    return opening.findings([stored], stored.estimates)


@pytest.mark.parametrize(
    ("name", "sentences"),
    [
        ("ladder", ["sharp has the highest strength in all 10", "chance explains in each"]),
        ("reproduce", ["Of 27 claims checked, 27 held."]),
        ("advice", ["No bot is the strongest throughout", "(against sharp, 2 players)", "behind"]),
        ("quantum-ladder", ["best_response has the highest strength in both", "in 1 of these"]),
        ("strong-bots-ablation", ["But it cannot be told apart from “No pond” or “No score”."]),
        ("strong-bots-search", ["only bot measured", "above par in 8 and below par in 4"]),
        ("strong-bots-trained", ["in the one setting that it played in", "Elsewhere the highest"]),
        ("memory-models", ["such as memory(turns=24) in 5"]),
        ("dry-pond", ["none is ranked"]),
    ],
)
def test_the_opening_says_who_is_strongest_and_how_surely(name, sentences):
    text = findings(ROOT / "results" / name)
    assert [sentence for sentence in sentences if sentence not in text] == []


def test_a_lead_that_is_noise_is_not_called_clear():
    config = {"bots": ["steady", "sharp"], "players": 4}
    few, many = (gl.run(config | {"name": str(n), "deals": n}) for n in (100, 50_000))
    assert few.comparisons.verdict[0] == "undecided"
    assert "cannot be told apart" in findings(few.path)
    assert "by more than chance explains" in findings(many.path)


def test_the_page_says_what_was_played():
    config = {"name": "a", "bots": {"Top": "sharp"}, "rules": "pairs(hand_size=4)", "deals": 30}
    text = " ".join(gl.run(config | {"players": 3}).report().read_text().split())
    for words in (
        "over 90 games of Go Fish",
        "every opponent is random",
        "Stands for sharp.",
        "two of a rank make a book and each player is dealt 4 cards",
    ):
        assert words in text


@pytest.mark.parametrize("game", ["classic", "quantum"])
def test_every_rule_switch_has_words(game):
    switches = {field.name for field in dataclasses.fields(arena(game).parse_rules("standard"))}
    assert switches <= {key.partition("=")[0] for key in glossary.SWITCHES}
