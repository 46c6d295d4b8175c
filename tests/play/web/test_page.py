"""The page in Chromium, against the real command."""

import contextlib
import json
import re
import shutil
import signal
from collections import Counter
from pathlib import Path

import psutil
import pytest
from playwright.sync_api import expect

import gofish_lab as gl
from gofish_lab.classic.engine.rules import RANK_NAMES
from gofish_lab.classic.wording.words import PLURALS
from tests.classic import model
from tests.play.people import Person, modelled, next_ask, saves
from tests.processes import ROOT, started

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("page")]

PATIENCE = 120_000  # milliseconds, as the server may be compiling
expect.set_options(timeout=PATIENCE)


@contextlib.contextmanager
def serving(*args):
    with started("play", "--web", "--no-browser", *args) as process:
        yield process, process.stdout.readline().split()[-1]


@pytest.fixture
def new_tab(browser):
    """No tab may raise an error, open an alert or load from elsewhere."""
    trouble = []

    def new_tab(address, **options):
        page = browser.new_page(**options)
        page.set_default_timeout(PATIENCE)
        page.on("pageerror", lambda error: trouble.append(error))
        page.on("dialog", lambda dialog: (trouble.append(dialog), dialog.dismiss()))
        page.on("request", lambda r: r.url.startswith("http://127.0.0.1:") or trouble.append(r))
        page.goto(address)
        return page

    yield new_tab
    assert trouble == []


def is_my_turn(page):
    page.wait_for_selector("#hint:visible, #result:visible")
    return not page.is_visible("#result")


def pick(page, how="click"):
    """Pick the rank of the next ask, and return its opponent."""
    seat, rank = next_ask()
    getattr(page.locator(f".rank[data-rank='{rank}']"), how)()
    return page.locator("#opponents .seat").nth(seat - 1)


@contextlib.contextmanager
def answered(page):
    lines = page.locator("#log li").count()
    yield
    page.locator("#log li").nth(lines).wait_for()


def own_asks():
    saved = (saves() or saves("past"))[0]
    return sum(event[:2] == (gl.ASK, saved["chair"]) for event in modelled(saved).log)


def test_a_daily_deal_by_mouse_and_all_that_follows_it(new_tab, cli):
    with serving("--date", "2027-01-02") as (_, address):
        page = new_tab(address)
        expect(page.locator("#panel")).to_be_visible()
        expect(page.get_by_label("Sounds")).not_to_be_checked()
        page.get_by_label("Sounds").check()
        page.uncheck("#set-panel"), page.select_option("#set-pace", "instant")
        page.focus("#set-pace"), page.keyboard.type("sh")
        expect(page.locator("#set-pace")).to_have_value("instant")
        expect(page.locator(".hinted")).to_have_count(2)
        assert page.inner_text("#prompt").startswith("Master would ask sharp (")
        hand = modelled(saves()[0]).hands[0]
        lacked = next(rank for rank in (0, 10, 11, 12) if not model.grid([hand])[0][rank])
        pick(page), page.keyboard.type(RANK_NAMES[lacked])
        expect(page.locator("#prompt")).to_contain_text(f"You hold no {PLURALS[lacked]}")
        expect(page.locator("[aria-pressed=true]")).to_have_count(0)
        made = 0
        while is_my_turn(page):
            with answered(page):
                pick(page).dblclick()
            made += 1
        assert own_asks() == made
        outcome = page.inner_text("#outcome")

        page.reload()
        expect(page.locator("#outcome")).to_have_text(outcome)
        expect(page.locator("#panel")).to_be_hidden()
        expect(page.locator("#levels tr")).to_have_count(8)
        levels = page.locator("#levels tr").all_inner_texts()
        with page.expect_download() as download:
            page.click("#transcript")
        assert gl.position(download.value.path()).mover is None
        page.click("#review"), page.click("#review-list a >> nth=1")
        assert page.inner_text("#status").endswith("You to ask.")
        page.select_option("#eyes", "-1"), page.click("#first")
        assert page.locator(".card:not(.back)").count() == 52
        page.click("text=Back to the game")
        expect(page.locator("#review-list a").nth(1)).to_be_visible()
        expect(page.locator("#review-list a").nth(1)).to_be_focused()
        page.click("nav >> text=Record")
        expect(page.locator("#record-table tr").first).to_have_text("recorddaily")

        asks = saves("past")[0]["asks"]
        told = cli("play", "--date", "2027-01-02", typed=Person()).out
        assert saves("past")[0]["asks"] == asks
        assert all(" ".join(row.split()) in " ".join(told.split()) for row in levels)

        Path("data/notes.txt").touch()
        page.click("#reset"), page.keyboard.press("Enter")
        assert len(saves("record")) == 1
        page.click("#reset"), page.click("#yes")
        expect(page.locator("#no-games")).to_be_visible()
        assert [path.name for path in Path("data").rglob("*.*")] == ["notes.txt"]


