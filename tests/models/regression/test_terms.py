import ordviz as ov
from ordviz.models.regression.terms import named_coefficients
from tests.reference.people import people


def levels(terms, rows):
    return {row.name: row.levels for row in named_coefficients(ov.fit(f"y ~ {terms}", rows))}


def test_a_coefficients_levels_are_not_read_from_its_name():
    rows = people().assign(big=lambda rows: rows["g"], g=lambda rows: rows["g"][::-1].to_numpy())
    found = levels("big * g", rows)
    assert found["big[T.B]:g[T.C]"] == {"big": "B", "g": "C"}
    assert found["big[T.C]"] == {"big": "C"}


def test_only_a_level_against_the_first_is_one():
    found = levels("poly(x, 2) * C(h, contr.treatment) + C(g, contr.sum)", people())
    assert list(found.values()) == [{}, {}, {"h": "v"}, {}, {}, {"h": "v"}, {"h": "v"}]
