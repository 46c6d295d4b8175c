import functools
import re
import shlex
import threading

import numpy as np
import pytest

import gofish_lab as gl

FAST = {"players": 3, "deals": 60, "jobs": 1}
SOURCE = """
    import gofish_lab as gl

    def recall(view, events=None):
        return view.knowledge(events=events)

    def broken(view):
        if (view.pond == 30).any():
            return 1 / 0
        return view.knowledge()
"""


def games(bot, **options):
    return gl.match(bot, **FAST | options).drop(columns="bot").to_dict("records")


def recall(view, events=None):
    return view.knowledge(events=events)


def test_every_way_to_name_a_bot_plays_the_same_games(write, monkeypatch):
    write("my bots/mine.py", SOURCE)
    write("lib/packaged_bots/__init__.py", SOURCE)
    write("lib/packaged-1.dist-info/METADATA", "Name: packaged\nVersion: 1\n")
    points = "[gofish_lab.bots]\nplugged = packaged_bots:recall\n"
    monkeypatch.syspath_prepend(
        write("lib/packaged-1.dist-info/entry_points.txt", points).parents[1]
    )
    for bot in (
        functools.partial(recall, events=6),
        "my bots/mine.py:recall(events=6)",
        "packaged_bots:recall(events=6)",
        "plugged(events=6)",
        gl.limit(recall, events=6),
        "limit(bot=my bots/mine.py:recall, events=6)",
        "limit(bot=sharp, events=6)",
    ):
        assert games(bot) == games("casual"), bot


def test_objects_and_files_play_alike_in_worker_processes(write):
    write("mine.py", "from helper import recall")
    write("helper.py", SOURCE)
    bots = [lambda view: view.knowledge(), "mine.py:recall", recall]
    assert games(bots, jobs=2, deals=300) == 3 * games("sharp", deals=300)


def test_a_bot_that_cannot_be_sent_says_what_to_do():
    lock = threading.Lock()
    with pytest.raises(gl.UsageError, match="jobs=1"):
        gl.match(lambda view: lock and view.legal, jobs=2)


def test_a_plain_function_plays_as_its_batch_twin():
    @gl.per_game
    def plain(view):
        return max(view.asks, key=lambda ask: (view.knowledge()[ask], ask))

    def batch(view):
        return 100 * view.knowledge() + np.arange(39).reshape(3, 13)

    assert games(plain) == games(batch)


def test_a_plain_class_has_an_instance_for_each_game_and_seat():
    @gl.per_game
    class Diarist:
        def __init__(self):
            self.seen, self.chair = [], None

        def ask(self, view):
            assert view.log[: len(self.seen)] == self.seen
            assert self.chair in (None, view.chair)
            self.seen, self.chair = view.log, view.chair
            return view.choice(view.asks)

    assert games(Diarist, field=Diarist, deals=5)[0]["games"] == 15
    with pytest.raises(gl.UsageError, match="could keep old views"):
        gl.limit(Diarist, events=3)


def test_a_limit_cuts_the_log_too():
    def nosy(view):
        assert view.log.kind.shape[1] <= 4
        return view.knowledge(events=100)

    assert games(gl.limit(nosy, events=4)) == games("memory(events=4)")


def test_infinities_order_as_usual():
    assert games(lambda view: np.choose(view.knowledge() + 1, [-np.inf, 0, np.inf])) == games(
        "sharp"
    )


@pytest.mark.parametrize(
    ("bot", "message"),
    [
        (lambda view: view.hand, r"scores\[:, None, :\]"),
        (lambda view: view.legal * np.nan, "NaN"),
        (lambda view: None, "returned None"),
        (lambda view: (1, 2), "per_game"),
        (lambda view: view.choice(view.asks), "mark it @gl.per_game"),
        (lambda view: (1, next(r for r in range(13) if view.hand[r] > 0)), "many at once: mark it"),
        (lambda view: view.hand.fill(0), "read-only"),
        (gl.per_game(lambda view: (0, 1)), "seat 0 is the bot itself"),
        (gl.per_game(lambda view: (1, int(view.hand.argmin()))), "it holds no"),
    ],
)
def test_a_fault_stops_the_run_and_says_where(bot, message):
    with pytest.raises(gl.BotError, match=message) as fault:
        games(bot)
    assert re.search(r"<lambda>.*seed 0, deal \d+, chair \d", str(fault.value), re.DOTALL)


def test_a_fault_prints_its_own_traceback_and_a_command_that_replays_it(cli, write):
    write("study/mine.py", SOURCE)
    write("study/a.toml", 'bots = ["sharp", "mine.py:broken"]\ndeals = 500\nseed = 4')
    ran = cli("run", "study/a.toml", "--jobs", 1)
    assert ran.code == 1
    assert "return 1 / 0" in ran.err
    assert "seated.py" not in ran.err
    assert "per_game" not in ran.err
    again = cli(*shlex.split(ran.err.partition("Replay it: gofish-lab")[2]))
    assert again.code == 1
    assert "Stopped by a fault" in again.out
    assert re.findall("Game: .*", again.err) == re.findall("Game: .*", ran.err)


def test_a_bot_that_loops_is_flagged_as_stalled(cli, write):
    write("mine.py", "def stubborn(view):\n    return -view.knowledge()")
    ran = cli(
        "match", "mine.py:stubborn", "mine.py:stubborn", "--players", 4, "--deals", 8, "--jobs", 1
    )
    assert ran.code == 0
    assert re.search("warning: .*stalled", ran.err)
    assert "! marks over 1%" in " ".join(ran.out.split())


def test_what_a_bot_prints_stays_out_of_the_results(cli, write):
    write("mine.py", "print('hello')\ndef loud(view):\n    print('hi')\n    return view.legal")
    assert cli("match", "mine.py:loud", "--deals", 2, "--jobs", 1, "--format", "json").json["rows"]