def test_a_game_by_keyboard_and_one_by_touch_on_a_small_phone(new_tab):
    with serving() as (_, address):
        page = new_tab(address)
        expect(page.locator("#bots")).to_contain_text("Remembers the last 20 turns")
        for keys in "Tab", "ArrowRight", "Tab", "3", "Tab", "c", "Tab", "Tab", "Enter":
            page.keyboard.press(keys)
        page.get_by_label("The deck has").fill("3"), page.keyboard.press("Enter")
        expect(page.locator("#refusal")).to_contain_text("need 15 cards")
        page.get_by_label("Empty hand a").select_option(index=2)
        page.get_by_label("refills at once").check(), page.click("#deal")
        expect(page.locator("#refusal")).to_contain_text("to draw and pass; untick “An empty hand")
        page.get_by_label("refills at once").uncheck()
        page.get_by_label("The deck has").fill("8"), page.keyboard.press("Enter")
        page.wait_for_selector("#felt")
        assert (saves()[0]["bots"], saves()[0]["rules"]) == (
            ["counter", "steady"],
            "pairs(empty_hand=draw_and_pass, ranks=8)",
        )
        made = 0
        while not page.is_visible("#result"):
            page.keyboard.press("s")
            if is_my_turn(page):
                seat, rank = next_ask()
                with answered(page):
                    if made % 2:
                        page.keyboard.type(f"{RANK_NAMES[rank]}{' ' * (made % 4 == 1)}{seat + 1}")
                        assert own_asks() == made
                        page.keyboard.press("Enter")
                    else:
                        while page.get_attribute(":focus", "data-rank") != str(rank):
                            page.keyboard.press("ArrowRight")
                        for key in "Enter", *["Tab"] * (seat - 1), "Space":
                            page.keyboard.press(key)
                made += 1
        assert own_asks() == made
        expect(page.locator("#outcome")).to_be_focused()
        assert page.inner_text("#outcome") in page.text_content("#announcer")

        small = {"width": 320, "height": 568}
        page = new_tab(f"{address}#new", viewport=small, has_touch=True, color_scheme="dark")
        page.select_option("#players", "6"), page.select_option("#preset", "standard")
        page.tap("#deal"), page.select_option("#set-pace", "instant")
        assert is_my_turn(page)
        with answered(page):
            pick(page, "tap").tap()
        page.evaluate("scrollTo(0, 0)")
        for part in "#opponents", "#pond", "#own", "#log":
            expect(page.locator(part)).to_be_in_viewport(ratio=0.9)
        assert page.evaluate("document.documentElement.scrollWidth") == 320
        page.set_viewport_size({"width": 640, "height": 360})
        expect(page.locator("#log")).to_be_in_viewport(ratio=1)


