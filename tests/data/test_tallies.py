from collections import Counter, defaultdict

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ordviz import DataError
from ordviz.data.limits import MAX_GROUPS
from ordviz.data.tallies import tally

BASE = [[3, 4, 3], [1, 4, 5]]


def table(rows=BASE, columns=("low", "mid", "high"), index=("A", "B")):
    return pd.DataFrame(rows, index=list(index), columns=list(columns))


def people(**columns):
    return pd.DataFrame({"y": [1, 2, 2, 3], "g": ["A", "A", "B", "B"]} | columns)


@given(
    st.lists(
        st.lists(st.integers(0, 9), min_size=4, max_size=4).filter(any), min_size=2, max_size=5
    )
)
def test_rows_tallies_tables_and_dicts_agree(counts):
    cells = [(f"g{g}", k + 1, n) for g, row in enumerate(counts) for k, n in enumerate(row)]
    tallies = pd.DataFrame(cells, columns=["g", "y", "n"])
    rows = tallies.loc[tallies.index.repeat(tallies["n"])].sample(frac=1, random_state=0)
    for found in (
        tally(rows, "y", "g", order=[1, 2, 3, 4]),
        tally(tallies, "y", "g", counts="n"),
        tally(tallies.pivot(index="g", columns="y", values="n")),
        tally({f"g{g}": row for g, row in enumerate(counts)}),
    ):
        assert found.totals.tolist() == counts
        assert found.categories == (1, 2, 3, 4)


def test_weights_and_counts_multiply():
    found = tally(people(n=[2, 1, 1, 3], w=[0.5, 2, None, 3]), "y", "g", counts="n", weights="w")
    assert found.people.tolist() == [[2, 1, 0], [0, 0, 3]]
    assert found.totals.tolist() == [[1, 2, 0], [0, 0, 9]]
    assert found.squared_weights.tolist() == [[0.5, 4, 0], [0, 0, 27]]
    assert found.left_out == {"no weight": 1}


def test_everyone_is_counted_once():
    rows = pd.DataFrame(
        [(1, "Red"), (2, " red"), (2, "Red"), (1, "Blue"), (2, None), (None, None), ("N/A", "Tan")],
        columns=["y", "g"],
    )
    found = tally(rows, "y", "g")
    assert found.groups == ("Blue", "Red")
    assert found.people.tolist() == [[1, 0], [1, 2]]
    assert found.left_out == {"N/A": 1, "no group": 2}
    assert "'Tan'" in found.notes[-1]


def test_spellings_that_look_alike_are_one_group():
    rows = people(g=["Caf\u00e9", "Cafe\u0301", "ｂａｒ.", "Bar"])
    assert sorted(tally(rows, "y", "g").people.tolist()) == [[0, 1, 1], [1, 1, 0]]


def test_a_rollup_total_is_not_a_group():
    cells = [(g, k, n) for g, row in zip("AB", BASE, strict=True) for k, n in enumerate(row)]
    cells += [("Total", k, n) for k, n in enumerate([4, 8, 8])]
    found = tally(pd.DataFrame(cells, columns=["g", "y", "n"]), "y", "g", counts="n")
    assert found.totals.tolist() == BASE


@pytest.mark.parametrize(
    "data",
    [
        table(),
        table().astype(str),
        table().astype("Int64"),
        table().reset_index(names="team"),
        table().assign(Total=10),
        table([*BASE, [4, 8, 8]], index=["A", "B", "All"]).assign(All=[10, 10, 20]),
        table().assign(**{"Don't know": [7, 2]}),
        table(columns=[1, 2, 3], index=[2019, 2020]).reset_index(names="year"),
        table(columns=["Poor", "Fair", "Good"], index=[7, 8]).reset_index(names="site"),
        table(columns=["Poor", "Fair", "Good"]).sort_index(axis=1),
        table(columns=["1", "2", "3"]).iloc[:, ::-1],
        table(columns=["None of it", "Some", "All"]),
        table([[3, 4, 0], [1, 4, 5], [0, 0, 3]], index=["A", "B", "a "]),
        pd.DataFrame(BASE),
        table().assign(Total=10).iloc[:, ::-1].reset_index(drop=True),
        {"A": {"x": 3, "m": 4, "a": 3}, "B": {"x": 1, "m": 4, "a": 5}},
    ],
)
def test_tables_as_people_lay_them_out(data):
    assert tally(data).totals.tolist() == BASE


def test_order_and_exclude_apply_to_tables():
    found = tally(table(), order=[["high", "mid"], "low"])
    assert found.totals.tolist() == [[7, 3], [9, 1]]
    assert tally(table(), exclude="mid").left_out == {"mid": 8}


