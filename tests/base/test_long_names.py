import pytest
from hypothesis import given
from hypothesis import strategies as st
from rich.cells import cell_len

from gofish_lab.base.long_names import shortened, split_at_difference


@pytest.mark.parametrize(
    ("name", "other", "parts"),
    [
        ("memory(events=10)", "memory(events=12)", ("memory(events=", "10)")),
        ("sharp", "steady", ("", "sharp")),
        ("casual", "casual", ("", "casual")),
    ],
)
def test_a_name_splits_where_it_differs(name, other, parts):
    assert split_at_difference(name, [name, other, "random"]) == parts


@given(start=st.text("ab_魚", max_size=30), end=st.text("ab_", max_size=30))
def test_shortened_names_fit_and_stay_apart(start, end):
    names = [f"{start}1{end}", f"{start}2{end}"]
    first, second = (shortened(name, names, 18) for name in names)
    assert first != second
    assert cell_len(first) <= 18
    assert first == names[0] or cell_len(names[0]) > 18


def test_a_number_keeps_its_sign():
    names = [f"master(skill={skill})" for skill in (-0.125, 0.125, -0.0312)]
    shown = [shortened(name, names, 14, gap="~") for name in names]
    assert shown == ["master~-0.125)", "master(~0.125)", "master~-0.031~"]
