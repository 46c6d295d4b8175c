"""report.html, as a stranger meets it."""

import base64
import dataclasses
from pathlib import Path

import pytest

import gofish_lab as gl
from gofish_lab.report.pages import glossary, opening
from gofish_lab.report.pages.study import study_page
from gofish_lab.store.combining import combined
from gofish_lab.store.reading import read_results
from gofish_lab.tournament.arenas import arena
from tests.processes import ROOT

NASTY = '</style></title><img src="x.png" onerror="alert(1)"> &amp; $x^2$ ' + "W" * 80


@pytest.mark.slow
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
    sources = page.eval_on_selector_all(
        "img:visible", "all => all.map(img => img.src.split(',')[1])"
    )
    assert sorted(sources) == sorted(written) and len(written) == 5
    assert page.title() == page.inner_text("h1") == NASTY
    assert NASTY in page.locator("td").all_text_contents()
    assert NASTY in page.locator("dt").all_inner_texts()

    for width in 1280, 768, 320:
        page.set_viewport_size({"width": width, "height": 700})
        page.reload()
        assert page.evaluate("document.documentElement.scrollWidth") == width
        # Figures have 200 dots an inch, and 10-point text.
        sizes = "all => all.map(img => img.clientWidth / img.naturalWidth * 200 * 10 / 72)"
        assert min(page.eval_on_selector_all("img:visible", sizes)) > 11
    assert (set(requests), trouble) == ({path.as_uri()}, [])


def findings(*folders):
    studies = [read_results(Path(folder)) for folder in folders]
    return " ".join(study_page(studies, combined(studies)).findings)


@pytest.mark.parametrize(
    ("name", "sentences"),
    [
        ("ladder", ["sharp has the highest strength in all 10", "chance explains in each"]),
        ("reproduce", ["Of 27 claims checked, 27 held."]),
        (
            "advice",
            ["No bot is the strongest throughout", "highest in one (against sharp, 3 players)"],
        ),
        ("quantum-ladder", ["best_response has the highest strength in both", "in 1 of these"]),
        ("strong-bots-ablation", ["But it cannot be told apart from “No pond”."]),
        ("strong-bots-search", ["only bot measured", "above par in 8 and below par in 4"]),
        ("strong-bots-trained", ["in the one setting that it played in", "Elsewhere the highest"]),
        ("memory-models", ["in 4 of these. In the other one (2 players) it cannot be told apart"]),
        ("dry-pond", ["none is ranked"]),
        ("house-rules", ["The games contradict “No extra turn: memory buys almost nothing”."]),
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


def test_a_lead_is_judged_alike_whatever_was_compared():
    config = {"bots": ["sharp", "casual", "steady"], "players": 3, "deals": 20_000}
    results = gl.run(config | {"name": "a"})
    sharp, _, steady = results.summary.itertuples()
    assert sharp.ci_low < steady.ci_high and "sharp" not in {*results.comparisons.bot}
    assert "ahead of the next, steady" in findings(results.path)

    other_seed = gl.run(config | {"name": "b", "bots": "sharp", "seed": 1, "deals": 30_000})
    assert "ahead of the next, steady" in findings(other_seed.path, results.path)


def test_bots_that_share_a_name_between_studies_are_told_apart():
    for name, bot in ("v1", "casual"), ("v2", "sharp"):
        bots = {"Mine": bot, "M (a)": "memory(events=1)", "M (b)": "memory(events=2)"}
        gl.run({"name": name, "bots": bots, "deals": 500})
    studies = [read_results(Path("results", name)) for name in ("v1", "v2")]
    assert "measures 4 bots" in opening.what_was_played(studies, combined(studies))
    assert findings("results/v1", "results/v2").startswith("Mine in v2 has the highest")
    bots = study_page(studies, combined(studies)).terms["The bots"]
    words = {name: text.split(". ")[0] for name, text in bots.items()}
    assert words["Mine in v1"] == "Stands for casual"
    assert words["M (b)"] == "Stands for memory(events=2)"


def test_fixed_chairs_and_a_run_that_fell_short_are_owned_up_to():
    lineups = [["sharp", "steady"], ["steady", "sharp"], ["sharp", "sharp", "random"]]
    config = {"name": "a", "lineup": lineups, "seatings": "fixed", "deals": 200}
    results = gl.run(config | {"stop": {"within": 0.1}})
    text = findings(results.path)
    assert "may be the chair's" in text and "deals ran out" in text
    assert "steady from chair 1" in repr(results) and "any order" not in repr(results)


@pytest.mark.usefixtures("no_figures")
def test_the_page_says_what_was_played():
    config = {"name": "a", "bots": {"Top": "sharp"}, "rules": "pairs(hand_size=4)", "deals": 30}
    text = " ".join(gl.run(config | {"players": 3}).report().read_text().split())
    for words in (
        "in 90 games of Go Fish",
        "against copies of random",
        "every opponent is random",
        "Stands for sharp.",
        "two of a rank make a book and each player is dealt 4 cards",
    ):
        assert words in text


@pytest.mark.parametrize("game", ["classic", "quantum"])
def test_every_rule_switch_has_words(game):
    switches = {field.name for field in dataclasses.fields(arena(game).parse_rules("standard"))}
    assert switches <= {key.partition("=")[0] for key in glossary.SWITCHES}


IN_VIEW = """cell => {
    const box = cell.getBoundingClientRect();
    return cell.contains(document.elementFromPoint(box.x + box.width / 2, box.y + box.height / 2));
}"""


@pytest.mark.slow
@pytest.mark.parametrize("width", [1280, 360])
def test_a_tables_header_and_row_names_stay_in_view(browser, no_figures, width):
    path = gl.load(ROOT / "results/house-rules").report("out").resolve()
    page = browser.new_page(viewport={"width": width, "height": 700})
    page.goto(path.as_uri())
    last = page.locator("#table-strength tr").last
    last.locator("td").last.evaluate("cell => cell.scrollIntoView({block: 'end', inline: 'end'})")
    head = page.locator("#table-strength th").last
    assert head.inner_text() == "4 players"
    names = last.locator("td:not(.number):visible")
    assert " ".join(names.all_inner_texts()).split() == ["australian_fish", "sharp"]
    assert all(cell.evaluate(IN_VIEW) for cell in (head, *names.all(), last.locator("td").last))

    assert not page.is_visible("#table-games") and page.is_visible("#table-claims")
    page.click("summary:has-text('Per game')")
    assert page.is_visible("#table-games")
    assert page.evaluate("document.documentElement.scrollWidth") == width
