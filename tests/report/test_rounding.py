import re

from hypothesis import given
from hypothesis import strategies as st

from gofish_lab.report.rounding import decimals_for, with_interval

HALVES = st.floats(1e-5, 50)


def test_the_control_is_seen_to_cover_100():
    assert with_interval(99.876, 99.729, 100.023, decimals_for(0.147)) == "99.88 ± 0.15"


@given(st.floats(0, 600), HALVES, st.none() | HALVES, st.integers(1, 3))
def test_no_interval_is_printed_a_tenth_narrower_than_it_is(value, below, above, digits):
    low, high = value - below, value + (above or below)
    text = with_interval(value, low, high, digits)
    numbers = list(map(float, re.findall(r"-?[\d.]+", text)))
    printed = 2 * numbers[1] if "±" in text else numbers[2] - numbers[1]
    assert 0.9 * (high - low) - 1e-9 <= printed <= high - low + 3 * 10**-digits
