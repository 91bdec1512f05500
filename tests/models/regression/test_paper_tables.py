"""The table for a paper, of every kind of fit."""

import numpy as np
import pandas as pd
import pytest

import ordviz as ov
from ordviz.core.links import LINKS


@pytest.mark.parametrize("link", LINKS)
@pytest.mark.parametrize(
    ("formula", "options"),
    [
        ("rating ~ temp", {"nominal": "contact", "order": [[1, 2], 3, [4, 5]]}),
        ("rating ~ temp", {"nominal": "contact"}),
        ("rating ~ temp", {"scale": "contact"}),
        ("rating ~ temp", {"cluster": "judge"}),
        ("rating ~ temp + (1 | judge)", {}),
    ],
)
def test_every_fit_has_a_table(link, formula, options):
    table = ov.fit(formula, ov.dataset("wine"), link=link, **options).table()
    assert table.index[0] == "temp = warm (vs cold)"
    if link == "logit" and "scale" not in options:
        for _, row in table[table["p"] != ""].iterrows():
            estimate, ratio = row["Estimate"].replace("−", "-"), row.iloc[-1].split()[0]
            assert np.log(float(ratio)) == pytest.approx(float(estimate), abs=0.02)


@pytest.fixture
def answers():
    rng = np.random.default_rng(3)
    return pd.DataFrame({"y": rng.integers(1, 6, 150), "g": rng.choice([*"ABC"], 150)})


@pytest.mark.parametrize("coding", ["Treatment('B')", "contr.treatment('B')"])
def test_a_chosen_baseline_is_named(answers, coding):
    table = ov.fit(f"y ~ C(g, {coding})", answers).table()
    assert list(table.index[:2]) == ["g = A (vs B)", "g = C (vs B)"]


def test_the_footnote_says_that_repeated_answers_are_taken_as_independent(answers):
    rows = answers.assign(participant_id=np.arange(150) // 6)
    for result in (ov.fit("y ~ g", rows), ov.compare(rows, "y", "g")):
        assert "treated as independent" in result.table().attrs["note"]
