"""Which changes `effects` reports, and their sizes and errors."""

import ordviz as ov
from ordviz.models.regression.changes import Change

HEALTH = ov.dataset("health")


def test_each_contrast_says_what_it_is():
    m = ov.fit("health ~ I(age >= 65) + sex + n", HEALTH.assign(n=HEALTH.index % 7))
    changes = [change for name in m.predictors for change in m.changes(name)]
    assert changes == [Change("step", 89, 18), Change("level", "male", "female"), Change("slope")]
    labels = m.effects().index.unique("contrast").tolist()
    assert labels == list(map(str, changes)) == ["89.0 − 18.0", "male − female", "per unit"]
