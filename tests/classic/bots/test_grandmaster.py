"""`grandmaster`."""

import pytest

import gofish_lab as gl
from gofish_lab.classic.bots.learned import grandmaster
from gofish_lab.play.web.menu import Menu

pytestmark = pytest.mark.xdist_group("learned")


def books(bot, players):
    return gl.match(bot, "sharp", players=players, deals=40, jobs=1).mean_books[0]


@pytest.mark.parametrize("players", range(2, 7))
def test_it_plays_the_policy_for_its_table_in_both_loops(players):
    file = grandmaster.file_for(2).with_name(f"grandmaster-{players}.json")
    wanted = books(f"learned(path='{file}')" if players < 5 else "master(skill=5)", players)
    bot = gl.bot("grandmaster")
    assert books(bot, players) == wanted
    assert books(lambda view: bot(view), players) == wanted


def test_it_takes_no_parameter():
    with pytest.raises(gl.UsageError, match="grandmaster has no parameter 'skill'"):
        gl.bot("grandmaster(skill=1)")


def test_users_who_had_its_name_first_keep_it(write, monkeypatch):
    assert gl.match({"grandmaster": "casual"}, deals=1).spec[0] == "casual"
    write("lib/champion.py", "def bot(view):\n    return view.legal")
    write("lib/champion-1.dist-info/METADATA", "Name: champion")
    points = "[gofish_lab.bots]\ngrandmaster = champion:bot"
    monkeypatch.syspath_prepend(
        write("lib/champion-1.dist-info/entry_points.txt", points).resolve().parents[1]
    )
    assert books("grandmaster", 2) == books("random", 2)
    assert "grandmaster" not in [opponent.name for opponent in Menu([]).opponents.values()]
