"""The code for a fit repeats it in a kernel that has nothing else."""

import numpy as np
import pandas as pd
import pytest

import ordviz as ov
from tests.views.regression.regressions import KINDS, health, of_kind, people, wine


def assert_repeats(model, **names):
    again = eval(model.to_code(), {"ov": ov, "pd": pd, **names})
    assert (again.categories, again.n) == (model.categories, model.n)
    for table in ("coefficients", "scale_coefficients", "thresholds"):
        pd.testing.assert_frame_equal(getattr(again, table), getattr(model, table), rtol=1e-6)


@pytest.mark.parametrize("kind", [kind for kind in KINDS if kind != "stated"])
def test_every_kind_of_fit_is_repeated(kind):
    assert_repeats(of_kind(kind))


def test_a_bundled_dataset_is_named_only_if_it_is_unchanged():
    assert "ov.dataset('health')" in health().to_code()
    assert "ov.dataset('wine')" in wine().merge(4, 5).to_code()
    edited = ov.dataset("wine")
    edited.loc[0, "rating"] = 5
    for data in (edited, ov.dataset("wine").iloc[3:]):
        model = ov.fit("rating ~ temp + contact", data).merge(1, 2)
        assert "ov.dataset" not in model.to_code()
        assert_repeats(model)


def test_odd_columns_and_labels_stay_data():
    hostile = ["');\nraise SystemExit #", '"""', "\\"]
    data = people(hostile, hostile).rename(columns={"year": "counts", "x": "weights"})
    data = data.assign(flag=data["flag"] > 0, decade=data["counts"] // 10)
    for formula in ("y ~ group + counts + weights + flag", "y ~ C(decade) + scale(weights)"):
        assert_repeats(ov.fit(formula, data, counts="n", weights="w"))


def test_too_many_rows_are_asked_for_by_name():
    x = np.random.default_rng(0).normal(size=(2, 15_000))
    data = pd.DataFrame({"x": x[0], "my answer": 1 + (x.sum(axis=0) > 0)})
    model = ov.fit("`my answer` ~ x", data)
    assert "# It needs the columns ['my answer', 'x']." in model.to_code()
    assert len(model.to_code()) < 400
    assert_repeats(model, data=data)
