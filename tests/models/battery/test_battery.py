import pickle

import numpy as np
import pandas as pd
import polars as pl
import pytest

import ordviz as ov

AGREE = ["Strongly disagree", "Disagree", "Neutral", "Agree", "Strongly agree"]
OFTEN = ["Never", "Rarely", "Sometimes", "Often", "Always"]


def survey(rows=240, seed=0, **columns):
    rng = np.random.default_rng(seed)
    usual = {"a": [*AGREE, "Not sure", None], "b": AGREE, "team": ["X", "Y", "Z", None]}
    drawn = {k: rng.choice(np.array(x, dtype=object), rows) for k, x in (usual | columns).items()}
    design = {"w": rng.lognormal(0, 1, rows), "site": rng.integers(0, 24, rows)}
    frame = pd.DataFrame(drawn | design | {"n": rng.integers(0, 4, rows)})
    return frame.assign(w=frame["w"].mask(frame.index % 50 == 0), region=frame["site"] % 3)


def test_the_known_answers():
    people = ov.dataset("personality")
    b = ov.battery(people, people.attrs["items"], "gender")
    gaps = b.versus("female", "male")
    known = [[0.62882, 0.01091], [0.39801, 0.01088], [0.49941, 0.01156]]
    assert gaps.loc[["N5", "A1", "N4"], ["estimate", "se"]].to_numpy() == pytest.approx(
        np.array(known), abs=6e-6
    )
    assert (len(people), len(b), *(gaps[["p", "p_adjusted"]] < 0.05).sum()) == (2800, 25, 20, 16)
    assert b.labels["N5"] == "N5 Panic easily." and "Revelle" in people.attrs["credit"]


@pytest.mark.parametrize(
    "design",
    [
        {},
        {"weights": "w"},
        {"counts": "n"},
        {"weights": "w", "cluster": "site", "strata": "region"},
    ],
)
def test_each_item_is_what_compare_gives_and_its_code_rebuilds_it(design):
    frame = survey()
    b = ov.battery(frame, ["a", "b"], "team", **design)
    for copy in (b, eval(b.to_code()), pickle.loads(pickle.dumps(b))):
        for item in b:
            c = ov.compare(frame, item, "team", **design)
            pd.testing.assert_frame_equal(copy[item].versus("Y"), c.versus("Y"))
            assert (copy[item].left_out, {*copy[item].notes}) == (c.left_out, {*c.notes})
            assert copy[item].left_out_by_group.equals(c.left_out_by_group)
            assert np.allclose(copy.shares().loc[item], c.shares())
            w = c.win_probability("X", "Y", "observed")
            row = copy.versus("X", "Y").loc[item, ["estimate", "se", "lower", "p"]]
            assert row.tolist() == pytest.approx([w.estimate, w.se, w.lower, w.p])


