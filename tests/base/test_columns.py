from gofish_lab.base.columns import aligned


def test_wide_letters_and_control_characters_keep_columns_straight():
    assert aligned([["bot", "n"], ["研究", 10], ["a\x1b", 2]], right=[1], ruled=True) == [
        "bot     n",
        "-----  --",
        "研究   10",
        r"a\x1b   2",
    ]
