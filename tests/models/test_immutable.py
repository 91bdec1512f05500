import copy
import pickle

import pytest

import ordviz as ov

PIN = {1: 0.0, 2: 1.0}
MODELS = {
    "scenario": ov.Scenario({"A": 0, "B": 1}, {"A": 1, "B": 2}, [0, 1]),
    "comparison": ov.compare({"A": [3, 4, 3], "B": [1, 4, 5]}, pin=PIN),
    "regression": ov.fit("rating ~ temp", ov.dataset("wine")),
    "stated": ov.StatedRegression({"x": 1}, [0, 1]),
    "shaped": ov.ShapedRegression({"x": 1}, [0], values="ab", shape=[0, 1], scale_shape=[0, 1]),
}


@pytest.mark.parametrize("model", MODELS.values(), ids=MODELS)
def test_no_model_can_be_changed_and_each_can_be_copied(model):
    with pytest.raises(AttributeError, match=r"\.(replace|refit)\("):
        model.link = "logit"
    with pytest.raises(AttributeError):
        del model.link
    for twin in (pickle.loads(pickle.dumps(model)), copy.deepcopy(model)):
        assert repr(twin) == repr(model) and twin.to_code() == model.to_code()


def test_a_models_dicts_cannot_change_it():
    c, s = MODELS["comparison"], MODELS["scenario"]
    for edit in (c.pin.clear, lambda: s.means.update(A=5), lambda: s.sds.pop("A")):
        with pytest.raises(TypeError, match="copy"):
            edit()
    assert c.pin == PIN and c.pin is not PIN and s.means | {"A": 5} == {"A": 5, "B": 1}
    for model in (c, MODELS["regression"]):
        model.left_out["edited"] = 1
        assert not model.left_out


@pytest.mark.parametrize("name", ["scenario", "regression", "stated", "shaped"])
@pytest.mark.parametrize("seed", [-1, 0.5, "7"])
def test_a_bad_seed_is_named(name, seed):
    with pytest.raises(ov.DataError, match="seed must be a whole number from 0 up"):
        MODELS[name].sample(5, seed=seed)
