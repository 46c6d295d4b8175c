"""A costly bot is never called twice for one game. Its log of calls is the oracle."""

import _thread
import os
import shutil
import signal
import time
from pathlib import Path

import pandas as pd
import pytest

import gofish_lab as gl
from tests.classic.bots.programs.programs import SPY, lines_sent, program
from tests.processes import started, wait_for

AGENT = """
    import os, random, time
    import gofish_lab as gl

    @gl.per_game(concurrency=int(os.environ.get("AT_ONCE", 4)), costly=True)
    def bot(view, mood=0):
        made = os.path.getsize("calls.log") if os.path.exists("calls.log") else 0
        if made >= int(os.environ.get("STOP_AT", 10**9)) and view.chair == view.turn == 0:
            if not any(event.kind == gl.ASK for event in view.log):
                raise KeyboardInterrupt
        time.sleep(float(os.environ.get("PAUSE", 0)))
        if os.path.exists("prompt.txt"):
            open("prompt.txt").close()
        with open("calls.log", "a") as log:
            log.write(".")
        return random.choice(view.asks)
"""
CONFIG = {"name": "study", "bots": "agent.py", "players": 3, "deals": 6}
MATCH = {"players": 3, "deals": 6}


@pytest.fixture(autouse=True)
def agent(write):
    write("agent.py", AGENT)


def calls():
    return Path("calls.log").stat().st_size if Path("calls.log").exists() else 0


def asks_in(deals=6, bot="agent.py"):
    return len(gl.decisions(bot, players=3, deals=deals))


def test_every_operation_reads_the_games_of_one_match(no_figures):
    row = gl.match("agent.py", players=3, deals=40).iloc[0]
    paid = calls()
    decisions = gl.decisions("agent.py", players=3, deals=40, baseline="sharp")
    assert len(decisions) == paid
    assert decisions.hit.mean() == pytest.approx(row.hit_rate)

    why = gl.explain("agent.py", players=3, deals=40, baseline="sharp")
    assert why.summary.strength[0] == row.strength
    assert why.parts.contribution.sum() == pytest.approx(why.comparisons.difference[0])
    why.report("why")

    measures = {"won": lambda games: games.share}
    more = gl.match("./agent.py", players=3, deals=40, measures=measures, rollouts=4).iloc[0]
    assert more.plain_strength == row.strength == pytest.approx(300 * more.won)

    events = gl.events("agent.py", players=3, deals=40).query("kind == 'ask'")
    assert (events.player == events.chair).sum() == paid
    game = gl.replay("agent.py", players=3, deal=7, chair=2)
    assert game.transcript().count(" asks ") == len(events.query("deal == 7 and chair == 2"))
    assert calls() == paid


def test_a_run_extends_shrinks_and_is_forced_without_paying_again():
    first = gl.run(CONFIG | {"deals": 67, "per_game": True})
    assert first.games.query("measured").asks.sum() == calls()
    gl.run(CONFIG | {"deals": 65, "measures": {"won": lambda games: games.share}})
    gl.run(CONFIG | {"deals": 70})
    again = gl.run(CONFIG | {"deals": 67}, force=True)
    pd.testing.assert_frame_equal(again.summary, first.summary)
    assert asks_in(70) == calls()


@pytest.mark.parametrize("operation", ["match", "run"])
def test_no_call_is_repeated_after_ctrl_c_between_games(cli, write, monkeypatch, operation):
    write("study.toml", 'bots = "agent.py"\nplayers = 3\ndeals = 6')
    words = ["agent.py", "--players", 3, "--deals", 6] if operation == "match" else ["study.toml"]
    monkeypatch.setenv("AT_ONCE", "1")
    monkeypatch.setenv("STOP_AT", "100")
    stopped = cli(operation, *words)
    assert stopped.code == 130 and "nothing was kept" not in stopped.err
    assert "Finished games are kept" in stopped.err
    monkeypatch.delenv("STOP_AT")
    assert "already kept" in cli(operation, *words).err
    assert asks_in() == calls()


