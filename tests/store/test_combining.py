import pandas as pd
import pytest

import gofish_lab as gl


def study(name, bots, **keys):
    return gl.run({"name": name, "bots": bots, "deals": 256, "players": 3} | keys, jobs=1)


@pytest.mark.usefixtures("no_figures")
def test_studies_keep_their_rows_and_pair_as_one_run_would():
    a, b = study("a", "casual", per_game=1), study("b", "sharp", deals=512, per_game=1)
    both = gl.load(["results/a", b])
    assert both.summary.study.tolist() == ["a", "b"]
    expected = pd.concat([a.summary, b.summary], ignore_index=True)
    pd.testing.assert_frame_equal(both.summary.drop(columns="study"), expected)
    together = study("c", ["casual", "sharp"]).comparisons
    pd.testing.assert_frame_equal(both.comparisons[together.columns], together)
    assert both.comparisons[["study", "baseline_study"]].values.tolist() == [["b", "a"]]
    assert both.games.groupby("study").row.first().tolist() == [0, 1]
    assert "sharp" in gl.replay(both, row=1).bots
    assert "minus casual in a" in both.plot("differences").axes[0].get_yticklabels()[0].get_text()
    assert "sharp has the highest strength" in both.report("out").read_text()


@pytest.mark.parametrize(
    "other", [{"seed": 1}, {"players": 4}, {"field": "steady"}, {"rules": "pairs"}]
)
def test_only_what_played_the_same_deals_against_the_same_field_is_paired(other):
    both = gl.load([study("a", "casual"), study("b", "sharp", **other)])
    assert (len(both.summary), len(both.comparisons)) == (2, 0)


def test_two_versions_of_a_bot_are_paired_but_not_against_two_versions_of_a_field(write):
    for name, score in ("old", "view.legal"), ("new", "view.knowledge()"):
        write("my.py", f"def bot(view):\n    return {score}\n")
        study(name, "my.py:bot")
        study(f"{name}-field", {"old": "casual", "new": "sharp"}[name], field="my.py:bot")
    assert gl.load(["results/old", "results/new"]).comparisons.verdict.tolist() == ["stronger"]
    assert gl.load(["results/old-field", "results/new-field"]).comparisons.empty


def test_a_sweep_that_a_second_study_extends_is_one_curve():
    both = gl.load([study("a", "memory(events=[1, 2, 4])"), study("b", "memory(events=[8, 16])")])
    ((line, *_),) = both.plot().axes[0].containers
    assert line.get_xydata().tolist() == both.summary[["events", "strength"]].values.tolist()


def test_what_cannot_be_combined_is_refused():
    a, b, quantum = study("a", "casual"), study("b", "sharp"), study("q", "random", game="quantum")
    assert len(gl.load([a, "results/a"]).summary) == 1
    for sources, message in ([a, quantum], "classic and quantum"), ([], "at least"), ([3], "not 3"):
        with pytest.raises(gl.UsageError, match=message):
            gl.load(sources)
    with pytest.raises(gl.UsageError, match="give report one"):
        gl.load([a, b]).report()