def test_an_id_that_repeats_is_clustered_on_and_many_sums_name_the_data():
    frame = survey(4000, team=range(30)).assign(respondent=np.arange(4000) // 4)
    b = ov.battery(frame, ["a", "b"], "team", reverse=["b"])
    assert b.design.cluster == ("respondent",) and "respondent" in repr(b)
    rebuilt = eval(b.to_code(), {"ov": ov, "data": frame})
    assert "data" in b.to_code() and rebuilt.versus(1, 2).equals(b.versus(1, 2))


def test_a_reversed_item_is_its_mirror_image():
    frame, design = survey(), {"cluster": "site", "weights": "w"}
    mirrored = frame.replace({"a": dict(zip(AGREE, AGREE[::-1], strict=True))})
    b = ov.battery(frame, ["a", "b"], "team", reverse="a", **design)
    by_hand = ov.battery(mirrored, ["a", "b"], "team", **design)
    pd.testing.assert_frame_equal(b.versus("X", "Z"), by_hand.versus("X", "Z"))
    assert b.counts.equals(by_hand.counts) and b.labels["a"] == "a (reversed)"


@pytest.mark.parametrize(
    ("whole", "some"), [(AGREE, ["agree ", "Neutral"]), (range(1, 6), ["2", 4.0])]
)
def test_steps_and_spellings_are_shared_among_the_items(whole, some):
    b = ov.battery(survey(a=some, b=whole), ["a", "b"], "team")
    assert len(b["a"].categories) == 5 and b["a"].categories == b["b"].categories
    assert (b.counts.loc["a"].sum() > 0).sum() == 2


def test_a_declared_order_serves_an_item_with_a_non_answer_of_its_own():
    words, frame = ["meh", "fab", "ace"], pd.DataFrame({"c": ["ace", "meh"]})
    frame["a"] = pd.Categorical(["meh", "ace"], words, ordered=True)
    frame["b"] = pd.Categorical(["fab", "Not sure"], [*words[1:], "Not sure"], ordered=True)
    b = ov.battery(frame, ["b", "c", "a"])
    assert b.categories == tuple(words) and b.left_out["Not sure"].tolist() == [1, 0, 0]


def test_a_group_that_skipped_an_item_has_no_figures_for_it_and_costs_no_test():
    frame = survey()
    frame.loc[frame["team"] != "X", "a"] = None
    b = ov.battery(frame, ["a", "b"], "team")
    gaps = b.versus("X", "Y")
    assert gaps.loc["a"].isna().all() and gaps.loc["b", "p_adjusted"] == gaps.loc["b", "p"]
    assert b.shares().loc["a", "Y"].isna().all() and b["a"].groups.index.tolist() == ["X"]
    assert eval(b.to_code()).shares().equals(b.shares())
    assert b.top_box(versus="Y").index.tolist() == [("b", "X"), ("b", "Z")]


def test_with_no_group_everyone_is_one_and_polars_will_do():
    b = ov.battery(pl.DataFrame({"a": [1, 2, 3, 3], "b": [3, 3, None, 1]}), ["a", "b"])
    assert b.counts.to_numpy().tolist() == [[1, 1, 2], [1, 0, 2]] and b.groups == ("Everyone",)
    with pytest.raises(ov.DataError, match="one group"):
        b.versus("a", "b")


def test_a_form_says_its_stem_once(faults):
    frame = ov.read(faults / "staff.csv")
    b = ov.battery(frame, frame.columns[2:14], frame.columns[1])
    assert b.stem == "How much do you agree with the following statements?"
    assert b.labels[b.items[5]] == "My workload is manageable"


@pytest.mark.parametrize(
    ("columns", "options", "message"),
    [
        ({"b": OFTEN}, {}, "different scales.*'Never'"),
        ({"b": range(1, 6)}, {}, "different scales"),
        ({"b": ["red", "blue"]}, {}, "different scales"),
        ({"a": range(1, 6), "b": range(11)}, {}, "different scales: 'a' runs from 1 to 5"),
        ({"a": range(1, 8), "b": range(1, 6)}, {}, "different scales: 'b'"),
        ({"a": range(1, 6), "b": range(18, 60)}, {}, "different scales"),
        ({"a": [1] * 60 + [2], "b": range(18, 60)}, {}, "different scales"),
        ({"a": range(1, 6), "b": range(5)}, {}, "different scales: 'b' runs from 0 to 4"),
        ({"a": range(1, 6), "b": [1, 2]}, {}, "different scales"),
        ({"a": range(1, 6), "b": [1, 3, 5, 99]}, {}, r"exclude=\[99\]"),
        ({"a": ["meh", "fab"], "b": ["fab", "ace"]}, {}, "order=.*ace"),
        ({"b": OFTEN}, {"order": AGREE}, "Column 'b' holds"),
        ({"b": [f"A remark, number {n}" for n in range(9000)]}, {}, "'b' looks like free text"),
        ({"b": [None]}, {}, "'b' has no answers"),
        ({"b": [None]}, {"order": AGREE}, "'b' has no answers"),
        ({}, {"items": ["a", "bb"]}, "'bb' is not a column"),
        ({}, {"items": []}, "empty"),
        ({}, {"items": {"a", "b"}}, "not a set"),
        ({}, {"items": ["a", "A"]}, "more than once"),
        ({}, {"items": ["a", "team"]}, "both an item and the group"),
        ({}, {"items": ["a"], "reverse": ["b"]}, "reverse= names 'b'"),
        ({}, {"reverse": ["b"], "order": [AGREE[:2], *AGREE[2:]]}, "Merge both ends"),
        ({}, {"level": 95}, "level"),
    ],
)
def test_bad_input_is_named(columns, options, message):
    with pytest.raises(ov.DataError, match=message):
        ov.battery(survey(**columns), **{"items": ["a", "b"], "group": "team"} | options)


def test_unknown_items_and_groups_are_named_and_an_order_settles_a_doubt():
    b = ov.battery(survey(a=range(1, 6), b=range(11)), ["a", "b"], "team", order=range(11))
    for ask in (lambda: b["c"], lambda: b.versus("X", "c"), lambda: b.top_box(versus="c")):
        with pytest.raises(ov.DataError, match=r"There is no (item|group) 'c'"):
            ask()