def test_games_in_flight_are_finished_and_kept_after_one_fails(write):
    write(
        "once.py",
        """
        import itertools
        import gofish_lab as gl
        count = itertools.count()

        @gl.per_game(concurrency=4, costly=True)
        def bot(view):
            assert next(count) != 30
            return view.asks[0]
        """,
    )
    with pytest.raises(gl.BotError, match="AssertionError"):
        gl.match("once.py", players=3, deals=50)
    kept = sum(file.read_text().count("\n") for file in Path("kept-games").iterdir())
    assert 1 <= kept < 10


@pytest.mark.slow
@pytest.mark.parametrize("number", [signal.SIGINT, getattr(signal, "SIGKILL", signal.SIGTERM)])
def test_a_kill_loses_only_the_games_in_flight(monkeypatch, number):
    monkeypatch.setenv("PAUSE", "0.01")
    with started("match", "agent.py", "--players", 3, "--deals", 40) as process:
        wait_for(lambda: calls() > 600)
        process.send_signal(number)
        process.wait()
    monkeypatch.delenv("PAUSE")
    asks = gl.decisions("agent.py", players=3, deals=40).groupby(["deal", "chair"]).size()
    assert 0 <= calls() - asks.sum() <= 4 * 60 < 600


def test_the_calls_are_told_beforehand(cli, write):
    write("study.toml", 'bots = "agent.py"\nplayers = 3\ndeals = 30')
    assert "in 90 games" in " ".join(cli("run", "study.toml", "--dry-run").out.split())
    assert not calls()
    told = cli("run", "study.toml").err.partition("about ")[2].split()[0]
    assert int(told.replace(",", "")) == pytest.approx(calls(), rel=0.25)
    assert "will not be called" in cli("run", "study.toml").err


def test_a_results_folder_has_its_own_copy_which_needs_no_code():
    results = gl.run(CONFIG)
    played = str(gl.replay("agent.py", players=3, deal=5, chair=1))
    shutil.rmtree("kept-games")
    gl.match("agent.py", **MATCH)  # These are other games, as the bot is not seeded.
    paid = calls()
    pd.testing.assert_frame_equal(gl.run(CONFIG).summary, results.summary)
    assert calls() == paid
    Path("agent.py").unlink()
    assert str(gl.replay("results/study", deal=5, chair=1)) == played


def test_sums_whose_games_are_gone_are_not_extended():
    gl.run(CONFIG)
    paid = calls()
    shutil.rmtree("kept-games")
    shutil.rmtree("results/study/kept-games")
    with pytest.raises(gl.UsageError, match="no longer kept"):
        gl.run(CONFIG | {"deals": 7})
    assert calls() == paid and gl.load("results/study").summary.deals[0] == 6


@pytest.mark.parametrize(
    ("change", "is_other"),
    [
        (lambda: Path("prompt.txt").write_text("Be rash."), True),
        (lambda: Path("agent.py").write_text(Path("agent.py").read_text() + "\nX = 1"), True),
        (lambda: {"bot": "agent.py:bot(mood=1)"}, True),
        (lambda: {"bot": "limit(bot=agent.py, events=3)"}, True),
        (lambda: {"field": "casual"}, True),
        (lambda: {"seed": 1}, True),
        (lambda: {"rules": "pairs"}, True),
        (lambda: Path("agent.py").write_text(Path("agent.py").read_text() + "\n# Hm."), False),
        (lambda: {"bot": {"Named": str(Path("agent.py").resolve())}}, False),
    ],
)
def test_only_the_very_same_table_shares_games(write, change, is_other):
    write("prompt.txt", "Be wise.")
    gl.match("agent.py", deals=2)
    paid = calls()
    changed = change()
    gl.match(**{"bot": "agent.py", "deals": 2} | (changed if isinstance(changed, dict) else {}))
    assert (calls() > paid) == is_other