def test_a_released_save_survives_a_reload_a_second_tab_and_a_killed_server(new_tab):
    shutil.copytree(ROOT / "tests/fixtures/v1/data", "data")
    with serving() as (process, address):
        (listener,) = psutil.Process(process.pid).net_connections()
        assert listener.laddr.ip == "127.0.0.1"
        first, second = new_tab(address), new_tab(address)
        expect(first.locator(".rank")).to_have_text(["10", "J", "K"])
        first.clock.install(), first.clock.pause_at("2100-01-01")
        stale, before = pick(second), own_asks()
        while first.is_visible("#hint"):
            with answered(first):
                pick(first).click()
            before += 1
        asks = len(saves()[0]["asks"])
        with answered(first):
            first.clock.run_for(1500)
        assert len(saves()[0]["asks"]) == asks + 1  # The bots' asks come one at a time.
        log = first.inner_text("#log")
        first.reload()
        expect(first.locator("#log")).to_have_text(log, use_inner_text=True)
        first.close()

        stale.click()
        expect(second.locator("#prompt")).to_contain_text("Your ask was not made")
        second.keyboard.press("s")
        assert (is_my_turn(second), own_asks()) == (True, before)
        log = second.inner_text("#log")
        process.kill(), process.wait()
        pick(second).click()
        expect(second.get_by_role("alert")).to_contain_text("The server is not answering")

    with serving("--port", listener.laddr.port) as (process, address):
        second.click("#retry")
        expect(second.get_by_role("alert")).to_contain_text("This address is out of date")
        second.goto(address)
        expect(second.locator("#log")).to_have_text(log, use_inner_text=True)
        process.send_signal(signal.SIGINT)
        assert process.communicate()[0].endswith("Your games are saved.\n")
        assert process.wait() == 0


def test_a_faulty_bot_with_markup_in_its_name(new_tab, write):
    name = "<script>alert(1)<img src x>.py"
    write(name, "def bot(view):\n    raise ValueError(f'I hold {view.hand}')")
    options = "--chair", 1, "--rules", "standard(ranks=3, hand_size=2)", "--seed", 1
    with serving(f"{name}:bot", *options) as (process, address):
        page = new_tab(address)
        page.click("#skip")
        expect(page.get_by_role("alert")).to_contain_text(f"The bot {name}:bot failed")
        assert not re.search("I hold|seed|Traceback", page.inner_text("body"))
        write(name, "def bot(view):\n    return view.knowledge()")
        page.click("#retry"), page.select_option("#set-pace", "instant")
        while is_my_turn(page):
            with answered(page):
                pick(page).click()
        for link, place in [
            ("#replay", "#seats"),
            ("text=Back to the game", "#opponents"),
            ("nav >> text=Record", "#past"),
            ("nav >> text=New game", "#bots"),
        ]:
            page.click(link)
            expect(page.locator(place)).to_contain_text(name)
            assert page.locator("img").count() == 0
        process.kill()
        assert "ValueError: I hold" in process.communicate()[1]


def deal_hand(*ranks):
    """Rearrange the latest save's deck, so that chair 0 of three holds these five ranks."""
    saved = saves()[0]
    rest = Counter(saved["deck"]) - Counter(ranks)
    deck = [rank for taken in range(4) for rank in range(13) if rest[rank] > taken]
    for place, rank in enumerate(ranks):
        deck.insert(3 * place, rank)
    Path(f"data/games/{saved['id']}.json").write_text(json.dumps(saved | {"deck": deck}))


# The hand is 2 3 10 J K. A key in braces is pressed, and `click` is a click on the kings.
TYPED = {
    "click 23": (2, "2"),
    "K23": (2, "2"),
    "K3": (2, "K"),
    "k {Space} 2": (1, "K"),
    "103": (2, "10"),
    "T2": (1, "10"),
    "32": (1, "3"),
    "QJ3": (2, "J"),
    "click 3": None,
    "click 52": None,
    "click Q": None,
    "Q2": None,
    "K2Q": None,
    "K4": None,
    "K1": None,
    "12": None,
    "02": None,
    "K2 {Backspace}": None,
    "K2H": None,
    "K {Escape} 3": None,
}