def test_a_hundred_people_a_group_are_counts_with_a_caution():
    found = tally({"A": [30, 40, 30], "B": [10, 40, 50]})
    assert found.people.sum() == 200
    assert "percentages" in found.notes[0]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (table() / 10, "sample sizes"),
        (table([["30%", "40%", "30%"], ["10%", "40%", "50%"]]), "sample sizes"),
        (table([[33, 33, 33], [10, 40, 50], [17, 17, 67]], index="ABC"), "sample sizes"),
        (table(columns=["% low", "% mid", "% high"]) * 10, "sample sizes"),
        ((table() * 10).assign(N=[812, 655]), "percentages"),
        (table().assign(Total=[10, 11]), "not the sum"),
        (table(columns=["bad", "fine", "meh"]), "order is not known"),
        (table(columns=["Poor", "Fair", "Good"]).T, r"table\.T"),
        (table([[30, 12], [8, 25]], ["Treated", "Control"], ["Yes", "No"]), r"table\.T"),
        (table([[30, 12], [18, 25]] * 2, ["Treated", "Control"], "1234"), r"table\.T"),
        ({"A": [70, 15, 85, 40] * 5, "B": [20, 95, 35, 60] * 5}, "the answers themselves"),
        ({"A": {"x": 3, "m": 4, "a": 3}, "B": {"a": 5, "m": 4, "x": 1}}, "order is not known"),
        (-table(), "0 or more"),
        (table().iloc[:1], "single group"),
        (table().iloc[:0], "empty"),
        (people(), "name the columns"),
        (people()[["g"]], "no answers"),
        ({"A": [1, 2], "B": [1, 2, 3]}, "'A' has 2 and 'B' has 3"),
        ({"A": 1, "B": 2}, "list of counts"),
        ("poll.csv", "ov.read"),
    ],
)
def test_bad_tables_are_refused(data, cause):
    with pytest.raises(DataError, match=cause):
        tally(data)


@pytest.mark.parametrize(
    ("data", "options", "cause"),
    [
        (people(n=[1, 2, -1, 1]), {"counts": "n"}, "'n' holds -1"),
        (people(n=[1, 2, 0.5, 1]), {"counts": "n"}, "weights="),
        (people(n=[1, 2, "many", 1]), {"counts": "n"}, "'many'"),
        (people(pct=[40, 60, 50, 50]), {"counts": "pct"}, "percentages"),
        (people(w=[1, np.inf, 1, 1]), {"weights": "w"}, "finite"),
        (people(w=0), {"weights": "w"}, "no weight above 0"),
        (people(weight=1), {"weights": "wieght"}, "Did you mean 'weight'"),
        (people(g="A"), {}, "single group"),
        (people(g=["AA", "Aa", "aa", "AA"]), {}, "single group.*Joined spellings"),
        (pd.concat([people(), people()["y"]], axis=1), {}, "Several columns"),
        (pd.DataFrame({"y": [1, 2] * 10, "g": range(20)}), {}, "an ID"),
        (pd.DataFrame({"y": 1, "g": range(MAX_GROUPS + 1)}), {}, "limit is 100,000"),
    ],
)
def test_bad_rows_are_refused(data, options, cause):
    with pytest.raises(DataError, match=cause):
        tally(data, "y", "g", **options)