def test_a_damaged_or_unfinished_line_costs_only_its_game():
    gl.match("agent.py", deals=5)
    paid = calls()
    file = min(Path("kept-games").glob("*.jsonl"))
    file.write_text(file.read_text().replace('"asks":[[', '"asks":[[1', 1)[:-9])
    gl.match("agent.py", deals=5)
    assert paid < calls() < 1.5 * paid
    paid = calls()
    gl.match("agent.py", deals=5)
    assert calls() == paid
    file.write_text('{"format_version": 2}')
    with pytest.raises(gl.UsageError, match="from a newer gofish-lab"):
        gl.match("agent.py", deals=5)


def test_a_function_that_counts_its_calls_is_still_the_same_bot():
    made = []

    @gl.per_game(costly=True)
    def bot(view):
        made.append(1)
        return view.asks[os.urandom(1)[0] % len(view.asks)]

    game = str(gl.replay(bot, players=3, deal=2))
    gl.check_bot(bot, players=3)
    gl.match(bot, **MATCH)
    assert str(gl.replay(bot, players=3, deal=2)) == game
    assert asks_in(bot=bot) == len(made)


def test_an_unseeded_opponents_asks_are_kept_too(write):
    write("wild.py", "import numpy as np\nbot = lambda view: np.random.rand(*view.legal.shape)")
    first, second = (gl.rank(["agent.py", "wild.py", "sharp"], deals=3).summary for _ in range(2))
    is_kept = first.bot == "agent.py:bot"
    pd.testing.assert_frame_equal(first[is_kept], second[is_kept])


@pytest.mark.skipif(os.name != "posix", reason="programs need POSIX")
@pytest.mark.parametrize("keys", [{}, {"concurrency": 4}])
def test_a_costly_program(keys):
    spec = program(SPY, log="sent.jsonl", costly=True, **keys)
    found = gl.match(spec, players=3, deals=35).strength[0]
    assert found == gl.match("sharp", players=3, deals=35).strength[0]
    gl.explain(spec, baseline="casual", **MATCH)
    lines = lines_sent("sent.jsonl")
    assert len(lines) == len(gl.decisions("sharp", players=3, deals=35))
    assert lines[0]["parameters"] == {"log": "sent.jsonl"}
    assert len({line["game"] for line in lines}) == keys.get("concurrency", 1)


@pytest.mark.parametrize(
    "operation",
    [
        lambda: gl.explain("sharp", "agent.py", baseline="casual"),
        lambda: gl.explain("sharp", baseline="agent.py"),
        lambda: gl.decisions("sharp", baseline="agent.py"),
        lambda: gl.match("sharp", "agent.py", rollouts=8),
        lambda: gl.match("agent.py", scheduler="tcp://127.0.0.1:1"),
        lambda: gl.tune("agent.py", ranges={"mood": (0, 3)}),
        lambda: gl.train("agent.py"),
        lambda: gl.exploit("agent.py"),
        lambda: gl.position(gl.replay("sharp").transcript(ask=5)).asks(play_on="agent.py"),
    ],
)
def test_work_whose_games_could_not_be_kept_is_refused_before_any_call(operation):
    with pytest.raises(gl.UsageError, match="costly"):
        operation()
    assert not calls()


def test_a_parameter_at_its_default_makes_no_new_bot():
    gl.match("agent.py", deals=2)
    paid = calls()
    gl.match("agent.py:bot(mood=0.0)", deals=2)
    assert calls() == paid


def test_the_default_deals_are_refused_before_any_call(cli):
    for command in "match agent.py", "rank agent.py sharp", "explain agent.py --baseline sharp":
        ran = cli(*command.split())
        assert (ran.code, "100,000 deals would take about" in ran.err) == (2, True)
    Path("sweep.toml").write_text('bots = "agent.py:bot(mood=[1, 2])"\ndeals = 12_000')
    assert "Give fewer deals" in " ".join(cli("run", "sweep.toml", "--dry-run").out.split())
    assert cli("run", "sweep.toml").code == 2
    assert not calls()


