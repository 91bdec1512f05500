"""Which labels are the same, which are numbers, and which are no group."""

from decimal import Decimal

import numpy as np
import pandas as pd
import pytest

import ordviz as ov
from ordviz.data.tallies import tally

GENES = ["bb", "Bb", "BB"]


def by(groups, **options):
    rows = pd.DataFrame({"g": pd.Series(groups).repeat(2)})
    return tally(rows.assign(y=np.resize([1, 2], len(rows))), "y", "g", **options)


def of(answers, **options):
    rows = pd.DataFrame({"y": pd.Series(answers).repeat(2)})
    return tally(rows.assign(g=np.resize(["A", "B"], len(rows))), "y", "g", **options)


def test_declared_levels_are_never_joined():
    assert by(pd.Categorical(GENES, GENES)).groups == tuple(GENES)
    assert of(pd.Categorical(GENES), order=GENES).people.tolist() == [[1, 1, 1]] * 2
    assert of(pd.Categorical(GENES), order=GENES, exclude="Bb").left_out == {"Bb": 2}
    assert by(pd.Categorical(GENES), exclude="Bb").left_out == {"no group": 2}


def test_spellings_that_are_joined_are_listed():
    assert "'Red' = 'red '" in by(["Red", "red ", "Blue"]).notes[0]
    assert "2 = '2.0'" in of([1, 2, "2.0"]).notes[0]


def test_the_words_of_a_large_file_are_not_declared_levels(read_upload):
    lines = ["team,view,remark"] + [
        f"{x},{'.' * 600}" for x in ["A,Agree", "a,agree", "B,Disagree"]
    ]
    survey = read_upload("\n".join([lines[0], *lines[1:] * 3000]))
    assert isinstance(survey["view"].dtype, pd.CategoricalDtype)
    assert tally(survey, "view", "team").people.tolist() == [[0, 6000], [3000, 0]]
    survey["gene"] = pd.Categorical(np.resize(GENES, len(survey)))
    assert set(tally(survey, "view", "gene").groups) == set(GENES)


@pytest.mark.parametrize("versions", [["1.1", "1.2", "1.10"], ["2.8", "2.9", "2.10"]])
def test_versions_are_not_fractions(versions):
    assert by(versions).groups == of(versions, order=versions).categories == tuple(versions)
    assert of(pd.Categorical(versions, versions, ordered=True)).categories == tuple(versions)
    assert of(versions, order=versions, exclude=versions[2]).left_out == {versions[2]: 2}
    with pytest.raises(ov.DataError, match="order is not known"):
        of(versions)


def test_a_version_is_not_named_by_the_fraction_that_it_spells():
    assert by(["1.8", "1.9", "1.10"], exclude=["1.1"]).left_out == {}


def test_postcodes_are_labels():
    codes = ["02139", "10001", "94110"]
    assert by(codes).groups == of(codes, order=codes).categories == tuple(codes)
    assert of(["01", "02", "10"]).categories == tuple(range(1, 11))


def test_decimals_are_numbers():
    assert of([Decimal("1.0"), Decimal(2), 2, Decimal(4)]).categories == (1, 2, 3, 4)
    assert by([Decimal("10"), Decimal("2.50"), Decimal("NaN")]).groups == (2.5, 10)


def test_na_is_no_group(faults):
    c = ov.compare(ov.read(faults / "na_group.csv"), "answer", "team")
    assert (list(c.groups.index), c.left_out) == (["A", "B"], {"no group": 3})


@pytest.mark.parametrize(
    ("groups", "blank", "exclude"),
    [
        (["Sales", "HR"], "N/A", None),
        (["Sales", "HR"], "NA", None),
        ([1, 2], "#N/A", None),
        (["A", "B"], "-77", [-77]),
        ([1, 2, 3], 9, [9]),
        ([1, 2], -1, [-1]),
        ([18, 40, 85], 99, [99]),
        (["f", "m"], "Prefer not to say", ["prefer not to say"]),
    ],
)
def test_blank_marks_and_excluded_codes_are_no_group(groups, blank, exclude):
    table = pd.DataFrame(1, [*groups, blank], [1, 2])
    for found in (by([*groups, blank], exclude=exclude), tally(table, exclude=exclude)):
        assert (set(found.groups), found.left_out) == (set(groups), {"no group": 2})


@pytest.mark.parametrize(
    ("groups", "exclude"),
    [
        (["APAC", "EMEA", "NA"], None),
        (["DK", "NA", "ZA"], None),
        (["+", "-"], None),
        (["Accepted", "Declined", "None"], None),
        ([1, 2, 3], [3]),
        ([*range(1, 13)], [9]),
        ([4, 6, 8], [8, 9]),
        (["Agree", "Disagree", "Neutral"], ["Neutral"]),
    ],
)
def test_real_groups_that_look_like_those_stay(groups, exclude):
    assert list(by(groups, exclude=exclude).groups) == groups