def test_keys_make_only_the_ask_that_was_typed(new_tab):
    with serving("sharp", "--players", 3, "--chair", 0) as (_, address):
        deal_hand(1, 2, 9, 10, 12)
        page = new_tab(address)
        expect(page.locator(".rank")).to_have_text(["2", "3", "10", "J", "K"])
        page.evaluate(NO_ASK_ARRIVES)
        for keys, meant in TYPED.items():
            for part in keys.split():
                if part == "click":
                    page.click("[data-name=K]")
                elif part.startswith("{"):
                    page.keyboard.press(part.strip("{}"))
                else:
                    page.keyboard.type(part)
            page.keyboard.press("Enter")
            page.wait_for_selector("#felt:not([aria-busy=true])")
            asks = [
                (ask["seat"], RANK_NAMES[ask["rank"]]) for ask in page.evaluate("asks.splice(0)")
            ]
            assert asks == ([meant] if meant else []), keys
            page.keyboard.press("Escape")


# Each ask is noted, and answered with the table as it stands.
NO_ASK_ARRIVES = """() => {
    const send = window.fetch;
    window.asks = [];
    window.fetch = (path, options) => {
        if (path.endsWith("/ask")) asks.push(JSON.parse(options.body));
        return send(path.replace(/ask$/, "look"), options);
    };
}"""


def test_on_a_small_screen_the_hint_the_focus_and_the_names_stay_in_sight(new_tab):
    bots = [f"memory(half_life=4, events={events})" for events in range(10, 15)]
    with serving(*bots, "--chair", 0, "--rules", "australian", "--seed", 3) as (_, address):
        page = new_tab(address, viewport={"width": 320, "height": 300})
        expect(page.locator(".rank:focus")).to_be_in_viewport(ratio=0.99)
        page.click(".rank >> nth=-1"), page.click("#hint")
        expect(page.locator(".rank.hinted")).to_be_focused()
        expect(page.locator("[aria-pressed=true]")).to_have_count(0)
        page.click(".rank.hinted")
        expect(page.locator(".seat.hinted")).to_be_focused()
        expect(page.locator("#prompt")).to_contain_text("The hint is memory(half_li")
        for key in "ArrowRight", "Escape", "Enter", "Enter", "s":
            expect(page.locator(":focus")).to_be_in_viewport(ratio=0.99)
            page.keyboard.press(key)
        expect(page.locator(".hinted")).to_have_count(0)
        expect(page.locator(".rank:focus")).to_be_in_viewport(ratio=0.99)
        ends = page.locator(".shared:not(:empty) + span")
        assert ends.all_inner_texts() == [f"{events})" for events in range(10, 15)] * 2
        assert ends.evaluate_all("ends => ends.every(end => end.scrollWidth <= end.clientWidth)")
        page.click("nav >> text=New game"), page.click("text=Give up…")
        expect(page.locator("#question")).to_contain_text("It will not count")


def test_the_record_answers_how_good_my_memory_is(cli, new_tab):
    for seed in range(10):
        cli("play", "random", "--players", 3, "--seed", seed, typed=Person())
    with serving() as (_, address):
        page = new_tab(f"{address}#record", viewport={"width": 320, "height": 640})
        page.get_by_role("button", name="How good is my memory?").click()
        expect(page.locator("#memory")).to_contain_text("Fitting models")
        expect(page.locator("#memory > p").first).to_contain_text("you forget nothing")
        expect(page.locator("#memory tr")).to_have_count(8)
        assert page.locator("#memory .wide").evaluate("e => e.scrollWidth <= e.clientWidth")


def test_the_slider_sets_masters_skill_and_is_remembered(new_tab):
    with serving() as (_, address):
        page = new_tab(address, viewport={"width": 320, "height": 700})
        page.select_option("#players", "3")
        slider = page.get_by_label("Skill of player 3")
        expect(slider).to_be_hidden()
        for select in page.locator("#bots select").all():
            select.select_option("master")
        expect(slider).to_have_attribute("aria-valuetext", "full")
        slider.press("Home"), slider.press("ArrowRight")
        expect(page.locator("#memory-3")).to_contain_text("its worst asks")
        assert page.evaluate("document.documentElement.scrollWidth") <= 320
        page.click("#deal")
        is_my_turn(page)
        assert saves()[0]["bots"] == ["master", "master(skill=-0.5)"]
        page.click("nav >> text=New game")
        page.reload()
        expect(slider).to_have_attribute("aria-valuetext", "-0.5")
