import pickle

import numpy as np
import pytest
from numpy.testing import assert_allclose
from pandas.testing import assert_frame_equal

import ordviz as ov
from tests.reference.answers import LINKS, plain_probabilities

HEALTH = ov.dataset("health")
STATED = ov.StatedRegression(
    {"it's x": 0.5}, [-1, 0.5, np.inf], intercept=0.3, spread=2, scale_slopes={"z": 0.2}
)
ROWS = {"it's x": np.array([-1.0, 2.0]), "z": np.array([3.0, 0.5])}


@pytest.mark.parametrize("link", LINKS)
def test_probabilities_under_either_identification(link):
    location, scale = 0.3 + 0.5 * ROWS["it's x"], 2 * np.exp(0.2 * ROWS["z"])
    expected = plain_probabilities(link, np.array([-1, 0.5, np.inf]), location, scale)
    stated = STATED.replace(link=link)
    for same in (stated, stated.identified(True), stated.identified(False)):
        assert_allclose(same.predict(ROWS), expected)
    assert stated.identified(True).thresholds[0] == stated.identified(False).intercept == 0


def test_it_is_an_immutable_value():
    assert eval(STATED.to_code(), {"ov": ov}) == pickle.loads(pickle.dumps(STATED)) == STATED
    assert len({STATED, STATED.replace(), STATED.replace(spread=1)}) == 2
    assert STATED.replace(thresholds=[0], scale_slopes={}).categories == (1, 2)
    with pytest.raises(TypeError):
        STATED.slopes["z"] = 1
    assert "σ = 2.0000 exp(0.2000·z)" in repr(STATED)


@pytest.mark.parametrize("intercept", [False, True])
def test_a_fit_gives_its_line_along_one_predictor(intercept):
    m = ov.fit("health ~ age * sex + degree", HEALTH, scale="age + sex", intercept=intercept)
    at = {"sex": "male"}
    line, rows = m.stated("age", at), m.grid("age", at)
    assert line.ranges["age"] == (18, 89)
    assert line.slopes["age"] == pytest.approx(m.coefficients["estimate"].filter(like="age").sum())
    assert_frame_equal(line.predict(rows), m.predict(rows))
    assert_frame_equal(line.latent(rows), m.latent(rows))
    assert_allclose(m.stated("sex").predict({"sex": [0, 1]}), m.predict(m.grid("sex")))


@pytest.mark.parametrize(
    ("act", "message"),
    [
        (lambda: ov.fit("health ~ log(age)", HEALTH).stated("age"), "not a straight line"),
        (lambda: ov.fit("health ~ degree", HEALTH).stated("degree"), "5 levels"),
        (lambda: STATED.replace(thresholds=[1, 0]), "lowest first"),
        (lambda: STATED.replace(thresholds=[]), "at least one finite"),
        (lambda: STATED.replace(spread=0), "above 0"),
        (lambda: STATED.replace(slopes=0.5), "must be a dict"),
        (lambda: STATED.replace(slopes={"x": np.nan}), "finite number"),
        (lambda: STATED.replace(ranges={"z": (1, 1)}), "a low and a high"),
        (lambda: STATED.replace(ranges={"y": (0, 1)}), "for some of"),
        (lambda: STATED.replace(categories=["a", "b"]), "4 different labels"),
        (lambda: STATED.replace(slope=1), "not 'slope'"),
        (lambda: STATED.sample(seed=-1), "seed must be"),
    ],
)
def test_bad_input_is_named(act, message):
    with pytest.raises(ov.DataError, match=message):
        act()
