import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from ordviz.core.regression.smoothness import has_slope, slopes_at


@st.composite
def samples(draw):
    """Values in any unit and from any origin, and a function that takes them to 0–10."""
    random = np.random.default_rng(draw(st.integers(0, 1000)))
    plain = np.r_[0, 10, random.uniform(0, 10, draw(st.sampled_from([1, 30, 2000])))]
    unit, origin = 10.0 ** draw(st.integers(-9, 9)), draw(st.sampled_from([0, -5, 2000, 1e6]))
    values = (plain.round(draw(st.sampled_from([0, 1, 12]))) + origin) * unit
    return values, lambda x: x[:, None] / unit - origin, unit


@given(samples(), st.floats(0.1, 9.9), st.sampled_from([-3, -0.01, 0.01, 3]))
def test_a_jump_is_found_on_any_curve_and_a_corner_is_none(sample, place, jump):
    values, plain, _ = sample

    def curve(x):
        return np.sin(plain(x)) + np.abs(plain(x) - place)

    assert has_slope(curve, values)
    assert not has_slope(lambda x: curve(x) + jump * (plain(x) > place), values)


@given(samples(), st.sampled_from([0.3, 1, 32, 1000]))
def test_stairs_of_any_size_have_no_slope(sample, steps):
    values, plain, _ = sample
    assert not has_slope(lambda x: np.floor(steps * plain(x)), values)


@given(samples())
def test_slopes_match_the_derivative(sample):
    values, plain, unit = sample
    found = slopes_at(lambda x, _: np.exp(plain(x) / 5), values, values)
    assert_allclose(found * unit, np.exp(plain(values) / 5) / 5, rtol=1e-4)
