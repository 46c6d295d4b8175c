import pytest
from hypothesis import given
from hypothesis import strategies as st

from gofish_lab import UsageError
from gofish_lab.base.specs import Spec, expand, parse_spec, short_name
from gofish_lab.classic.engine.rules import parse_rules


@pytest.mark.parametrize(
    ("text", "spec"),
    [
        (" memory ( events = 6 , ) ", Spec("memory", {"events": 6})),
        ("a(x=TRUE, y=none, z=1e3, w='6')", Spec("a", {"x": True, "y": None, "z": 1e3, "w": "6"})),
        ("my bots (2)/b.py:go(k=-1)", Spec("my bots (2)/b.py:go", {"k": -1})),
        ("limit(bot=b.py:go(a=1, b=2))", Spec("limit", {"bot": "b.py:go(a=1, b=2)"})),
        ("a(x=__import__('os').getpid())", Spec("a", {"x": "__import__('os').getpid()"})),
    ],
)
def test_parsing(text, spec):
    assert parse_spec(text) == spec


@pytest.mark.parametrize(
    "text",
    [
        "",
        "a(",
        "a(6)",
        "a(x=)",
        "a(x=1, X=2)",
        "a b",
        "a(x=[1])",
        "a(x=[[1], [2]])",
        "a(x=[[b]])",
        "a(x=[[1 2]])",
    ],
)
def test_refusals(text):
    with pytest.raises(UsageError):
        parse_spec(text)


@given(st.text("ab(),=[]'\" .:1", max_size=25))
def test_any_text_is_refused_or_keeps_its_meaning_when_spelt_again(text):
    try:
        spec = parse_spec(f"bot(k={text})")
    except UsageError:
        return
    if not any({"'", '"'} <= set(str(value)) for value in spec.params.values()):
        assert parse_spec(str(spec)) == spec


def test_lists_are_axes():
    found = [str(parse_spec(text)) for text in expand("m(a=[1, 2], b='[x]', c=[u, v])")]
    assert found == [f'm(a={a}, b="[x]", c={c})' for a in (1, 2) for c in "uv"]


def test_double_brackets_hold_lists_of_numbers():
    found = [parse_spec(text) for text in expand("m(a=[[1, 2.5], []], b=[ [3,], ], c=[4])")]
    assert [spec.params for spec in found] == [{"a": a, "b": (3,), "c": 4} for a in ((1, 2.5), ())]
    assert expand(str(found[0])) == ["m(a=[[1, 2.5]], b=[[3]], c=4)"]


def test_rules_have_one_spelling():
    assert str(parse_rules("Standard(Book_Size=2, ask=Neighbor)")) == "pairs(ask=neighbour)"
    assert str(parse_rules("pairs(book_size=4)")) == "standard"


def test_a_short_name_drops_the_file_and_the_parameters():
    specs = "memory(events=3)", "bots (old)/mine.py:shy(k=2)", "limit(bot=mine.py:shy, events=1)"
    assert list(map(short_name, specs)) == ["memory", "shy", "limit"]
