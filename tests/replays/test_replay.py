import re

import numpy as np
import pytest
from playwright.sync_api import expect

import gofish_lab as gl
from gofish_lab.classic.engine.rules import Rules
from gofish_lab.replays.viewer import recording_of
from tests.classic import model

BOTS = {"bots": ["casual", "counter"], "players": 3, "rules": "pairs"}
LINEUP = {"lineup": ["sharp", "random", "steady"]}


@pytest.mark.parametrize("config", [BOTS, LINEUP])
def test_a_replay_has_exactly_the_outcome_that_was_scored(config):
    results = gl.run(config | {"name": "a", "seed": 3, "deals": 3, "per_game": True}, jobs=1)
    for (row, deal, seating), scored in results.games.groupby(["row", "deal", "seating"]):
        game = gl.replay(results, row=row, deal=deal, seating=seating)
        assert (game.bots, game.books) == (scored.bot.tolist(), scored.books.tolist())
        assert game.shares == scored.share.tolist()
        assert (game.events.kind == "ask").sum() == scored.asks.sum()


def test_a_match_and_its_stored_results_name_the_same_game(cli):
    gl.run(BOTS | {"name": "a", "deals": 9}, jobs=1)
    stored = cli("replay", "results/a", "--row", 0, "--deal", 8, "--chair", 2)
    direct = cli("replay", "casual", "--players", 3, "--rules", "pairs", "--deal", 8, "--chair", 2)
    assert stored == direct
    assert "casual (2) asks" in stored.out
    assert "1  counter against random" in cli("replay", "results/a").err
    assert cli("replay", "results/a", "--row", 0, "--deal", 9).code == 2


def test_a_changed_bot_is_not_passed_off_as_the_stored_one(write):
    write("study/mine.py", "def bot(view):\n    return view.legal")
    results = gl.run(write("study/a.toml", 'bots = "mine.py:bot"\ndeals = 1'), jobs=1)
    assert gl.replay(results).bots == ["mine.py:bot", "random"]
    write("study/mine.py", "def bot(view):\n    return view.knowledge()")
    with pytest.raises(gl.UsageError, match="has changed"):
        gl.replay(results)


@pytest.mark.slow
def test_the_viewer_in_a_browser(tmp_path, browser):
    def bot(view):
        return view.knowledge()

    bot.__name__ = "</script><script>alert(1)</script>"
    game = gl.replay(gl.limit(bot, events=3), "sharp", players=3)
    game.to_html("game.html")
    frames, requests, trouble = recording_of(game).frames, [], []
    page = browser.new_page(offline=True)
    page.on("request", lambda request: requests.append(request.url))
    page.on("pageerror", lambda error: trouble.append(error))
    page.on("dialog", lambda dialog: (trouble.append(dialog), dialog.dismiss()))
    page.goto((tmp_path / "game.html").as_uri())
    assert bot.__name__ in page.inner_text("#seats")
    assert page.locator(".card:not(.back)").count() == 52

    for _ in range(11):
        page.keyboard.press("ArrowRight")
    page.click("#next"), page.click("#back"), page.keyboard.press("ArrowLeft")
    assert page.inner_text("#status").startswith("Ask 10 of")
    marks = ["✗–✓"[fact + 1] for facts in frames[10].knowledge for fact in facts]
    assert page.locator("#panel td").all_inner_texts() == marks

    page.select_option("#eyes", "0")
    assert page.locator(".card:not(.back)").count() == sum(frames[10].hands[0])
    assert page.locator("#log li:not(.forgotten)").count() == 3
    assert page.locator("#panel td").all_inner_texts() != marks
    draws = [line for line in page.locator("#log li").all_inner_texts() if ") draws" in line]
    assert all(line.endswith("a card.") == line.startswith("sharp") for line in draws)

    assert "too old for the memory" in page.inner_text("#struck")
    before = page.inner_text("body")
    page.reload()
    assert (page.inner_text("body"), requests.pop()) == (before, requests[0])

    page.set_viewport_size({"width": 320, "height": 568})
    page.keyboard.press("End")
    page.locator("#log").scroll_into_view_if_needed()
    for part in "#latest", "#status":
        expect(page.locator(part)).to_be_in_viewport(ratio=1)
    assert page.inner_text("#latest").endswith(page.locator("#log li").last.inner_text())
    assert page.evaluate("document.documentElement.scrollWidth") == 320
    for number in page.locator(".number").all():
        number.scroll_into_view_if_needed()
        expect(number).to_be_in_viewport(ratio=0.9)
    assert re.fullmatch(
        r"\d+ books?:(\s\w+s)+", page.locator(".books:has(.book)").first.inner_text()
    )
    assert str(game).splitlines()[-1] in page.inner_text("#status")

    careless = gl.replay("sharp", "memory(attention=0.3)", players=4)
    careless.to_html("careless.html")
    assert requests.pop() == (tmp_path / "game.html").as_uri()
    page.goto((tmp_path / "careless.html").as_uri())
    plain = model.play(Rules(), [{}, *[{"attention": 0.3}] * 3], 0, 0, 0)
    asks = [event[1:4] for event in plain.log if event[0] == gl.ASK][:40]
    plain = model.Game(Rules(), 4, model.shuffled(0, 0))
    plain.key = model.stream(0, 0, 1)
    for _, target, rank in asks:
        plain.ask(target, rank), page.keyboard.press("ArrowRight")
    page.select_option("#eyes", "2")
    beliefs = np.ravel(plain.beliefs(2, attention=0.3))
    is_false = beliefs * np.where(np.ravel(model.grid(plain.hands)) > 0, 1, -1) < 0
    shown = page.locator("#panel td").all_inner_texts()
    assert [{"✓": 1, "✗": -1}.get(mark[0], 0) for mark in shown] == beliefs.tolist()
    assert [mark.endswith("!") for mark in shown] == is_false.tolist() != [False] * 52
    in_play = np.sum(model.grid(plain.books), axis=0) == 0
    is_lost = (np.ravel(plain.knowledge() * in_play) != 0) & (beliefs == 0)
    assert [mark.startswith("(") for mark in shown] == is_lost.tolist() != [False] * 52
    assert page.locator("#log .missed").count() == sum(
        event[0] == gl.ASK and 2 not in event[1:3] and plain.luck(2, n)[0] > 0.3
        for n, event in enumerate(plain.log)
    )

    page.set_content(game._repr_html_())
    assert page.frame_locator("iframe").locator("#status").inner_text().startswith("Ask 0")

    assert (requests, trouble) == ([(tmp_path / "careless.html").as_uri()], [])


@pytest.mark.slow
def test_a_long_name_is_read_in_full_without_hovering(browser, tmp_path):
    def bot(view):
        return view.legal

    bot.__name__ = "a_very_long_name_" * 5 + "\x07end"
    gl.replay(bot, "casual").to_html("game.html")
    page = browser.new_page(viewport={"width": 320, "height": 568})
    page.goto((tmp_path / "game.html").as_uri())
    name = page.locator("#seats .name").first
    assert name.inner_text() == "a_very_long_name_" * 5 + "end"
    lines = name.evaluate("name => [...name.lastChild.getClientRects()].map(line => line.right)")
    assert len(lines) > 1 and max(lines) <= 320
