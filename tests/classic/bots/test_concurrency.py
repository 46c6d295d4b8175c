"""Per-game bots whose calls overlap, in threads or as `async` functions."""

import asyncio
import os
import sys
import threading
import time

import pandas as pd
import pytest

import gofish_lab as gl
from gofish_lab.classic.bots import awaiting

PATIENCE = 60  # seconds. It only keeps a broken build from hanging.

FILE = """
    import gofish_lab as gl

    def choose(view):
        import helpers  # Each bot has its own.
        assert helpers.NAME == "{name}"
        return view.choice([ask for ask in view.asks if view.knowledge()[ask] >= 0] or view.asks)

    plain = gl.per_game(lambda view: choose(view))
    bot = gl.per_game(concurrency=8)(lambda view: choose(view))
"""


def choose(view):
    return view.choice([ask for ask in view.asks if view.knowledge()[ask] == gl.HOLDS] or view.asks)


async def choose_later(view):
    await asyncio.sleep(0)
    return choose(view)


class Noting:
    def __init__(self):
        self.turns = []

    async def ask(self, view):
        self.turns.append(view.turn)
        assert self.turns == sorted(self.turns)
        return await choose_later(view)


def figures(bot, field="random", **more):
    rows = gl.match(bot, field, **{"players": 3, "deals": 12} | more)
    return rows.drop(columns=["bot", "field"])


@pytest.mark.parametrize("concurrency", [1, 8])
@pytest.mark.parametrize("form", ["function", "async", "class"])
def test_it_changes_no_result(form, concurrency, caplog):
    async def later(view):
        return await choose_later(view)

    bots = {"function": lambda v: choose(v), "async": later, "class": type("Own", (Noting,), {})}
    expected = figures(gl.per_game(lambda view: choose(view)), jobs=1)
    found = figures(gl.per_game(concurrency=concurrency)(bots[form]))
    pd.testing.assert_frame_equal(found, expected, check_exact=True)
    assert not caplog.text


@pytest.mark.parametrize("is_async", [False, True])
def test_so_many_calls_are_in_flight_from_the_first_deal_and_never_more(is_async):
    flying, most, full = set(), set(), threading.Event()

    def take_off(view):
        flying.add(view)
        most.add(len(flying))
        if len(flying) == 6:
            full.set()

    def plain(view):
        take_off(view)
        assert full.wait(PATIENCE)
        flying.remove(view)
        return choose(view)

    async def later(view):
        take_off(view)
        async with asyncio.timeout(PATIENCE):
            while not full.is_set():
                await asyncio.sleep(0.001)
        flying.remove(view)
        return choose(view)

    bot = gl.per_game(concurrency=6)(later if is_async else plain)
    gl.match(bot, players=3, deals=4, jobs=2)
    assert max(most) == 6


@pytest.mark.parametrize("field", ["b/mine.py:plain", "b/mine.py:bot"])
def test_two_files_keep_their_own_modules(write, field):
    for name in "ab":
        write(f"{name}/mine.py", FILE.format(name=name))
        write(f"{name}/helpers.py", f"NAME = '{name}'")
    before = os.getcwd(), list(sys.path)  # noqa: PTH109
    expected = figures("a/mine.py:plain", "b/mine.py:plain", jobs=1)
    pd.testing.assert_frame_equal(figures("a/mine.py", field), expected)
    assert (os.getcwd(), sys.path) == before and "helpers" not in sys.modules  # noqa: PTH109


@pytest.mark.parametrize("concurrency", [1, 4])
def test_it_may_call_another_users_bot_and_be_limited(write, concurrency):
    write("mine.py", "def bot(view):\n    return view.knowledge()")
    other = gl.bot("mine.py")

    @gl.per_game(concurrency=concurrency)
    async def bot(view):
        return other(view)

    found = figures(gl.limit(bot, events=6))
    pd.testing.assert_frame_equal(found, figures("casual"))


def test_an_async_bot_plays_while_the_callers_loop_runs():
    async def later(view):
        return await choose_later(view)

    async def notebook():
        return figures(gl.per_game(later)), gl.replay(later).bots

    found = []
    thread = threading.Thread(target=lambda: found.extend(asyncio.run(notebook())))
    thread.start()
    thread.join()
    assert found[0].deals[0] == 12 and found[1][0] == "later"


@pytest.mark.parametrize("error", [KeyError, SystemExit, asyncio.CancelledError])
def test_the_first_games_fault_is_told(error):
    @gl.per_game(concurrency=8)
    async def bot(view):
        if view.turn > 4:
            raise error
        return choose(view)

    with pytest.raises(gl.BotError, match=rf"(?s){error.__name__}.*deal 0, chair 0"):
        gl.match(bot, deals=20)


def test_the_operations_that_follow_games_agree_with_a_plain_bots():
    plain, slow = (gl.per_game(concurrency=n)(lambda view: choose(view)) for n in (1, 8))
    for operation in gl.decisions, gl.events:
        frames = [operation(bot, deals=5, jobs=1) for bot in (plain, slow)]
        pd.testing.assert_frame_equal(*frames)
    parts = [
        gl.explain("sharp", f, baseline="casual", deals=5, jobs=1).parts for f in (plain, slow)
    ]
    pd.testing.assert_frame_equal(*parts)


@pytest.mark.slow
def test_a_call_that_hangs_runs_out_of_time_and_a_waiting_rival_is_not_blamed(write):
    write("rival.py", "def bot(view):\n    return view.legal")
    body = "    time.sleep(600 if view.turn > 9 else 0.01)\n    return view.asks[0]"
    head = "import time\nimport gofish_lab as gl\n@gl.per_game(concurrency=4)\ndef bot(view):\n"
    write("mine.py", head + body)
    with pytest.raises(gl.BotError, match=r"(?s)mine.py:bot took over 2 s for one decision.*deal"):
        gl.match("mine.py", "rival.py", deals=4, timeout=2)


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: gl.per_game(concurrency=0), "concurrency must be .* 1 to 1,024"),
        (lambda: gl.per_game(costly="yes"), "costly must be true or false"),
        (lambda: gl.per_game(32), r"per_game\(concurrency=32\)"),
        (lambda: gl.match(choose_later, deals=1, jobs=1), "async, so mark it @gl.per_game"),
    ],
)
def test_mistakes(make, message):
    with pytest.raises(gl.UsageError, match=message):
        make()


def test_the_first_calls_share_one_event_loop(monkeypatch):
    def slowly(make=asyncio.new_event_loop):
        time.sleep(0.05)
        return make()

    monkeypatch.setattr(asyncio, "new_event_loop", slowly)
    awaiting._loop.cache_clear()  # noqa: SLF001
    loops = set()

    @gl.per_game(concurrency=8)
    async def bot(view):
        loops.add(id(asyncio.get_running_loop()))
        return choose(view)

    gl.match(bot, deals=4)
    assert len(loops) == 1
