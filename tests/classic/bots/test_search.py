import gofish_lab as gl


def test_search_beats_the_bot_that_plays_its_rollouts():
    """No memory bot could pass this, since Sharp is the best of them."""
    row = gl.match("search(rollouts=16)", "sharp", players=4, baseline="sharp", deals=150, jobs=1)
    assert row.difference_low[0] > 20