def test_ten_thousand_groups_on_a_0_to_100_scale():
    person = np.arange(30_000)
    found = tally(pd.DataFrame({"y": person % 101, "g": person // 3}), "y", "g")
    assert found.totals.shape == (10_000, 101)
    assert np.flatnonzero(found.totals[33]).tolist() == [0, 99, 100]


@given(
    st.lists(
        st.tuples(
            st.sampled_from(["A", "B", "C", None]),
            st.sampled_from([1, 2, 99, "Not sure", None]),
            st.integers(0, 3),
            st.sampled_from([1.5, None]),
        )
    )
)
def test_who_is_left_out_of_each_group(records):
    rows = pd.DataFrame([("A", 1, 1, 1), ("B", 2, 1, 1), *records], columns=[*"gynw"])
    expected = defaultdict(Counter)
    for group, answer, n, weight in records:
        if group and n and not (weight and answer in (1, 2)):
            expected[group][(answer or "no answer") if weight else "no weight"] += n
    found = tally(rows, "y", "g", counts="n", weights="w", exclude=[99])
    assert found.left_out_by_group == expected
    assert found.people.sum() + sum(found.left_out.values()) == rows["n"].sum()


def test_who_is_left_out_of_a_file_and_of_its_table(faults):
    rows = pd.read_csv(faults / "left_out_chart.csv")
    for found in (tally(rows, "answer", "team"), tally(pd.crosstab(rows["team"], rows["answer"]))):
        assert found.left_out_by_group == {"A": {"Not sure": 5}}


def test_a_rollup_total_counts_nobody_as_left_out_twice():
    cells = [("A", 1, 3), ("A", "N/A", 2), ("B", 2, 4)]
    cells += [("Total", answer, n) for _, answer, n in cells]
    found = tally(pd.DataFrame(cells, columns=[*"gyn"]), "y", "g", counts="n")
    assert (found.left_out, found.left_out_by_group) == ({"N/A": 2}, {"A": {"N/A": 2}})


@pytest.mark.parametrize(
    ("names", "items", "top", "rows"),
    [
        ("id", ["q1", "q2", "q3"], 5, 400),
        ("who", ["q1", "q2", "q3"], 5, 4),
        ("who", ["taste", "price", "service"], 10, 30),
        ("who", ["1. Food", "2. Price", "3. Staff"], 5, 30),
        ("respondent_id", ["before", "after"], 100, 30),
    ],
)
def test_a_row_for_each_person_is_no_table_of_counts(names, items, top, rows):
    cells = np.random.default_rng(0).integers(1, top + 1, (rows, len(items)))
    wide = pd.DataFrame(cells, columns=items)
    ids = pd.Index([f"p{n}" for n in range(rows)], name=names)
    for data in (wide.set_index(ids), wide.set_index(ids).reset_index(), wide.reset_index()):
        with pytest.raises(DataError, match=r"ov\.battery.*ov\.paired"):
            tally(data)
    assert tally(wide.set_index(ids), order=items).people.tolist() == cells.tolist()


@pytest.mark.parametrize("sizes", [[70, 110, 140], [99, 100, 101]])
def test_a_slider_from_0_to_100_is_no_percentage(sizes):
    rows = pd.DataFrame({"g": np.repeat([*"ABC"], sizes), "y": np.arange(sum(sizes)) % 101})
    counted = {group: y.value_counts() for group, y in rows.groupby("g")["y"]}
    for data in (pd.crosstab(rows["g"], rows["y"]), counted):
        found = tally(data)
        assert (found.categories, found.people.sum(axis=1).tolist()) == (tuple(range(101)), sizes)


@pytest.mark.parametrize(
    ("data", "categories"),
    [
        (table([[70, 20], [60, 31]], "NY"), "NY"),
        (table([[20, 20], [31, 31]], "YN"), "NY"),
        (table([[70, 20, 90], [60, 31, 91]], ["N", "Y", "Total"]), "NY"),
        (table([[70, 20, 1], [60, 31, 2]], ["N", "Y", "Don't know"]), "NY"),
        (table([[7, 9], [6, 3]], [1, 2], "NS"), [1, 2]),
        (table([[1, 2, 30], [3, 1, 20]], ["None", "Some", "All"]), ["None", "Some", "All"]),
    ],
)
def test_n_and_all_can_be_answers_or_groups(data, categories):
    found = tally(data)
    assert found.people.tolist() == data[list(categories)].to_numpy().tolist()


def test_a_hundred_people_a_group_are_the_same_in_a_file(read_upload):
    found = tally(read_upload("shop,Poor,Fair,Good\nEast,30,40,30\nWest,10,40,50\n"))
    assert (found.people.sum(), found.notes[0].kind) == (200, "hundreds")
    sized = tally(read_upload("shop,Poor,Fair,Good,n\nEast,30,40,30,100\nWest,10,40,50,100\n"))
    assert sized.people.sum() == 200 and "hundreds" not in [note.kind for note in sized.notes]


@pytest.mark.parametrize("size", ["Respondents", "Sample size", "count"])
def test_the_base_of_percentages_is_no_top_answer(size):
    with pytest.raises(DataError, match="percentages"):
        tally((table(columns=["Poor", "Fair", "Good"]) * 10).assign(**{size: [412, 388]}))


def test_a_name_of_groups_is_no_name_of_people():
    shops = table(columns=["meh", "fine", "super"]).rename_axis("Shop name") * 3
    assert tally(shops).people.sum() == 60


def test_a_group_may_lack_an_answer_that_the_others_list():
    found = tally({"A": {"meh": 2, "yay": 3}, "B": {"ugh": 1, "meh": 4, "yay": 2}})
    assert (found.categories, found.people[0].tolist()) == (("ugh", "meh", "yay"), [0, 2, 3])