def test_an_edit_is_named_as_the_reason_to_pay_again(cli):
    assert "another version" not in cli("match", "agent.py", "--deals", 1).err
    assert "another version" not in cli("match", "agent.py", "--deals", 1, "--seed", 1).err
    Path("agent.py").write_text(Path("agent.py").read_text() + "\nRETRIES = 3\n")
    assert "another version of its code" in cli("match", "agent.py", "--deals", 1).err
    assert "another version" not in cli("match", "agent.py", "--deals", 2).err


def test_a_changed_file_is_named_and_may_be_changed_back(cli, write):
    write("prompt.txt", "Be wise.")
    first = cli("match", "agent.py", "--deals", 2).out
    write("prompt.txt", "Be rash.")
    assert "before a change to prompt.txt" in cli("match", "agent.py", "--deals", 2).err
    paid = calls()
    write("prompt.txt", "Be wise.")
    again = cli("match", "agent.py", "--deals", 2)
    assert (again.out, calls()) == (first, paid) and "prompt.txt" not in again.err


def test_a_file_that_it_once_wrote_counts_for_the_games_that_only_read_it(write):
    making = "os.path.exists('prompt.txt') or open('prompt.txt', 'w').close()"
    write("agent.py", AGENT.replace("time.sleep", f"{making}; time.sleep"))
    gl.match("agent.py", deals=1)
    gl.match("agent.py", deals=2)
    paid = calls()
    write("prompt.txt", "Be rash.")
    gl.match("agent.py", deals=2)
    assert calls() > paid


def test_ctrl_c_keeps_the_games_of_a_function_that_changes_as_its_calls_end():
    made = []

    @gl.per_game(concurrency=4, costly=True)
    def bot(view):
        if len(made) >= 300 and "stop" not in made:
            made.append("stop")
            _thread.interrupt_main()
            time.sleep(0.3)
        made.append(1)
        return view.choice(view.asks)

    with pytest.raises(KeyboardInterrupt):
        gl.match(bot, deals=500)
    files = set(Path("kept-games").glob("*.jsonl"))
    time.sleep(0.4)
    gl.match(bot, deals=1)
    assert set(Path("kept-games").glob("*.jsonl")) == files


@pytest.mark.slow
def test_two_commands_at_once_share_their_games(monkeypatch):
    monkeypatch.setenv("PAUSE", "0.03")
    words = "match", "agent.py", "--players", 3, "--deals", 6
    with started(*words) as first, started(*words) as second:
        assert first.wait() == second.wait() == 0
    assert calls() == asks_in()


def test_no_calls_are_told_that_will_not_be_made(cli, write):
    write("study.toml", 'bots = "agent.py"\ndeals = 2')
    cli("run", "study.toml")
    shutil.rmtree("kept-games")
    assert "will not be called" in " ".join(cli("run", "study.toml", "--dry-run").out.split())


@pytest.mark.parametrize("options", [{}, {"costly": True}])
def test_a_subclass_or_a_method_has_its_own_options(options):
    @gl.per_game(costly=not options)
    class Base:
        @gl.per_game(**options)
        def ask(self, view):
            return view.asks[0]

    gl.match(gl.per_game(costly=False)(type("Own", (Base,), {})), deals=1, jobs=1)
    assert Path("kept-games").exists() == bool(options)


def test_a_subclass_stays_costly_unless_it_says_otherwise():
    base = gl.per_game(costly=True)(type("Base", (), {"ask": lambda self, view: view.asks[0]}))
    gl.match(gl.per_game(concurrency=2)(type("Own", (base,), {})), deals=1)
    assert Path("kept-games").exists()
